#include "persist/reshape.hpp"

#include <algorithm>
#include <map>

namespace weft::detail {
namespace {

struct Cell {
  std::uint32_t slot;
  std::uint32_t type;
  std::span<const std::byte> value;
};

void append_value(SavedValues& values, std::span<const std::byte> value) {
  values.bytes.insert(values.bytes.end(), value.begin(), value.end());
  ++values.count;
}

std::span<const std::byte> next_bytes(const Image& image, std::uint32_t type, SavedCursor& cursor) {
  if (has_no_bytes(image.shapes, image.types[type].shape)) return {};
  return cursor.next().bytes();
}

class Reshaper {
 public:
  Reshaper(Image& image, std::span<const Destiny> destinies)
      : image_(image), destinies_(destinies) {
    for (std::uint32_t index = 0; index < destinies.size(); ++index) {
      if (destinies[index] != Destiny::in_tables) continue;
      const SavedType& type = image.types[index];
      SavedCursor cursor(image, type, type.values);
      for (const Entity owner : type.owners) {
        joining_.push_back({owner.index(), index, next_bytes(image, index, cursor)});
      }
    }
    std::ranges::sort(joining_, {}, &Cell::slot);
  }

  void move_rows(const SavedTable& table) {
    std::vector<SavedCursor> cursors;
    std::vector<Cell> row;
    for (std::size_t i = 0; i < table.types.size(); ++i) {
      cursors.emplace_back(image_, image_.types[table.types[i]], table.columns[i]);
      if (stays(table.types[i])) row.push_back({0, table.types[i], {}});
    }
    table_for(row);
    for (const Entity entity : table.entities) {
      const auto joining = std::ranges::equal_range(joining_, entity.index(), {}, &Cell::slot);
      row.assign(joining.begin(), joining.end());
      for (std::size_t i = 0; i < table.types.size(); ++i) {
        const std::uint32_t type = table.types[i];
        const std::span value = next_bytes(image_, type, cursors[i]);
        if (stays(type)) row.push_back({0, type, value});
        if (destinies_[type] != Destiny::sparse) continue;
        image_.types[type].owners.push_back(entity);
        append_value(image_.types[type].values, value);
      }
      std::ranges::sort(row, {}, &Cell::type);
      SavedTable& target = table_for(row);
      target.entities.push_back(entity);
      for (std::size_t i = 0; i < row.size(); ++i) append_value(target.columns[i], row[i].value);
    }
  }

 private:
  [[nodiscard]] bool stays(std::uint32_t type) const noexcept {
    return destinies_[type] == Destiny::unchanged;
  }

  SavedTable& table_for(std::span<const Cell> row) {
    types_.clear();
    for (const Cell& cell : row) types_.push_back(cell.type);
    const auto [entry, fresh] = places_.try_emplace(types_, image_.tables.size());
    if (fresh) image_.tables.push_back({types_, {}, std::vector<SavedValues>(types_.size())});
    return image_.tables[entry->second];
  }

  Image& image_;
  std::span<const Destiny> destinies_;
  std::vector<Cell> joining_;  ///< The values that leave sparse sets for tables, by slot.
  std::map<std::vector<std::uint32_t>, std::size_t> places_;
  std::vector<std::uint32_t> types_;
};

}  // namespace

void reshape(Image& image, std::span<const Destiny> destinies) {
  Reshaper reshaper(image, destinies);
  for (SavedTable& table : std::exchange(image.tables, {})) {
    reshaper.move_rows(std::exchange(table, {}));
  }
  for (std::size_t index = 0; index < destinies.size(); ++index) {
    SavedType& type = image.types[index];
    if (destinies[index] == Destiny::dropped) type = {std::move(type.name)};
    if (destinies[index] != Destiny::in_tables) continue;
    type.owners = {};
    type.values = {};
  }
}

}  // namespace weft::detail
