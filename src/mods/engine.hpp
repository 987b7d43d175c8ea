// All that Weft asks of a WebAssembly engine. It is C++17, as wabt's interpreter must be.
//
// An engine sees only modules from `meter`. They have at most one import, `weft.request`, which
// takes two `i32` and gives one, and export `memory` and the entries, which take two and give none.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

namespace weft {
namespace detail::mods {

enum class Export : std::uint8_t {
  declare,
  run,     ///< A function pointer, and a page.
  refuel,  ///< The low and the high half of the amount.
  store,   ///< Writes the `Gauges` and the mutable globals at address 0.
  load,    ///< Reads them from there.
  grow,    ///< By so many pages.
};
inline constexpr const char* export_names[] = {"declare", "run", "refuel", "store", "load", "grow"};

/// No finer than every engine can tell.
enum class Trap : std::uint8_t { none, unreachable, bounds, arithmetic, pointer, other };

/// By the words of an engine's message.
Trap classify_trap(std::string_view message) noexcept;

struct Memory {
  std::byte* first;
  std::size_t size;
};

class Importer {
 public:
  /// False makes the call that is running trap.
  virtual bool request(std::uint32_t number, std::uint32_t arguments,
                       std::uint32_t& answer) noexcept = 0;

 protected:
  ~Importer() = default;
};

/// One instance of a module. One thread uses it at a time.
class Machine {
 public:
  Machine() = default;
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  virtual ~Machine() = default;

  /// Takes a fresh instance. It has none at first.
  virtual void instantiate() = 0;
  /// Valid until the module next runs.
  virtual Memory memory() noexcept = 0;
  virtual Trap call(Export entry, std::uint32_t a, std::uint32_t b) = 0;
};

/// Throws the `Error` for a module that an engine cannot compile or instantiate.
[[noreturn]] void fail_in_engine(std::string_view why);

}  // namespace detail::mods

struct ModEngine {
  std::unique_ptr<detail::mods::Machine> (*compile)(const std::vector<std::uint8_t>& module,
                                                    detail::mods::Importer& importer);
};

}  // namespace weft
