#include <utility>
#include <vector>
#include <weft/weft.hpp>

#include "sides/transaction_trials.hpp"

namespace bench::transactions {
namespace {

template <class T>
class WeftStore {
 public:
  using Handle = weft::Entity;

  template <class Make>
  WeftStore(std::size_t count, Make make) {
    weft::World world;
    handles_.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
      handles_.push_back(world.spawn(make(i), velocity_of(i)));
    }
    shared_ = weft::SharedWorld(std::move(world));
  }

  [[nodiscard]] Handle handle(std::size_t i) const { return handles_[i]; }

  template <class Function>
  void read(Function function) const {
    const auto transaction = shared_.begin<weft::Read<T, Velocity>>();
    function(Values<decltype(transaction)>{transaction});
  }

  template <class Function>
  void write(Function function) {
    const auto transaction = shared_.begin<weft::Write<T>>();
    const Values<decltype(transaction)> writer{transaction};
    function(writer);
  }

  void move_all() {
    const auto transaction = shared_.begin<weft::Read<Velocity>, weft::Write<Position>>();
    transaction.each([](Position& p, const Velocity& v) { Move{}.each(p, v); });
  }

  void spawn(const T& value, const Velocity& velocity) {
    shared_.begin<weft::FullAccess>().spawn(value, velocity);
  }

 private:
  template <class Transaction>
  struct Values {
    [[nodiscard]] auto& get(Handle handle) const { return transaction.template get<T>(handle); }
    void set(Handle handle, T value) const { transaction.set(handle, std::move(value)); }
    void prefetch(std::span<const Handle> handles) const {
      const T* found[prefetch_count];
      transaction.template find_many<T>(handles, found);
    }
    template <class Function>
    void each(Function function) const {
      transaction.each(function);
    }

    Transaction& transaction;
  };

  std::vector<Handle> handles_;
  weft::SharedWorld shared_;
};

}  // namespace

TrialPointer with_weft(Workload workload, std::size_t count) {
  return make_trial<WeftStore>(workload, count);
}

}  // namespace bench::transactions
