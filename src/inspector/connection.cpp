#include "inspector/connection.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

namespace weft::detail::inspector {

// Closing with unread input would reset the connection, and the client could lose its reply.
Connection::~Connection() {
  shutdown(socket_, SHUT_WR);
  deadline_ = Clock::now() + std::chrono::milliseconds(200);
  char ignored[1 << 14];
  while (replying_ && wait_for(POLLIN) && recv(socket_, ignored, sizeof(ignored), 0) > 0) {
  }
  close(socket_);
}

bool Connection::wait_for(short event) const {
  pollfd wanted{socket_, event, 0};
  while (Clock::now() < deadline_) {
    if (poll(&wanted, 1, 50) > 0) return true;
    if (stopping_) break;
  }
  return false;
}

bool Connection::receive() {
  char block[4096];
  if (received_.size() > max_head_bytes + max_body_bytes || !wait_for(POLLIN)) return false;
  const ssize_t count = recv(socket_, block, sizeof(block), 0);
  if (count > 0) received_.append(block, static_cast<std::size_t>(count));
  return count > 0;
}

Connection::Head Connection::receive_head() {
  while (received_.find("\r\n\r\n") >= max_head_bytes) {
    if (received_.size() > max_head_bytes) return Head::too_large;
    if (!receive()) return Head::missing;
  }
  return Head::whole;
}

ssize_t Connection::read(char* to, std::size_t size) {
  if (consumed_ == received_.size() && !receive()) return -1;
  const std::size_t count = received_.copy(to, size, consumed_);
  consumed_ += count;
  return static_cast<ssize_t>(count);
}

ssize_t Connection::write(const char* from, std::size_t size) {
  if (!std::exchange(replying_, true)) deadline_ = Clock::now() + patience;
  std::size_t sent = 0;
  while (sent < size) {
    if (!wait_for(POLLOUT)) return -1;
    const ssize_t count = send(socket_, from + sent, size - sent, MSG_NOSIGNAL | MSG_DONTWAIT);
    if (count < 0 && errno != EAGAIN && errno != EINTR) return -1;
    sent += static_cast<std::size_t>(std::max<ssize_t>(count, 0));
  }
  return static_cast<ssize_t>(size);
}

}  // namespace weft::detail::inspector
