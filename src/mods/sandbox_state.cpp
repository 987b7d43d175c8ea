// Between an instance and the state that a world holds for it.
#include <algorithm>

#include "mods/sandbox.hpp"
#include "mods/screen.hpp"

namespace weft::detail::mods {
namespace {

constexpr std::size_t run_bytes = 16 * block_bytes;
constexpr std::byte zeros[run_bytes] = {};

/// It tells versions apart, and guards nothing. Saves hold it, so it must not change.
std::uint64_t digest_of(std::span<const std::byte> bytes, std::uint64_t digest) noexcept {
  for (const std::byte byte : bytes)
    digest = (digest ^ static_cast<std::uint64_t>(byte)) * 0x100000001b3U;
  return mix(digest);
}

ModOptions checked(const ModOptions& options) {
  const auto at_most = [](std::uint64_t value, std::uint64_t most, std::string_view name) {
    if (value > most) refuse(ErrorKind::misuse, "ModLimits::", name, " can be at most ", most);
  };
  const ModLimits& limits = options.limits;
  at_most(limits.fuel, std::uint64_t{1} << 60, "fuel");
  at_most(limits.fuel_per_row, 1U << 20, "fuel_per_row");
  at_most(limits.memory_bytes, 1U << 30, "memory_bytes");
  at_most(limits.table_size, 1U << 20, "table_size");
  at_most(limits.call_depth, 512, "call_depth");
  at_most(limits.module_bytes, 64U << 20, "module_bytes");
  return options;
}

}  // namespace

Sandbox::Sandbox(std::span<const std::byte> module, const ModOptions& options)
    : options_(checked(options)) {
  const MeteredModule metered = meter(module, limits());
  globals_size_ = metered.mutable_globals * global_bytes;
  digest_ = digest_of(module, 0);
  const ModEngine& engine = options.engine != nullptr ? *options.engine : interpreter_engine();
  machine_ = engine.compile(metered.bytes, *this);
  machine_->instantiate();
  fill_gauges(store_globals());
}

// The first bytes of memory are borrowed, since every module has those.
void Sandbox::move_globals(Export entry, std::vector<std::uint8_t>& block) {
  const auto exchange = [&] {
    std::ranges::swap_ranges(std::as_writable_bytes(std::span(block)), bytes_at(0, block.size()));
  };
  exchange();
  machine_->call(entry, 0, 0);
  exchange();
}

std::vector<std::uint8_t> Sandbox::store_globals() {
  std::vector<std::uint8_t> block(sizeof(Gauges) + globals_size_);
  move_globals(Export::store, block);
  return block;
}

void Sandbox::fill_gauges(std::vector<std::uint8_t> globals) {
  const Gauges full{static_cast<std::int64_t>(limits().fuel),
                    static_cast<std::int32_t>(limits().call_depth), 0};
  std::memcpy(globals.data(), &full, sizeof(full));
  move_globals(Export::load, globals);
  fuel_given_ = limits().fuel;
  charged_ = lines_ = 0;
}

void Sandbox::add_scratch(Range range) {
  static_cast<void>(bytes_at(range.first, range.size));
  scratch_.push_back(range);
}

void Sandbox::clear_scratch() {
  for (const Range& range : scratch_) {
    std::memset(bytes_at(range.first, range.size).data(), 0, range.size);
  }
}

void Sandbox::finish_declaring(const std::string& name) {
  declared_ = true;
  prefix_ = joined("mod ", name, ": ");
  clear_scratch();
  const Memory memory = machine_->memory();
  start_.assign(memory.first, memory.first + memory.size);
  start_globals_ = store_globals();
  digest_ = digest_of(start_, digest_);
  is_held_ = true;
}

void Sandbox::restore(const ModMemory& memory) {
  const std::uint64_t size =
      memory.pages == 0 ? start_.size() : std::uint64_t{memory.pages} * wasm_page_bytes;
  const auto is_outside = [&](std::uint32_t block) { return block >= size / block_bytes; };
  if (size < start_.size() || memory.globals.size() != (memory.pages == 0 ? 0 : globals_size_) ||
      memory.bytes.size() != memory.blocks.size() * std::uint64_t{block_bytes} ||
      std::ranges::any_of(memory.blocks, is_outside)) {
    fault("has a state in this world that cannot be its own");
  }
  if (size < machine_->memory().size) machine_->instantiate();  // Memory cannot shrink.
  machine_->call(Export::grow,
                 static_cast<std::uint32_t>((size - machine_->memory().size) / wasm_page_bytes), 0);
  if (machine_->memory().size != size) {
    fault_at_limit("has more memory in this world than it may have (ModLimits::memory_bytes)");
  }
  const std::span all = bytes_at(0, size);
  std::fill(std::ranges::copy(start_, all.begin()).out, all.end(), std::byte{0});
  for (std::size_t i = 0; i < memory.blocks.size(); ++i) {
    std::memcpy(&all[memory.blocks[i] * block_bytes], &memory.bytes[i * block_bytes], block_bytes);
  }
}

void Sandbox::begin_turn(const ModMemory& memory) {
  fill_gauges(start_globals_);
  if (!std::exchange(is_held_, false) || memory != held_) restore(memory);
  std::vector<std::uint8_t> globals = start_globals_;
  std::ranges::copy(memory.globals, globals.begin() + sizeof(Gauges));
  fill_gauges(std::move(globals));
}

const ModMemory& Sandbox::end_turn() {
  clear_scratch();
  const std::vector<std::uint8_t> globals = store_globals();
  const Memory memory = machine_->memory();
  held_.blocks.clear();
  held_.bytes.clear();
  for (std::size_t run = 0; run < memory.size; run += run_bytes) {
    const std::byte* now = memory.first + run;
    const std::byte* before = run < start_.size() ? &start_[run] : zeros;
    if (std::memcmp(now, before, run_bytes) == 0) continue;
    for (std::size_t at = 0; at < run_bytes; at += block_bytes) {
      if (std::memcmp(now + at, before + at, block_bytes) == 0) continue;
      const auto* first = reinterpret_cast<const std::uint8_t*>(now + at);
      held_.blocks.push_back(static_cast<std::uint32_t>((run + at) / block_bytes));
      held_.bytes.insert(held_.bytes.end(), first, first + block_bytes);
    }
  }
  held_.pages = static_cast<std::uint32_t>(memory.size / wasm_page_bytes);
  held_.globals.assign(globals.begin() + sizeof(Gauges), globals.end());
  is_held_ = true;
  return held_;
}

}  // namespace weft::detail::mods
