// Each target on its seeds, on seeded changes to them, and on the inputs in kept/.
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>

#include "support/settings.hpp"
#include "target.hpp"
#include "weft/persist/image.hpp"

namespace weft::test::fuzz {
namespace {

using Fuzz = testing::TestWithParam<Target>;
INSTANTIATE_TEST_SUITE_P(Of, Fuzz, testing::ValuesIn(targets()),
                         [](const auto& one) { return std::string(one.param.name); });

TEST_P(Fuzz, SeedsAreAcceptedAndChangesToThemAreSafe) {
  const std::vector<Bytes> seeds = GetParam().seeds();
  for (const Bytes& seed : seeds) EXPECT_TRUE(GetParam().open(seed)) << &seed - seeds.data();
  int refused = 0;
  for (std::uint64_t turn = 0; turn < 200 * effort(); ++turn) {
    Random random(setting("WEFT_SEED", 0) << 32U | turn);
    Bytes input = seeds[turn % seeds.size()];
    for (int changes = random.below(3); changes >= 0; --changes) {
      input[random.below(input.size())] = static_cast<std::byte>(random.below(256));
    }
    ASSERT_NO_THROW(refused += GetParam().open(input) ? 0 : 1) << turn;
  }
  EXPECT_GT(refused, 0);
}

TEST(Kept, InputsAreSafe) {
  int played = 0;
  for (const auto& file : std::filesystem::directory_iterator(WEFT_KEPT)) {
    const std::string name = file.path().filename().string();
    const auto target = std::ranges::find(targets(), name.substr(0, name.find('-')), &Target::name);
    ASSERT_NE(target, targets().end()) << name << " is for no target of this build";
    EXPECT_NO_THROW(target->open(detail::read_file(file.path(), 1U << 20U))) << name;
    ++played;
  }
  EXPECT_GT(played, 0);
}

}  // namespace
}  // namespace weft::test::fuzz
