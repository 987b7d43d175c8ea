# weft::inspector, with its page compiled in.

if(NOT WEFT_THREADS OR NOT UNIX)
  message(STATUS "Weft: leaving out weft::inspector, which needs threads and POSIX sockets")
  return()
elseif(NOT TARGET weft::persist)
  weft_leave_out("weft::inspector" "weft::persist")
  return()
endif()

# It extends two of cpp-httplib's classes, which a later version may change.
set(weft_httplib_versions cpp-httplib>=0.11.4 cpp-httplib<=0.43.99)
find_package(PkgConfig QUIET)
if(PkgConfig_FOUND)
  pkg_check_modules(weft_httplib QUIET IMPORTED_TARGET GLOBAL ${weft_httplib_versions})
endif()
if(NOT weft_httplib_FOUND)
  weft_leave_out("weft::inspector" "cpp-httplib 0.11 to 0.43, by pkg-config,")
  return()
endif()

weft_glob(page src/inspector/page/*)
set(embedded ${PROJECT_BINARY_DIR}/generated/inspector_page.cpp)
add_custom_command(OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/src/inspector/page -DOUTPUT=${embedded}
    -P ${CMAKE_CURRENT_LIST_DIR}/embed_page.cmake
  DEPENDS ${page} ${CMAKE_CURRENT_LIST_DIR}/embed_page.cmake
  VERBATIM)
set_source_files_properties(${embedded} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

weft_glob(sources src/inspector/*.cpp)
weft_add_library(inspector ${sources} ${embedded})
set_target_properties(weft_inspector PROPERTIES
  UNITY_BUILD ${WEFT_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(weft_inspector PUBLIC weft::persist PRIVATE PkgConfig::weft_httplib)
