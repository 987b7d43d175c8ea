#include "net/transport.hpp"

#include <algorithm>
#include <utility>

#include "persist/printable.hpp"

namespace weft {

std::string PeerEvent::text() const {
  constexpr std::string_view deeds[] = {" joined",    " rejoined",    " left",
                                        " timed out", " was refused", " was dropped"};
  std::string line = peer == no_peer ? "a client"
                     : peer == 0     ? "the link to the host"
                                     : detail::joined("peer ", peer);
  constexpr std::string_view of_host[] = {" is up", " is up again", " was closed"};
  line += peer == 0 && kind <= left ? of_host[kind] : deeds[std::min(kind, dropped)];
  return why.empty() ? line : line.append(": ").append(why);
}

}  // namespace weft

namespace weft::detail::net {
namespace {

constexpr double seconds_saved_up = 4;
/// Keeps a flood from holding up a tick, and what waits out of order from growing.
constexpr std::size_t most_at_once = 8192;
/// The memory that the vectors of a message may take, for each byte that one may have.
constexpr std::uint64_t expansion = 16;

Writer farewell(PeerEvent::Kind kind, std::string_view why) {
  Writer out = begin(Letter::farewell);
  out.number(kind);
  out.text(printable(why));
  return out;
}

}  // namespace

Transport::Transport(const NetOptions& options, Terms terms, bool is_host)
    : options_(options),
      is_host_(is_host),
      handshake_(std::move(terms), options.secret),
      socket_(options, is_host),
      links_(socket_.slots()) {
  if (!is_host) reconnect();
}

// ENet's own goodbye would make the other side discard what it has not yet read.
Transport::~Transport() {
  try {
    for (int copy = 0; copy < 3; ++copy) {
      socket_.flush();
      for (const auto& [peer, slot] : joined_) {
        socket_.send(slot, farewell(PeerEvent::left, "").bytes(), Delivery::any_order);
      }
    }
    socket_.flush();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): they time out instead
  }
}

std::vector<PeerId> Transport::peers() const {
  std::vector<PeerId> ids;
  ids.reserve(joined_.size());
  for (const auto& [peer, slot] : joined_) ids.push_back(peer);
  return ids;
}

std::size_t Transport::backlog(PeerId peer) const {
  return has(peer) ? socket_.backlog(joined_.at(peer)) : 0;
}

void Transport::transmit(std::size_t slot, Bytes message, Delivery delivery) {
  socket_.send(slot, message, delivery);
  links_[slot].spoken = Clock::now();
}

void Transport::send(PeerId peer, Bytes message, Delivery delivery) {
  if (!has(peer)) return;
  if (!is_host_ && message.size() > options_.max_message_bytes) {
    refuse(ErrorKind::limit, "cannot send ", message.size(), " bytes at once; ",
           "NetOptions::max_message_bytes is ", options_.max_message_bytes);
  }
  const std::size_t slot = joined_.at(peer);
  if (message.size() > options_.max_state_bytes) {
    dismiss(slot, joined("a message of ", message.size(),
                         " bytes is more than NetOptions::max_state_bytes"));
  } else if (socket_.backlog(slot) > options_.max_state_bytes) {
    end(slot, PeerEvent::dropped, "it is more than NetOptions::max_state_bytes behind");
  } else {
    transmit(slot, message, delivery);
  }
}

void Transport::note_end(std::size_t slot, PeerEvent::Kind kind, std::string_view why) {
  const Link& link = links_[slot];
  if (link.phase == Phase::joined) {
    joined_.erase(link.ticket.id);
    events_.push_back({link.ticket.id, kind, printable(why)});
  } else if (link.phase != Phase::idle && link.phase != Phase::closing) {
    const bool silent = kind == PeerEvent::timed_out;
    events_.push_back({is_host_ ? no_peer : 0, silent ? kind : PeerEvent::refused, printable(why)});
  }
}

void Transport::end(std::size_t slot, PeerEvent::Kind kind, std::string_view why) {
  note_end(slot, kind, why);
  socket_.reset(slot);
  links_[slot] = {};
}

void Transport::dismiss(std::size_t slot, std::string_view why) {
  note_end(slot, PeerEvent::dropped, why);
  links_[slot] = {.phase = Phase::closing, .heard = Clock::now()};
  transmit(slot, farewell(PeerEvent::dropped, why).bytes(), Delivery::reliable);
}

