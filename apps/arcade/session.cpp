#include "arcade/session.hpp"

#include <algorithm>
#include <stdexcept>

namespace arcade {
namespace {

/// Names the file, and speaks to a player instead of a programmer.
template <class Open>
void open_file(const Game& game, const std::string& path, const Open& open) {
  try {
    open();
  } catch (const weft::Error& error) {
    if (error.kind() == weft::ErrorKind::file) throw;
    const bool foreign = error.kind() == weft::ErrorKind::absent;
    const std::string not_ours = std::string("it is not from ") + game.program +
                                 (game.modding != nullptr ? ", or needs another --mod" : "");
    throw std::runtime_error(path + ": " + (foreign ? not_ours : error.what()));
  }
}

}  // namespace

Session::Session(const Game& game, const Options& options)
    : game_(game),
      options_(options),
      world_(new_world(game, options.seed)),
      pool_(options.threads) {
  if (!options.mods.files.empty()) {
    mods_ = apps::Mods(options.mods, game.modding->grants(), {.spawns = 32});
    mods_.declare(world_);
    game.modding->add_rules(modded_);
    mods_.join(modded_);
    game.modding->add_drawing(modded_);
  }
  if (options.load) load(*options.load);
  if (options.replay) {
    open_file(game, *options.replay, [&] { replay_.emplace(*options.replay).start(world_); });
  }
  if (options.record) recorder_.emplace();
  if (options.ticks) stop_after(*options.ticks);
  if (options.coop.any()) coop_.emplace(game, world_, pool_, options.coop);
  if (options.inspect) {
    inspector_.emplace(world_, weft::InspectorOptions{.port = *options.inspect,
                                                      .history = &history_,
                                                      .editable = !recorder_ && !replay_});
  }
}

void Session::stop_after(std::uint64_t ticks) {
  last_tick_ = world_.tick_count() + std::min(ticks, ~world_.tick_count());
}

void Session::run(weft::World& world) {
  if (mods_.empty()) return game_.tick(world, pool_);
  modded_.run(world, pool_);
}

void Session::reload_mods() {
  if (!recorder_ && !replay_ && mods_.reload(world_, modded_)) history_.clear();
}

bool Session::tick_together(Buttons buttons) {
  const bool had_started = coop_->started();
  if (options_.autoplay && had_started) buttons = game_.autoplay(world_, coop_->player());
  const bool ticks = coop_->tick(buttons);
  if (!had_started && options_.ticks) stop_after(*options_.ticks);
  return ticks;
}

bool Session::tick(Buttons buttons) {
  if (coop_) return tick_together(buttons);
  if (replay_) {
    if (world_.tick_count() >= replay_->last_tick()) return false;
    // Each tick's input is given just before it, because a rewind leaves none waiting.
    if (world_.tick_count() == replay_->first_tick()) {
      replay_->start(world_);
    } else {
      replay_->follow(world_);
    }
  } else {
    if (options_.autoplay) buttons = game_.autoplay(world_, 0);
    if (buttons.held != 0) world_.emit(buttons);
  }
  if (recorder_) recorder_->record(world_);
  if (!options_.headless || inspector_) history_.record(world_);
  run(world_);
  if (replay_ && world_.tick_count() == replay_->last_tick()) replay_->follow(world_);
  return true;
}

void Session::rewind(std::uint64_t ticks) {
  if (history_.empty()) return;
  ticks = std::min(ticks, world_.tick_count() - history_.first_tick());
  if (ticks != 0) history_.rewind(world_, world_.tick_count() - ticks);
}

void Session::load(const std::string& path) {
  if (recorder_ || replay_ || coop_) {
    throw std::runtime_error("cannot load a save while recording, replaying or playing together");
  }
  const std::uint64_t ticks_left = last_tick_ - world_.tick_count();
  open_file(game_, path, [&] {
    weft::World loaded = new_world(game_, 0);
    mods_.declare(loaded);
    weft::load(loaded, path);
    // A tick on a fork shows that it has all that the game needs.
    weft::World trial(loaded.snapshot());
    game_.summary(trial);
    run(trial);
    world_.restore(loaded.snapshot());
  });
  history_.clear();
  stop_after(ticks_left);
}

void Session::finish() {
  if (coop_) coop_->finish();
  if (recorder_) recorder_->save(world_, *options_.record);
}

}  // namespace arcade
