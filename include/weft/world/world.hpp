#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "weft/world/component_list.hpp"
#include "weft/world/entity_map.hpp"
#include "weft/world/hook_options.hpp"
#include "weft/world/inbox.hpp"
#include "weft/world/known_types.hpp"
#include "weft/world/reader.hpp"
#include "weft/world/snapshot.hpp"
#include "weft/world/spawn_run.hpp"
#include "weft/world/watcher.hpp"

// The header that defines it would double the time it takes to compile a small program.
#if defined(__GLIBCXX__)
namespace std::pmr {  // NOLINT(cert-dcl58-cpp)
class memory_resource;
}
#else
#include <memory_resource>
#endif

namespace weft {

struct WorldOptions {
  /// Thread-safe, and outlives all snapshots. Null means the heap and huge pages.
  std::pmr::memory_resource* memory = nullptr;
  /// The most entities alive at once; one more is an `Error`.
  std::size_t max_entities = 0x7fffffff;
  /// Keys every `Random`.
  std::uint64_t seed = 0;
};

/// Which ids a restored world issues.
enum class Ids : std::uint8_t {
  exact,  ///< The same as the first time: for rollback.
  fresh,  ///< None that the abandoned timeline issued: for undo.
};

namespace detail {

inline WorldHead& head_of(World& world) noexcept;
/// An empty world that shares the pool and the types.
World new_relative(Family& family);

}  // namespace detail

/// Entities, components, resources and events. One thread changes it at a time.
class World : public detail::Reader<World> {
 public:
  World() : World(WorldOptions{}) {}
  explicit World(const WorldOptions& options) : World(options, &detail::module_marker) {}
  /// An independent fork, with no watchers and only the hooks that types and systems declare.
  explicit World(const Snapshot& snapshot);
  /// `other` then reads as empty and refuses changes. Its queries follow the move.
  World(World&& other) noexcept;
  /// An `Error` while this world is in a pass, a hook, a tick or a transaction.
  World& operator=(World&& other);  // NOLINT(performance-noexcept-move-constructor)
  ~World();

  /// Tuples are flattened. What `Named` lists, directly or in archetypes, has default values
  /// unless an argument gives one.
  template <class... Named, class... Components>
  WEFT_INLINE Entity spawn(Components&&... components) {
    return detail::with_parts<Named...>(
        [this]<class... Parts>(Parts&&... parts) {
          return detail::spawn_parts(*head_, std::forward<Parts>(parts)...);
        },
        std::forward<Components>(components)...);
  }

  /// `function(i)` gives a component or a tuple of them. It spawns all or nothing.
  template <class Function>
  void spawn_many(std::size_t count, Function&& function) {
    using Result = std::remove_cvref_t<std::invoke_result_t<Function&, std::size_t>>;
    static_assert(!std::is_void_v<Result>,
                  "weft: spawn_many's function must return a component, or a std::tuple of them");
    if constexpr (!std::is_void_v<Result>) {
      detail::spawn_many(*head_, count, function, typename detail::Flatten<Result>::Type{});
    }
  }

  /// Takes descendants too, children first. False, and no change, if the entity is not alive; so
  /// are `add`, `emplace`, `remove`, `set_parent` and `link`.
  bool destroy(Entity entity) { return detail::destroy(*head_, entity); }

  /// Destroys what `count<Terms...>()` counts, in the order of a pass, and returns how many.
  template <class... Terms>
  std::size_t destroy_all() {
    return detail::Selection<Terms...>::destroy(*head_);
  }

  /// Inserts or replaces, in one move. The arguments are as for `spawn`.
  template <class... Named, class... Components>
  WEFT_INLINE bool add(Entity entity, Components&&... components) {
    return detail::with_parts<Named...>(
        [this, entity]<class... Parts>(Parts&&... parts) {
          return detail::add_parts(*head_, entity, std::forward<Parts>(parts)...);
        },
        std::forward<Components>(components)...);
  }

  /// Inserts or replaces a `T` built from the arguments. An unversioned one never moves.
  template <class T, class... Arguments>
  bool emplace(Entity entity, Arguments&&... arguments) {
    return alive(entity) &&
           detail::add(
               *head_, entity, detail::bundle<T>,
               {detail::Staged<T>(head_->pool, std::forward<Arguments>(arguments)...).address()});
  }

  /// An absent component is skipped.
  template <class... Ts>
  WEFT_INLINE bool remove(Entity entity) {
    return detail::remove_types(*head_, entity, detail::ComponentsOf<Ts...>{});
  }

