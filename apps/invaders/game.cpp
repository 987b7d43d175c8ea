#include <cmath>

#include "invaders/drawing.hpp"
#include "invaders/rules.hpp"

namespace invaders {
namespace {

void set_up(weft::World& world) {
  world.declare<Target, Mover, Bounty, Invader, Cannon, Shot, Brick, Scored, NextWave, March,
                ReplaceCannon>();
  world.set_resource(Score{});
  world.set_resource(Fleet{});
}

void tick(weft::World& world, weft::Executor& executor) {
  static const weft::Schedule<Rules, Drawing> schedule;
  schedule.run(world, executor);
}

/// Steps out from under bombs, and otherwise goes after the invader that is lowest and nearest.
arcade::Buttons autoplay(const weft::World& world, weft::PeerId player) {
  if (world.resource<Mode>() != Mode::playing) return arcade::tap_to_go_on(world);
  float muzzle = 0;
  world.each([&](const Position& p, const Cannon& cannon) {
    if (cannon.player == player) muzzle = p.x + 6;
  });

  const March& march = world.resource<March>();
  const int period = 2 + world.resource<Fleet>().count / 2;
  float aim = muzzle;
  float best = -1e9F;
  world.each([&](const Position& p, weft::With<Invader>) {
    const float flight = (cannon_top - p.y) / 4;
    const float x = p.x + 5 + march.heading * flight / static_cast<float>(period);
    const float worth = p.y - std::abs(x - muzzle);
    if (worth > best) aim = x;
    best = std::max(best, worth);
  });

  bool sheltered = false;
  world.each([&](const Position& p, weft::With<Brick>) {
    sheltered = sheltered || (p.x - 1 < muzzle && muzzle < p.x + 3);
  });
  const bool in_a_hurry = period < 12;
  unsigned held = std::abs(aim - muzzle) < 5 && (!sheltered || in_a_hurry) ? arcade::action : 0;
  world.each([&](const Position& p, const Body& body, weft::With<Shot>) {
    if (body.side != Side::enemy || p.y < 165 || std::abs(p.x + 1 - muzzle) > 12) return;
    aim = muzzle + (p.x + 1 < muzzle ? 9.0F : -9.0F);
  });
  if (std::abs(aim - muzzle) > 1.5F) held |= aim < muzzle ? arcade::left : arcade::right;
  return {static_cast<std::uint8_t>(held)};
}

std::string summary(const weft::World& world) {
  const auto& score = world.resource<Score>();
  return std::string("score ").append(std::to_string(score.points)) + ", best " +
         std::to_string(score.best) + ", wave " + std::to_string(score.wave) + ", lives " +
         std::to_string(score.lives);
}

weft::ModGrants grants() {
  const auto is_near = [](const auto& v) { return std::abs(v.x) < 1e4F && std::abs(v.y) < 1e4F; };
  return weft::ModGrants()
      .read<Mode, Pad, Score, Fleet, Invader, Cannon, Brick>()
      .write<Position, Velocity, Body, Look, Health, Bounty, Lifetime, Shot, Scored>()
      .spawn()
      .destroy()
      .require<Position>(is_near)
      .require<Velocity>(is_near)
      .require<Look>([](const Look& look) { return look.picture.size() <= 1024; });
}

constexpr arcade::Modding modding{grants,
                                  [](weft::DynamicSchedule& schedule) { schedule.add<Rules>(); },
                                  [](weft::DynamicSchedule& schedule) { schedule.add<Drawing>(); }};

}  // namespace

const arcade::Game game{"weft-invaders",
                        "Shoot down the marching fleet. Time can run backwards.",
                        "Left and right move, and Space fires.",
                        pictures,
                        set_up,
                        tick,
                        autoplay,
                        summary,
                        &modding,
                        true};

}  // namespace invaders
