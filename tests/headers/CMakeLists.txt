# Each public header compiles alone, and includes follow the layers.

add_custom_target(weft_headers_test)

set(include_dir ${PROJECT_SOURCE_DIR}/include)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${include_dir} ${include_dir}/*.hpp)
# For WebAssembly alone. The tests of mods compile it.
list(REMOVE_ITEM headers weft/guest.hpp)
set(search_path ${include_dir})
if(TARGET weft::tbb)
  get_target_property(tbb_include_dirs TBB::tbb INTERFACE_INCLUDE_DIRECTORIES)
  list(APPEND search_path ${tbb_include_dirs})
else()
  list(REMOVE_ITEM headers weft/tbb.hpp)
endif()
list(TRANSFORM search_path PREPEND -I)

foreach(header IN LISTS headers)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp)
  # Twice, to show a missing include guard.
  file(CONFIGURE OUTPUT ${source} CONTENT "#include <${header}>\n#include <${header}>\n")
  add_test(NAME headers.${header} COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${CMAKE_CXX_COMPILER}
    -std=c++20 -fsyntax-only ${search_path} ${source})
  set_tests_properties(headers.${header} PROPERTIES LABELS headers)
endforeach()

add_test(NAME headers.layers COMMAND ${CMAKE_COMMAND}
  -DROOT=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/check_layers.cmake)
set_tests_properties(headers.layers PROPERTIES LABELS headers)
