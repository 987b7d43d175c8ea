// What a `Universe` and a `RollbackSession` have in common.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "weft/base/type.hpp"

namespace weft {

/// The host is 0.
using PeerId = std::uint32_t;
/// One that never got as far as joining.
inline constexpr PeerId no_peer = ~PeerId{0};

struct NetOptions {
  /// A host listens here, and a client connects here: a name or an IPv4 address. To be reached
  /// from other machines, a host needs one of its own, or "0.0.0.0" for all.
  std::string address = "127.0.0.1";
  std::uint16_t port = 0;  ///< For a host, 0 is any that is free.
  /// Both sides prove that they know it, and neither sends it. It encrypts nothing.
  std::string secret = {};
  /// A peer that is silent for this long has gone.
  std::chrono::milliseconds timeout{5000};

  std::uint32_t max_clients = 32;  ///< Up to 4,000.
  /// A client that passes one of these three is dropped. It may save up four seconds' worth.
  std::uint32_t max_message_bytes = 1U << 16;
  std::uint32_t max_messages_a_second = 1000;
  std::uint32_t max_bytes_a_second = 1U << 18;
  /// The largest message from the host, such as a first replica, and the most that may wait to be
  /// sent to one client. Up to 1 GiB.
  std::uint32_t max_state_bytes = 1U << 26;
};

/// A client hears only of the host.
struct PeerEvent {
  enum Kind : std::uint8_t {
    joined,
    rejoined,
    left,
    timed_out,
    refused,  ///< In the handshake.
    dropped,  ///< By either side, for what the other sent, or by `Universe::disconnect`.
  };

  PeerId peer = no_peer;
  Kind kind = joined;
  std::string why = {};  ///< One line of ASCII, for people. Empty for the first three kinds.

  /// As in `peer 2 was dropped: it sent more than 1000 messages a second`.
  [[nodiscard]] std::string text() const;
};
WEFT_REFLECT(weft::PeerEvent::Kind, joined, rejoined, left, timed_out, refused, dropped);
WEFT_REFLECT(weft::PeerEvent, peer, kind, why);

/// Of all datagrams so far, without their UDP and IP headers.
struct NetTraffic {
  std::uint64_t bytes_sent = 0;
  std::uint64_t bytes_received = 0;
};

namespace detail {

template <class T>
constexpr bool check_networked() noexcept {
  static_assert(Reflected<T> && type_info<T>.copyable,
                "weft: what is sent to another process needs WEFT_REFLECT, and must be copyable "
                "and versioned");
  return true;
}

template <class T>
constexpr std::string_view reflected_name() noexcept {
  if constexpr (requires { Traits<T>::name; }) return Traits<T>::name;
  return members_of<T>.name;
}

/// The letters of `Wrapper<T>`.
template <const std::string_view& Wrapper, class T>
inline constexpr auto wrapped_letters = [] {
  std::array<char, Wrapper.size() + reflected_name<T>().size() + 2> letters{};
  std::size_t size = 0;
  for (const std::string_view part : {Wrapper, {"<"}, reflected_name<T>(), {">"}}) {
    for (const char letter : part) letters[size++] = letter;
  }
  return letters;
}();

template <const std::string_view& Wrapper, class T>
inline constexpr std::string_view wrapped_name{wrapped_letters<Wrapper, T>.data(),
                                               wrapped_letters<Wrapper, T>.size()};

}  // namespace detail
}  // namespace weft
