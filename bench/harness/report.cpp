#include "harness/report.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <iomanip>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace bench {
namespace {

/// Three significant digits, and more only before the point.
std::string format_figure(double figure) {
  int decimals = 0;
  for (double threshold = 100; figure < threshold && decimals < 3; threshold /= 10) {
    ++decimals;
  }
  std::ostringstream text;
  text << std::fixed << std::setprecision(decimals) << figure;
  return text.str();
}

std::string format_bound(double bound) {
  std::ostringstream text;
  text << bound;
  return text.str();
}

double required_figure(const Result& result, const std::string& library) {
  if (const std::optional<double> figure = result.figure_of(library)) {
    return *figure;
  }
  throw std::logic_error("a target of " + result.row.name + " needs a side for " + library);
}

std::string figure_cell(const Result& result, const std::string& library) {
  const std::optional<double> figure = result.figure_of(library);
  return figure ? format_figure(*figure) : "";
}

struct Verdict {
  std::string ratio;
  std::string target;
  bool met = false;
};

Verdict judge(const Result& result, const Target& target) {
  const double own = required_figure(result, weft_library);
  const std::string bound = format_bound(target.bound);
  if (target.kind == Target::Kind::limit) {
    return {"", "at most " + bound, own <= target.bound};
  }
  const double rival = required_figure(result, target.rival);
  if (target.kind == Target::Kind::rate) {
    return {format_figure(1e3 / own) + "M a second; " + target.rival + " " +
                format_figure(1e3 / rival) + "M",
            "none"};
  }
  if (target.kind == Target::Kind::speedup) {
    return {format_figure(rival / own) + "x as fast as " + target.rival, "at least " + bound + "x",
            rival / own >= target.bound};
  }
  const std::string ratio = format_figure(own / rival) + "x the time of " + target.rival;
  if (target.kind == Target::Kind::ratio) {
    return {ratio, "none"};
  }
  return {ratio, "at most " + bound + "x", own / rival <= target.bound};
}

constexpr std::size_t column_count = 8;
using Line = std::array<std::string, column_count>;

void print_table(std::ostream& out, const std::vector<Line>& lines) {
  constexpr std::array<bool, column_count> numeric{false, false, true, true, true};
  std::array<std::size_t, column_count> widths{};
  for (const Line& line : lines) {
    for (std::size_t column = 0; column < column_count; ++column) {
      widths[column] = std::max(widths[column], line[column].size());
    }
  }
  for (const Line& line : lines) {
    for (std::size_t column = 0; column < column_count; ++column) {
      out << "| " << (numeric[column] ? std::right : std::left)
          << std::setw(static_cast<int>(widths[column])) << line[column] << ' ';
    }
    out << "|\n";
    if (&line == &lines.front()) {
      for (std::size_t column = 0; column < column_count; ++column) {
        out << '|' << std::string(widths[column] + 1, '-') << (numeric[column] ? ':' : '-');
      }
      out << "|\n";
    }
  }
}

}  // namespace

void print_details(std::ostream& out, const Result& result) {
  out << result.row.name << " (" << result.row.unit.name << ")\n";
  for (const Measurement& side : result.measurements) {
    out << "  " << std::left << std::setw(30) << side.library + ", " + side.form << std::right
        << " median " << std::setw(7) << format_figure(side.median) << "  best " << std::setw(7)
        << format_figure(side.best) << "  worst " << std::setw(7) << format_figure(side.worst)
        << "  sum " << std::hex << side.checksum << std::dec << '\n';
  }
  if (!result.checksums_agree()) {
    out << "  MISMATCH: the sides did not compute the same result\n";
  }
  out << std::flush;
}

void print_summary(std::ostream& out, std::span<const Result> results) {
  std::vector<Line> lines{
      {"row", "unit", weft_library, entt_library, arrays_library, "ratio", "target", "verdict"}};
  std::size_t met = 0;
  std::size_t total = 0;
  for (const Result& result : results) {
    Line line{result.row.name, result.row.unit.name, figure_cell(result, weft_library),
              figure_cell(result, entt_library), figure_cell(result, arrays_library)};
    if (result.row.targets.empty()) {
      lines.push_back(line);
    }
    for (const Target& target : result.row.targets) {
      const Verdict verdict = judge(result, target);
      const bool valid = result.checksums_agree();
      const bool bounded = target.bounded();
      const char* word = !bounded ? "" : verdict.met ? "met" : "short";
      lines.push_back({line[0], line[1], line[2], line[3], line[4], verdict.ratio, verdict.target,
                       valid ? word : "MISMATCH"});
      met += valid && verdict.met ? 1 : 0;
      total += bounded ? 1 : 0;
      line = {};  // Further targets continue the row.
    }
  }
  out << "\nMedians of interleaved repetitions; each library in its fastest form.\n\n";
  print_table(out, lines);
  out << '\n' << met << " of " << total << " targets met\n";
}

}  // namespace bench
