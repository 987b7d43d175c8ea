#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>

namespace command {

/// A percentage on standard error. A terminal shows it once the work has taken a while; anything
/// else gets a line for each tenth, and only when asked.
class Progress {
 public:
  Progress(std::string activity, bool asked);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  [[nodiscard]] std::function<void(std::uint64_t, std::uint64_t)> callback();

 private:
  void show(std::uint64_t done, std::uint64_t total);

  std::string activity_;
  bool asked_;
  bool on_terminal_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  int shown_ = -1;
};

bool output_is_terminal();

}  // namespace command
