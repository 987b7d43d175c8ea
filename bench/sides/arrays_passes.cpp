#include <cstdint>
#include <new>
#include <utility>
#include <vector>

#include "harness/checksum.hpp"
#include "sides/arrays_side.hpp"
#include "sides/wide.hpp"
#include "workload.hpp"

namespace bench::arrays_side {
namespace {

/// Starts each column on a cache line, so that no vector load straddles two.
template <class T>
struct AlignedAllocator {
  using value_type = T;
  static constexpr std::align_val_t alignment{64};

  T* allocate(std::size_t count) {
    return static_cast<T*>(::operator new(count * sizeof(T), alignment));
  }
  void deallocate(T* memory, std::size_t /*count*/) { ::operator delete(memory, alignment); }
  bool operator==(const AlignedAllocator&) const = default;
};

template <class T>
using Column = std::vector<T, AlignedAllocator<T>>;

/// The column of a component that the table lacks is empty.
struct Table {
  Column<Position> positions;
  Column<Velocity> velocities;
  Column<Acceleration> accelerations;
  Column<Health> healths;
  Column<Damage> damages;
  Column<Age> ages;
};

template <class System, class... Components>
[[gnu::always_inline]] inline void loop(std::size_t count, Components* __restrict... columns) {
  for (std::size_t i = 0; i < count; ++i) {
    System{}.each(columns[i]...);
  }
}

template <class System, class... Components>
[[gnu::always_inline]] inline void run_system(std::vector<Table>& tables,
                                              Column<Components> Table::*... columns) {
  for (Table& table : tables) {
    loop<System>(std::min({(table.*columns).size()...}), (table.*columns).data()...);
  }
}

[[gnu::always_inline]] inline void run_move(std::vector<Table>& tables) {
  run_system<Move>(tables, &Table::positions, &Table::velocities);
}

[[gnu::always_inline]] inline void run_frame(std::vector<Table>& tables) {
  run_system<ApplyForces>(tables, &Table::accelerations, &Table::velocities);
  run_system<Accelerate>(tables, &Table::velocities, &Table::accelerations);
  run_system<Move>(tables, &Table::positions, &Table::velocities);
  run_system<Bounce>(tables, &Table::positions, &Table::velocities);
  run_system<TakeDamage>(tables, &Table::healths, &Table::damages);
  run_system<Revive>(tables, &Table::healths);
  run_system<GrowOlder>(tables, &Table::ages);
}

BENCH_WIDE void run_move_wide(std::vector<Table>& tables) { run_move(tables); }

BENCH_WIDE void run_frame_wide(std::vector<Table>& tables) { run_frame(tables); }

class PassTrial final : public Trial {
 public:
  using Run = void (*)(std::vector<Table>&);

  PassTrial(std::vector<Table> tables, Run run) : tables_(std::move(tables)), run_(run) {}

  void step() override { run_(tables_); }

  std::uint64_t checksum() override {
    Checksum sum;
    for (const Table& table : tables_) {
      const auto add_beside_position = [&](const auto& column) {
        for (std::size_t i = 0; i < column.size(); ++i) {
          sum.add(column[i], table.positions[i]);
        }
      };
      for (std::size_t i = 0; i < table.positions.size(); ++i) {
        sum.add(table.positions[i], table.velocities[i]);
      }
      add_beside_position(table.accelerations);
      add_beside_position(table.healths);
      add_beside_position(table.damages);
      add_beside_position(table.ages);
    }
    return sum.value();
  }

 private:
  std::vector<Table> tables_;
  Run run_;
};

std::size_t frame_table_of(std::size_t i) {
  return (has_acceleration(i) ? 1U : 0U) | (has_health(i) ? 2U : 0U) | (has_damage(i) ? 4U : 0U) |
         (has_age(i) ? 8U : 0U);
}

}  // namespace

// Each trial gets a copy of the tables, whose columns are packed tight and in order.

TrialPointer move(std::size_t count, std::size_t table_count) {
  std::vector<Table> tables(table_count);
  for (std::size_t i = 0; i < count; ++i) {
    Table& table = tables[i % table_count];
    table.positions.push_back(position_of(i));
    table.velocities.push_back(velocity_of(i));
  }
  return std::make_unique<PassTrial>(tables, BENCH_CPU_IS_WIDE ? run_move_wide : run_move);
}

TrialPointer frame(std::size_t count) {
  std::vector<Table> tables(16);
  for (std::size_t i = 0; i < count; ++i) {
    Table& table = tables[frame_table_of(i)];
    table.positions.push_back(position_of(i));
    table.velocities.push_back(velocity_of(i));
    if (has_acceleration(i)) {
      table.accelerations.emplace_back();
    }
    if (has_health(i)) {
      table.healths.push_back(health_of(i));
    }
    if (has_damage(i)) {
      table.damages.push_back(damage_of(i));
    }
    if (has_age(i)) {
      table.ages.emplace_back();
    }
  }
  return std::make_unique<PassTrial>(tables, BENCH_CPU_IS_WIDE ? run_frame_wide : run_frame);
}

}  // namespace bench::arrays_side
