// Where two images differ. Types and fields are matched by name, so their schemas may differ too.
#include "weft/persist/difference.hpp"

#include <algorithm>
#include <map>

#include "persist/entity_cells.hpp"
#include "persist/outline.hpp"
#include "persist/refuse.hpp"
#include "persist/value_difference.hpp"

namespace weft {
namespace detail {
namespace {

constexpr std::string_view absent_text = "absent";

std::string text_of(Entity entity) { return joined(entity); }
std::string text_of(const std::string& text) { return text; }
std::string text_of(const SavedLink& link) { return joined(link.source, " to ", link.target); }
std::string text_of(const SlotRun& run) {
  return joined(run.count, " slots from ", run.first, " with ", run.value, "/", run.added);
}

class Comparison {
 public:
  Comparison(const Image& a, const Image& b, const std::function<bool(const Difference&)>& visit)
      : a_(a), b_(b), visit_(visit) {}

  void run() {
    const std::uint64_t hash_a = hash_image(a_);
    const std::uint64_t hash_b = hash_image(b_);
    if (hash_a == hash_b) return;
    compare_entities();
    for_each_pair(a_.types, b_.types,
                  [&](const SavedType& a, const SavedType& b) { compare_lists(a, b); });
    compare_numbers({}, "(tick)", a_.tick, b_.tick);
    compare_numbers({}, "(seed)", a_.seed, b_.seed);
    // What follows would only repeat a difference in entities or values.
    if (!found_) compare_order();
    if (!found_) compare_changes();
    if (!found_) compare_numbers({}, "(hash of the schema)", hash_a, hash_b);
  }

 private:
  void report(const Difference& difference) {
    found_ = true;
    stopped_ = stopped_ || !visit_(difference);
  }

  /// Calls `visit` for each name in two lists that are ordered by it. An empty type stands in.
  template <class Named, class Visit>
  void for_each_pair(const std::vector<Named>& a, const std::vector<Named>& b, const Visit& visit) {
    for (auto i = a.begin(), j = b.begin(); !stopped_ && (i != a.end() || j != b.end());) {
      if (j == b.end() || (i != a.end() && i->name < j->name)) {
        visit(*i, Named{i->name});
        ++i;
      } else if (i == a.end() || j->name < i->name) {
        visit(Named{j->name}, *j);
        ++j;
      } else {
        visit(*i++, *j++);
      }
    }
  }

  void compare_numbers(const std::string& type, const char* what, std::uint64_t a,
                       std::uint64_t b) {
    if (a != b) report({{}, type, what, joined(a), joined(b)});
  }

  /// Reports the first place at which they differ.
  template <class T>
  void compare_sequences(Entity entity, const std::string& type, std::string_view what,
                         const std::vector<T>& a, const std::vector<T>& b) {
    const auto [i, j] = std::ranges::mismatch(a, b);
    if (i == a.end() && j == b.end()) return;
    report({entity, type, joined("(", what, " ", static_cast<std::size_t>(i - a.begin()), ")"),
            i == a.end() ? std::string(absent_text) : text_of(*i),
            j == b.end() ? std::string(absent_text) : text_of(*j)});
  }

  void compare_values(Entity entity, const std::string& type, std::string path,
                      const std::optional<SavedValue>& a, const std::optional<SavedValue>& b) {
    for_each_value_difference(a, b, path, [&](std::string text_a, std::string text_b) {
      report({entity, type, path, std::move(text_a), std::move(text_b)});
      return !stopped_;
    });
  }

  void compare_cells(Entity entity, std::span<const EntityCell> a, std::span<const EntityCell> b) {
    while (!stopped_ && (!a.empty() || !b.empty())) {
      const auto order = a.empty()   ? std::strong_ordering::greater
                         : b.empty() ? std::strong_ordering::less
                                     : a[0].key(a_) <=> b[0].key(b_);
      const EntityCell& cell = std::is_gt(order) ? b[0] : a[0];
      compare_values(entity, (std::is_gt(order) ? b_ : a_).types[cell.type].name,
                     cell.target ? joined("(link to ", cell.target, ")") : "",
                     std::is_gt(order) ? std::nullopt : std::optional(a[0].value(a_)),
                     std::is_lt(order) ? std::nullopt : std::optional(b[0].value(b_)));
      if (std::is_lteq(order)) a = a.subspan(1);
      if (std::is_gteq(order)) b = b.subspan(1);
    }
  }

  void compare_entities() {
    const EntityCells a(a_);
    const EntityCells b(b_);
    for (std::uint32_t slot = 0; !stopped_ && slot < std::max(a.slots(), b.slots()); ++slot) {
      const Entity entity = a.entity(slot);
      if (entity != b.entity(slot)) {
        if (entity) report({entity, {}, {}, "alive", "dead"});
        if (b.entity(slot)) report({b.entity(slot), {}, {}, "dead", "alive"});
      } else if (entity) {
        compare_cells(entity, a.cells(slot), b.cells(slot));
        if (a.parent(slot) == b.parent(slot)) continue;
        report({entity, {}, "(parent)", joined(a.parent(slot)), joined(b.parent(slot))});
      }
    }
  }

