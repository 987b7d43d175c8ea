# cmake -DCOMPILER=FILE -DCOMPILER_ID=ID -DINCLUDE_DIR=DIR -DCASE=FILE -P expect_failure.cmake

cmake_minimum_required(VERSION 3.25)

# Quoted source lines are turned off: an expectation could match them instead of a message.
if(COMPILER_ID STREQUAL "GNU")
  set(no_source_lines -fno-diagnostics-show-caret)
else()
  set(no_source_lines -fno-caret-diagnostics)
endif()
set(ENV{LC_ALL} C)
execute_process(
  COMMAND ${COMPILER} -std=c++20 -fsyntax-only ${no_source_lines} -I${INCLUDE_DIR} ${CASE}
  RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)

function(fail reason)
  message(NOTICE "${output}")
  message(FATAL_ERROR "${CASE}: ${reason}")
endfunction()

if(status EQUAL 0)
  fail("it compiled")
endif()

file(READ ${CASE} rest)
if(NOT rest MATCHES "^// expect: ([^\n]+)")
  fail("it does not start with an \"// expect: REGEX\" line")
endif()
set(headline "${CMAKE_MATCH_1}")
string(REGEX MATCH ": (fatal )?error: [^\n]*" first_error "${output}")
if(NOT first_error MATCHES "${headline}")
  fail("the first error is not: ${headline}")
endif()

while(rest MATCHES "^// expect: ([^\n]+)\n(.*)$")
  set(expected "${CMAKE_MATCH_1}")
  set(rest "${CMAKE_MATCH_2}")
  if(NOT output MATCHES "${expected}")
    fail("the compiler did not print: ${expected}")
  endif()
endwhile()

string(REGEX MATCHALL ": (fatal )?error: " errors "${output}")
list(LENGTH errors count)
if(count GREATER 1)
  fail("it gave ${count} errors instead of one")
endif()
