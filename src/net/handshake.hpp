// The host sends a challenge, the client a hello, and the host a welcome. The last two each prove
// the secret, by an HMAC of both sides' random numbers.
#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>

#include "net/messages.hpp"
#include "weft/net/peers.hpp"

namespace weft::detail::net {

using Nonce = std::array<std::byte, 16>;

Nonce random_nonce() noexcept;

/// What both sides must agree on.
struct Terms {
  std::string name;
  std::uint32_t version;
  /// The fingerprints, by role and name, as in `the event Chat`.
  std::map<std::string, std::uint64_t, std::less<>> types = {};
};

/// Those of one connection.
struct Nonces {
  Nonce host{};
  Nonce client{};
};

/// What lets a client have its id again. A new one has none.
struct Ticket {
  PeerId id = no_peer;
  Nonce token{};
};

/// A peer that is to be refused is an `Error`, whose words suit either side.
class Handshake {
 public:
  Handshake(Terms terms, std::string_view secret);

  static Writer challenge(Nonces& nonces);
  Writer hello(wire::Reader& challenge, Nonces& nonces, const Ticket& ticket) const;
  Ticket check_hello(wire::Reader& hello, Nonces& nonces) const;
  [[nodiscard]] Writer welcome(const Nonces& nonces, const Ticket& ticket, bool again) const;
  /// Gives whether the host knew the client.
  bool check_welcome(wire::Reader& welcome, const Nonces& nonces, Ticket& ticket) const;

 private:
  using Digest = std::array<unsigned char, 32>;

  [[nodiscard]] Digest proof(Letter letter, const Nonces& nonces) const noexcept;
  void check_proof(wire::Reader& in, Letter letter, const Nonces& nonces) const;
  void check_types(wire::Reader& hello) const;

  Terms terms_;
  Digest key_{};
};

}  // namespace weft::detail::net
