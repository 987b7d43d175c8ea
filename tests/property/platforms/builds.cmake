# The reference simulation under other compilers, flags and machines. Those that are only for
# scripts/soak run with `ctest -C soak`.

# weft_add_platform(NAME COMPILER FLAGS [SOAK] [SYSTEM S PROCESSOR P] [EMULATOR COMMAND...])
function(weft_add_platform name compiler flags)
  cmake_parse_arguments(arg SOAK "SYSTEM;PROCESSOR" EMULATOR ${ARGN})
  list(SUBLIST ARGV 1 1 programs)
  if(arg_EMULATOR)
    list(GET arg_EMULATOR 0 emulator)
    list(APPEND programs ${emulator})
  endif()
  foreach(program IN LISTS programs)
    find_program(WEFT_PROGRAM_${program} ${program})
    if(NOT WEFT_PROGRAM_${program})
      weft_leave_out("the build for ${name}" ${program})
      return()
    endif()
  endforeach()
  set(when)
  if(arg_SOAK)
    set(when CONFIGURATIONS soak)
  endif()
  add_test(NAME property.platform.${name} ${when} COMMAND ${CMAKE_COMMAND}
    -DWORK=${CMAKE_CURRENT_BINARY_DIR}/platforms/${name}
    -DGENERATOR=${CMAKE_GENERATOR}
    -DLAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}
    -DCOMPILER=${compiler}
    "-DFLAGS=${flags}"
    -DSYSTEM=${arg_SYSTEM}
    -DPROCESSOR=${arg_PROCESSOR}
    "-DEMULATOR=${arg_EMULATOR}"
    -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/check.cmake)
  set_tests_properties(property.platform.${name} PROPERTIES LABELS property TIMEOUT 900 COST 100)
endfunction()

# It has fused multiply-add, as aarch64 does.
set(avx2 -march=haswell)

weft_add_platform(bare clang++-19 "-O2 ${avx2} -fno-exceptions -fno-rtti")
weft_add_platform(aarch64 aarch64-linux-gnu-g++ -O2 SYSTEM Linux PROCESSOR aarch64
  EMULATOR qemu-aarch64 -L /usr/aarch64-linux-gnu)
weft_add_platform(mingw x86_64-w64-mingw32-g++-posix -O0 SYSTEM Windows PROCESSOR AMD64)

foreach(level RANGE 3)
  weft_add_platform(gcc_O${level} g++ -O${level} SOAK)
  weft_add_platform(gcc_O${level}_avx2 g++ "-O${level} ${avx2}" SOAK)
  weft_add_platform(clang_O${level} clang++-19 -O${level} SOAK)
  weft_add_platform(clang_O${level}_avx2 clang++-19 "-O${level} ${avx2}" SOAK)
endforeach()
