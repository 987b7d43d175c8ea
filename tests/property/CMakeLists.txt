# Random operations against models, and the library under fault. See docs/reliability.md.

find_package(rapidcheck CONFIG QUIET)
if(NOT TARGET rapidcheck OR NOT TARGET weft::persist OR NOT UNIX)
  weft_leave_out("the property tests" "RapidCheck, weft::persist or POSIX")
  return()
endif()

weft_add_test_program(property schedule_test.cpp ties_test.cpp world_test.cpp)
target_link_libraries(weft_property_test PRIVATE rapidcheck)

weft_add_test_program(property NAME faults
  faults/game_test.cpp faults/kill_test.cpp faults/world_test.cpp)
target_link_libraries(weft_property_faults PRIVATE weft_test_game weft_test_heap)
# Unoptimised, they compile in a third of the time, and spend theirs in the library.
target_compile_options(weft_property_faults PRIVATE -O0)

add_subdirectory(fuzz)

add_library(weft_reference_game OBJECT platforms/reference.cpp)
target_link_libraries(weft_reference_game PUBLIC weft::core weft_warnings)
weft_optimise_when_sanitized(weft_reference_game)

weft_add_test_program(property NAME buffer platforms/fixed_buffer_test.cpp)
target_link_libraries(weft_property_buffer PRIVATE weft_reference_game weft_test_heap)

add_executable(weft_reference platforms/main.cpp)
target_link_libraries(weft_reference PRIVATE weft_reference_game)
add_dependencies(weft_property_test weft_reference)
add_test(NAME property.platform.this_build COMMAND weft_reference)
set_tests_properties(property.platform.this_build PROPERTIES LABELS property TIMEOUT 300)

if(WEFT_SANITIZE)
  # They use none of this build's flags.
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  include(platforms/builds.cmake)
else()
  message(STATUS "Weft: leaving out the builds for other platforms, which start from x86-64")
endif()
