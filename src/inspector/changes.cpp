// What differs between two snapshots of one world. Pages that they share are not read.
#include <algorithm>

#include "inspector/views.hpp"
#include "persist/refuse.hpp"
#include "persist/value_difference.hpp"
#include "weft/world/contents.hpp"

namespace weft::detail::inspector {
namespace {

class ChangeWriter {
 public:
  ChangeWriter(JsonWriter& json, const SnapshotFrame& a, const SnapshotFrame& b,
               const Request& request)
      : json_(json), a_(a), b_(b), limit_(request.number("limit", 1000).value_or(200)) {
    const std::optional<std::string> only = request.text("component");
    whole_ = !only;
    if (only) static_cast<void>((a.find_type(*only) != none ? a : b).type_named(*only));
    std::map<std::string_view, Pair> by_name;
    for (std::uint32_t i = 0; i < a.types.size(); ++i) by_name[a.types[i].name].a = i;
    for (std::uint32_t i = 0; i < b.types.size(); ++i) by_name[b.types[i].name].b = i;
    for (auto& [name, pair] : by_name) {
      pair.name = name;
      if (only && name != *only) continue;
      if (pair.a == none || pair.b == none ||
          static_cast<const StoreData&>(a.store(pair.a)) != b.store(pair.b)) {
        pairs_.push_back(pair);
      }
    }
    const State& state = b.state();
    for (const Store* store : std::span(state.stores, state.store_count)) {
      if (store == nullptr || info_of(*store->type).duty != duty_outgoing) continue;
      const Store* old = find_store(a.state(), info_of(*store->type));
      links_differ_ = links_differ_ || old == nullptr || old->annex != store->annex;
    }
  }

  [[nodiscard]] bool is_full() const noexcept { return count_ >= limit_; }

  void compare_resources() {
    for (const Pair& pair : pairs_) {
      compare({}, pair.name, pair.a == none ? std::nullopt : a_.resource(pair.a, scratch_a_),
              pair.b == none ? std::nullopt : b_.resource(pair.b, scratch_b_));
    }
  }

  void compare_slot(std::uint32_t slot) {
    const Entity old = a_.entity(slot);
    const Entity now = b_.entity(slot);
    if (old != now) {
      if (old && whole_) write(old, {}, {}, "alive", "dead");
      if (now && whole_) write(now, {}, {}, "dead", "alive");
      return;
    }
    if (!now) return;
    for (const Pair& pair : pairs_) {
      if (pair.a != none && pair.b != none &&
          stored_for(a_.state(), a_.store(pair.a), now) ==
              stored_for(b_.state(), b_.store(pair.b), now)) {
        continue;
      }
      compare(now, pair.name, pair.a == none ? std::nullopt : a_.component(pair.a, now, scratch_a_),
              pair.b == none ? std::nullopt : b_.component(pair.b, now, scratch_b_));
    }
    if (!whole_) return;
    if (a_.parent(now) != b_.parent(now)) {
      write(now, {}, "(parent)", joined(a_.parent(now)), joined(b_.parent(now)));
    }
    if (links_differ_) compare_links(now);
  }

 private:
  /// A type's place in each frame.
  struct Pair {
    std::string_view name;
    std::uint32_t a = none;
    std::uint32_t b = none;
  };

  void write(Entity entity, std::string_view type, std::string_view field, std::string_view before,
             std::string_view after) {
    ++count_;
    json_.begin_object();
    json_.key("entity").id(entity);
    json_.key("component").text(for_display(type));
    json_.key("field").text(for_display(field));
    json_.key("before").text(for_display(before, 200));
    json_.key("after").text(for_display(after, 200));
    json_.end();
  }

  void compare(Entity entity, std::string_view type, const std::optional<SavedValue>& a,
               const std::optional<SavedValue>& b) {
    if ((!a && !b) || (a && b && std::ranges::equal(a->bytes(), b->bytes()))) return;
    constexpr int most_in_a_value = 64;
    int room = most_in_a_value;
    std::string path;
    for_each_value_difference(a, b, path, [&](const std::string& before, const std::string& after) {
      write(entity, type, path, before, after);
      return --room != 0;
    });
  }

  void compare_links(Entity entity) {
    std::map<std::pair<std::string_view, Entity>, std::pair<std::string, std::string>> links;
    for (const SnapshotFrame* frame : {&a_, &b_}) {
      for (FrameLink& link : frame->links(entity, none)) {
        if (!link.outgoing) continue;
        auto& [before, after] =
            links.try_emplace({frame->types[link.type].name, link.other}, "absent", "absent")
                .first->second;
        (frame == &a_ ? before : after) = std::move(link.text);
      }
    }
    for (const auto& [link, texts] : links) {
      if (texts.first == texts.second || count_ >= 2 * limit_) continue;
      write(entity, link.first, joined("(link to ", link.second, ")"), texts.first, texts.second);
    }
  }

  JsonWriter& json_;
  const SnapshotFrame& a_;
  const SnapshotFrame& b_;
  std::uint64_t limit_;
  std::uint64_t count_ = 0;
  std::vector<Pair> pairs_;  ///< Those that may differ.
  bool whole_ = true;        ///< No one component was asked for.
  bool links_differ_ = false;
  std::vector<std::byte> scratch_a_;
  std::vector<std::byte> scratch_b_;
};

}  // namespace

void write_changes(JsonWriter& json, const SnapshotFrame& before, const SnapshotFrame& after,
                   const Request& request) {
  request.allow_only({"tick", "id", "component", "from", "limit"});
  ChangeWriter writer(json, before, after, request);
  const std::optional<Entity> only = request.id("id");
  const std::optional<std::uint64_t> from = request.number("from", none);
  auto slot = static_cast<std::uint32_t>(from.value_or(0));
  const std::uint32_t end = only ? 0 : std::max(before.slots, after.slots);
  json.key("changes").begin_array(JsonWriter::Layout::line_each);
  if (!only && !from) writer.compare_resources();
  if (only && (before.alive(*only) || after.alive(*only))) writer.compare_slot(only->index());
  while (slot < end && !writer.is_full()) writer.compare_slot(slot++);
  json.end();
  slot < end ? json.key("next").unsigned_integer(slot) : json.key("next").null();
}

}  // namespace weft::detail::inspector
