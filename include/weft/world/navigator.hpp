// Reading what ties entities together: the hierarchy, links, indexes and paths.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "weft/base/components.hpp"
#include "weft/base/keys.hpp"
#include "weft/storage/ties.hpp"
#include "weft/world/archetype.hpp"

namespace weft {

/// A link as one of its ends sees it.
template <class R>
struct Link {
  Entity entity;  ///< At the other end.
  const R& data;

  operator Entity() const noexcept { return entity; }  // NOLINT(*-explicit-*)
};

namespace detail {

template <class R>
WEFT_INLINE const R* link_data(const Annex& annex, std::uint32_t id) noexcept {
  return reinterpret_cast<const R*>(is_tag<R> ? tag_bytes : link_value(annex, id, sizeof(R)));
}

/// The links that have one entity at the end `Own`.
template <class R, End Own>
class Links {
 public:
  class Iterator {
   public:
    using value_type = Link<R>;              // NOLINT(readability-identifier-naming)
    using difference_type = std::ptrdiff_t;  // NOLINT(readability-identifier-naming)

    Iterator() noexcept = default;
    Iterator(const Annex* annex, LinkHead rest) noexcept : annex_(annex), rest_(rest) {}

    Link<R> operator*() const noexcept {
      return {record().ends[1 - Own], *link_data<R>(*annex_, rest_.first)};
    }
    Iterator& operator++() noexcept {
      rest_ = {record().rings[Own].next, rest_.count - 1};
      return *this;
    }
    Iterator operator++(int) noexcept {
      const Iterator before = *this;
      ++*this;
      return before;
    }
    bool operator==(const Iterator& other) const noexcept {
      return rest_.count == other.rest_.count;
    }

   private:
    [[nodiscard]] const LinkRecord& record() const noexcept {
      return LinkRecords::at(annex_->records, rest_.first);
    }

    const Annex* annex_ = nullptr;
    LinkHead rest_{};
  };

  Links(const Annex* annex, const LinkHead* head) noexcept
      : annex_(annex), head_(head == nullptr ? LinkHead{} : *head) {}

  [[nodiscard]] Iterator begin() const noexcept { return {annex_, head_}; }
  [[nodiscard]] Iterator end() const noexcept { return {}; }
  [[nodiscard]] std::size_t size() const noexcept { return head_.count; }
  [[nodiscard]] bool empty() const noexcept { return head_.count == 0; }

 private:
  const Annex* annex_;
  LinkHead head_;
};

}  // namespace detail

/// A source's links of one relation, oldest first, valid until the next structural change. As a
/// parameter or in a filter, it matches the entities that have any.
template <class R>
class Targets : public detail::Links<R, detail::source_end> {
 public:
  using detail::Links<R, detail::source_end>::Links;
};

/// The same for a target.
template <class R>
class Sources : public detail::Links<R, detail::target_end> {
 public:
  using detail::Links<R, detail::target_end>::Links;
};

namespace detail {

template <class R>
struct StandIn<Targets<R>> {
  using Type = SourceHead<R>;
};
template <class R>
struct StandIn<Sources<R>> {
  using Type = TargetHead<R>;
};

std::vector<Entity> children_of(const State& state, Entity entity);
std::vector<Entity> entities_with(const State& state, const TypeInfo& type, const void* value);
Entity entity_with(const State& state, const TypeInfo& type, const void* value) noexcept;
Entity find_path(const State& state, std::string_view path, Entity from);
std::string path_of(const State& state, Entity entity);

/// An entity that is not alive has no parent, no children and no links.
template <class Derived>
class Navigation {
 public:
  /// These three give null if there is none.
  [[nodiscard]] Entity parent(Entity entity) const noexcept {
    return entity_with_id(tied(), find_node(tied(), entity).parent);
  }
  [[nodiscard]] Entity first_child(Entity entity) const noexcept {
    return entity_with_id(tied(), find_node(tied(), entity).first_child);
  }
  [[nodiscard]] Entity next_sibling(Entity entity) const noexcept {
    return entity_with_id(tied(), sibling_after(tied().nodes, find_node(tied(), entity)));
  }

  /// A copy of the list, in the order attached.
  [[nodiscard]] std::vector<Entity> children(Entity entity) const {
    return children_of(tied(), entity);
  }

  template <class R>
  [[nodiscard]] Targets<R> targets(Entity source) const noexcept {
    return {annex<R>(), head<SourceHead<R>>(source)};
  }
  template <class R>
  [[nodiscard]] Sources<R> sources(Entity target) const noexcept {
    return {annex<R>(), head<TargetHead<R>>(target)};
  }

  /// The link's data, or null if there is no such link.
  template <class R>
  [[nodiscard]] const R* find_link(Entity source, Entity target) const noexcept {
    const Annex* links = annex<R>();
    const std::uint32_t id = detail::find_link(links, source, target);
    return id == 0 ? nullptr : link_data<R>(*links, id);
  }

  /// The entities whose indexed component has this value, in ascending order.
  template <class T>
  [[nodiscard]] std::vector<Entity> entities_with(const T& value) const {
    return detail::entities_with(tied(), indexed<T>(), __builtin_addressof(value));
  }
  /// The first of them, or null.
  template <class T>
  [[nodiscard]] Entity entity_with(const T& value) const noexcept {
    return detail::entity_with(tied(), indexed<T>(), __builtin_addressof(value));
  }

  /// Follows a path of `Name`s, such as `car/wheel`, down from an entity, or from among those with
  /// no parent. Null if it leads nowhere.
  [[nodiscard]] Entity find_path(std::string_view path, Entity from = {}) const {
    return detail::find_path(tied(), path, from);
  }
  /// A path that `find_path` follows to this entity. Empty if it is not alive.
  [[nodiscard]] std::string path(Entity entity) const { return path_of(tied(), entity); }

 private:
  friend Derived;
  Navigation() = default;

  [[nodiscard]] WEFT_INLINE const State& tied() const noexcept {
    return static_cast<const Derived&>(*this).state();
  }

  template <class R>
  [[nodiscard]] const Annex* annex() const noexcept {
    return annex_of(find_store(tied(), type_info<SourceHead<R>>));
  }
  template <class Head>
  [[nodiscard]] const LinkHead* head(Entity entity) const noexcept {
    const Store* store = find_store(tied(), type_info<Head>);
    return store == nullptr ? nullptr : find_value<Head>(tied(), store, store->values, entity);
  }
  template <class T>
  static constexpr const TypeInfo& indexed() noexcept {
    static_assert(is_indexed<T>,
                  "weft: only an indexed component can be looked up by value; set "
                  "Traits<T>::index, or for a name pass weft::Name{...}");
    return type_info<T>;
  }
};

}  // namespace detail

/// As a parameter, it gives a pass or a system the members that `World` has for reading the
/// hierarchy, links, indexes and paths. None of those can change while it runs.
class Navigator : public detail::Navigation<Navigator> {
 public:
  explicit Navigator(const detail::State& state) noexcept : state_(&state) {}

 private:
  friend class detail::Navigation<Navigator>;

  [[nodiscard]] const detail::State& state() const noexcept { return *state_; }

  const detail::State* state_;
};

}  // namespace weft
