// The host's half of replication.
//
// A frame is the world at one `send`. A state message has the present value of all that has changed
// since the last frame that its client is sure to have, so it suits any frame from that one on:
//
//   frame, tick, whether it is the first
//   the slots that have gone:      count, (gap)...
//   the entities that are whole:   count, (gap, generation)...
//   resources:                     count, (number, has it, [value])...
//   to its end, for each entity:   gap, (part * 4 + has it * 2 + more follow, [value])...
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <vector>

#include "net/catalogue.hpp"
#include "net/transport.hpp"
#include "weft/net/universe.hpp"

namespace weft::detail::net {

class Replicator {
 public:
  Replicator(World& world, const Catalogue& catalogue, Transport& transport)
      : world_(world), catalogue_(catalogue), transport_(transport) {}

  void add(PeerId client);
  void remove(PeerId client) { clients_.erase(client); }
  void set_interest(PeerId client, Interest interest);
  void acknowledge(PeerId client, std::uint64_t frame);

  /// With `surely`, what is sent next cannot overtake it.
  void send(bool surely);

  /// Whether it is a client that has had no frame yet.
  [[nodiscard]] bool keeps_waiting(PeerId client) const;
  [[nodiscard]] bool caught_up(PeerId client) const;
  [[nodiscard]] bool shows(PeerId client, Entity entity) const;

 private:
  /// A slot, and below it a part. Resources come last, with the slot `none`.
  using Key = std::uint64_t;
  using Keys = std::shared_ptr<const std::vector<Key>>;

  struct Changes {
    std::uint64_t frame;
    Keys keys;
  };
  struct Client {
    bool has_waited = false;
    bool has_begun = false;
    std::deque<Changes> unsure;
    std::vector<std::uint8_t> visible;  ///< By slot. Empty while it sees all.
  };

  void take_frame();
  void find_parents(const State& before, std::vector<Key>& keys) const;
  void find_resources(std::vector<Key>& keys);
  Keys filter(Client& client, const Interest* interest);
  [[nodiscard]] std::vector<Key> everything(const Client& client) const;
  [[nodiscard]] Writer encode(const Client& client, const std::vector<Key>& keys, bool first) const;
  void write_parts(Writer& out, Entity entity, std::span<const Key> keys) const;
  static Keys merge(const std::deque<Changes>& all);

  World& world_;
  const Catalogue& catalogue_;
  Transport& transport_;
  std::map<PeerId, Client> clients_;
  std::map<PeerId, Interest> interests_;

  Snapshot now_;
  std::uint64_t frame_ = 0;
  Keys changes_;
  std::vector<const Store*> stores_;  ///< Of `now_`, for each component.
  std::vector<Writer> resources_;     ///< Empty for an absent one.
  std::vector<std::uint8_t> alive_;   ///< By slot, in a multiple of 8 that never shrinks.
  std::vector<std::uint8_t> scratch_;
};

}  // namespace weft::detail::net
