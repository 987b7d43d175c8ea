// expect: weft: a signature can name at most 250 types
#include <utility>
#include <weft/weft.hpp>

template <int>
struct Tag {};

template <int... Ns>
void visit(weft::World& world, std::integer_sequence<int, Ns...>) {
  world.each([](weft::Without<Tag<Ns>...>) {});
}

void mistake(weft::World& world) { visit(world, std::make_integer_sequence<int, 251>{}); }
