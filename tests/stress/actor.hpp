// Random transactions on one shared world, each of which records what it read and wrote.
#pragma once

#include <gtest/gtest.h>

#include <atomic>
#include <thread>
#include <utility>
#include <vector>

#include "stress/checker.hpp"
#include "stress/items.hpp"

namespace weft::test {

/// Over 64 pages, past which a page map's arrays are recycled.
inline constexpr std::size_t resident_count = 560;
/// One resident in so many also has `Scattered` and `Owning`.
inline constexpr std::size_t rich_stride = 4;

using ReadAll = Read<Plain, Scattered, Owning, Ledger, Birth>;

struct Interruption {};

class Clock {
 public:
  /// Fences order it, since ThreadSanitizer ignores them. It would take a stronger addition for
  /// synchronisation, and so miss the library's races.
  std::size_t tick() {
    std::atomic_thread_fence(std::memory_order_seq_cst);
    const std::size_t now = ticks_.fetch_add(1, std::memory_order_relaxed);
    std::atomic_thread_fence(std::memory_order_seq_cst);
    return now;
  }

 private:
  std::atomic<std::size_t> ticks_{0};
};

/// The residents are never destroyed.
struct Stage {
  Stage() {
    auto tx = shared.begin<FullAccess>();
    for (std::size_t i = 0; i < resident_count; ++i) {
      residents.push_back(i % rich_stride == 0
                              ? tx.spawn(Birth{}, Plain{}, Scattered{}, stamped<Owning>(0))
                              : tx.spawn(Birth{}, Plain{}));
    }
    tx.set_resource(Ledger{});
    initial = {digest<Plain>(tx), digest<Scattered>(tx), digest<Owning>(tx), digest<Ledger>(tx),
               digest<Birth>(tx)};
  }

  SharedWorld shared;
  std::vector<Entity> residents;
  std::vector<std::uint64_t> initial;
  Clock clock;
};

struct Entry : Record {
  std::vector<Change> changes;  ///< To `Scattered`.
};

/// One thread's transactions.
class Actor {
 public:
  Actor(Stage& stage, std::uint64_t seed) : stage_(stage), random_(seed) {}

  void act() {
    switch (random_.below(12)) {
      case 0:
        return write<Plain>();
      case 1:
        return write<Owning>();
      case 2:
        return write<Plain, Scattered>();
      case 3:
        return write<Scattered, Plain>();
      case 4:
        return write<Owning, Ledger>();
      case 5:
        return write<Ledger, Owning, Scattered>();
      case 6:
        return restructure();
      case 7:
        return read([&] { return stage_.shared.snapshot(); }, true);
      case 8:
        return read([&] { return stage_.shared.begin<ReadAll>(); }, true);
      default:
        return read_quickly();
    }
  }

  void read_quickly() {
    read([&] { return stage_.shared.begin<ReadAll>(); }, false);
  }

  std::vector<Entry> log;

 private:
  template <class Begin, class Body>
  void record(const Begin& begin, const Body& body) {
    Entry& entry = log.emplace_back();
    entry.begin.from = stage_.clock.tick();
    try {
      auto source = begin();
      entry.begin.to = stage_.clock.tick();
      body(source);
    } catch (const Interruption&) {
      entry.aborted = true;
    }
    entry.end.to = stage_.clock.tick();
  }

  template <class... Ts, class Source>
  void observe(const Source& source) {
    (log.back().reads.push_back({Ts::item, digest<Ts>(source)}), ...);
  }

  template <class Source>
  void observe_all(const Source& source) {
    observe<Plain, Scattered, Owning, Ledger, Birth>(source);
  }

  template <class Begin>
  void read(const Begin& begin, bool slowly) {
    record(begin, [&](const auto& source) {
      observe_all(source);
      if (slowly) {
        for (int i = random_.below(16); i >= 0; --i) std::this_thread::yield();
        observe_all(source);
      }
      log.back().end.from = stage_.clock.tick();
    });
  }

  template <class... Ts>
  void write() {
    record([&] { return stage_.shared.begin<ReadAll, Write<Ts...>>(); },
           [&](auto& tx) {
             observe_all(tx);
             (change<Ts>(tx), ...);
             finish<Ts...>(tx);
           });
  }

  void restructure() {
    std::vector<Entity> guests = guests_;
    record([&] { return stage_.shared.begin<FullAccess>(); },
           [&](auto& tx) {
             observe_all(tx);
             while (!guests.empty() && random_.below(2) == 0) {
               const Entity guest = guests.front();
               account<Birth, Plain, Scattered, Owning>(tx, guest, Change::removed);
               tx.destroy(guest);
               guests.erase(guests.begin());
             }
             guests.push_back(
                 tx.spawn(fresh<Birth>(), fresh<Plain>(), fresh<Scattered>(), fresh<Owning>()));
             account<Birth, Plain, Scattered, Owning>(tx, guests.back(), Change::added);
             change<Plain>(tx);
             if (random_.below(8) == 0) tx.compact();
             finish<Birth, Plain, Scattered, Owning>(tx);
           });
    if (!log.back().aborted) guests_ = std::move(guests);
  }

  template <class T>
  T fresh() {
    return stamped<T>(random_.u64());
  }

  /// What the item must be after the writes so far, worked out without reading it again.
  template <class T>
  std::uint64_t& predicted() {
    Entry& entry = log.back();
    return entry.writes.try_emplace(T::item, entry.reads[T::item].value).first->second;
  }

  template <class... Ts>
  void account(Access<FullAccess> access, Entity entity, Change::Kind kind) {
    const auto signed_term = [&](const auto& value) {
      return kind == Change::added ? term(entity, value) : 0 - term(entity, value);
    };
    ((predicted<Ts>() += signed_term(access.get<const Ts>(entity))), ...);
    log.back().changes.push_back({entity, kind});
  }

  template <class T>
  T successor(Entity entity, const T& old) {
    T next = fresh<T>();
    predicted<T>() += term(entity, next) - term(entity, old);
    if (std::is_same_v<T, Scattered>) log.back().changes.push_back({entity, Change::modified});
    return next;
  }

  template <class T>
  void change(Access<Write<T>> access) {
    if constexpr (std::is_same_v<T, Ledger>) {
      auto& ledger = access.template resource<Ledger>();
      ledger = successor({}, ledger);
    } else if (random_.below(5) == 0) {
      access.each([&](Entity entity, T& value) { value = successor(entity, value); });
    } else {
      const std::size_t stride = std::is_same_v<T, Plain> ? 1 : rich_stride;
      for (int i = random_.below(8); i >= 0; --i) {
        const Entity entity = stage_.residents[random_.below(resident_count / stride) * stride];
        T next = successor(entity, access.template get<const T>(entity));
        if (i % 2 == 0) {
          access.set(entity, std::move(next));
        } else {
          access.template get<T>(entity) = std::move(next);
        }
      }
    }
  }

  template <class... Written, class Tx>
  void finish(Tx& tx) {
    std::this_thread::yield();
    EXPECT_TRUE(((digest<Written>(tx) == predicted<Written>()) && ...))
        << "a writer does not see exactly its own writes";
    if (!log.back().writes.contains(Plain::item)) observe<Plain>(tx);
    log.back().end.from = stage_.clock.tick();
    const int ending = random_.below(8);
    if (ending == 0) throw Interruption{};
    if (ending == 1) {
      log.back().aborted = true;
      tx.abort();
    } else if (ending < 5) {
      tx.commit();
    }
  }

  Stage& stage_;
  Random random_;
  std::vector<Entity> guests_;
};

}  // namespace weft::test