  /// Makes it the parent's last child, unless it is its child already. Null detaches it. A cycle or
  /// a dead parent is an `Error`.
  bool set_parent(Entity child, Entity parent) { return detail::set_parent(*head_, child, parent); }

  /// Makes a link of the relation `R`, or replaces its data. A dead target is an `Error`.
  template <class R>
  bool link(Entity source, Entity target, R data = {}) {
    return detail::link(*head_, source, target, detail::relation_info<R>,
                        __builtin_addressof(data));
  }

  /// False if there was no such link.
  template <class R>
  bool unlink(Entity source, Entity target) {
    return detail::unlink(*head_, source, target, detail::relation_info<R>);
  }

  /// Copies an entity and its descendants, with the links that they are sources of. Links and
  /// reflected fields that refer to the originals refer to the copies. The copy has no parent, and
  /// no unversioned components or unique keys. A dead entity is an `Error`.
  Entity clone(Entity entity) {
    return detail::copy_subtree(*head_, entity, detail::Copy::clone, detail::bundle<>, nullptr);
  }

  /// `clone`, with `Prefab` on every copy.
  Entity make_prefab(Entity entity) {
    return detail::copy_subtree(*head_, entity, detail::Copy::prefab, detail::bundle<>, nullptr);
  }

  /// `clone`, with `Prefab` on none. The overrides are as for `add`, and go to the top entity.
  template <class... Named, class... Components>
  Entity instantiate(Entity prefab, Components&&... overrides) {
    return detail::with_parts<Named...>(
        [this, prefab]<class... Parts>(Parts&&... parts) {
          return detail::copy_subtree(*head_, prefab, detail::Copy::instance,
                                      detail::bundle<detail::Part<Parts>...>,
                                      detail::Values{detail::Staged<detail::Part<Parts>>(
                                                         head_->pool, std::forward<Parts>(parts))
                                                         .address()...}
                                          .begin());
        },
        std::forward<Components>(overrides)...);
  }

  /// Copies in every entity of any world, with the hierarchy and the links, or nothing if it fails.
  /// Reflected fields then refer to the copies. It leaves out resources and unversioned components.
  EntityMap merge(const World& other);
  EntityMap merge(const Snapshot& other);

  using Reader::each;
  using Reader::find;
  using Reader::find_resource;
  using Reader::get;
  using Reader::query;
  using Reader::resource;

  /// Write access, unless `T` is const or indexed.
  template <class T>
    requires(!std::is_const_v<T> && !detail::is_indexed<T>)
  [[nodiscard]] WEFT_INLINE T* find(Entity entity) {
    return detail::find_for_writing<T>(*head_, entity);
  }

  template <class T>
    requires(!std::is_const_v<T> && !detail::is_indexed<T>)
  WEFT_INLINE T& get(Entity entity) {
    T* found = find<T>(entity);
    if (found == nullptr) detail::fail_absent(head_->state, entity, detail::type_info<T>);
    return *found;
  }

  /// Write access by name. `component` only reads.
  [[nodiscard]] Value edit(Entity entity, std::string_view name);

  /// One pass over every match of the function's signature, on this thread.
  template <class Function>
  void each(Function&& function) {
    detail::Passes<std::remove_reference_t<Function>>::run(exclusive(), function);
  }

  /// Terms are spelled as parameters are. The query is valid until the world is destroyed or
  /// assigned to.
  template <class... Terms>
  [[nodiscard]] Query<Terms...> query() {
    return Query<Terms...>::outside_systems(exclusive());
  }

  /// Orders the rows of each table that has `T` by `key(const T&)`; equal keys keep their order.
  template <class T, class Key>
  void sort(Key&& key) {
    detail::Passes<std::remove_reference_t<Key>>::template sort<T>(*head_, key);
  }

  /// Inserts or replaces the one value of its type.
  template <class T>
  std::remove_cvref_t<T>& set_resource(T&& resource) {
    return emplace_resource<std::remove_cvref_t<T>>(std::forward<T>(resource));
  }

  template <class T>
  T& set_resource(const T& resource) {
    return emplace_resource<T>(resource);
  }

  template <class T, class... Arguments>
  T& emplace_resource(Arguments&&... arguments) {
    return *detail::value_in<T>(detail::set_resource(
        *head_, detail::type_info<T>,
        detail::Staged<T>(head_->pool, std::forward<Arguments>(arguments)...).address()));
  }

