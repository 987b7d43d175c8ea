# cmake -DSWARM=FILE -DCHECK=NAME [-DSCENE=NAME] -P command_line.cmake
# Runs weft-swarm as a user would, and checks what it prints and writes.

cmake_minimum_required(VERSION 3.25)

if(SCENE)
  set(scene --scene ${SCENE})
endif()
# Large enough to be split over threads, and long enough for births and deaths.
set(workload ${scene} --entities 30000 --ticks 40)
set(small ${scene} --entities 1000 --ticks 5)

# Sets `output` and `state`. The run must succeed and end with its state line.
function(run_swarm)
  execute_process(COMMAND ${SWARM} ${ARGN}
    OUTPUT_VARIABLE printed ERROR_VARIABLE errors RESULT_VARIABLE status)
  if(NOT status EQUAL 0 OR NOT printed MATCHES "\nstate ([0-9a-f]+)\n$")
    message(FATAL_ERROR "weft-swarm ${ARGN} gave ${status} and printed:\n${printed}${errors}")
  endif()
  set(state ${CMAKE_MATCH_1} PARENT_SCOPE)
  set(output "${printed}${errors}" PARENT_SCOPE)
endfunction()

function(expect_output pattern)
  if(NOT output MATCHES "${pattern}")
    message(FATAL_ERROR "Expected \"${pattern}\" in:\n${output}")
  endif()
endfunction()

# The run must fail before it prints anything but an error that matches `pattern`.
function(expect_refusal pattern)
  execute_process(COMMAND ${SWARM} --headless ${ARGN}
    OUTPUT_VARIABLE printed ERROR_VARIABLE output RESULT_VARIABLE status)
  if(NOT status MATCHES "^[1-9][0-9]*$" OR NOT printed STREQUAL "")
    message(FATAL_ERROR "weft-swarm ${ARGN} gave ${status} and printed:\n${printed}${output}")
  endif()
  expect_output("${pattern}")
endfunction()

function(check_threads)
  run_swarm(--headless ${workload} --threads 1)
  expect_output("ms a tick")
  expect_output("MiB")
  set(serial ${state})
  foreach(threads 2 3 8)
    run_swarm(--headless ${workload} --threads ${threads})
    if(NOT state STREQUAL serial)
      message(FATAL_ERROR "${threads} threads gave ${state}, but one gave ${serial}")
    endif()
  endforeach()
endfunction()

function(check_seed)
  run_swarm(--headless ${small} --seed 1)
  set(first ${state})
  run_swarm(--headless ${small} --seed 2)
  if(state STREQUAL first)
    message(FATAL_ERROR "Seeds 1 and 2 both gave ${state}")
  endif()
endfunction()

function(check_defaults)
  run_swarm(--headless --ticks 0)
  expect_output("scene flock, entities 100000,")
  run_swarm(--headless --ticks 0 --scene particles)
  expect_output("scene particles, entities 1000000,")
endfunction()

function(check_no_display)
  run_swarm(--headless ${small})
  set(asked ${state})
  unset(ENV{DISPLAY})
  # Without a display SDL either fails to start or picks a driver that shows nothing.
  foreach(driver x11 dummy)
    set(ENV{SDL_VIDEODRIVER} ${driver})
    run_swarm(${small})
    expect_output("no display.*running headless")
    if(NOT state STREQUAL asked)
      message(FATAL_ERROR "The fallback gave ${state}, but --headless gave ${asked}")
    endif()
  endforeach()
endfunction()

function(check_screenshot)
  set(picture ${CMAKE_CURRENT_BINARY_DIR}/swarm_${SCENE}.png)
  file(REMOVE ${picture})
  run_swarm(--headless ${small} --screenshot ${picture})
  file(READ ${picture} header LIMIT 24 HEX)
  # The PNG signature, and a header chunk that says 1280 by 720.
  if(NOT header STREQUAL "89504e470d0a1a0a0000000d4948445200000500000002d0")
    message(FATAL_ERROR "${picture} starts with ${header}")
  endif()
endfunction()

function(check_bad_flags)
  expect_refusal("--sideways" --sideways)
  expect_refusal("--entities" --entities 0)
  expect_refusal("--entities" --entities many)
  expect_refusal("--entities" --entities 99999999999999999999999)
  expect_refusal("--ticks" --ticks -1)
  expect_refusal("--threads" --threads 0)
  expect_refusal("--seed" --seed -1)
  expect_refusal("--seed" --seed 1.5)
  expect_refusal("--scene.*flock.*particles" --scene teapot)
  expect_refusal("cannot write.*missing" --screenshot ${CMAKE_CURRENT_BINARY_DIR}/missing/a.png)
  expect_refusal("cannot write" --screenshot ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

cmake_language(CALL check_${CHECK})
