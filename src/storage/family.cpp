#include "storage/family.hpp"

#include <algorithm>
#include <cstring>
#include <new>

#include "weft/base/type.hpp"

namespace weft::detail {
namespace {

/// Whether the name could belong to a different type in another file.
bool is_local_name(std::string_view name) noexcept {
  constexpr std::string_view marks[] = {"{anonymous}", "(anonymous", "<lambda", "(lambda",
                                        "<unnamed",    "(unnamed",   ")::",     ") const::"};
  return std::any_of(std::begin(marks), std::end(marks),
                     [&](std::string_view mark) { return name.find(mark) != name.npos; });
}

std::string_view mangled_name(const TypeInfo& type) noexcept {
  return type.rtti == nullptr ? "" : type.rtti->name();
}

const TypeName* original_of(const TypeName& name) noexcept {
  return name.original != nullptr ? name.original : &name;
}

bool stored_alike(const TypeInfo& a, const TypeInfo& b) noexcept {
  return a.lifetime.size == b.lifetime.size && a.storage == b.storage &&
         a.in_lanes() == b.in_lanes() && a.key.index == b.key.index;
}

}  // namespace

bool same_type(const TypeName& a, const TypeName& b) noexcept {
  if (&a == &b) return true;
  if (a.text != b.text) return false;
  if (a.definition != nullptr || b.definition != nullptr) {
    return a.definition != nullptr && b.definition != nullptr &&
           std::strcmp(a.definition, b.definition) == 0;
  }
  return original_of(a) == original_of(b) || (a.module != b.module && !is_local_name(a.text));
}

TypeRecord::TypeRecord(const TypeInfo& original, std::uint32_t type_id, Pool& pool)
    : text(original.name->text, &pool),
      mangled(&pool),
      name{text, original.name->module, original_of(*original.name), original.name->definition},
      info(original),
      first_address(&original),
      element{original.lifetime, &pool, type_id + first_type_stream},
      id(type_id),
      dense_shift(page_shift(original.lifetime.size, sparse_bits)) {
  info.name = &name;
  info.rtti = nullptr;
  info.record = this;
  if (info.keeper != nullptr) info.keeper->retain();
}

TypeRecord::~TypeRecord() {
  if (info.keeper != nullptr) info.keeper->release();
}

bool TypeRecord::is_named(const TypeName& other) const noexcept { return same_type(name, other); }

/// An open-addressed table from descriptors to records. It is only ever added to, and an outgrown
/// one is kept, so that readers need no lock.
struct Family::Directory {
  struct Entry {
    std::atomic<const TypeInfo*> address{nullptr};
    const TypeRecord* record = nullptr;
  };

  Directory(std::size_t size, Directory* outgrown, Pool& pool)
      : entries(size, &pool), previous(outgrown) {}

  void insert(const TypeInfo* address, const TypeRecord& record) noexcept {
    std::size_t i = record.info.hash;
    while (at(i).address.load(std::memory_order_relaxed) != nullptr) ++i;
    at(i).record = &record;
    at(i).address.store(address, std::memory_order_release);
    ++count;
  }

  Entry& at(std::size_t i) noexcept { return entries[i & (entries.size() - 1)]; }

