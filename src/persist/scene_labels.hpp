#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>

#include "persist/json_document.hpp"

namespace weft::detail {

/// How a scene's entities refer to each other: by `id`, or else by `name`.
class SceneLabels {
 public:
  /// Takes the next entity. An id must be unique, and so must a name that stands in for one.
  void add(std::optional<JsonValue> id, std::optional<JsonValue> name);

  /// The entity's place in the text.
  [[nodiscard]] std::uint32_t find(JsonValue reference) const;
  [[nodiscard]] std::uint32_t size() const noexcept { return size_; }

 private:
  struct Labelled {
    std::uint32_t place;
    JsonValue label;
    bool ambiguous = false;
  };

  std::unordered_map<std::string, Labelled> labels_;
  std::unordered_map<std::string, Labelled> names_;  ///< Of those that have an id.
  std::uint32_t size_ = 0;
};

}  // namespace weft::detail
