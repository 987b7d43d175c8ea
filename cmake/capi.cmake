# weft::capi, and weft::runtime under it: types and systems that are defined at run time.

if(NOT TARGET weft::persist)
  weft_leave_out("weft::capi" "weft::persist")
  return()
elseif(CMAKE_CXX_FLAGS MATCHES "-fno-exceptions")
  message(STATUS "Weft: leaving out weft::capi and weft::mods, which need exceptions")
  return()
endif()

weft_glob(sources src/runtime/*.cpp)
weft_add_library(runtime ${sources})
target_link_libraries(weft_runtime PUBLIC weft::core)

weft_glob(sources src/capi/*.cpp)
weft_add_library(capi SHARED ${sources})
target_link_libraries(weft_capi PRIVATE weft::runtime weft::persist ${CMAKE_DL_LIBS})
target_compile_definitions(weft_capi PRIVATE WEFT_BUILDING_CAPI)
set_target_properties(weft_capi PROPERTIES OUTPUT_NAME weft CXX_VISIBILITY_PRESET hidden)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # It exports the C functions alone. Worlds point into it, so it stays when a plugin goes.
  set(exports ${PROJECT_BINARY_DIR}/generated/capi.map)
  file(CONFIGURE OUTPUT ${exports} CONTENT "{ global: weft_*; local: *; };\n")
  target_link_options(weft_capi PRIVATE LINKER:--version-script=${exports} LINKER:-z,nodelete)
endif()
set_target_properties(weft_runtime weft_capi PROPERTIES
  UNITY_BUILD ${WEFT_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0)
