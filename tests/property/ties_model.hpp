#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <vector>
#include <weft/weft.hpp>

namespace weft::test {

/// What the hierarchy, links, indexes and copies mean, written with no regard for speed. It is told
/// each new id.
struct TiesModel {
  struct Member {
    int weight = 0;
    Entity pointer;
    std::optional<int> colour;  ///< A shared key.
    std::optional<int> ticket;  ///< A unique key.
    bool prefab = false;
    bool disabled = false;
    Entity parent;
    std::vector<Entity> children;
  };
  struct Bond {
    Entity source;
    Entity target;
    bool vital;  ///< The source dies with the target.
    int data;
  };

  [[nodiscard]] bool alive(Entity entity) const { return members.contains(entity); }

  /// Parents first.
  [[nodiscard]] std::vector<Entity> subtree(Entity top) const {
    std::vector<Entity> all = {top};
    for (const Entity child : members.at(top).children) {
      for (const Entity below : subtree(child)) all.push_back(below);
    }
    return all;
  }

  /// False if it would make a cycle.
  bool set_parent(Entity child, Entity parent) {
    if (std::ranges::count(subtree(child), parent) != 0) return false;
    const Entity old = std::exchange(members.at(child).parent, parent);
    if (old != parent && old) std::erase(members.at(old).children, child);
    if (old != parent && parent) members.at(parent).children.push_back(child);
    return true;
  }

  auto find_bond(Entity source, Entity target, bool vital) {
    return std::ranges::find_if(bonds, [&](const Bond& bond) {
      return bond.source == source && bond.target == target && bond.vital == vital;
    });
  }

  void link(const Bond& bond) {
    const auto found = find_bond(bond.source, bond.target, bond.vital);
    if (found == bonds.end()) {
      bonds.push_back(bond);
    } else {
      *found = bond;
    }
  }

  void destroy(Entity entity) {
    if (!alive(entity)) return;
    set_parent(entity, {});
    std::vector<Entity> doomed = members.at(entity).children;
    for (const Entity child : doomed) members.at(child).parent = {};
    for (const Bond& bond : bonds) {
      if (bond.vital && bond.target == entity) doomed.push_back(bond.source);
    }
    std::erase_if(bonds,
                  [&](const Bond& bond) { return bond.source == entity || bond.target == entity; });
    members.erase(entity);
    for (const Entity next : doomed) destroy(next);
  }

  [[nodiscard]] Entity holder_of(int ticket) const {
    for (const auto& [entity, member] : members) {
      if (member.ticket == ticket) return entity;
    }
    return {};
  }

  /// `copies` has the new id of each of `source`'s entities that is copied.
  // NOLINTNEXTLINE(performance-unnecessary-value-param): it may be this one.
  void copy(const TiesModel source, const std::map<Entity, Entity>& copies, bool merging) {
    const auto inside = [&](Entity entity) {
      return copies.contains(entity) ? copies.at(entity) : Entity();
    };
    const auto mapped = [&](Entity entity) {
      return merging || inside(entity) ? inside(entity) : entity;
    };
    for (const auto& [original, made] : copies) {
      Member& member = members[made] = source.members.at(original);
      member.pointer = mapped(member.pointer);
      member.parent = inside(member.parent);
      for (Entity& child : member.children) child = inside(child);
      if (!merging) member.ticket.reset();
    }
    for (const Bond& bond : source.bonds) {
      if (inside(bond.source))
        link({inside(bond.source), mapped(bond.target), bond.vital, bond.data});
    }
  }

  std::map<Entity, Member> members;
  std::vector<Bond> bonds;  ///< Oldest first.
};

}  // namespace weft::test
