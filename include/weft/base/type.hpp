// What a type is made of, at run time.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "weft/base/entity.hpp"
#include "weft/base/reflect.hpp"
#include "weft/base/type_info.hpp"

namespace weft {

class SavedValue;

struct Field {
  std::string_view name;
  detail::Callable<const Type&() noexcept> type;  ///< Call it: `field.type()`.
  /// \private The field's address within an object.
  detail::Callable<void*(void* object) noexcept> locate;
};

struct Enumerator {
  std::string_view name;
  std::uint64_t bits;  ///< Its value, as a conversion to this type gives it.
};

struct Type {
  enum class Kind : std::uint8_t {
    opaque,  ///< Known only by name.
    boolean,
    signed_integer,
    unsigned_integer,
    floating,
    enumeration,
    string,
    entity,  ///< An `Entity` or a `Ref`.
    array,
    vector,
    optional,
    structure,
  };

  Kind kind = Kind::opaque;
  /// `Traits<T>::name`, else as `WEFT_REFLECT` spells it, else as the compiler does.
  std::string_view name;
  std::size_t size = 0;
  std::span<const Field> fields = {};
  std::span<const Enumerator> enumerators = {};
  /// Call it. Of an array, a vector or an optional; for an enumeration, its underlying type.
  detail::Callable<const Type&() noexcept> element = {};

  /// \cond The rest is private.
  /// For `Value`. An optional has no element or one.
  struct Sequence {
    detail::Callable<std::size_t(const void* sequence) noexcept> length = {};
    void* (*first)(void* sequence) noexcept = nullptr;  ///< Null for a `std::vector<bool>`.
    void (*resize)(void* sequence, std::size_t length) = nullptr;  ///< Null if it cannot be.
  } sequence = {};

  /// Its name is from `WEFT_REFLECT` or `Traits`, so its values can be saved under it.
  bool named = false;
  bool trivially_copyable = false;
  /// Makes a default value in raw memory. Null if there is none, or the type is opaque.
  detail::Callable<void(void* place)> construct = {};

