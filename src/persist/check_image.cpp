// All that an image must be before anything walks it.
#include <algorithm>
#include <set>

#include "persist/refuse.hpp"
#include "persist/shapes.hpp"
#include "weft/persist/image.hpp"

namespace weft::detail {
namespace {

class ImageChecker {
 public:
  explicit ImageChecker(const Image& image) : image_(image), in_tables_(image.types.size()) {}

  void check() {
    require(image_.clock != 0 && image_.clock >> 62 == 0, "its clock is out of range");
    if (image_.types.size() > max_types) {
      refuse(ErrorKind::limit, "a save cannot have more than ", max_types, " types");
    }
    for (std::size_t i = 0; i < image_.types.size(); ++i) {
      const SavedType& type = image_.types[i];
      require(i == 0 || image_.types[i - 1].name < type.name, "the type ", type.name,
              " is repeated or out of order");
      require(type.shape == none || type.shape < image_.shapes.size(), type.name,
              " has no listed shape");
    }
    check_tables();
    check_slots();
    for (std::uint32_t i = 0; i < image_.types.size(); ++i) check_type(i);
    check_families();
    check_runs(image_.floors, "its floors");
    for (const SlotRun& run : image_.floors) {
      require(run.value <= max_generation, "slot ", run.first, " has too high a generation");
    }
  }

 private:
  struct Place {
    std::uint32_t generation = 0;
    std::uint32_t table = none;  ///< Unless it is dead.
    std::uint32_t mark = 0;
  };

  void check_values(const SavedType& type, const SavedValues& values, std::size_t count) const {
    require(values.count == count, type.name, " has ", values.count, " values for ", count);
    require(count == 0 || type.shape != none, type.name, " has values but no shape");
    std::span bytes(values.bytes);
    if (!has_no_bytes(image_.shapes, type.shape)) {
      for (std::size_t i = 0; i < count; ++i) {
        bytes = bytes.subspan(check_value(image_.shapes, type.shape, bytes));
      }
    }
    require(bytes.empty(), "bytes follow the last value of ", type.name);
  }

  void check_tables() {
    std::set<std::vector<std::uint32_t>> layouts;
    for (const SavedTable& table : image_.tables) {
      require(table.columns.size() == table.types.size(), "a table lacks a column");
      for (std::size_t i = 0; i < table.types.size(); ++i) {
        const std::uint32_t type = table.types[i];
        require(type < image_.types.size() && (i == 0 || table.types[i - 1] < type),
                "a table's components are out of order, or not listed");
        check_values(image_.types[type], table.columns[i], table.entities.size());
        in_tables_[type] = true;
      }
      require(layouts.insert(table.types).second, "two tables have the same components");
    }
  }

  void check_slots() {
    std::size_t count = image_.dead.size();
    for (const SavedTable& table : image_.tables) count += table.entities.size();
    require(count <= none - max_page_rows, "it has too many entity slots");
    places_.resize(count);
    const auto take = [&](Entity entity, std::uint32_t table) {
      require(entity.generation() - 1 < std::uint32_t{max_generation}, "the id ", entity,
              " cannot have been issued");
      require(entity.index() < count, "the id ", entity, " is past the last of ", count,
              " slots, so some slot is neither free nor taken");
      require(places_[entity.index()].generation == 0, "slot ", entity.index(), " is used twice");
      places_[entity.index()] = {entity.generation(), table};
    };
    for (std::uint32_t table = 0; table < image_.tables.size(); ++table) {
      for (const Entity entity : image_.tables[table].entities) take(entity, table);
    }
    for (const Entity last : image_.dead) take(last, none);
  }

  Place& living(Entity entity, std::string_view role) {
    require(entity.index() < places_.size() && places_[entity.index()].table != none &&
                places_[entity.index()].generation == entity.generation(),
            "entity ", entity, " is listed for ", role, " but is not alive");
    return places_[entity.index()];
  }

  /// Gives them all a new mark.
  void mark_distinct(std::span<const Entity> entities, std::string_view role) {
    ++mark_;
    for (const Entity entity : entities) {
      require(std::exchange(living(entity, role).mark, mark_) != mark_, "entity ", entity,
              " is listed twice for ", role);
    }
  }

