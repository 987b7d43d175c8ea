// What the type-erased code knows of a type.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <typeinfo>

#include "weft/base/callable.hpp"
#include "weft/base/config.hpp"
#include "weft/base/traits.hpp"

namespace weft {

struct Type;

}  // namespace weft

namespace weft::detail {

inline constexpr std::size_t no_capacity = ~std::size_t{0};

/// Its address tells which executable or shared library a descriptor came from.
WEFT_HIDDEN inline constexpr char module_marker = 0;

/// Names a type, which may be incomplete.
struct TypeName {
  std::string_view text;
  const char* module;
  const TypeName* original = nullptr;  ///< Of a copy. Compared, never followed.
  /// Of a type that is defined at run time: two with one name are the same if this text is.
  const char* definition = nullptr;
};

/// Whether two names, from any executables or libraries, are of one type.
bool same_type(const TypeName& a, const TypeName& b) noexcept;

/// Owns descriptors that are made at run time. Whatever keeps a pointer to one calls `retain`.
class Keeper {
 public:
  virtual void retain() const noexcept = 0;
  virtual void release() const noexcept = 0;

 protected:
  ~Keeper() = default;
};

/// How to handle values whose type is not known. Null functions mean `memcpy` and nothing.
struct Lifetime {
  std::size_t size = 0;
  std::size_t alignment = 1;
  /// If it throws, nothing stays constructed.
  void (*copy)(void* to, const void* from, std::size_t count) = nullptr;
  /// Leaves `from` to be destroyed.
  void (*move)(void* to, void* from) noexcept = nullptr;
  void (*destroy)(void* values, std::size_t count) noexcept = nullptr;
};

struct WorldHead;
/// Gives a world the hooks that a type or a system declares.
using InstallHooks = void (*)(WorldHead& world);

/// Between a whole value and its place in lanes. Both are null for any other storage.
struct LaneInfo {
  void (*load)(void* value, const void* stored) noexcept = nullptr;
  void (*store)(void* stored, const void* value) noexcept = nullptr;
};

struct KeyInfo {
  Index index = Index::none;
  std::uint64_t (*hash)(const void* value) noexcept = nullptr;
  bool (*equal)(const void* a, const void* b) noexcept = nullptr;
};

/// What the library itself uses a type for.
enum Duty : std::uint8_t {
  no_duty = 0,
  duty_prefab = 1,
  duty_disabled = 2,
  duty_outgoing = 4,  ///< The head of a source's list of links.
  duty_incoming = 8,
  duty_list = 16,   ///< A `ComponentList`.
  duty_ghost = 32,  ///< A copy of an entity that another process owns.

  hiding_duties = duty_prefab | duty_disabled | duty_ghost,
  link_duties = duty_outgoing | duty_incoming,
};

template <class T>
inline constexpr Duty duty_of = no_duty;

struct TypeRecord;

struct TypeInfo {
  const TypeName* name;
  const std::type_info* rtti;
  Lifetime lifetime;  ///< Of what is stored: for an unversioned type, its `Box`.
  std::size_t capacity;
  std::uint32_t hash;
  Storage storage;  ///< `table` for lanes too.
  bool tag;
  bool copyable;
  void (*combine)(void* into, const void* next);
  InstallHooks install_hooks = nullptr;
  Callable<const Type&() noexcept> contents = {};
  LaneInfo lanes = {};
  KeyInfo key = {};
  Duty duty = no_duty;
  const TypeRecord* record = nullptr;  ///< Set in the copy that a record holds.
  const Keeper* keeper = nullptr;      ///< Set if it is defined at run time.

  [[nodiscard]] constexpr bool in_lanes() const noexcept { return lanes.load != nullptr; }
  [[nodiscard]] constexpr bool indexed() const noexcept { return key.index != Index::none; }
};

}  // namespace weft::detail
