# Jobs of one to four ranks on this machine.

if(NOT TARGET weft::cluster)
  return()
endif()

add_executable(weft_cluster_test job.cpp)
target_link_libraries(weft_cluster_test PRIVATE weft::cluster weft_warnings)
target_compile_options(weft_cluster_test PRIVATE -O1)

set(checks ranks plain checkpoint balance failures)
set(swarm "")
if(TARGET weft-swarm)
  list(APPEND checks swarm)
  set(swarm $<TARGET_FILE:weft-swarm>)
  add_dependencies(weft_cluster_test weft-swarm)
endif()
foreach(check IN LISTS checks)
  add_test(NAME cluster.${check} COMMAND ${CMAKE_COMMAND} "-DMPIRUN=${weft_mpirun}"
    -DJOB=$<TARGET_FILE:weft_cluster_test> -DSWARM=${swarm} -DCHECK=${check}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/jobs.cmake)
  # Open MPI keeps what it allocates. Its ranks spin as they wait, so they get the machine.
  set_tests_properties(cluster.${check} PROPERTIES
    LABELS cluster TIMEOUT 600 RUN_SERIAL ON ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
endforeach()
