#pragma once

#include <cstddef>
#include <memory_resource>
#include <span>
#include <vector>

#include "runtime/view.hpp"

namespace weft::detail::runtime {

/// An outer value. Null stands for the default.
struct Given {
  const View* view;
  const std::byte* outer;
};

/// Inner values, ready to be moved into a world.
class Ready {
 public:
  explicit Ready(std::span<const Given> components);
  /// A copy of a whole value, with the fields of `changed`.
  Ready(Given changed, const void* base);
  Ready(const Ready&) = delete;
  Ready& operator=(const Ready&) = delete;
  ~Ready();

  [[nodiscard]] std::span<const TypeInfo* const> types() const noexcept { return types_; }
  [[nodiscard]] void* const* values() const noexcept { return values_.data(); }

 private:
  explicit Ready(std::size_t count);

  std::byte buffer_[1024];
  std::pmr::monotonic_buffer_resource memory_;
  std::pmr::vector<const TypeInfo*> types_;
  std::pmr::vector<void*> values_;
};

}  // namespace weft::detail::runtime
