// The hierarchy and the links of a survey. A world only ever takes members out of their lists and
// appends others, and so does a delta.
#include <algorithm>

#include "persist/survey.hpp"
#include "weft/storage/ties.hpp"

namespace weft::detail {
namespace {

void list_children(const State& state, std::uint32_t parent, std::vector<Entity>& children) {
  children.clear();
  for (std::uint32_t id = Nodes::read(state.nodes, parent).first_child; id != 0;
       id = sibling_after(state.nodes, Nodes::at(state.nodes, id))) {
    children.push_back(entity_with_id(state, id));
  }
}

Entity tied_entity(const State& state, std::uint32_t id) noexcept {
  const Node node = Nodes::read(state.nodes, id);
  return node.parent != 0 || node.first_child != 0 ? entity_with_id(state, id) : Entity();
}

/// One side's links.
struct LinkList {
  explicit LinkList(const Store* sources) noexcept
      : annex(sources->count != 0 ? *annex_of(sources) : Annex()) {}

  [[nodiscard]] std::uint32_t size() const noexcept { return annex.buckets.used; }
  [[nodiscard]] const LinkRecord& operator[](std::uint32_t id) const noexcept {
    return LinkRecords::at(annex.records, id);
  }
  [[nodiscard]] SavedLink ends(std::uint32_t id) const noexcept {
    return {(*this)[id].ends[source_end], (*this)[id].ends[target_end]};
  }
  [[nodiscard]] const std::byte* value(std::uint32_t id, const TypeInfo& type) const noexcept {
    return type.tag ? tag_bytes : link_value(annex, id, type.lifetime.size);
  }

  /// The id here of a link of the other side, with the same age; or 0.
  [[nodiscard]] std::uint32_t find(const LinkRecord& link) const noexcept {
    const std::uint32_t id = find_link(&annex, link.ends[source_end], link.ends[target_end]);
    return id != 0 && (*this)[id].serial == link.serial ? id : 0;
  }

  /// Calls `visit(id)` for each link whose record or value the other side does not share.
  template <class Visit>
  void for_each_unshared(const LinkList& other, const TypeInfo& type, const Visit& visit) const {
    const std::uint32_t shift = page_shift(type.lifetime.size, LinkRecords::bits);
    for (std::uint32_t first = 0; first < size(); first += 1U << shift) {
      const std::uint32_t page = first >> LinkRecords::bits;
      const bool shared =
          annex.records.at(page) == other.annex.records.find(page) &&
          annex.values.find(first >> shift) == other.annex.values.find(first >> shift);
      for (std::uint32_t i = shared ? std::max(first, other.size()) : first;
           i < std::min(size(), first + (1U << shift)); ++i) {
        visit(i + 1);
      }
    }
  }

  Annex annex;
};

}  // namespace

void Survey::survey_families() {
  std::vector<std::uint32_t> parents;
  for_each_unshared_page(a_.nodes, b_.nodes, [&](std::uint32_t page) {
    for (std::uint32_t id = (page << Nodes::bits) + 1; id <= (page + 1) << Nodes::bits; ++id) {
      const Node old = Nodes::read(a_.nodes, id);
      const Node now = Nodes::read(b_.nodes, id);
      if (std::memcmp(&old, &now, sizeof(Node)) == 0 &&
          tied_entity(a_, id) == tied_entity(b_, id)) {
        continue;
      }
      if (old.first_child != 0 || now.first_child != 0) parents.push_back(id);
      if (!outline_.is_delta) continue;
      for (const std::uint32_t parent : {old.parent, now.parent}) {
        if (parent != 0) parents.push_back(parent);
      }
    }
  });
  std::ranges::sort(parents);
  parents.erase(std::unique(parents.begin(), parents.end()), parents.end());

  std::vector<Entity> old;
  std::vector<Entity> now;
  for (const std::uint32_t parent : parents) {
    list_children(a_, parent, old);
    list_children(b_, parent, now);
    const bool same = tied_entity(a_, parent) == tied_entity(b_, parent);
    auto fresh = now.begin();
    for (const Entity child : old) {
      if (same && fresh != now.end() && *fresh == child) {
        ++fresh;
      } else {
        outline_.detached.push_back(child);
      }
    }
    if (fresh != now.end()) {
      outline_.families.push_back({entity_with_id(b_, parent), {fresh, now.end()}});
    }
  }
}

void Survey::survey_links(const Store* sources_a, const Store* sources_b) {
  const LinkList a(sources_a);
  const LinkList b(sources_b);
  if (a.size() == 0 && b.size() == 0) return;
  Subject& subject = subject_for(info_of(*(b.size() != 0 ? b : a).annex.data));
  const TypeInfo& type = *subject.type;
  const Encoder& encoder = encoder_for(subject, false);
  OutlinedType& outline = subject.outline;

  a.for_each_unshared(b, type, [&](std::uint32_t id) {
    if (b.find(a[id]) == 0) outline.unlinked.push_back(a.ends(id));
  });
  std::vector<std::uint32_t> listed;
  std::uint64_t oldest_new = ~std::uint64_t{0};
  b.for_each_unshared(a, type, [&](std::uint32_t id) {
    const std::uint32_t twin = a.find(b[id]);
    if (twin == 0) oldest_new = std::min(oldest_new, b[id].serial);
    if (twin == 0 || !std::ranges::equal(encoder.encoded(a.value(twin, type), 1, scratch_a_),
                                         encoder.encoded(b.value(id, type), 1, scratch_b_))) {
      listed.push_back(id);
    }
  });
  // Unless `b` came after `a`, a link that both have may be younger than a new one.
  for (std::uint32_t id = 1; oldest_new < a.annex.next_serial && id <= b.size(); ++id) {
    if (b[id].serial < oldest_new || a.find(b[id]) == 0) continue;
    outline.unlinked.push_back(b.ends(id));
    listed.push_back(id);
  }
  std::ranges::sort(listed, {}, [&](std::uint32_t id) { return b[id].serial; });
  listed.erase(std::unique(listed.begin(), listed.end()), listed.end());
  for (const std::uint32_t id : listed) {
    outline.links.push_back(b.ends(id));
    if (!type.tag) outline.link_values.push_back({0, 1, b.value(id, type)});
  }

  const auto targets_of = [](const State& state, const LinkList& links) {
    return links.size() == 0 ? Rows()
                             : rows_of_set(*find_store(state, info_of(*links.annex.incoming)));
  };
  outline.link_ends[source_end] = compare_ids(rows_of_set(*sources_a), rows_of_set(*sources_b));
  outline.link_ends[target_end] = compare_ids(targets_of(a_, a), targets_of(b_, b));
  if (!outline.links.empty() || !outline.unlinked.empty() ||
      !outline.link_ends[source_end].ids.empty() || !outline.link_ends[target_end].ids.empty()) {
    outline.roles |= saved_links;
  }
}

}  // namespace weft::detail
