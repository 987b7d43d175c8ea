// The parts of the content that its readers share. See docs/save-format.md.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "persist/format.hpp"
#include "persist/frames.hpp"
#include "weft/world/draft.hpp"

namespace weft::detail {

struct ListedType {
  std::string name;
  std::uint32_t shape;
  std::uint32_t roles;
};

struct Preamble {
  Draft::Counters counters;
  std::uint32_t alive = 0;
  bool is_delta = false;
  std::uint64_t base_print = 0;
  std::uint64_t replaced = 0;
  std::uint32_t reopened = 0;
  std::uint32_t kept_tables = 0;
  std::vector<SavedShape> shapes;
  std::vector<ListedType> types;
};

struct SavedRecord {
  SystemRecord system;
  bool tracked = false;
  bool forgets_seen = false;
  std::vector<SlotRun> stamps;
  std::vector<SlotRun> seen;
};

Preamble read_preamble(FrameReader& input);
/// Measured.
std::vector<SavedShape> read_shapes(FrameReader& input);

/// The types of a table.
std::vector<std::uint32_t> read_columns(FrameReader& input, const Preamble& preamble);

/// Reads `count` ids, up to a block's worth. Gives the first if they are consecutive, and otherwise
/// puts them in `ids`.
std::optional<Entity> read_id_block(FrameReader& input, std::uint32_t count,
                                    std::vector<Entity>& ids);
/// Appends them, and charges for them.
void read_ids(FrameReader& input, std::uint32_t count, std::vector<Entity>& ids);
std::vector<Entity> read_id_list(FrameReader& input);
std::vector<SavedLink> read_links(FrameReader& input);

/// Each is within the first `slots`.
std::vector<SlotRun> read_runs(FrameReader& input, std::uint32_t slots, bool with_added);
SavedRecord read_record(FrameReader& input, std::uint32_t slots);

/// Fails unless that many values can follow.
void expect_values(const FrameReader& input, std::span<const SavedShape> shapes,
                   const ListedType& type, std::uint32_t count);
/// One checked value, which lasts until the next read.
std::span<const std::byte> read_value(FrameReader& input, std::span<const SavedShape> shapes,
                                      std::uint32_t shape);
SavedValues read_values(FrameReader& input, std::span<const SavedShape> shapes,
                        const ListedType& type, std::uint32_t count);

/// Calls `read(first, count)` for each run of changed rows, and then for the new rows.
template <class Read>
void read_patch(FrameReader& input, std::uint32_t kept, std::uint32_t rows, const Read& read) {
  std::uint32_t end = 0;
  const bool is_delta = input.kind() == FileSummary::Kind::delta;
  for (std::uint32_t runs = is_delta ? input.count(2, 0) : 0; runs != 0; --runs) {
    const std::uint32_t gap = input.small_number();
    const std::uint32_t count = input.small_number();
    require(std::uint64_t{end} + gap + count <= kept, "it changes rows that are not there");
    read(end + gap, count);
    end += gap + count;
  }
  read(kept, rows - kept);
}

/// Unchecked beyond what reading it takes.
Image read_image_content(FrameReader& input);

}  // namespace weft::detail
