// Random operations run on a world and on a naive model, which must agree after every step.

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <cstddef>
#include <deque>
#include <iterator>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>
#include <weft/weft.hpp>

#include "property/steps.hpp"
#include "property/world_components.hpp"
#include "property/world_model.hpp"
#include "support/layouts.hpp"

namespace weft::test {
namespace {

template <class Source>
void check(const Source& source, const WorldModel& model) {
  RC_ASSERT(source.size() == model.entities.size());
  std::vector<Entity> sparse;
  for (const auto& [entity, values] : model.entities) {
    if (!source.alive(entity) || values_in(source, entity) != values) {
      RC_FAIL("entity " + std::to_string(entity.bits()) + " differs from the model");
    }
    if (values.contains(Kind::sparse)) {
      sparse.push_back(entity);
    }
  }
  RC_ASSERT(std::ranges::none_of(model.issued, [&](Entity entity) {
    return source.alive(entity) != model.entities.contains(entity);
  }));
  RC_ASSERT(visited<const Large&>(source) == model.in_order(Kind::large));
  RC_ASSERT(visited<const Plain&>(source) == model.in_order(Kind::plain));
  RC_ASSERT(visited<With<Tag>>(source) == model.in_order(Kind::tag));

  Entities numbered = model.in_order(Kind::number);
  RC_ASSERT(visited<const Tracked&>(source) == numbered);
  std::erase_if(numbered, [&model](Entity entity) {
    const Values& values = model.entities.at(entity);
    return !values.contains(Kind::sparse) || values.contains(Kind::sparse_tag);
  });
  RC_ASSERT((visited<const SparseTracked&, const Tracked&, Without<SparseTag>>(source)) ==
            numbered);

  Entities unordered = visited<const SparseTracked&>(source);
  std::ranges::sort(unordered);
  RC_ASSERT(unordered == sparse);
  const Tracked* resource = source.template find_resource<Tracked>();
  RC_ASSERT((resource != nullptr ? resource->value() : -1) == model.resource.value_or(-1));
}

struct Version {
  Snapshot snapshot;
  Snapshot twin;
  WorldModel model;
};

/// The twin takes the plainest route to each result, with no commands, batches or compaction. It
/// tells the model the ids, which the world must then issue too.
struct Player {
  World world;
  World twin;
  WorldModel model;

  /// Half the choices land among the newest ids; some are dead.
  [[nodiscard]] Entity pick(std::size_t target) const {
    const std::size_t count = model.issued.size();
    if (count == 0) {
      return {};
    }
    const std::size_t range = target % 2 == 0 ? count : std::min<std::size_t>(count, 12);
    return *std::next(model.issued.rbegin(), static_cast<std::ptrdiff_t>(target / 2 % range));
  }

  template <class Bundle>
  void expect_spawn(const Bundle& bundle) {
    const Entity entity = twin.spawn(bundle);
    RC_ASSERT(entity != Entity{} && !model.issued.contains(entity));
    model.spawn(entity, values_of(bundle));
  }

  /// Makes one structural change through `target`: the world, or commands for it.
  template <class Target>
  void change(Target& target, const Step& step) {
    const Entity entity = pick(step.target);
    with_bundle(step.choice, step.value(), [&](const auto& bundle) {
      std::set<Kind> kinds;
      for (const auto& [kind, value] : values_of(bundle)) {
        kinds.insert(kind);
      }
      bool agreed = true;
      if (step.action % 4 == 0) {
        target.spawn(bundle);
        expect_spawn(bundle);
      } else if (step.action % 4 == 1) {
        target.add(entity, bundle);
        agreed = twin.add(entity, bundle) == model.add(entity, values_of(bundle));
      } else if (step.action % 4 == 2) {
        remove_bundle(target, entity, bundle);
        agreed = remove_bundle(twin, entity, bundle) == model.remove(entity, kinds);
      } else {
        target.destroy(entity);
        agreed = twin.destroy(entity) == model.destroy(entity);
      }
      RC_ASSERT(agreed);
    });
  }

  void change_by_commands(Step step) {
    std::size_t rows = 0;
    world.each([&](const Tracked&, Commands& commands) {
      if (rows++ < 8) {
        step.action = step.action * 7 / 4 + step.choice;
        step.choice = step.choice / 2 + rows;
        step.target += rows % 3;
        change(commands, step);
      }
    });
  }

  template <class Bundle>
  void spawn_many(std::size_t count, const Bundle& bundle) {
    world.spawn_many(count, [&bundle](std::size_t) { return bundle; });
    for (std::size_t number = 0; number < count; ++number) {
      expect_spawn(bundle);
    }
  }

  void destroy_all() {
    std::size_t count = 0;
    for (const Entity entity : model.in_order(Kind::large)) {
      if (!model.entities.at(entity).contains(Kind::tag)) {
        model.destroy(entity);
        ++count;
      }
    }
    twin.destroy_all<Large, Without<Tag>>();
    RC_ASSERT((world.destroy_all<Large, Without<Tag>>()) == count);
  }

