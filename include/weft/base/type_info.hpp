// A type becomes a descriptor here, and nearly everything past this point is type-erased.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <string_view>
#include <type_traits>
#include <typeinfo>
#include <utility>

#include "weft/base/box.hpp"
#include "weft/base/descriptor.hpp"

namespace weft {

template <class T>
const Type& type_of() noexcept;

}  // namespace weft

namespace weft::detail {

template <class T>
constexpr auto signature_naming() noexcept {
#if defined(__GNUC__)
  return std::string_view{__PRETTY_FUNCTION__, sizeof(__PRETTY_FUNCTION__) - 1};
#else
  return std::string_view{__FUNCSIG__};
#endif
}

inline constexpr std::size_t name_prefix = signature_naming<double>().find("double");
inline constexpr std::size_t name_padding = signature_naming<double>().size() - 6;

template <class T>
inline constexpr TypeName type_name{
    {signature_naming<T>().data() + name_prefix, signature_naming<T>().size() - name_padding},
    &module_marker};

constexpr std::uint32_t hash_name(std::string_view name) noexcept {
  std::uint32_t hash = 2166136261U;
  for (const char letter : name) hash = (hash ^ static_cast<unsigned char>(letter)) * 16777619U;
  return hash ^ (hash >> 15);
}

template <class T>
constexpr Storage find_storage() noexcept {
  if constexpr (requires { Traits<T>::storage; }) return Traits<T>::storage;
  return Storage::table;
}

template <class T>
constexpr bool find_copyable() noexcept {
  if constexpr (requires { Traits<T>::copyable; }) {
    if (!Traits<T>::copyable) return false;
  }
  return std::is_copy_constructible_v<T>;
}

template <class T>
constexpr Index find_index() noexcept {
  if constexpr (requires { Traits<T>::index; }) return Traits<T>::index;
  return Index::none;
}

template <class T>
concept in_lanes = find_storage<std::remove_const_t<T>>() == Storage::lanes && !std::is_empty_v<T>;
template <class T>
inline constexpr bool is_indexed = find_index<std::remove_const_t<T>>() != Index::none;
template <class T>
inline constexpr Storage storage_of =
    find_storage<T>() == Storage::lanes ? Storage::table : find_storage<T>();
template <class T>
inline constexpr bool is_unversioned = storage_of<T> == Storage::unversioned;
template <class T>
inline constexpr bool is_tag = std::is_empty_v<T> && !is_unversioned<T>;

template <class T>
using Stored = std::conditional_t<is_unversioned<T>, Box<T>, T>;

/// The value within what is stored for a `T`.
template <class T>
WEFT_INLINE T* value_in(void* stored) noexcept {
  if constexpr (is_unversioned<std::remove_const_t<T>>) {
    return stored == nullptr ? nullptr : static_cast<Box<std::remove_const_t<T>>*>(stored)->get();
  } else {
    return static_cast<T*>(stored);
  }
}

template <class T>
void destroy_values(void* values, std::size_t count) noexcept {
  for (std::size_t i = 0; i < count; ++i) static_cast<T*>(values)[i].~T();
}

/// The name is the remedy, and shows in the compiler's error, if `T` only claims to be copyable.
template <class T>
void copy_unless_traits_set_copyable_to_false(void* to, const void* from, std::size_t count) {
  struct Progress {
    void* values;
    std::size_t done = 0;
    ~Progress() { destroy_values<T>(values, done); }
  } progress{to};
  for (std::size_t& i = progress.done; i < count; ++i) {
    ::new (static_cast<void*>(static_cast<T*>(to) + i)) T(static_cast<const T*>(from)[i]);
  }
  progress.done = 0;
}

template <class T>
void move_value(void* to, void* from) noexcept {  // NOLINT(bugprone-exception-escape): by contract
  ::new (to) T(std::move(*static_cast<T*>(from)));
}

template <class T, bool Copyable>
constexpr Lifetime lifetime_of() noexcept {
  Lifetime lifetime{sizeof(T), alignof(T)};
  if constexpr (!std::is_trivially_copyable_v<T>) {
    if constexpr (Copyable) lifetime.copy = &copy_unless_traits_set_copyable_to_false<T>;
    lifetime.move = &move_value<T>;
    lifetime.destroy = &destroy_values<T>;
  }
  return lifetime;
}

/// `Traits<T>` if it says how events combine, else `T`.
template <class T>
using Combiner = std::conditional_t<requires(T& into, const T& next) {
  Traits<T>::combine(std::move(into), next);
}, Traits<T>, T>;

template <class T>
concept Combines =
    requires(T& into, const T& next) { Combiner<T>::combine(std::move(into), next); };

/// For wherever a type is used as an event.
template <class E>
constexpr bool check_event() noexcept {
  constexpr bool names_combine = requires { &Traits<E>::combine; } || requires { &E::combine; };
  static_assert(Combines<E> || !names_combine,
                "weft: an event's combine must be `static E combine(E, const E&)`");
  static_assert(!is_unversioned<E>, "weft: an event cannot be unversioned");
  return true;
}

template <class T>
void combine_values(void* into, const void* next) {
  T result = Combiner<T>::combine(std::move(*static_cast<T*>(into)), *static_cast<const T*>(next));
  static_cast<T*>(into)->~T();
  move_value<T>(into, &result);
}

/// A name that is ambiguous in `WithHookNames<T>` is declared by `T`, even as a template.
struct HookNames {
  int on_match, on_unmatch, on_replace, on_construct;
};
template <class T>
struct WithHookNames
    : std::conditional_t<std::is_class_v<T> && !std::is_final_v<T>, T, std::false_type>,
      HookNames {};

template <class T>
concept DeclaresHooks =
    !requires {
      &WithHookNames<T>::on_match, &WithHookNames<T>::on_unmatch, &WithHookNames<T>::on_replace,
          &WithHookNames<T>::on_construct;
    } ||
    (std::is_final_v<T> && (requires { &T::on_match; } || requires { &T::on_unmatch; } ||
                            requires { &T::on_replace; } || requires { &T::on_construct; }));

/// Defined by the query layer.
template <class T>
void install_trait_hooks(WorldHead& world);

/// Defined in lanes.hpp and keys.hpp.
template <class T>
void load_lanes(void* value, const void* stored) noexcept;
template <class T>
void store_lanes(void* stored, const void* value) noexcept;
template <class T>
std::uint64_t hash_key(const void* value) noexcept;
template <class T>
bool same_key(const void* a, const void* b) noexcept;

/// It means something only in a pass, and so cannot be stored.
template <class T>
inline constexpr bool is_pass_term = false;

template <class T>
constexpr void check_traits() noexcept {
  static_assert(
      !requires { Traits<T>::Storage; } && !requires { Traits<T>::Capacity; },
      "weft: the members of Traits are spelled `storage` and `capacity`");
  static_assert(
      requires { Traits<T>::storage; } ||
          !requires { typename std::integral_constant<Storage, T::storage>; },
      "weft: `storage` belongs in a specialisation of weft::Traits, not in the type itself");
}

template <class T>
constexpr TypeInfo describe_type() noexcept {
  static_assert(std::is_object_v<T> && !std::is_array_v<T> && !std::is_const_v<T>,
                "weft: a component, resource or event must be a plain type: no reference, "
                "const or C array (wrap an array in a struct; for a name, pass Name{...})");
  static_assert(!is_pass_term<T>,
                "weft: a filter, a Pending or a parameter such as Commands or Res is not a "
                "component; take a parameter by value or by reference, and give `has` components");
  check_traits<T>();
  static_assert(std::is_move_constructible_v<T> || is_unversioned<T> || std::is_array_v<T>,
                "weft: a component, resource or event must be move-constructible; for a type "
                "that cannot move, set Traits<T>::storage to Storage::unversioned");
  constexpr bool copyable = find_copyable<T>() && !is_unversioned<T>;
  TypeInfo info{&type_name<T>, nullptr,   {},       no_capacity, hash_name(type_name<T>.text),
                storage_of<T>, is_tag<T>, copyable, nullptr};
#if defined(__cpp_rtti)
  info.rtti = &typeid(T);
#endif
  if constexpr (std::is_move_constructible_v<Stored<T>>) {
    info.lifetime = lifetime_of<Stored<T>, copyable>();
  }
  if constexpr (requires { Traits<T>::capacity; }) info.capacity = Traits<T>::capacity;
  if constexpr (Combines<T>) info.combine = &combine_values<T>;
  info.contents = &type_of<T>;
  if constexpr (in_lanes<T>) info.lanes = {&load_lanes<T>, &store_lanes<T>};
  if constexpr (is_indexed<T>) info.key = {find_index<T>(), &hash_key<T>, &same_key<T>};
  info.duty = duty_of<T>;
  if constexpr (DeclaresHooks<Traits<T>>) info.install_hooks = &install_trait_hooks<T>;
  return info;
}

/// Its address is the type's identity within one executable or shared library.
template <class T>
inline constexpr TypeInfo type_info = describe_type<T>();

/// Stands in for the value of any tag, and for a page of them.
alignas(256) inline std::byte tag_bytes[4096];

}  // namespace weft::detail
