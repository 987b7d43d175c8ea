# FetchContent from a git URL builds only the libraries that the user links, and adds nothing to
# the user's tests or installation.

include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)

function(expect_libraries expected)
  file(GLOB_RECURSE libraries ${here}/build/*.a ${here}/build/*.so)
  list(TRANSFORM libraries REPLACE ".*/" "")
  if(NOT libraries STREQUAL expected)
    message(FATAL_ERROR "The build made [${libraries}] instead of [${expected}]")
  endif()
endfunction()

build_project(${consumer} build
  -DFETCH_FROM=file://${repository} -DFETCH_TO=${here}/source -DLINK_NOTHING=ON)
expect_libraries("")

check_fetched(-DLINK_NOTHING=OFF)
expect_libraries(libweft_core.a)
check_absent(${here}/build/_deps/weft-build apps bench examples tests)
check_no_tests(${here}/build)

run(${CMAKE_COMMAND} --install build --prefix ${here}/installed)
check_absent(${here} installed)
