#pragma once

#include <cstddef>
#include <vector>

namespace weft::detail::runtime {

/// Raw memory for a scope. Each thread keeps what it has used, so a steady tick allocates nothing.
class Scratch {
 public:
  explicit Scratch(std::size_t bytes, std::size_t alignment = 64);
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] std::byte* get() const noexcept { return first_; }

 private:
  std::vector<std::byte> block_;
  std::byte* first_ = nullptr;
};

/// So that what follows is aligned for any struct.
constexpr std::size_t padded(std::size_t bytes) noexcept { return (bytes + 63) / 64 * 64; }

}  // namespace weft::detail::runtime
