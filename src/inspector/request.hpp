// Requests and replies, apart from how they travel.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "weft/base/entity.hpp"

namespace weft::detail::inspector {

/// For what no `ErrorKind` stands for.
struct Refusal : std::runtime_error {
  Refusal(int http_status, const std::string& message)
      : std::runtime_error(message), status(http_status) {}

  int status;
};

struct Reply {
  int status = 200;
  const char* type = "application/json";
  std::string body = {};
};

Reply error_reply(int status, std::string_view message);

/// A parameter that is wrong is an `Error` that names it.
struct Request {
  bool is_post = false;
  std::string path;
  std::multimap<std::string, std::string> parameters;
  std::string body;

  void allow_only(std::initializer_list<std::string_view> names) const;
  [[nodiscard]] std::vector<std::string> all(const std::string& name) const;
  [[nodiscard]] std::optional<std::string> text(const std::string& name) const;
  [[nodiscard]] std::string required(const std::string& name) const;
  [[nodiscard]] std::optional<std::uint64_t> number(const std::string& name,
                                                    std::uint64_t most = ~std::uint64_t{0}) const;
  [[nodiscard]] std::optional<Entity> id(const std::string& name) const;
};

/// As valid UTF-8, and cut short.
std::string for_display(std::string_view text, std::size_t most = 1000);

}  // namespace weft::detail::inspector
