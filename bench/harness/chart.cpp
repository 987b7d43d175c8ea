#include "harness/chart.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <string>
#include <utility>
#include <vector>

namespace bench {
namespace {

constexpr int width = 760;
constexpr int top = 56;
constexpr int line_height = 18;

/// The scale is logarithmic, and a bar that would pass its ends is cut short.
double x_of(double ratio) { return 360 + 60 * std::log2(std::clamp(ratio, 0.2, 40.0)); }

void draw_text(std::ostream& out, double x, int y, const char* anchor, const auto&... parts) {
  out << R"(<text x=")" << x << R"(" y=")" << y << R"(" text-anchor=")" << anchor << R"(">)";
  (out << ... << parts) << "</text>\n";
}

void draw_box(std::ostream& out, double left, double right, int y, int height, const char* fill) {
  out << R"(<rect x=")" << left << R"(" y=")" << y << R"(" width=")" << right - left
      << R"(" height=")" << height << R"(" fill=")" << fill << "\"/>\n";
}

}  // namespace

void draw_chart(std::ostream& out, std::span<const Result> results) {
  std::vector<std::pair<double, std::string>> bars;
  for (const Result& result : results) {
    const auto own = result.figure_of(weft_library);
    const auto rival = result.figure_of(entt_library);
    if (own && rival) bars.emplace_back(*rival / *own, result.row.name);
  }
  std::ranges::sort(bars, std::greater());
  const int bottom = top + line_height * static_cast<int>(bars.size());

  out << std::fixed << std::setprecision(1) << R"(<svg xmlns="http://www.w3.org/2000/svg" width=")"
      << width << R"(" height=")" << bottom + 10 << R"(" font-family="sans-serif" font-size="12">)"
      << '\n';
  draw_box(out, 0, width, 0, bottom + 10, "#fff");
  draw_text(out, width / 2.0, 20, "middle",
            "EnTT's time or memory over Weft's. Right of 1x, Weft wins.");
  for (const int ratio : {1, 2, 4, 8, 16, 32}) {
    draw_box(out, x_of(ratio) - 0.5, x_of(ratio) + 0.5, top - 6, bottom - top + 6, "#ddd");
    draw_text(out, x_of(ratio), top - 12, "middle", ratio, 'x');
  }
  for (int y = top; const auto& [ratio, name] : bars) {
    const bool wins = ratio >= 1;
    const double end = x_of(ratio);
    draw_box(out, std::min(end, x_of(1)), std::max(end, x_of(1)), y + 2, line_height - 4,
             wins ? "#2f6fb0" : "#d0702a");
    draw_text(out, 160, y + 13, "end", name);
    draw_text(out, end + (wins ? 5 : -5), y + 13, wins ? "start" : "end",
              std::setprecision(ratio < 2 ? 2 : static_cast<int>(ratio < 100)), ratio, 'x',
              std::setprecision(1));
    y += line_height;
  }
  out << "</svg>\n";
}

}  // namespace bench
