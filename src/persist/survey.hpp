// Makes the outline of what differs between two states, without reading the pages that they share.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <span>
#include <vector>

#include "persist/checksum.hpp"
#include "persist/outline.hpp"
#include "weft/world/contents.hpp"

namespace weft::detail {

/// Calls `visit(page)` for each page that two maps do not share.
template <class Visit>
void for_each_unshared_page(const PageMap& a, const PageMap& b, const Visit& visit) {
  if (a.pages == b.pages) return;
  for (std::uint32_t page = 0; page < std::max(a.size, b.size); ++page) {
    if (a.find(page) != b.find(page)) visit(page);
  }
}

class Survey {
 public:
  /// For a save, `a` is `empty_state`.
  Survey(const State& a, const State& b, bool is_delta);

  Outline take();

 private:
  /// One type, on both sides.
  struct Subject {
    std::uint32_t number;
    const TypeInfo* type;  ///< Null if neither side has met it.
    const Store* a;        ///< Never null: an empty store stands in.
    const Store* b;
    OutlinedType outline = {};
    bool in_real_table = false;  ///< In one that is not vestigial.
    const UnmetType* unmet_a = nullptr;
    const UnmetType* unmet_b = nullptr;
    /// Entities whose stamps may differ although no page of stamps does.
    std::vector<std::span<const Entity>> restamped = {};
  };

  /// The rows of a table or a sparse set, on one side.
  struct Rows {
    const PageMap* ids = &no_pages;
    std::uint32_t count = 0;
    std::uint32_t per_page = 1;
    const std::vector<std::uint32_t>* chunks = nullptr;

    [[nodiscard]] std::uint32_t number(std::uint32_t page) const noexcept {
      return chunks != nullptr ? (*chunks)[page] : page;
    }
  };

  Subject& subject_for(const TypeInfo& type);
  Subject& subject_for(const UnmetType& unmet);
  /// Fails unless the type is reflected.
  const Encoder& encoder_for(Subject& subject, bool rows);
  void note_replaced(std::uint64_t where, std::span<const std::byte> bytes) noexcept;

  OutlinedRows compare_ids(const Rows& a, const Rows& b);
  Patch compare_values(Subject& subject, const Rows& a, const Rows& b);
  void compare_page(const Encoder& encoder, const Piece& a, const Piece& b, const Entity* ids_a,
                    const Entity* ids_b, std::vector<Piece>& changed);
  static Rows rows_of_set(const Store& store);

  [[nodiscard]] bool same_types(const Table& a, const Table& b) const noexcept;
  void survey_table(std::uint32_t index);
  void survey_set(Subject& subject);
  void survey_lists(Subject& subject);
  void survey_stores();

  void survey_dead();
  void survey_floors();
  void survey_stamps(Subject& subject);
  void survey_seen(Subject& subject);
  void survey_record(Subject& subject);

  void survey_families();
  /// From the stores of a relation's sources.
  void survey_links(const Store* a, const Store* b);

  void name_types();

  const State& a_;
  const State& b_;
  Outline outline_;
  std::deque<Subject> subjects_;
  std::map<const TypeInfo*, Subject*> by_type_;
  std::vector<std::uint32_t> chunks_a_;
  std::vector<std::uint32_t> chunks_b_;
  std::vector<std::byte> scratch_a_;
  std::vector<std::byte> scratch_b_;
};

}  // namespace weft::detail
