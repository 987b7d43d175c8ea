#include <cstddef>
#include <exception>
#include <iomanip>
#include <iostream>
#include <memory>
#include <new>
#include <stdexcept>
#include <utility>
#include <variant>
#include <weft/persist.hpp>

#include "common/png.hpp"
#include "loops.hpp"
#include "options.hpp"
#include "ranks.hpp"
#include "simulation.hpp"
#include "window.hpp"

namespace swarm {
namespace {

double mebibytes(std::size_t bytes) { return static_cast<double>(bytes) / (1024 * 1024); }

void print_summary(Simulation& simulation) {
  const weft::Stats stats = simulation.world().begin<>().stats();
  std::cout << std::fixed << std::setprecision(3) << "ticks " << simulation.tick_count() << ", "
            << simulation.milliseconds_a_tick() << " ms a tick\n"
            << std::setprecision(1) << "memory " << mebibytes(stats.bytes_used) << " MiB used, "
            << mebibytes(stats.bytes_reserved) << " MiB reserved\n"
            << "state " << std::hex << std::setfill('0') << std::setw(16) << simulation.digest()
            << '\n';
}

void run(const Options& options) {
  if (options.cluster) {
#if defined(WEFT_APPS_HAVE_MPI)
    return run_as_rank(options);
#else
    throw std::runtime_error(
        "this program was built without MPI; run scripts/setup cluster, and build again");
#endif
  }
  if (options.screenshot) {
    apps::check_writable(*options.screenshot);
  }
  if (options.save) {
    apps::check_writable(*options.save);
  }
  Start start = make_start(options);
  const std::unique_ptr<Window> window =
      options.headless || !apps::has_display() ? nullptr : std::make_unique<Window>();
  std::cout << "scene " << start.name << ", entities " << start.world.size() << ", threads "
            << options.threads;
  if (options.load) {
    std::cout << ", from tick " << start.world.tick_count() << '\n' << std::flush;
  } else {
    std::cout << ", seed " << options.seed << '\n' << std::flush;
  }

  Simulation simulation(options, std::move(start));
  if (window) {
    run_in_window(simulation, *window, options);
  } else {
    if (options.inspect) simulation.inspect(*options.inspect);
    run_headless(simulation, options.ticks.value_or(default_headless_ticks));
  }

  if (options.save) {
    weft::save(simulation.world().snapshot(), *options.save);
    std::cout << "saved " << *options.save << '\n';
  }
  if (options.screenshot) {
    Canvas canvas;
    simulation.draw(canvas);
    apps::save_png(canvas.pixels(), Canvas::width, *options.screenshot);
    std::cout << "saved " << *options.screenshot << '\n';
  }
  print_summary(simulation);
}

}  // namespace
}  // namespace swarm

int main(int argc, char** argv) {
  const char* out_of_memory = "out of memory; try fewer --entities or a smaller --history";
  try {
    const std::variant<swarm::Options, int> parsed = swarm::parse_options(argc, argv);
    if (const int* status = std::get_if<int>(&parsed)) {
      return *status;
    }
    swarm::run(std::get<swarm::Options>(parsed));
    return 0;
  } catch (const std::bad_alloc&) {
    std::cerr << "weft-swarm: " << out_of_memory << '\n';
  } catch (const weft::Error& error) {
    const bool memory = error.kind() == weft::ErrorKind::memory;
    std::cerr << "weft-swarm: " << (memory ? out_of_memory : error.what()) << '\n';
  } catch (const std::exception& error) {
    std::cerr << "weft-swarm: " << error.what() << '\n';
  }
  return 1;
}
