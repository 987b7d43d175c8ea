#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "weft/transaction/shared_world.hpp"
#include "weft/world/history.hpp"

namespace weft {

struct InspectorOptions {
  std::uint16_t port = 0;  ///< 0 takes any that is free.
  /// The program's own, for the timeline. It outlives the inspector, and the program calls `poll`.
  /// With none, the inspector keeps a `History` of `frames` and `max_bytes`.
  History* history = nullptr;
  std::size_t frames = 600;
  std::size_t max_bytes = std::size_t{1} << 30;
  /// Takes a snapshot at each tick, whatever that costs. Otherwise a large world gets fewer.
  bool every_tick = false;
  bool paused = false;
  bool editable = true;  ///< Off, the page can change no field and switch no system.
  bool quiet = false;    ///< Does not print the URL.
};

/// Serves a page on the loopback interface for as long as it lives. It and its world may be
/// destroyed in either order, and the world may be moved.
class Inspector {
 public:
  /// Prints `inspector URL` on standard output. While the page has paused the world,
  /// `Schedule::run` waits, unless the program calls `poll`.
  explicit Inspector(World& world, const InspectorOptions& options = {});
  explicit Inspector(SharedWorld& shared, const InspectorOptions& options = {});
  Inspector(const Inspector&) = delete;
  Inspector& operator=(const Inspector&) = delete;
  ~Inspector();

  /// For a program that must go on drawing while it is paused. Call it between ticks, once a frame:
  /// it does what the page has asked for, and gives whether to run a tick. From the first call on,
  /// `Schedule::run` neither waits nor changes anything for the page.
  [[nodiscard]] bool poll(World& world);

  /// With the token that every request needs.
  [[nodiscard]] const std::string& url() const noexcept;

 private:
  struct Data;

  std::unique_ptr<Data> data_;
};

}  // namespace weft
