#include <algorithm>
#include <cstddef>
#include <exception>
#include <fstream>
#include <iostream>
#include <regex>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "harness/chart.hpp"
#include "harness/report.hpp"
#include "harness/runner.hpp"
#include "rows.hpp"

namespace {

constexpr std::string_view usage =
    R"(usage: weft-bench [--filter REGEX] [--chart FILE] [--quick] [--list]

Measures Weft beside its rivals and prints each ratio beside its target.
Fails if the sides of a row compute different results; a target missed is only reported.

  --filter REGEX  run only the rows whose name contains a match
  --chart FILE    also draw the ratios to EnTT, as SVG
  --quick         a third of the repetitions
  --list          print the names of the rows and run nothing
)";

struct Options {
  std::string filter;
  std::string chart;
  bool quick = false;
  bool list = false;
  bool help = false;
};

Options parse_options(std::span<char*> arguments) {
  Options options;
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    const std::string argument = arguments[i];
    if (argument == "--filter") {
      if (++i == arguments.size()) {
        throw std::invalid_argument("--filter needs a regular expression");
      }
      options.filter = arguments[i];
    } else if (argument == "--chart") {
      if (++i == arguments.size()) {
        throw std::invalid_argument("--chart needs a file");
      }
      options.chart = arguments[i];
    } else if (argument == "--quick") {
      options.quick = true;
    } else if (argument == "--list") {
      options.list = true;
    } else if (argument == "--help" || argument == "-h") {
      options.help = true;
    } else {
      throw std::invalid_argument("unknown argument " + argument + "; see --help");
    }
  }
  return options;
}

std::vector<bench::Row> select_rows(const std::string& filter) {
  std::vector<bench::Row> rows = bench::all_rows();
  try {
    const std::regex pattern(filter);
    std::erase_if(rows,
                  [&](const bench::Row& row) { return !std::regex_search(row.name, pattern); });
  } catch (const std::regex_error& error) {
    throw std::invalid_argument(filter + " is not a regular expression: " + error.what());
  }
  if (rows.empty()) {
    throw std::invalid_argument("no row matches " + filter + "; see --list");
  }
  return rows;
}

void run(const Options& options) {
  std::vector<bench::Row> rows = select_rows(options.filter);
  if (options.list) {
    for (const bench::Row& row : rows) {
      std::cout << row.name << '\n';
    }
    return;
  }
  bench::initialise_runner();
  std::vector<bench::Result> results;
  for (bench::Row& row : rows) {
    if (options.quick) {
      row.repetitions = std::max(1, row.repetitions / 3);
    }
    results.push_back(bench::run_row(row));
    bench::print_details(std::cout, results.back());
  }
  bench::print_summary(std::cout, results);
  if (!std::ranges::all_of(results, &bench::Result::checksums_agree)) {
    throw std::runtime_error("checksums differ in the rows marked MISMATCH");
  }
  if (options.chart.empty()) return;
  std::ofstream file(options.chart);
  bench::draw_chart(file, results);
  if (!file.flush()) throw std::runtime_error("could not write " + options.chart);
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const Options options = parse_options({argv, static_cast<std::size_t>(argc)});
    if (options.help) {
      std::cout << usage;
    } else {
      run(options);
    }
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "weft-bench: " << error.what() << '\n';
    return 1;
  }
}
