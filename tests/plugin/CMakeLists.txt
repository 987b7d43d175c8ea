# A host and a plugin that it loads, each with hidden symbols and its own copy of a static core.

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  weft_leave_out("the plugin tests" "an ELF dynamic loader")
  return()
endif()

set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

add_library(weft_test_plugin MODULE plugin.cpp)
target_link_libraries(weft_test_plugin PRIVATE weft::core weft_warnings)
# One exported "unique" symbol would make dlclose keep the plugin loaded.
target_compile_options(weft_test_plugin PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
target_link_options(weft_test_plugin PRIVATE LINKER:--exclude-libs,ALL)

weft_add_test_program(plugin plugin_test.cpp)
target_compile_definitions(weft_plugin_test PRIVATE PLUGIN_PATH="$<TARGET_FILE:weft_test_plugin>")
target_link_libraries(weft_plugin_test PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(weft_plugin_test weft_test_plugin)
