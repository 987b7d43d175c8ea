add_library(weft_fuzz_targets OBJECT files.cpp scenes.cpp)
target_link_libraries(weft_fuzz_targets PUBLIC weft_test_game weft_warnings GTest::gtest)

if(TARGET weft::net)
  # The linker then takes no sockets from the library.
  target_sources(weft_fuzz_targets PRIVATE messages.cpp wire.cpp)
  target_link_libraries(weft_fuzz_targets PUBLIC weft::net)
endif()

if(TARGET weft_mods_test)
  weft_add_mod(weft_guest_puppet puppet.wasm guests/puppet.c ${weft_mod_warnings})
  target_sources(weft_fuzz_targets PRIVATE mods.cpp)
  target_link_libraries(weft_fuzz_targets PUBLIC weft::mods)
  target_compile_definitions(weft_fuzz_targets PRIVATE WEFT_GUESTS="${CMAKE_CURRENT_BINARY_DIR}")
  add_dependencies(weft_fuzz_targets weft_guest_puppet)
endif()

weft_add_test_program(property NAME fuzz fuzz_test.cpp)
target_link_libraries(weft_property_fuzz PRIVATE weft_fuzz_targets)
target_compile_definitions(weft_property_fuzz PRIVATE WEFT_KEPT="${CMAKE_CURRENT_SOURCE_DIR}/kept")

if(WEFT_SANITIZE MATCHES fuzzer-no-link)
  add_executable(weft_fuzzer libfuzzer.cpp)
  target_link_libraries(weft_fuzzer PRIVATE weft_fuzz_targets)
  target_link_options(weft_fuzzer PRIVATE -fsanitize=fuzzer)
else()
  # So that it keeps compiling.
  target_sources(weft_property_fuzz PRIVATE libfuzzer.cpp)
endif()
