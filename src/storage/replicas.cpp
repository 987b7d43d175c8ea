#include "storage/replicas.hpp"

#include <algorithm>

namespace weft::detail {
namespace {

/// How much of a page differs.
enum Level : std::uint8_t { some_rows = 1, any_row, structure };

}  // namespace

void PageSet::cover(std::uint32_t size) {
  if (size <= levels_.size()) return;
  members_.reserve(size);
  levels_.resize(size);
}

void PageSet::raise(std::uint32_t page, std::uint8_t level) noexcept {
  if (levels_[page] == 0) members_.push_back(page);
  levels_[page] = std::max(levels_[page], level);
}

void PageSet::clear() noexcept {
  for (const std::uint32_t page : members_) levels_[page] = 0;
  members_.clear();
}

Replicas::Replicas(Family& family, const TypeRecord& type)
    : tree_(family.tree),
      type_(type),
      element_(type.element),
      shift_(type.in_tables() ? row_bits : type.dense_shift),
      rows_(&family.pool),
      touched_(family.pool),
      addresses_(&family.pool),
      seen_(&family.pool),
      storage_{Replica(family.pool), Replica(family.pool), Replica(family.pool)},
      replicas_{storage_, storage_ + 1, storage_ + 2} {}

std::span<std::uint32_t> Replicas::written_rows() noexcept { return {rows_.data(), next}; }

void Replicas::open(PageMap& values) {
  for (const std::uint32_t page : touched_.members()) addresses_[page] = nullptr;
  touched_.clear();
  if (addresses_.size() < values.size) addresses_.resize(values.size);
  touched_.cover(values.size);
  pages = addresses_.data();
  page_count = values.size;
  next = rows_.data();
  limit = next + rows_.size();
  borrowed_ = false;
  catch_up(values, false);
  for (std::size_t i = count_; i-- > 0 && !borrowed_;) {
    Replica& replica = *replicas_[i];
    borrowed_ =
        replica.rows.empty() && replica.pages.members().empty() && !is_shared(replica.values.pages);
    if (!borrowed_) continue;
    std::swap(values, replica.values);
    remove(i);
  }
}

// Only once the list is long enough to pay for a bit a row.
void Replicas::remove_repeats(Vector<std::uint32_t>& rows, std::uint32_t map_size) {
  const std::size_t words = (std::size_t{map_size} << shift_) / 64 + 1;
  if (rows.size() < words) return;
  seen_.assign(words, 0);
  std::erase_if(rows, [&](std::uint32_t at) {
    std::uint64_t& word = seen_[at / 64];
    const std::uint64_t bit = std::uint64_t{1} << at % 64;
    return (std::exchange(word, word | bit) & bit) != 0;
  });
}

void Replicas::grow_journal(std::uint32_t map_size) {
  remove_repeats(rows_, map_size);
  const std::size_t used = rows_.size();
  const Finally repoint([&] {
    next = rows_.data() + used;
    limit = rows_.data() + rows_.size();
  });
  rows_.resize(std::max({rows_.capacity(), 2 * used, std::size_t{64}}));
}

void Replicas::prepare_row(Store& store, std::uint32_t at, RetiredPages* retired) {
  PageMap& values = store.values;
  const std::uint32_t page = at >> shift_;
  if (next == limit) grow_journal(values.size);
  if (!holds(page) && is_page_shared(values, page)) {
    own_shared_page(values, tree_, page, retired);
    values.marks[page] = false;
  }
  touched_.raise(page, some_rows);
  if (!store.reports_writes()) pages[page] = values.at(page);
  *next++ = at;
}

bool Replicas::close(const PageMap& values) noexcept {
  const bool* end = values.marks + values.writable;
  for (const bool* mark = values.marks; (mark = std::find(mark, end, true)) != end; ++mark) {
    touched_.raise(static_cast<std::uint32_t>(mark - values.marks), any_row);
  }
  return !touched_.members().empty();
}

void Replicas::remove(std::size_t index) noexcept {
  Replica& replica = *replicas_[index];
  clear(replica.values);
  replica.rows.clear();
  replica.pages.clear();
  std::rotate(replicas_ + index, replicas_ + index + 1, replicas_ + count_--);
}

void Replicas::drop() noexcept {
  while (count_ != 0) remove(count_ - 1);
}

Replicas::Replica& Replicas::add_newest(const PageMap& values) noexcept {
  if (count_ == most) remove(0);
  Replica& replica = *replicas_[count_++];
  replica.values = values;
  void_marks(replica.values);
  return replica;
}

void Replicas::note_journal(Replica& replica) {
  replica.pages.cover(replica.values.size);
  for (const std::uint32_t page : touched_.members())
    replica.pages.raise(page, touched_.levels()[page]);
  const std::span<const std::uint32_t> rows = written_rows();
  if (replica.rows.capacity() - replica.rows.size() < rows.size()) {
    remove_repeats(replica.rows, replica.values.size);
    make_room(replica.rows, replica.rows.size() + rows.size());
  }
  replica.rows.insert(replica.rows.end(), rows.begin(), rows.end());
}

void Replicas::committed(const PageMap& before) noexcept {
  // Whole pages of a trivial type are no quicker to patch than to copy.
  if (element_.trivial() ? borrowed_ || !written_rows().empty() : assign != nullptr) {
    retain(before);
    add_newest(before);
  }
  for (std::size_t i = count_; i-- > 0;) {
    if (!succeeds([&] { note_journal(*replicas_[i]); })) remove(i);
  }
}

void Replicas::aborted(PageMap& values) noexcept {
  if (!borrowed_) return;
  Replica& replica = add_newest(std::exchange(values, {}));
  if (!succeeds([&] { note_journal(replica); })) remove(count_ - 1);
}

void Replicas::replaced(const PageMap& before, const PageMap& latest) noexcept {
  if (before.size != latest.size) drop();
  for (std::size_t i = 0; i < count_; ++i) {
    for (std::uint32_t page = 0; (page = next_difference(before, latest, page)) < latest.size;) {
      replicas_[i]->pages.raise(page++, structure);
    }
  }
}

void Replicas::share_page(PageMap& values, const PageMap& latest, std::uint32_t page) const {
  std::byte*& holder = own_path(values, tree_, page);
  retain(latest.at(page));
  release(std::exchange(holder, latest.at(page)));
}

void Replicas::patch_rows(Replica& replica, const PageMap& latest) {
  if (!element_.trivial()) remove_repeats(replica.rows, latest.size);
  const std::span<const std::uint32_t> rows = replica.rows;
  if (type_.info.in_lanes()) {
    for (const Location at : rows) {
      if (replica.pages.levels()[chunk_of(at)] != some_rows) continue;
      move_between_rows(type_, row_address(type_.info, replica.values.at(chunk_of(at)), row_of(at)),
                        row_address(type_.info, latest.at(chunk_of(at)), row_of(at)));
    }
    return;
  }
  const auto for_each_row = [rows, shift = shift_, levels = replica.pages.levels(),
                             to = replica.values.pages,
                             from = latest.pages](auto size, const auto& copy) {
    constexpr std::size_t ahead = 24;
    const std::uint32_t mask = (1U << shift) - 1;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (i + ahead < rows.size() && levels[rows[i + ahead] >> shift] == some_rows) {
        const std::uint32_t soon = rows[i + ahead];
        WEFT_PREFETCH(to[soon >> shift] + (soon & mask) * size);
        WEFT_PREFETCH(from[soon >> shift] + (soon & mask) * size);
      }
      const std::uint32_t page = rows[i] >> shift;
      const std::size_t offset = (rows[i] & mask) * size;
      if (levels[page] == some_rows) copy(to[page] + offset, from[page] + offset);
    }
  };
  if (!element_.trivial()) {
    for_each_row(element_.size, [&](void* to, const void* from) { assign(to, from, 1); });
    return;
  }
  with_size(element_.size, [&](auto size) {
    for_each_row(size, [size](void* to, const void* from) { std::memcpy(to, from, size); });
  });
}

void Replicas::patch(Replica& replica, const PageMap& latest) {
  for (const std::uint32_t page : replica.pages.members()) {
    if (const std::byte* held = replica.values.at(page)) WEFT_PREFETCH(&header_of(held));
  }
  for (const std::uint32_t page : replica.pages.members()) {
    const std::uint8_t level = replica.pages.levels()[page];
    if (level == structure || (level == any_row && element_.trivial()) ||
        is_page_shared(replica.values, page)) {
      share_page(replica.values, latest, page);
      replica.pages.raise(page, structure);
    } else if (level == any_row) {
      assign(replica.values.at(page), latest.at(page), header_of(latest.at(page)).count);
    }
  }
  if (!replica.rows.empty()) patch_rows(replica, latest);
  void_marks(replica.values);
  replica.rows.clear();
  replica.pages.clear();
}

void Replicas::catch_up(const PageMap& latest, bool all) noexcept {
  for (std::size_t i = count_; i-- > 0;) {
    if (is_shared(replicas_[i]->values.pages)) continue;
    if (!succeeds([&] { patch(*replicas_[i], latest); })) {
      remove(i);
    } else if (!all) {
      return;
    }
  }
}

}  // namespace weft::detail
