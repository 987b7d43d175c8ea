#include "world/history_frame.hpp"

#include <algorithm>

namespace weft {

using detail::List;
using detail::Store;
using detail::TypeRecord;

History::Frame::Frame(const Frame& other)
    : snapshot_(other.snapshot_), replacements_(other.replacements_) {
  for (const Replacement& replacement : replacements_) detail::retain(replacement.events);
}

History::Frame::~Frame() {
  for (Replacement& replacement : replacements_) detail::clear(replacement.events);
}

History::Events History::Frame::inputs(const TypeRecord& type) const noexcept {
  const auto found = std::ranges::find(replacements_, &type, &Replacement::type);
  if (found != replacements_.end()) return {found->events.page, found->events.size};
  const Store* store = detail::store_at(detail::state_of(snapshot_), type.id);
  if (store == nullptr) return {nullptr, 0};
  return {store->input.page + store->own_input * type.element.size,
          store->input.size - store->own_input};
}

void History::Frame::append_copies(List& list, const TypeRecord& type, Events events) {
  List copies;
  const detail::Finally free_copies([&] { detail::clear(copies); });
  detail::reserve(copies, type.element, events.count);
  detail::copy_into(type.element, copies.page, events.first, events.count);
  detail::set_size(copies, static_cast<std::uint32_t>(events.count));
  detail::append_events(list, type, copies.page, events.count, false);
}

void History::Frame::replace_inputs(const TypeRecord& type, Events events) {
  List fresh;
  const detail::Finally free_old([&] { detail::clear(fresh); });
  if (events.count != 0) append_copies(fresh, type, events);
  auto found = std::ranges::find(replacements_, &type, &Replacement::type);
  if (found == replacements_.end()) found = replacements_.insert(found, {&type, {}});
  std::swap(found->events, fresh);
}

void History::Frame::drop_inputs(detail::WorldCore& world) {
  for (Store* store : world.event_stores) {
    List& input = store->input;
    if (store->own_input == 0) detail::clear(input);
    if (store->own_input == input.size) continue;
    const detail::Element& element = store->type->element;
    detail::reserve(input, element, input.size);
    detail::destroy_at(element, input.page + store->own_input * element.size,
                       input.size - store->own_input);
    detail::set_size(input, store->own_input);
  }
}

void History::Frame::give_inputs(detail::WorldCore& world) const {
  drop_inputs(world);
  const auto give = [&](const TypeRecord& type) {
    const Events events = inputs(type);
    if (events.count == 0) return;
    Store& store = world.store_for(type);
    world.note_events(store);
    append_copies(store.input, type, events);
  };
  for (const Replacement& replacement : replacements_) give(*replacement.type);
  for (const Store* store : detail::stores_of(detail::state_of(snapshot_))) {
    if (store != nullptr &&
        std::ranges::find(replacements_, store->type, &Replacement::type) == replacements_.end()) {
      give(*store->type);
    }
  }
}

}  // namespace weft
