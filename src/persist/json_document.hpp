// JSON that has been checked once, and is then read where it lies: no tree is built.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "weft/base/error.hpp"

namespace weft::detail {

inline constexpr std::size_t max_json_bytes = 0xffffffff;
inline constexpr std::size_t max_json_depth = 256;

class JsonValue;

class JsonDocument {
 public:
  /// Fails unless `bytes` are well-formed and free of duplicate keys. They must outlive this.
  explicit JsonDocument(std::string_view bytes);
  JsonDocument(const JsonDocument&) = delete;
  JsonDocument& operator=(const JsonDocument&) = delete;

  [[nodiscard]] JsonValue root() const noexcept;
  [[nodiscard]] std::size_t size() const noexcept { return text_.size(); }

  /// Objects and arrays of at least this many bytes have their ends noted, and are not scanned.
  static constexpr std::size_t long_extent = 512;
  struct Extent {
    std::uint32_t begin;
    std::uint32_t end;
  };

 private:
  friend class JsonValue;

  [[nodiscard]] std::size_t end_of(std::size_t value) const noexcept;
  /// Passes white space, commas and colons.
  [[nodiscard]] std::size_t token_from(std::size_t offset) const noexcept;

  std::string storage_;
  std::string_view text_;
  std::vector<Extent> extents_;  ///< Ordered by `begin`.
};

/// Runs nlohmann-json's parser over strict JSON, and gives the long objects and arrays.
std::vector<JsonDocument::Extent> check_json(std::string_view text);

/// A place in a document. Asking it for what it is not is an `Error` with its line and path.
class JsonValue {
 public:
  enum class Kind : std::uint8_t { null, boolean, number, string, array, object };

  JsonValue(const JsonDocument& document, std::size_t offset) noexcept
      : document_(&document), offset_(offset) {}

  [[nodiscard]] Kind kind() const noexcept;
  [[nodiscard]] bool is_null() const noexcept { return kind() == Kind::null; }
  /// As it is written.
  [[nodiscard]] std::string_view token() const noexcept;
  [[nodiscard]] std::size_t line() const noexcept;
  [[nodiscard]] std::size_t offset() const noexcept { return offset_; }

  [[nodiscard]] std::string string() const;
  /// Of an array.
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] std::optional<JsonValue> find(std::string_view key) const;
  /// The member must be there.
  [[nodiscard]] JsonValue at(std::string_view key) const;
  /// Fails at the first member with another key, and suggests one of these.
  void allow_only(std::initializer_list<std::string_view> keys) const;

  /// Calls `visit(JsonValue)`.
  template <class Visit>
  void each_element(const Visit& visit) const {
    expect(Kind::array, "an array");
    for (JsonValue element = first(); !element.closes(); element = element.next()) visit(element);
  }

  /// Calls `visit(std::string_view key, JsonValue)`.
  template <class Visit>
  void each_member(const Visit& visit) const {
    expect(Kind::object, "an object");
    std::string unescaped;
    for (JsonValue key = first(); !key.closes();) {
      const JsonValue value = key.next();
      visit(key.string(unescaped), value);
      key = value.next();
    }
  }

  void expect(Kind wanted_kind, std::string_view wanted) const;
  [[noreturn]] void fail_expected(std::string_view wanted) const;
  [[noreturn]] void fail(ErrorKind error, std::string_view message) const;

 private:
  [[nodiscard]] std::string_view string(std::string& storage) const;
  [[nodiscard]] JsonValue first() const noexcept;
  [[nodiscard]] JsonValue next() const noexcept;
  [[nodiscard]] bool closes() const noexcept;

  const JsonDocument* document_;
  std::size_t offset_;
};

}  // namespace weft::detail
