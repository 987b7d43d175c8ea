// From an outline to the content of a file. See docs/save-format.md.
#include <algorithm>
#include <optional>

#include "persist/frames.hpp"
#include "persist/nans.hpp"
#include "persist/outline.hpp"
#include "persist/refuse.hpp"
#include "persist/shapes.hpp"
#include "persist/wide/kernels.hpp"

namespace weft::detail {
namespace {

void write_name(Sink& sink, std::string_view name) {
  if (name.size() > max_name_bytes) {
    refuse(ErrorKind::limit, "a name in a save cannot have more than ", max_name_bytes,
           " bytes: ", name);
  }
  sink.text(name);
}

void write_piece(Sink& sink, std::span<const SavedShape> shapes, std::uint32_t shape,
                 const Encoder* encoder, const Piece& piece, NanFilter* nans,
                 std::vector<std::byte>& scratch) {
  const auto put = [&](std::span<const std::byte> bytes) {
    sink.write(nans != nullptr ? nans->filtered(bytes) : bytes);
  };
  if (shapes[shape].fixed) {
    put(encoder != nullptr
            ? encoder->encoded(piece.data, piece.count, scratch)
            : std::span(piece.data, std::size_t{piece.count} * shapes[shape].least_bytes));
    return;
  }
  const std::byte* next = piece.data;
  for (std::uint32_t i = 0; i < piece.count; ++i) {
    const std::span value = encoder != nullptr ? encoder->encoded(next, 1, scratch)
                                               : SavedValue(shapes.data(), shape, next).bytes();
    sink.number(value.size());
    put(value);
    next = encoder != nullptr ? encoder->after(next, 1) : next + value.size();
  }
}

class ContentWriter {
 public:
  ContentWriter(Sink& sink, const Outline& outline, bool alike_nans)
      : sink_(sink), outline_(outline), nans_(alike_nans ? outline.types.size() : 0) {}

  void write() {
    write_preamble();
    sink_.number(outline_.tables.size());
    for (const OutlinedTable& table : outline_.tables) write_table(table);
    write_id_list(outline_.dead);
    for (std::uint32_t type = 0; type < outline_.types.size(); ++type) write_type(type);
    if (outline_.is_delta) write_id_list(outline_.detached);
    sink_.number(outline_.families.size());
    for (const SavedFamily& family : outline_.families) {
      sink_.word(family.parent.bits());
      write_id_list(family.children);
    }
    write_runs(outline_.floors, false);
  }

 private:
  void write_preamble() {
    sink_.number(outline_.tick);
    sink_.word(outline_.seed);
    sink_.number(outline_.clock);
    sink_.number(outline_.slots);
    sink_.number(outline_.alive);
    if (outline_.is_delta) {
      sink_.word(outline_.base_print);
      sink_.word(outline_.replaced);
      sink_.number(outline_.reopened);
      sink_.number(outline_.kept_tables);
    }
    write_shapes(sink_, outline_.shapes);
    sink_.number(outline_.types.size());
    for (const OutlinedType& type : outline_.types) {
      write_name(sink_, type.name);
      sink_.number(type.shape + 1);
      sink_.number(type.roles);
    }
  }

  void write_id_block(std::span<const Entity> ids) {
    const std::uint64_t differing = byte_kernels().deviation(ids.data(), ids.size());
    if (differing >> 32 != 0) {
      sink_.number(ids_whole);
      sink_.write(std::as_bytes(ids));
    } else if (differing == 0) {
      sink_.number(ids_consecutive);
      sink_.number(ids[0].generation());
      sink_.number(ids[0].index());
    } else {
      sink_.number(ids_of_one_generation);
      sink_.number(ids[0].generation());
      indices_.resize(ids.size());
      std::ranges::transform(ids, indices_.begin(), [](Entity id) { return id.index(); });
      sink_.write(std::as_bytes(std::span(indices_)));
    }
  }

  /// Blocks do not follow pages, whose size depends on the platform.
  void write_ids(std::span<const Piece> pieces) {
    for (const Piece& piece : pieces) {
      for (std::span ids = piece.entities(); !ids.empty();) {
        const std::span part = ids.first(std::min(ids.size(), ids_per_block - block_.size()));
        ids = ids.subspan(part.size());
        if (block_.empty() && (part.size() == ids_per_block || &piece == &pieces.back())) {
          write_id_block(part);
          continue;
        }
        block_.insert(block_.end(), part.begin(), part.end());
        if (block_.size() == ids_per_block) flush_ids();
      }
    }
    flush_ids();
  }

  void flush_ids() {
    if (!block_.empty()) write_id_block(block_);
    block_.clear();
  }

  void write_id_list(std::span<const Entity> ids) {
    sink_.number(ids.size());
    const Piece piece{0, static_cast<std::uint32_t>(ids.size()), std::as_bytes(ids).data()};
    write_ids({&piece, 1});
  }

  template <class WritePieces>
  void write_patch(const Patch& patch, const WritePieces& write_pieces) {
    if (outline_.is_delta) sink_.number(patch.changed.size());
    std::uint32_t end = 0;
    for (const Piece& piece : patch.changed) {
      sink_.number(piece.first - end);
      sink_.number(piece.count);
      write_pieces(std::span(&piece, 1));
      end = piece.first + piece.count;
    }
    write_pieces(std::span(patch.appended));
  }

