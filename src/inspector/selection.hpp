// Which entities, and which of their fields, a request is about.
#pragma once

#include <functional>

#include "inspector/frame.hpp"
#include "inspector/request.hpp"

namespace weft::detail::inspector {

/// A component and a path within it, as in `Car.wheels[2].radius`.
class FieldPath {
 public:
  /// Empty unless the text starts with the name of a type. A wrong path after that is an `Error`.
  static std::optional<FieldPath> parse(const Frame& frame, std::string_view text);

  [[nodiscard]] std::optional<SavedValue> read(const Frame& frame, Entity entity,
                                               std::vector<std::byte>& scratch) const;

  std::uint32_t type = 0;
  const SavedShape* shape = nullptr;

 private:
  std::vector<std::uint32_t> steps_;
};

/// From the parameters `with`, `without`, `search` and `parent`.
class Selection {
 public:
  Selection(const Frame& frame, const Request& request);

  void require(std::uint32_t type, bool present = true);

  /// Calls `visit` for each match, by id, or in their order for the children of one parent, until
  /// it gives false.
  void for_each(const std::function<bool(Entity)>& visit) const;
  /// Empty if only a visit to each entity can tell.
  [[nodiscard]] std::optional<std::uint64_t> quick_count() const;

 private:
  void add_search(const std::string& text);
  bool add_comparison(std::string_view text);

  const Frame& frame_;
  std::vector<bool> tables_;
  std::vector<std::function<bool(Entity)>> tests_;
  Entity parent_;
};

}  // namespace weft::detail::inspector
