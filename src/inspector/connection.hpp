// cpp-httplib bounds neither a request's head nor the time that it may take, so it reads and writes
// through this.
#pragma once

#include <httplib.h>

#include <atomic>
#include <chrono>
#include <cstddef>
#include <ctime>
#include <string>

namespace weft::detail::inspector {

inline constexpr std::size_t max_head_bytes = 16 << 10;
inline constexpr std::size_t max_body_bytes = 64 << 10;

/// What one version of cpp-httplib or another asks of a stream. `read` and `write` do the waiting.
class ReadyStream : public httplib::Stream {
 public:
  // NOLINTBEGIN(modernize-use-override)
  [[nodiscard]] bool is_readable() const { return true; }
  [[nodiscard]] bool is_writable() const { return true; }
  [[nodiscard]] bool wait_readable() const { return true; }
  [[nodiscard]] bool wait_writable() const { return true; }
  [[nodiscard]] std::time_t duration() const { return 0; }
  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const {}
  // NOLINTEND(modernize-use-override)
};

/// One request and its reply. It owns the socket.
class Connection final : public ReadyStream {
 public:
  Connection(socket_t socket, const std::atomic<bool>& stopping)
      : socket_(socket), stopping_(stopping) {}
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() override;

  enum class Head { whole, too_large, missing };
  /// Reads ahead to the end of the headers.
  Head receive_head();

  ssize_t read(char* to, std::size_t size) override;
  ssize_t write(const char* from, std::size_t size) override;
  [[nodiscard]] socket_t socket() const override { return socket_; }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::seconds patience{3};

  [[nodiscard]] bool wait_for(short event) const;
  bool receive();

  socket_t socket_;
  const std::atomic<bool>& stopping_;
  Clock::time_point deadline_ = Clock::now() + patience;
  std::string received_;
  std::size_t consumed_ = 0;
  bool replying_ = false;
};

}  // namespace weft::detail::inspector
