// Calls into a mod and out of it.
#include "mods/sandbox.hpp"

#include <algorithm>
#include <cstdio>
#include <utility>

#include "persist/printable.hpp"

namespace weft::detail::mods {
namespace {

constexpr std::uint32_t most_lines = 16;
constexpr std::uint64_t request_cost = 64;
constexpr std::size_t longest_text = 256;

}  // namespace

void Sandbox::call(Answerer& answerer, Export entry, std::uint32_t a, std::uint32_t b) {
  answerer_ = &answerer;
  const Trap trap = machine_->call(entry, a, b);
  if (thrown_) std::rethrow_exception(std::exchange(thrown_, nullptr));
  if (trap != Trap::none) fault_for(trap);
}

void Sandbox::fault_for(Trap trap) {
  Gauges gauges{};
  std::memcpy(&gauges, store_globals().data(), sizeof(gauges));
  if (gauges.fuel < 0) fault_at_limit("ran out of fuel (ModLimits::fuel and fuel_per_row)");
  if (gauges.depth < 0) {
    fault_at_limit("went more than ", limits().call_depth, " calls deep (ModLimits::call_depth)");
  }
  if (gauges.could_not_grow == -1) {
    fault_at_limit("asked for more memory than it may have (ModLimits::memory_bytes)");
  }
  fault(trap == Trap::unreachable  ? "reached an unreachable instruction"
        : trap == Trap::bounds     ? "used an address outside its memory"
        : trap == Trap::arithmetic ? "divided by zero, or made an integer that does not fit"
        : trap == Trap::pointer    ? "called a bad function pointer"
                                   : "trapped");
}

void Sandbox::refuel(std::uint64_t amount) {
  fuel_given_ += amount;
  machine_->call(Export::refuel, static_cast<std::uint32_t>(amount),
                 static_cast<std::uint32_t>(amount >> 32));
}

std::uint64_t Sandbox::fuel_used() {
  Gauges gauges{};
  std::memcpy(&gauges, store_globals().data(), sizeof(gauges));
  return fuel_given_ - static_cast<std::uint64_t>(gauges.fuel);
}

void Sandbox::charge(std::uint64_t bytes) {
  charged_ += bytes;
  if (!declared_ && charged_ > max_declared_bytes) fault_at_limit("declared too much");
  if (!declared_ || charged_ <= limits().request_bytes) return;
  fault_at_limit("asked the host for more than ", limits().request_bytes,
                 " bytes in a tick (ModLimits::request_bytes)");
}

std::span<std::byte> Sandbox::bytes_at(std::uint64_t address, std::uint64_t size) const {
  const Memory memory = machine_->memory();
  if (address > memory.size || size > memory.size - address) {
    fault("gave the host ", size, " bytes at address ", address, ", which is outside its memory");
  }
  return {memory.first + address, static_cast<std::size_t>(size)};
}

std::string_view Sandbox::text_at(std::uint32_t address) const {
  const std::size_t rest =
      machine_->memory().size - std::min<std::size_t>(machine_->memory().size, address);
  const std::span bytes = bytes_at(address, std::clamp<std::size_t>(rest, 1, longest_text));
  const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  return text.substr(0, text.find('\0'));
}

bool Sandbox::request(std::uint32_t number, std::uint32_t arguments,
                      std::uint32_t& answer) noexcept {
  try {
    charge(request_cost);
    const auto request = static_cast<Request>(number);
    const auto given = read<Arguments>(arguments);
    if (request > Request::destroy) fault("made the request ", number, ", which is unknown");
    if (request == Request::fail) fault("failed: ", printable(text_at(given.a)));
    if (request != Request::log) {
      answer = answerer_->answer(request, given);
    } else if (lines_++ < most_lines) {
      report(prefix_ + printable(text_at(given.a)));
    }
    return true;
  } catch (...) {
    thrown_ = std::current_exception();
    return false;
  }
}

void Sandbox::report(std::string_view line) const {
  if (options_.report) return options_.report(line);
  std::fprintf(stderr, "%.*s\n", static_cast<int>(line.size()), line.data());
}

}  // namespace weft::detail::mods
