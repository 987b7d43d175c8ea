# weft::net and weft::cluster, and weft::wire under both: values as messages.

if(NOT TARGET weft::persist OR CMAKE_CXX_FLAGS MATCHES "-fno-exceptions")
  message(STATUS "Weft: leaving out weft::net and weft::cluster, which need weft::persist and exceptions")
  return()
endif()

# weft_add_layer(NAME): the library of src/NAME.
function(weft_add_layer name)
  weft_glob(sources src/${name}/*.cpp)
  weft_add_library(${name} ${sources})
  set_target_properties(weft_${name} PROPERTIES UNITY_BUILD ${WEFT_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0)
  target_link_libraries(weft_${name} PUBLIC weft::persist)
endfunction()

weft_add_layer(wire)

set(weft_udp_versions libenet>=1.3.17 libsodium)
find_package(PkgConfig QUIET)
if(PkgConfig_FOUND)
  pkg_check_modules(weft_udp QUIET IMPORTED_TARGET GLOBAL ${weft_udp_versions})
endif()
if(weft_udp_FOUND)
  weft_add_layer(net)
  # Apart, so that a test can link others in their place.
  set_source_files_properties(src/net/socket.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_link_libraries(weft_net PRIVATE weft::wire PkgConfig::weft_udp)
else()
  weft_leave_out("weft::net" "ENet or libsodium, by pkg-config,")
endif()

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI 3.0 QUIET COMPONENTS CXX)
if(MPI_CXX_FOUND)
  weft_add_layer(cluster)
  target_link_libraries(weft_cluster PRIVATE weft::wire MPI::MPI_CXX)
  # How the tests and the benchmarks start a job on this machine alone, before its number of ranks.
  set(weft_mpirun ${MPIEXEC_EXECUTABLE} --allow-run-as-root --oversubscribe --bind-to none
    --mca pml ob1 --mca btl self,vader --mca btl_vader_single_copy_mechanism none
    --mca oob_tcp_if_include lo --mca btl_tcp_if_include lo -n)
else()
  weft_leave_out("weft::cluster" "MPI")
endif()
