// What a survey finds by slot: the free list, floors, stamps, and the records of systems.
#include <algorithm>

#include "persist/survey.hpp"

namespace weft::detail {
namespace {

bool is_spent(const Slot& slot) noexcept { return slot.generation == ~max_generation; }

Entity last_id_of(const State& state, std::uint32_t index) noexcept {
  return make_entity(index, static_cast<std::uint32_t>(~slot_at(state, index).generation));
}

std::vector<Entity> all_dead(const State& state) {
  std::vector<Entity> dead;
  dead.reserve(state.slot_count - state.alive);
  for (std::uint32_t index = state.free_slot; index != none;
       index = slot_at(state, index).location) {
    if (!is_spent(slot_at(state, index))) dead.push_back(last_id_of(state, index));
  }
  for (std::uint32_t index = 0; dead.size() < state.slot_count - state.alive; ++index) {
    if (is_spent(slot_at(state, index))) dead.push_back(last_id_of(state, index));
  }
  return dead;
}

/// Calls `visit(slot)` for each slot in the pages that two maps by slot do not share.
template <class Visit>
void for_each_unshared_slot(const PageMap& a, const PageMap& b, std::uint32_t bits,
                            std::uint32_t end, const Visit& visit) {
  for_each_unshared_page(a, b, [&](std::uint32_t page) {
    const std::uint64_t last = std::min<std::uint64_t>(end, (page + std::uint64_t{1}) << bits);
    for (std::uint32_t slot = page << bits; slot < last; ++slot) visit(slot);
  });
}

}  // namespace

// The two free lists end alike, from after the last slot in each that differs.
void Survey::survey_dead() {
  const auto differs = [&](std::uint32_t index) {
    return index >= std::min(a_.slot_count, b_.slot_count) ||
           slot_at(a_, index).generation != slot_at(b_, index).generation ||
           slot_at(a_, index).location != slot_at(b_, index).location;
  };
  bool whole = !outline_.is_delta;
  const auto front_of = [&](const State& state, std::vector<Entity>& front) {
    std::uint32_t differing = 0;
    for_each_unshared_slot(a_.slots, b_.slots, row_bits, state.slot_count,
                           [&](std::uint32_t index) {
                             if (slot_at(state, index).generation > 0 || !differs(index)) return;
                             whole = whole || is_spent(slot_at(state, index));
                             ++differing;
                           });
    std::uint32_t index = state.free_slot;
    for (; !whole && index != none; index = slot_at(state, index).location) {
      if (is_spent(slot_at(state, index))) continue;
      if (differing == 0) break;
      differing -= differs(index) ? 1U : 0U;
      front.push_back(last_id_of(state, index));
    }
    return index;
  };
  std::vector<Entity> reused;
  if (!whole && front_of(a_, reused) == front_of(b_, outline_.dead) && !whole) {
    outline_.reopened = static_cast<std::uint32_t>(reused.size());
  } else {
    outline_.reopened = none;
    outline_.dead = all_dead(b_);
  }
}

void Survey::survey_floors() {
  for_each_unshared_slot(a_.floors, b_.floors, slot_page_bits,
                         std::max(a_.slot_count, b_.slot_count), [&](std::uint32_t slot) {
                           const std::uint32_t floor = position_in(b_.floors, slot);
                           if (floor == position_in(a_.floors, slot)) return;
                           extend_runs(outline_.floors, {slot, 1, floor});
                         });
}

void Survey::survey_stamps(Subject& subject) {
  // Until a tick lets a type take what a load left for it, all its values are as new as can be.
  const auto stamp_in = [](const State& state, const Store& store, std::uint32_t slot,
                           Stamp& stamp) {
    if (store.type == nullptr || !find_stamp(state, store, slot, stamp)) return false;
    if (!store.tracked) stamp = {state.clock, state.clock};
    return true;
  };
  const bool comparable = subject.a->tracked && subject.b->tracked;
  const auto compare = [&](std::uint32_t slot) {
    Stamp old;
    Stamp now;
    if (!stamp_in(b_, *subject.b, slot, now)) return;
    // The slot of an entity that gains a component may have the stamp of one that had it.
    if (comparable ? stamp_in(a_, *subject.a, slot, old) && old == now &&
                         entity_at(a_, slot) == entity_at(b_, slot)
                   : !outline_.is_delta && now == Stamp()) {
      return;
    }
    extend_runs(subject.outline.stamps, {slot, 1, now.changed, now.added});
  };

  std::size_t count = 0;
  for (const std::span entities : subject.restamped) count += entities.size();
  if (count > b_.slot_count / 16 || (outline_.is_delta && !comparable)) {
    for (std::uint32_t slot = 0; slot < b_.slot_count; ++slot) compare(slot);
    return;
  }
  std::vector<std::uint32_t> slots;
  for (const std::span entities : subject.restamped) {
    for (const Entity entity : entities) slots.push_back(entity.index());
  }
  if (comparable) {
    for_each_unshared_slot(subject.a->row_stamps, subject.b->row_stamps, slot_page_bits,
                           b_.slot_count, [&](std::uint32_t slot) { slots.push_back(slot); });
  }
  std::ranges::sort(slots);
  std::for_each(slots.begin(), std::unique(slots.begin(), slots.end()), compare);
}

void Survey::survey_seen(Subject& subject) {
  const auto pages_of = [](const Store& store) -> const PageMap& {
    return store.tracked ? no_pages : store.row_stamps;
  };
  const PageMap* old_pages = &pages_of(*subject.a);
  OutlinedType& type = subject.outline;
  if (subject.unmet_a != nullptr && subject.unmet_b != nullptr &&
      subject.unmet_a->seen == subject.unmet_b->seen) {
    return;
  }
  if ((subject.unmet_a != nullptr && !subject.unmet_a->seen.empty()) ||
      (subject.unmet_b != nullptr && old_pages->pages != nullptr)) {
    type.forgets_seen = true;
    old_pages = &no_pages;
  }
  if (subject.unmet_b != nullptr) {
    const std::vector<std::uint64_t>& seen = subject.unmet_b->seen;
    for (std::uint32_t slot = 0; slot < seen.size(); ++slot) {
      if (seen[slot] != 0) extend_runs(type.seen, {slot, 1, seen[slot]});
    }
    return;
  }
  for_each_unshared_slot(*old_pages, pages_of(*subject.b), slot_page_bits,
                         std::max(a_.slot_count, b_.slot_count), [&](std::uint32_t slot) {
                           const std::uint64_t now = seen_at(*subject.b, slot);
                           const std::uint64_t old =
                               old_pages == &no_pages ? 0 : seen_at(*subject.a, slot);
                           if (now != old) extend_runs(type.seen, {slot, 1, now});
                         });
}

void Survey::survey_record(Subject& subject) {
  const auto record_of = [](const Store& store, const UnmetType* unmet) {
    return unmet != nullptr ? std::pair(unmet->system, unmet->tracked || store.tracked)
                            : std::pair(store.system, store.tracked);
  };
  OutlinedType& type = subject.outline;
  const auto now = record_of(*subject.b, subject.unmet_b);
  std::tie(type.system, type.tracked) = now;
  if (type.tracked) {
    survey_stamps(subject);
  } else {
    survey_seen(subject);
  }
  if (now != record_of(*subject.a, subject.unmet_a) || type.forgets_seen || !type.stamps.empty() ||
      !type.seen.empty()) {
    type.roles |= saved_record;
  }
}

}  // namespace weft::detail
