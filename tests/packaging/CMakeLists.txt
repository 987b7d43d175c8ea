# Uses Weft from outside its tree, in each way that a user can. Every test is a CMake script here.

add_custom_target(weft_packaging_test)

find_package(Git QUIET)
if(NOT Git_FOUND)
  weft_leave_out("the packaging tests" "git")
  return()
endif()

set(with_tbb OFF)
if(TARGET weft::tbb)
  set(with_tbb ON)
endif()

# packaging_test(NAME [EARLIER]): runs NAME.cmake, after the test EARLIER whose files it uses.
function(packaging_test name)
  add_test(NAME packaging.${name} COMMAND ${CMAKE_COMMAND}
    -DROOT=${PROJECT_SOURCE_DIR}
    -DWORK=${CMAKE_CURRENT_BINARY_DIR}/work
    -DVERSION=${PROJECT_VERSION}
    -DGENERATOR=${CMAKE_GENERATOR}
    -DCOMPILER=${CMAKE_CXX_COMPILER}
    -DLAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}
    -DGIT=${GIT_EXECUTABLE}
    -DNM=${CMAKE_NM}
    -DWITH_TBB=${with_tbb}
    -DWITH_INSPECTOR=$<TARGET_EXISTS:weft::inspector>
    -DWITH_CAPI=$<TARGET_EXISTS:weft::capi>
    -DWITH_MODS=$<TARGET_EXISTS:weft_mod_wind>
    -DWITH_MANY=$<AND:$<TARGET_EXISTS:weft::net>,$<TARGET_EXISTS:weft::cluster>>
    "-DMPIRUN=${weft_mpirun}"
    -DWITH_PERSIST=$<TARGET_EXISTS:weft::persist>
    -DWITH_APPS=$<TARGET_EXISTS:weft-swarm>
    -P ${CMAKE_CURRENT_SOURCE_DIR}/${name}.cmake)
  # The cost starts these long tests first.
  set_tests_properties(packaging.${name} PROPERTIES
    LABELS packaging TIMEOUT 900 COST 100 FIXTURES_SETUP ${name} FIXTURES_REQUIRED "${ARGN}")
endfunction()

packaging_test(repository)
packaging_test(without_tests repository)
packaging_test(without_threads repository)
packaging_test(find_package without_tests)
packaging_test(cpack without_tests)
packaging_test(fetch_content without_tests)