  template <class Part>
  void write(Entity entity, int value) {
    if (Part* part = world.find<Part>(entity)) {
      part->set(value);
      twin.get<Part>(entity).set(value);
      model.entities.at(entity).at(entry(*part).first) = value;
    }
  }

  void write_in_a_pass() {
    const auto bump = [](SparseTracked& sparse, Large* large, Without<Tag>) {
      sparse.set(sparse.value() + 1);
      if (large != nullptr) {
        large->value = sparse.value();
      }
    };
    world.each(bump);
    twin.each(bump);
    for (auto& [entity, values] : model.entities) {
      if (values.contains(Kind::sparse) && !values.contains(Kind::tag)) {
        ++values[Kind::sparse];
        if (values.contains(Kind::large)) {
          values[Kind::large] = values[Kind::sparse];
        }
      }
    }
  }

  void change_resource(const Step& step) {
    for (World* each : {&world, &twin}) {
      if (step.choice % 3 == 0) {
        each->remove_resource<Tracked>();
      } else if (step.choice % 3 == 1 && model.resource) {
        each->resource<Tracked>().set(step.value());
      } else {
        each->set_resource(Tracked(step.value()));
      }
    }
    model.resource = step.choice % 3 == 0 ? std::nullopt : std::optional(step.value());
  }

  void restore(const Version& version, Ids ids, bool from_unrelated_world) {
    world.restore(from_unrelated_world ? version.twin : version.snapshot, ids);
    twin.restore(version.twin, ids);
    model.restore(version.model, ids);
  }
};

class Game {
 public:
  static constexpr std::size_t actions = 24;

  Game(bool churned, std::size_t crowd) {
    players_.push_back({.world = churned ? churned_world() : World(),
                        .twin = churned ? churned_world() : World(),
                        .model = {}});
    players_[0].spawn_many(crowd, std::tuple(SparseTracked(1), Tracked(2)));
  }

  void play(const std::vector<Step>& steps) {
    for (const Step& step : steps) {
      Player& player = players_[step.player % players_.size()];
      act(player, step);
      player.world.validate();
      check(player.world, player.model);
      RC_ASSERT(visited<With<SparseTracked>>(player.world) ==
                visited<With<SparseTracked>>(player.twin));
    }
    for (const Player& player : players_) {
      player.world.validate();
      check(player.world, player.model);
    }
    players_.clear();
    for (const Version& version : versions_) {
      check(version.snapshot, version.model);
    }
  }

 private:
  void act(Player& player, const Step& step) {
    switch (step.action) {
      case 0:
        return with_bundle(step.choice, step.value(), [&](const auto& bundle) {
          player.spawn_many(step.target % 12, bundle);
        });
      case 1:
        return player.change_by_commands(step);
      case 2:
        return player.write<Tracked>(player.pick(step.target), step.value());
      case 3:
        return player.write<SparseTracked>(player.pick(step.target), step.value());
      case 4:
        return player.write_in_a_pass();
      case 5:
        return step.choice % 2 == 0 ? player.destroy_all() : player.change_resource(step);
      case 6:
        return player.world.compact();
      case 7:
      case 8:
        return versions_.push_back({.snapshot = player.world.snapshot(),
                                    .twin = player.twin.snapshot(),
                                    .model = player.model.snapshot()});
      case 9:
      case 10:
      case 11:
        return use_version(player, step);
      default:
        return player.change(player.world, step);
    }
  }

  void use_version(Player& player, const Step& step) {
    if (versions_.empty()) {
      return;
    }
    const auto version =
        versions_.begin() + static_cast<std::ptrdiff_t>(step.target % versions_.size());
    check(version->snapshot, version->model);
    const std::size_t choice = step.choice % 8;
    if (choice < 6) {
      player.restore(*version, choice % 2 == 0 ? Ids::exact : Ids::fresh, choice >= 4);
    } else if (choice == 6 && players_.size() < 3) {
      players_.push_back({.world = World(version->snapshot),
                          .twin = World(version->twin),
                          .model = version->model});
    }
    if (step.action == 11) {
      versions_.erase(version);
    }
  }

  std::deque<Player> players_;
  std::vector<Version> versions_;
};

TEST(WorldModel, AFreshWorldFollowsIt) {
  expect_property(80, 150, [] { Game(false, 0).play(random_steps(Game::actions)); });
}

TEST(WorldModel, AChurnedWorldFollowsIt) {
  expect_property(20, 150, [] { Game(true, 0).play(random_steps(Game::actions)); });
}

TEST(WorldModel, AWorldAtTheEdgeOfAPageFollowsIt) {
  expect_property(3, 40, [] { Game(false, 4095).play(random_steps(Game::actions)); });
}

}  // namespace
}  // namespace weft::test