  void compare_lists(const SavedType& a, const SavedType& b) {
    const auto compare = [&](SavedValues SavedType::* list, std::string_view what) {
      SavedCursor next_a(a_, a, a.*list);
      SavedCursor next_b(b_, b, b.*list);
      for (std::uint32_t i = 0; !stopped_ && i < std::max((a.*list).count, (b.*list).count); ++i) {
        compare_values({}, a.name, what.empty() ? "" : joined("(", what, " ", i, ")"),
                       i < (a.*list).count ? std::optional(next_a.next()) : std::nullopt,
                       i < (b.*list).count ? std::optional(next_b.next()) : std::nullopt);
      }
    };
    compare(&SavedType::resource, "");
    compare(&SavedType::input, "input");
    compare(&SavedType::last_events, "last event");
    compare_numbers(a.name, "(disabled)", a.system.disabled ? 1 : 0, b.system.disabled ? 1 : 0);
    compare_numbers(a.name, "(initialised)", a.system.initialised ? 1 : 0,
                    b.system.initialised ? 1 : 0);
    compare_numbers(a.name, "(next row)", a.system.next_row, b.system.next_row);
  }

  static std::vector<std::string> describe_tables(const Image& image) {
    std::vector<std::string> tables;
    for (const SavedTable& table : image.tables) {
      std::string text = "{";
      for (const std::uint32_t type : table.types) {
        text.append(text.size() == 1 ? "" : ", ").append(image.types[type].name);
      }
      tables.push_back(text + '}');
    }
    return tables;
  }

  void compare_order() {
    // Each entity has the same parent on both sides, so the families match.
    for (std::size_t i = 0; i < a_.families.size(); ++i) {
      compare_sequences(a_.families[i].parent, {}, "child", a_.families[i].children,
                        b_.families[i].children);
    }
    const std::vector<std::string> tables = describe_tables(a_);
    const std::vector<std::string> others = describe_tables(b_);
    compare_sequences({}, {}, "table", tables, others);
    for (std::size_t i = 0; i < std::min(tables.size(), others.size()); ++i) {
      if (tables[i] != others[i]) break;
      compare_sequences({}, tables[i], "row", a_.tables[i].entities, b_.tables[i].entities);
    }
    for_each_pair(a_.types, b_.types, [&](const SavedType& a, const SavedType& b) {
      compare_sequences({}, a.name, "row", a.owners, b.owners);
      compare_sequences({}, a.name, "link", a.links, b.links);
      compare_sequences({}, a.name, "source", a.link_sources, b.link_sources);
      compare_sequences({}, a.name, "target", a.link_targets, b.link_targets);
    });
    compare_sequences({}, {}, "free slot", a_.dead, b_.dead);
    compare_sequences({}, {}, "abandoned ids", a_.floors, b_.floors);
  }

  void compare_changes() {
    Outline first = outline_of(a_);
    Outline second = outline_of(b_);
    rank_clocks(first);
    rank_clocks(second);
    for_each_pair(first.types, second.types, [&](const OutlinedType& a, const OutlinedType& b) {
      compare_numbers(a.name, "(tracked)", a.tracked ? 1 : 0, b.tracked ? 1 : 0);
      for (std::size_t i = 0; i < std::size(a.system.last_calls); ++i) {
        compare_numbers(a.name, "(last call)", a.system.last_calls[i], b.system.last_calls[i]);
      }
      compare_sequences({}, a.name, "change stamps", a.stamps, b.stamps);
      compare_sequences({}, a.name, "entities seen", a.seen, b.seen);
    });
  }

  const Image& a_;
  const Image& b_;
  const std::function<bool(const Difference&)>& visit_;
  bool found_ = false;
  bool stopped_ = false;
};

}  // namespace

void for_each_difference(const Image& a, const Image& b,
                         const std::function<bool(const Difference&)>& visit) {
  Comparison(a, b, visit).run();
}

}  // namespace detail

std::string Difference::text() const {
  std::string text = entity ? detail::joined("entity ", entity, ": ") : "";
  text += component;
  if (!component.empty() && !field.empty() && field[0] != '[') text += field[0] == '(' ? ' ' : '.';
  text += field;
  if (!component.empty() || !field.empty()) text += ": ";
  return text.append(a).append(" against ").append(b);
}

std::optional<Difference> first_difference(const Snapshot& a, const Snapshot& b) {
  std::optional<Difference> first;
  for_each_difference(detail::image_of(a), detail::image_of(b), [&](const Difference& difference) {
    first = difference;
    return false;
  });
  return first;
}

}  // namespace weft
