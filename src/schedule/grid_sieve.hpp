// The inner loop of a search.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

#include "weft/schedule/grid_index.hpp"

namespace weft::detail {

/// Picks from a run of entries those within a radius. It appends them without a branch, since
/// whether an entry is near enough is a toss-up.
template <std::size_t Dimensions>
class Sieve {
 public:
  WEFT_INLINE Sieve(const GridIndex& index, const float* centre, float radius) noexcept
      : radius_(radius) {
    for (std::size_t axis = 0; axis < Dimensions; ++axis) {
      axes_[axis] = index.axes[axis].as<const float>();
      centre_[axis] = centre[axis];
    }
  }

  /// Appends indices at `found`, and gives their end. `Real` is what distances are worked out in.
  template <class Real>
  std::uint32_t* sift_singly(std::uint32_t at, std::uint32_t end,
                             std::uint32_t* found) const noexcept {
    const auto radius = static_cast<Real>(radius_);
    for (; at < end; ++at) {
      Real sum = 0;
      for (std::size_t axis = 0; axis < Dimensions; ++axis) {
        const Real offset = static_cast<Real>(axes_[axis][at]) - static_cast<Real>(centre_[axis]);
        sum += offset * offset;
      }
      *found = at;
      found += sum <= radius * radius ? 1 : 0;
    }
    return found;
  }

  /// The same result as in floats, but it may read and write `grid_lanes` past the ends.
  WEFT_INLINE std::uint32_t* sift(std::uint32_t at, std::uint32_t end,
                                  std::uint32_t* found) const noexcept {
#if defined(__SSE2__)
    for (; at < end; at += grid_lanes) {
      const unsigned in_run = (1U << std::min(end - at, grid_lanes)) - 1;
      found = append(at, near_among_four(at) & in_run, found);
      found = append(at + 4, near_among_four(at + 4) & in_run >> 4, found);
    }
    return found;
#else
    return sift_singly<float>(at, end, found);
#endif
  }

 private:
#if defined(__SSE2__)
  /// For each mask of four bits, the positions of those that are set and how many they are.
  struct Packings {
    alignas(16) std::uint32_t lanes[16][4];
    std::uint8_t counts[16];
  };
  static constexpr Packings packings = [] {
    Packings all{};
    for (std::uint32_t mask = 0; mask < 16; ++mask) {
      for (std::uint32_t lane = 0; lane < 4; ++lane) {
        if ((mask >> lane & 1) != 0) all.lanes[mask][all.counts[mask]++] = lane;
      }
    }
    return all;
  }();

  [[nodiscard]] WEFT_INLINE unsigned near_among_four(std::uint32_t at) const noexcept {
    const auto square = [&](std::size_t axis) {
      const __m128 offset = _mm_sub_ps(_mm_loadu_ps(axes_[axis] + at), _mm_set1_ps(centre_[axis]));
      return _mm_mul_ps(offset, offset);
    };
    __m128 sum = _mm_add_ps(square(0), square(1));
    if constexpr (Dimensions == 3) sum = _mm_add_ps(sum, square(2));
    return static_cast<unsigned>(
        _mm_movemask_ps(_mm_cmple_ps(sum, _mm_set1_ps(radius_ * radius_))));
  }

  WEFT_INLINE static std::uint32_t* append(std::uint32_t at, unsigned mask,
                                           std::uint32_t* found) noexcept {
    const __m128i lanes = _mm_load_si128(reinterpret_cast<const __m128i*>(packings.lanes[mask]));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(found),
                     _mm_add_epi32(lanes, _mm_set1_epi32(static_cast<int>(at))));
    return found + packings.counts[mask];
  }
#endif

  const float* axes_[Dimensions];
  float centre_[Dimensions];
  float radius_;
};

}  // namespace weft::detail
