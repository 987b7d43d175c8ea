// The types of the isolation test. Each is one item of the history, whose value is a digest of all
// the type's rows.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>
#include <weft/weft.hpp>

namespace weft::test {

struct Plain {
  static constexpr int item = 0;
  std::uint64_t stamp = 0;
};

/// Padded, so that a few values fill several pages.
struct Scattered {
  static constexpr int item = 1;
  std::uint64_t stamp = 0;
  std::array<std::byte, 2040> padding{};
};

struct Owning {
  static constexpr int item = 2;
  std::vector<std::uint64_t> stamps;
};

/// A resource.
struct Ledger {
  static constexpr int item = 3;
  std::uint64_t stamp = 0;
};

/// Every entity has it and none changes it, so it stands for the structure. Its size leaves a table
/// eight rows a page.
struct Birth {
  static constexpr int item = 4;
  std::uint64_t stamp = 0;
  std::array<std::byte, 8184> padding{};
};

}  // namespace weft::test

template <>
struct weft::Traits<weft::test::Scattered> {
  static constexpr auto storage = Storage::sparse;
};

namespace weft::test {

template <class T>
T stamped(std::uint64_t stamp) {
  if constexpr (std::is_same_v<T, Owning>) {
    return {std::vector<std::uint64_t>(1 + stamp % 3, stamp)};
  } else {
    return {stamp};
  }
}

/// A row's term in the digest, which is a sum so that a writer can predict it.
template <class T>
std::uint64_t term(Entity entity, const T& value) {
  std::uint64_t key = entity.index();
  if constexpr (std::is_same_v<T, Owning>) {
    for (const std::uint64_t stamp : value.stamps) key = Random(key).u64() ^ stamp;
  } else {
    key = Random(key).u64() ^ value.stamp;
  }
  return Random(key).u64();
}

template <class T, class Source>
std::uint64_t digest(const Source& source) {
  if constexpr (std::is_same_v<T, Ledger>) {
    return term({}, source.template resource<Ledger>());
  } else {
    std::uint64_t sum = 0;
    source.each([&](Entity entity, const T& value) { sum += term(entity, value); });
    return sum;
  }
}

}  // namespace weft::test
