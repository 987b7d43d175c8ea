#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>
#include <weft/weft.hpp>

namespace weft::test {

/// The component types of the model. Those up to `tag` live in tables.
enum class Kind : std::uint8_t {
  number,
  plain,
  large,
  tag,
  sparse,
  sparse_plain,
  sparse_tag,
  unversioned
};

using Values = std::map<Kind, int>;

/// What a world means, written with no regard for speed. It is told each new id, and predicts
/// everything else.
struct WorldModel {
  struct Table {
    std::set<Kind> kinds;
    std::vector<Entity> rows;
  };

  void spawn(Entity entity, const Values& values) {
    entities[entity] = values;
    issued.insert(entity);
    rows_for(values).push_back(entity);
  }

  bool add(Entity entity, Values values) {
    if (!entities.contains(entity)) {
      return false;
    }
    values.insert(entities[entity].begin(), entities[entity].end());
    become(entity, values);
    return true;
  }

  bool remove(Entity entity, const std::set<Kind>& kinds) {
    if (!entities.contains(entity)) {
      return false;
    }
    Values values = entities[entity];
    std::erase_if(values, [&kinds](const auto& entry) { return kinds.contains(entry.first); });
    become(entity, values);
    return true;
  }

  bool destroy(Entity entity) {
    if (!entities.contains(entity)) {
      return false;
    }
    leave_table(entity);
    entities.erase(entity);
    return true;
  }

  [[nodiscard]] WorldModel snapshot() const {
    WorldModel copy = *this;
    for (auto& [entity, values] : copy.entities) {
      values.erase(Kind::unversioned);
    }
    return copy;
  }

  void restore(WorldModel version, Ids ids) {
    for (const auto& [entity, values] : entities) {
      if (values.contains(Kind::unversioned) && version.entities.contains(entity)) {
        version.entities[entity][Kind::unversioned] = values.at(Kind::unversioned);
      }
    }
    if (ids == Ids::fresh) {
      version.issued.insert(issued.begin(), issued.end());
    }
    *this = std::move(version);
  }

  /// The entities that have `kind`, table by table and row by row.
  [[nodiscard]] std::vector<Entity> in_order(Kind kind) const {
    std::vector<Entity> order;
    for (const Table& table : tables) {
      for (const Entity entity : table.rows) {
        if (entities.at(entity).contains(kind)) {
          order.push_back(entity);
        }
      }
    }
    return order;
  }

  std::map<Entity, Values> entities;
  std::vector<Table> tables;
  std::optional<int> resource;
  /// The ids that a spawn must not give.
  std::set<Entity> issued;

 private:
  static std::set<Kind> table_kinds(const Values& values) {
    std::set<Kind> kinds;
    for (const auto& [kind, value] : values) {
      if (kind <= Kind::tag) {
        kinds.insert(kind);
      }
    }
    return kinds;
  }

  std::vector<Entity>& rows_for(const Values& values) {
    const std::set<Kind> kinds = table_kinds(values);
    const auto found = std::ranges::find(tables, kinds, &Table::kinds);
    if (found != tables.end()) {
      return found->rows;
    }
    tables.push_back({.kinds = kinds, .rows = {}});
    return tables.back().rows;
  }

  void leave_table(Entity entity) {
    std::vector<Entity>& rows = rows_for(entities[entity]);
    *std::ranges::find(rows, entity) = rows.back();
    rows.pop_back();
  }

  void become(Entity entity, const Values& values) {
    if (table_kinds(values) != table_kinds(entities[entity])) {
      leave_table(entity);
      rows_for(values).push_back(entity);
    }
    entities[entity] = values;
  }
};

}  // namespace weft::test
