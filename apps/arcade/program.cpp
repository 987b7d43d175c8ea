// The command line, and a run from start to end.
#include <CLI/CLI.hpp>
#include <csignal>
#include <filesystem>
#include <iomanip>
#include <iostream>
#include <random>
#include <thread>

#include "arcade/play.hpp"
#include "common/command_line.hpp"
#include "common/png.hpp"

namespace arcade {
namespace {

constexpr std::uint64_t default_headless_ticks = 3600;

void describe_coop(CLI::App& app, CoopFlags& flags) {
  CLI::Option* host = apps::add_number(app, "--host", flags.host, 0, 65535,
                                       "Wait for a second player on this port; 0 is any")
                          ->type_name("PORT");
  CLI::Option* join = app.add_option("--join", flags.join, "Be the second player")
                          ->type_name("HOST:PORT")
                          ->excludes(host, "--load");
  for (CLI::Option* side : {host, join})
    side->excludes("--record", "--replay", "--mod", "--inspect");
  app.add_option("--listen", flags.listen, "Where to wait; 0.0.0.0 lets in other machines")
      ->type_name("ADDRESS")
      ->capture_default_str()
      ->needs(host);
  app.add_option("--secret", flags.secret, "What both players must know")->envname("WEFT_SECRET");
}

void describe_options(const Game& game, CLI::App& app, Options& options) {
  const auto add_file = [&](const char* name, std::optional<std::string>& path, const char* job) {
    return app.add_option(name, path, job)->type_name("FILE");
  };
  app.add_flag("--headless", options.headless, "Open no window, and run as fast as possible");
  app.add_flag("--autoplay", options.autoplay, "Let the computer play");
  apps::add_number(app, "--ticks", options.ticks, 0, apps::unlimited,
                   "Run N ticks (headless default: 3600, or a whole replay)");
  apps::add_number(app, "--seed", options.seed, 0, apps::unlimited,
                   "Decides the luck (default: 1 headless, else random)");
  apps::add_number(app, "--threads", options.threads, 1, 1024, "How many threads run a tick")
      ->capture_default_str();
  CLI::Option* load = add_file("--load", options.load, "Go on from a save");
  add_file("--save", options.save, "Save the game at the end");
  add_file("--record", options.record, "Write a replay of this run");
  add_file("--replay", options.replay, "Play a replay")->excludes(load);
  add_file("--screenshot", options.screenshot, "Save the last frame as a PNG");
  apps::add_inspect_option(app, options.inspect);
  if (game.modding != nullptr) apps::add_mod_options(app, options.mods);
  if (game.has_coop) describe_coop(app, options.coop);
}

volatile std::sig_atomic_t interrupted = 0;

/// Ctrl-C ends it as if its ticks were done.
void run_headless(Session& session) {
  std::signal(SIGINT, [](int /*signal*/) { interrupted = 1; });
  while (!session.is_done() && interrupted == 0) {
    if (!session.may_tick()) {
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    } else if (!session.tick({})) {
      if (!session.is_coop()) return;
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }
}

/// What was played is written out even if the game then fails.
template <class Run>
void run_and_finish(Session& session, const Run& run) {
  try {
    run();
  } catch (const std::exception&) {
    session.finish();
    throw;
  }
  session.finish();
}

/// A save may replace the one that was loaded. No other two flags may share a file.
void check_files(const Options& options) {
  const auto same = [](const std::optional<std::string>& a, const std::optional<std::string>& b) {
    const auto whole = [](const std::string& path) {
      return std::filesystem::weakly_canonical(std::filesystem::absolute(path));
    };
    return a && b && whole(*a) == whole(*b);
  };
  for (const auto* output : {&options.save, &options.record, &options.screenshot}) {
    if (*output) apps::check_writable(**output);
    for (const auto* other : {&options.save, &options.record, &options.replay, &options.load}) {
      const bool allowed = other == output || (output == &options.save && other == &options.load);
      if (allowed || !same(*output, *other)) continue;
      throw std::runtime_error(**output + " is named by two flags, and one would overwrite it");
    }
  }
}

void run(const Game& game, Options options, bool has_seed) {
  check_files(options);
  if (has_seed && (options.load || options.replay)) {
    std::cerr << game.program << ": the file has its own seed, so --seed has no effect\n";
  }
  if (options.autoplay && options.replay) {
    std::cerr << game.program << ": the replay has its own input, so --autoplay has no effect\n";
  }
  options.headless = options.headless || !apps::has_display();
  if (!options.headless && !has_seed) options.seed = std::random_device()();
  if (options.headless && !options.ticks && !options.replay) options.ticks = default_headless_ticks;
  if (!options.load && !options.replay && !options.coop.join)
    std::cout << "seed " << options.seed << '\n';

  Session session(game, options);
  run_and_finish(session, [&] {
    if (options.headless) return run_headless(session);
    Play(game, session, std::string(game.program) + ".weft").run();
  });
  if (options.save) weft::save(session.world().snapshot(), *options.save);
  if (options.screenshot) {
    Screen screen(game.pictures);
    screen.show(session.world());
    apps::save_png(screen.pixels(), Screen::width, *options.screenshot);
  }
  for (const auto* path : {&options.record, &options.save, &options.screenshot}) {
    if (*path) std::cout << "saved " << **path << '\n';
  }
  std::cout << "tick " << session.world().tick_count() << ", " << game.summary(session.world())
            << "\nstate " << std::hex << std::setfill('0') << std::setw(16)
            << weft::hash(session.world().snapshot()) << '\n';
}

}  // namespace

int run_program(const Game& game, int argc, const char* const* argv) {
  try {
    Options options;
    CLI::App app(game.description, game.program);
    describe_options(game, app, options);
    app.footer(std::string(game.keys) +
               "\nHold R to rewind. P pauses, F5 saves, F9 loads and Escape quits.\n"
               "The last line printed is the hash of the final world, the same for any --threads.");
    if (const std::optional<int> status = apps::parse(app, argc, argv)) return *status;
    run(game, options, app.count("--seed") != 0);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << game.program << ": " << error.what() << '\n';
    return 1;
  }
}

}  // namespace arcade
