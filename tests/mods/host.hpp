// A game for mods to join, on each engine.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>
#include <weft/mods.hpp>
#include <weft/persist.hpp>

#include "mods/guests/deeds.h"
#include "support/expect_error.hpp"

namespace weft::test::modded {

struct Position {
  float x = 0, y = 0;
};
WEFT_REFLECT(Position, x, y);
struct Velocity {
  float x = 0, y = 0;
};
WEFT_REFLECT(Velocity, x, y);
enum class Lid : std::uint8_t { flat, domed };
WEFT_REFLECT(Lid, flat, domed);
struct Crate {
  std::string label = "apples, and more than a mod has room for";
  bool open = false;
  Lid lid = Lid::flat;
  int unlisted = 0;
};
WEFT_REFLECT(Crate, label, open, lid);
struct Order {
  std::uint32_t deed = 0, amount = 0;
};
WEFT_REFLECT(Order, deed, amount);
struct Score {
  std::int32_t value = 0;
};
WEFT_REFLECT(Score, value);
struct Ping {
  std::int32_t value = 0;
};
WEFT_REFLECT(Ping, value);
struct Secret {
  std::int32_t value = 0;
};
WEFT_REFLECT(Secret, value);

struct Move {
  void each(Position& position, const Velocity& velocity) const { position.y += velocity.x; }
};

inline std::filesystem::path guest(const std::string& name) {
  return std::filesystem::path(WEFT_GUESTS) / (name + ".wasm");
}

inline std::vector<const ModEngine*> engines() {
#if defined(WEFT_TEST_V8)
  return {&interpreter_engine(), &v8_engine()};
#else
  return {&interpreter_engine()};
#endif
}

struct Host {
  explicit Host(const ModEngine* engine) {
    options.engine = engine;
    options.report = [this](std::string_view line) { lines.emplace_back(line); };
    grants.write<Position, Velocity, Crate, Score, Ping>().read<Order>().spawn().destroy();
    grants.require<Position>([](const Position& position) { return position.y >= 0; });
    world.set_resource(Order{});
    world.set_resource(Score{});
    world.set_resource(Secret{});
    schedule.add<Move>();
  }

  Mod& join(const std::string& name) {
    mod.emplace(guest(name), grants, options);
    mod->join(schedule);
    return *mod;
  }

  void run(int ticks = 1) {
    for (; ticks > 0; --ticks) schedule.run(world);
  }
  void order(Deed deed, std::uint32_t amount = 0) {
    world.set_resource(Order{static_cast<std::uint32_t>(deed), amount});
    run();
  }

  World world;
  Entity box = world.spawn(Position{}, Velocity{100, 0}, Crate{});
  DynamicSchedule schedule;
  ModGrants grants;
  ModOptions options;
  std::vector<std::string> lines;
  std::optional<Mod> mod;
};

class Modded : public testing::TestWithParam<const ModEngine*>, protected Host {
 protected:
  Modded() : Host(GetParam()) {}
  ~Modded() override { world.validate(); }
};

inline bool contains(std::string_view text, std::string_view words) {
  return text.find(words) != std::string_view::npos;
}

}  // namespace weft::test::modded
