// Systems from which the schedule's property test draws. No two of their updates commute.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <weft/weft.hpp>

namespace weft::test::catalogue {

using Number = std::uint64_t;

constexpr Number blend(Number a, Number b) { return (a ^ (a >> 29U)) * 0x9e3779b97f4a7c15U + b; }

struct Heat {
  Number value = 0;
};
struct Charge {
  using Effect = Number;
  static Charge apply(const Charge& old, std::span<const Number> effects) {
    Number value = old.value + effects.size();
    for (const Number effect : effects) value = blend(value, effect);
    return {value};
  }
  Number value = 0;
};
/// So large that a page has fewer rows than a block of a reduction.
struct Bulk {
  Number value = 0;
  std::array<char, 8184> filler{};
};
struct Rare {
  Number value = 0;
};
struct Marked {};
struct Link {
  Entity target;
};
struct Ping {
  Number value;
};
struct Total {
  static Total combine(Total a, const Total& b) { return {blend(a.value, b.value)}; }
  Number value;
};
struct Ledger {
  Number value = 0;
};
enum class Phase { day, night };

}  // namespace weft::test::catalogue

template <>
struct weft::Traits<weft::test::catalogue::Rare> {
  static constexpr auto storage = Storage::sparse;
};

namespace weft::test::catalogue {

/// Folds what `each` returns into the ledger.
struct Audit {
  [[nodiscard]] Number reduce(Number a, Number b) const { return blend(a, b); }
  void finish(Number sum, Res<Ledger> ledger) const { ledger->value = blend(ledger->value, sum); }
};

struct Warm {
  void each(Heat& heat) const { heat.value = blend(heat.value, 1); }
};
struct Conduct {
  void each(const Heat& heat, Charge& charge) const {
    charge.value = blend(charge.value, heat.value);
  }
};
struct Discharge {
  static constexpr int every = 2;
  void each(Heat& heat, const Charge* charge, Without<Marked>) const {
    heat.value = blend(heat.value, charge != nullptr ? charge->value : 7);
  }
};
struct Radiate {
  void each(Rare& rare, const Heat& heat) const { rare.value = blend(rare.value, heat.value); }
};
struct Copy {
  void each(Heat& heat, const Link& link, Lookup<Heat> heats) const {
    if (const Heat* other = heats.find(link.target)) heat.value = blend(heat.value, other->value);
  }
};
struct Nudge {
  void each(Mut<Heat> heat) const {
    if (heat.read().value % 5 == 0) heat.write().value += 11;
  }
};
struct Follow {
  void each(Changed<Heat>, Charge& charge) const { charge.value = blend(charge.value, 3); }
};
struct Zap {
  void each(const Link& link, const Heat& heat, Effects<Charge> effects) const {
    if (heat.value % 3 == 0) effects.send(link.target, heat.value);
  }
};
struct Mark {
  void each(Entity entity, const Heat& heat, Commands& commands) const {
    if (heat.value % 31 == 0) commands.add(entity, Marked{});
    if (heat.value % 31 == 1) commands.remove<Marked>(entity);
  }
};

struct Decay {
  void each(Rare& rare) const { rare.value = blend(rare.value, 2); }
};
struct Jitter {
  void each(Bulk& bulk, Heat* heat, Random random) const {
    bulk.value = blend(bulk.value, random.u64());
    if (heat != nullptr) heat->value += bulk.value;
  }
};
struct SumHeat : Audit {
  [[nodiscard]] Number each(const Heat& heat) const { return heat.value; }
};
struct SumRare : Audit {
  [[nodiscard]] Number each(const Rare& rare, const Charge& charge) const {
    return rare.value ^ charge.value;
  }
};
struct SumNew : Audit {
  [[nodiscard]] Number each(Entity entity, Added<Rare>) const { return entity.bits(); }
};
/// Its own effects are changes that its next pass must see.
struct Spread {
  void each(Changed<Charge>, const Link& link, Effects<Charge> effects) const {
    effects.send(link.target, 5);
  }
};
struct Sift : Audit {
  static constexpr std::size_t budget = 700;
  Number each(Changed<Heat>, Heat& heat) const { return ++heat.value; }
};
struct Crawl {
  static constexpr std::size_t budget = 1000;
  void each(Charge& charge) const { charge.value = blend(charge.value, 4); }
};
struct Peek {
  void each(Charge& charge, const Link& link, Lookup<Rare> rares) const {
    if (const Rare* rare = rares.find(link.target)) charge.value += rare->value;
  }
};
struct Shout {
  void each(const Heat& heat, Out<Ping> pings, Out<Total> total) const {
    if (heat.value % 97 == 0) pings.emit({heat.value});
    if (heat.value % 7 == 0) total.emit({heat.value});
  }
};
struct Announce {
  void start(Res<const Ledger> ledger, Out<Ping> pings) const { pings.emit({ledger->value}); }
};
struct Listen {
  void each(Charge& charge, In<Ping> pings, Delayed<Total> totals) const {
    if (!pings.empty()) charge.value = blend(charge.value, pings.back().value + pings.size());
    if (!totals.empty()) charge.value ^= totals[0].value;
  }
};
struct Breed {
  void each(Entity entity, const Charge& charge, Commands& commands) const {
    if (charge.value % 53 == 0) commands.destroy(entity);
    if (charge.value % 53 == 1) commands.spawn(Heat{charge.value}, Link{entity});
    if (charge.value % 53 == 2) commands.add(entity, Rare{charge.value}, Heat{1});
    if (charge.value % 53 == 3) commands.remove<Rare>(entity);
  }
};
struct Gust {
  bool start(Res<const Ledger> ledger) {
    strength = blend(strength, ledger->value + 1);
    return strength % 4 != 0;
  }
  void each(Heat& heat) const { heat.value ^= strength; }
  void finish(Res<Ledger> ledger) const { ledger->value += strength; }
  Number strength = 0;
};
struct Tally {
  void each(const Charge& charge, Res<Ledger> ledger) {
    ledger->value = blend(ledger->value, charge.value);
  }
};
struct Turn {
  void finish(Res<Phase> phase, Tick tick) const {
    *phase = tick.count % 3 == 0 ? Phase::night : Phase::day;
  }
};
struct Cool {
  void each(Heat& heat, Res<const Ledger> ledger) const { heat.value -= ledger->value; }
};
struct Dream {
  using Needs = Systems<Cool>;
  void each(Charge& charge, AnyOf<Marked, Link>) const { charge.value *= 3; }
};
/// Writes after its pass what its pass watches.
struct Stir : Audit {
  [[nodiscard]] Number each(Changed<Heat>, const Heat& heat) const { return heat.value; }
  void finish(Number sum, const Query<Heat&, With<Marked>>& marked) const {
    marked.each([sum](Heat& heat) { heat.value += sum; });
  }
};
struct Scan {
  void start(const Query<Changed<Heat>>& changed, Out<Total> total) const {
    total.emit({changed.count()});
  }
};
struct Polish {
  void each(const Link&) const {}
  void finish(const Query<Changed<Charge>, Charge&>& changed) const {
    for (auto [charge] : changed) ++charge.value;
  }
};
struct Glance {
  void each(Charge& charge, Without<Heat>, const Query<Changed<Rare>>& changed) const {
    charge.value = blend(charge.value, changed.count());
  }
};
struct Mimic {
  void each(Mut<Heat> heat, Rare* rare, const Link& link, Lookup<Heat> heats,
            Lookup<Rare> rares) const {
    const Heat* other = heats.find(link.target);
    if (other != nullptr && other->value % 2 == 0) heat.write().value ^= other->value;
    const Rare* other_rare = rares.find(link.target);
    if (rare != nullptr && other_rare != nullptr) rare->value += other_rare->value;
  }
};
struct Remember {
  [[nodiscard]] Number each(Charge& charge) const { return charge.value += last; }
  [[nodiscard]] Number reduce(Number a, Number b) const { return blend(a, b); }
  void finish(Number sum) { last = sum; }
  Number last = 0;
};
struct Arrange {
  static constexpr int every = 3;
  void finish(World& world) const {
    world.sort<Link>([](const Link& link) { return link.target.bits() % 5; });
  }
};

}  // namespace weft::test::catalogue
