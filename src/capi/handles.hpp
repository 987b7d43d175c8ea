// What the opaque handles are.
#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "capi/status.hpp"
#include "runtime/changes.hpp"
#include "runtime/terms.hpp"

struct weft_type {
  weft::detail::runtime::ViewPointer view;
  std::vector<weft_field> fields;
  weft_layout layout;
};

namespace weft::detail::capi {

/// The handles that a world, its snapshots and its forks have given out.
struct TypeHandles {
  std::mutex mutex;
  std::deque<weft_type> types;
};

}  // namespace weft::detail::capi

struct weft_world {
  weft::World* world;
  std::shared_ptr<weft::detail::capi::TypeHandles> handles;
  std::optional<weft::World> owned = {};
  bool of_page = false;  ///< It is on the stack.
};

struct weft_snapshot {
  weft::Snapshot snapshot;
  std::shared_ptr<weft::detail::capi::TypeHandles> handles;
};

namespace weft::detail::capi {

inline World& world_of(const weft_world* world) { return *given(world, "the world").world; }
inline const State& state_in(const weft_world* world) { return head_of(world_of(world)).state; }
inline const Snapshot& snapshot_of(const weft_snapshot* snapshot) {
  return given(snapshot, "the snapshot").snapshot;
}
inline const runtime::View& view_of(const weft_type* type) { return *given(type, "the type").view; }

inline runtime::Given value_of(const weft_type* type, const void* data) {
  return {&view_of(type), static_cast<const std::byte*>(data)};
}
std::vector<runtime::Given> values_of(const weft_value* values, std::size_t count);

/// Copies out the values that a column has.
void copy_out(const runtime::View& view, const runtime::Column& column, void* data);
void get_component(const State& state, Entity entity, const weft_type* type, void* data);

/// Fails unless the caller's C++ code is of this build of Weft.
void check_build(std::uint64_t build);

}  // namespace weft::detail::capi
