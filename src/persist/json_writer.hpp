#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "weft/base/entity.hpp"

namespace weft::detail {

/// Strict JSON that reads back exactly, even after a pass through JavaScript's numbers.
class JsonWriter {
 public:
  enum class Layout : std::uint8_t { one_line, line_each };
  using Sink = std::function<void(std::string_view)>;

  JsonWriter() = default;
  /// Hands the text over in pieces, and holds little of it.
  explicit JsonWriter(Sink sink) : sink_(std::move(sink)) {}

  void begin_object(Layout layout = Layout::one_line) { begin('{', '}', layout); }
  void begin_array(Layout layout = Layout::one_line) { begin('[', ']', layout); }
  void end();
  /// It must be valid UTF-8.
  JsonWriter& key(std::string_view name);

  void null() { token("null"); }
  void boolean(bool value) { token(value ? "true" : "false"); }
  /// These two give a string from 2^53 on.
  void signed_integer(std::int64_t value);
  void unsigned_integer(std::uint64_t value);
  /// The shortest that reads back the same; else "NaN", "Infinity" or "-Infinity".
  void floating(float value);
  void floating(double value);
  /// `{"hex": "..."}` unless it is valid UTF-8.
  void text(std::string_view value);
  /// As in "3v1", or null.
  void id(Entity entity);

  /// Ends the line, and gives what no sink has taken.
  std::string finish();

 private:
  struct Level {
    char closer;
    Layout layout;
    bool empty = true;
  };

  void begin(char opener, char closer, Layout layout);
  void token(std::string_view spelling);
  void separate();
  void new_line();
  void integer(std::uint64_t size, bool negative);
  template <class Number>
  void floating_number(Number value);
  void quote(std::string_view value);

  Sink sink_;
  std::string text_;
  std::vector<Level> levels_;
  bool after_key_ = false;
};

}  // namespace weft::detail
