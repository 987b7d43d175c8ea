// MPI, as one kind of meeting at which every rank may say something to every other.
#pragma once

#include <chrono>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "weft/cluster/cluster.hpp"
#include "wire/bytes.hpp"

namespace weft::detail::cluster {

using Clock = std::chrono::steady_clock;
using wire::Bytes;
using wire::Writer;

/// What a meeting is for. Ranks that have come for different things fail, and so none hangs.
struct Step {
  std::string_view deed;
  std::string_view subject = {};
};

class Ranks {
 public:
  explicit Ranks(std::chrono::milliseconds timeout);
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  ~Ranks();

  /// `out` has a message for each rank, this one included. It gives one from each, which last until
  /// the next meeting or until `out` changes.
  std::span<const Bytes> exchange(Step step, std::span<const Bytes> out);
  std::span<const Bytes> exchange(Step step, std::span<const Writer> out);
  /// The same message for all.
  std::span<const Bytes> tell_all(Step step, Bytes message);

  /// One plain value from each.
  template <class T>
  std::vector<T> gather(Step step, const T& own) {
    std::vector<T> all;
    for (const Bytes bytes : tell_all(step, std::as_bytes(std::span(&own, 1)))) {
      all.push_back(wire::Reader(bytes).plain<T>());
    }
    return all;
  }

  [[noreturn]] void fail(std::string_view why) const;

  [[nodiscard]] std::size_t own() const noexcept { return own_; }
  [[nodiscard]] std::size_t count() const noexcept { return in_.size(); }

  ClusterStats stats;
  Clock::duration waited{};

 private:
  struct Channel;

  void wait(Step step);

  std::unique_ptr<Channel> channel_;
  std::chrono::milliseconds timeout_;
  std::size_t own_ = 0;
  int exceptions_;
  std::vector<Bytes> out_;
  std::vector<Bytes> in_;
};

}  // namespace weft::detail::cluster