  Vector<Entry> entries;
  Directory* previous;
  std::size_t count = 0;
};

Family::Family(std::pmr::memory_resource* user_memory, const char* home)
    : pool(user_memory),
      memory_(user_memory != nullptr ? user_memory : std::pmr::new_delete_resource()),
      home_(home) {}

Family::~Family() {
  for (Directory* directory = directory_.load(); directory != nullptr;) {
    pool.unmake(std::exchange(directory, directory->previous));
  }
  for (Layout* layout : layout_buckets_) {
    while (layout != nullptr) pool.unmake(std::exchange(layout, layout->next_in_bucket));
  }
  for (TypeRecord* type : types_) pool.unmake(type);
}

Family* Family::create(std::pmr::memory_resource* memory, const char* home) {
  void* block = try_allocate(memory != nullptr ? *memory : *std::pmr::new_delete_resource(),
                             sizeof(Family), alignof(Family));
  if (block == nullptr) fail_out_of_memory(sizeof(Family));
  return ::new (block) Family(memory, home);
}

void Family::release() noexcept {
  if (references_.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
  std::pmr::memory_resource* memory = memory_;
  this->~Family();
  memory->deallocate(this, sizeof(Family), alignof(Family));
}

const TypeRecord* Family::find_by_address(const TypeInfo* address,
                                          std::uint32_t hash) const noexcept {
  Directory* directory = directory_.load(std::memory_order_acquire);
  if (directory == nullptr) return nullptr;
  for (std::size_t i = hash;; ++i) {
    const Directory::Entry& entry = directory->at(i);
    const TypeInfo* found = entry.address.load(std::memory_order_acquire);
    if (found == nullptr) return nullptr;
    if (found == address && entry.record->info.hash == hash) return entry.record;
  }
}

const TypeRecord* Family::find_by_name(const TypeInfo& type,
                                       std::string_view mangled) const noexcept {
  Directory* directory = directory_.load(std::memory_order_acquire);
  if (directory == nullptr) return nullptr;
  for (std::size_t i = type.hash; directory->at(i).address.load(std::memory_order_acquire); ++i) {
    const TypeRecord& record = *directory->at(i).record;
    if (record.info.hash != type.hash || !same_type(record.name, *type.name)) continue;
    // clang prints a function's local type like a global one; its mangled name starts with Z.
    if (mangled.starts_with('Z') || record.mangled.starts_with('Z')) continue;
    return &record;
  }
  return nullptr;
}

const TypeRecord* Family::find_named(const TypeName& name, std::uint32_t hash) const noexcept {
  Directory* directory = directory_.load(std::memory_order_acquire);
  if (directory == nullptr) return nullptr;
  for (std::size_t i = hash; directory->at(i).address.load(std::memory_order_acquire); ++i) {
    const TypeRecord& record = *directory->at(i).record;
    if (record.info.hash == hash && record.is_named(name)) return &record;
  }
  return nullptr;
}

// A plugin that was first to use a type may be unloaded, so the host's functions replace its own.
void Family::prefer_home(const TypeRecord& record, const TypeInfo& type) noexcept {
  auto& changed = const_cast<TypeRecord&>(record);
  // A record keeps only the first definition of a type that is defined at run time.
  if (type.keeper != nullptr || type.name->module != home_ || changed.rebound.exchange(true))
    return;
  changed.element.copy = changed.info.lifetime.copy = type.lifetime.copy;
  changed.element.move = changed.info.lifetime.move = type.lifetime.move;
  changed.element.destroy = changed.info.lifetime.destroy = type.lifetime.destroy;
  changed.info.combine = type.combine;
  changed.info.install_hooks = type.install_hooks;
  changed.info.contents = type.contents;
  changed.info.lanes = type.lanes;
  changed.info.key = type.key;
}

const TypeRecord* Family::find_type(const TypeInfo& type) noexcept {
  const TypeInfo* address = type.record == nullptr ? &type : type.record->first_address;
  if (const TypeRecord* record = find_by_address(address, type.hash)) return record;
  const TypeRecord* record = find_by_name(type, mangled_name(type));
  if (record == nullptr || !stored_alike(record->info, type)) return nullptr;
  prefer_home(*record, type);
  return record;
}

void Family::reserve_address() {
  Directory* old = directory_.load(std::memory_order_relaxed);
  if (old != nullptr && 2 * (old->count + 1) <= old->entries.size()) return;
  auto* larger = pool.make<Directory>(old == nullptr ? 32 : 2 * old->entries.size(), old, pool);
  for (std::size_t i = 0; old != nullptr && i < old->entries.size(); ++i) {
    const TypeInfo* address = old->at(i).address.load(std::memory_order_relaxed);
    if (address != nullptr) larger->insert(address, *old->at(i).record);
  }
  directory_.store(larger, std::memory_order_release);
}

// Otherwise the program would have two components, each unseen by the code that uses the other.
void Family::check_name_is_free(const TypeInfo& type) const {
  if (!has_run_time_types_ || type.keeper != nullptr || !type.contents().named) return;
  for (const TypeRecord* other : types_) {
    if (other->info.keeper == nullptr || other->text != type.contents().name) continue;
    fail(ErrorKind::misuse, "a type named ", other->text, " was defined at run time before ", type,
         " was first used; call world.declare<", type, ">() before that, and the two will be one");
  }
}

const TypeRecord& Family::enrol(const TypeInfo& type, const TypeInfo* address,
                                std::string_view mangled) {
  const Lock lock(mutex_);
  const TypeRecord* record = find_by_address(address, type.hash);
  if (record != nullptr) return *record;
  reserve_address();
  record = find_by_name(type, mangled);
  if (record == nullptr) {
    check_name_is_free(type);
    make_room(types_);
    std::pmr::string mangled_copy(mangled, &pool);
    auto* fresh = pool.make<TypeRecord>(type, static_cast<std::uint32_t>(types_.size()), pool);
    fresh->mangled.swap(mangled_copy);
    fresh->first_address = address;
    has_run_time_types_ = has_run_time_types_ || type.keeper != nullptr;
    types_.push_back(fresh);
    record = fresh;
  } else if (!stored_alike(record->info, type)) {
    fail(ErrorKind::misuse, "two libraries define ", type,
         " with different sizes or storage; rebuild both from one definition");
  } else if (type.keeper != nullptr) {
    return *record;  // Nothing here keeps this second descriptor, whose address may be reused.
  } else {
    prefer_home(*record, type);
  }
  directory_.load(std::memory_order_relaxed)->insert(address, *record);
  return *record;
}

const TypeRecord& Family::enrol(const TypeInfo& type) {
  if (type.record != nullptr) return enrol(*type.record);
  const TypeRecord* record = find_by_address(&type, type.hash);
  return record != nullptr ? *record : enrol(type, &type, mangled_name(type));
}

const TypeRecord& Family::enrol(const TypeRecord& foreign) {
  if (foreign.element.pool == &pool) return foreign;  // NOLINT(*-const-ref-from-parameter)
  const TypeRecord& record = enrol(foreign.info, foreign.first_address, foreign.mangled);
  if (const InstallHooks install = foreign.install_system_hooks)
    record.install_system_hooks = install;
  if (const RelationInfo* relation = foreign.relation) record.relation = relation;
  if (const std::uint32_t label = foreign.label) record.label = label;
  return record;
}

const TypeRecord& Family::type_at(std::uint32_t id) {
  const Lock lock(mutex_);
  return *types_[id];
}

const Layout& Family::layout_of(std::span<const TypeRecord*> types) {
  std::sort(types.begin(), types.end(), [](const TypeRecord* a, const TypeRecord* b) {
    return a->text != b->text ? a->text < b->text : a->id < b->id;
  });
  std::uint64_t hash = 0;
  for (const TypeRecord* type : types) hash = mix(hash + type->id + 1);

  const Lock lock(mutex_);
  if (layout_count_ >= layout_buckets_.size()) {
    Vector<Layout*> buckets(std::max<std::size_t>(8, 2 * layout_buckets_.size()), &pool);
    for (Layout* layout : layout_buckets_) {
      while (layout != nullptr) {
        Layout* moved = std::exchange(layout, layout->next_in_bucket);
        moved->next_in_bucket = std::exchange(buckets[moved->hash % buckets.size()], moved);
      }
    }
    layout_buckets_.swap(buckets);
  }
  Layout*& bucket = layout_buckets_[hash % layout_buckets_.size()];
  for (const Layout* layout = bucket; layout != nullptr; layout = layout->next_in_bucket) {
    if (layout->hash == hash && std::ranges::equal(layout->types, types)) return *layout;
  }

  Layout layout(pool);
  layout.types.assign(types.begin(), types.end());
  for (const TypeRecord* type : types) {
    layout.bits.resize(std::max<std::size_t>(layout.bits.size(), type->id / 64 + 1));
    layout.bits[type->id / 64] |= std::uint64_t{1} << (type->id % 64);
    layout.hidden |= type->info.duty & hiding_duties;
    if (type->info.tag) continue;
    layout.columns.push_back(type);
    layout.page_rows = std::min(layout.page_rows, 1U << page_shift(type->element.size, row_bits));
  }
  layout.id = layout_count_;
  layout.hash = hash;
  layout.next_in_bucket = bucket;
  bucket = pool.make<Layout>(std::move(layout));
  ++layout_count_;
  return *bucket;
}

}  // namespace weft::detail
