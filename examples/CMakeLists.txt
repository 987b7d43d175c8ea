# Each NAME.cpp is a program, and NAME.out is exactly what it prints.

add_custom_target(weft_examples_test)

weft_glob(sources *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(weft_example_${name} ${source})
  set_target_properties(weft_example_${name} PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(weft_example_${name} PRIVATE weft::core weft_warnings)
  add_dependencies(weft_examples_test weft_example_${name})

  if(WEFT_BUILD_TESTS)
    add_test(NAME examples.${name} COMMAND ${CMAKE_COMMAND}
      -DPROGRAM=$<TARGET_FILE:weft_example_${name}>
      -DEXPECTED=${CMAKE_CURRENT_SOURCE_DIR}/${name}.out
      -P ${PROJECT_SOURCE_DIR}/cmake/compare_output.cmake)
    set_tests_properties(examples.${name} PROPERTIES LABELS examples TIMEOUT 120)
  endif()
endforeach()

# The two modules of modules.cpp are libraries of their own.
foreach(name IN ITEMS garden weather)
  add_library(weft_example_modules_${name} STATIC modules/${name}.cpp)
  target_link_libraries(weft_example_modules_${name} PUBLIC weft::core PRIVATE weft_warnings)
  target_link_libraries(weft_example_modules PRIVATE weft_example_modules_${name})
endforeach()
