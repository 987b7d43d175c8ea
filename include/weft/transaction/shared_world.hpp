#pragma once

#include <cstddef>
#include <exception>
#include <type_traits>
#include <utility>

#include "weft/transaction/access.hpp"

namespace weft {

class Profiler;

namespace detail {

/// Waits for the locks.
Grant begin_writing(Board& board, const Claims& claims);
/// Fails during one of the writer's passes, hooks or ticks.
void check_can_end(const Grant& grant);
void end_writing(const Grant& grant, bool committing) noexcept;
FeedReader* watch(Board& board, Watched watched, std::size_t capacity);
[[noreturn]] void fail_shared_world_moved();

}  // namespace detail

/// It commits as it goes out of scope, and aborts if an exception takes it out of scope.
template <class... Permissions>
class Transaction : public Access<Permissions...> {
  using Rights = detail::Rights<Permissions...>;

 public:
  /// An `Access` made from `other` does not follow the move.
  Transaction(Transaction&& other) noexcept
      : Access<Permissions...>(own_),
        own_(std::exchange(other.own_, {})),
        exceptions_(Rights::only_reads ? 0 : std::uncaught_exceptions()) {}
  Transaction& operator=(Transaction&&) = delete;
  WEFT_INLINE ~Transaction() {
    if (own_.state != nullptr)
      end(!Rights::only_reads && std::uncaught_exceptions() <= exceptions_);
  }

  /// Publishes all its writes in one step. After this or `abort`, any use of it is an `Error`.
  void commit() { finish(true); }
  /// Takes back all its writes but those to unversioned values.
  void abort() { finish(false); }

  template <class... Terms>
  [[nodiscard]] auto query() const& {
    return Access<Permissions...>::template query<Terms...>();
  }
  /// It has no range-for, which would outlive the temporary transaction.
  template <class... Terms>
  [[nodiscard]] auto query() const&& {
    struct OfATemporaryTransaction : detail::GuardedQuery<Rights, Terms...> {
      void begin() const = delete;
    };
    return OfATemporaryTransaction{query<Terms...>()};
  }

 private:
  friend class SharedWorld;

  WEFT_INLINE explicit Transaction(detail::Board& board) : Access<Permissions...>(own_) {
    if constexpr (Rights::only_reads) {
      own_.state = own_.base = &board.pin();
      own_.board = &board;
    } else {
      own_ = detail::begin_writing(board, Rights::claims);
      exceptions_ = std::uncaught_exceptions();
    }
  }

  void finish(bool committing) {
    detail::check_can_end(own_);
    end(committing);
  }

  WEFT_INLINE void end([[maybe_unused]] bool committing) noexcept {
    own_.state = nullptr;
    if constexpr (Rights::only_reads) {
      detail::unpin(*own_.base);
    } else {
      detail::end_writing(own_, committing);
    }
  }

  detail::Grant own_;
  int exceptions_ = 0;
};

struct SharedWorldOptions {
  /// Its trace gets the waits for locks, the commits and the aborts.
  Profiler* profiler = nullptr;
};

/// A world that any number of threads use at once, through transactions. It must outlive them.
class SharedWorld {
 public:
  SharedWorld() : SharedWorld(World()) {}
  /// It keeps the world's hooks, watchers and inbox. If this throws, `world` is as it was.
  explicit SharedWorld(World&& world, const SharedWorldOptions& options = {});
  SharedWorld(SharedWorld&& other) noexcept : board_(std::exchange(other.board_, nullptr)) {}
  SharedWorld& operator=(SharedWorld other) noexcept {
    std::swap(board_, other.board_);
    return *this;
  }
  ~SharedWorld();

  /// A reader never waits. A writer waits for those that write any of its types.
  template <class... Permissions>
    requires(!detail::Rights<Permissions...>::only_reads)
  [[nodiscard]] Transaction<Permissions...> begin() {
    return Transaction<Permissions...>(board());
  }
  template <class... Permissions>
    requires detail::Rights<Permissions...>::only_reads
  [[nodiscard]] WEFT_INLINE Transaction<Permissions...> begin() const {
    return Transaction<Permissions...>(board());
  }

  /// The latest commit.
  [[nodiscard]] Snapshot snapshot() const;

  /// As for `World`, of what is committed from now on. It waits as a `FullAccess` writer does.
  template <class T>
  [[nodiscard]] Watcher watch(std::size_t capacity = Watcher::default_capacity) {
    return Watcher(
        detail::watch(board(), detail::describe_watched<std::remove_const_t<T>>(), capacity));
  }

  /// A `FullAccess` transaction drains it.
  [[nodiscard]] Inbox inbox() const;

 private:
  [[nodiscard]] WEFT_INLINE detail::Board& board() const {
    if (board_ == nullptr) [[unlikely]] {
      detail::fail_shared_world_moved();
    }
    return *board_;
  }

  detail::Board* board_;
};

}  // namespace weft
