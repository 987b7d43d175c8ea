// From the content of a save or a delta, through a draft, to a snapshot of the world's family.
#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "persist/converter.hpp"
#include "persist/encoder.hpp"
#include "persist/read.hpp"

namespace weft::detail {

class Loader {
 public:
  /// `types` has the world's own for each one that is listed. It may be null for one that has no
  /// values.
  Loader(WorldHead& world, const State& base, FrameReader& input, const Preamble& preamble,
         std::span<const TypeInfo* const> types, std::set<std::string>& unknown);

  Snapshot load();

 private:
  /// How the values of one type are read.
  struct Decoder {
    Decoder(const TypeInfo& type, bool unchanged);

    Specimen specimen;
    Packing packing;
    bool packed;  ///< Saved values need only be unpacked.
  };

  Decoder& decoder_for(std::uint32_t type);
  /// Calls `use(value)` with the next one.
  template <class Use>
  void load_value(std::uint32_t type, const Use& use);
  void load_packed(std::uint32_t type, std::uint32_t row, std::uint32_t count);
  void load_column(std::uint32_t type, std::uint32_t kept, std::uint32_t rows);
  void load_ids(std::uint32_t kept, std::uint32_t rows);
  /// Before the pages for more rows are made.
  void admit_rows(std::span<const std::uint32_t> types, std::uint32_t had, std::uint32_t rows);
  /// The same for pages that have `size` bytes for each slot.
  void admit_runs(std::span<const SlotRun> runs, std::size_t size);

  void skip_table(std::uint32_t index, const ListedType& unknown, std::uint32_t rows);
  void load_tables();
  void load_set(std::uint32_t type);
  void load_lists(std::uint32_t type);
  void load_link_ends(const RelationInfo& relation, End end);
  void load_links(std::uint32_t type);
  void load_record(std::uint32_t type);
  void keep_unmet(const std::string& name, const SavedRecord& record);
  void load_families();

  const State& base_;
  FrameReader& input_;
  const Preamble& preamble_;
  std::span<const TypeInfo* const> types_;
  std::uint32_t slots_;  ///< Of the base or the result, whichever has more.
  Draft draft_;
  Converter converter_;
  std::vector<std::unique_ptr<Decoder>> decoders_;
  std::vector<Entity> block_;
  std::vector<std::uint32_t> skipped_tables_;  ///< The vestigial ones.
  std::optional<UnmetTypes> unmet_;            ///< Once any has changed.
};

}  // namespace weft::detail
