#include "capi/pages.hpp"

#include <algorithm>

#include "runtime/system.hpp"
#include "weft/query/cursor.hpp"
#include "weft/world/erased.hpp"

namespace weft::detail::capi {
namespace {

using runtime::ChangeList;
using runtime::Column;
using runtime::Need;
using runtime::Use;

static_assert(static_cast<int>(Use::read) == WEFT_READ &&
              static_cast<int>(Use::world) == WEFT_WORLD);
static_assert(static_cast<int>(runtime::Scalar::text) == WEFT_TEXT);

struct OpenPage : weft_page {
  const runtime::Page& page;
  mutable ChangeList changes = {};
};

const OpenPage& open_page(const weft_page* page) {
  return static_cast<const OpenPage&>(given(page, "the page"));
}

/// The place of the term that allows a call.
std::size_t find_need(const OpenPage& open, Use use, const runtime::View* view,
                      std::string_view access) {
  const std::span<const Need> needs = open.page.terms.needs();
  for (std::size_t i = 0; i < needs.size(); ++i) {
    if (needs[i].use != use) continue;
    if (needs[i].view.get() == view || needs[i].view->schema() == view->schema()) return i;
  }
  refuse(ErrorKind::misuse, "this call needs a term with ", access, view != nullptr ? " for " : "",
         view != nullptr ? view->name() : "");
}

weft_status command(const weft_page* page, ChangeList::Kind kind, weft_entity target,
                    const weft_value* values = nullptr, std::size_t count = 0,
                    weft_entity parent = 0) noexcept {
  return attempt([&] {
    const OpenPage& open = open_page(page);
    find_need(open, Use::commands, nullptr, "WEFT_COMMANDS");
    open.changes.record(kind, Entity::from_bits(target), values_of(values, count),
                        Entity::from_bits(parent));
  });
}

bool is_copied(const Need& need, const Column& column) noexcept {
  return column.count != 0 && need.view->size() != 0 && !need.view->fits(column);
}

weft_status query(const Source& source, const weft_term* terms, std::size_t count,
                  weft_callback callback, void* user) {
  struct Taker final : runtime::PageTaker {
    explicit Taker(Callback held) : callback(std::move(held)) {}
    bool take(const runtime::Page& page) override { return show_page(page, callback); }
    Callback callback;
  };
  return attempt([&] {
    Taker taker({&given(callback, "the callback"), user});
    const runtime::Terms all(needs_of(terms, count), runtime::Runs::as_query);
    if (source.world == nullptr && !all.signature().only_reads()) {
      refuse(ErrorKind::misuse, "a snapshot can only be read, so no term may write or command");
    }
    run_query(source, all, rows_for(all, runtime::usual_page_bytes), taker);
  });
}

}  // namespace

std::vector<Need> needs_of(const weft_term* terms, std::size_t count) {
  std::vector<Need> needs;
  for (const weft_term& term : given(terms, count, "the list of terms")) {
    const std::uint32_t access = number_in(term.access);
    if (access < WEFT_READ || access > WEFT_WORLD) {
      refuse(ErrorKind::misuse, "term ", needs.size(), " has no known access");
    }
    needs.push_back({static_cast<Use>(access)});
    if (access < WEFT_COMMANDS) needs.back().view = given(term.type, "a term's type").view;
    if (needs.size() > runtime::max_needs) break;
  }
  return needs;
}

bool show_page(const runtime::Page& page, const Callback& callback) {
  const std::span<const Need> needs = page.terms.needs();
  const auto copied_bytes = [&](std::size_t i) {
    const Column& column = page.columns[i];
    return is_copied(needs[i], column) ? runtime::padded(column.count * needs[i].view->size()) : 0;
  };
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < needs.size(); ++i) bytes += copied_bytes(i);
  const runtime::Scratch copies(bytes);
  void* columns[runtime::max_needs];
  std::size_t counts[runtime::max_needs];
  std::byte* next = copies.get();
  for (std::size_t i = 0; i < needs.size(); ++i) {
    const Column& column = page.columns[i];
    counts[i] = column.count;
    columns[i] = column.count == 0 ? nullptr : column.picked != nullptr ? tag_bytes : column.first;
    if (!is_copied(needs[i], column)) continue;
    needs[i].view->read(next, column);
    columns[i] = std::exchange(next, next + copied_bytes(i));
  }
  std::optional<weft_world> world;
  if (page.terms.signature().has(Role::world)) {
    world = {page.scope.source.world->owner, callback.handles, {}, true};
  }
  const OpenPage open{{page.rows, reinterpret_cast<const weft_entity*>(page.entities), columns,
                       counts, page.scope.source.state->tick, world ? &*world : nullptr},
                      page};
  const bool goes_on = call_back(callback.function, open, callback.user, callback.system);
  for (std::size_t i = 0; i < needs.size(); ++i) {
    if (needs[i].writes() && is_copied(needs[i], page.columns[i])) {
      needs[i].view->write(page.columns[i], static_cast<const std::byte*>(columns[i]));
    }
    if (needs[i].use != Use::commands || open.changes.empty()) continue;
    Commands(page.scope.tapes[page.terms.signature().data[i].slot])
        .run([changes = std::move(open.changes)](World& changed) { changes.apply(changed); });
  }
  return goes_on;
}

}  // namespace weft::detail::capi

