# Compiled modules go here, and not beside their sources.
set(racket ${CMAKE_COMMAND} -E env PLTCOMPILEDROOTS=${CMAKE_CURRENT_BINARY_DIR}/compiled:
  ${WEFT_RACKET})
set(here ${CMAKE_CURRENT_SOURCE_DIR})
weft_glob(modules *.rkt)

add_custom_command(OUTPUT compiled.stamp
  COMMAND ${racket} -l- raco make ${modules}
  COMMAND ${CMAKE_COMMAND} -E touch compiled.stamp
  DEPENDS ${modules}
  VERBATIM)
add_custom_target(weft_tick_model ALL DEPENDS compiled.stamp)

add_test(NAME model.tick COMMAND ${racket} -l- raco test --quiet-program ${here}/checks.rkt)
set_tests_properties(model.tick PROPERTIES LABELS model TIMEOUT 3600 COST 100)

add_custom_command(OUTPUT programs.cpp
  COMMAND ${racket} ${here}/export.rkt programs.cpp
  DEPENDS weft_tick_model ${modules}
  VERBATIM)
include(GoogleTest)
weft_add_test_program(model ../replay/game.cpp ${CMAKE_CURRENT_BINARY_DIR}/programs.cpp)
# A random program may well assign a value to itself.
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/programs.cpp PROPERTIES COMPILE_OPTIONS -w)
target_include_directories(weft_model_test PRIVATE ../replay)
target_compile_options(weft_model_test PRIVATE -O0)