  /// False if there was none.
  template <class T>
  bool remove_resource() {
    return detail::remove_resource(*head_, detail::type_info<T>);
  }

  template <class T>
    requires(!std::is_const_v<T>)
  [[nodiscard]] T* find_resource() {
    return detail::value_in<T>(detail::write_resource(*head_, detail::type_info<T>));
  }

  template <class T>
    requires(!std::is_const_v<T>)
  T& resource() {
    T* found = find_resource<T>();
    if (found == nullptr) detail::fail_no_resource(detail::type_info<T>);
    return *found;
  }

  /// Input for the next tick.
  template <class E>
  void emit(E&& event) {
    using Event = std::remove_cvref_t<E>;
    static_assert(detail::check_event<Event>());
    detail::emit(*head_, detail::type_info<Event>,
                 detail::Staged<Event>(head_->pool, std::forward<E>(event)).address());
  }

  template <class E>
  void emit(const E& event) {
    emit(E(event));
  }

  /// Calls a function with a query signature whenever an entity starts to match it.
  template <class Function>
  HookId on_match(Function&& function, HookOptions options = {}) {
    return add_hook<detail::HookKind::match>(std::forward<Function>(function), options);
  }

  /// The same when an entity is about to stop matching, and is still whole.
  template <class Function>
  HookId on_unmatch(Function&& function, HookOptions options = {}) {
    return add_hook<detail::HookKind::unmatch>(std::forward<Function>(function), options);
  }

  /// Calls `function(Entity, const T& old, const T& now)`, which may take more parameters, after
  /// `add`, `set` or effects have replaced a `T`.
  template <class Function>
  HookId on_replace(Function&& function, HookOptions options = {}) {
    return add_hook<detail::HookKind::replace>(std::forward<Function>(function), options);
  }

  /// A hook like `on_match` whose first parameter is a `const T&`. The component or tuple that it
  /// returns takes the place of that `T`, on any entity but a `Prefab`.
  template <class Function>
  HookId on_construct(Function&& function, HookOptions options = {}) {
    return add_hook<detail::HookKind::construct>(std::forward<Function>(function), options);
  }

  /// Removes a hook. False if this world has no such hook.
  bool off(HookId hook);

  /// The changes to a component from now on, or with `Entity` the spawns and destructions. More
  /// than `capacity` unread changes are an overflow.
  template <class T>
  [[nodiscard]] Watcher watch(std::size_t capacity = Watcher::default_capacity) {
    return Watcher(
        detail::watch(*head_, detail::describe_watched<std::remove_const_t<T>>(), capacity));
  }

  /// For other threads to send changes to.
  [[nodiscard]] Inbox inbox();
  /// Applies what has come to the inbox, and gives how many changes that was.
  std::size_t drain();

  /// Makes types known by their saved names, ahead of a load. A `Schedule` or a module stands for
  /// its systems and the types in their members' signatures, but for relations. It changes no
  /// result.
  template <class... Ts>
  void declare() {
    detail::declare_types(*head_, detail::ComponentsOf<Ts...>{});
  }

  /// Shares every page. Although const, it must not run beside other calls on this world.
  [[nodiscard]] Snapshot snapshot() const;

  /// A snapshot of an unrelated world is copied; any other is shared.
  void restore(const Snapshot& snapshot, Ids ids = Ids::exact);

  /// Returns unused memory, and changes no result.
  void compact();

 private:
  friend class detail::Reader<World>;
  friend detail::WorldHead& detail::head_of(World& world) noexcept;
  friend World detail::new_relative(detail::Family& family);
  template <class...>
  friend class Query;

  World(const WorldOptions& options, const char* home);
  explicit World(detail::Family& family);

  template <detail::HookKind Kind, class Function>
  HookId add_hook(Function&& function, HookOptions options) {
    std::decay_t<Function> held(std::forward<Function>(function));
    return detail::FunctionHook<Kind, std::decay_t<Function>>::add(*head_, held, options);
  }

  [[nodiscard]] WEFT_INLINE detail::Source source() const noexcept {
    return {&head_->state, head_, detail::Source::Mode::shared};
  }
  [[nodiscard]] detail::Source exclusive() noexcept {
    return {&head_->state, head_, detail::Source::Mode::exclusive};
  }
  template <class T>
  [[nodiscard]] WEFT_INLINE const detail::Store* store() const noexcept {
    return head_->store<T>();
  }

  detail::WorldHead* head_;
};

inline detail::WorldHead& detail::head_of(World& world) noexcept { return *world.head_; }

}  // namespace weft
