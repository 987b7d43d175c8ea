#include "ranks.hpp"

#include <chrono>
#include <iomanip>
#include <iostream>
#include <weft/cluster.hpp>

#include "start.hpp"

namespace swarm {
namespace {

/// A scene's tick, as a schedule.
struct Ticking {
  void run(weft::World& world, weft::Executor& executor) const { scene.tick(world, executor); }

  Scene& scene;
};

}  // namespace

void run_as_rank(const Options& options) {
  Start start = make_start(options);
  weft::ThreadPool pool(options.threads);
  weft::Cluster cluster(start.world, start.scene->axis());
  options.load ? cluster.load(*options.load) : cluster.divide();
  start.world.compact();
  std::ostream out(cluster.rank() == 0 ? std::cout.rdbuf() : nullptr);
  out << "scene " << start.name << ", entities " << cluster.size() << ", ranks " << cluster.ranks()
      << ", threads " << options.threads << '\n'
      << std::flush;

  const std::uint64_t ticks = options.ticks.value_or(default_headless_ticks);
  const weft::ClusterStats before = cluster.stats();
  const auto began = std::chrono::steady_clock::now();
  for (std::uint64_t tick = 0; tick < ticks; ++tick) cluster.run(Ticking{*start.scene}, pool);
  const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - began;
  const weft::ClusterStats after = cluster.stats();
  const auto mean = [&](auto total) {
    return ticks == 0 ? 0 : static_cast<double>(total) / static_cast<double>(ticks);
  };

  if (options.save) {
    cluster.save(*options.save);
    out << "saved " << *options.save << '\n';
  }
  const std::uint64_t digest = cluster.digest();
  out << std::fixed << std::setprecision(3) << "ticks " << start.world.tick_count() << ", "
      << mean(taken.count()) << " ms a tick\n"
      << std::setprecision(1) << "rank 0 sends " << mean(after.bytes_sent - before.bytes_sent)
      << " bytes a tick, in " << mean(after.exchanges - before.exchanges)
      << " exchanges: " << mean(after.ghosts - before.ghosts) << " ghosts and "
      << mean(after.migrations - before.migrations) << " migrants\n"
      << "state " << std::hex << std::setfill('0') << std::setw(16) << digest << '\n';
}

}  // namespace swarm
