# Searches every state of MODEL under DEFINITIONS, in the folder WORK. With EXPECT, it passes only
# if it finds an error that matches that pattern; without, only if a complete search finds none.

function(run)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${WORK}
    RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(NOT status EQUAL 0)
    list(JOIN ARGN " " command)
    message(FATAL_ERROR "${command} failed (${status}):\n${output}")
  endif()
  set(output "${output}" PARENT_SCOPE)
endfunction()

file(REMOVE_RECURSE ${WORK})
file(COPY ${MODEL} DESTINATION ${WORK})
cmake_path(GET MODEL FILENAME model)
separate_arguments(DEFINITIONS)
list(TRANSFORM DEFINITIONS PREPEND -D)

# A planted fault is found sooner than the optimiser would finish.
if(EXPECT)
  set(optimisation -O0)
else()
  set(optimisation -O1)
endif()

run(${SPIN} "-P${COMPILER} -E -x c" ${DEFINITIONS} -a ${model})
run(${COMPILER} ${optimisation} -w -DSAFETY -DNOFAIR -DMEMLIM=1024 -o pan pan.c)
run(${WORK}/pan -n -m100000 -w22)

# pan exits with 0 whatever it finds.
if(NOT output MATCHES "errors: ([0-9]+)")
  message(FATAL_ERROR "pan gave no count of errors:\n${output}")
endif()
set(errors ${CMAKE_MATCH_1})

if(EXPECT)
  if(errors EQUAL 0 OR NOT output MATCHES "pan:1: [^\n]*${EXPECT}")
    message(FATAL_ERROR "pan found no error that matches '${EXPECT}':\n${output}")
  endif()
elseif(NOT errors EQUAL 0)
  list(JOIN DEFINITIONS " " flags)
  message(FATAL_ERROR "${output}\nTo see the steps, in ${WORK}: spin ${flags} -t -p ${model}")
elseif(output MATCHES "depth too small|Search not completed|MEMLIM|out of memory")
  message(FATAL_ERROR "The search was cut short:\n${output}")
endif()
message("${output}")