  void write_rows(const OutlinedRows& rows) {
    sink_.number(rows.count);
    write_patch(rows.ids, [&](std::span<const Piece> pieces) { write_ids(pieces); });
  }

  void write_pieces(std::uint32_t index, std::span<const Piece> pieces, bool rows = false) {
    const OutlinedType& type = outline_.types[index];
    if (has_no_bytes(outline_.shapes, type.shape)) return;
    for (const Piece& piece : pieces) {
      if (piece.count == 0) continue;
      NanFilter* nans = nullptr;
      if (!nans_.empty()) {
        std::optional<NanFilter>& filter = nans_[index];
        nans = filter ? &*filter : &filter.emplace(outline_.shapes, type.shape);
      }
      write_piece(sink_, outline_.shapes, type.shape,
                  (rows ? type.row_encoder : type.encoder).get(), piece, nans, scratch_);
    }
  }

  void write_column(std::uint32_t type, const Patch& patch) {
    write_patch(patch, [&](std::span<const Piece> pieces) { write_pieces(type, pieces, true); });
  }

  void write_table(const OutlinedTable& table) {
    if (outline_.is_delta) sink_.number(table.index);
    sink_.number(table.columns.size());
    for (const OutlinedColumn& column : table.columns) sink_.number(column.type);
    write_rows(table.rows);
    for (const OutlinedColumn& column : table.columns) write_column(column.type, column.values);
  }

  void write_links(std::span<const SavedLink> links) {
    sink_.number(links.size());
    sink_.write(std::as_bytes(links));
  }

  void write_runs(std::span<const SlotRun> runs, bool with_added) {
    sink_.number(runs.size());
    std::uint32_t end = 0;
    for (const SlotRun& run : runs) {
      sink_.number(run.first - end);
      sink_.number(run.count);
      sink_.number(run.value);
      if (with_added) sink_.number(run.added);
      end = run.first + run.count;
    }
  }

  void write_record(const OutlinedType& type) {
    const auto flag = [](bool set, RecordFlag bit) { return set ? unsigned{bit} : 0U; };
    sink_.number(flag(type.system.disabled, record_disabled) |
                 flag(type.system.initialised, record_initialised) |
                 flag(type.tracked, record_tracked) | flag(type.forgets_seen, record_forgets_seen));
    sink_.number(type.system.next_row);
    for (const std::uint64_t call : type.system.last_calls) sink_.number(call);
    write_runs(type.stamps, true);
    write_runs(type.seen, false);
  }

  void write_type(std::uint32_t index) {
    const OutlinedType& type = outline_.types[index];
    if ((type.roles & saved_sparse) != 0) {
      write_rows(type.owners);
      write_column(index, type.values);
    }
    for (std::size_t i = 0; i < std::size(saved_lists); ++i) {
      if ((type.roles & saved_lists[i].role) == 0) continue;
      sink_.number(type.lists[i].count);
      write_pieces(index, {&type.lists[i], 1});
      if (saved_lists[i].role == saved_input) sink_.number(type.own_input);
    }
    if ((type.roles & saved_links) != 0) {
      if (outline_.is_delta) write_links(type.unlinked);
      write_links(type.links);
      write_pieces(index, type.link_values);
      for (const OutlinedRows& ends : type.link_ends) write_rows(ends);
    }
    if ((type.roles & saved_record) != 0) write_record(type);
  }

  Sink& sink_;
  const Outline& outline_;
  std::vector<std::optional<NanFilter>> nans_;  ///< By type; empty if NaNs are left alone.
  std::vector<std::byte> scratch_;
  std::vector<Entity> block_;
  std::vector<std::uint32_t> indices_;
};

}  // namespace

void write_shapes(Sink& sink, std::span<const SavedShape> shapes) {
  using enum Type::Kind;
  sink.number(shapes.size());
  for (const SavedShape& shape : shapes) {
    sink.number(static_cast<std::uint8_t>(shape.kind));
    if (is_number(shape.kind) || shape.kind == array) sink.number(shape.size);
    if (is_sequence(shape.kind) || shape.kind == enumeration) sink.number(shape.element);
    if (shape.kind != structure && shape.kind != enumeration) continue;
    write_name(sink, shape.name);
    sink.number(shape.version);
    sink.number(shape.fields.size() + shape.enumerators.size());
    for (const SavedField& field : shape.fields) {
      write_name(sink, field.name);
      sink.number(field.shape);
    }
    for (const SavedEnumerator& enumerator : shape.enumerators) {
      write_name(sink, enumerator.name);
      sink.number(enumerator.bits);
    }
  }
}

void write_values(Sink& sink, std::span<const SavedShape> shapes, std::uint32_t shape,
                  const SavedValues& values) {
  std::vector<std::byte> scratch;
  if (has_no_bytes(shapes, shape)) return;
  write_piece(sink, shapes, shape, nullptr, {0, values.count, values.bytes.data()}, nullptr,
              scratch);
}

void write_content(Sink& sink, const Outline& outline, bool alike_nans) {
  ContentWriter(sink, outline, alike_nans).write();
}

}  // namespace weft::detail
