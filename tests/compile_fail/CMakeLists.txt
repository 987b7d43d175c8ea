# Each NAME.cpp is a mistake that must stop the compiler with exactly one error. Its leading
# "// expect: REGEX" lines say what the compiler must print: the first in that error, the rest
# anywhere.

add_custom_target(weft_compile_fail_test)

weft_glob(cases *.cpp)
foreach(case IN LISTS cases)
  cmake_path(GET case STEM name)
  add_test(NAME compile_fail.${name} COMMAND ${CMAKE_COMMAND}
    -DCOMPILER=${CMAKE_CXX_COMPILER}
    -DCOMPILER_ID=${CMAKE_CXX_COMPILER_ID}
    -DINCLUDE_DIR=${PROJECT_SOURCE_DIR}/include
    -DCASE=${case}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/expect_failure.cmake)
  set_tests_properties(compile_fail.${name} PROPERTIES LABELS compile_fail TIMEOUT 120)
endforeach()
