#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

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

  bool set_parent(Entity child, Entity parent) const { return world().set_parent(child, parent); }
  template <class R>
  bool link(Entity source, Entity target, R data = {}) const {
    return world().link(source, target, std::move(data));
  }
  template <class R>
  bool unlink(Entity source, Entity target) const {
    return world().template unlink<R>(source, target);
  }
  Entity clone(Entity entity) const { return world().clone(entity); }
  Entity make_prefab(Entity entity) const { return world().make_prefab(entity); }
  template <class... Named, class... Components>
  Entity instantiate(Entity prefab, Components&&... overrides) const {
    return world().template instantiate<Named...>(prefab, std::forward<Components>(overrides)...);
  }
  EntityMap merge(const World& other) const { return world().merge(other); }
  EntityMap merge(const Snapshot& other) const { return world().merge(other); }

  /// These reach any type by its name.
  [[nodiscard]] std::vector<ConstValue> components(Entity entity) const {
    return world().components(entity);
  }
  [[nodiscard]] ConstValue component(Entity entity, std::string_view name) const {
    return world().component(entity, name);
  }
  [[nodiscard]] Value edit(Entity entity, std::string_view name) const {
    return world().edit(entity, name);
  }
  template <class... Schedule>
  [[nodiscard]] std::string describe(Entity entity, const Schedule&... schedule) const {
    return world().describe(entity, schedule...);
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
  template <class Function>
  HookId on_construct(Function&& function, HookOptions options = {}) const {
    return world().on_construct(std::forward<Function>(function), options);
  }
  bool off(HookId hook) const { return world().off(hook); }
  template <class T>
  [[nodiscard]] Watcher watch(std::size_t capacity = Watcher::default_capacity) const {
    return world().template watch<T>(capacity);
  }
  [[nodiscard]] Inbox inbox() const { return world().inbox(); }
  std::size_t drain() const { return world().drain(); }

  template <class... Ts>
  void declare() const {
    world().template declare<Ts...>();
  }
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
