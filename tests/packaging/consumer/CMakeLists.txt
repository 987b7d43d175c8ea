# A user's project, which finds an installed Weft or, given FETCH_FROM, fetches one.

cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)
include(CTest)

# Too old on purpose: weft::core must raise it.
set(CMAKE_CXX_STANDARD 14)
set(CMAKE_CXX_EXTENSIONS OFF)

if(FETCH_FROM)
  include(FetchContent)
  FetchContent_Declare(weft GIT_REPOSITORY ${FETCH_FROM} GIT_TAG main SOURCE_DIR ${FETCH_TO})
  FetchContent_MakeAvailable(weft)
elseif(USE_TBB)
  find_package(weft CONFIG REQUIRED COMPONENTS tbb)
elseif(USE_PERSIST)
  find_package(weft CONFIG REQUIRED COMPONENTS persist)
else()
  find_package(weft ${WANTED_VERSION} CONFIG REQUIRED)
endif()

get_target_property(options weft::core INTERFACE_COMPILE_OPTIONS)
if(NOT options MATCHES "-ffp-contract=off" OR options MATCHES "-W")
  message(FATAL_ERROR "weft::core passes on the wrong options: ${options}")
endif()

if(USE_TBB)
  add_executable(consumer main.cpp)
  target_link_libraries(consumer PRIVATE weft::tbb)
  target_compile_definitions(consumer PRIVATE USE_TBB)
elseif(USE_PERSIST)
  add_executable(consumer save.cpp)
  target_link_libraries(consumer PRIVATE weft::persist)
elseif(NOT LINK_NOTHING)
  add_executable(consumer main.cpp)
  target_link_libraries(consumer PRIVATE weft::core)
endif()
