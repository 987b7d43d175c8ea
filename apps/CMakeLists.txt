find_package(CLI11 CONFIG QUIET)
find_package(SDL2 CONFIG QUIET)
find_package(SDL2_image CONFIG QUIET)

if(NOT TARGET weft::persist)
  weft_leave_out("the weft command and weft-swarm" "weft::persist")
  return()
elseif(NOT CLI11_FOUND)
  weft_leave_out("the weft command and weft-swarm" "CLI11")
  return()
endif()
add_subdirectory(weft)

if(NOT WEFT_THREADS)
  message(STATUS "Weft: leaving out weft-swarm, which needs WEFT_THREADS")
elseif(NOT SDL2_FOUND)
  weft_leave_out("weft-swarm" "SDL2")
elseif(NOT SDL2_image_FOUND)
  weft_leave_out("weft-swarm" "SDL2_image")
else()
  # All that needs no window and no command line.
  weft_glob(scene_sources swarm/scenes/*.cpp)
  add_library(weft_swarm_simulation STATIC
    swarm/canvas.cpp swarm/simulation.cpp swarm/simulation_thread.cpp swarm/start.cpp
    ${scene_sources})
  target_include_directories(weft_swarm_simulation PUBLIC swarm)
  # Lets square roots inline and vectorise. It changes no result.
  target_compile_options(weft_swarm_simulation PRIVATE
    $<$<CXX_COMPILER_ID:GNU,Clang>:-fno-math-errno>)
  weft_optimise_when_sanitized(weft_swarm_simulation)
  target_link_libraries(weft_swarm_simulation PUBLIC weft::persist weft_warnings)

  add_library(weft_swarm_window STATIC swarm/loops.cpp swarm/window.cpp)
  target_compile_definitions(weft_swarm_window PUBLIC SDL_MAIN_HANDLED)
  target_link_libraries(weft_swarm_window PUBLIC weft_swarm_simulation SDL2::SDL2)

  add_executable(weft-swarm swarm/main.cpp swarm/options.cpp swarm/screenshot.cpp)
  target_include_directories(weft-swarm PRIVATE .)
  target_link_libraries(weft-swarm PRIVATE weft_swarm_window CLI11::CLI11 SDL2_image::SDL2_image)
  set_target_properties(weft-swarm PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  if(WEFT_INSTALL)
    install(TARGETS weft-swarm RUNTIME)
  endif()

  if(WEFT_BUILD_TESTS)
    add_subdirectory(swarm/tests)
  endif()
endif()
