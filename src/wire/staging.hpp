#pragma once

#include <memory_resource>
#include <vector>

#include "weft/world/erased.hpp"
#include "wire/codec.hpp"

namespace weft::detail::wire {

/// Values that have been read, and wait to be moved into a world.
class Staging {
 public:
  Staging() = default;
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging() { clear(); }

  /// A default one, which lasts until `clear`.
  void* make(const TypeInfo& type);
  void* read(Reader& in, const TypeInfo& type, const Codec& codec, Names& names) {
    void* value = make(type);
    codec.read(in, value, names);
    return value;
  }
  void clear() noexcept;

  /// These two clear it.
  Entity spawn(WorldHead& world);
  void add_to(WorldHead& world, Entity entity);

  [[nodiscard]] TypeSpan types() const noexcept { return types_; }
  [[nodiscard]] std::span<void* const> values() const noexcept { return values_; }

 private:
  alignas(64) std::byte first_[2048];
  std::pmr::monotonic_buffer_resource memory_{first_, sizeof(first_)};
  std::vector<const TypeInfo*> types_;
  std::vector<void*> values_;
};

}  // namespace weft::detail::wire
