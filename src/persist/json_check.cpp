// All use of nlohmann-json. Its SAX calls carry no position, so it reads through a shared cursor.
#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>
#include <set>

#include "persist/json_document.hpp"
#include "persist/json_source.hpp"

namespace weft::detail {
namespace {

/// Leaves a note of how far it has gone.
struct TellingIterator {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = char;

  const char* at;
  const char** note;

  char operator*() const noexcept { return *at; }
  TellingIterator& operator++() noexcept {
    *note = ++at;
    return *this;
  }
  bool operator==(const TellingIterator& other) const noexcept { return at == other.at; }
};

/// The keys of one object: most have few.
class KeySet {
 public:
  void clear() noexcept {
    few_.clear();
    many_.clear();
  }

  bool insert(const std::string& key) {
    if (std::ranges::find(few_, key) != few_.end()) return false;
    if (few_.size() == 16) return many_.insert(key).second;
    few_.push_back(key);
    return true;
  }

 private:
  std::vector<std::string> few_;
  std::set<std::string> many_;
};

/// What was probably meant, from the parser's words and the text where it stopped.
std::string_view syntax_hint(std::string_view reason, std::string_view rest) {
  const auto says = [&](std::string_view words) { return reason.find(words) != reason.npos; };
  if (says("ill-formed UTF-8")) return "; save the file as UTF-8";
  if (says("after backslash")) return "; write a backslash as \\\\";
  if (says("U+000A") || says("U+000D")) return "; is a closing quote missing?";
  if (says("end of input") && rest.empty()) return "; the text is cut short";
  if (rest.starts_with('\'') || rest.starts_with("“") || rest.starts_with("”")) {
    return "; strings need plain double quotes";
  }
  if (rest.starts_with("\xc2\xa0")) return "; this is a no-break space";
  if (rest.starts_with('#')) return "; comments start with //";
  if (says("object key") && says("invalid literal")) return "; keys need double quotes";
  if (!says("invalid") && (says("expected '}'") || says("expected ']'")) &&
      !rest.starts_with('}') && !rest.starts_with(']')) {
    return "; is a comma missing?";
  }
  if (rest.starts_with("NaN") || rest.starts_with("Infinity")) return "; put it in quotes";
  return "";
}

class SyntaxChecker {
 public:
  explicit SyntaxChecker(std::string_view text) : text_(text), read_(text.data()) {}

  std::vector<JsonDocument::Extent> run() {
    nlohmann::json::sax_parse(TellingIterator{std::to_address(text_.begin()), &read_},
                              TellingIterator{text_.data() + text_.size(), &read_}, this);
    std::ranges::sort(extents_, {}, &JsonDocument::Extent::begin);
    return std::move(extents_);
  }

  static bool null() { return true; }
  static bool boolean(bool /*value*/) { return true; }
  static bool number_integer(std::int64_t /*value*/) { return true; }
  static bool number_unsigned(std::uint64_t /*value*/) { return true; }
  static bool number_float(double /*value*/, const std::string& /*token*/) { return true; }
  static bool string(std::string& /*value*/) { return true; }
  static bool binary(nlohmann::json::binary_t& /*value*/) { return true; }
  bool start_object(std::size_t /*size*/) { return open(); }
  bool start_array(std::size_t /*size*/) { return open(); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(std::string& name) {
    if (levels_[depth_ - 1].keys.insert(name)) return true;
    fail_at(text_, offset() - 1, ErrorKind::corrupt, in_quotes(name) + " is a duplicate key");
  }

  bool parse_error(std::size_t position, const std::string& token,
                   const nlohmann::json::exception& error) {
    constexpr int number_overflow = 406;
    const std::size_t at = std::min(position - 1, text_.size());
    if (error.id == number_overflow) {
      fail_at(text_, at, ErrorKind::limit, token.substr(0, 80) + " is out of range");
    }
    // Its own count of lines knows no CR, and its quotation can be of any length and any bytes.
    std::string reason = error.what();
    reason.erase(0, reason.find("syntax error"));
    const std::string quotation = "; last read: '" + token + "'";
    if (const std::size_t found = reason.find(quotation); found != std::string::npos) {
      reason.erase(found, quotation.size());
    }
    std::string_view line = text_.substr(0, text_.find_first_of("\r\n", at));
    std::size_t from = line.find_last_of("\r\n") + 1;
    from = std::min(line.find_first_not_of(" \t", std::max(from, at < 30 ? 0 : at - 30)), at);
    line = line.substr(from, 60);
    reason += syntax_hint(reason, text_.substr(at));
    if (!line.empty()) reason.append(" (near ").append(in_quotes(line)).append(")");
    fail_at(text_, at, ErrorKind::corrupt, reason);
  }

 private:
  struct Level {
    std::uint32_t begin = 0;
    KeySet keys;
  };

  [[nodiscard]] std::uint32_t offset() const noexcept {
    return static_cast<std::uint32_t>(read_ - text_.data());
  }

  bool open() {
    if (depth_ == max_json_depth) {
      fail_at(text_, offset() - 1, ErrorKind::limit,
              std::to_string(max_json_depth) + " levels is the limit of nesting");
    }
    if (depth_ == levels_.size()) levels_.emplace_back();
    levels_[depth_].begin = offset() - 1;
    levels_[depth_++].keys.clear();
    return true;
  }

  bool close() {
    const std::uint32_t begin = levels_[--depth_].begin;
    if (offset() - begin >= JsonDocument::long_extent) extents_.push_back({begin, offset()});
    return true;
  }

  std::string_view text_;
  const char* read_;
  std::vector<Level> levels_;
  std::size_t depth_ = 0;
  std::vector<JsonDocument::Extent> extents_;
};

}  // namespace

std::vector<JsonDocument::Extent> check_json(std::string_view text) {
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) {
    fail_at(text, 0, ErrorKind::corrupt, "the text is empty");
  }
  return SyntaxChecker(text).run();
}

std::string unescape(std::string_view token) {
  return nlohmann::json::parse(token).get<std::string>();
}

}  // namespace weft::detail
