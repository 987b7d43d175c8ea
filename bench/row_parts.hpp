#pragma once

#include <cstddef>
#include <utility>

#include "harness/row.hpp"

namespace bench {

inline constexpr std::size_t million = 1'000'000;
inline constexpr Unit microseconds{"us", 1e6};

inline Unit nanoseconds_each(std::size_t entities) {
  return {"ns/entity", 1e9 / static_cast<double>(entities)};
}

template <class Make, class... Arguments>
Side side(const char* library, const char* form, Make make, Arguments... arguments) {
  return {library, form, [make, ... held = std::move(arguments)] { return make(held...); }};
}

}  // namespace bench
