#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <type_traits>
#include <utility>

#include "weft/query/query.hpp"
#include "weft/schedule/describe.hpp"
#include "weft/schedule/grid_index.hpp"

namespace weft {
namespace detail {

struct NoPayload {};

}  // namespace detail

/// Where an entity is, and a small value that the grid copies for its neighbours to read.
template <std::size_t Dimensions, class Payload = detail::NoPayload>
struct Located {
  static_assert(Dimensions == 2 || Dimensions == 3, "weft: a grid has 2 or 3 dimensions");
  static_assert(std::is_trivially_copyable_v<Payload> &&
                    alignof(Payload) <= detail::GridBuffer::alignment,
                "weft: a grid's payload must be trivially copyable and aligned to at most 64 "
                "bytes; read anything else through Lookup");

  std::array<float, Dimensions> position{};
  [[no_unique_address]] Payload payload{};
};

namespace detail {

template <class T>
inline constexpr bool is_located = false;
template <std::size_t Dimensions, class Payload>
inline constexpr bool is_located<Located<Dimensions, Payload>> = true;

/// The pass that makes an entry of each row.
template <class Subject, class Entry, class Parameters,
          class Indices = std::make_index_sequence<Parameters::size>>
struct GridPass;

template <class Subject, class Entry, class... Ps, std::size_t... Is>
struct GridPass<Subject, Entry, TypeList<Ps...>, std::index_sequence<Is...>> {
  using Whole = Shape<Entity, Ps...>;
  static constexpr bool gathered = Whole::signature.gathered;
  static_assert(Whole::signature.only_reads() &&
                    Whole::signature.roles < 1U << static_cast<unsigned>(Role::added),
                "weft: a grid's locate can take only const components, Entity, With, Without and "
                "AnyOf");

  static constexpr Signature signature = [] {
    Signature with_ghosts = Whole::signature;
    with_ghosts.duties |= duty_ghost;
    return with_ghosts;
  }();

  WEFT_INLINE static void rows(Entry* __restrict entries, std::size_t count,
                               [[maybe_unused]] const Scope& scope, auto* entities,
                               auto*... columns) {
    for (std::size_t row = 0; row < count; ++row) {
      const auto located = Subject::locate(lvalue(Parameter<Ps>::at(columns, row, scope))...);
      ::new (entries + row)
          Entry{Parameter<Entity>::at(entities, row, scope), located.position, located.payload};
    }
  }

  static void kernel(const Scope& scope, const Word* segment, std::size_t count,
                     std::size_t /*begin*/, std::size_t /*end*/) {
    auto& intake = *static_cast<GridIntake*>(scope.function);
    for (; count != 0; --count, segment += segment_head + Whole::signature.columns) {
      rows(static_cast<Entry*>(intake.entries()) + intake.place(segment),
           static_cast<std::size_t>(segment[0].number), scope,
           Parameter<Entity>::open<gathered>(scope, segment, Whole::table.places[0]),
           Parameter<Ps>::template open<gathered>(scope, segment, Whole::table.places[Is + 1])...);
    }
  }
};

}  // namespace detail

/// Entities by position. `Subject` has a `static constexpr float cell_size`, and a static function
/// `locate` whose signature is a query and which returns a `Located`. Any threads may read at once.
template <class Subject>
class Grid {
  static_assert(
      requires {
        requires detail::is_located<typename detail::FunctionOf<decltype(Subject::locate)>::Result>;
      },
      "weft: Grid<Subject> needs one function `static weft::Located<2> locate(const Position&)` "
      "in Subject, with any dimensions, payload and components");

  using Locate = detail::FunctionOf<decltype(Subject::locate)>;

 public:
  using Point = decltype(Locate::Result::position);

  /// An entity as it stood at the last rebuild.
  struct Entry {
    Entity entity;
    Point position;
    [[no_unique_address]] decltype(Locate::Result::payload) payload;
  };

  /// Takes in every match whose position is finite. A cell size that is not positive and finite is
  /// an `Error`. If it throws, the grid is empty.
  void rebuild(const World& world, float cell_size = Subject::cell_size) {
    fill(world, nullptr, cell_size);
  }

