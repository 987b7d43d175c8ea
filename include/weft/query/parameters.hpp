// The library's own parameter types. Each may be taken by value or by reference.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>

#include "weft/base/entity.hpp"
#include "weft/storage/state.hpp"
#include "weft/world/tape.hpp"

namespace weft {

/// Matches entities that have all of these components or archetypes.
template <class... Ts>
struct With {};

/// Matches entities that have none of these.
template <class... Ts>
struct Without {};

/// Matches entities that have at least one of these.
template <class... Ts>
struct AnyOf {};

/// Matches entities whose `T` was added since this system's last pass.
template <class T>
struct Added {};

/// Matches entities whose `T` was added, replaced or handed out mutable since this system's last
/// pass.
template <class T>
struct Changed {};

/// A component that counts as changed only if `write` is called.
template <class T>
class Mut {
 public:
  /// \private
  Mut(T& value, bool& written) noexcept : value_(&value), written_(&written) {}

  [[nodiscard]] const T& read() const noexcept { return *value_; }
  T& write() const noexcept {  // NOLINT(modernize-use-nodiscard): it may be called just to mark
    *written_ = true;
    return *value_;
  }

 private:
  T* value_;
  bool* written_;
};

/// A resource; `Res<const T>` only reads. A missing one is an `Error`.
template <class T>
class Res {
 public:
  explicit Res(T& value) noexcept : value_(&value) {}

  T& operator*() const noexcept { return *value_; }
  T* operator->() const noexcept { return value_; }

 private:
  T* value_;
};

/// Reads any entity's `T`. As a parameter, it sees values as they stood when the pass began.
template <class T>
class Lookup {
 public:
  Lookup(const detail::State& state, const detail::Store* store,
         const detail::PageMap* values) noexcept
      : state_(&state), store_(store), values_(values != nullptr ? values : &detail::no_pages) {}

  /// A `const T*`, null if the entity is dead or lacks the component. For a component in lanes it
  /// is a `std::optional` with a copy.
  [[nodiscard]] WEFT_INLINE auto find(Entity entity) const noexcept {
    if constexpr (detail::in_lanes<T>) {
      using Plain = std::remove_const_t<T>;
      const void* row = stored(entity);
      return row == nullptr ? std::nullopt : std::optional(detail::from_lanes<Plain>(row));
    } else {
      return static_cast<const T*>(stored(entity));
    }
  }

 private:
  [[nodiscard]] WEFT_INLINE const void* stored(Entity entity) const noexcept {
    using Plain = std::remove_const_t<T>;
    constexpr bool needs_store =
        detail::is_tag<Plain> || detail::storage_of<Plain> != Storage::table;
    if (needs_store && store_ == nullptr) return nullptr;
    return detail::find_value<Plain>(*state_, store_, *values_, entity);
  }

  const detail::State* state_;
  const detail::Store* store_;
  const detail::PageMap* values_;
};

/// The `T` of the row's parent. It makes a pass visit parents first, and see its own writes to
/// them.
template <class T>
class Parent {
  using Component = std::remove_const_t<T>;

 public:
  WEFT_INLINE Parent(const detail::State& state, detail::Location location,
                     const void* stored) noexcept
      : state_(&state), location_(location), stored_(stored) {
    if constexpr (detail::in_lanes<T>) {
      if (stored != nullptr) copy_ = detail::from_lanes<Component>(stored);
    }
  }

  /// Null if there is no parent, or it lacks the component.
  [[nodiscard]] WEFT_INLINE const T* get() const noexcept {
    if constexpr (detail::in_lanes<T>) {
      return stored_ == nullptr ? nullptr : &copy_;
    } else {
      return static_cast<const T*>(stored_);
    }
  }

  /// Null if there is no parent.
  [[nodiscard]] Entity entity() const noexcept {
    return location_ == detail::none ? Entity() : detail::entity_in_row(*state_, location_);
  }

 private:
  const detail::State* state_;
  detail::Location location_;
  const void* stored_;
  [[no_unique_address]] std::conditional_t<detail::in_lanes<T>, Component, std::false_type> copy_{};
};

/// This tick's events of a type, in order. It puts the system after those that emit them.
template <class E>
class In : public std::span<const E> {
 public:
  explicit In(std::span<const E> events) noexcept : std::span<const E>(events) {}
};

/// The last tick's events of a type. It orders nothing.
template <class E>
class Delayed : public std::span<const E> {
 public:
  explicit Delayed(std::span<const E> events) noexcept : std::span<const E>(events) {}
};

/// Emits events for later systems, and for `last_events`.
template <class E>
class Out {
 public:
  explicit Out(detail::Tape& tape) noexcept : tape_(&tape) {}

  void emit(const E& event) const { tape_->append<E>(event); }
  void emit(E&& event) const { tape_->append<E>(std::move(event)); }

 private:
  detail::Tape* tape_;
};

namespace detail {

/// `Traits<T>` if it declares an effect, else `T`.
template <class T>
using EffectRules = std::conditional_t<requires { typename Traits<T>::Effect; }, Traits<T>, T>;

template <class T>
concept HasEffect = requires { typename EffectRules<T>::Effect; };

template <class T>
concept AppliesEffects =
    requires(const T& value, std::span<const typename EffectRules<T>::Effect> effects) {
      EffectRules<T>::apply(value, effects);
    };

/// Keeps `Effects<T>` well-formed until a schedule can say what is missing.
struct NoRules {
  struct Effect {
    template <class Any>
    Effect(const Any& /*ignored*/) noexcept {}  // NOLINT(*-explicit-*)
  };
};

template <class Effect>
struct Sent {
  template <class Value>
  Sent(Entity entity, Value&& value) : target(entity), effect(std::forward<Value>(value)) {}

  Entity target;
  Effect effect;
};

}  // namespace detail

/// Changes other entities' `T`: all that are sent to one are applied together, once a tick.
template <class T>
class Effects {
 public:
  using Effect = typename std::conditional_t<detail::HasEffect<T>, detail::EffectRules<T>,
                                             detail::NoRules>::Effect;

  explicit Effects(detail::Tape& tape) noexcept : tape_(&tape) {}

  /// A target that is dead or lacks `T` when effects apply is skipped.
  void send(Entity target, Effect effect) const {
    tape_->append<detail::Sent<Effect>>(target, std::move(effect));
  }

 private:
  detail::Tape* tape_;
};

struct Tick {
  std::uint64_t count = 0;  ///< The ticks before this one.
};

namespace detail {

template <class... Ts>
inline constexpr bool is_pass_term<With<Ts...>> = true;
template <class... Ts>
inline constexpr bool is_pass_term<Without<Ts...>> = true;
template <class... Ts>
inline constexpr bool is_pass_term<AnyOf<Ts...>> = true;
template <class T>
inline constexpr bool is_pass_term<Added<T>> = true;
template <class T>
inline constexpr bool is_pass_term<Changed<T>> = true;
template <class T>
inline constexpr bool is_pass_term<Res<T>> = true;
template <class T>
inline constexpr bool is_pass_term<Lookup<T>> = true;
template <class T>
inline constexpr bool is_pass_term<In<T>> = true;
template <class T>
inline constexpr bool is_pass_term<Delayed<T>> = true;
template <class T>
inline constexpr bool is_pass_term<Mut<T>> = true;
template <class T>
inline constexpr bool is_pass_term<Parent<T>> = true;
template <class T>
inline constexpr bool is_pass_term<Out<T>> = true;
template <class T>
inline constexpr bool is_pass_term<Effects<T>> = true;

}  // namespace detail
}  // namespace weft
