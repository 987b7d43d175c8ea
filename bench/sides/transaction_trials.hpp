// The transaction workloads, written once for any `Store<T>`: a shared world whose entities each
// have a `T` and a `Velocity`. A store has these members:
//
//   Store(count, make)   entity `i` gets `make(i)` and `velocity_of(i)`
//   handle(i)            the `Handle` of that entity
//   read(function)       one transaction; `function` gets a reader, with `get` and `each`
//   write(function)      one transaction; `function` gets a writer, with `get`, `set` and perhaps
//                        `prefetch`
//   move_all()           one transaction
//   spawn(value, v)      one transaction
#pragma once

#include <cstddef>
#include <memory>
#include <stdexcept>

#include "sides/transactions_alone.hpp"
#include "sides/transactions_contended.hpp"

namespace bench::transactions {

template <template <class> class Store>
TrialPointer make_trial(Workload workload, std::size_t count) {
  using Movers = Store<Position>;
  switch (workload) {
    case Workload::move:
    case Workload::move_beside_reader:
      return std::make_unique<MoveTrial<Movers>>(count, workload != Workload::move);
    case Workload::spawn_one:
      return std::make_unique<SpawnOneTrial<Movers>>(count);
    case Workload::set_one:
      return std::make_unique<SetOneTrial<Movers>>(count);
    case Workload::set_random:
    case Workload::set_random_prefetched:
      return std::make_unique<SetRandomTrial<Movers>>(count, workload != Workload::set_random);
    case Workload::read_one:
      return std::make_unique<ReadOneTrial<Movers>>(count);
    case Workload::read_tail:
    case Workload::read_tail_beside_writer:
      return std::make_unique<ReadTailTrial<Movers>>(count, workload != Workload::read_tail);
    case Workload::change_vectors:
      return std::make_unique<ChangeVectorsTrial<Store<Trail>>>(count);
  }
  throw std::logic_error("unknown transaction workload");
}

}  // namespace bench::transactions
