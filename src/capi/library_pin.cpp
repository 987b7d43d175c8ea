#include "capi/library_pin.hpp"

#if defined(_WIN32)
#include <windows.h>
#elif !defined(__EMSCRIPTEN__)
#include <dlfcn.h>
#endif

namespace weft::detail::capi {

std::shared_ptr<void> pin_library([[maybe_unused]] weft_callback function) {
#if defined(_WIN32)
  HMODULE library = nullptr;
  if (GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                         reinterpret_cast<const char*>(function), &library) != 0) {
    return {library, &FreeLibrary};
  }
#elif !defined(__EMSCRIPTEN__)
  Dl_info found{};
  if (dladdr(reinterpret_cast<const void*>(function), &found) == 0) return {};
  if (void* library = dlopen(found.dli_fname, RTLD_LAZY | RTLD_NOLOAD)) return {library, &dlclose};
  dlerror();  // It is in the program itself, which is no error of the caller's.
#endif
  return {};
}

}  // namespace weft::detail::capi
