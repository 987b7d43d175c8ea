#include "weft/base/error.hpp"

#include <algorithm>
#include <atomic>
#include <charconv>
#include <cstdio>
#include <cstdlib>

#include "base/fail.hpp"

namespace weft {
namespace {

std::atomic<ErrorHandler> error_handler{nullptr};

}  // namespace

Error::Error(ErrorKind kind, std::string_view message) noexcept : kind_(kind), message_{} {
  message.copy(message_, max_length);
}

const char* Error::what() const noexcept { return message_; }

ErrorHandler set_error_handler(ErrorHandler handler) noexcept {
  return error_handler.exchange(handler);
}

namespace detail {

void raise(ErrorKind kind, std::string_view message) {
#if defined(__cpp_exceptions)
  throw Error(kind, message);
#else
  if (const ErrorHandler handler = error_handler.load()) handler(Error(kind, message));
  abort_with(message);
#endif
}

void abort_with(std::string_view message) noexcept {
  std::fprintf(stderr, "weft: %.*s\n", static_cast<int>(message.size()), message.data());
  std::abort();
}

void Message::append(std::string_view text) noexcept {
  length_ += text.copy(text_ + length_, sizeof(text_) - length_);
}

void Message::append(std::uint64_t number) noexcept {
  char digits[20];
  append(std::string_view(digits, std::to_chars(digits, digits + sizeof(digits), number).ptr));
}

void Message::append(Entity entity) noexcept {
  if (!entity) {
    append("the null entity");
    return;
  }
  append("entity ");
  append(entity.index());
  append("v");
  append(entity.generation());
}

void Message::append(const TypeInfo& type) noexcept {
  constexpr std::size_t longest = 300;  // Leaves room for the remedy after a template's name.
  append(type.name->text.substr(0, longest));
  if (type.name->text.size() > longest) append("...");
}

}  // namespace detail
}  // namespace weft
