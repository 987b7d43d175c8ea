#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "weft/world/fast_paths.hpp"

namespace weft::detail {

/// One `spawn_many`: unless it is finished, all that it spawned is taken back.
class SpawnRun {
 public:
  SpawnRun(WorldHead& world, const Bundle& bundle, std::size_t count);
  SpawnRun(const SpawnRun&) = delete;
  SpawnRun& operator=(const SpawnRun&) = delete;
  ~SpawnRun();

  /// Whether rows may be written as bytes, through `next_rows` and `commit_rows`.
  [[nodiscard]] bool plain() const noexcept { return plain_; }
  /// Whether the processor has AVX2.
  [[nodiscard]] static bool wide() noexcept;
  /// Gives where to write the next row of each type, and how many rows follow it.
  std::uint32_t next_rows(void** columns);
  void commit_rows(std::uint32_t count);

  void add(Values values);
  void finish();

 private:
  void end_pass() noexcept;

  WorldHead& world_;
  struct Edge* edge_ = nullptr;
  std::size_t wanted_;
  std::size_t row_bytes_ = 0;
  std::byte* stage_ = nullptr;
  std::uint32_t spawned_ = 0;
  std::uint32_t slots_before_;
  std::uint32_t tables_before_;
  bool plain_ = false;
  bool streamed_ = false;  ///< Rows are written to the stage, and go from there past the cache.
  bool finished_ = false;
};

template <class Function, class Indices>
struct RowFiller;

template <class Function, std::size_t... Is>
struct RowFiller<Function, std::index_sequence<Is...>> {
  WEFT_INLINE static void fill(Function& function, [[maybe_unused]] void* const* found,
                               std::size_t first, std::size_t rows) {
    [[maybe_unused]] void* const columns[] = {found[Is]..., nullptr};
    for (std::size_t row = 0; row < rows; ++row) {
      with_parts([&](const auto&... values) { (place(columns[Is], row, values), ...); },
                 function(first + row));
    }
  }
  static void fill_baseline(Function& function, void* const* found, std::size_t first,
                            std::size_t rows) {
    fill(function, found, first, rows);
  }
  WEFT_WIDE static void fill_wide(Function& function, void* const* found, std::size_t first,
                                  std::size_t rows) {
    fill(function, found, first, rows);
  }
};

template <class... Ts, class Function>
void spawn_many(WorldHead& world, std::size_t count, Function& function,
                TypeList<Ts...> /*types*/) {
  static_assert(!bundle<Ts...>.has_lists,
                "weft: spawn_many needs the same components each time; call spawn for each "
                "ComponentList");
  SpawnRun run(world, bundle<Ts...>, count);
  std::size_t done = 0;
  if constexpr (is_plain_row<Ts...>) {
    using Filler = RowFiller<Function, std::index_sequence_for<Ts...>>;
    auto* fill = &Filler::fill_baseline;
    if constexpr (WEFT_HAS_WIDE_LOOPS) fill = SpawnRun::wide() ? &Filler::fill_wide : fill;
    while (run.plain() && done < count) {
      void* found[sizeof...(Ts) + 1];
      const std::uint32_t rows = run.next_rows(found);
      fill(function, found, done, rows);
      run.commit_rows(rows);
      done += rows;
    }
  }
  for (; done < count; ++done) {
    with_parts(
        [&]<class... Arguments>(Arguments&&... values) {
          run.add({Staged<Ts>(world.pool, std::forward<Arguments>(values)).address()...});
        },
        function(std::size_t{done}));
  }
  run.finish();
}

}  // namespace weft::detail
