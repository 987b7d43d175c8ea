# The C++ blocks of each page are compiled, as extract.js describes. given/PAGE.hpp declares what
# they take for granted. The README and the tutorial are whole programs, and are also run.

find_program(WEFT_NODE node)
if(NOT WEFT_NODE OR NOT TARGET weft::tbb OR NOT TARGET weft_mod_wind)
  weft_leave_out("the tests of the docs" "Node, oneTBB or a compiler for mods")
  return()
endif()

add_custom_target(weft_docs_test)

weft_glob(pages ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
foreach(page IN LISTS pages)
  cmake_path(GET page STEM name)
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/${name})
  set(given)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/given/${name}.hpp)
    set(given ${CMAKE_CURRENT_SOURCE_DIR}/given/${name}.hpp)
  endif()
  set(mod)
  if(name STREQUAL mods)
    set(mod ${stem}.mod.cpp)
  endif()
  add_custom_command(OUTPUT ${stem}.cpp ${stem}.in ${stem}.out ${mod}
    COMMAND ${WEFT_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/extract.js ${page} ${stem} ${given}
    DEPENDS ${page} extract.js
    VERBATIM)

  if(name MATCHES "^(README|tutorial)$")
    add_executable(weft_docs_${name} ${stem}.cpp)
    target_link_libraries(weft_docs_${name} PRIVATE weft::core weft_warnings)
    add_dependencies(weft_docs_test weft_docs_${name})
    add_test(NAME docs.${name} COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:weft_docs_${name}>
      -DINPUT=${stem}.in -DEXPECTED=${stem}.out -P ${PROJECT_SOURCE_DIR}/cmake/compare_output.cmake)
    set_tests_properties(docs.${name} PROPERTIES LABELS docs TIMEOUT 120)
  else()
    list(APPEND fragments ${stem}.cpp)
  endif()
endforeach()

if(NOT WEFT_SANITIZE)
  add_library(weft_docs_fragments OBJECT ${fragments})
  target_link_libraries(weft_docs_fragments PRIVATE weft::tbb)
  target_compile_options(weft_docs_fragments PRIVATE -O0)
  weft_add_mod(weft_docs_mod drag.wasm ${CMAKE_CURRENT_BINARY_DIR}/mods.mod.cpp)
  add_dependencies(weft_docs_mod weft_docs_fragments)
  add_dependencies(weft_docs_test weft_docs_mod)
endif()

add_test(NAME docs.links COMMAND ${WEFT_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/links.js ${pages})
set_tests_properties(docs.links PROPERTIES LABELS docs)
