#include "mod_rows.hpp"

#include <stdexcept>
#include <weft/mods.hpp>

#include "row_parts.hpp"
#include "sides/reflected.hpp"
#include "sides/weft_world.hpp"

namespace bench {
namespace {

/// With no engine, the system is compiled in.
class ModTrial final : public Trial {
 public:
  ModTrial(const weft::ModEngine* engine, std::size_t count) {
    world_.spawn_many(count, [](std::size_t i) {
      return std::tuple(Saved<Position>{position_of(i)}, Saved<Velocity>{velocity_of(i)});
    });
    if (engine == nullptr) {
      schedule_.add<weft_side::Over<Saved, Move>>();
      return;
    }
    const auto fail = [](std::string_view line) { throw std::runtime_error(std::string(line)); };
    weft::Mod(WEFT_MOVE_MOD, weft::ModGrants().write<Saved<Position>>().read<Saved<Velocity>>(),
              {.engine = engine, .report = fail})
        .join(schedule_);
  }

  void step() override { schedule_.run(world_); }
  std::uint64_t checksum() override { return weft_side::checksum_as<Saved>(world_); }

 private:
  weft::World world_;
  weft::DynamicSchedule schedule_;
};

}  // namespace

void add_mod_rows(std::vector<Row>& rows) {
  constexpr const char* native = "native";
  const auto make = [](const weft::ModEngine* engine, std::size_t count) {
    return std::make_unique<ModTrial>(engine, count);
  };
  const auto sides = [&](const char* form, const weft::ModEngine& engine, std::size_t count) {
    return std::vector{side(weft_library, form, make, &engine, count),
                       side(native, "Weft", make, nullptr, count)};
  };
  rows.push_back({.name = "mod/v8",
                  .unit = nanoseconds_each(million),
                  .steps = 20,
                  .sides = sides("V8", weft::v8_engine(), million),
                  .targets = {Target::cost(3, native)}});
  rows.push_back({.name = "mod/interpreter",
                  .unit = nanoseconds_each(million),
                  .repetitions = 3,
                  .sides = sides("wabt", weft::interpreter_engine(), million),
                  .targets = {Target::ratio(native)}});
  rows.push_back({.name = "mod/one-entity",
                  .unit = microseconds,
                  .steps = 1000,
                  .sides = sides("V8", weft::v8_engine(), 1),
                  .targets = {Target::ratio(native)}});
}

}  // namespace bench
