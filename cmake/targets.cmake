# Helpers that every CMakeLists.txt of the project uses.

# Link this privately to everything built from Weft's own code.
add_library(weft_warnings INTERFACE)
if(MSVC)
  target_compile_options(weft_warnings INTERFACE /W4 $<$<BOOL:${WEFT_WERROR}>:/WX>)
else()
  target_compile_options(weft_warnings INTERFACE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion $<$<BOOL:${WEFT_WERROR}>:-Werror>)
endif()

# weft_glob(VARIABLE PATTERN...): the matching files; a build notices new ones.
function(weft_glob variable)
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${files} PARENT_SCOPE)
endfunction()

# weft_leave_out(PART DEPENDENCY): reports that PART is not built for want of DEPENDENCY.
function(weft_leave_out part dependency)
  if(WEFT_REQUIRE_ALL)
    message(FATAL_ERROR "Weft: ${dependency} was not found, and WEFT_REQUIRE_ALL forbids leaving "
      "out ${part}. scripts/setup installs it.")
  endif()
  message(STATUS "Weft: leaving out ${part}: ${dependency} was not found")
endfunction()

# weft_optimise_when_sanitized(TARGET): for code whose tests would otherwise take minutes.
function(weft_optimise_when_sanitized target)
  if(WEFT_SANITIZE)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Debug>:-O1>)
  endif()
endfunction()

# weft_add_library(NAME [SOURCE...]): the target weft_NAME, which users link as weft::NAME.
# Without sources it is header-only.
function(weft_add_library name)
  set(target weft_${name})
  if(ARGN)
    add_library(${target} ${ARGN})
    target_include_directories(${target}
      PUBLIC
        $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
        $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
      PRIVATE ${PROJECT_SOURCE_DIR}/src)
    # Copied rather than linked: a static library's private links show in its exported target.
    target_compile_options(${target} PRIVATE
      $<TARGET_PROPERTY:weft_warnings,INTERFACE_COMPILE_OPTIONS>)
    # Otherwise position-independent code could inline none of its own functions.
    target_compile_options(${target} PRIVATE
      $<$<AND:$<CXX_COMPILER_ID:GNU,Clang>,$<PLATFORM_ID:Linux>>:-fno-semantic-interposition>)
    set_target_properties(${target} PROPERTIES
      POSITION_INDEPENDENT_CODE ON
      VERSION ${PROJECT_VERSION}
      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
    if(NOT PROJECT_IS_TOP_LEVEL AND NOT WEFT_INSTALL)
      # Inside another project, a library is built only if something links it.
      set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
  else()
    add_library(${target} INTERFACE)
  endif()
  add_library(weft::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  set_property(GLOBAL APPEND PROPERTY WEFT_LIBRARIES ${name})
endfunction()
