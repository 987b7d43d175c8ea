#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "weft/transaction/structure.hpp"

namespace weft::detail {

/// The members of `Access` that read the hierarchy, links, indexes and paths. They are those of
/// `World`, and need `Read` of the type that they look at.
template <class Rights>
class GuardedNavigation : public Structure<Rights> {
 public:
  [[nodiscard]] Entity parent(Entity entity) const { return navigator().parent(entity); }
  [[nodiscard]] Entity first_child(Entity entity) const { return navigator().first_child(entity); }
  [[nodiscard]] Entity next_sibling(Entity entity) const {
    return navigator().next_sibling(entity);
  }
  [[nodiscard]] std::vector<Entity> children(Entity entity) const {
    return navigator().children(entity);
  }

  template <class R>
  [[nodiscard]] Targets<R> targets(Entity source) const {
    return navigator<R>().template targets<R>(source);
  }
  template <class R>
  [[nodiscard]] Sources<R> sources(Entity target) const {
    return navigator<R>().template sources<R>(target);
  }
  template <class R>
  [[nodiscard]] const R* find_link(Entity source, Entity target) const {
    return navigator<R>().template find_link<R>(source, target);
  }

  template <class T>
  [[nodiscard]] std::vector<Entity> entities_with(const T& value) const {
    return navigator<T>().entities_with(value);
  }
  template <class T>
  [[nodiscard]] Entity entity_with(const T& value) const {
    return navigator<T>().entity_with(value);
  }
  [[nodiscard]] Entity find_path(std::string_view path, Entity from = {}) const {
    return navigator<Name>().find_path(path, from);
  }
  [[nodiscard]] std::string path(Entity entity) const { return navigator<Name>().path(entity); }

 protected:
  explicit GuardedNavigation(const Grant& grant) noexcept : Structure<Rights>(grant) {}

 private:
  template <class... Ts>
  [[nodiscard]] Navigator navigator() const {
    (require_type<Rights, Ts, false>(), ...);
    return Navigator(*this->grant_->open().state);
  }
};

}  // namespace weft::detail
