# The first C++ block of the README is a whole program, which must build and succeed.

set(readme ${PROJECT_SOURCE_DIR}/README.md)
set(source ${CMAKE_CURRENT_BINARY_DIR}/readme.cpp)
add_custom_command(OUTPUT ${source}
  COMMAND ${CMAKE_COMMAND} -DPAGE=${readme} -DOUTPUT=${source}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/extract_program.cmake
  DEPENDS ${readme} extract_program.cmake
  VERBATIM)

add_executable(weft_readme_test ${source})
target_link_libraries(weft_readme_test PRIVATE weft::core weft_warnings)
add_test(NAME readme.program COMMAND weft_readme_test)
set_tests_properties(readme.program PROPERTIES LABELS readme TIMEOUT 120)
