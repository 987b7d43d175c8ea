# What a user can choose when configuring. Inside another project, only libraries are on offer by
# default, and that project's build type and BUILD_TESTING are left alone.

option(WEFT_THREADS "Use threads; OFF is for platforms that have none" ON)
option(WEFT_BUILD_APPS "Build the programs in apps/" ${PROJECT_IS_TOP_LEVEL})
option(WEFT_BUILD_EXAMPLES "Build the programs in examples/" ${PROJECT_IS_TOP_LEVEL})
option(WEFT_BUILD_BENCHMARKS "Build the benchmarks, unless BUILD_TESTING is OFF" OFF)
option(WEFT_INSTALL "Generate install rules" ${PROJECT_IS_TOP_LEVEL})
option(WEFT_REQUIRE_ALL "Fail instead of leaving out a part whose dependency is missing" OFF)
option(WEFT_UNITY_BUILD "Compile each layer of the core as one file, for a quicker first build" OFF)
option(WEFT_WERROR "Treat warnings in Weft's own code as errors" OFF)
set(WEFT_SANITIZE "" CACHE STRING "Sanitizers for Weft's own targets, such as address,undefined")
set(WEFT_V8_ROOT "" CACHE PATH "A prefix with Node 24 as a shared library, for weft::mods_v8")

set(WEFT_BUILD_TESTS OFF)
if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests" ON)
  set(WEFT_BUILD_TESTS ${BUILD_TESTING})

  get_property(weft_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(NOT weft_multi_config AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel" FORCE)
  endif()

  set(CMAKE_CXX_STANDARD 20 CACHE STRING "The C++ standard: 20 or later")
  set(CMAKE_CXX_EXTENSIONS OFF)
  set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

if(WEFT_SANITIZE)
  # Without -fno-sanitize-recover, UBSan prints its report and the test still passes.
  add_compile_options(-fsanitize=${WEFT_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${WEFT_SANITIZE})
endif()
