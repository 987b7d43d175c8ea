weft_glob(sources *.cpp)
list(FILTER sources EXCLUDE REGEX "/inspect\\.cpp$")
add_executable(weft_command ${sources})
# It is part of Weft, and shares the JSON code that is private to weft::persist.
target_include_directories(weft_command PRIVATE .. ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(weft_command PRIVATE WEFT_VERSION="${PROJECT_VERSION}")
target_link_libraries(weft_command PRIVATE weft::persist weft_warnings CLI11::CLI11)
set_target_properties(weft_command PROPERTIES
  OUTPUT_NAME weft
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
  UNITY_BUILD ${WEFT_UNITY_BUILD}
  UNITY_BUILD_BATCH_SIZE 0)
if(TARGET weft::inspector)
  target_sources(weft_command PRIVATE inspect.cpp)
  target_compile_definitions(weft_command PRIVATE WEFT_HAS_INSPECTOR)
  target_link_libraries(weft_command PRIVATE weft::inspector)
endif()
if(WEFT_INSTALL)
  install(TARGETS weft_command RUNTIME)
endif()

if(WEFT_BUILD_TESTS)
  add_subdirectory(tests)
endif()
