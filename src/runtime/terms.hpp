// A signature that is put together at run time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/view.hpp"
#include "weft/query/signature.hpp"

namespace weft::detail::runtime {

/// The numbers are those of `weft_access`.
enum class Use : std::uint8_t {
  read = 1,
  write,
  maybe_read,
  maybe_write,
  with,
  without,
  added,
  changed,
  read_resource,
  write_resource,
  lookup,
  events,
  delayed_events,
  emit,
  commands,
  world,
};

/// With the entities, that is as many columns as the core allows.
inline constexpr std::size_t max_needs = max_columns - 1;

struct Need {
  Use use;
  ViewPointer view = {};  ///< None for commands and the world.

  [[nodiscard]] bool of_row() const noexcept { return use <= Use::changed; }
  [[nodiscard]] bool has_column() const noexcept { return use <= Use::maybe_write; }
  [[nodiscard]] bool writes() const noexcept {
    return use == Use::write || use == Use::maybe_write || use == Use::write_resource;
  }
};

enum class Runs : std::uint8_t { as_query, as_system, as_system_on_any_thread };

/// The signature has a term for each need, in order, and if it is per row then one for the entity.
class Terms {
 public:
  /// What a C++ signature refuses to compile is an `Error` here. A query is always per row.
  Terms(std::vector<Need> needs, Runs runs);
  Terms(const Terms&) = delete;
  Terms& operator=(const Terms&) = delete;

  [[nodiscard]] std::span<const Need> needs() const noexcept { return needs_; }
  [[nodiscard]] const Signature& signature() const noexcept { return signature_; }
  /// Of one row's outer values.
  [[nodiscard]] std::size_t row_bytes() const noexcept { return row_bytes_; }

 private:
  void check(const Need& need, Runs runs, bool per_row);

  std::vector<Need> needs_;
  std::vector<Term> terms_;
  Signature signature_;
  std::size_t row_bytes_ = 0;
};

}  // namespace weft::detail::runtime
