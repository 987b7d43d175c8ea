#include <cstddef>
#include <cstdlib>
#include <tuple>
#include <weft/weft.hpp>

#if defined(USE_TBB)
#include <weft/tbb.hpp>
#endif

namespace {

struct Position {
  int x = 0;
};

struct Velocity {
  int x = 0;
};

struct Move {
  void each(Position& position, const Velocity& velocity) const { position.x += velocity.x; }
};

bool schedule_runs() {
#if defined(USE_TBB)
  weft::TbbExecutor executor;
#else
  weft::ThreadPool executor(2);
#endif
  constexpr int count = 50'000;
  weft::World world;
  world.spawn_many(count, [](std::size_t) { return std::tuple{Position{}, Velocity{3}}; });

  weft::Schedule<Move> schedule;
  schedule.run(world);
  schedule.run(world, executor);

  int moved = 0;
  world.each([&](const Position& position) { moved += position.x == 6 ? 1 : 0; });
  return moved == count;
}

/// Exits with success if a mistake is reported, in the way that this build has.
void exit_on_error() {
  weft::World world;
#if defined(__cpp_exceptions)
  try {
    static_cast<void>(world.get<Position>(weft::Entity{}));
  } catch (const weft::Error&) {
    std::_Exit(EXIT_SUCCESS);
  }
#else
  weft::set_error_handler([](const weft::Error&) { std::_Exit(EXIT_SUCCESS); });
  static_cast<void>(world.get<Position>(weft::Entity{}));
#endif
}

}  // namespace

int main() {
  if (schedule_runs()) exit_on_error();
  return EXIT_FAILURE;
}
