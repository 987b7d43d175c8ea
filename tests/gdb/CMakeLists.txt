find_program(WEFT_GDB gdb)
if(NOT WEFT_GDB)
  weft_leave_out("the test of the pretty-printer" "gdb")
  return()
endif()

add_executable(weft_gdb_test entities.cpp)
target_link_libraries(weft_gdb_test PRIVATE weft::core weft_warnings)
target_compile_options(weft_gdb_test PRIVATE -g)
add_test(NAME gdb.entities COMMAND ${WEFT_GDB} -batch -nx -iex "set debuginfod enabled off"
  -x ${PROJECT_SOURCE_DIR}/tools/weft_gdb.py -ex "print entities" -ex "print ship"
  $<TARGET_FILE:weft_gdb_test>)
set_tests_properties(gdb.entities PROPERTIES LABELS gdb
  PASS_REGULAR_EXPRESSION "= {null, 3v1, 4294967295v4294967295}\n.* = {entity_ = 7v2}")
