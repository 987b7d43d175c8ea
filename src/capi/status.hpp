// Where exceptions become statuses, and arguments are checked.
#pragma once

#include <cstring>
#include <span>
#include <string_view>

#include "persist/refuse.hpp"
#include "weft/weft.h"

namespace weft::detail::capi {

/// For within a `catch`: sets the message.
weft_status status_of_exception() noexcept;

template <class Work>
weft_status attempt(const Work& work) noexcept {
  try {
    work();
    return WEFT_OK;
  } catch (...) {
    return status_of_exception();
  }
}

/// Gives false for `WEFT_STOP`, and throws for a failure. `system` is empty for a query.
bool call_back(weft_callback callback, const weft_page& page, void* user, std::string_view system);

/// Fails within the callback of a system.
void require_no_system(std::string_view call);

template <class T>
T& given(T* pointer, std::string_view what) {
  if (pointer == nullptr) refuse(ErrorKind::misuse, what, " is null");
  return *pointer;
}

template <class T>
std::span<T> given(T* first, std::size_t count, std::string_view what) {
  return {count == 0 ? first : &given(first, what), count};
}

inline std::string_view given_text(const char* text, std::string_view what) {
  return &given(text, what);
}

/// C lets an enum hold any number, which C++ must not read as that enum.
template <class Enum>
std::uint32_t number_in(const Enum& value) noexcept {
  static_assert(sizeof(Enum) == sizeof(std::uint32_t));
  std::uint32_t number = 0;
  std::memcpy(&number, &value, sizeof(number));
  return number;
}

weft_bytes copy_bytes(const void* data, std::size_t size);

}  // namespace weft::detail::capi
