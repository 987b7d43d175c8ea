#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "weft/base/config.hpp"
#include "weft/base/entity.hpp"
#include "weft/base/error.hpp"
#include "weft/base/type_info.hpp"

namespace weft::detail {

/// Builds an error's text without allocating.
class Message {
 public:
  void append(std::string_view text) noexcept;
  void append(std::uint64_t number) noexcept;
  void append(Entity entity) noexcept;
  void append(const TypeInfo& type) noexcept;

  [[nodiscard]] std::string_view text() const noexcept { return {text_, length_}; }

 private:
  char text_[1023];
  std::size_t length_ = 0;
};

template <class... Parts>
[[noreturn]] WEFT_COLD void fail(ErrorKind kind, const Parts&... parts) {
  Message message;
  (message.append(parts), ...);
  raise(kind, message.text());
}

/// Runs a function when the scope is left, unless dismissed first.
template <class Function>
class Finally {
 public:
  explicit Finally(Function function) noexcept : function_(std::move(function)) {}
  Finally(const Finally&) = delete;
  Finally& operator=(const Finally&) = delete;
  ~Finally() {  // NOLINT(bugprone-exception-escape): clean-up takes paths that cannot fail
    if (armed_) function_();
  }

  void dismiss() noexcept { armed_ = false; }

 private:
  Function function_;
  bool armed_ = true;
};

/// For work that may be given up. False if it threw.
template <class Function>
bool succeeds(const Function& function) noexcept {
#if defined(__cpp_exceptions)
  try {
    function();
  } catch (...) {
    return false;
  }
#else
  function();
#endif
  return true;
}

/// For misuse that is found where nothing may be thrown.
[[noreturn]] void abort_with(std::string_view message) noexcept;

}  // namespace weft::detail