using namespace weft::detail::capi;  // NOLINT(google-build-using-namespace)
using weft::detail::Source;

weft_status weft_each(weft_world* world, const weft_term* terms, size_t count,
                      weft_callback callback, void* user) {
  if (world == nullptr) return attempt([&] { world_of(world); });
  weft::detail::WorldHead& head = weft::detail::head_of(*world->world);
  return query({&head.state, &head, Source::Mode::exclusive}, terms, count, callback, user);
}

weft_status weft_snapshot_each(const weft_snapshot* snapshot, const weft_term* terms, size_t count,
                               weft_callback callback, void* user) {
  if (snapshot == nullptr) return attempt([&] { snapshot_of(snapshot); });
  const weft_snapshot kept = *snapshot;  // The callback may free it.
  return query({&weft::detail::state_of(kept.snapshot), nullptr, Source::Mode::shared}, terms,
               count, callback, user);
}

weft_status weft_count(const weft_world* world, const weft_term* terms, size_t count,
                       size_t* matches) {
  return attempt([&] {
    std::vector<Need> filters = needs_of(terms, count);
    std::erase_if(filters, [](const Need& need) {
      return !need.of_row() || need.use == Use::maybe_read || need.use == Use::maybe_write;
    });
    for (Need& need : filters) need.use = need.has_column() ? Use::with : need.use;
    const weft::detail::runtime::Terms all(filters, weft::detail::runtime::Runs::as_query);
    weft::detail::WorldHead& head = weft::detail::head_of(world_of(world));
    given(matches, "the place for the count") =
        count_matches({&head.state, &head, Source::Mode::shared}, all.signature());
  });
}

weft_status weft_page_lookup(const weft_page* page, weft_entity entity, const weft_type* type,
                             void* data, bool* found) {
  return attempt([&] {
    const weft::detail::Scope& scope = open_page(page).page.scope;
    const weft::detail::runtime::View& view = view_of(type);
    const auto* store = scope.stores[find_need(open_page(page), Use::lookup, &view, "WEFT_LOOKUP")];
    const std::byte* stored = store == nullptr ? nullptr
                                               : stored_at_start(*scope.source.state, *store,
                                                                 weft::Entity::from_bits(entity));
    given(found, "the place for the answer") = stored != nullptr;
    if (stored != nullptr) copy_out(view, Column::one(stored, view.type().in_lanes()), data);
  });
}

weft_status weft_page_emit(const weft_page* page, const weft_type* type, const void* data) {
  return attempt([&] {
    const OpenPage& open = open_page(page);
    emit_to_tape(open.page, find_need(open, Use::emit, &view_of(type), "WEFT_EMIT"),
                 static_cast<const std::byte*>(data));
  });
}

weft_status weft_page_spawn(const weft_page* page, const weft_value* values, size_t count) {
  return command(page, ChangeList::Kind::spawn, 0, values, count);
}

weft_status weft_page_add(const weft_page* page, weft_entity entity, const weft_value* values,
                          size_t count) {
  return command(page, ChangeList::Kind::add, entity, values, count);
}

weft_status weft_page_remove(const weft_page* page, weft_entity entity, const weft_type* type) {
  const weft_value value{type, nullptr};
  return command(page, ChangeList::Kind::remove, entity, &value, 1);
}

weft_status weft_page_destroy(const weft_page* page, weft_entity entity) {
  return command(page, ChangeList::Kind::destroy, entity);
}

weft_status weft_page_set_parent(const weft_page* page, weft_entity child, weft_entity parent) {
  return command(page, ChangeList::Kind::set_parent, child, nullptr, 0, parent);
}
