find_package(CLI11 CONFIG QUIET)
find_package(SDL2 CONFIG QUIET)
find_package(SDL2_image CONFIG QUIET)

if(NOT TARGET weft::persist)
  weft_leave_out("the programs" "weft::persist")
  return()
elseif(NOT CLI11_FOUND)
  weft_leave_out("the programs" "CLI11")
  return()
endif()
add_subdirectory(weft)

if(NOT WEFT_THREADS)
  message(STATUS "Weft: leaving out weft-swarm and the games, which need WEFT_THREADS")
  return()
elseif(NOT TARGET weft::inspector)
  weft_leave_out("weft-swarm and the games" "weft::inspector")
  return()
elseif(NOT SDL2_FOUND OR NOT SDL2_image_FOUND)
  weft_leave_out("weft-swarm and the games" "SDL2 or SDL2_image")
  return()
endif()

# weft_add_program(NAME LIBRARY SOURCE...)
function(weft_add_program name library)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE ${library})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  if(WEFT_INSTALL)
    install(TARGETS ${name} RUNTIME)
  endif()
endfunction()

add_library(weft_apps_common STATIC common/display.cpp common/png.cpp)
target_include_directories(weft_apps_common PUBLIC .)
target_compile_definitions(weft_apps_common PUBLIC SDL_MAIN_HANDLED)
target_link_libraries(weft_apps_common
  PUBLIC weft_warnings SDL2::SDL2 CLI11::CLI11 PRIVATE SDL2_image::SDL2_image)

# All that needs no window and no command line.
weft_glob(scene_sources swarm/scenes/*.cpp)
add_library(weft_swarm_simulation STATIC
  swarm/canvas.cpp swarm/simulation.cpp swarm/simulation_thread.cpp swarm/start.cpp
  ${scene_sources})
target_include_directories(weft_swarm_simulation PUBLIC swarm)
# Lets square roots inline and vectorise. It changes no result.
target_compile_options(weft_swarm_simulation PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-fno-math-errno>)
weft_optimise_when_sanitized(weft_swarm_simulation)
target_link_libraries(weft_swarm_simulation PUBLIC weft::inspector weft_warnings)

add_library(weft_swarm_window STATIC swarm/loops.cpp swarm/window.cpp)
target_link_libraries(weft_swarm_window PUBLIC weft_swarm_simulation weft_apps_common)
weft_add_program(weft-swarm weft_swarm_window swarm/main.cpp swarm/options.cpp)

weft_glob(arcade_sources arcade/*.cpp)
add_library(weft_arcade STATIC ${arcade_sources})
target_link_libraries(weft_arcade PUBLIC weft::inspector weft_apps_common)
set_target_properties(weft_arcade PROPERTIES UNITY_BUILD ${WEFT_UNITY_BUILD})
foreach(game IN ITEMS invaders tetris)
  add_library(weft_${game} STATIC ${game}/game.cpp)
  target_link_libraries(weft_${game} PUBLIC weft_arcade)
  weft_add_program(weft-${game} weft_${game} ${game}/main.cpp)
endforeach()

if(WEFT_BUILD_TESTS)
  add_subdirectory(swarm/tests)
  add_subdirectory(arcade/tests)
endif()
