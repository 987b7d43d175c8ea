#include "progress.hpp"

#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <utility>

namespace command {

Progress::Progress(std::string activity, bool asked)
    : activity_(std::move(activity)), asked_(asked), on_terminal_(isatty(STDERR_FILENO) != 0) {
  show(0, 1);
}

Progress::~Progress() {
  if (on_terminal_ && shown_ >= 0) std::cerr << "\r\033[K";
}

std::function<void(std::uint64_t, std::uint64_t)> Progress::callback() {
  return [this](std::uint64_t done, std::uint64_t total) { show(done, total); };
}

void Progress::show(std::uint64_t done, std::uint64_t total) {
  const bool slow = std::chrono::steady_clock::now() - start_ > std::chrono::milliseconds(250);
  if (!asked_ && !(on_terminal_ && slow)) return;
  int percent = total == 0 ? 100 : static_cast<int>(100 * std::min(done, total) / total);
  if (!on_terminal_) percent -= percent % 10;
  if (percent <= shown_) return;
  shown_ = percent;
  std::cerr << (on_terminal_ ? "\r" : "") << activity_ << ": " << percent << '%'
            << (on_terminal_ ? "" : "\n");
}

bool output_is_terminal() { return isatty(STDOUT_FILENO) != 0; }

}  // namespace command
