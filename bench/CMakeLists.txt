find_package(benchmark CONFIG QUIET)
find_package(EnTT 3.16 CONFIG QUIET HINTS ${PROJECT_SOURCE_DIR}/.deps/entt)
find_library(WEFT_XXHASH_LIBRARY xxhash)
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  weft_leave_out("the benchmarks" "Linux's /proc")
  return()
elseif(NOT benchmark_FOUND)
  weft_leave_out("the benchmarks" "Google Benchmark")
  return()
elseif(NOT EnTT_FOUND)
  weft_leave_out("the benchmarks" "EnTT 3.16")
  return()
elseif(NOT TARGET weft::inspector OR NOT WEFT_XXHASH_LIBRARY)
  weft_leave_out("the benchmarks" "weft::inspector or the xxHash library")
  return()
elseif(NOT TARGET weft::mods_v8 OR NOT TARGET weft::net OR NOT TARGET weft::cluster)
  weft_leave_out("the benchmarks" "weft::mods_v8, weft::net or weft::cluster")
  return()
endif()

# Every side gets the same flags. NDEBUG turns EnTT's assertions off; Weft's checks stay on.
add_library(weft_bench_options INTERFACE)
target_compile_options(weft_bench_options INTERFACE -O3 -ffp-contract=off)
target_compile_definitions(weft_bench_options INTERFACE NDEBUG)
target_include_directories(weft_bench_options INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(weft_bench_options INTERFACE weft_warnings)

weft_glob(side_sources sides/*.cpp)
set(swarm_directory ${PROJECT_SOURCE_DIR}/apps/swarm)
set(flock_source ${swarm_directory}/scenes/flock_world.cpp)
add_library(weft_bench_sides STATIC workload.cpp ${side_sources} ${flock_source})
target_include_directories(weft_bench_sides PRIVATE ${swarm_directory})
# As weft-swarm builds it.
set_source_files_properties(${flock_source} PROPERTIES COMPILE_OPTIONS -fno-math-errno)
target_link_libraries(weft_bench_sides
  PUBLIC weft_bench_options PRIVATE weft::net EnTT::EnTT ${WEFT_XXHASH_LIBRARY})

add_executable(weft-bench-memory external/memory_probe.cpp)
target_link_libraries(weft-bench-memory PRIVATE weft_bench_sides)
add_executable(weft-bench-cluster external/cluster_probe.cpp)
target_include_directories(weft-bench-cluster PRIVATE ${swarm_directory})
target_link_libraries(weft-bench-cluster PRIVATE weft_bench_sides weft::cluster)
add_executable(weft-bench-json external/json_probe.cpp)
target_link_libraries(weft-bench-json PRIVATE weft_bench_options weft::persist)

# A user's own code at other levels. Weft's compiled library stays as it is installed.
foreach(level IN ITEMS O0 O2)
  add_executable(weft-bench-${level} external/build_probe.cpp workload.cpp
    sides/entt_entities.cpp sides/entt_passes.cpp sides/weft_entities.cpp sides/weft_passes.cpp)
  target_include_directories(weft-bench-${level} PRIVATE .)
  target_compile_options(weft-bench-${level} PRIVATE -${level})
  target_compile_definitions(weft-bench-${level} PRIVATE NDEBUG)
  target_link_libraries(weft-bench-${level} PRIVATE weft::core EnTT::EnTT weft_warnings)
endforeach()

add_executable(weft-bench-weft-program programs/weft_program.cpp)
target_link_libraries(weft-bench-weft-program PRIVATE weft::core weft_warnings)
add_executable(weft-bench-entt-program programs/entt_program.cpp)
target_link_libraries(weft-bench-entt-program PRIVATE EnTT::EnTT weft_warnings)

set(generated_directory ${CMAKE_CURRENT_BINARY_DIR}/generated/$<CONFIG>)
list(JOIN weft_mpirun "\", \"" mpirun_words)
configure_file(external/build_paths.hpp.in build_paths.hpp.in @ONLY)
file(GENERATE OUTPUT ${generated_directory}/build_paths.hpp
  INPUT ${CMAKE_CURRENT_BINARY_DIR}/build_paths.hpp.in)

add_executable(weft-bench
  main.cpp rows.cpp inspector_rows.cpp mod_rows.cpp net_rows.cpp save_rows.cpp scale_rows.cpp
  transaction_rows.cpp tree_rows.cpp harness/chart.cpp harness/report.cpp harness/runner.cpp
  external/compile.cpp external/probe.cpp external/process.cpp)
target_include_directories(weft-bench PRIVATE ${generated_directory})
target_link_libraries(weft-bench PRIVATE
  weft_bench_sides weft::inspector weft::mods_v8 PkgConfig::weft_httplib benchmark::benchmark)
weft_add_mod(weft_mod_move move.wasm mods/move.cpp ${weft_mod_warnings})
target_compile_definitions(weft-bench PRIVATE WEFT_MOVE_MOD="${CMAKE_CURRENT_BINARY_DIR}/move.wasm")
set_target_properties(weft-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_dependencies(weft-bench weft_mod_move weft-bench-cluster weft-bench-O0 weft-bench-O2
  weft-bench-json weft-bench-memory weft-bench-weft-program weft-bench-entt-program)

# Only that the sides agree: timings on a shared machine prove nothing.
add_test(NAME bench.checksums
  COMMAND weft-bench --quick
    --filter "move/16k|tables|frame/(64|1m-lanes)|tree/(changing|inst)|save/|first-page|effects|empty|mod/(v8|one)|net/(interest$|rollback)|cluster/100k$|O2/|systems|growth|tx/(move$|set-random|read)")
set_tests_properties(bench.checksums PROPERTIES LABELS bench)
