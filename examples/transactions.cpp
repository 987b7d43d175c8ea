// Transactions: a reader keeps seeing one version while another thread commits the next.
#include <cstdio>
#include <stdexcept>
#include <thread>
#include <utility>
#include <weft/weft.hpp>

struct Purse {
  int coins = 0;
};

// Commits as it returns, and aborts if it throws.
void pay(weft::SharedWorld& shared, weft::Entity from, weft::Entity to, int coins) {
  auto transaction = shared.begin<weft::Write<Purse>>();
  transaction.get<Purse>(to).coins += coins;
  Purse& payer = transaction.get<Purse>(from);
  if (payer.coins < coins) throw std::runtime_error("too few coins");
  payer.coins -= coins;
}

void print(const char* label, weft::Access<weft::Read<Purse>> access) {
  std::printf("%s:", label);
  access.each([](const Purse& purse) { std::printf(" %d", purse.coins); });
  std::printf("\n");
}

int main() {
  weft::World world;
  const weft::Entity elf = world.spawn(Purse{10});
  const weft::Entity dwarf = world.spawn(Purse{0});
  weft::SharedWorld shared(std::move(world));

  const auto earlier = shared.begin<weft::Read<Purse>>();
  std::thread([&] { pay(shared, elf, dwarf, 3); }).join();
  print("a reader from before the payment", earlier);
  print("a reader from after it", shared.begin<weft::Read<Purse>>());

  try {
    pay(shared, elf, dwarf, 100);
  } catch (const std::runtime_error& error) {
    print(error.what(), shared.begin<weft::Read<Purse>>());
  }
}
