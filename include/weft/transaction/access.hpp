#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>

#include "weft/transaction/guarded_query.hpp"
#include "weft/transaction/navigation.hpp"

namespace weft {

class DynamicAccess;

namespace detail {

/// Fails unless a component that has an `on_replace` hook can be set.
void check_hooked_set(const Grant& grant, Entity entity, const TypeInfo& type, bool full);

}  // namespace detail

/// A transaction as a helper function sees it: `World`'s members, as far as the permissions allow.
/// It is cheap to copy, and must not outlive the transaction.
template <class... Permissions>
class Access : public detail::GuardedNavigation<detail::Rights<Permissions...>> {
  using Rights = detail::Rights<Permissions...>;
  using Base = detail::GuardedNavigation<Rights>;
  using Base::grant_;

  /// `T` where it may be written, and otherwise `const T`.
  template <class T>
  using Allowed = std::conditional_t<Rights::template writes<T>, T, const T>;
  /// The same for a component, which is also const if it is indexed.
  template <class T>
  using Reached = std::conditional_t<detail::is_indexed<T>, const T, Allowed<T>>;

 public:
  /// From a transaction, or another `Access`, that allows at least as much.
  template <class... Wider>
    requires(detail::Rights<Wider...>::template include<Rights>)
  Access(const Access<Wider...>& wider) noexcept : Base(*wider.grant_) {}  // NOLINT(*-explicit-*)

  /// So that the compiler's error names what to add.
  template <class... Wider, class Missing = detail::MissingPermission<
                                detail::Lacking<detail::Rights<Wider...>, Rights>>>
    requires(!detail::Rights<Wider...>::template include<Rights>)
  Access(const Access<Wider...>& wider) = delete;

  /// Empty unless these permissions allow all that `Narrower` do.
  template <class... Narrower>
  [[nodiscard]] std::optional<Access<Narrower...>> try_narrow() const noexcept {
    if constexpr (Rights::template include<detail::Rights<Narrower...>>) return *this;
    return std::nullopt;
  }

  [[nodiscard]] bool alive(Entity entity) const { return view().alive(entity); }
  [[nodiscard]] std::size_t size() const { return view().size(); }
  [[nodiscard]] std::uint64_t tick_count() const { return view().tick_count(); }
  [[nodiscard]] Stats stats() const { return view().stats(); }
  void validate() const { view().validate(); }

  template <class... Ts>
  [[nodiscard]] bool has(Entity entity) const {
    return view().template has<Ts...>(entity);
  }
  template <class... Terms>
  [[nodiscard]] std::size_t count() const {
    return view().template count<Terms...>();
  }

  /// `has` as the transaction began.
  template <class... Ts>
  [[nodiscard]] bool had(Entity entity) const {
    static_assert(!(detail::is_unversioned<std::remove_const_t<Ts>> || ...),
                  "weft: unversioned data has no past; use has");
    return past().template has<Ts...>(entity);
  }
  /// `get` as the transaction began; for a component in lanes, `value`.
  template <class T>
  [[nodiscard]] std::conditional_t<detail::in_lanes<T>, T, const T&> previous(Entity entity) const {
    static_assert(!detail::is_unversioned<std::remove_const_t<T>>,
                  "weft: unversioned data has no previous value");
    detail::require_type<Rights, T, false>();
    const auto found = past().template lookup<T>().find(entity);
    if (!found) {
      detail::fail_absent(*grant_->base, entity, detail::type_info<std::remove_const_t<T>>,
                          detail::Asked::previous);
    }
    return *found;
  }

  template <class T>
  [[nodiscard]] WEFT_INLINE Reached<T>* find(Entity entity) const {
    if constexpr (!std::is_const_v<Reached<T>>) {
      detail::WorldHead& world = *grant_->open().world;
      return find_to_write<T>(world, world.store<T>(), entity);
    } else {
      return reading<T>().template find<T>(entity);
    }
  }
  template <class T>
  WEFT_INLINE Reached<T>& get(Entity entity) const {
    Reached<T>* found = find<T>(entity);
    if (found == nullptr) {
      detail::fail_absent(*grant_->state, entity, detail::type_info<std::remove_const_t<T>>);
    }
    return *found;
  }
  template <class T>
  [[nodiscard]] std::remove_const_t<T> value(Entity entity) const {
    return reading<T>().template value<T>(entity);
  }
  template <class T>
  void find_many(std::span<const Entity> entities, std::span<const T*> found) const {
    reading<T>().template find_many<T>(entities, found);
  }
  template <class T>
  [[nodiscard]] Lookup<T> lookup() const {
    return reading<T>().template lookup<T>();
  }

  /// Replaces a component. An entity that is dead or lacks it is an `Error`. An indexed one needs
  /// `FullAccess`.
  template <class T>
  WEFT_INLINE void set(Entity entity, T&& value) const {
    replace(entity, std::forward<T>(value));
  }
  template <class T>
  WEFT_INLINE void set(Entity entity, const T& value) const {
    replace(entity, value);
  }

  template <class Function>
  void each(Function&& function) const {
    using Plain = std::remove_reference_t<Function>;
    if constexpr (detail::require_signature<Rights, Plain>()) {
      const detail::Source source = detail::source_for<Rights>(*grant_);
      if constexpr (!Rights::only_reads && detail::HasSignature<Plain>) {
        detail::offer_assignments(*grant_, typename detail::FunctionOf<Plain>::Parameters{});
      }
      const detail::Hold hold(*grant_);
      detail::Passes<Plain>::run(source, function);
    }
  }

