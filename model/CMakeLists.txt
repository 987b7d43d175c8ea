# transactions/ is a model for Spin. tick/ is one for Redex, and replay/ holds the library to it.

find_package(GTest CONFIG QUIET)
find_program(WEFT_RACKET racket)
if(NOT WEFT_RACKET OR NOT GTest_FOUND)
  weft_leave_out("the model of a tick" "Racket or GoogleTest")
  add_custom_target(weft_model_test)
elseif(WEFT_SANITIZE)
  # The sanitizers' presets run no test of this label.
  add_custom_target(weft_model_test)
else()
  add_subdirectory(tick)
endif()

add_subdirectory(transactions)
