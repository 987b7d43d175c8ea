add_executable(weft_command_test make_saves.cpp)
target_link_libraries(weft_command_test PRIVATE weft::persist weft_warnings)
add_dependencies(weft_command_test weft_command)

foreach(check IN ITEMS info dump query diff convert verify usage progress)
  add_test(NAME command.${check}
    COMMAND ${CMAKE_COMMAND} -DWEFT=$<TARGET_FILE:weft_command>
      -DMAKE_SAVES=$<TARGET_FILE:weft_command_test> -DCHECK=${check}
      -P ${CMAKE_CURRENT_SOURCE_DIR}/command_line.cmake)
  set_tests_properties(command.${check} PROPERTIES LABELS command TIMEOUT 120)
endforeach()
