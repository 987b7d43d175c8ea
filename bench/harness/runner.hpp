#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "harness/row.hpp"

namespace bench {

/// One side's figures over the repetitions of a row.
struct Measurement {
  std::string library;
  std::string form;
  double median = 0;
  double best = 0;
  double worst = 0;
  std::uint64_t checksum = 0;
};

struct Result {
  Row row;
  std::vector<Measurement> measurements;

  /// The best median of its forms, if it entered.
  [[nodiscard]] std::optional<double> figure_of(const std::string& library) const;
  [[nodiscard]] bool checksums_agree() const;
};

/// Sets up Google Benchmark. Call once, before `run_row`.
void initialise_runner();

/// Builds every side of the row, runs their repetitions in shuffled order, and frees them.
Result run_row(const Row& row);

}  // namespace bench
