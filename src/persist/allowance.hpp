#pragma once

#include <cstdint>

#include "persist/refuse.hpp"

namespace weft::detail {

/// How much more a load may allocate.
class Allowance {
 public:
  explicit Allowance(std::uint64_t max_bytes) noexcept : limit_(max_bytes), left_(max_bytes) {}

  /// Call it before allocating.
  void charge(std::uint64_t count, std::uint64_t size) {
    if (size != 0 && count > left_ / size) {
      refuse(ErrorKind::limit, "loading the save would take more than the ", limit_,
             " bytes of LoadOptions::max_bytes");
    }
    left_ -= count * size;
  }

 private:
  std::uint64_t limit_;
  std::uint64_t left_;
};

}  // namespace weft::detail
