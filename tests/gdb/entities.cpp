#include <weft/base/entity.hpp>

struct Ship;

// gdb reads them from the file, so the program need not run.
[[gnu::used]] const weft::Entity entities[] = {weft::Entity(), weft::Entity::from_bits(0x100000003),
                                               weft::Entity::from_bits(~std::uint64_t{0})};
[[gnu::used]] const weft::Ref<Ship> ship{weft::Entity::from_bits(0x200000007)};

int main() {}
