// From a connection to a peer.
#include <sodium.h>

#include <algorithm>

#include "net/transport.hpp"

namespace weft::detail::net {
namespace {

/// Of the clients that have gone.
constexpr std::size_t most_remembered = 1024;

}  // namespace

void Transport::reconnect() {
  if (links_[0].phase == Phase::joined) end(0, PeerEvent::left, "");
  socket_.connect();
  links_[0] = {.phase = Phase::challenge, .heard = Clock::now()};
}

void Transport::open(std::size_t slot) {
  if (!is_host_) return;
  Link& link = links_[slot] = {.phase = Phase::hello, .heard = Clock::now()};
  transmit(slot, Handshake::challenge(link.nonces).bytes(), Delivery::reliable);
}

// The last word is the client's, so that nothing that the host sends can overtake its welcome.
void Transport::greet(std::size_t slot, Letter letter, wire::Reader& in) {
  Link& link = links_[slot];
  if (link.phase == Phase::challenge && letter == Letter::challenge) {
    transmit(slot, handshake_.hello(in, link.nonces, ticket_).bytes(), Delivery::reliable);
    link.phase = Phase::welcome;
  } else if (link.phase == Phase::hello && letter == Letter::hello) {
    admit(slot, in);
  } else if (link.phase == Phase::welcome && letter == Letter::welcome) {
    link.again = handshake_.check_welcome(in, link.nonces, ticket_);
    link.ticket.id = 0;
    transmit(slot, begin(Letter::ready).bytes(), Delivery::reliable);
    join(slot);
  } else if (link.phase == Phase::ready && letter == Letter::ready) {
    join(slot);
  } else {
    expect(link.phase == Phase::ready && letter > Letter::ready, "it is not a greeting");
    in.take(in.rest().size());
  }
}

void Transport::admit(std::size_t slot, wire::Reader& hello) {
  Link& link = links_[slot];
  const Ticket shown = handshake_.check_hello(hello, link.nonces);
  const auto known = tokens_.find(shown.id);
  link.again = known != tokens_.end() &&
               sodium_memcmp(known->second.data(), shown.token.data(), sizeof(Nonce)) == 0;
  std::size_t others = 0;
  for (std::size_t other = 0; other < links_.size(); ++other) {
    if (links_[other].phase != Phase::ready && links_[other].phase != Phase::joined) continue;
    if (link.again && links_[other].ticket.id == shown.id) {
      end(other, PeerEvent::left, "");
    } else {
      ++others;
    }
  }
  if (others >= options_.max_clients || next_id_ == no_peer) {
    raise(ErrorKind::limit, "the host has no room for another client");
  }
  link.ticket = link.again ? shown : Ticket{next_id_++, random_nonce()};
  transmit(slot, handshake_.welcome(link.nonces, link.ticket, link.again).bytes(),
           Delivery::reliable);
  link.phase = Phase::ready;
}

void Transport::join(std::size_t slot) {
  Link& link = links_[slot];
  link.phase = Phase::joined;
  link.heard = Clock::now();
  joined_[link.ticket.id] = slot;
  tokens_[link.ticket.id] = link.ticket.token;
  if (tokens_.size() > joined_.size() + most_remembered) {
    tokens_.erase(
        std::ranges::find_if(tokens_, [&](const auto& held) { return !has(held.first); }));
  }
  events_.push_back({link.ticket.id, link.again ? PeerEvent::rejoined : PeerEvent::joined});
}

}  // namespace weft::detail::net
