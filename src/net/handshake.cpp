#include "net/handshake.hpp"

#include <sodium.h>

#include <utility>

namespace weft::detail::net {
namespace {

void check_wire_version(wire::Reader& in) {
  const std::uint64_t version = in.number();
  if (version == wire_version) return;
  refuse(ErrorKind::misuse, "one side speaks version ", version,
         " of Weft's messages, and the other ", wire_version);
}

}  // namespace

Nonce random_nonce() noexcept {
  Nonce nonce;
  randombytes_buf(nonce.data(), nonce.size());
  return nonce;
}

Handshake::Handshake(Terms terms, std::string_view secret) : terms_(std::move(terms)) {
  static_assert(sizeof(Digest) == crypto_auth_KEYBYTES);
  static_assert(sizeof(Digest) == crypto_auth_BYTES);
  if (sodium_init() < 0) raise(ErrorKind::file, "libsodium could not start");
  crypto_generichash(key_.data(), key_.size(),
                     reinterpret_cast<const unsigned char*>(secret.data()), secret.size(), nullptr,
                     0);
}

Handshake::Digest Handshake::proof(Letter letter, const Nonces& nonces) const noexcept {
  unsigned char message[1 + sizeof(Nonces)] = {static_cast<unsigned char>(letter)};
  std::memcpy(message + 1, &nonces, sizeof(Nonces));
  Digest digest;
  crypto_auth(digest.data(), message, sizeof(message), key_.data());
  return digest;
}

void Handshake::check_proof(wire::Reader& in, Letter letter, const Nonces& nonces) const {
  if (crypto_verify_32(in.plain<Digest>().data(), proof(letter, nonces).data()) == 0) return;
  raise(ErrorKind::misuse, "the two sides do not have the same secret");
}

Writer Handshake::challenge(Nonces& nonces) {
  Writer out = begin(Letter::challenge);
  out.number(wire_version);
  out.plain(nonces.host = random_nonce());
  return out;
}

Writer Handshake::hello(wire::Reader& challenge, Nonces& nonces, const Ticket& ticket) const {
  check_wire_version(challenge);
  nonces = {challenge.plain<Nonce>(), random_nonce()};
  Writer out = begin(Letter::hello);
  out.number(wire_version);
  out.plain(nonces.client);
  out.plain(proof(Letter::hello, nonces));
  out.plain(ticket);
  out.text(terms_.name);
  out.number(terms_.version);
  out.number(terms_.types.size());
  for (const auto& [name, fingerprint] : terms_.types) {
    out.text(name);
    out.plain(fingerprint);
  }
  return out;
}

// The secret comes first, so that a stranger learns nothing else.
Ticket Handshake::check_hello(wire::Reader& hello, Nonces& nonces) const {
  check_wire_version(hello);
  nonces.client = hello.plain<Nonce>();
  check_proof(hello, Letter::hello, nonces);
  const Ticket ticket{hello.plain<PeerId>(), hello.plain<Nonce>()};
  const std::string_view name = hello.text();
  const std::uint64_t version = hello.number();
  if (name != terms_.name || version != terms_.version) {
    refuse(ErrorKind::misuse, "the host runs ", terms_.name, " version ", terms_.version,
           ", and the client ", name, " version ", version);
  }
  check_types(hello);
  return ticket;
}

void Handshake::check_types(wire::Reader& hello) const {
  auto unmatched = terms_.types;
  for (std::size_t left = hello.count(); left != 0; --left) {
    const std::string_view name = hello.text();
    const auto own = unmatched.find(name);
    if (own == unmatched.end()) refuse(ErrorKind::misuse, "only the client has ", name);
    if (own->second != hello.plain<std::uint64_t>()) {
      refuse(ErrorKind::misuse, "the two sides have other fields in ", name);
    }
    unmatched.erase(own);
  }
  if (!unmatched.empty()) refuse(ErrorKind::misuse, "only the host has ", unmatched.begin()->first);
}

Writer Handshake::welcome(const Nonces& nonces, const Ticket& ticket, bool again) const {
  Writer out = begin(Letter::welcome);
  out.plain(proof(Letter::welcome, nonces));
  out.plain(ticket);
  out.number(again ? 1 : 0);
  return out;
}

bool Handshake::check_welcome(wire::Reader& welcome, const Nonces& nonces, Ticket& ticket) const {
  check_proof(welcome, Letter::welcome, nonces);
  ticket = {welcome.plain<PeerId>(), welcome.plain<Nonce>()};
  return welcome.below(2, "a flag") != 0;
}

}  // namespace weft::detail::net
