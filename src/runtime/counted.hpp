#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <utility>

#include "weft/base/type_info.hpp"

namespace weft::detail::runtime {

/// Lives until neither a `shared_ptr` from `make_counted` nor the core holds it.
class Counted : public Keeper {
 public:
  Counted() = default;
  Counted(const Counted&) = delete;
  Counted& operator=(const Counted&) = delete;

  void retain() const noexcept final { ++references_; }
  void release() const noexcept final {
    if (--references_ == 0) delete this;
  }

 protected:
  virtual ~Counted() = default;

 private:
  mutable std::atomic<std::uint32_t> references_{1};
};

template <class T, class... Arguments>
std::shared_ptr<T> make_counted(Arguments&&... arguments) {
  return {new T(std::forward<Arguments>(arguments)...), [](T* held) { held->release(); }};
}

}  // namespace weft::detail::runtime
