#include "storage/index.hpp"

#include "storage/state.hpp"
#include "weft/base/value.hpp"

namespace weft::detail {
namespace {

std::uint32_t hash_in(const Store& store, const void* value) noexcept {
  return static_cast<std::uint32_t>(mix(store.type->info.key.hash(value)));
}

Bucket* find_equal(const State& state, const Store& store, const void* value,
                   std::uint32_t hash) noexcept {
  return find_bucket(annex_of(&store)->buckets, hash, [&](std::uint32_t id) {
    return store.type->info.key.equal(find_stored(state, &store, entity_at(state, id - 1)), value);
  });
}

auto owned_equals(const State& state, Annex& annex) noexcept {
  return [&state, &annex](std::uint32_t id) -> Ring& {
    return own_record(KeyRecords{}, *state.family, annex.records, id).equals;
  };
}

auto equals_in(const Annex& annex) noexcept {
  return [&annex](std::uint32_t id) -> Ring& { return KeyRecords::at(annex.records, id).equals; };
}

}  // namespace

std::uint32_t find_key(const State& state, const Store* store, const void* value) noexcept {
  if (annex_of(store) == nullptr) return 0;
  const Bucket* bucket = find_equal(state, *store, value, hash_in(*store, value));
  return bucket == nullptr ? 0 : bucket->id;
}

void prepare_index(const State& state, Store& store, Entity entity, const void* value) {
  const TypeInfo& type = store.type->info;
  Annex& annex = own_annex(*state.family, store);
  const std::uint32_t hash = hash_in(store, value);
  const Bucket* bucket = find_equal(state, store, value, hash);
  const std::uint32_t holder = bucket == nullptr ? 0 : bucket->id;
  if (type.key.index == Index::unique && holder != 0 && holder != slot_id(entity)) {
    fail(ErrorKind::misuse, "duplicate key: the index of ", type, " is unique, and ",
         entity_with_id(state, holder), " already has the value ",
         ConstValue(type.contents(), value).text());
  }
  reserve_bucket(*state.family, annex.buckets);
  own_buckets(*state.family, annex.buckets, hash);
  touch_neighbours(holder, owned_equals(state, annex));
  own_record(KeyRecords{}, *state.family, annex.records, slot_id(entity));
}

void index_value(const State& state, Store& store, Entity entity) noexcept {
  Annex& annex = *store.annex.as<Annex>();
  const void* value = find_stored(state, &store, entity);
  const std::uint32_t hash = hash_in(store, value);
  const Bucket* bucket = find_equal(state, store, value, hash);
  std::uint32_t first = bucket == nullptr ? 0 : bucket->id;
  if (first == 0) insert_bucket(annex.buckets, {hash, slot_id(entity)});
  ring_append(first, slot_id(entity), equals_in(annex));
  KeyRecords::at(annex.records, slot_id(entity)).hash = hash;
}

void prepare_unindex(const State& state, Store& store, Entity entity) {
  Annex& annex = own_annex(*state.family, store);
  touch_neighbours(slot_id(entity), owned_equals(state, annex));
  own_buckets(*state.family, annex.buckets, KeyRecords::at(annex.records, slot_id(entity)).hash);
}

void unindex(Store& store, Entity entity) noexcept {
  Annex& annex = *store.annex.as<Annex>();
  const Bucket own{std::exchange(KeyRecords::at(annex.records, slot_id(entity)).hash, 0),
                   slot_id(entity)};
  std::uint32_t heir = own.id;
  ring_remove(heir, own.id, equals_in(annex));
  if (heir == 0) {
    erase_bucket(annex.buckets, own);
  } else if (Bucket* bucket = find_bucket(annex.buckets, own)) {
    bucket->id = heir;
  }
}

}  // namespace weft::detail