  /// The same with the work shared among threads, and the same result.
  void rebuild(const World& world, Executor& executor, float cell_size = Subject::cell_size) {
    fill(world, &executor, cell_size);
  }

  /// Calls `function(const Entry&)` for each entry at most `radius` from `centre`. A negative or
  /// NaN radius is an `Error`; a centre that is not finite finds nothing.
  template <class Function>
  WEFT_INLINE void each_within(const Point& centre, float radius, Function&& function) const {
    detail::GridSearch<dimensions> search(index_, centre.data(), radius);
    const Entry* all = index_.entries.as<const Entry>();
    do {
      for (const std::uint32_t found : std::span(search.found, search.count)) function(all[found]);
    } while (search.next());
  }

  /// As `each_within`, but only entities greater than `self`: a pass that calls it for every entity
  /// meets each pair once.
  template <class Function>
  WEFT_INLINE void each_partner(Entity self, const Point& centre, float radius,
                                Function&& function) const {
    const std::uint64_t own = detail::identity_of(index_.part, self);
    each_within(centre, radius, [&](const Entry& other) {
      if (own < detail::identity_of(index_.part, other.entity)) function(other);
    });
  }

  /// Calls `function(const Entry&, const Entry&)` once for each pair at most `radius` apart, with
  /// the lesser entity first, on this thread.
  template <class Function>
  void each_pair(float radius, Function&& function) const {
    detail::check_radius(radius);
    for (const Entry& first : entries()) {
      each_partner(first.entity, first.position, radius,
                   [&](const Entry& second) { function(first, second); });
    }
  }

  /// Those of one cell are in the order of a pass. Valid until the next rebuild.
  [[nodiscard]] std::span<const Entry> entries() const noexcept {
    return {index_.entries.as<const Entry>(), index_.size};
  }

  /// The memory that it holds, which is from the heap and not in the world's `stats`.
  [[nodiscard]] std::size_t bytes_reserved() const noexcept { return index_.bytes(); }

  /// A key for `World::sort` that puts rows in the order in which searches are fastest.
  [[nodiscard]] static std::uint64_t cell_order(const Point& position,
                                                float cell_size = Subject::cell_size) {
    return detail::cell_order(position.data(), dimensions, cell_size);
  }

 private:
  static constexpr std::size_t dimensions = std::tuple_size_v<Point>;

  void fill(const World& world, Executor* executor, float cell_size) {
    using Pass = detail::GridPass<Subject, Entry, typename Locate::Parameters>;
    index_.rebuild(world, executor, cell_size, Pass::signature, &Pass::kernel);
  }

  detail::GridIndex index_{dimensions, sizeof(Entry)};
};

/// A grid is derived from the world, so snapshots and forks leave it out.
template <class Subject>
struct Traits<Grid<Subject>> {
  static constexpr Storage storage = Storage::unversioned;
};

/// A system that rebuilds the resource `Grid<Subject>`, and makes it if the world has none. List it
/// before the systems that take `Res<const Grid<Subject>>`.
template <class Subject>
struct RebuildGrid {
  void start(World& world, Executor& executor) const {
    auto* grid = world.find_resource<Grid<Subject>>();
    if (grid == nullptr) grid = &world.emplace_resource<Grid<Subject>>();
    grid->rebuild(world, executor);
  }
};

namespace detail {

template <class Subject>
inline constexpr bool rebuilds_grid<RebuildGrid<Subject>> = true;

/// Unlike other unversioned data, a const grid does not keep a pass on the calling thread.
template <class Subject, class Spelled>
struct ParameterOf<Res<const Grid<Subject>>, Spelled> : AnyParameter {
  using Resource = const Grid<Subject>;
  static constexpr Term terms[1] = {{Role::resource, Touch::read, &type_info<Grid<Subject>>}};
  template <bool Gathered>
  WEFT_INLINE static Resource* open(const Scope& scope, const Word* /*segment*/, Place place) {
    return value_in<Resource>(scope.stores[place.term]->resource.page);
  }
  WEFT_INLINE static Res<Resource> at(Resource* grid, std::size_t /*row*/, const Scope& /*scope*/) {
    return Res<Resource>(*grid);
  }
};

}  // namespace detail
}  // namespace weft
