#include "weft/query/cursor.hpp"

#include "query/rows.hpp"

namespace weft::detail {

Cursor::Cursor(const Source& source, const Signature& signature, const Memory& memory, bool lazily)
    : pass_(bind(source, signature, memory.stores)), memory_(memory) {
  admit(pass_);
  if (WorldCore* world = writable_world(pass_)) {
    pass_.retired = &world->retired;
    if (memory.tape_count != 0) begin_commands(*world, *memory.tapes);
  }
  reported_ = writes_reported(pass_);
  if (lazily && reported_) step_ = 1;
  if (memory.rows != nullptr) memory.rows->count = 0;
  Finally undo([&] { close(); });
  begin_walk(pass_, walk_);
  if (signature.pins) pin(pass_, false);
  pinned_ = signature.pins;
  guarded_ = raise_guard(pass_);
  undo.dismiss();
}

Cursor::~Cursor() {
  close();
  if (memory_.tape_count != 0) drop_commands(*memory_.tapes);
}

void Cursor::close() noexcept {
  if (memory_.rows != nullptr) {
    stamp_written(pass_, *memory_.rows, memory_.batches);
    memory_.rows->count = 0;
  }
  end_walk(pass_, walk_);
  if (std::exchange(pinned_, false)) unpin(pass_);
  if (std::exchange(guarded_, false)) lower_guard(pass_);
}

bool Cursor::refill() {
  if (rest_.rows != 0) return true;
  do {
    rest_ = next_span(pass_, walk_);
  } while (rest_.rows != 0 && pass_.since != 0 && is_untouched(pass_, rest_));
  return rest_.rows != 0;
}

std::size_t Cursor::next() {
  if (!pass_.signature->gathered) {
    if (!refill()) return 0;
    const Span span = take_front(rest_, step_);
    open_span(pass_, span, reported_, memory_.segment);
    return span.rows;
  }
  Rows& rows = *memory_.rows;
  stamp_written(pass_, rows, memory_.batches);
  const std::uint32_t limit = step_ < batch_rows ? step_ : batch_rows;
  for (rows.count = 0; rows.count == 0 && refill();) {
    while (rows.count < limit && refill()) add_candidates(pass_, rest_, rows, limit);
    keep_matches(pass_, rows);
  }
  if (rows.count == 0) return 0;
  Finally undo([&] { rows.count = 0; });
  fill_batches(pass_, rows, memory_.batches, memory_.segment);
  undo.dismiss();
  return rows.count;
}

void Cursor::finish() {
  close();
  WorldCore* world = writable_world(pass_);
  if (world != nullptr && memory_.tape_count != 0) apply_commands(*world, *memory_.tapes);
}

void run_pass(const Source& source, const Signature& signature, const Cursor::Memory& memory,
              const Kernels& kernels, void* function) {
  Cursor cursor(source, signature, memory, false);
  const Scope scope = cursor.scope(function);
  const Kernel kernel = choose(kernels);
  while (const std::size_t rows = cursor.next()) kernel(scope, memory.segment, 1, 0, rows);
  cursor.finish();
}

}  // namespace weft::detail
