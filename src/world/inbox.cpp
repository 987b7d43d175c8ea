#include "weft/world/inbox.hpp"

#include "weft/world/world.hpp"
#include "world/core.hpp"

namespace weft {
namespace detail {

/// Senders fill one tape while the world applies the other.
class Mailbox final : public Attachment {
 public:
  explicit Mailbox(Family& family) noexcept
      : family_(family), tapes_{Tape(&family.pool), Tape(&family.pool)} {
    family.retain();
  }

  [[nodiscard]] Pool& pool() const noexcept { return family_.pool; }
  void retain() noexcept { references_.fetch_add(1, std::memory_order_relaxed); }
  void release() noexcept {
    if (references_.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
    Family& family = family_;
    family.pool.unmake(this);
    family.release();
  }

  bool post(const Command& command, Values values) {
    const Lock lock(mutex_);
    if (open_) record(*filling_, command, values);
    return open_;
  }

  std::size_t drain(WorldCore& world) {
    if (std::exchange(draining_, true)) {
      fail(ErrorKind::misuse, "drain was called by a function that it is running");
    }
    const Finally leave([&] { draining_ = false; });
    const std::size_t left_over = finish_applying(world);
    {
      const Lock lock(mutex_);
      std::swap(filling_, applying_);
    }
    return left_over + finish_applying(world);
  }

  void dispose(Pool& /*pool*/) noexcept override {
    {
      const Lock lock(mutex_);
      open_ = false;
    }
    for (Tape& tape : tapes_) drop_commands(tape);
    release();
  }

 private:
  /// If one fails, those after it stay for the next drain.
  std::size_t finish_applying(WorldCore& world) {
    const std::size_t before = begun_;
    resume_commands(world, *applying_, begun_);
    drop_commands(*applying_);
    return std::exchange(begun_, 0) - before;
  }

  Family& family_;
  std::atomic<std::uint32_t> references_{1};
  Mutex mutex_;
  Tape tapes_[2];
  Tape* filling_ = tapes_;
  Tape* applying_ = tapes_ + 1;
  std::size_t begun_ = 0;
  bool open_ = true;
  bool draining_ = false;
};

bool MailboxSink::operator()(const Command& command, Values values) const {
  return mailbox.post(command, values);
}

}  // namespace detail

Inbox::Inbox(detail::Mailbox& mailbox) noexcept : mailbox_(&mailbox), pool_(&mailbox.pool()) {
  mailbox.retain();
}

Inbox::~Inbox() { mailbox_->release(); }

Inbox World::inbox() {
  detail::WorldCore& world = detail::core_of(*head_);
  if (world.mailbox == nullptr) {
    if ((world.gate & detail::gate_parallel) != 0) detail::admit_outside_passes(world, "inbox");
    world.mailbox = world.pool->make<detail::Mailbox>(world.family());
  }
  return Inbox(*static_cast<detail::Mailbox*>(world.mailbox));
}

std::size_t World::drain() {
  detail::WorldCore& world = detail::admit_change(*head_, "drain");
  return world.mailbox == nullptr ? 0 : static_cast<detail::Mailbox*>(world.mailbox)->drain(world);
}

}  // namespace weft
