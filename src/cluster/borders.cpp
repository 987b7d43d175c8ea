#include "cluster/borders.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace weft::detail::cluster {
namespace {

/// Each rank sorts so many places, and tells the others so many of those.
constexpr std::size_t most_sorted = 8192;
constexpr std::size_t most_told = 256;

struct Sample {
  double place;
  double load;
};

}  // namespace

Borders::Borders(std::size_t ranks)
    : borders_(ranks - 1, std::numeric_limits<double>::infinity()) {}

std::size_t Borders::strip_of(double place) const noexcept {
  return static_cast<std::size_t>(std::ranges::upper_bound(borders_, place) - borders_.begin());
}

void Borders::balance(Ranks& ranks, std::span<const Sighting> sightings, double load) {
  std::vector<double> places;
  const std::size_t taken = borders_.empty() ? 0 : std::min(sightings.size(), most_sorted);
  for (std::size_t i = 0; i < taken; ++i) {
    // One from each stretch of rows, but not at a fixed step, which a lattice would defeat.
    const std::size_t first = i * sightings.size() / taken;
    const std::size_t length = (i + 1) * sightings.size() / taken - first;
    const double place = sightings[first + mix(i) % length].place;
    if (std::isfinite(place)) places.push_back(place);
  }
  std::ranges::sort(places);
  const std::size_t told = std::min(places.size(), most_told);
  Writer out;
  for (std::size_t i = 0; i < told; ++i) {
    out.plain(
        Sample{places[(2 * i + 1) * places.size() / (2 * told)], load / static_cast<double>(told)});
  }

  std::vector<Sample> samples;
  double total = 0;
  for (const Bytes bytes : ranks.tell_all({"moving the borders"}, out.bytes())) {
    for (wire::Reader in(bytes); !in.empty();)
      total += samples.emplace_back(in.plain<Sample>()).load;
  }
  if (!(total > 0)) return;
  std::ranges::sort(samples, {}, [](Sample one) { return std::pair(one.place, one.load); });
  double before = 0;
  auto next = samples.begin();
  for (std::size_t i = 0; i < borders_.size(); ++i) {
    const double share = total * static_cast<double>(i + 1) / static_cast<double>(ranks.count());
    for (; next + 1 != samples.end() && before + next->load / 2 < share; ++next)
      before += next->load;
    borders_[i] = next->place;
  }
  are_set = true;
}

}  // namespace weft::detail::cluster
