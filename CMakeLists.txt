cmake_minimum_required(VERSION 3.25)

project(weft
  VERSION 0.1.0
  DESCRIPTION "An entity component system whose world is a versioned value"
  LANGUAGES CXX)

include(GNUInstallDirs)
include(cmake/options.cmake)
include(cmake/targets.cmake)

set(weft_core_sources)
foreach(layer IN ITEMS base storage world query schedule transaction)
  weft_glob(sources src/${layer}/*.cpp)
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${layer})
  list(APPEND weft_core_sources ${sources})
endforeach()
weft_add_library(core ${weft_core_sources})
set_target_properties(weft_core PROPERTIES UNITY_BUILD ${WEFT_UNITY_BUILD} UNITY_BUILD_MODE GROUP)
target_compile_features(weft_core PUBLIC cxx_std_20)
# Public because inner loops are compiled in the user's files, where a fused multiply-add would
# make results depend on the processor.
target_compile_options(weft_core PUBLIC
  $<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:-ffp-contract=off>)
if(WEFT_THREADS)
  find_package(Threads REQUIRED)
  target_link_libraries(weft_core PUBLIC Threads::Threads)
else()
  target_compile_definitions(weft_core PUBLIC WEFT_NO_THREADS)
endif()

if(WEFT_THREADS)
  find_package(TBB CONFIG QUIET)
  if(TBB_FOUND)
    weft_add_library(tbb)
    target_link_libraries(weft_tbb INTERFACE weft::core TBB::tbb)
  else()
    weft_leave_out("weft::tbb" "oneTBB")
  endif()
endif()

if(WEFT_BUILD_TESTS)
  enable_testing()
endif()
if(WEFT_BUILD_APPS)
  add_subdirectory(apps)
endif()
if(WEFT_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(WEFT_BUILD_BENCHMARKS AND WEFT_BUILD_TESTS)
  add_subdirectory(bench)
endif()
if(WEFT_BUILD_TESTS)
  add_subdirectory(tests)
endif()
if(WEFT_INSTALL)
  include(cmake/install.cmake)
endif()
