// What a world shares with its forks and snapshots: the pool, the types and the table layouts.
// Ids depend on the order in which things were met, so nothing observable may depend on them.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <string>

#include "storage/page.hpp"
#include "storage/page_map.hpp"
#include "storage/pool.hpp"
#include "weft/storage/state.hpp"

namespace weft::detail {

struct RelationInfo;

inline constexpr Stream slot_stream = 1;
inline constexpr Stream first_type_stream = 2;

extern const Lifetime annex_lifetime;

/// A descriptor, copied so that it does not point into a library that may be unloaded.
struct TypeRecord {
  TypeRecord(const TypeInfo& original, std::uint32_t type_id, Pool& pool);
  TypeRecord(const TypeRecord&) = delete;
  TypeRecord& operator=(const TypeRecord&) = delete;
  ~TypeRecord();

  [[nodiscard]] bool in_tables() const noexcept { return info.storage == Storage::table; }
  [[nodiscard]] bool versioned() const noexcept { return info.storage != Storage::unversioned; }
  [[nodiscard]] bool is_named(const TypeName& other) const noexcept;
  /// Whether a table type keeps `Store::count`.
  [[nodiscard]] bool counted() const noexcept {
    return info.capacity != no_capacity || (!info.copyable && !info.tag);
  }

  std::pmr::string text;
  std::pmr::string mangled;
  TypeName name;
  TypeInfo info;
  const TypeInfo* first_address;  ///< Compared, never followed.
  Element element;
  std::uint32_t id;
  std::uint32_t dense_shift;
  std::atomic<bool> rebound{false};  ///< Its functions were first those of another library.
  /// Set once a schedule has met the type as a system with hooks.
  mutable std::atomic<InstallHooks> install_system_hooks{nullptr};
  /// Set once the type has been declared, or used as a relation.
  mutable std::atomic<const RelationInfo*> relation{nullptr};
  /// Set once a schedule has met the type as a system made from a lambda.
  mutable std::atomic<std::uint32_t> label{0};
  /// Another definition has taken its saved name.
  mutable std::atomic<bool> superseded{false};
};

/// One set of table components.
struct Layout {
  explicit Layout(Pool& pool) : types(&pool), columns(&pool), bits(&pool) {}

  [[nodiscard]] bool has(std::uint32_t type) const noexcept {
    return type / 64 < bits.size() && (bits[type / 64] >> (type % 64) & 1) != 0;
  }

  Vector<const TypeRecord*> types;    ///< Ordered by name.
  Vector<const TypeRecord*> columns;  ///< The same, less the tags.
  Vector<std::uint64_t> bits;
  std::uint32_t id = 0;
  std::uint32_t page_rows = max_page_rows;
  std::uint8_t hidden = 0;  ///< The hiding duties of its types.
  std::uint64_t hash = 0;
  Layout* next_in_bucket = nullptr;
};

/// Thread-safe, and finding a known type takes no lock.
struct Family {
  Family(std::pmr::memory_resource* user_memory, const char* home);
  Family(const Family&) = delete;
  Family& operator=(const Family&) = delete;
  ~Family();

  /// `home` marks the executable or library that makes it, which is taken to outlast the others.
  static Family* create(std::pmr::memory_resource* memory, const char* home);
  void retain() noexcept { references_.fetch_add(1, std::memory_order_relaxed); }
  void release() noexcept;

  /// Null if the type has not been met.
  const TypeRecord* find_type(const TypeInfo& type) noexcept;
  /// The same for a type that may be incomplete. `hash` is that of its name.
  [[nodiscard]] const TypeRecord* find_named(const TypeName& name,
                                             std::uint32_t hash) const noexcept;
  const TypeRecord& enrol(const TypeInfo& type);
  /// For a type that may be of an unrelated family.
  const TypeRecord& enrol(const TypeRecord& foreign);
  const TypeRecord& type_at(std::uint32_t id);

  /// Reorders `types`, which must be distinct.
  const Layout& layout_of(std::span<const TypeRecord*> types);

  std::uint64_t next_serial() noexcept { return serial_.fetch_add(1, std::memory_order_relaxed); }

  /// The element for a trivial type of the core's own.
  template <class T>
  Element plain_element(Stream stream = 0) noexcept {
    return {{sizeof(T), alignof(T)}, &pool, stream};
  }

  Pool pool;
  const TreeElements tree{pool};
  const Element slot_element = plain_element<Slot>(slot_stream);
  const Element entity_element = plain_element<Entity>();
  const Element number_element = plain_element<std::uint32_t>();
  const Element stamps_element = plain_element<std::uint64_t[3]>();
  const Element table_element = plain_element<Table>();
  const Element chunk_element = plain_element<Chunk>();
  const Element annex_element{annex_lifetime, &pool};

 private:
  struct Directory;

  const TypeRecord* find_by_address(const TypeInfo* address, std::uint32_t hash) const noexcept;
  const TypeRecord* find_by_name(const TypeInfo& type, std::string_view mangled) const noexcept;
  const TypeRecord& enrol(const TypeInfo& type, const TypeInfo* address, std::string_view mangled);
  void check_name_is_free(const TypeInfo& type) const;
  void reserve_address();
  void prefer_home(const TypeRecord& record, const TypeInfo& type) noexcept;

  std::pmr::memory_resource* memory_;
  const char* home_;
  std::atomic<std::uint32_t> references_{1};
  std::atomic<std::uint64_t> serial_{1};
  Mutex mutex_;
  std::atomic<Directory*> directory_{nullptr};
  Vector<TypeRecord*> types_{&pool};
  Vector<Layout*> layout_buckets_{&pool};
  std::uint32_t layout_count_ = 0;
  bool has_run_time_types_ = false;
};

}  // namespace weft::detail
