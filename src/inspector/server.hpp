#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "inspector/api.hpp"

namespace weft::detail::inspector {

/// The page and the API over HTTP, on the loopback interface, from threads of its own.
class Server {
 public:
  /// A port that is taken is an `Error`.
  Server(Subject subject, std::uint16_t port);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  [[nodiscard]] const std::string& url() const noexcept;
  void print_url() const;

 private:
  struct Data;

  std::unique_ptr<Data> data_;
};

}  // namespace weft::detail::inspector
