# All on loopback: worlds in one process, and processes on either side of a lossy relay.

if(NOT TARGET weft::net)
  return()
elseif(NOT UNIX OR NOT WEFT_THREADS)
  weft_leave_out("the tests of weft::net" "POSIX with threads")
  return()
endif()

weft_add_test_program(net
  events_test.cpp guards_test.cpp processes_test.cpp replication_test.cpp rollback_test.cpp)
set_target_properties(weft_net_test PROPERTIES UNITY_BUILD ON)
target_link_libraries(weft_net_test PRIVATE weft::net weft::wire)
# Unoptimised, they compile in a third of the time, and spend theirs waiting.
target_compile_options(weft_net_test PRIVATE -O0)

add_executable(weft_net_peer peer.cpp)
target_include_directories(weft_net_peer PRIVATE ..)
target_link_libraries(weft_net_peer PRIVATE weft::net weft_warnings)
target_compile_options(weft_net_peer PRIVATE -O0)
target_compile_definitions(weft_net_test PRIVATE WEFT_PEER="$<TARGET_FILE:weft_net_peer>")
add_dependencies(weft_net_test weft_net_peer)
