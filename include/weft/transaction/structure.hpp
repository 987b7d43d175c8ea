#pragma once

#include <cstddef>
#include <utility>

#include "weft/transaction/grant.hpp"
#include "weft/transaction/permissions.hpp"

namespace weft::detail {

/// The members of `Access` that need `FullAccess`. They are those of `World`.
template <class Rights>
class Structure {
 public:
  /// So that a whole tick can be one transaction. It is valid until the transaction ends.
  [[nodiscard]] World& world() const {
    require<FullAccess, Rights::full>();
    return *grant_->open().world->owner;
  }

  template <class... Named, class... Components>
  Entity spawn(Components&&... components) const {
    return world().template spawn<Named...>(std::forward<Components>(components)...);
  }
  template <class Function>
  void spawn_many(std::size_t count, Function&& function) const {
    world().spawn_many(count, std::forward<Function>(function));
  }
  bool destroy(Entity entity) const { return world().destroy(entity); }
  template <class... Terms>
  std::size_t destroy_all() const {
    return world().template destroy_all<Terms...>();
  }

  template <class... Named, class... Components>
  bool add(Entity entity, Components&&... components) const {
    return world().template add<Named...>(entity, std::forward<Components>(components)...);
  }
  template <class T, class... Arguments>
  bool emplace(Entity entity, Arguments&&... arguments) const {
    return world().template emplace<T>(entity, std::forward<Arguments>(arguments)...);
  }
  template <class... Ts>
  bool remove(Entity entity) const {
    return world().template remove<Ts...>(entity);
  }
  template <class T, class Key>
  void sort(Key&& key) const {
    world().template sort<T>(std::forward<Key>(key));
  }
  template <class T>
  bool remove_resource() const {
    return world().template remove_resource<T>();
  }
  template <class E>
  void emit(E&& event) const {
    world().emit(std::forward<E>(event));
  }
  template <class E>
  void emit(const E& event) const {
    world().emit(event);
  }

  template <class Function>
  HookId on_match(Function&& function, HookOptions options = {}) const {
    return world().on_match(std::forward<Function>(function), options);
  }
  template <class Function>
  HookId on_unmatch(Function&& function, HookOptions options = {}) const {
    return world().on_unmatch(std::forward<Function>(function), options);
  }
  template <class Function>
  HookId on_replace(Function&& function, HookOptions options = {}) const {
    return world().on_replace(std::forward<Function>(function), options);
  }
  bool off(HookId hook) const { return world().off(hook); }
  template <class T>
  [[nodiscard]] Watcher watch(std::size_t capacity = Watcher::default_capacity) const {
    return world().template watch<T>(capacity);
  }
  [[nodiscard]] Inbox inbox() const { return world().inbox(); }
  std::size_t drain() const { return world().drain(); }

  [[nodiscard]] Snapshot snapshot() const { return world().snapshot(); }
  void restore(const Snapshot& snapshot, Ids ids = Ids::exact) const {
    world().restore(snapshot, ids);
  }
  void compact() const { world().compact(); }

 protected:
  explicit Structure(const Grant& grant) noexcept : grant_(&grant) {}

  const Grant* grant_;
};

}  // namespace weft::detail
