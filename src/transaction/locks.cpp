#include "transaction/locks.hpp"

#include <algorithm>
#include <atomic>
#if !defined(WEFT_NO_THREADS)
#include <condition_variable>
#endif

#include "base/fail.hpp"
#include "base/processor.hpp"
#include "storage/family.hpp"

namespace weft::detail {

#if defined(WEFT_NO_THREADS)

/// One thread never waits: its second writer is refused.
struct Waiter {
  static void wait(Mutex& /*mutex*/) noexcept {}
  static void wake() noexcept {}
};

#else

struct Waiter {
  /// Some microseconds: about what sleeping and waking would cost.
  static constexpr unsigned spins_before_sleep = 512;

  void wait(Mutex& mutex) noexcept {
    const auto is_granted = [&] { return granted.load(std::memory_order_relaxed); };
    mutex.unlock();
    for (unsigned spins = 0; spins < spins_before_sleep && !is_granted(); ++spins) relax();
    std::unique_lock lock(mutex);
    woken.wait(lock, is_granted);
    lock.release();
  }

  void wake() noexcept {
    granted.store(true, std::memory_order_relaxed);
    woken.notify_one();
  }

  std::atomic<bool> granted{false};
  std::condition_variable woken;
};

#endif

namespace {

bool conflict(const Claims& a, const Claims& b) noexcept {
  return a.full || b.full || std::ranges::any_of(a.writes, [&](const Claim& claim) {
           return has_claim(b.writes, claim);
         });
}

}  // namespace

bool has_claim(std::span<const Claim> claims, const Claim& wanted) noexcept {
  return std::ranges::any_of(claims, [&](const Claim& claim) {
    return claim.hash == wanted.hash && same_type(*claim.name, *wanted.name);
  });
}

bool covers(const Claims& held, const Claims& wanted) noexcept {
  const auto within = [](std::span<const Claim> part, std::span<const Claim> whole) {
    return std::ranges::all_of(part, [&](const Claim& claim) { return has_claim(whole, claim); });
  };
  return held.full ||
         (!wanted.full && within(wanted.reads, held.reads) && within(wanted.writes, held.writes));
}

void WriterLocks::check_thread() const {
  for (const LockRequest* other = first_; other != nullptr; other = other->next) {
    if (other->thread != thread_number()) continue;
    fail(
        ErrorKind::misuse,
        "this thread already has a transaction that writes to this SharedWorld, and a second could "
        "wait for it for ever; pass the first on as an Access, or end it");
  }
}

bool WriterLocks::is_blocked(const Claims& claims, const LockRequest* end) const noexcept {
  for (const LockRequest* earlier = first_; earlier != end; earlier = earlier->next) {
    if (conflict(*earlier->claims, claims)) return true;
  }
  return false;
}

LockRequest*& WriterLocks::link_to(const LockRequest* request) noexcept {
  LockRequest** link = &first_;
  while (*link != request) link = &(*link)->next;
  return *link;
}

void WriterLocks::grant(LockRequest& request, const Claims& claims) noexcept {
  request = {&claims, thread_number()};
  link_to(nullptr) = &request;
}

void WriterLocks::wait_for(LockRequest& request, const Claims& claims, Mutex& mutex) noexcept {
  Waiter waiter;
  LockRequest waiting{&claims, thread_number(), nullptr, &waiter};
  link_to(nullptr) = &waiting;
  waiter.wait(mutex);
  request = waiting;
  link_to(&waiting) = &request;
}

void WriterLocks::release(const LockRequest& request) noexcept {
  link_to(&request) = request.next;
  for (LockRequest* later = request.next; later != nullptr; later = later->next) {
    if (later->waiter != nullptr && !is_blocked(*later->claims, later)) {
      std::exchange(later->waiter, nullptr)->wake();
    }
  }
}

}  // namespace weft::detail
