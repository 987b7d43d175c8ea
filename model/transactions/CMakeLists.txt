# Spin searches every interleaving of transactions.pml at a few small sizes, and must find each of
# the faults that the model can plant.

find_program(WEFT_SPIN spin)
find_program(WEFT_SPIN_COMPILER NAMES cc gcc clang)
if(NOT WEFT_SPIN OR NOT WEFT_SPIN_COMPILER)
  weft_leave_out("the model of transactions" "Spin, with a C compiler,")
  return()
endif()

# weft_add_search(NAME DEFINITIONS [ERROR_PATTERN])
function(weft_add_search name definitions)
  add_test(NAME model.${name} COMMAND ${CMAKE_COMMAND}
    -DSPIN=${WEFT_SPIN}
    -DCOMPILER=${WEFT_SPIN_COMPILER}
    -DMODEL=${CMAKE_CURRENT_SOURCE_DIR}/transactions.pml
    -DWORK=${CMAKE_CURRENT_BINARY_DIR}/${name}
    "-DDEFINITIONS=${definitions}"
    "-DEXPECT=${ARGN}"
    -P ${CMAKE_CURRENT_SOURCE_DIR}/verify.cmake)
  set_tests_properties(model.${name} PROPERTIES LABELS model TIMEOUT 300)
endfunction()

set(two_writers "READERS=1 WRITERS=2 TRANSACTIONS=2 WRAP=3")
weft_add_search(two_writers "${two_writers}")
weft_add_search(three_writers "READERS=0 WRITERS=3 TRANSACTIONS=3 WRAP=3")
weft_add_search(two_readers "READERS=2 WRITERS=1 TRANSACTIONS=2 WRAP=4")
weft_add_search(three_commits "READERS=1 WRITERS=1 TRANSACTIONS=3 WRAP=3")

function(weft_add_fault name error)
  string(TOUPPER ${name} macro)
  weft_add_search(finds_${name} "${two_writers} FAULT_${macro}" "${error}")
endfunction()

set(freed_read "assertion violated.*store.*!=255")
set(wrong_read "assertion violated.*value==expected")
set(miscount "assertion violated.*(store.*!=255|departures==arrived)")
weft_add_fault(load_then_add "${miscount}")
weft_add_fault(ignore_readers "${freed_read}")
weft_add_fault(ignore_writers "${freed_read}")
weft_add_fault(compare_unwrapped "${freed_read}")
weft_add_fault(hold_nothing "${miscount}")
weft_add_fault(free_instead_of_moving "${freed_read}")
weft_add_fault(patch_shared "${wrong_read}")
weft_add_fault(publish_by_type "${wrong_read}")
weft_add_fault(ignore_conflicts "assertion violated.*committed")
weft_add_fault(wake_nobody "invalid end state")
weft_add_fault(leak_pieces "assertion violated.*references==0")