  /// From `Traits`, for loading older saves.
  std::span<const std::string_view> aliases = {};
  std::span<const Renamed> renamed = {};
  std::uint32_t version = 0;
  void (*migrate)(void* value, const SavedValue& old, std::uint32_t old_version) = nullptr;
  /// \endcond
};

namespace detail {

template <class T>
struct SequenceOf {
  static constexpr Type::Kind kind = Type::Kind::opaque;
};
template <class T, std::size_t Length>
struct SequenceOf<T[Length]> {
  static constexpr Type::Kind kind = Type::Kind::array;
  using Element = T;
};
template <class T, std::size_t Length>
struct SequenceOf<std::array<T, Length>> : SequenceOf<T[1]> {};
template <class T>
struct SequenceOf<std::vector<T>> {
  static constexpr Type::Kind kind = Type::Kind::vector;
  using Element = T;
};
template <class T>
struct SequenceOf<std::optional<T>> {
  static constexpr Type::Kind kind = Type::Kind::optional;
  using Element = T;
};

template <class T>
inline constexpr bool is_link = std::is_same_v<T, Entity>;
template <class T>
inline constexpr bool is_link<Ref<T>> = true;

template <class T>
constexpr Type::Kind kind_of() noexcept {
  using enum Type::Kind;
  if constexpr (std::is_const_v<T> || std::is_volatile_v<T>) {
    return opaque;
  } else if constexpr (std::is_enum_v<T>) {
    return enumeration;
  } else if constexpr (Reflected<T>) {
    return structure;
  } else if constexpr (SequenceOf<T>::kind != opaque) {
    return kind_of<typename SequenceOf<T>::Element>() == opaque ? opaque : SequenceOf<T>::kind;
  } else if constexpr (std::is_integral_v<T> && sizeof(T) <= 8) {
    return std::is_same_v<T, bool> ? boolean
           : std::is_signed_v<T>   ? signed_integer
                                   : unsigned_integer;
  } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
    return floating;
  } else {
    return std::is_same_v<T, std::string> ? string : is_link<T> ? entity : opaque;
  }
}

template <class T, std::size_t Index>
using FieldType = std::remove_reference_t<decltype(std::declval<T&>().*
                                                   std::get<Index>(members_of<T>.members).member)>;

template <class T, std::size_t Index>
constexpr Field describe_field() noexcept {
  static_assert(kind_of<FieldType<T, Index>>() != Type::Kind::opaque,
                "weft: a reflected field must be an integer, float, double, bool, enum, "
                "std::string, Entity, Ref, "
                "array, std::vector, std::optional or reflected struct, and not const; reflect its "
                "type, or leave it out");
  return {std::get<Index>(members_of<T>.members).name, &type_of<FieldType<T, Index>>,
          [](void* object) noexcept -> void* {
            constexpr auto member = std::get<Index>(members_of<T>.members).member;
            return __builtin_addressof(static_cast<T*>(object)->*member);
          }};
}

template <class T, std::size_t... Is>
constexpr auto describe_members(std::index_sequence<Is...> /*members*/) noexcept {
  if constexpr (std::is_enum_v<T>) {
    return std::array<Enumerator, sizeof...(Is)>{
        Enumerator{std::get<Is>(members_of<T>.members).name,
                   static_cast<std::uint64_t>(std::get<Is>(members_of<T>.members).member)}...};
  } else {
    return std::array<Field, sizeof...(Is)>{describe_field<T, Is>()...};
  }
}

template <class T>
inline constexpr auto member_table =
    describe_members<T>(std::make_index_sequence<members_of<T>.size>{});

/// By a hash table, since comparing every pair would pass clang's limit on a constant's steps.
constexpr bool has_distinct_names(const auto& members) noexcept {
  constexpr std::size_t slots = 512;
  std::size_t seen[slots] = {};
  for (std::size_t i = 0; i < members.size(); ++i) {
    std::size_t slot = hash_name(members[i].name) % slots;
    for (; seen[slot] != 0; slot = (slot + 1) % slots) {
      if (members[seen[slot] - 1].name == members[i].name) return false;
    }
    seen[slot] = i + 1;
  }
  return true;
}

template <class T>
constexpr Type::Sequence describe_sequence() noexcept {
  constexpr bool growable = std::is_default_constructible_v<typename SequenceOf<T>::Element>;
  Type::Sequence sequence;
  if constexpr (SequenceOf<T>::kind == Type::Kind::optional) {
    sequence.length = [](const void* held) noexcept -> std::size_t {
      return static_cast<const T*>(held)->has_value() ? 1 : 0;
    };
    sequence.first = [](void* held) noexcept -> void* {
      return static_cast<T*>(held)->operator->();
    };
    if constexpr (growable) {
      sequence.resize = [](void* held, std::size_t length) {
        T& value = *static_cast<T*>(held);
        if (length == 0) value.reset();
        if (length != 0 && !value) value.emplace();
      };
    }
  } else {
    sequence.length = [](const void* held) noexcept {
      return std::size(*static_cast<const T*>(held));
    };
    if constexpr (!std::is_same_v<T, std::vector<bool>>) {
      sequence.first = [](void* held) noexcept -> void* {
        return std::data(*static_cast<T*>(held));
      };
    }
    if constexpr (SequenceOf<T>::kind == Type::Kind::vector && growable) {
      sequence.resize = [](void* held, std::size_t length) {
        static_cast<T*>(held)->resize(length);
      };
    }
  }
  return sequence;
}

template <class T>
constexpr void describe_saving(Type& type) noexcept {
  type.named = Reflected<T> || requires { Traits<T>::name; };
  type.trivially_copyable = std::is_trivially_copyable_v<T>;
  if constexpr (kind_of<T>() != Type::Kind::opaque && !std::is_array_v<T>) {
    if constexpr (std::is_default_constructible_v<T>) {
      type.construct = [](void* place) { ::new (place) T(); };
    }
  }
  if constexpr (requires { Traits<T>::aliases; }) {
    static_assert(std::is_convertible_v<decltype((Traits<T>::aliases)), decltype(type.aliases)>,
                  "weft: write `static constexpr std::string_view aliases[] = {...};`");
    type.aliases = Traits<T>::aliases;
  }
  if constexpr (requires { Traits<T>::renamed; }) type.renamed = Traits<T>::renamed;
  if constexpr (requires { Traits<T>::version; }) type.version = Traits<T>::version;
  if constexpr (requires { &Traits<T>::migrate; }) {
    static_assert(
        requires { Traits<T>::version; }, "weft: Traits<T>::migrate needs a Traits<T>::version");
    type.migrate = [](void* value, const SavedValue& old, std::uint32_t old_version) {
      Traits<T>::migrate(*static_cast<T*>(value), old, old_version);
    };
  }
}

template <class T>
constexpr Type describe_contents() noexcept {
  constexpr Type::Kind kind = kind_of<T>();
  Type type{kind, type_name<T>.text, sizeof(T)};
  if constexpr (Reflected<T>) {
    static_assert(has_distinct_names(member_table<T>), "weft: WEFT_REFLECT lists a name twice");
    type.name = members_of<T>.name;
    if constexpr (std::is_enum_v<T>) {
      type.enumerators = member_table<T>;
    } else {
      type.fields = member_table<T>;
    }
  }
  if constexpr (requires { Traits<T>::name; }) type.name = Traits<T>::name;
  if constexpr (std::is_enum_v<T>) {
    type.element = &type_of<std::underlying_type_t<T>>;
  } else if constexpr (kind != Type::Kind::opaque && kind == SequenceOf<T>::kind) {
    type.element = &type_of<typename SequenceOf<T>::Element>;
    type.sequence = describe_sequence<T>();
  }
  describe_saving<T>(type);
  return type;
}

}  // namespace detail

// A function, which compilers instantiate at the end of the file: `WEFT_REFLECT` and
// `Traits<T>::name` may then follow a use of the type.
template <class T>
const Type& type_of() noexcept {
  static constexpr Type type = detail::describe_contents<T>();
  return type;
}

}  // namespace weft
