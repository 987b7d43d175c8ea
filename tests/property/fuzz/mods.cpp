// The mod interface. An input is a whole module if it starts as one does, and otherwise the script
// of guests/puppet.c.
#include <algorithm>

#include "mods/host.hpp"
#include "target.hpp"
#include "weft/persist/image.hpp"

namespace weft::test::fuzz {
namespace {

const Bytes& puppet() {
  static const Bytes module = detail::read_file(modded::guest("puppet"), 1U << 20U);
  return module;
}

std::span<std::byte> script_in(Bytes& module) {
  const std::size_t first = text_of(module).find("<script");
  return std::span(module).subspan(first, text_of(module).find("script>") - first);
}

std::vector<Bytes> mod_seeds() {
  Bytes module = puppet();
  const Input script = script_in(module);
  return {module, Bytes(script.begin(), script.end())};
}

bool open_mod(Input input) {
  Bytes module(input.begin(), input.end());
  if (!text_of(input).starts_with(std::string_view("\0asm", 4))) {
    module = puppet();
    const std::span<std::byte> script = script_in(module);
    std::ranges::copy(input.first(std::min(input.size(), script.size())), script.begin());
  }
  modded::Host host(nullptr);
  host.options.limits = {.fuel = 20'000, .memory_bytes = 1U << 20U, .world_bytes = 1U << 20U};
  const bool loaded = accepts([&] {
    host.mod.emplace(module, host.grants, host.options);
    host.mod->join(host.schedule);
    host.mod->declare(host.world);
  });
  if (!loaded) return false;

  // Whatever it does, a tick goes through, and gives the same again after a rollback.
  host.run();
  const Snapshot before = host.world.snapshot();
  host.run(2);
  const std::uint64_t after = hash(host.world.snapshot());
  load_bytes(host.world, to_bytes(before));
  host.run(2);
  host.world.validate();
  require(hash(host.world.snapshot()) == after, "its ticks do not repeat");
  require(host.world.resource<modded::Secret>().value == 0, "it wrote what it may not");
  host.world.each([](const modded::Position& at) { require(at.y >= 0, "it broke a rule"); });
  return host.mod->fault(host.world).empty();
}

const Listed mods({"mods", mod_seeds, open_mod});

}  // namespace
}  // namespace weft::test::fuzz
