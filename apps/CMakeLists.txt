find_package(CLI11 CONFIG QUIET)
find_package(SDL2 CONFIG QUIET)
find_package(SDL2_image CONFIG QUIET)
if(NOT CLI11_FOUND)
  weft_leave_out("weft-swarm" "CLI11")
elseif(NOT SDL2_FOUND)
  weft_leave_out("weft-swarm" "SDL2")
elseif(NOT SDL2_image_FOUND)
  weft_leave_out("weft-swarm" "SDL2_image")
else()
  # All that needs no window and no command line.
  weft_glob(scene_sources swarm/scenes/*.cpp)
  add_library(weft_swarm_simulation STATIC
    swarm/canvas.cpp swarm/history.cpp swarm/simulation.cpp ${scene_sources})
  target_include_directories(weft_swarm_simulation PUBLIC swarm)
  # Lets square roots inline and vectorise. It changes no result.
  target_compile_options(weft_swarm_simulation PRIVATE
    $<$<CXX_COMPILER_ID:GNU,Clang>:-fno-math-errno>)
  target_link_libraries(weft_swarm_simulation PUBLIC weft::core weft_warnings)

  add_executable(weft-swarm
    swarm/loops.cpp swarm/main.cpp swarm/options.cpp swarm/screenshot.cpp swarm/window.cpp)
  target_compile_definitions(weft-swarm PRIVATE SDL_MAIN_HANDLED)
  target_link_libraries(weft-swarm PRIVATE
    weft_swarm_simulation CLI11::CLI11 SDL2::SDL2 SDL2_image::SDL2_image)
  set_target_properties(weft-swarm PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  if(WEFT_INSTALL)
    install(TARGETS weft-swarm RUNTIME)
  endif()

  if(WEFT_BUILD_TESTS)
    add_subdirectory(swarm/tests)
  endif()
endif()
