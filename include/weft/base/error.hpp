#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <string_view>

namespace weft {

enum class ErrorKind : std::uint8_t {
  absent,   ///< The entity, component or resource is not there.
  misuse,   ///< The call is not allowed here or with these arguments.
  limit,    ///< A capacity or other stated limit was reached.
  memory,   ///< The memory resource refused an allocation.
  corrupt,  ///< `validate()` found a broken invariant, or what was to be loaded is malformed.
  file,     ///< A file could not be read or written.
};

/// What Weft throws. It allocates nothing, so it can report that memory ran out.
class Error : public std::exception {
 public:
  Error(ErrorKind kind, std::string_view message) noexcept;

  [[nodiscard]] const char* what() const noexcept override;
  [[nodiscard]] ErrorKind kind() const noexcept { return kind_; }

 private:
  static constexpr std::size_t max_length = 1023;
  ErrorKind kind_;
  char message_[max_length + 1];
};

/// Receives errors in a build without exceptions. It must not return.
using ErrorHandler = void (*)(const Error&);

/// Returns the previous handler. With none, the message is printed and the program aborts.
ErrorHandler set_error_handler(ErrorHandler handler) noexcept;

namespace detail {

[[noreturn]] void raise(ErrorKind kind, std::string_view message);

}  // namespace detail
}  // namespace weft
