#include "query/pass.hpp"

#include <algorithm>

#include "base/processor.hpp"
#include "storage/replicas.hpp"

namespace weft::detail {
namespace {

bool writes(const Pass& pass, const Store* store) noexcept {
  for (std::uint32_t i = 0; i < pass.signature->size; ++i) {
    const Term& term = pass.signature->data[i];
    if (pass.stores[i] == store && term.of_row() && term.writes()) return true;
  }
  return false;
}

/// A const world may be in several threads' passes at once.
void add_to(const Pass& pass, std::uint32_t& counter, std::uint32_t amount) noexcept {
  if (pass.source.mode == Source::Mode::exclusive) {
    counter += amount;
  } else {
    std::atomic_ref(counter).fetch_add(amount, std::memory_order_relaxed);
  }
}

/// `step` is 1 or its negation.
void count_pass(const Pass& pass, std::uint32_t step) noexcept {
  const Signature& signature = *pass.signature;
  add_to(pass, pass.source.world->gate, step * gate_pass);
  for (std::uint32_t i = 0; i < signature.size; ++i) {
    const Term& term = signature.data[i];
    Store* store = pass.stores[i];
    if (store == nullptr || term.access != Touch::read) continue;
    const bool distant = term.role == Role::lookup || term.role == Role::parent;
    if (term.of_row() || (distant && !writes(pass, store))) {
      add_to(pass, store->readers, step);
    }
    if (term.role == Role::resource) add_to(pass, store->resource_readers, step);
  }
  // Only then are the stores of an inner query sure to exist at both ends of the pass.
  if (!signature.has(Role::query) || writable_world(pass) == nullptr) return;
  for_each_distant(signature, [&](const Term& term) {
    Store* store = find_store(*pass.source.state, *term.type);
    if (term.role != Role::lookup && !writes(pass, store)) add_to(pass, store->readers, step);
  });
}

template <class Visit>
void for_each_pinned(const Pass& pass, Visit&& visit) {
  for_each_distant(*pass.signature, [&](const Term& term) {
    Store* store = find_store(*pass.source.state, *term.type);
    if (store != nullptr && writes(pass, store)) visit(*store);
  });
}

/// Only pages held alone can have mutable references into them, so only they need copies.
void copy_owned_pages(const Family& family, Store& store) {
  const PageMap& values = store.values;
  for (std::uint32_t number = 0; number < values.size; ++number) {
    std::byte* page = values.find(number);
    if (page == nullptr) continue;
    std::byte*& holder = own_path(store.pinned, family.tree, number);
    retain(page);
    holder = page;
    if (values.is_mine(number) ||
        (store.journal != nullptr && static_cast<Replicas*>(store.journal)->holds(number)))
      make_own(holder, header_of(page).capacity, nullptr);
  }
}

}  // namespace

Kernel choose(const Kernels& kernels, bool allow_wide) noexcept {
  return allow_wide && has_wide_vectors() ? kernels.wide : kernels.baseline;
}

void find_stores(const Pass& pass) {
  const Signature& signature = *pass.signature;
  Store** stores = pass.stores;
  WorldCore* world = writable_world(pass);
  for (const Term& term : signature.terms()) {
    if (term.type == nullptr) {
      *stores++ = nullptr;
    } else {
      *stores++ = world != nullptr ? &world->store_for(*term.type)
                                   : find_store(*pass.source.state, *term.type);
    }
  }
  if (world != nullptr && signature.has(Role::query)) {
    for_each_distant(signature, [&](const Term& term) { world->store_for(*term.type); });
  }
}

Pass bind(const Source& source, const Signature& signature, Store** stores) {
  if (source.mode != Source::Mode::exclusive && !signature.only_reads()) {
    fail(ErrorKind::misuse,
         "a query of a Snapshot or a const World can only read, so its function cannot take "
         "Commands& or write a resource");
  }
  if (source.world != nullptr && (load_relaxed(source.world->gate) & gate_shared) != 0)
    fail_outside_transaction();
  Pass pass{&signature, source, stores};
  if (source.mode == Source::Mode::exclusive && source.in_tasks && signature.only_reads()) {
    pass.source.mode = Source::Mode::shared;
  } else if (source.mode == Source::Mode::exclusive &&
             (source.world->gate & (gate_parallel | gate_moved)) != 0) {
    pass.source.mode = Source::Mode::shared;
    if ((source.world->gate & gate_parallel) != 0 && !signature.only_reads()) {
      fail(ErrorKind::misuse,
           "a pass that writes or takes Commands& was started through a captured World, in an "
           "each that may run on any thread; make its parameters const");
    }
  }
  find_stores(pass);
  pass.clock = source.state->clock;
  pass.since = source.since;
  return pass;
}

void fail_undeclared_access() {
  fail(ErrorKind::misuse,
       "the function given to a Query that is a parameter of an each takes Commands&, Res, Lookup "
       "or a Query that the outer signature does not show; take it as a parameter of the outer "
       "each, and capture it");
}

void admit(const Pass& pass) {
  WorldCore* world = writable_world(pass);
  for (std::uint32_t i = 0; i < pass.signature->size; ++i) {
    const Term& term = pass.signature->data[i];
    const Store* store = pass.stores[i];
    if (term.role == Role::resource) {
      if (store == nullptr || store->resource.page == nullptr) {
        if (world == nullptr || world->running_system == nullptr) fail_no_resource(*term.type);
        fail(ErrorKind::absent, "system ", *world->running_system, " takes the resource ",
             *term.type, ", which the world does not have; call set_resource first");
      }
      if (term.writes()) write_resource(*pass.source.world, *term.type);
    } else if (world != nullptr && term.writes()) {
      check_write(*world, *term.type, store->readers, false);
    }
  }
}

bool raise_guard(const Pass& pass) noexcept {
  const WorldHead* world = pass.source.world;
  if (world == nullptr || (load_relaxed(world->gate) & (gate_parallel | gate_moved)) != 0) {
    return false;
  }
  count_pass(pass, 1);
  return true;
}

void lower_guard(const Pass& pass) noexcept { count_pass(pass, none); }

void pin(const Pass& pass, bool between_systems) {
  WorldCore* world = writable_world(pass);
  if (world == nullptr) return;
  for_each_pinned(pass, [&](const Store& store) {
    if (store.pinned.pages != nullptr) {
      fail(ErrorKind::misuse, "two nested passes both write ", store.type->info,
           " and read it through Lookup or Query; run them one after the other");
    }
  });
  Finally undo([&] { unpin(pass); });
  for_each_pinned(pass, [&](Store& store) {
    if (store.pinned.pages != nullptr) return;
    if (!between_systems) {
      copy_owned_pages(world->family(), store);
      return;
    }
    world->close();
    void_marks(store.values);
    retain(store.values);
    store.pinned = store.values;
  });
  undo.dismiss();
}

void unpin(const Pass& pass) noexcept {
  if (writable_world(pass) != nullptr)
    for_each_pinned(pass, [](Store& store) { clear(store.pinned); });
}

bool matches(const Pass& pass, const Layout& layout) noexcept {
  if (pass.signature->hidden_by(layout.hidden) != 0) return false;
  const std::span<const Term> terms = pass.signature->terms();
  const auto present = [&](std::size_t i) {
    return pass.stores[i] != nullptr && layout.has(pass.stores[i]->type->id);
  };
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const Term& term = terms[i];
    if (term.role == Role::any_of) {
      bool possible = false;
      for (; i < terms.size() && terms[i].parameter == term.parameter; ++i) {
        possible = possible || terms[i].storage != Storage::table || present(i);
      }
      if (!possible) return false;
      --i;
    } else if (term.storage == Storage::table && (term.demands() || term.role == Role::excluded) &&
               present(i) != term.demands()) {
      return false;
    }
  }
  return true;
}

}  // namespace weft::detail
