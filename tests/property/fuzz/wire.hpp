// wire.cpp takes the place of weft::net's sockets and clock: one host and one client, joined in
// memory.
#pragma once

#include <array>
#include <chrono>
#include <deque>
#include <functional>

#include "target.hpp"

namespace weft::test::fuzz {

struct Wire {
  /// What waits for the client, and for the host.
  std::array<std::deque<Bytes>, 2> waiting;
  /// Sees each message as it is sent, and may change it.
  std::function<void(bool to_host, Bytes& message)> tap;
  std::chrono::milliseconds time{1};  ///< It passes as a socket is flushed.
  bool is_knocking = false;
  Bytes delivered;
};

Wire& the_wire();

}  // namespace weft::test::fuzz
