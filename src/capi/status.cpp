#include "capi/status.hpp"

#include <algorithm>
#include <cstring>
#include <new>
#include <utility>

namespace weft::detail::capi {
namespace {

thread_local char last_message[1024];
thread_local bool in_system = false;

weft_status report(weft_status status, std::string_view message) noexcept {
  const std::size_t length = std::min(message.size(), sizeof(last_message) - 1);
  std::memmove(last_message, message.data(), length);
  last_message[length] = '\0';
  return status;
}

/// A C++ host sees an `Error`, and a C one the status that its callback gave.
class CallbackError final : public Error {
 public:
  CallbackError(weft_status failure, std::string_view message) noexcept
      : Error(failure >= WEFT_FAILED ? ErrorKind::misuse : static_cast<ErrorKind>(failure - 1),
              message),
        status(failure) {}

  weft_status status;
};

static_assert(static_cast<int>(ErrorKind::absent) + 1 == WEFT_ABSENT &&
              static_cast<int>(ErrorKind::file) + 1 == WEFT_FILE);

}  // namespace

weft_status status_of_exception() noexcept {
  try {
    throw;
  } catch (const CallbackError& error) {
    return report(error.status, error.what());
  } catch (const Error& error) {
    return report(static_cast<weft_status>(static_cast<int>(error.kind()) + 1), error.what());
  } catch (const std::bad_alloc&) {
    return report(WEFT_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return report(WEFT_FAILED, error.what());
  } catch (...) {
    return report(WEFT_FAILED, "the host threw something that is no std::exception");
  }
}

bool call_back(weft_callback callback, const weft_page& page, void* user, std::string_view system) {
  struct Restore {
    bool before;
    ~Restore() { in_system = before; }
  } const restore{std::exchange(in_system, in_system || !system.empty())};
  last_message[0] = '\0';
  const weft_status status = callback(&page, user);
  if (status == WEFT_OK || (status == WEFT_STOP && system.empty())) return status == WEFT_OK;
  const std::string_view why = status == WEFT_STOP       ? "only a query can end with WEFT_STOP"
                               : last_message[0] == '\0' ? "it gave no reason"
                                                         : last_message;
  std::string message = system.empty() ? "the query's callback" : joined("system ", system);
  throw CallbackError(std::min(status, WEFT_FAILED), message.append(" failed: ").append(why));
}

void require_no_system(std::string_view call) {
  if (in_system)
    refuse(ErrorKind::misuse, call, " is not allowed in a system; call it between ticks");
}

weft_bytes copy_bytes(const void* data, std::size_t size) {
  const weft_bytes bytes{new char[size + 1], size};
  *std::copy_n(static_cast<const char*>(data), size, bytes.data) = '\0';
  return bytes;
}

}  // namespace weft::detail::capi

const char* weft_error_message() { return weft::detail::capi::last_message; }

weft_status weft_fail(const char* message) {
  return weft::detail::capi::report(WEFT_FAILED, message == nullptr ? "" : message);
}

void weft_bytes_free(weft_bytes* bytes) {
  if (bytes != nullptr) delete[] std::exchange(*bytes, {}).data;
}
