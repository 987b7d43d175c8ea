# cmake -DPROGRAM=FILE [-DINPUT=FILE] -DEXPECTED=FILE -P compare_output.cmake
# Fails unless PROGRAM succeeds and prints exactly the contents of EXPECTED.

cmake_minimum_required(VERSION 3.25)

file(READ ${EXPECTED} expected)
if(INPUT)
  set(input INPUT_FILE ${INPUT})
endif()
execute_process(COMMAND ${PROGRAM} ${input} OUTPUT_VARIABLE actual COMMAND_ERROR_IS_FATAL ANY)
if(NOT actual STREQUAL expected)
  message(NOTICE "--- expected\n${expected}--- printed\n${actual}---")
  message(FATAL_ERROR "The output differs from ${EXPECTED}")
endif()
