# weft_add_mod(TARGET FILE SOURCE [OPTION...]): builds the mod FILE from one C or C++ source, with
# clang and its WebAssembly linker.

function(weft_find_mod_compiler)
  find_program(WEFT_MOD_COMPILER NAMES clang-19 clang)
  find_program(WEFT_MOD_LINKER NAMES wasm-ld-19 wasm-ld)
endfunction()

function(weft_add_mod target file source)
  weft_find_mod_compiler()
  if(NOT WEFT_MOD_COMPILER OR NOT WEFT_MOD_LINKER)
    message(FATAL_ERROR "weft_add_mod needs clang and wasm-ld; set WEFT_MOD_COMPILER to a clang")
  endif()
  cmake_path(ABSOLUTE_PATH source)
  cmake_path(ABSOLUTE_PATH file BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  cmake_path(GET file PARENT_PATH folder)
  file(MAKE_DIRECTORY ${folder})
  set(language -std=c11)
  if(NOT source MATCHES "\\.c$")
    set(language -std=c++20 -fno-exceptions -fno-rtti -fno-threadsafe-statics)
  endif()
  set(depfile ${CMAKE_CURRENT_BINARY_DIR}/${target}.d)
  add_custom_command(OUTPUT ${file}
    COMMAND ${WEFT_MOD_COMPILER} --target=wasm32 ${language} -O2 -mbulk-memory -msimd128 -nostdlib
      -Wl,--no-entry -I${WEFT_GUEST_INCLUDE_DIR} ${ARGN} -MD -MF ${depfile} ${source} -o ${file}
    DEPENDS ${source}
    DEPFILE ${depfile}
    VERBATIM)
  add_custom_target(${target} ALL DEPENDS ${file})
endfunction()
