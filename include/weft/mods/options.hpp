#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>
#include <vector>

#include "weft/base/type.hpp"

namespace weft {
namespace detail {

struct ValueRule {
  const TypeInfo* type;
  std::function<bool(const void* value)> holds;
};

}  // namespace detail

/// What a host lets a mod ask for. A mod can always use its own types.
class ModGrants {
 public:
  /// As components, resources and events.
  template <class... Ts>
  ModGrants& read() {
    (grant<Ts>(false), ...);
    return *this;
  }
  /// The same, and to change their values and emit them.
  template <class... Ts>
  ModGrants& write() {
    (grant<Ts>(true), ...);
    return *this;
  }
  /// To make entities, and to add the components that it may write.
  ModGrants& spawn() noexcept {
    spawn_ = true;
    return *this;
  }
  /// To destroy any entity, and to remove the components that it may write.
  ModGrants& destroy() noexcept {
    destroy_ = true;
    return *this;
  }

  /// A mod that makes a `T` for which `is_sound(const T&)` is false is disabled. It must depend on
  /// the value alone.
  template <class T, class Test>
  ModGrants& require(Test is_sound) {
    rules_.push_back({&detail::type_info<T>, [is_sound = std::move(is_sound)](const void* value) {
                        return static_cast<bool>(is_sound(*static_cast<const T*>(value)));
                      }});
    return *this;
  }

 private:
  friend class Mod;

  struct Grant {
    const detail::TypeInfo* type;
    bool write;
  };

  template <class T>
  void grant(bool write) {
    static_assert(
        detail::Reflected<T> && detail::type_info<T>.copyable,
        "weft: a mod knows a type by its name and fields, so the type needs WEFT_REFLECT, "
        "and must be copyable and versioned");
    types_.push_back({&detail::type_info<T>, write});
  }

  std::vector<Grant> types_;
  std::vector<detail::ValueRule> rules_;
  bool spawn_ = false;
  bool destroy_ = false;
};

/// A mod that is past one as it loads is an `Error`, and one that passes it later is disabled.
struct ModLimits {
  /// About one for each instruction. A tick starts with `fuel`, and gains some with each row.
  std::uint64_t fuel = 10'000'000;                   ///< Up to 2^60.
  std::uint32_t fuel_per_row = 250;                  ///< Up to 1,048,576.
  std::size_t memory_bytes = std::size_t{16} << 20;  ///< Up to 1 GiB.
  std::uint32_t table_size = 4096;                   ///< Up to 1,048,576.
  std::uint32_t call_depth = 256;                    ///< Up to 512. A large frame counts as more.
  std::size_t module_bytes = std::size_t{1} << 20;   ///< Up to 64 MiB.
  std::uint32_t spawns = 1024;                       ///< A tick.
  /// A tick. Each call to the host counts as 64, and as the bytes that it copies.
  std::size_t request_bytes = std::size_t{64} << 20;
  /// A tick: the rows that its systems are given, once for each system.
  std::size_t page_bytes = std::size_t{256} << 20;
  std::size_t world_bytes = std::size_t{64} << 20;  ///< Its own components, in one world.
  /// The tables of one world that have its components, with those that it makes in this tick.
  std::uint32_t tables = 1024;
};

/// What runs a mod's code. Each gives the same results.
struct ModEngine;

/// wabt's interpreter.
const ModEngine& interpreter_engine() noexcept;
/// V8, which compiles. Link weft::mods_v8.
const ModEngine& v8_engine() noexcept;

struct ModOptions {
  const ModEngine* engine = nullptr;  ///< Null for the interpreter.
  ModLimits limits = {};
  /// Gets each line that the mod logs, and why it is disabled. With none, they go to `stderr`.
  std::function<void(std::string_view line)> report = {};
};

}  // namespace weft
