#include <gtest/gtest.h>

#include <utility>
#include <weft/weft.hpp>

namespace weft::test {
namespace {

constexpr int system_count = 500;

struct Baton {
  int holder = system_count;
};

/// Each follows the next one listed, so that the order is the reverse of the list.
template <int Number>
struct Runner {
  using After = Systems<Runner<Number + 1>>;
  void each(Baton& baton) const { baton.holder -= baton.holder == Number + 1 ? 1 : 0; }
};

template <int... Numbers>
Schedule<Runner<Numbers>...> relay(std::integer_sequence<int, Numbers...> /*numbers*/) {
  return {};
}

TEST(LargeSchedule, FiveHundredSystemsRunInOrder) {
  World world;
  const Entity entity = world.spawn(Baton{});
  relay(std::make_integer_sequence<int, system_count>()).run(world);
  EXPECT_EQ(world.get<Baton>(entity).holder, 0);
}

}  // namespace
}  // namespace weft::test
