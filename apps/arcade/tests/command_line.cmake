# cmake -DGAME=NAME -DBIN=DIR -DCHECK=NAME -P command_line.cmake
# Runs a game as a user would, and checks what it prints and writes.

cmake_minimum_required(VERSION 3.25)

set(folder "${CMAKE_CURRENT_BINARY_DIR}/${GAME}.${CHECK} 保存")
file(REMOVE_RECURSE ${folder})
file(MAKE_DIRECTORY ${folder})

# play(STATUS PATTERN ARGUMENT...): the pattern must match what it prints. Sets `state`.
function(play status pattern)
  execute_process(COMMAND ${BIN}/weft-${GAME} --headless ${ARGN} WORKING_DIRECTORY ${folder}
    ENCODING UTF-8 OUTPUT_VARIABLE printed ERROR_VARIABLE errors RESULT_VARIABLE result)
  if(NOT result STREQUAL status OR NOT "${errors}${printed}" MATCHES "${pattern}")
    message(FATAL_ERROR "weft-${GAME} ${ARGN} gave ${result} and printed:\n${errors}${printed}"
      "Expected ${status} and ${pattern}")
  endif()
  string(REGEX MATCH "\nstate [0-9a-f]+\n$" last_line "${printed}")
  if(status EQUAL 0 AND NOT last_line)
    message(FATAL_ERROR "weft-${GAME} ${ARGN} did not end with its state:\n${printed}")
  endif()
  set(state "${last_line}" PARENT_SCOPE)
endfunction()

function(check_threads)
  play(0 "tick 700, score [1-9]" --autoplay --ticks 700 --seed 5)
  play(0 "${state}" --autoplay --ticks 700 --seed 5 --threads 4)
  play(0 "inspector http://127.0.0.1:.*${state}" --autoplay --ticks 700 --seed 5 --inspect)
endfunction()

function(check_replay)
  play(0 "saved run" --autoplay --ticks 500 --seed 3 --record run)
  play(0 "tick 500, .*${state}" --replay run --threads 2)
  play(0 "" --autoplay --ticks 200 --seed 3)
  play(0 "${state}" --replay run --ticks 200)
endfunction()

function(check_save)
  play(0 "" --autoplay --ticks 500)
  set(whole ${state})
  play(0 "" --autoplay --ticks 300 --save half)
  play(0 "${whole}" --autoplay --ticks 200 --load half --record rest)
  play(0 "${whole}" --replay rest)
endfunction()

function(check_screenshot)
  play(0 "" --ticks 1 --screenshot menu.png)
  play(0 "" --autoplay --ticks 200 --screenshot game.png)
  file(READ ${folder}/game.png header LIMIT 24 HEX)
  file(SHA1 ${folder}/menu.png menu)
  file(SHA1 ${folder}/game.png game)
  if(NOT header MATCHES "^89504e47.*000003c0000002d0$" OR menu STREQUAL game)
    message(FATAL_ERROR "Expected two different PNGs of 960 by 720; one starts ${header}")
  endif()
endfunction()

function(check_mistakes)
  play(2 "whole number from 1 to" --threads 0)
  play(2 "whole number from 0 to 65535" --inspect 70000)
  play(1 "cannot read missing" --replay missing)
  play(1 "cannot write no/such" --record no/such)
  play(0 "" --ticks 1 --save saved)
  play(1 "two flags" --load saved --record ./saved)
  play(0 "tick 2," --ticks 1 --load saved --save saved)
  play(1 "saved: .*not a replay" --replay saved)
  set(game ${GAME})
  string(REPLACE ${game} "" GAME "invaderstetris")
  play(1 "saved: it is not from weft-${GAME}" --load saved)
endfunction()

cmake_language(CALL check_${CHECK})
