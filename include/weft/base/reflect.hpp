// `WEFT_REFLECT`, and what it declares at compile time.
#pragma once

#include <cstddef>
#include <string_view>
#include <tuple>
#include <type_traits>

/// Makes the global namespace one of those in which a type's reflection is looked for.
struct WeftReflectionAnchor;

/// At namespace scope beside a struct or an enum: gives it its saved name, and lists its public
/// fields or its enumerators, up to 256 of them. A type whose name has a comma needs an alias.
#define WEFT_REFLECT(Type, ...)                                                           \
  template <class WeftType = Type>                                                        \
  constexpr auto weft_reflection(::weft::detail::Reflecting<Type>*) noexcept {            \
    if constexpr (::std::is_enum_v<WeftType>) { /* NOLINT(bugprone-branch-clone) */       \
      return ::weft::detail::list_members(#Type WEFT_EACH(WEFT_ENUMERATOR, __VA_ARGS__)); \
    } else {                                                                              \
      return ::weft::detail::list_members(#Type WEFT_EACH(WEFT_FIELD, __VA_ARGS__));      \
    }                                                                                     \
  }                                                                                       \
  static_assert(true)

#define WEFT_ENUMERATOR(name) , ::weft::detail::name_member(#name, WeftType::name)
#define WEFT_FIELD(name) , ::weft::detail::name_member(#name, &WeftType::name)

// The first eight are spelled out, since g++ prints some lines for each scan of a field that is
// wrong.
#define WEFT_EACH(macro, ...) __VA_OPT__(WEFT_EACH_1(macro, __VA_ARGS__))
#define WEFT_EACH_1(macro, first, ...) macro(first) __VA_OPT__(WEFT_EACH_2(macro, __VA_ARGS__))
#define WEFT_EACH_2(macro, first, ...) macro(first) __VA_OPT__(WEFT_EACH_3(macro, __VA_ARGS__))
#define WEFT_EACH_3(macro, first, ...) macro(first) __VA_OPT__(WEFT_EACH_4(macro, __VA_ARGS__))
#define WEFT_EACH_4(macro, first, ...) macro(first) __VA_OPT__(WEFT_EACH_5(macro, __VA_ARGS__))
#define WEFT_EACH_5(macro, first, ...) macro(first) __VA_OPT__(WEFT_EACH_6(macro, __VA_ARGS__))
#define WEFT_EACH_6(macro, first, ...) macro(first) __VA_OPT__(WEFT_EACH_7(macro, __VA_ARGS__))
#define WEFT_EACH_7(macro, first, ...) macro(first) __VA_OPT__(WEFT_EACH_8(macro, __VA_ARGS__))
#define WEFT_EACH_8(macro, first, ...) macro(first) __VA_OPT__(WEFT_EACH_9(macro, __VA_ARGS__))
// Each scan of the text takes one more argument off the list.
#define WEFT_EACH_9(macro, ...) WEFT_SCAN_256(WEFT_EACH_STEP(macro, __VA_ARGS__))
#define WEFT_EACH_STEP(macro, first, ...) \
  macro(first) __VA_OPT__(WEFT_EACH_AGAIN WEFT_PARENTHESES(macro, __VA_ARGS__))
#define WEFT_EACH_AGAIN() WEFT_EACH_STEP
#define WEFT_PARENTHESES ()
#define WEFT_SCAN_256(...) WEFT_SCAN_64(WEFT_SCAN_64(WEFT_SCAN_64(WEFT_SCAN_64(__VA_ARGS__))))
#define WEFT_SCAN_64(...) WEFT_SCAN_16(WEFT_SCAN_16(WEFT_SCAN_16(WEFT_SCAN_16(__VA_ARGS__))))
#define WEFT_SCAN_16(...) WEFT_SCAN_4(WEFT_SCAN_4(WEFT_SCAN_4(WEFT_SCAN_4(__VA_ARGS__))))
#define WEFT_SCAN_4(...) WEFT_SCAN(WEFT_SCAN(WEFT_SCAN(WEFT_SCAN(__VA_ARGS__))))
#define WEFT_SCAN(...) __VA_ARGS__

namespace weft::detail {

template <class T, class Anchor = WeftReflectionAnchor>
struct Reflecting;

/// A pointer to a field, or an enumerator.
template <class T>
struct NamedMember {
  std::string_view name;
  T member;
};

template <class... Ts>
struct MemberList {
  static constexpr std::size_t size = sizeof...(Ts);

  std::string_view name;
  std::tuple<NamedMember<Ts>...> members;
};

template <class T>
constexpr NamedMember<T> name_member(std::string_view name, T member) noexcept {
  return {name, member};
}

template <class... Ts>
constexpr MemberList<Ts...> list_members(std::string_view name,
                                         NamedMember<Ts>... members) noexcept {
  if (name.starts_with("::")) name.remove_prefix(2);
  return {name, {members...}};
}

template <class T>
concept Reflected = requires(Reflecting<T>* tag) { weft_reflection(tag); };

template <Reflected T>
inline constexpr auto members_of = weft_reflection(static_cast<Reflecting<T>*>(nullptr));

}  // namespace weft::detail
