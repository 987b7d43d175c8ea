// For writing a mod in C++20: <weft/guest.h>, with types. It needs no standard library.
#pragma once

#include "weft/guest.h"

namespace weft::guest {

struct Entity {
  weft_entity bits = 0;
};

template <class T>
struct With {};
template <class T>
struct Without {};

/// As a parameter of a system.
struct Tick {
  uint64_t count;  ///< The ticks before this one.
};

/// As a parameter of a system: a stream for the whole page.
class Random {
 public:
  explicit Random(uint64_t& state) : state_(&state) {}

  uint64_t u64() { return weft_random(state_); }
  /// In [0, bound).
  uint32_t below(uint32_t bound) { return static_cast<uint32_t>((u64() >> 32) * bound >> 32); }

 private:
  uint64_t* state_;
};

namespace detail {

template <class T>
inline weft_type type_of = 0;

template <class T>
constexpr weft_kind kind_of() {
  if constexpr (__is_enum(T)) {
    return kind_of<__underlying_type(T)>();
  } else if constexpr (__is_same(T, Entity)) {
    return WEFT_ENTITY;
  } else if constexpr (__is_same(T, bool) || __is_floating_point(T)) {
    return __is_same(T, bool) ? WEFT_BOOL : sizeof(T) == 4 ? WEFT_F32 : WEFT_F64;
  } else {
    static_assert(__is_integral(T),
                  "weft: a field must be a number, bool, enum or Entity, or an "
                  "array of them");
    return static_cast<weft_kind>(WEFT_I8 + 2 * __builtin_ctz(sizeof(T)) + (T(0) < T(-1) ? 1 : 0));
  }
}

template <class T, class Member>
size_t offset_of(Member T::* member) {
  const T value{};
  return static_cast<size_t>(reinterpret_cast<const char*>(&(value.*member)) -
                             reinterpret_cast<const char*>(&value));
}

template <class T, class Declare, class... Fields>
bool declare(const Declare& declare, const char* name, const T* defaults, bool sparse,
             const Fields&... fields) {
  const weft_field all[] = {fields..., {}};
  const size_t size = __is_empty(T) ? 0 : sizeof(T);
  const weft_layout layout{name, size, all, sizeof...(fields), defaults, sparse};
  return (type_of<T> = declare(&layout)) != 0;
}

struct Row {
  const weft_page* page;
  uint64_t* random;
  size_t index;
};

template <class T, weft_access Access, bool Optional = false>
struct Column {
  static constexpr bool has_term = true;
  static weft_term term() { return {Access, type_of<__remove_const(T)>}; }
  static decltype(auto) at(void* column, const Row& row) {
    T* first = static_cast<T*>(column);
    if constexpr (Optional) {
      return first == nullptr ? nullptr : first + row.index;
    } else {
      return first[row.index];
    }
  }
};

template <class Filter, class T, weft_access Access>
struct FilterOf : Column<T, Access> {
  static Filter at(void* /*column*/, const Row& /*row*/) { return {}; }
};

template <class P>
struct Parameter {
  static_assert(sizeof(P) == 0, "weft: take a component as T&, const T&, T* or const T*");
};
template <class T>
struct Parameter<T&> : Column<T, __is_const(T) ? WEFT_READ : WEFT_WRITE> {};
template <class T>
struct Parameter<T*> : Column<T, __is_const(T) ? WEFT_MAYBE_READ : WEFT_MAYBE_WRITE, true> {};
template <>
struct Parameter<Entity> : Column<Entity, WEFT_ENTITIES> {};
template <class T>
struct Parameter<With<T>> : FilterOf<With<T>, T, WEFT_WITH> {};
template <class T>
struct Parameter<Without<T>> : FilterOf<Without<T>, T, WEFT_WITHOUT> {};
template <>
struct Parameter<Tick> {
  static constexpr bool has_term = false;
  static Tick at(void* /*column*/, const Row& row) { return {row.page->tick}; }
};
template <>
struct Parameter<Random> {
  static constexpr bool has_term = false;
  static Random at(void* /*column*/, const Row& row) { return Random(*row.random); }
};

template <class Function, class... Ps>
void add_system(const char* name, void (Function::* /*call*/)(Ps...) const) {
  const weft_callback callback = [](const weft_page* page) {
    uint64_t random = page->seed;
    void* const* next = page->columns;
    struct Loop {
      // In braces, the columns are taken in order.
      Loop(const weft_page* page, uint64_t* random,
           decltype(sizeof(Parameter<Ps>), static_cast<void*>(nullptr)) __restrict... columns) {
        const size_t rows = (Parameter<Ps>::has_term || ...) ? page->rows : 1;
        // Four rows at a time, from which clang can make vectors whatever the structs' sizes.
        size_t index = 0;
        for (; rows - index >= 4; index += 4) {
          for (size_t i = 0; i < 4; ++i) {
            Function{}(Parameter<Ps>::at(columns, {page, random, index + i})...);
          }
        }
        for (; index < rows; ++index) {
          Function{}(Parameter<Ps>::at(columns, {page, random, index})...);
        }
      }
    };
    static_cast<void>(Loop{page, &random, (Parameter<Ps>::has_term ? *next++ : nullptr)...});
    static_cast<void>(next);
  };
  weft_term terms[sizeof...(Ps) + 1] = {};
  size_t count = 0;
  (
      [&] {
        if constexpr (Parameter<Ps>::has_term) terms[count++] = Parameter<Ps>::term();
      }(),
      ...);
  weft_system(name, callback, terms, count);
}

}  // namespace detail

/// For `define` and `use`. An array of `char` is text.
template <class T, class Member>
weft_field field(const char* name, Member T::* member) {
  return {name, detail::kind_of<Member>(), detail::offset_of(member), 0};
}
template <class T, class Element, size_t Count>
weft_field field(const char* name, Element (T::*member)[Count]) {
  const weft_kind kind = __is_same(Element, char) ? WEFT_TEXT : detail::kind_of<Element>();
  return {name, kind, detail::offset_of(member), Count};
}

/// A type of the mod's own, whose defaults are those of `T{}`.
template <class T, class... Fields>
void define(const char* name, const Fields&... fields) {
  const T defaults{};
  detail::declare<T>(weft_define, name, &defaults, false, fields...);
}

/// One of the host's. False only with `WEFT_IF_GRANTED`.
template <class T, class... Fields>
bool use(const char* name, unsigned permissions, const Fields&... fields) {
  const auto declare = [&](const weft_layout* layout) { return weft_use(layout, permissions); };
  return detail::declare<T>(declare, name, nullptr, false, fields...);
}

/// A lambda that captures nothing. Its signature is its query: `T&`, `const T&`, `T*`, `const T*`,
/// `Entity`, `With<T>`, `Without<T>`, `Tick` and `Random`. With only the last two, it runs once.
template <class Function>
void system(const char* name, Function /*function*/) {
  detail::add_system<Function>(name, &Function::operator());
}

/// These are as in <weft/guest.h>.
template <class T>
bool get(Entity entity, T& value) {
  return weft_get(entity.bits, detail::type_of<T>, &value);
}
/// `T{}` if there is none.
template <class T>
T resource() {
  T value{};
  weft_get_resource(detail::type_of<T>, &value);
  return value;
}
template <class T>
bool set_resource(const T& value) {
  return weft_set_resource(detail::type_of<T>, &value);
}
/// Calls `function(const E&)` with each of this tick's events.
template <class E, class Function>
void each_event(Function function) {
  E event{};
  for (size_t i = 0; weft_events(detail::type_of<E>, i, &event, 1) != 0; ++i) function(event);
}
template <class E>
void emit(const E& event) {
  weft_emit(detail::type_of<E>, &event);
}
template <class... Ts>
void spawn(const Ts&... components) {
  const weft_value values[] = {{detail::type_of<Ts>, &components}..., {}};
  weft_spawn(values, sizeof...(Ts));
}
template <class... Ts>
void add(Entity entity, const Ts&... components) {
  const weft_value values[] = {{detail::type_of<Ts>, &components}..., {}};
  weft_add(entity.bits, values, sizeof...(Ts));
}
template <class T>
void remove(Entity entity) {
  weft_remove(entity.bits, detail::type_of<T>);
}
inline void destroy(Entity entity) { weft_destroy(entity.bits); }

}  // namespace weft::guest