  void check_runs(std::span<const SlotRun> runs, std::string_view owner) const {
    std::uint64_t end = 0;
    for (const SlotRun& run : runs) {
      require(run.first >= end && run.count != 0, "a run of slots for ", owner,
              " is empty or out of order");
      end = std::uint64_t{run.first} + run.count;
    }
    require(end <= places_.size(), "a run of slots for ", owner, " goes past the last");
  }

  void check_link_ends(const SavedType& type, std::span<const Entity> order,
                       Entity SavedLink::* end) {
    mark_distinct(order, type.name);
    const std::uint32_t listed = mark_++;
    std::size_t used = 0;
    for (const SavedLink& link : type.links) {
      const std::uint32_t mark = std::exchange(living(link.*end, type.name).mark, mark_);
      require(mark >= listed, "entity ", link.*end, " is missing from the order of ", type.name);
      used += mark == listed ? 1 : 0;
    }
    require(used == order.size(), "the order of ", type.name, " has an entity with no link");
  }

  void check_links(const SavedType& type) {
    check_values(type, type.link_values, type.links.size());
    check_link_ends(type, type.link_sources, &SavedLink::source);
    check_link_ends(type, type.link_targets, &SavedLink::target);
    std::vector<SavedLink> sorted = type.links;
    std::ranges::sort(sorted, {},
                      [](SavedLink link) { return std::pair(link.source, link.target); });
    require(std::ranges::adjacent_find(sorted) == sorted.end(), "a link of ", type.name,
            " is listed twice");
  }

  void check_type(std::uint32_t index) {
    const SavedType& type = image_.types[index];
    check_values(type, type.resource, std::min(type.resource.count, 1U));
    check_values(type, type.input, type.input.count);
    check_values(type, type.last_events, type.last_events.count);
    require(type.own_input <= type.input.count, "the events of ", type.name, " are miscounted");
    check_links(type);

    require(type.owners.empty() || !in_tables_[index], type.name, " is sparse and in tables");
    check_values(type, type.values, type.owners.size());
    mark_distinct(type.owners, type.name);
    check_runs(type.stamps, type.name);
    check_runs(type.seen, type.name);
    require(type.tracked ? type.seen.empty() : type.stamps.empty(), type.name,
            " has stamps that it cannot have");
    for (const SlotRun& run : type.stamps) {
      for (const Place& place : std::span(places_).subspan(run.first, run.count)) {
        require(place.mark == mark_ ||
                    (place.table != none &&
                     std::ranges::binary_search(image_.tables[place.table].types, index)),
                "a slot from ", run.first, " on has a stamp for no ", type.name);
      }
    }
  }

  void check_families() {
    if (image_.families.empty()) return;
    std::vector<std::uint32_t> parents(places_.size(), none);
    std::uint64_t next = 0;
    for (const SavedFamily& family : image_.families) {
      living(family.parent, "a parent");
      require(family.parent.index() >= next && !family.children.empty(), "the parent ",
              family.parent, " is repeated, out of order, or has no children");
      next = family.parent.index() + 1;
      for (const Entity child : family.children) {
        living(child, "a child");
        require(std::exchange(parents[child.index()], family.parent.index()) == none, "entity ",
                child, " has two parents");
      }
    }
    // Each walk upward has a mark of its own, and ends where an earlier one has been.
    std::vector<std::uint32_t> walks(places_.size(), none);
    for (std::uint32_t start = 0; start < places_.size(); ++start) {
      std::uint32_t slot = start;
      for (; slot != none && walks[slot] == none; slot = parents[slot]) walks[slot] = start;
      if (slot == none || walks[slot] != start) continue;
      require(false, "entity ", make_entity(slot, places_[slot].generation),
              " is its own ancestor");
    }
  }

  const Image& image_;
  std::vector<bool> in_tables_;
  std::vector<Place> places_;
  std::uint32_t mark_ = 0;
};

}  // namespace

void check(Image& image) {
  measure(image.shapes);
  ImageChecker(image).check();
}

}  // namespace weft::detail
