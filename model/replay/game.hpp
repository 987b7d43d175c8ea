// Plays a program of the Redex model on the library. model/tick/export.rkt writes the programs.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>
#include <weft/weft.hpp>

namespace weft::test {

enum class Operation : std::uint8_t { sum, mix };

/// By the operation of the program that is being played.
int fold(int a, int b);
/// The entity that has this id in the model.
Entity named(int id);

template <char Letter, std::size_t Ballast = 1>
struct Component {
  int n = 0;
  std::array<std::byte, Ballast> ballast{};

  using Effect = int;
  static Component apply(const Component& old, std::span<const int> effects) {
    Component result = old;
    for (const int effect : effects) result.n = fold(result.n, effect);
    return result;
  }
};
using A = Component<'A'>;
using B = Component<'B'>;
/// Two fill a page, so that a few entities take several.
using C = Component<'C', 30'000>;

struct Plain {
  int n = 0;
};
struct Combined {
  int n = 0;
  static Combined combine(Combined a, const Combined& b) { return {fold(a.n, b.n)}; }
};

inline bool holds(int n) { return n % 3 != 0; }

int number_in(const auto* component) { return component != nullptr ? component->n : 0; }

int digest(const auto& events) {
  auto result = static_cast<int>(events.size() % 97);
  for (const auto& event : events) result = fold(result, event.n);
  return result;
}

/// A deed, and the model's world after it.
struct Step {
  std::string_view deed;
  std::string_view expected;
};

struct SystemHandle {
  std::string_view name;
  int (*state)(const World& world);
  void (*order)(World& world, std::string_view deed);
};

struct Program {
  Operation operation;
  void (*run)(World& world, const ScheduleOptions& options, Executor* executor);
  std::vector<SystemHandle> systems;
};

/// Serially, unfused, with shuffled tasks, and on threads.
void replay(const Program& program, std::span<const Step> steps);

template <class System, class Rules>
SystemHandle handle_of(std::string_view name) {
  return {name,
          [](const World& world) {
            const System* system = world.find_resource<System>();
            return system != nullptr ? system->state : 0;
          },
          [](World& world, std::string_view deed) {
            const Rules rules;
            if (deed == "#t") rules.template enable<System>(world);
            if (deed == "#f") rules.template disable<System>(world);
            if (deed == "reset") rules.template reset<System>(world);
          }};
}

template <class... Listed>
void replay(Operation operation, const std::array<std::string_view, sizeof...(Listed)>& names,
            std::span<const Step> steps) {
  using Rules = Schedule<Listed...>;
  const auto run = [](World& world, const ScheduleOptions& options, Executor* executor) {
    const Rules rules(options);
    executor != nullptr ? rules.run(world, *executor) : rules.run(world);
  };
  std::size_t next = 0;
  replay({operation, run, {handle_of<Listed, Rules>(names[next++])...}}, steps);
}

}  // namespace weft::test
