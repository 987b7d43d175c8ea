#pragma once

#include <type_traits>
#include <utility>

#include "weft/world/commands.hpp"
#include "weft/world/head.hpp"

namespace weft {
namespace detail {

class Mailbox;

struct MailboxSink {
  Mailbox& mailbox;
  bool operator()(const Command& command, Values values) const;
};

}  // namespace detail

/// Takes changes from any thread, for `World::drain` to apply in the order in which they came. Its
/// members act as those of `Commands` do, and give false once the world has been destroyed.
class Inbox {
 public:
  explicit Inbox(detail::Mailbox& mailbox) noexcept;
  Inbox(const Inbox& other) noexcept : Inbox(*other.mailbox_) {}
  Inbox& operator=(Inbox other) noexcept {
    std::swap(mailbox_, other.mailbox_);
    std::swap(pool_, other.pool_);
    return *this;
  }
  ~Inbox();

  template <class... Named, class... Components>
  bool spawn(Components&&... components) const {
    return detail::record_parts<Named...>(pool_, sink(), {detail::Operation::spawn},
                                          std::forward<Components>(components)...);
  }

  /// Skipped if the entity is dead by then.
  template <class... Named, class... Components>
  bool add(Entity entity, Components&&... components) const {
    return detail::record_parts<Named...>(pool_, sink(),
                                          {detail::Operation::add, false, false, entity.bits()},
                                          std::forward<Components>(components)...);
  }

  template <class... Ts>
  bool remove(Entity entity) const {
    return sink()({detail::Operation::remove, false, false, entity.bits(),
                   &detail::bundle_of(detail::ComponentsOf<Ts...>{})},
                  {});
  }

  bool destroy(Entity entity) const {
    return sink()({detail::Operation::destroy, false, false, entity.bits()}, {});
  }

  /// Input for the tick after the drain.
  template <class E>
  bool emit(E&& event) const {
    return run(
        [held = std::forward<E>(event)](auto& world) mutable { world.emit(std::move(held)); });
  }

  template <class E>
  bool emit(const E& event) const {
    return emit(E(event));
  }

  template <class Function>
  bool run(Function&& function) const {
    return detail::record_run(pool_, sink(), std::forward<Function>(function));
  }

 private:
  [[nodiscard]] detail::MailboxSink sink() const noexcept { return {*mailbox_}; }

  detail::Mailbox* mailbox_;
  detail::Pool* pool_;
};

}  // namespace weft
