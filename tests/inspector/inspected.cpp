// Runs the harbour under an inspector, paused, until its standard input ends. It first saves the
// world to the file that it is given.
#include <atomic>
#include <chrono>
#include <iostream>
#include <limits>
#include <thread>
#include <weft/persist.hpp>

#include "inspector/harbour.hpp"

int main(int argc, char** argv) {
  weft::World world = weft::test::harbour();
  if (argc > 1) weft::save(world.snapshot(), argv[1]);
  weft::Inspector inspector(world, {.every_tick = true, .paused = true});
  std::atomic<bool> ended = false;
  const std::jthread reader([&] {
    std::cin.ignore(std::numeric_limits<std::streamsize>::max());
    ended = true;
  });
  while (!ended) {
    if (inspector.poll(world)) weft::test::Sail().run(world);
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}
