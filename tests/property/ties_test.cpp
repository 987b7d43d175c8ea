// Random changes to parents, links, keys and copies, on a world and on a naive model.

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <utility>
#include <vector>
#include <weft/weft.hpp>

#include "property/steps.hpp"
#include "property/ties_model.hpp"
#include "support/layouts.hpp"

namespace weft::test {
namespace {

struct Weight {
  int own = 0;
  int total = 0;
};
WEFT_REFLECT(Weight, own, total);
struct Pointer {
  Entity to;
};
WEFT_REFLECT(Pointer, to);
struct Colour {
  int value = 0;
};
struct Ticket {
  int value = 0;
};
struct Vital {};

}  // namespace
}  // namespace weft::test

template <>
struct weft::Traits<weft::test::Weight> {
  static constexpr auto storage = Storage::lanes;
};
template <>
struct weft::Traits<weft::test::Colour> {
  static constexpr auto index = Index::shared;
};
template <>
struct weft::Traits<weft::test::Ticket> {
  static constexpr auto storage = Storage::sparse;
  static constexpr auto index = Index::unique;
};
template <>
struct weft::Traits<weft::test::Vital> {
  static constexpr auto on_target_death = TargetDeath::destroy_source;
};

namespace weft::test {
namespace {

constexpr int colours = 3;
constexpr int tickets = 6;

template <class Key, class Source>
std::optional<int> key_in(const Source& source, Entity entity) {
  const Key* key = source.template find<Key>(entity);
  return key == nullptr ? std::nullopt : std::optional(key->value);
}

template <class R, class Source>
void check_links(const Source& source, const TiesModel& model, bool vital) {
  std::map<Entity, Entities> targets;
  std::map<Entity, Entities> sources;
  for (const TiesModel::Bond& bond : model.bonds) {
    if (bond.vital != vital) continue;
    targets[bond.source].push_back(bond.target);
    sources[bond.target].push_back(bond.source);
    RC_ASSERT(vital ||
              source.template find_link<Tracked>(bond.source, bond.target)->value() == bond.data);
  }
  const auto ends = [](const auto& links) { return Entities(links.begin(), links.end()); };
  for (const auto& [entity, member] : model.members) {
    RC_ASSERT(ends(source.template targets<R>(entity)) == targets[entity]);
    RC_ASSERT(ends(source.template sources<R>(entity)) == sources[entity]);
  }
}

template <class Source>
void check_ties(const Source& source, const TiesModel& model) {
  source.validate();
  RC_ASSERT(source.size() == model.members.size());
  std::map<int, Entities> by_colour;
  std::size_t visible = 0;
  for (const auto& [entity, member] : model.members) {
    RC_ASSERT(source.parent(entity) == member.parent && source.children(entity) == member.children);
    RC_ASSERT(source.template value<Weight>(entity).own == member.weight);
    RC_ASSERT(source.template get<Pointer>(entity).to == member.pointer);
    RC_ASSERT(key_in<Colour>(source, entity) == member.colour &&
              key_in<Ticket>(source, entity) == member.ticket);
    RC_ASSERT(source.template has<Prefab>(entity) == member.prefab);
    by_colour[member.colour.value_or(-1)].push_back(entity);
    visible += member.prefab || member.disabled ? 0U : 1U;
  }
  RC_ASSERT(source.template count<Weight>() == visible);
  for (int key = 0; key < tickets; ++key) {
    RC_ASSERT(source.entities_with(Colour{key}) == by_colour[key]);
    RC_ASSERT(source.entity_with(Ticket{key}) == model.holder_of(key));
  }
  check_links<Tracked>(source, model, false);
  check_links<Vital>(source, model, true);
}

struct SumWeights {
  void each(Weight& weight, Parent<Weight> parent, const Prefab*, const Disabled*) const {
    weight.total = weight.own + (parent.get() == nullptr ? 0 : parent.get()->total);
  }
};

/// The order of the passes that depend on ties, which a twin must share.
Entities orders_in(const World& world) {
  Entities all = visited<Parent<Weight>>(world);
  for (const Entities& more : {visited<Targets<Tracked>>(world), visited<Sources<Vital>>(world)}) {
    all.insert(all.end(), more.begin(), more.end());
  }
  return all;
}

template <class Change>
bool is_refused(const Change& change) {
  try {
    change();
  } catch (const Error&) {
    return true;
  }
  return false;
}

class TiesGame {
 public:
  static constexpr std::size_t actions = 24;

  /// The twin makes the same changes, but is never compacted, nor aborted.
  explicit TiesGame(bool churned)
      : shared_(churned ? churned_world() : World()), twin_(churned ? churned_world() : World()) {}

  void play(const std::vector<Step>& steps) {
    for (const Step& step : steps) {
      auto tx = shared_.begin<FullAccess>();
      if (step.player == 0) {
        TiesModel scratch = model_;
        change(tx.world(), scratch, step, false);
        tx.abort();
      } else {
        TiesModel other = model_;
        change(twin_, other, step, true);
        change(tx.world(), model_, step, false);
        if (step.player == 1) tx.compact();
        if (step.player == 2) versions_.push_back({tx.snapshot(), twin_.snapshot(), model_});
        tx.commit();
      }
      const auto after = shared_.begin<FullAccess>();
      check_ties(std::as_const(after.world()), model_);
      RC_ASSERT(orders_in(after.world()) == orders_in(twin_));
    }
    check_ties(std::as_const(twin_), model_);
    for (const Version& version : versions_) check_ties(version.snapshot, version.model);
  }

 private:
  struct Version {
    Snapshot snapshot;
    Snapshot twin;
    TiesModel model;
  };

