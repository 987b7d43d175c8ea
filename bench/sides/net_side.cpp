#include "sides/net_side.hpp"

#include <algorithm>
#include <chrono>
#include <list>
#include <optional>
#include <stdexcept>
#include <thread>
#include <weft/net.hpp>

#include "sides/reflected.hpp"
#include "sides/weft_world.hpp"

namespace bench::net_side {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t entity_count = 100'000;
/// Other sides run meanwhile.
constexpr std::chrono::milliseconds patient = 10min;

template <class Work, class Done>
void repeat_until(const Work& work, const Done& done) {
  const auto deadline = std::chrono::steady_clock::now() + 2min;
  for (work(); !done(); work()) {
    if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("a peer is lost");
  }
}

struct Nothing {
  void start() const {}
};

class ReplicationTrial final : public Trial {
 public:
  ReplicationTrial(Replication kind, bool gauges_bytes) : kind_(kind), gauges_bytes_(gauges_bytes) {
    for (std::size_t i = 0; i < entity_count; ++i) {
      entities_.push_back(
          world_.spawn(Saved<Position>{position_of(i)}, Saved<Velocity>{velocity_of(i)}));
    }
    const auto protocol = weft::Protocol("bench").replicate<Saved<Position>, Saved<Velocity>>();
    // Settling the first replicas takes more turns than a second has ticks.
    host_ = weft::Universe::host(world_, protocol,
                                 {.timeout = patient, .max_messages_a_second = 100'000});
    for (std::size_t i = 0; i < client_count; ++i) {
      Client& client = clients_.emplace_back();
      client.universe =
          weft::Universe::join(client.world, protocol, {.port = host_->port(), .timeout = patient});
      repeat_until([&] { host_->receive(), client.universe->receive(); },
                   [&] { return host_->peers().size() > i; });
      if (kind != Replication::by_interest) continue;
      client.low = static_cast<float>(i % 10 * entity_count) / 10;
      client.high = client.low + static_cast<float>(entity_count) / 10;
      host_->set_interest(client.universe->id(),
                          [low = client.low, high = client.high](const Saved<Position>& p) {
                            return p.x >= low && p.x < high;
                          });
    }
    settle();
  }

  void prepare() override {
    for (Client& client : clients_) client.universe->receive();
    for (std::size_t i = 0; kind_ != Replication::idle && i < entity_count / 100; ++i) {
      world_.get<Saved<Position>>(entities_[random_.below(entity_count)]).y += 1;
    }
  }

  void step() override {
    if (!gauges_bytes_) return host_->run(schedule_);
    constexpr int ticks = 30;
    const std::uint64_t before = host_->traffic().bytes_sent;
    auto next = std::chrono::steady_clock::now();
    for (int tick = 0; tick < ticks; ++tick) {
      prepare();
      host_->run(schedule_);
      std::this_thread::sleep_until(next += 16667us);
    }
    bytes_ = static_cast<double>(host_->traffic().bytes_sent - before) / ticks / client_count;
  }
  [[nodiscard]] double reading() const override { return bytes_; }

  std::uint64_t checksum() override {
    settle();
    for (const Client& client : clients_) {
      Checksum expected;
      world_.each([&](const Saved<Position>& p, const Saved<Velocity>& v) {
        if (p.x >= client.low && p.x < client.high) expected.add(p, v);
      });
      if (weft_side::checksum_as<Saved>(client.world) != expected.value()) {
        throw std::runtime_error("a replica differs from the host");
      }
    }
    return weft_side::checksum_as<Saved>(world_);
  }

 private:
  static constexpr std::size_t client_count = 32;

  struct Client {
    weft::World world;
    std::optional<weft::Universe> universe;
    float low = 0;
    float high = entity_count;
  };

  void settle() {
    repeat_until(
        [&] {
          host_->run(schedule_);
          for (Client& client : clients_) client.universe->receive();
        },
        [&] {
          return std::ranges::all_of(clients_, [&](const Client& client) {
            return host_->caught_up(client.universe->id());
          });
        });
  }

  Replication kind_;
  bool gauges_bytes_;
  weft::World world_;
  weft::Schedule<Nothing> schedule_;
  std::vector<weft::Entity> entities_;
  std::optional<weft::Universe> host_;
  std::list<Client> clients_;
  weft::Random random_{1};
  double bytes_ = 0;
};

struct Key {
  bool down = false;
};
WEFT_REFLECT(Key, down);

constexpr std::uint64_t late_by = 8;
constexpr std::uint64_t ticks_a_round = 2 * late_by;

/// The other player's schedule does nothing, so that it takes none of the cache.
class RollbackTrial final : public Trial {
 public:
  RollbackTrial() {
    weft_side::spawn_frame_world<Saved>(world_, entity_count);
    other_world_ = weft::World(world_.snapshot());
    const weft::RollbackOptions rules{.input_delay = 0, .max_prediction = late_by, .hash_every = 0};
    host_ = Session::host(world_, rules, {.timeout = patient});
    other_ = Session::join(other_world_, rules, {.port = host_->port(), .timeout = patient});
    catch_up(0);
  }

  // The host runs 8 ticks on guesses. The first turns out wrong, and the rest stay guesses.
  void prepare() override {
    catch_up(rounds_++ * ticks_a_round);
    const std::uint64_t first = world_.tick_count();
    repeat_until([&] { host_->advance({}, schedule_); },
                 [&] { return world_.tick_count() == first + late_by; });
    key_.down = !key_.down;
    std::this_thread::sleep_for(4ms);
    repeat_until([&] { other_->advance(key_, nothing_); },
                 [&] { return other_world_.tick_count() > first; });
    std::this_thread::sleep_for(16ms);
    other_->poll(nothing_);
  }

  void step() override {
    const std::uint64_t before = host_->stats().ticks_resimulated;
    host_->poll(schedule_);
    if (host_->stats().ticks_resimulated != before + late_by) {
      throw std::runtime_error("the session did not roll back 8 ticks");
    }
  }

  std::uint64_t checksum() override {
    catch_up(rounds_ * ticks_a_round);
    return weft_side::checksum_as<Saved>(world_);
  }

 private:
  using Session = weft::RollbackSession<Key>;

  void catch_up(std::uint64_t tick) {
    repeat_until(
        [&] {
          world_.tick_count() < tick ? void(host_->advance({}, schedule_)) : host_->poll(schedule_);
          other_world_.tick_count() < tick ? void(other_->advance(key_, nothing_))
                                           : other_->poll(nothing_);
        },
        [&] {
          return world_.tick_count() == tick && other_world_.tick_count() == tick &&
                 host_->started() && other_->started() && host_->settled() && other_->settled();
        });
  }

  weft::World world_;
  weft::World other_world_;
  weft_side::FrameOver<Saved> schedule_;
  weft::Schedule<Nothing> nothing_;
  std::optional<Session> host_;
  std::optional<Session> other_;
  Key key_;
  std::uint64_t rounds_ = 0;
};

class PlainTrial final : public Trial {
 public:
  PlainTrial() { weft_side::spawn_frame_world<Saved>(world_, entity_count); }

  // It waits as the session does, so that both meet the same caches and clock.
  void prepare() override {
    step();
    std::this_thread::sleep_for(20ms);
  }
  void step() override {
    for (std::uint64_t tick = 0; tick < late_by; ++tick) schedule_.run(world_);
  }
  std::uint64_t checksum() override { return weft_side::checksum_as<Saved>(world_); }

 private:
  weft::World world_;
  weft_side::FrameOver<Saved> schedule_;
};

}  // namespace

TrialPointer replicate(Replication kind, bool gauges_bytes) {
  return std::make_unique<ReplicationTrial>(kind, gauges_bytes);
}
TrialPointer roll_back() { return std::make_unique<RollbackTrial>(); }
TrialPointer run_plainly() { return std::make_unique<PlainTrial>(); }

}  // namespace bench::net_side
