#include "runtime/scratch.hpp"

#include <array>
#include <cstdint>
#include <utility>

namespace weft::detail::runtime {
namespace {

constexpr std::size_t largest_kept = std::size_t{1} << 20;

struct Spares {
  std::array<std::vector<std::byte>, 8> blocks;
  std::size_t count = 0;
};
thread_local Spares spares;

}  // namespace

Scratch::Scratch(std::size_t bytes, std::size_t alignment) {
  if (bytes == 0) return;
  if (spares.count != 0) block_.swap(spares.blocks[--spares.count]);
  if (block_.size() < bytes + alignment) block_ = std::vector<std::byte>(bytes + alignment);
  first_ = block_.data() + (0 - reinterpret_cast<std::uintptr_t>(block_.data())) % alignment;
}

Scratch::~Scratch() {
  if (block_.empty() || block_.size() > largest_kept || spares.count == spares.blocks.size())
    return;
  block_.swap(spares.blocks[spares.count++]);
}

}  // namespace weft::detail::runtime