void Transport::drop(PeerId peer, std::string_view why) {
  tokens_.erase(peer);
  if (has(peer)) dismiss(joined_.at(peer), why);
}

void Transport::check_rate(std::size_t slot, std::size_t messages) {
  Link& link = links_[slot];
  const Clock::time_point now = Clock::now();
  const double seconds = std::chrono::duration<double>(now - link.refilled).count();
  const bool is_new = std::exchange(link.refilled, now) == Clock::time_point();
  const auto spend = [&](double& left, std::size_t amount, std::uint32_t rate, const char* unit) {
    const double most = seconds_saved_up * rate;
    left = (is_new ? most : std::min(left + seconds * rate, most)) - static_cast<double>(amount);
    if (left < 0) refuse(ErrorKind::limit, "the client sent more than ", rate, unit, " a second");
  };
  spend(link.messages, messages, options_.max_messages_a_second, " messages");
  spend(link.bytes, socket_.take_bytes_received(slot), options_.max_bytes_a_second, " bytes");
}

void Transport::take(std::size_t slot, Bytes message, Listener& listener) {
  Link& link = links_[slot];
  const std::uint64_t largest = is_host_ ? options_.max_message_bytes : options_.max_state_bytes;
  if (message.size() > largest) {
    refuse(ErrorKind::limit, "the client sent a message of more than ", largest, " bytes");
  }
  if (is_host_) check_rate(slot, 1);
  wire::Reader in(message, largest * expansion);
  const auto letter = static_cast<Letter>(in.below(static_cast<int>(Letter::count), "its kind"));
  if (letter == Letter::farewell) {
    const bool leaves = in.number() == PeerEvent::left;
    const std::string_view why = in.text();
    socket_.flush();
    return end(slot, leaves ? PeerEvent::left : PeerEvent::dropped, leaves ? "" : why);
  }
  if (link.phase != Phase::joined) {
    greet(slot, letter, in);
  } else {
    link.heard = Clock::now();
    if (letter != Letter::heartbeat) listener.on_message(link.ticket.id, letter, in);
  }
  in.finish();
}

void Transport::tend(std::size_t slot) {
  using namespace std::chrono_literals;
  const Link& link = links_[slot];
  const Clock::time_point now = Clock::now();
  if (link.phase == Phase::closing) {
    if (socket_.backlog(slot) == 0 || now - link.heard > 2s) end(slot, PeerEvent::left, "");
  } else if (now - link.heard > options_.timeout) {
    end(slot, PeerEvent::timed_out,
        joined("nothing came for ", static_cast<std::uint64_t>(options_.timeout.count()), " ms"));
  } else if (is_host_ && socket_.held(slot) > most_at_once) {
    end(slot, PeerEvent::dropped, "too many of its messages are out of order");
  } else {
    if (is_host_) check_rate(slot, 0);
    const auto pause = std::min<Clock::duration>(250ms, options_.timeout / 10);
    if (link.phase != Phase::joined || now - link.spoken < pause) return;
    transmit(slot, begin(Letter::heartbeat).bytes(), Delivery::any_order);
  }
}

void Transport::report(Listener& listener) {
  while (!events_.empty()) {
    for (const PeerEvent& event : std::exchange(events_, {})) listener.on_peer(event);
  }
}

void Transport::poll(Listener& listener) {
  const auto guarded = [&](std::size_t slot, const auto& work) {
    try {
      work();
    } catch (const Error& error) {
      const Phase phase = links_[slot].phase;
      if (phase != Phase::idle && phase != Phase::closing) dismiss(slot, error.what());
    }
    report(listener);
  };
  report(listener);
  for (std::size_t left = most_at_once * (1 + joined_.size()); left != 0; --left) {
    const std::optional<Socket::Arrival> arrival = socket_.next();
    if (!arrival) break;
    const std::size_t slot = arrival->slot;
    guarded(slot, [&] {
      const Phase phase = links_[slot].phase;
      if (arrival->kind == Socket::Arrival::connected) return open(slot);
      if (arrival->kind == Socket::Arrival::disconnected) return end(slot, PeerEvent::left, "");
      if (phase != Phase::idle && phase != Phase::closing) take(slot, arrival->bytes, listener);
    });
  }
  for (std::size_t slot = 0; slot < links_.size(); ++slot) {
    if (links_[slot].phase != Phase::idle) guarded(slot, [&] { tend(slot); });
  }
}

}  // namespace weft::detail::net
