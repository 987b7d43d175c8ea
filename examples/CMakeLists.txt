# Each NAME.cpp is a program, and NAME.out is exactly what it prints.

add_custom_target(weft_examples_test)

weft_glob(sources *.cpp)
find_package(SQLite3 QUIET)
if(NOT WEFT_THREADS)
  list(FILTER sources EXCLUDE REGEX "/(database|transactions)\\.cpp$")
elseif(NOT SQLite3_FOUND)
  weft_leave_out("the database example" "SQLite3")
  list(FILTER sources EXCLUDE REGEX "/database\\.cpp$")
endif()
if(NOT TARGET weft::persist)
  weft_leave_out("the examples of saves and scenes" "weft::persist")
  list(FILTER sources EXCLUDE REGEX "/(saves|scenes)\\.cpp$")
endif()
if(NOT TARGET weft::net)
  list(FILTER sources EXCLUDE REGEX "/replication\\.cpp$")
endif()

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

if(TARGET weft::persist)
  target_link_libraries(weft_example_saves PRIVATE weft::persist)
  target_link_libraries(weft_example_scenes PRIVATE weft::persist)
endif()
if(TARGET weft::net)
  target_link_libraries(weft_example_replication PRIVATE weft::net)
endif()

# Each module is a library of its own, which sees nothing but Weft.
foreach(name IN ITEMS console garden weather)
  add_library(weft_example_modules_${name} STATIC modules/${name}.cpp)
  target_link_libraries(weft_example_modules_${name} PUBLIC weft::core PRIVATE weft_warnings)
endforeach()
target_link_libraries(weft_example_modules PRIVATE
  weft_example_modules_garden weft_example_modules_weather)
if(TARGET weft_example_database)
  target_link_libraries(weft_example_database PRIVATE weft_example_modules_console SQLite::SQLite3)
endif()
