// Random steps, and running a property on them.
#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <cstddef>
#include <functional>
#include <ostream>
#include <sstream>
#include <vector>

#include "support/settings.hpp"
#include "support/tracked.hpp"

namespace weft::test {

/// The numbers are taken modulo whatever they choose among, so every step is valid anywhere.
struct Step {
  std::size_t action = 0;
  std::size_t player = 0;
  std::size_t target = 0;
  std::size_t choice = 0;

  [[nodiscard]] int value() const { return static_cast<int>(target + choice); }

  friend std::ostream& operator<<(std::ostream& stream, const Step& step) {
    return stream << '{' << step.action << ", " << step.player << ", " << step.target << ", "
                  << step.choice << '}';
  }
};

inline std::vector<Step> random_steps(std::size_t actions) {
  const auto below = [](std::size_t limit) {
    return rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::size_t>(0, limit));
  };
  return *rc::gen::container<std::vector<Step>>(rc::gen::build<Step>(
      rc::gen::set(&Step::action, below(actions)), rc::gen::set(&Step::player, below(6)),
      rc::gen::set(&Step::target, below(10'000)), rc::gen::set(&Step::choice, below(48))));
}

inline void expect_property(int cases, int most_steps, const std::function<void()>& property) {
  rc::detail::TestParams parameters;
  parameters.seed = setting("WEFT_SEED", 20'240'229);
  parameters.maxSuccess = cases * static_cast<int>(effort());
  parameters.maxSize = most_steps;
  const Census census;
  rc::detail::TestListenerAdapter silent;
  const auto result = rc::detail::checkProperty(rc::detail::toProperty([&] { property(); }), {},
                                                parameters, silent, {});
  std::ostringstream report;
  rc::detail::printResultMessage(result, report);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << report.str();
}

}  // namespace weft::test
