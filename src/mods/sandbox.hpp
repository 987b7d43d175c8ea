// One instance of a mod, on any engine: its calls, its checked memory and its state.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <exception>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "mods/engine.hpp"
#include "mods/meter.hpp"
#include "mods/state.hpp"
#include "persist/refuse.hpp"

namespace weft::detail::mods {

/// What a mod did wrong, as a phrase that follows "it". It is the same on every engine.
struct Fault {
  std::string deed;
  ErrorKind kind = ErrorKind::misuse;
};

template <class... Parts>
[[noreturn]] void fault(const Parts&... parts) {
  throw Fault{joined(parts...)};
}

template <class... Parts>
[[noreturn]] void fault_at_limit(const Parts&... parts) {
  throw Fault{joined(parts...), ErrorKind::limit};
}

/// The numbers are those of <weft/guest.h>.
enum class Request : std::uint32_t {
  name,
  stack,
  define,
  use,
  ask,
  system,
  after,
  before,
  log,
  fail,
  get,
  get_resource,
  set_resource,
  events,
  emit,
  spawn,
  add,
  remove,
  destroy,
};

struct Arguments {
  Entity entity;
  std::uint32_t a, b, c, d;
};

class Answerer {
 public:
  virtual std::uint32_t answer(Request request, const Arguments& arguments) = 0;

 protected:
  ~Answerer() = default;
};

struct Range {
  std::uint32_t first = 0;
  std::uint32_t size = 0;
};

class Sandbox final : Importer {
 public:
  /// It is then ready for `Export::declare`.
  Sandbox(std::span<const std::byte> module, const ModOptions& options);

  /// Throws a `Fault` for a trap, and whatever `answerer` throws.
  void call(Answerer& answerer, Export entry, std::uint32_t a = 0, std::uint32_t b = 0);
  void refuel(std::uint64_t amount);
  /// Counts towards `ModLimits::request_bytes`.
  void charge(std::uint64_t bytes);

  /// These fault unless all of it is in the mod's memory. They last until the next call.
  [[nodiscard]] std::span<std::byte> bytes_at(std::uint64_t address, std::uint64_t size) const;
  [[nodiscard]] std::string_view text_at(std::uint32_t address) const;
  template <class T>
  [[nodiscard]] T read(std::uint64_t address) const {
    T value;
    std::memcpy(&value, bytes_at(address, sizeof(T)).data(), sizeof(T));
    return value;
  }

  /// Memory that means nothing between turns, and so is zeroed.
  void add_scratch(Range range);
  /// Takes the instance as it is now for the start of every world. `name` is for what it logs.
  void finish_declaring(const std::string& name);
  /// Of the module and of that start.
  [[nodiscard]] std::uint64_t digest() const noexcept { return digest_; }

  void begin_turn(const ModMemory& memory);
  /// Valid until the next turn.
  const ModMemory& end_turn();
  /// Since the turn began.
  std::uint64_t fuel_used();

  [[nodiscard]] const ModLimits& limits() const noexcept { return options_.limits; }
  void report(std::string_view line) const;

 private:
  bool request(std::uint32_t number, std::uint32_t arguments,
               std::uint32_t& answer) noexcept override;
  [[noreturn]] void fault_for(Trap trap);

  /// The gauges, and then the module's globals.
  [[nodiscard]] std::vector<std::uint8_t> store_globals();
  void fill_gauges(std::vector<std::uint8_t> globals);
  void move_globals(Export entry, std::vector<std::uint8_t>& block);
  void restore(const ModMemory& memory);
  void clear_scratch();

  ModOptions options_;
  std::unique_ptr<Machine> machine_;
  std::size_t globals_size_;
  std::uint64_t digest_;
  std::string prefix_ = "a mod, as it loads: ";

  std::vector<Range> scratch_;
  std::vector<std::byte> start_;
  std::vector<std::uint8_t> start_globals_;
  ModMemory held_;
  bool is_held_ = false;  ///< The instance is as `held_` says.

  Answerer* answerer_ = nullptr;
  std::exception_ptr thrown_;
  std::uint64_t fuel_given_ = 0;
  static constexpr std::uint64_t max_declared_bytes = std::uint64_t{64} << 20;

  bool declared_ = false;
  std::uint64_t charged_ = 0;
  std::uint32_t lines_ = 0;
};

}  // namespace weft::detail::mods
