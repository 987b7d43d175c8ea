#include "cluster/cargo.hpp"

#include <algorithm>

#include "persist/checksum.hpp"

namespace weft::detail::cluster {
namespace {

bool is_bookkeeping(const TypeInfo& type) noexcept {
  return type.duty == duty_ghost || same_type(*type.name, type_name<GlobalId>);
}

class Marking final : public wire::Names {
 public:
  std::uint64_t name_of(Entity entity) override {
    found.insert(entity);
    return 0;
  }

  std::unordered_set<Entity> found;
};

}  // namespace

const Carried& Cargo::carried(const TypeInfo& type) {
  if (const auto found = types_.find(&type); found != types_.end()) return found->second;
  if (type.record == nullptr) {
    declare(head_of(world_), type, nullptr, nullptr);
    return carried(info_of(*find_store(head_of(world_).state, type)->type));
  }
  const Carried fresh{&type, find_store(head_of(world_).state, type), wire::Codec(type.contents())};
  return types_.emplace(&type, fresh).first->second;
}

void Cargo::list_types() {
  const State& state = head_of(world_).state;
  const auto stores = std::span(state.stores, state.store_count);
  const std::size_t count =
      stores.size() - static_cast<std::size_t>(std::ranges::count(stores, nullptr));
  if (std::exchange(types_listed_, count) == count) return;
  sparse_.clear();
  referring_.clear();
  for (const TypeInfo* type : known_types(state)) {
    if (type->storage == Storage::sparse) sparse_.push_back(find_store(state, *type));
    if (type->storage == Storage::unversioned || type->contents().kind == Type::Kind::opaque)
      continue;
    if (carried(*type).codec.has_entities()) referring_.push_back(&carried(*type));
  }
}

bool Cargo::has_references() {
  list_types();
  return !referring_.empty();
}

std::span<const Carried* const> Cargo::components_of(Entity entity) {
  list_types();
  const State& state = head_of(world_).state;
  const Chunk& chunk = state.chunks.as<Chunk>()[chunk_of(find_slot(state, entity)->location)];
  const Table& table = state.tables.as<Table>()[chunk.table];
  auto layout = layouts_.find(table.layout);
  if (layout == layouts_.end()) {
    std::vector<const Carried*> types;
    for (const TypeRecord* type : types_in(table)) {
      if (!is_bookkeeping(info_of(*type))) types.push_back(&carried(info_of(*type)));
    }
    layout = layouts_.emplace(table.layout, std::move(types)).first;
  }
  components_ = layout->second;
  for (const Store* store : sparse_) {
    if (sparse_position(*store, entity.index()) == 0) continue;
    components_.push_back(&carried(info_of(*store->type)));
  }
  return components_;
}

void Cargo::pack_type(Parcel& parcel, const Carried& type) {
  const auto found = std::ranges::find(parcel.types, &type);
  parcel.out.number(static_cast<std::uint64_t>(found - parcel.types.begin()));
  if (found != parcel.types.end()) return;
  parcel.types.push_back(&type);
  parcel.out.text(saved_name(*type.type));
  parcel.out.plain(type.codec.fingerprint());
}

const Carried& Cargo::unpack_type(Unpacking& parcel) {
  const std::uint32_t number = parcel.in.below(parcel.types.size() + 1, "a type");
  if (number < parcel.types.size()) return *parcel.types[number];
  const std::string_view name = parcel.in.text();
  auto found = named_.find(name);
  if (found == named_.end()) {
    const TypeInfo* type = find_known(head_of(world_).state, name);
    if (type == nullptr) {
      refuse(ErrorKind::absent, "an entity came with a ", name, ", which this rank's world has ",
             "not met; call world.declare<", name, ">() on every rank");
    }
    found = named_.emplace(name, &carried(*type)).first;
  }
  if (parcel.in.plain<std::uint64_t>() != found->second->codec.fingerprint()) {
    refuse(ErrorKind::misuse, "two ranks have other fields in ", name, "; run one build on all");
  }
  return *parcel.types.emplace_back(found->second);
}

void Cargo::pack(Parcel& parcel, Entity entity) {
  const State& state = head_of(world_).state;
  const auto components = components_of(entity);
  parcel.out.number(identities_.name_of(entity));
  parcel.out.number(components.size());
  for (const Carried* type : components) {
    pack_type(parcel, *type);
    type->codec.write_stored(parcel.out, *type->type, stored_for(state, *type->store, entity),
                             identities_);
  }
}

// The usual ghost has the components that it had before, and they are plain numbers.
bool Cargo::overwrite(Unpacking& parcel, Entity entity, std::size_t count) {
  const auto held = components_of(entity);
  if (held.size() != count) return false;
  wire::Reader in = parcel.in;
  for (const Carried* type : held) {
    const std::uint64_t number = in.number();
    if (number >= parcel.types.size() || parcel.types[number] != type) return false;
    if (type->type->tag) {
      in.number();
      continue;
    }
    if (!type->codec.flat() || type->type->in_lanes() || type->type->indexed()) return false;
    type->codec.read(in, write_access(head_of(world_), entity, *type->type), identities_);
  }
  parcel.in = in;
  return true;
}

Entity Cargo::unpack(Unpacking& parcel, bool as_ghost) {
  const std::uint64_t id = parcel.in.number();
  const std::size_t count = parcel.in.count();
  Entity entity = identities_.find(id);
  if (as_ghost && entity && overwrite(parcel, entity, count)) return entity;
  staging_.clear();
  for (std::size_t i = 0; i < count; ++i) {
    const Carried& type = unpack_type(parcel);
    staging_.read(parcel.in, *type.type, type.codec, identities_);
  }
  for (const TypeInfo* type : staging_.types()) {
    if (as_ghost && type->key.index == Index::unique) keys_of_ghosts_.emplace_back(id, type);
  }
  // It may have just named itself.
  if (!entity) entity = identities_.find(id);
  if (!entity) {
    *static_cast<GlobalId*>(staging_.make(type_info<GlobalId>)) = {id};
    if (as_ghost) staging_.make(type_info<Ghost>);
    return staging_.spawn(head_of(world_));
  }
  surplus_.clear();
  for (const Carried* type : components_of(entity)) {
    if (std::ranges::count(staging_.types(), type->type) == 0) surplus_.push_back(type->type);
  }
  if (!surplus_.empty()) remove_erased(head_of(world_), entity, surplus_);
  staging_.add_to(head_of(world_), entity);
  if (!as_ghost) world_.remove<Ghost>(entity);
  return entity;
}

bool Cargo::strip(Entity entity) {
  surplus_.clear();
  for (const Carried* type : components_of(entity)) surplus_.push_back(type->type);
  return !surplus_.empty() && remove_erased(head_of(world_), entity, surplus_);
}

void Cargo::drop_keys_of_ghosts() {
  for (const auto& [id, type] : keys_of_ghosts_) {
    remove_erased(head_of(world_), identities_.find(id), std::span(&type, 1));
  }
  keys_of_ghosts_.clear();
}

std::uint64_t Cargo::hash_of(const Carried& type, const void* value) {
  scratch_.clear();
  type.codec.write(scratch_, value, identities_);
  return checksum(scratch_.bytes(), type.codec.fingerprint());
}

std::uint64_t Cargo::hash_of(Entity entity) {
  std::uint64_t sum = 0;
  for (const Carried* type : components_of(entity)) {
    scratch_.clear();
    type->codec.write_stored(scratch_, *type->type,
                             stored_for(head_of(world_).state, *type->store, entity), identities_);
    sum += checksum(scratch_.bytes(), type->codec.fingerprint());
  }
  return sum;
}

std::unordered_set<Entity> Cargo::find_references() {
  list_types();
  const State& state = head_of(world_).state;
  Marking marking;
  for (const Carried* type : referring_) {
    const Store& store = *type->store;
    const auto mark = [&](const std::byte* value) {
      scratch_.clear();
      if (value != nullptr) type->codec.write(scratch_, value, marking);
    };
    mark(store.resource.page);
    for (const List* events : {&store.input, &store.events, &store.last_events}) {
      for (std::uint32_t i = 0; i < events->size; ++i) {
        mark(events->page + i * type->type->lifetime.size);
      }
    }
    for (std::uint32_t slot = 0; store.values.size != 0 && slot < state.slot_count; ++slot) {
      if (slot_at(state, slot).generation < 0) continue;
      const std::byte* stored = stored_for(state, store, entity_at(state, slot));
      scratch_.clear();
      if (stored != nullptr) type->codec.write_stored(scratch_, *type->type, stored, marking);
    }
  }
  return std::move(marking.found);
}

}  // namespace weft::detail::cluster
