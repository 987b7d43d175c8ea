# weft::mods, its fast engine weft::mods_v8, and weft_add_mod.

include(${CMAKE_CURRENT_LIST_DIR}/weft-add-mod.cmake)
set(WEFT_GUEST_INCLUDE_DIR ${PROJECT_SOURCE_DIR}/include CACHE INTERNAL "")
set(weft_mod_warnings -Wall -Wextra -Wpedantic -Wconversion)
if(WEFT_WERROR)
  list(APPEND weft_mod_warnings -Werror)
endif()

if(NOT TARGET weft::runtime OR NOT WEFT_THREADS)
  message(STATUS "Weft: leaving out weft::mods, which needs weft::capi's dependencies and threads")
  return()
endif()
# Its syntax tree is used, which other versions change.
set(weft_wabt_version 1.0.32)
find_package(wabt ${weft_wabt_version} EXACT CONFIG QUIET GLOBAL)
if(NOT wabt_FOUND)
  weft_leave_out("weft::mods" "wabt ${weft_wabt_version}")
  return()
endif()

# A library of its own, since the interpreter's headers compile only as C++17.
add_library(weft_interpreter OBJECT src/mods/interpreter/interpreter.cpp)
target_include_directories(weft_interpreter PRIVATE src)
target_link_libraries(weft_interpreter PRIVATE wabt::wabt weft_warnings)
set_target_properties(weft_interpreter PROPERTIES
  CXX_STANDARD 17 POSITION_INDEPENDENT_CODE ON EXCLUDE_FROM_ALL ON)

weft_glob(sources src/mods/*.cpp)
weft_add_library(mods ${sources} $<TARGET_OBJECTS:weft_interpreter>)
target_link_libraries(weft_mods PUBLIC weft::persist PRIVATE weft::runtime wabt::wabt)
set_target_properties(weft_mods PROPERTIES UNITY_BUILD ${WEFT_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0)

# V8 is not instrumented, and so seems to race.
if(NOT WEFT_V8_ROOT OR WEFT_SANITIZE MATCHES thread)
  return()
endif()
file(GLOB weft_v8_library ${WEFT_V8_ROOT}/lib/libnode.so.*)
if(NOT weft_v8_library OR NOT EXISTS ${WEFT_V8_ROOT}/include/node/v8.h)
  weft_leave_out("weft::mods_v8" "V8, from Node 24 as a library,")
  return()
endif()
weft_add_library(mods_v8 src/mods/v8/v8.cpp)
target_include_directories(weft_mods_v8 SYSTEM PRIVATE ${WEFT_V8_ROOT}/include/node)
if(WEFT_SANITIZE MATCHES undefined)
  # V8's own objects have no run-time type information for it to check.
  target_compile_options(weft_mods_v8 PRIVATE -fno-sanitize=vptr)
endif()
# It needs the newer libraries that lie beside it, such as the C++ one, so the whole program must
# prefer those. These are flags, so that they stay in an installed program, and draw no warning.
target_link_libraries(weft_mods_v8
  PUBLIC weft::mods
  PRIVATE -Wl,${weft_v8_library},${WEFT_V8_ROOT}/lib/libstdc++.so.6
    -Wl,--disable-new-dtags,-rpath,${WEFT_V8_ROOT}/lib)
