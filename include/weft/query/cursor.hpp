// A pass on the calling thread, one segment at a time. Its memory is on the caller's stack.
#pragma once

#include <cstddef>
#include <cstdint>

#include "weft/query/signature.hpp"

namespace weft::detail {

class Descent;
class RetiredPages;

/// A signature bound to a state.
struct Pass {
  const Signature* signature = nullptr;
  Source source{};
  Store** stores = nullptr;  ///< One for each term; null if it has no type, or an unknown one.
  RetiredPages* retired = nullptr;
  std::uint64_t clock = 0;        ///< What its writes are stamped with.
  std::uint64_t since = 0;        ///< Changes after this match; 0 matches all.
  const Store* seen = nullptr;    ///< If set, its row stamps take the place of `since`.
  const Store* driver = nullptr;  ///< The sparse set whose order it follows, if not the tables'.
  const Visit* visits = nullptr;  ///< Set while it walks parents first.
};

/// Consecutive rows of one chunk, or consecutive positions of the driver within one page. If the
/// pass has visits, it is those from `position` on, and `first` tells only their chunk.
struct Span {
  std::uint32_t first = 0;
  std::uint32_t rows = 0;
  std::uint64_t position = 0;  ///< Of the first: the table's index, and below it the row in it.
};

/// How far a walk over a pass's candidate rows has come.
struct Walk {
  const std::uint32_t* tables = nullptr;  ///< Those that match, if they are known.
  std::uint32_t next = 0;                 ///< A table, a pick or a position.
  std::uint32_t end = 0;
  std::uint32_t chunk = none;
  Span* picks = nullptr;  ///< If set, the only rows worth a look. From the pool.
  std::uint32_t pick_capacity = 0;
  Descent* descent = nullptr;  ///< If set, it has the spans.
  bool owns_descent = false;
};

/// The rows in a batch.
struct Rows {
  std::uint32_t count = 0;
  std::uint64_t position = 0;
  const Entity* entities[batch_rows];
  Location locations[batch_rows];
};

class Cursor {
 public:
  struct Memory {
    Store** stores;
    Word* segment;
    Batch* batches;
    Rows* rows;
    Tape* tapes;
    std::uint32_t tape_count;
  };

  /// With `lazily`, the caller may stop early, so a row counts as written only once it is reached.
  Cursor(const Source& source, const Signature& signature, const Memory& memory, bool lazily);
  Cursor(const Cursor&) = delete;
  Cursor& operator=(const Cursor&) = delete;
  ~Cursor();

  /// Fills the segment, and gives its count of rows: 0 at the end.
  std::size_t next();
  /// Ends the pass, and applies its commands.
  void finish();

  [[nodiscard]] Scope scope(void* function) const noexcept {
    Scope made{function, memory_.stores, memory_.tapes, pass_.source.pinned()};
    made.visits = pass_.visits;
    made.nested = pass_.source.mode == Source::Mode::pinned;
    return made;
  }

 private:
  void close() noexcept;
  bool refill();

  Pass pass_;
  Walk walk_;
  Span rest_;
  Memory memory_;
  std::uint32_t step_ = none;
  bool reported_ = false;
  bool guarded_ = false;
  bool pinned_ = false;
};

/// What a cursor over `Shape` needs.
template <class Shape>
struct CursorMemory {
  static constexpr Signature signature = Shape::signature;
  struct Unused {
    explicit Unused(Pool* /*pool*/ = nullptr) noexcept {}
  };
  struct Gathered {
    Batch batches[signature.columns + 1];
    Rows rows;
  };

  explicit CursorMemory(const Source& source) noexcept
      : tape(source.world == nullptr ? nullptr : source.world->pool) {}

  Cursor::Memory view() noexcept {
    Cursor::Memory memory{stores, segment, nullptr, nullptr, nullptr, signature.tapes};
    if constexpr (signature.gathered) {
      memory.batches = gathered.batches;
      memory.rows = &gathered.rows;
    }
    if constexpr (signature.tapes != 0) memory.tapes = &tape;
    return memory;
  }

  std::conditional_t<signature.tapes != 0, Tape, Unused> tape;
  Store* stores[signature.size + 1];
  Word segment[segment_head + signature.columns];
  std::conditional_t<signature.gathered, Gathered, Unused> gathered;
};

void run_pass(const Source& source, const Signature& signature, const Cursor::Memory& memory,
              const Kernels& kernels, void* function);
void run_pass(const Source& source, const Signature& signature, Executor& executor,
              const Kernels& kernels, void* function);

std::size_t count_matches(const Source& source, const Signature& signature);
std::size_t destroy_matches(WorldHead& world, const Signature& signature);
[[noreturn]] void fail_undeclared_access();
[[noreturn]] void fail_not_single(const Signature& signature, std::size_t count);

/// How `sort` makes and compares keys, whose type it does not know.
struct SortKeys {
  Lifetime lifetime;
  void (*make)(void* key, void* function, void* stored);
  bool (*less)(const void* a, const void* b);
  /// If set, an unsigned number with the keys' order, so that they can be sorted by radix.
  std::uint64_t (*rank)(const void* key);
};
void sort_rows(WorldHead& world, const TypeInfo& type, const SortKeys& keys, void* function);

}  // namespace weft::detail
