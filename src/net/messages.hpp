// Every message starts with its kind.
#pragma once

#include <cstdint>

#include "wire/bytes.hpp"

namespace weft::detail::net {

using wire::Bytes;
using wire::expect;
using wire::Writer;

/// It changes with the form of any message.
inline constexpr std::uint64_t wire_version = 1;

enum class Letter : std::uint8_t {
  // Of a link. The first three keep their numbers and their first fields in every version.
  challenge,
  hello,
  farewell,
  welcome,
  ready,
  heartbeat,
  // Of a universe.
  event,
  state,
  acknowledgement,
  // Of a rollback session.
  start,
  inputs,
  hash,
  verdict,
  report,
  count,
};

enum class Delivery : std::uint8_t {
  reliable,
  after_reliable,  ///< It may be lost, but overtakes no reliable one.
  in_order,        ///< It may be lost, but overtakes none of its own kind.
  any_order,
};

inline Writer begin(Letter letter) {
  Writer out;
  out.number(static_cast<std::uint8_t>(letter));
  return out;
}

}  // namespace weft::detail::net
