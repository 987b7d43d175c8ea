// expect: weft: a signature can read or write at most 32 components
#include <utility>
#include <weft/weft.hpp>

template <int>
struct Part {
  int value = 0;
};

template <int... Ns>
void visit(weft::World& world, std::integer_sequence<int, Ns...>) {
  world.each([](Part<Ns>&...) {});
}

void mistake(weft::World& world) { visit(world, std::make_integer_sequence<int, 33>{}); }
