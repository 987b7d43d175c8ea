# Each folder here is one ctest label. A folder with a CMakeLists.txt describes its own tests; any
# other that holds *_test.cpp files becomes one GoogleTest program, weft_FOLDER_test.

find_package(GTest CONFIG QUIET)
if(NOT GTest_FOUND)
  weft_leave_out("the tests" "GoogleTest")
  return()
endif()
include(GoogleTest)

# weft_add_test_program(LABEL [NAME N] SOURCE...): the GoogleTest program weft_LABEL_test, or a
# further one, weft_LABEL_N.
function(weft_add_test_program label)
  cmake_parse_arguments(arg "" NAME "" ${ARGN})
  set(target weft_${label}_test)
  if(arg_NAME)
    add_dependencies(${target} weft_${label}_${arg_NAME})
    set(target weft_${label}_${arg_NAME})
  endif()
  add_executable(${target} ${arg_UNPARSED_ARGUMENTS})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${target} PRIVATE weft::core weft_warnings GTest::gtest_main)
  gtest_discover_tests(${target}
    TEST_PREFIX ${label}.
    DISCOVERY_MODE PRE_TEST
    DISCOVERY_TIMEOUT 60
    NO_PRETTY_VALUES
    PROPERTIES LABELS ${label} TIMEOUT 300)
endfunction()

add_library(weft_test_heap OBJECT support/heap.cpp)
target_include_directories(weft_test_heap PRIVATE .)
target_link_libraries(weft_test_heap PRIVATE weft_warnings)
if(WEFT_SANITIZE MATCHES thread AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  # As a C++ driver, clang links the sanitizer's operator new, which cannot be replaced.
  target_link_options(weft_test_heap INTERFACE --driver-mode=gcc)
  target_link_libraries(weft_test_heap INTERFACE stdc++ m)
endif()

if(TARGET weft::persist)
  add_library(weft_test_game STATIC support/game.cpp)
  target_include_directories(weft_test_game PUBLIC . ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(weft_test_game PUBLIC weft::persist PRIVATE weft_warnings)
endif()

# The folders that need more than the core: the target to link, and its name for people.
set(schedule_links weft_test_heap)
set(persist_links weft_test_game)
set(persist_needs "weft::persist")
set(scenes_links weft::persist)
set(scenes_needs "weft::persist")
set(tbb_links weft::tbb)
set(tbb_needs "weft::tbb")

weft_glob(markers */*_test.cpp */CMakeLists.txt)
list(TRANSFORM markers REPLACE "^.*/([^/]+)/[^/]+$" "\\1" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)

foreach(folder IN LISTS folders)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  elseif(DEFINED ${folder}_links AND NOT TARGET ${${folder}_links})
    weft_leave_out("the ${folder} tests" ${${folder}_needs})
  else()
    weft_glob(sources ${folder}/*.cpp)
    weft_add_test_program(${folder} ${sources})
    target_link_libraries(weft_${folder}_test PRIVATE ${${folder}_links})
  endif()
endforeach()

if(TARGET weft_persist_test)
  target_compile_definitions(weft_persist_test PRIVATE
    WEFT_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/persist/fixtures")
  target_include_directories(weft_persist_test SYSTEM PRIVATE ${WEFT_XXHASH_INCLUDE_DIR})
endif()
