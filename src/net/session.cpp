#include "net/session.hpp"

#include <algorithm>

#include "weft/persist/save.hpp"
#include "weft/world/erased.hpp"

namespace weft::detail::net {
namespace {

constexpr std::size_t most_events = 256;
/// A peer that is ahead by two ticks or more gives up one in so many.
constexpr std::uint64_t ticks_between_pauses = 8;

NetOptions with_seats(NetOptions net, const RollbackOptions& options) {
  net.max_clients = options.players - 1;
  return net;
}

Terms terms_of(const RollbackOptions& options, const wire::Codec& input) {
  return {options.name,
          options.version,
          {{joined("the input ", input.type().name), input.fingerprint()}}};
}

}  // namespace

Session::Session(World& world, const InputKind& kind, bool is_host, const RollbackOptions& options,
                 const NetOptions& net)
    : world_(world),
      options_(options),
      inputs_(world, kind),
      transport_(with_seats(net, options), terms_of(options, inputs_.codec()), is_host) {
  port = transport_.socket().port();
  if (!is_host) return;
  // A world that cannot be saved is an error now, and not when the others have come.
  static_cast<void>(hash(world.snapshot()));
  player = 0;
}

PeerId Session::seat_of(PeerId peer) const {
  const PeerId first = transport_.is_host() ? 1 : 0;
  const auto* found = std::ranges::find(seats_.begin() + first, seats_.end(), peer, &Seat::peer);
  return found == seats_.end() ? no_peer : static_cast<PeerId>(found - seats_.begin());
}

void Session::on_peer(const PeerEvent& event) {
  PeerEvent told = event;
  if (event.kind <= PeerEvent::rejoined) {
    Seat& seat = seats_[told.peer = seat_of(no_peer)];
    seat.peer = event.peer;
    told.kind = seat.was_taken ? PeerEvent::rejoined : PeerEvent::joined;
  } else if (event.peer != no_peer && seat_of(event.peer) != no_peer) {
    seats_[told.peer = seat_of(event.peer)] = {.was_taken = started};
    if (audit_) audit_->end(event.peer);
  }
  if (events.size() == most_events) events.erase(events.begin());
  events.push_back(std::move(told));
}

void Session::on_message(PeerId peer, Letter letter, wire::Reader& in) {
  const PeerId seat = seat_of(peer);
  if (seats_[seat].playing) {
    return letter == Letter::inputs ? read_inputs(in, seat, false)
                                    : audit_->on_message(peer, letter, in);
  }
  expect(!transport_.is_host() && (letter == Letter::start || letter == Letter::inputs),
         "it is of the wrong kind");
  if (letter == Letter::start) return take_start(in);
  in.take(in.rest().size());
}

void Session::start_players() {
  const auto others = std::span(seats_).subspan(1, options_.players - 1);
  if (!started) {
    if (std::ranges::count(others, no_peer, &Seat::peer) != 0) return;
    timeline_.emplace(world_, inputs_, options_);
    audit_.emplace(transport_, desync, options_.hash_every);
    started = true;
  }
  for (PeerId seat = 1; seat < options_.players; ++seat) {
    Seat& other = seats_[seat];
    if (other.peer == no_peer || std::exchange(other.playing, true)) continue;
    const Snapshot world = timeline_->confirmed_world();
    other.acknowledged.fill(other.tick = world.tick_count());
    Writer out = begin(Letter::start);
    for (const std::uint32_t number :
         {options_.players, seat, options_.max_prediction, options_.hash_every}) {
      out.number(number);
    }
    out.block(to_bytes(world, {.compression = 1}));
    write_inputs(out, seat, true);
    transport_.send(other.peer, out.bytes(), Delivery::reliable);
    audit_->begin(other.peer, seat, other.tick);
    waiting_since_.reset();
  }
}

void Session::take_start(wire::Reader& in) {
  options_.players = in.below(most_players + 1, "the number of players");
  const PeerId seat = in.below(options_.players, "a player");
  expect(seat != 0, "a client is given the host's place");
  options_.max_prediction = in.below(most_prediction + 1, "the prediction");
  options_.hash_every = in.below(~std::uint64_t{0}, "the ticks between hashes");
  load_bytes(world_, in.block(),
             {.max_bytes = std::uint64_t{16} * transport_.options().max_state_bytes});
  expect(world_.tick_count() >> 62 == 0, "its tick is out of range");
  timeline_.emplace(world_, inputs_, options_);
  audit_.emplace(transport_, desync, options_.hash_every);
  audit_->begin(0, seat, world_.tick_count());
  player = seat;
  started = seats_[0].playing = true;
  seats_[0].acknowledged.fill(world_.tick_count());
  read_inputs(in, 0, true);
}

// A client that has lost the host plays on alone.
void Session::fill_absent(std::uint64_t end) {
  for (PeerId of = 0; of < options_.players; ++of) {
    if (of == player || seats_[transport_.is_host() ? of : 0].playing) continue;
    while (timeline_->stream(of).end() < end) timeline_->add(of, {});
  }
}

bool Session::should_wait() {
  const std::uint64_t now = timeline_->now();
  if (now >= timeline_->known() + options_.max_prediction) {
    if (!waiting_since_) waiting_since_ = Clock::now();
    if (!transport_.is_host() || Clock::now() - *waiting_since_ < transport_.options().timeout) {
      return true;
    }
    // One that is still taking in the world is not to blame.
    for (PeerId seat = 1; seat < options_.players; ++seat) {
      const PeerId peer = seats_[seat].peer;
      if (timeline_->stream(seat).end() != timeline_->known() || transport_.backlog(peer) != 0)
        continue;
      transport_.drop(peer, "the client gave no input for longer than NetOptions::timeout");
    }
    waiting_since_.reset();
    return true;
  }
  waiting_since_.reset();
  // Each side's lead includes the latency, so half their difference is the true one.
  const auto is_behind = [&](const Seat& other) {
    return other.playing && static_cast<std::int64_t>(now - other.tick) - other.lead >= 4;
  };
  if (now < next_pause_ || std::ranges::none_of(seats_, is_behind)) return false;
  next_pause_ = now + ticks_between_pauses;
  return true;
}

bool Session::advance(const void* input, const RunTick& run) {
  require_between_ticks(head_of(world_), "advancing a RollbackSession");
  const std::string own = input != nullptr ? inputs_.encode(input) : "";
  transport_.poll(*this);
  if (started) {
    fill_absent(timeline_->now());
    timeline_->repair(run);
  }
  if (transport_.is_host()) start_players();
  bool ticks = false;
  if (started && input != nullptr) {
    const std::uint64_t end = timeline_->now() + options_.input_delay + 1;
    while (timeline_->stream(player).end() < end) timeline_->add(player, own);
    fill_absent(end);
    ticks = !should_wait();
  }
  if (started) {
    // Before the tick, which may be long.
    send_inputs(ticks);
    transport_.flush();
    if (ticks) timeline_->step(run);
    for (const Snapshot& final_world : timeline_->take_final()) audit_->add(final_world);
  }
  transport_.flush();
  return ticks;
}

bool Session::settled() const {
  if (!started) return true;
  if (timeline_->confirmed() != timeline_->now() || !audit_->settled()) return false;
  for (PeerId seat = 0; seat < options_.players; ++seat) {
    const Seat& other = seats_[seat];
    if (other.playing && transport_.backlog(other.peer) != 0) return false;
    for (PeerId of = 0; other.playing && of < options_.players; ++of) {
      if (sends(seat, of) && other.acknowledged[of] < timeline_->now()) return false;
    }
  }
  return true;
}

std::uint64_t Session::confirmed_tick() const {
  return started ? timeline_->confirmed() : world_.tick_count();
}

RollbackStats Session::stats() const {
  RollbackStats all = started ? timeline_->stats : RollbackStats{};
  all.traffic = transport_.socket().traffic();
  return all;
}

}  // namespace weft::detail::net

std::unique_ptr<weft::detail::Rollback> weft::detail::make_session(World& world,
                                                                   const InputKind& input,
                                                                   bool is_host,
                                                                   const RollbackOptions& options,
                                                                   const NetOptions& net) {
  net::check_options(options, 2);
  return std::make_unique<net::Session>(world, input, is_host, options, net);
}
