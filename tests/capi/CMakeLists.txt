# A program in C, and a C++ host that shares its world with C code and with a plugin.

if(NOT TARGET weft::capi)
  return()
elseif(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  weft_leave_out("the tests of the C interface" "an ELF dynamic loader")
  return()
endif()

enable_language(C)
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

add_executable(weft_c_test main.c schedules.c worlds.c)
target_link_libraries(weft_c_test PRIVATE weft::capi weft_warnings)
if(WEFT_SANITIZE)
  # The library needs the sanitizers' support for C++.
  set_target_properties(weft_c_test PROPERTIES LINKER_LANGUAGE CXX)
endif()
add_test(NAME capi.program COMMAND weft_c_test)
set_tests_properties(capi.program PROPERTIES LABELS capi TIMEOUT 300)

add_library(weft_c_plugin MODULE plugin.c)
target_link_libraries(weft_c_plugin PRIVATE weft::capi weft_warnings)

weft_add_test_program(capi host_test.cpp)
target_compile_definitions(weft_capi_test PRIVATE PLUGIN_PATH="$<TARGET_FILE:weft_c_plugin>")
target_link_libraries(weft_capi_test PRIVATE weft::capi weft::persist ${CMAKE_DL_LIBS})
add_dependencies(weft_capi_test weft_c_test weft_c_plugin)
