#include "inspector/request.hpp"

#include <algorithm>

#include "persist/json_scalars.hpp"
#include "persist/json_source.hpp"
#include "persist/json_suggestion.hpp"
#include "persist/json_writer.hpp"
#include "persist/refuse.hpp"

namespace weft::detail::inspector {

Reply error_reply(int status, std::string_view message) {
  JsonWriter json;
  json.begin_object();
  json.key("error").text(for_display(message));
  json.end();
  return {.status = status, .body = json.finish()};
}

void Request::allow_only(std::initializer_list<std::string_view> names) const {
  for (const auto& [name, value] : parameters) {
    if (std::ranges::count(names, name) != 0) continue;
    refuse(ErrorKind::misuse, path, " has no parameter ", in_quotes(name), suggest(name, names));
  }
}

std::vector<std::string> Request::all(const std::string& name) const {
  std::vector<std::string> values;
  for (auto [next, end] = parameters.equal_range(name); next != end; ++next) {
    values.push_back(next->second);
  }
  return values;
}

std::optional<std::string> Request::text(const std::string& name) const {
  std::vector<std::string> values = all(name);
  if (values.size() > 1) refuse(ErrorKind::misuse, "the parameter ", name, " is given twice");
  return values.empty() ? std::nullopt : std::optional(std::move(values[0]));
}

std::string Request::required(const std::string& name) const {
  std::optional<std::string> value = text(name);
  if (!value) refuse(ErrorKind::misuse, path, " needs the parameter ", name);
  return std::move(*value);
}

std::optional<std::uint64_t> Request::number(const std::string& name, std::uint64_t most) const {
  const std::optional<std::string> given = text(name);
  if (!given) return std::nullopt;
  std::uint64_t value = 0;
  if (!parse_number(*given, value) || value > most) {
    refuse(ErrorKind::misuse, name, " must be a whole number from 0 to ", most, ", not ",
           in_quotes(*given));
  }
  return value;
}

std::optional<Entity> Request::id(const std::string& name) const {
  const std::optional<std::string> given = text(name);
  if (!given) return std::nullopt;
  const std::optional<Entity> entity = parse_id(*given);
  if (!entity)
    refuse(ErrorKind::misuse, name, " must be an id such as 3v1, not ", in_quotes(*given));
  return entity;
}

std::string for_display(std::string_view text, std::size_t most) {
  std::string shown;
  while (!text.empty() && shown.size() < most) {
    const std::size_t length = utf8_length(text);
    shown.append(length == 0 ? "\xef\xbf\xbd" : text.substr(0, length));
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return text.empty() ? shown : shown.append("...");
}

}  // namespace weft::detail::inspector
