#pragma once

#include <gtest/gtest.h>

#include <concepts>
#include <functional>
#include <initializer_list>
#include <optional>
#include <source_location>
#include <string_view>
#include <utility>
#include <weft/weft.hpp>

namespace weft::test {

/// A call that should throw, and the line to blame if it does not.
class DoomedCall {
 public:
  template <std::invocable Callable>
  DoomedCall(Callable callable, std::source_location where = std::source_location::current())
      : call_([callable = std::move(callable)]() mutable { static_cast<void>(callable()); }),
        where_(where) {}

  void check(std::optional<ErrorKind> kind, std::initializer_list<std::string_view> words) const {
    const testing::ScopedTrace trace(where_.file_name(), static_cast<int>(where_.line()),
                                     "expect_error");
    try {
      call_();
      ADD_FAILURE() << "no weft::Error was thrown";
    } catch (const Error& error) {
      const std::string_view message = error.what();
      EXPECT_EQ(error.kind(), kind.value_or(error.kind())) << message;
      for (const std::string_view word : words) {
        EXPECT_NE(message.find(word), std::string_view::npos)
            << '"' << word << "\" is not in: " << message;
      }
    }
  }

 private:
  std::function<void()> call_;
  std::source_location where_;
};

/// Expects `call` to throw an `Error` whose message holds each of `words`.
template <class... Words>
void expect_error(const DoomedCall& call, const Words&... words) {
  call.check(std::nullopt, {std::string_view(words)...});
}

/// The same, and the error must be of this kind.
template <class... Words>
void expect_error(ErrorKind kind, const DoomedCall& call, const Words&... words) {
  call.check(kind, {std::string_view(words)...});
}

}  // namespace weft::test
