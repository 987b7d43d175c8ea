// A real host and a real client play, and the input meddles with what passes between them. Its
// first byte chooses a universe or a rollback session. Then come a deed, a length and that many
// bytes, for each message in turn.
#include <algorithm>
#include <chrono>

#include "net/games.hpp"
#include "wire.hpp"

namespace weft::test::fuzz {
namespace {

using namespace ::game;

enum Deed : std::uint8_t { flip_bits, replace, add_another, deed_count };

NetOptions patient() {
  return {.port = 1, .timeout = std::chrono::hours(1), .max_state_bytes = 1U << 18U};
}

Input take(Input& rest, std::size_t count) {
  const Input front = rest.first(std::min(count, rest.size()));
  rest = rest.subspan(front.size());
  return front;
}

std::size_t take_byte(Input& rest) {
  return rest.empty() ? 0 : std::to_integer<std::size_t>(take(rest, 1)[0]);
}

void meddle(Input& rest, bool to_host, Bytes& message) {
  const std::size_t deed = take_byte(rest) % deed_count;
  const Input bytes = take(rest, take_byte(rest));
  if (deed == replace) message.assign(bytes.begin(), bytes.end());
  if (deed == add_another)
    the_wire().waiting[to_host ? 1 : 0].emplace_back(bytes.begin(), bytes.end());
  for (std::size_t i = 0; deed == flip_bits && i < std::min(bytes.size(), message.size()); ++i) {
    message[i] ^= bytes[i];
  }
}

/// These give whether the two are still together at the end. Neither may throw.
bool play_universe() {
  World worlds[2];
  Universe host = Universe::host(worlds[0], protocol(), patient());
  Universe client = Universe::join(worlds[1], protocol(), patient());
  Random random(1);
  for (int tick = 0; tick < 10; ++tick) {
    churn(worlds[0], random, 6);
    if (tick % 3 == 0) worlds[0].emit(Bang{tick});
    worlds[tick % 2].emit(Chat{"hello", client.replica_of(worlds[0].entity_with(Uuid{1, 1}))});
    host.run(idle);
    client.run(idle);
  }
  for (const World& world : worlds) world.validate();
  return !host.peers().empty() && !client.peers().empty();
}

/// Unlike the rules that net/games.hpp has, it trusts no number in the world.
struct Listen {
  void start(In<PlayerInput<Stick>> inputs, Commands& commands) const {
    for (const auto& one : inputs) {
      if (one.input.fire) commands.spawn(Shell{one.input.push});
    }
  }
};

bool play_session() {
  World worlds[2] = {new_field(1), new_field(2)};
  const RollbackOptions options{.input_delay = 0, .hash_every = 2};
  using Session = RollbackSession<Stick>;
  Session sessions[2] = {Session::host(worlds[0], options, patient()),
                         Session::join(worlds[1], options, patient())};
  for (std::uint64_t tick = 0; tick < 12; ++tick) {
    for (PeerId peer = 0; peer < 2; ++peer) {
      sessions[peer].advance(stick_of(peer, tick), Schedule<Listen>());
    }
  }
  for (const World& world : worlds) world.validate();
  return sessions[0].take_events().size() == 1 && sessions[1].started() && !sessions[0].desync();
}

bool play(bool is_session, std::function<void(bool, Bytes&)> tap) {
  the_wire() = {};
  the_wire().tap = std::move(tap);
  return is_session ? play_session() : play_universe();
}

/// Each message stands in for itself, except those of the handshake, which differ each time.
std::vector<Bytes> message_seeds() {
  constexpr int greetings = 4;
  std::vector<Bytes> seeds;
  for (const bool is_session : {false, true}) {
    Bytes& seed = seeds.emplace_back(1, std::byte{is_session});
    play(is_session, [&, count = 0](bool /*to_host*/, Bytes& message) mutable {
      const std::size_t size = std::min<std::size_t>(message.size(), 255);
      const bool is_kept = ++count > greetings && size == message.size();
      seed.push_back(std::byte{is_kept ? replace : flip_bits});
      seed.push_back(static_cast<std::byte>(size));
      for (std::size_t i = 0; i < size; ++i) seed.push_back(is_kept ? message[i] : std::byte{});
    });
  }
  return seeds;
}

const Listed messages({"messages", message_seeds, [](Input input) {
                         const bool is_session = take_byte(input) % 2 == 1;
                         return play(is_session, [&](bool to_host, Bytes& message) {
                           meddle(input, to_host, message);
                         });
                       }});

}  // namespace
}  // namespace weft::test::fuzz
