#include <bit>
#include <cstdlib>
#include <limits>

#include "tetris/drawing.hpp"
#include "tetris/rules.hpp"

namespace tetris {
namespace {

void set_up(weft::World& world) {
  world.declare<AnyPiece, I, O, T, S, Z, J, L, Falling, Block, Scored, ClearLines, Deal, Shift>();
  world.set_resource(Score{});
  world.set_resource(Well{});
}

void tick(weft::World& world, weft::Executor& executor) {
  static const weft::Schedule<Rules, Drawing> schedule;
  schedule.run(world, executor);
}

/// Lower is better. While the stack is low, it keeps the last column free for a long piece.
int untidiness(Well well, const Shape& shape, Cell corner) {
  const bool is_low = well.row(12) == 0;
  int cost = 0;
  for (const Cell part : shape.cells) well.fill(corner.moved(part.x, part.y));
  for (const Cell part : shape.cells) {
    cost += well_height - corner.y - part.y;
    if (is_low && corner.x + part.x == well_width - 1 && well.full_rows() < 3) cost += 8;
  }
  unsigned above = 0;
  unsigned covered = 0;
  for (const unsigned row : well.rows) {
    if (row == Well::full_row) continue;
    const unsigned walled = (row | (is_low ? 3U : 2U) << (well_width - 1)) << 1U | 1U;
    const int edges = std::popcount((walled ^ walled >> 1U) & 0x7ffU);
    const int gaps = std::popcount(~walled & walled << 1U & walled >> 1U);
    const int holes = std::popcount(covered & ~row);
    cost += 3 * edges + 5 * gaps + 9 * std::popcount(row ^ above) + 8 * holes;
    above = row;
    covered |= row;
  }
  return cost + 9 * std::popcount(above ^ Well::full_row) - 3 * well.full_rows();
}

/// Finds the tidiest place, and taps its way there.
arcade::Buttons autoplay(const weft::World& world, weft::PeerId /*player*/) {
  if (world.resource<Mode>() != Mode::playing) return arcade::tap_to_go_on(world);
  const auto& well = world.resource<Well>();
  std::uint8_t button = 0;
  world.each([&](const Shape& shape, const Falling& falling) {
    int best = std::numeric_limits<int>::max();
    const auto consider = [&](int quarters, int across) {
      const Shape turned = shape.turned(quarters);
      const Cell corner = falling.corner.moved(across, 0);
      if (!well.fits(turned, corner)) return false;
      const int cost = untidiness(well, turned, well.landing(turned, corner));
      if (cost >= best) return true;
      best = cost;
      button = quarters != 0 ? (quarters == 3 ? arcade::other : arcade::up)
               : across != 0 ? (across < 0 ? arcade::left : arcade::right)
                             : arcade::action;
      return true;
    };
    for (const int quarters : {0, 1, 3, 2}) {
      for (int across = 0; consider(quarters, across);) --across;
      for (int across = 1; consider(quarters, across);) ++across;
    }
  });
  const std::uint64_t ticks_a_tap = world.resource<Score>().level() < 8 ? 6 : 2;
  return {world.tick_count() % ticks_a_tap == 0 ? button : std::uint8_t{0}};
}

std::string summary(const weft::World& world) {
  const auto& score = world.resource<Score>();
  return std::string("score ").append(std::to_string(score.points)) + ", best " +
         std::to_string(score.best) + ", level " + std::to_string(score.level()) + ", lines " +
         std::to_string(score.lines);
}

}  // namespace

const arcade::Game game{"weft-tetris",
                        "Fit the falling pieces into full lines. Time can run backwards.",
                        "Left and right move, up and Z turn, down drops softly and Space at once.",
                        {},
                        set_up,
                        tick,
                        autoplay,
                        summary};

}  // namespace tetris