  static Entity pick(const TiesModel& model, std::size_t number) {
    return std::next(model.members.begin(),
                     static_cast<std::ptrdiff_t>(number % model.members.size()))
        ->first;
  }

  static void copy(World& world, TiesModel& model, Entity top, std::size_t kind) {
    const Entities originals = model.subtree(top);
    const Entity made = kind == 0   ? world.clone(top)
                        : kind == 1 ? world.make_prefab(top)
                                    : world.instantiate(top, Weight{7});
    std::map<Entity, Entity> copies = {{top, made}};
    for (const Entity original : originals) {
      const Entities children = world.children(copies.at(original));
      RC_ASSERT(children.size() == model.members.at(original).children.size());
      for (std::size_t i = 0; i < children.size(); ++i)
        copies[model.members.at(original).children[i]] = children[i];
    }
    model.copy(model, copies, false);
    for (const auto& [original, each] : copies) {
      if (kind != 0) model.members.at(each).prefab = kind == 1;
    }
    if (kind == 2) model.members.at(made).weight = 7;
  }

  static void merge(World& world, TiesModel& model, const Snapshot& snapshot,
                    const TiesModel& source) {
    const bool clash = std::ranges::any_of(source.members, [&](const auto& entry) {
      return entry.second.ticket && model.holder_of(*entry.second.ticket);
    });
    EntityMap copies;
    RC_ASSERT(is_refused([&] { copies = world.merge(snapshot); }) == clash);
    if (!clash) model.copy(source, {copies.begin(), copies.end()}, true);
  }

  static void sum_weights(World& world, const TiesModel& model) {
    Schedule<SumWeights>().run(world);
    for (const auto& [entity, member] : model.members) {
      const int above = member.parent ? world.value<Weight>(member.parent).total : 0;
      RC_ASSERT(world.value<Weight>(entity).total == member.weight + above);
    }
  }

  void use_version(World& world, TiesModel& model, const Step& step, bool twin) const {
    if (versions_.empty()) return;
    const Version& version = versions_[step.target % versions_.size()];
    const Snapshot& snapshot = twin || step.choice % 4 < 2 ? version.twin : version.snapshot;
    if (step.choice % 2 == 0) {
      world.restore(snapshot);
      model = version.model;
    } else if (model.members.size() < 60) {
      merge(world, model, snapshot, version.model);
    }
  }

  static void change_keys(World& world, TiesModel& model, Entity entity, std::size_t choice) {
    TiesModel::Member& member = model.members.at(entity);
    const int key = static_cast<int>(choice / 4) % tickets;
    if (choice % 4 == 0) {
      world.remove<Colour, Ticket>(entity);
      member.colour = member.ticket = std::nullopt;
    } else if (choice % 4 != 1) {
      world.add(entity, Colour{key % colours});
      member.colour = key % colours;
    } else if (const Entity holder = model.holder_of(key); holder && holder != entity) {
      RC_ASSERT(is_refused([&] { world.add(entity, Colour{0}, Ticket{key}); }));
    } else {
      world.add(entity, Ticket{key});
      member.ticket = key;
    }
  }

  void change(World& world, TiesModel& model, const Step& step, bool twin) const {
    if (step.action < 5 || model.members.empty()) {
      const Entity pointer = model.members.empty() ? Entity() : pick(model, step.target);
      TiesModel::Member& member =
          model.members[world.spawn(Weight{step.value()}, Pointer{pointer})];
      member.weight = step.value();
      member.pointer = pointer;
      return;
    }
    const Entity entity = pick(model, step.target);
    const Entity other = pick(model, step.target / 97 + step.choice);
    if (step.action < 10) {
      const Entity parent = step.choice % 8 == 0 ? Entity() : other;
      RC_ASSERT(is_refused([&] { world.set_parent(entity, parent); }) !=
                model.set_parent(entity, parent));
    } else if (step.action < 13) {
      world.link(entity, other, Tracked(step.value()));
      model.link({entity, other, false, step.value()});
    } else if (step.action == 13) {
      world.link<Vital>(entity, other);
      model.link({entity, other, true, 0});
    } else if (step.action == 14 && !model.bonds.empty()) {
      const TiesModel::Bond bond = model.bonds[step.target % model.bonds.size()];
      RC_ASSERT((bond.vital ? world.unlink<Vital>(bond.source, bond.target)
                            : world.unlink<Tracked>(bond.source, bond.target)));
      model.bonds.erase(model.find_bond(bond.source, bond.target, bond.vital));
    } else if (step.action < 18) {
      change_keys(world, model, entity, step.choice);
    } else if (step.action == 18) {
      world.destroy(entity);
      model.destroy(entity);
    } else if (step.action == 19 && step.choice % 4 == 0) {
      for (const Entity doomed : visited<With<Colour>>(world)) model.destroy(doomed);
      world.destroy_all<Colour>();
    } else if (step.action == 19) {
      world.add<Disabled>(entity);
      model.members.at(entity).disabled = true;
    } else if (step.action < 22) {
      copy(world, model, entity, step.choice % 3);
    } else if (step.action == 22) {
      use_version(world, model, step, twin);
    } else {
      sum_weights(world, model);
    }
  }

  SharedWorld shared_;
  World twin_;
  TiesModel model_;
  std::vector<Version> versions_;
};

TEST(TiesModel, AFreshWorldFollowsIt) {
  expect_property(60, 200, [] { TiesGame(false).play(random_steps(TiesGame::actions)); });
}

TEST(TiesModel, AChurnedWorldFollowsIt) {
  expect_property(12, 200, [] { TiesGame(true).play(random_steps(TiesGame::actions)); });
}

}  // namespace
}  // namespace weft::test
