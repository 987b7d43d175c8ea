// The messages that carry a session's inputs.
#include <algorithm>

#include "net/session.hpp"

namespace weft::detail::net {
namespace {

/// No honest peer is this many ticks ahead of another, or behind it.
constexpr std::uint64_t farthest = 512;
constexpr std::uint64_t most_in_a_message = 64;
constexpr std::int64_t most_lead = 1024;

}  // namespace

bool Session::sends(PeerId seat, PeerId of) const noexcept {
  return transport_.is_host() ? of != seat : of == player;
}

void Session::write_inputs(Writer& out, PeerId seat, bool all) const {
  const auto lead = static_cast<std::int64_t>(timeline_->now() - seats_[seat].tick);
  out.number(timeline_->now());
  out.number(static_cast<std::uint64_t>(std::clamp(lead, -most_lead, most_lead) + most_lead));
  for (PeerId of = 0; of < options_.players; ++of) {
    const Stream& stream = timeline_->stream(of);
    const std::uint64_t first = seats_[seat].acknowledged[of];
    const std::uint64_t waiting = stream.end() - first;
    const std::uint64_t count = all               ? waiting
                                : sends(seat, of) ? std::min(waiting, most_in_a_message)
                                                  : 0;
    out.number(stream.end());
    out.number(count);
    if (count != 0) out.number(stream.end() - first);
    for (std::uint64_t tick = first; tick < first + count; ++tick) {
      const std::string& input = stream.at(tick);
      const bool repeats = tick != first && input == stream.at(tick - 1);
      out.number(repeats ? 0 : input.size() + 1);
      if (!repeats) out.append(wire::bytes_of(input));
    }
  }
}

void Session::read_inputs(wire::Reader& in, PeerId seat, bool all) {
  Seat& other = seats_[seat];
  const std::uint64_t tick = in.number();
  const std::int64_t lead = in.below(2 * most_lead + 1, "a lead") - most_lead;
  expect(tick <= timeline_->now() + farthest, "its tick is far ahead");
  if (tick >= other.tick) {
    other.tick = tick;
    other.lead = lead;
  }
  for (PeerId of = 0; of < options_.players; ++of) {
    const Stream& stream = timeline_->stream(of);
    const std::uint64_t end = in.number();
    const std::size_t count = in.count();
    if (sends(seat, of) && !all) {
      expect(end <= stream.end() && count == 0, "it has inputs that are not its to give");
    }
    std::uint64_t at = count == 0 ? 0 : end - in.number();
    expect(at <= stream.end() && at + count <= timeline_->now() + farthest,
           "its inputs are far ahead");
    std::string_view input;
    for (const std::uint64_t last = at + count; at < last; ++at) {
      if (const std::uint64_t size = in.number(); size != 0)
        input = wire::text_of(in.take(size - 1));
      if (at < stream.end()) continue;
      inputs_.check(input);
      timeline_->add(of, std::string(input));
    }
    other.acknowledged[of] = std::max(other.acknowledged[of], std::min(end, stream.end()));
  }
}

void Session::send_inputs(bool at_once) {
  const auto pause = at_once ? least_pause : 5 * least_pause;
  const Clock::time_point now = Clock::now();
  std::uint64_t wanted = ~std::uint64_t{0};
  for (PeerId seat = 0; seat < options_.players; ++seat) {
    Seat& other = seats_[seat];
    if (!other.playing) continue;
    for (PeerId of = 0; of < options_.players; ++of) {
      if (!sends(seat, of)) continue;
      wanted = std::min(wanted, other.acknowledged[of]);
      if (other.acknowledged[of] + farthest >= timeline_->now()) continue;
      transport_.drop(other.peer, "the other side has stopped acknowledging inputs");
    }
    if (now - other.spoken < pause) continue;
    other.spoken = now;
    audit_->send_hashes();
    Writer out = begin(Letter::inputs);
    write_inputs(out, seat, false);
    transport_.send(other.peer, out.bytes(), Delivery::any_order);
  }
  timeline_->trim(wanted);
}

}  // namespace weft::detail::net
