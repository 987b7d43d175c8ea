#pragma once

#include <span>
#include <vector>

#include "cluster/ranks.hpp"

namespace weft::detail::cluster {

/// Cuts the axis into one strip for each rank.
class Borders {
 public:
  explicit Borders(std::size_t ranks);

  /// Moves them so that each strip has an equal share of the ranks' loads. A rank's is taken to be
  /// spread evenly over what it has sighted.
  void balance(Ranks& ranks, std::span<const Sighting> sightings, double load);

  /// NaN lies in the last.
  [[nodiscard]] std::size_t strip_of(double place) const noexcept;
  [[nodiscard]] std::span<const double> all() const noexcept { return borders_; }

  /// They have been set by some entities.
  bool are_set = false;

 private:
  std::vector<double> borders_;
};

}  // namespace weft::detail::cluster
