// A mod that traps, exceeds a bound or hands over something bad.
#include "mods/host.hpp"

namespace weft::test::modded {
namespace {

struct Misdeed {
  Deed deed;
  std::uint32_t amount;
  const char* words;
};

constexpr Misdeed misdeeds[] = {
    {deed_spin, ~0U, "act ran out of fuel"},
    {deed_fill, ~0U >> 1, "act ran out of fuel"},
    {deed_grow, 1000, "ModLimits::memory_bytes"},
    {deed_recurse, 1000, "ModLimits::call_depth"},
    {deed_spawn, 11, "more than 10 entities"},
    {deed_request, 1000, "ModLimits::request_bytes"},
    {deed_trap, 0, "unreachable"},
    {deed_store_outside, 0, "address outside its memory"},
    {deed_divide, 0, "divided by zero"},
    {deed_call_null, 0, "bad function pointer"},
    {deed_call_null, 5000, "bad function pointer"},
    {deed_fail, 0, "failed: out of tea"},
    {deed_give_outside, 0, "4 bytes at address"},
    {deed_give_wrapping, 0, "outside its memory"},
    {deed_give_unknown_type, 0, "has not declared"},
    {deed_write_read_only, 0, "Order, which it did not ask to write"},
    {deed_read_hidden, 0, "has not declared"},
    {deed_destroy, 0, "did not ask to destroy"},
    {deed_declare_late, 0, "within WEFT_MOD"},
    {deed_unknown_request, 0, "request 19"},
    {deed_nan, 0, "meddle gave Position.y a number that is not finite"},
    {deed_bad_bool, 0, "Crate.open a bool"},
    {deed_bad_enum, 0, "Crate.lid a number that its enum does not have"},
    {deed_break_rule, 0, "Position that the host does not accept"},
    {deed_spawn_nan, 0, "Position.x a number that is not finite"}};

constexpr ModLimits tight{.fuel = 200'000, .spawns = 10, .request_bytes = 20'000};

TEST_P(Modded, AFaultDisablesItAndDropsItsWritesAndTheGameGoesOn) {
  options.limits = tight;
  // These pages are written before the one with the crate.
  world = World();
  world.spawn_many(5000, [](std::size_t) { return std::tuple(Position{}, Velocity{1, 0}); });
  box = world.spawn(Position{}, Velocity{1, 0}, Crate{});
  world.set_resource(Score{});
  world.set_resource(Secret{});
  join("vandal");
  order(deed_none);
  ASSERT_EQ(world.get<Crate>(box).label, "bpples, and m");
  const Snapshot start = world.snapshot();
  for (const Misdeed& misdeed : misdeeds) {
    SCOPED_TRACE(misdeed.words);
    world.restore(start);
    lines.clear();
    order(misdeed.deed, misdeed.amount);
    ASSERT_EQ(lines.size(), 1U);
    EXPECT_TRUE(lines[0].starts_with("mod vandal was disabled in tick 1: its system "));
    EXPECT_TRUE(contains(lines[0], misdeed.words)) << lines[0];
    EXPECT_EQ(mod->fault(world), lines[0]);
    EXPECT_TRUE(world.last_events<Ping>().empty());
    order(deed_none);
    EXPECT_EQ(world.size(), 5001U);
    EXPECT_EQ(world.resource<Score>().value, 1);
    EXPECT_EQ(world.get<Crate>(box).label, "bpples, and m");
    world.each([](const Position& p) { ASSERT_TRUE(p.x == 1 && p.y == 3); });

    mod->enable(world);
    run();
    EXPECT_EQ(world.resource<Score>().value, 2) << "its statics are as before the fault";
  }
}

TEST_P(Modded, UpToEachBoundItRuns) {
  options.limits = tight;
  join("vandal");
  order(deed_spawn, 10);
  order(deed_spawn, 10);
  order(deed_recurse, 200);
  order(deed_fill, 1 << 16);
  order(deed_grow, 10);
  EXPECT_EQ(mod->fault(world), "");
  EXPECT_EQ(world.size(), 21U);
}

TEST_P(Modded, WhatItMakesTheHostHoldIsBounded) {
  const std::pair<ModLimits, const char*> cases[] = {
      {{.page_bytes = 10'000}, "ModLimits::page_bytes"},
      {{.world_bytes = 8000}, "ModLimits::world_bytes"},
      {{.tables = 1}, "ModLimits::tables"},
      {{.page_bytes = 40'000, .world_bytes = 8100, .tables = 2}, ""}};
  for (const auto& [limits, words] : cases) {
    Host host(GetParam());
    host.options.limits = limits;
    host.world.spawn_many(1000, [](std::size_t /*i*/) { return Velocity{}; });
    host.join("rust1");
    host.run(3);
    const std::string fault = host.mod->fault(host.world);
    EXPECT_TRUE(*words == 0 ? fault.empty() : contains(fault, words)) << fault;
  }
}

TEST_P(Modded, BulkMemoryCostsFuel) {
  join("vandal");
  order(deed_fill, 0);
  const std::uint64_t idle = mod->fuel_used();
  order(deed_fill, 1 << 16);
  EXPECT_EQ(mod->fuel_used() - idle, 4096U);
}

TEST_P(Modded, WhatItOnlyReadsIsACopy) {
  join("vandal");
  order(deed_scribble);
  EXPECT_EQ(world.get<Velocity>(box).x, 100);
  EXPECT_EQ(world.get<Position>(box).x, 1);
}

TEST_P(Modded, ItsLogIsBoundedAndPrintable) {
  join("vandal");
  order(deed_log, 100);
  ASSERT_EQ(lines.size(), 16U);
  EXPECT_TRUE(lines[0].starts_with("mod vandal: hello"));
  EXPECT_EQ(lines[0].find_first_of("\n\033"), std::string::npos);
}

TEST_P(Modded, ItStopsAtTheSamePointAsOnTheInterpreter) {
  Host reference(&interpreter_engine());
  for (Host* host : {&reference, static_cast<Host*>(this)}) {
    host->options.limits = tight;
    host->join("vandal");
  }
  for (const Misdeed& misdeed : misdeeds) {
    for (Host* host : {&reference, static_cast<Host*>(this)}) {
      host->mod->enable(host->world);
      host->order(misdeed.deed, misdeed.amount);
    }
    EXPECT_EQ(mod->fuel_used(), reference.mod->fuel_used()) << misdeed.words;
    EXPECT_EQ(hash(world.snapshot()), hash(reference.world.snapshot())) << misdeed.words;
  }
  EXPECT_EQ(lines, reference.lines);
}

}  // namespace
}  // namespace weft::test::modded
