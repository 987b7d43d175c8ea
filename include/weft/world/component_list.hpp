#pragma once

#include <cstddef>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "weft/base/value.hpp"
#include "weft/world/bundle.hpp"

namespace weft {

class ComponentList;

namespace detail {

struct ListedValue {
  const TypeInfo* type;
  void* value;
};

inline const std::vector<ListedValue>& values_in(const ComponentList& list) noexcept;
/// Inserts or replaces, and gives the list's own value. It moves from `value`.
void* put_value(ComponentList& list, const TypeInfo& type, void* value);

}  // namespace detail

/// Component values chosen at run time. `spawn`, `add` and `instantiate` take it as they do a
/// tuple, and a later argument of the same type overrides an earlier one. It belongs to no world.
class ComponentList {
 public:
  ComponentList() noexcept = default;
  ComponentList(const ComponentList& other);
  ComponentList(ComponentList&& other) noexcept = default;
  ComponentList& operator=(ComponentList other) noexcept {
    values_.swap(other.values_);
    return *this;
  }
  ~ComponentList();

  /// Inserts or replaces, in order. The arguments are as for `World::spawn`.
  template <class... Named, class... Components>
  ComponentList& add(Components&&... components) {
    detail::with_parts<Named...>(
        [this]<class... Parts>(Parts&&... parts) {
          [[maybe_unused]] ComponentList& list = *this;
          (list.put(std::forward<Parts>(parts)), ...);
        },
        std::forward<Components>(components)...);
    return *this;
  }

  /// False if it has none.
  template <class T>
  bool remove() noexcept {
    return erase(detail::type_info<T>);
  }

  /// Null if it has none.
  template <class T>
  [[nodiscard]] T* find() noexcept {
    return static_cast<T*>(value_of(detail::type_info<std::remove_const_t<T>>));
  }
  template <class T>
  [[nodiscard]] const T* find() const noexcept {
    return static_cast<const T*>(value_of(detail::type_info<std::remove_const_t<T>>));
  }

  /// By its `Type::name`. Throws if it has none.
  [[nodiscard]] Value edit(std::string_view name);

  [[nodiscard]] std::size_t size() const noexcept { return values_.size(); }
  [[nodiscard]] bool empty() const noexcept { return values_.empty(); }

 private:
  friend const std::vector<detail::ListedValue>& detail::values_in(const ComponentList&) noexcept;
  friend void* detail::put_value(ComponentList&, const detail::TypeInfo&, void*);

  template <class Argument>
  void put(Argument&& argument) {
    using T = detail::Part<Argument>;
    static_assert(detail::bundle<T>.types[0]->copyable,
                  "weft: a ComponentList is copied at each use, so its components must be copyable "
                  "and versioned; pass the others beside it");
    if constexpr (std::is_same_v<T, ComponentList>) {
      put_all(argument);
    } else if constexpr (detail::type_info<T>.copyable) {
      detail::Staged<T, false> staged(nullptr, std::forward<Argument>(argument));
      detail::put_value(*this, detail::type_info<T>, staged.address());
    }
  }

  void put_all(ComponentList other);
  [[nodiscard]] void* value_of(const detail::TypeInfo& type) const noexcept;
  bool erase(const detail::TypeInfo& type) noexcept;

  std::vector<detail::ListedValue> values_;
};

inline const std::vector<detail::ListedValue>& detail::values_in(
    const ComponentList& list) noexcept {
  return list.values_;
}

}  // namespace weft
