// From the core's segments and batches to pages of rows.
#pragma once

#include <array>
#include <cstddef>

#include "runtime/scratch.hpp"
#include "runtime/terms.hpp"

namespace weft::detail::runtime {

/// Rows that all have the same optional components. A system with no rows gets one with none.
struct Page {
  const Terms& terms;
  const Scope& scope;
  std::size_t rows = 0;
  const Entity* entities = nullptr;
  /// For each need: the rows' values, the resource or the events.
  std::array<Column, max_needs> columns = {};
};

class PageTaker {
 public:
  /// False ends a query.
  virtual bool take(const Page& page) = 0;

 protected:
  ~PageTaker() = default;
};

/// Cuts long segments, and joins short batches.
class Pager {
 public:
  Pager(const Terms& terms, const Scope& scope, std::size_t most_rows, PageTaker& taker);

  /// These give false once the taker has.
  bool feed(const Word* segment, std::size_t begin, std::size_t end);
  bool flush();

 private:
  bool feed_batch(const Word* segment, std::size_t begin, std::size_t end);
  [[nodiscard]] void** picks(std::size_t need) const noexcept;

  Page page_;
  std::size_t most_rows_;
  PageTaker& taker_;
  Scratch gathered_;  ///< The entities, and then the addresses for each need.
};

/// As many as keep a copy of them small.
std::size_t rows_for(const Terms& terms, std::size_t bytes) noexcept;

/// One pass on this thread, and then its commands. The pages depend on the matches alone.
void run_query(const Source& source, const Terms& terms, std::size_t most_rows, PageTaker& taker);

/// Writes an event to the tape of a need for `Use::emit`.
void emit_to_tape(const Page& page, std::size_t need, const std::byte* outer);

}  // namespace weft::detail::runtime
