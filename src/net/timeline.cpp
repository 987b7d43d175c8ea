#include "net/timeline.hpp"

#include <algorithm>

#include "wire/staging.hpp"

namespace weft::detail::net {

void check_options(const RollbackOptions& options, std::uint32_t least_players) {
  const auto check = [](std::uint32_t value, std::uint32_t least, std::uint32_t most,
                        std::string_view name) {
    if (value >= least && value <= most) return;
    refuse(ErrorKind::misuse, "RollbackOptions::", name, " must be from ", least, " to ", most);
  };
  check(options.players, least_players, most_players, "players");
  check(options.input_delay, 0, 30, "input_delay");
  check(options.max_prediction, 0, most_prediction, "max_prediction");
}

Inputs::Inputs(World& world, const InputKind& kind) : kind_(kind), codec_(kind.type->contents()) {
  declare(head_of(world), *kind.event, nullptr, nullptr);
}

std::string Inputs::encode(const void* input) const {
  Writer out;
  wire::Names names;
  codec_.write(out, input, names);
  if (out.size() > largest_input) {
    refuse(ErrorKind::limit, "a ", codec_.type().name, " takes ", out.size(),
           " bytes, and an input may take ", largest_input);
  }
  return std::string(wire::text_of(out.bytes()));
}

std::string Inputs::by_default() const {
  wire::Staging staging;
  return encode(staging.make(*kind_.type));
}

void Inputs::check(std::string_view input) const {
  expect(input.size() <= largest_input, "an input is too large");
  if (input.empty()) return;
  wire::Reader in(wire::bytes_of(input));
  wire::Names names;
  wire::Staging().read(in, *kind_.type, codec_, names);
  in.finish();
}

void Inputs::emit(World& world, PeerId player, std::string_view input) const {
  wire::Reader in(wire::bytes_of(input));
  wire::Names names;
  wire::Staging staging;
  kind_.emit(world, player, input.empty() ? nullptr : staging.read(in, *kind_.type, codec_, names));
}

Timeline::Timeline(World& world, const Inputs& inputs, const RollbackOptions& options)
    : world_(world),
      inputs_(inputs),
      hash_every_(options.hash_every),
      history_(options.max_prediction + 3),
      streams_(options.players, {world.tick_count(), {}, inputs.by_default()}),
      now_(world.tick_count()),
      next_final_(hash_every_ == 0 ? ~std::uint64_t{0} : (now_ / hash_every_ + 1) * hash_every_) {}

std::uint64_t Timeline::known() const noexcept {
  std::uint64_t least = ~std::uint64_t{0};
  for (const Stream& stream : streams_) least = std::min(least, stream.end());
  return least;
}

// Every tick past a stream's end has been run with its `last`, or else is marked as wrong.
void Timeline::add(PeerId player, std::string input) {
  Stream& stream = streams_[player];
  if (stream.end() < now_ && input != stream.last) {
    wrong_from_ = std::min(wrong_from_.value_or(now_), stream.end());
  }
  stream.last = input;
  stream.known.push_back(std::move(input));
}

std::uint64_t Timeline::frame_for(std::uint64_t tick) const noexcept {
  return tick == now_ || history_.contains(tick) ? tick : tick - 1;
}

Snapshot Timeline::world_at(std::uint64_t tick) const {
  return tick == now_ ? world_.snapshot() : history_.at(tick);
}

void Timeline::collect_final(std::uint64_t up_to) {
  for (; next_final_ <= up_to; next_final_ += hash_every_) final_.push_back(world_at(next_final_));
}

// A frame makes the tick copy what it writes, so a tick that rests on no guess has none.
void Timeline::run_one(const RunTick& run, bool wants_frame) {
  const std::uint64_t tick = world_.tick_count();
  if ((wants_frame && tick >= known()) || (tick >= next_final_ && tick % hash_every_ == 0)) {
    history_.record(world_);
  }
  for (PeerId player = 0; player < streams_.size(); ++player) {
    inputs_.emit(world_, player, streams_[player].at(tick));
  }
  run(world_);
  if (world_.tick_count() != tick + 1) {
    raise(ErrorKind::misuse, "the schedule of a RollbackSession must run exactly one tick");
  }
}

void Timeline::repair(const RunTick& run) {
  if (world_.tick_count() != now_) {
    raise(ErrorKind::misuse,
          "the world of a RollbackSession was run or restored outside it, or a tick has failed");
  }
  if (const std::optional<std::uint64_t> wrong = std::exchange(wrong_from_, std::nullopt)) {
    collect_final(std::min(*wrong, confirmed()));
    const std::uint64_t from = frame_for(*wrong);
    history_.rewind(world_, from);
    if (from <= known()) history_.clear();
    ++stats.rollbacks;
    stats.ticks_resimulated += now_ - from;
    // Only every second one gets a frame, for at most one more tick in the next rollback.
    const std::uint64_t first_guess = std::max(from, known());
    for (std::uint64_t tick = from; tick < now_; ++tick)
      run_one(run, (tick - first_guess) % 2 == 0);
  }
  collect_final(confirmed());
}

void Timeline::step(const RunTick& run) {
  run_one(run, true);
  ++now_;
  collect_final(confirmed());
}

void Timeline::trim(std::uint64_t tick) {
  for (Stream& stream : streams_) {
    for (; stream.first + 1 < std::min(tick, confirmed()); ++stream.first) stream.known.pop_front();
  }
}

}  // namespace weft::detail::net