  /// It has the members of `Query`, and must not outlive the transaction.
  template <class... Terms>
  [[nodiscard]] detail::GuardedQuery<Rights, Terms...> query() const {
    detail::require_all<Rights>(detail::TypeList<Terms...>{});
    return detail::GuardedQuery<Rights, Terms...>(grant_->open());
  }

  template <class T>
  [[nodiscard]] Allowed<T>* find_resource() const {
    if constexpr (Rights::template writes<T>) {
      return writing<T>().template find_resource<T>();
    } else {
      return reading<T>().template find_resource<T>();
    }
  }
  template <class T>
  Allowed<T>& resource() const {
    Allowed<T>* found = find_resource<T>();
    if (found == nullptr) detail::fail_no_resource(detail::type_info<std::remove_const_t<T>>);
    return *found;
  }
  template <class T, class... Arguments>
  T& emplace_resource(Arguments&&... arguments) const {
    return writing<T>().template emplace_resource<T>(std::forward<Arguments>(arguments)...);
  }
  template <class T>
  std::remove_cvref_t<T>& set_resource(T&& resource) const {
    return emplace_resource<std::remove_cvref_t<T>>(std::forward<T>(resource));
  }
  template <class T>
  T& set_resource(const T& resource) const {
    return emplace_resource<T>(resource);
  }

  template <class E>
  [[nodiscard]] std::span<const E> last_events() const {
    return reading<E>().template last_events<E>();
  }

 protected:
  explicit Access(const detail::Grant& grant) noexcept : Base(grant) {}

 private:
  template <class...>
  friend class Access;
  friend class DynamicAccess;

  [[nodiscard]] WEFT_INLINE detail::View view() const {
    return {*grant_->open().state, grant_->world, *grant_->board};
  }
  [[nodiscard]] detail::View past() const {
    return {*grant_->open().base, nullptr, *grant_->board};
  }

  template <class T>
  WEFT_INLINE static T* find_to_write(detail::WorldHead& world, const detail::Store* store,
                                      Entity entity) {
    detail::offer_assignment<T>(world);
    if constexpr (detail::is_tag<T> || Rights::full) {
      return detail::find_for_writing<T>(world, entity);
    } else {
      return detail::find_for_journal<T>(world, store, entity);
    }
  }

  template <class T>
  [[nodiscard]] WEFT_INLINE detail::View reading() const {
    detail::require_type<Rights, T, false>();
    return view();
  }
  template <class Argument>
  WEFT_INLINE void replace(Entity entity, Argument&& value) const {
    using T = std::remove_cvref_t<Argument>;
    if constexpr (detail::is_indexed<T>) {
      detail::check_hooked_set(grant_->open(), entity, detail::type_info<T>, true);
      this->add(entity, std::forward<Argument>(value));
    } else if constexpr (detail::require_type<Rights, T, true>()) {
      const detail::Store* store = grant_->open().world->template store<T>();
      if (store != nullptr && (store->observed & detail::observer_replace) != 0) [[unlikely]] {
        detail::check_hooked_set(*grant_, entity, detail::type_info<T>, Rights::full);
        grant_->world->owner->add(entity, std::forward<Argument>(value));
        return;
      }
      detail::Staged<T, (sizeof(T) > detail::largest_on_stack)> staged(
          grant_->world->pool, std::forward<Argument>(value));
      assign(store, entity, *staged.value());
    }
  }
  template <class T>
  WEFT_INLINE void assign([[maybe_unused]] const detail::Store* store, Entity entity,
                          T& value) const {
    void* held = nullptr;
    if constexpr (detail::in_lanes<T>) {
      held = detail::write_access(*grant_->world, entity, detail::type_info<T>);
    } else {
      held = find_to_write<T>(*grant_->world, store, entity);
    }
    if (held == nullptr)
      detail::fail_absent(*grant_->state, entity, detail::type_info<T>, detail::Asked::set);
    if constexpr (detail::in_lanes<T>) {
      detail::store_lanes<T>(held, &value);
    } else if constexpr (detail::is_unversioned<T> && std::is_move_assignable_v<T>) {
      *static_cast<T*>(held) = std::move(value);
    } else if constexpr (!detail::is_tag<T>) {
      static_cast<T*>(held)->~T();
      detail::move_value<T>(held, __builtin_addressof(value));
    }
  }
  template <class T>
  [[nodiscard]] World& writing() const {
    detail::require_type<Rights, T, true>();
    return *grant_->open().world->owner;
  }
};

/// An `Access` whose permissions are known only at run time, for scripts and virtual functions.
class DynamicAccess {
 public:
  template <class... Permissions>
  DynamicAccess(const Access<Permissions...>& access) noexcept  // NOLINT(*-explicit-*)
      : grant_(access.grant_), claims_(&detail::Rights<Permissions...>::claims) {}

  /// Empty unless the permissions that it was made with allow all that these do.
  template <class... Permissions>
  [[nodiscard]] std::optional<Access<Permissions...>> try_narrow() const noexcept {
    if (!detail::covers(*claims_, detail::Rights<Permissions...>::claims)) return std::nullopt;
    return Access<Permissions...>(*grant_);
  }

 private:
  const detail::Grant* grant_;
  const detail::Claims* claims_;
};

}  // namespace weft
