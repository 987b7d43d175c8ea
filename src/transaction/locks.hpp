// Writers' locks. A request takes all its types at once or waits for all, so none can deadlock. It
// waits only for earlier requests that it conflicts with, so none starves.
#pragma once

#include "base/sync.hpp"
#include "weft/transaction/permissions.hpp"

namespace weft::detail {

/// Whether one of the claims is of this type.
bool has_claim(std::span<const Claim> claims, const Claim& wanted) noexcept;

struct LockRequest {
  const Claims* claims = nullptr;
  std::uint64_t thread = 0;
  LockRequest* next = nullptr;
  struct Waiter* waiter = nullptr;  ///< Null once it is granted.
};

/// Call every member with one and the same mutex held.
class WriterLocks {
 public:
  /// Fails if this thread has a request already.
  void check_thread() const;

  [[nodiscard]] bool would_wait(const Claims& claims) const noexcept {
    return is_blocked(claims, nullptr);
  }
  /// For when it would not.
  void grant(LockRequest& request, const Claims& claims) noexcept;
  /// Lets go of the mutex meanwhile. It touches `request` only once the locks are granted, so
  /// several threads that exclude each other can wait with the same one.
  void wait_for(LockRequest& request, const Claims& claims, Mutex& mutex) noexcept;
  void release(const LockRequest& request) noexcept;

  [[nodiscard]] bool idle() const noexcept { return first_ == nullptr; }

 private:
  /// By any request before `end`.
  [[nodiscard]] bool is_blocked(const Claims& claims, const LockRequest* end) const noexcept;
  LockRequest*& link_to(const LockRequest* request) noexcept;

  LockRequest* first_ = nullptr;  ///< Granted or not, oldest first.
};

}  // namespace weft::detail
