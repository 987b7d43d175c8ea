#pragma once

#include <cstdint>
#include <memory>

#include "weft/schedule/schedule.hpp"
#include "weft/weft.h"

namespace weft {
namespace detail {

/// Differs between most builds of Weft that could not share a world.
inline constexpr std::uint64_t build_mark =
    mix(mix(mix(sizeof(WorldHead)) + sizeof(Store)) + sizeof(SystemInfo)) + sizeof(TypeInfo);

struct FreeHandle {
  void operator()(weft_world* world) const noexcept { weft_world_free(world); }
  void operator()(weft_schedule* schedule) const noexcept { weft_schedule_free(schedule); }
};

template <class Handle, class Borrow>
std::unique_ptr<Handle, FreeHandle> borrow_handle(void* borrowed, Borrow borrow) {
  Handle* handle = nullptr;
  const weft_status status = borrow(borrowed, build_mark, &handle);
  if (status != WEFT_OK) {
    raise(status == WEFT_MEMORY ? ErrorKind::memory : ErrorKind::misuse, weft_error_message());
  }
  return std::unique_ptr<Handle, FreeHandle>(handle);
}

}  // namespace detail

using WorldHandle = std::unique_ptr<weft_world, detail::FreeHandle>;
using ScheduleHandle = std::unique_ptr<weft_schedule, detail::FreeHandle>;

/// Lets C code use a world, which must stay where it is for as long as the handle is used.
[[nodiscard]] inline WorldHandle c_handle(World& world) {
  return detail::borrow_handle<weft_world>(&world, &weft_detail_borrow_world);
}

/// The same for a schedule. Systems that are added through the handle stay when it has gone.
[[nodiscard]] inline ScheduleHandle c_handle(DynamicSchedule& schedule) {
  return detail::borrow_handle<weft_schedule>(&schedule, &weft_detail_borrow_schedule);
}

}  // namespace weft
