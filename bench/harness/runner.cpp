#include "harness/runner.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <map>
#include <utility>

namespace bench {
namespace {

constexpr const char* reading_counter = "reading";

void run_steady(benchmark::State& state, Trial* trial) {
  trial->step();  // Another side has just had the caches.
  while (state.KeepRunning()) {
    trial->step();
  }
}

void run_staged(benchmark::State& state, Trial* trial) {
  using Clock = std::chrono::steady_clock;
  while (state.KeepRunning()) {
    trial->prepare();
    const Clock::time_point start = Clock::now();
    trial->step();
    state.SetIterationTime(std::chrono::duration<double>(Clock::now() - start).count());
  }
}

void run_gauged(benchmark::State& state, Trial* trial) {
  while (state.KeepRunning()) {
    trial->step();
  }
  state.counters[reading_counter] = trial->reading();
}

void register_side(const std::string& name, const Row& row, Trial* trial) {
  const auto add = [&](void (*run)(benchmark::State&, Trial*)) {
    const auto repetition = [=](benchmark::State& state) {
      trial->enter();
      run(state, trial);
      trial->leave();
    };
    return benchmark::RegisterBenchmark(name.c_str(), repetition)
        ->Iterations(row.steps)
        ->Repetitions(row.repetitions);
  };
  switch (row.method) {
    case Method::steady:
      add(run_steady)->UseRealTime();
      break;
    case Method::staged:
      add(run_staged)->UseManualTime();
      break;
    case Method::gauged:
      add(run_gauged);
      break;
  }
}

/// Keeps the seconds a step, or the reading, of every repetition.
class Collector final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) {
        continue;
      }
      const auto reading = run.counters.find(reading_counter);
      samples_[run.run_name.function_name].push_back(reading != run.counters.end()
                                                         ? reading->second.value
                                                         : run.real_accumulated_time /
                                                               static_cast<double>(run.iterations));
    }
  }

  [[nodiscard]] std::vector<double> sorted_samples(const std::string& name) const {
    std::vector<double> samples = samples_.at(name);
    std::ranges::sort(samples);
    return samples;
  }

 private:
  std::map<std::string, std::vector<double>> samples_;
};

std::string benchmark_name(const Row& row, const Side& side) {
  return row.name + "/" + side.library + "/" + side.form;
}

double median_of_sorted(const std::vector<double>& samples) {
  return (samples[(samples.size() - 1) / 2] + samples[samples.size() / 2]) / 2;
}

}  // namespace

std::optional<double> Result::figure_of(const std::string& library) const {
  std::optional<double> figure;
  for (const Measurement& measurement : measurements) {
    if (measurement.library == library && (!figure || measurement.median < *figure)) {
      figure = measurement.median;
    }
  }
  return figure;
}

bool Result::checksums_agree() const {
  return std::ranges::all_of(measurements, [&](const Measurement& measurement) {
    return measurement.checksum == measurements.front().checksum;
  });
}

void initialise_runner() {
  static std::string program = "weft-bench";
  static std::string interleave = "--benchmark_enable_random_interleaving=true";
  std::array arguments{program.data(), interleave.data()};
  int count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
}

Result run_row(const Row& row) {
  std::vector<TrialPointer> trials;
  for (const Side& side : row.sides) {
    trials.push_back(side.make());
    register_side(benchmark_name(row, side), row, trials.back().get());
  }
  Collector collector;
  benchmark::RunSpecifiedBenchmarks(&collector, ".");
  benchmark::ClearRegisteredBenchmarks();

  Result result{.row = row, .measurements = {}};
  for (std::size_t i = 0; i < row.sides.size(); ++i) {
    const Side& side = row.sides[i];
    const std::vector<double> samples = collector.sorted_samples(benchmark_name(row, side));
    result.measurements.push_back({.library = side.library,
                                   .form = side.form,
                                   .median = median_of_sorted(samples) * row.unit.scale,
                                   .best = samples.front() * row.unit.scale,
                                   .worst = samples.back() * row.unit.scale,
                                   .checksum = trials[i]->checksum()});
  }
  return result;
}

}  // namespace bench
