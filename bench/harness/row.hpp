#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "harness/trial.hpp"

namespace bench {

enum class Method : std::uint8_t {
  steady,  ///< One warming step, then the steps timed back to back.
  staged,  ///< Each step timed alone, after its `prepare`.
  gauged,  ///< Not timed: the figure is the trial's `reading`.
};

/// The libraries that have a column in the summary. A side may name any other as well.
inline constexpr const char* weft_library = "Weft";
inline constexpr const char* entt_library = "EnTT";
inline constexpr const char* arrays_library = "arrays";

/// A library may enter a row in several forms. Its figure is that of the best one.
struct Side {
  std::string library;
  std::string form;
  std::function<TrialPointer()> make;
};

/// A bound on Weft's figure. Lower figures are better in every row.
struct Target {
  enum class Kind : std::uint8_t { speedup, cost, limit, rate, ratio };

  Kind kind = Kind::limit;
  double bound = 0;
  std::string rival;

  /// The rival's figure is at least `factor` times Weft's.
  static Target speedup(double factor, const char* over) { return {Kind::speedup, factor, over}; }
  /// Weft's figure is at most `factor` times the rival's.
  static Target cost(double factor, const char* of) { return {Kind::cost, factor, of}; }
  /// Weft's figure is at most `figure`.
  static Target limit(double figure) { return {Kind::limit, figure, {}}; }
  /// No bound: two figures in nanoseconds are reported as so many a second.
  static Target rate(const char* beside) { return {Kind::rate, 0, beside}; }
  /// No bound: Weft's figure is reported as a multiple of the rival's.
  static Target ratio(const char* to) { return {Kind::ratio, 0, to}; }

  [[nodiscard]] bool bounded() const { return kind != Kind::rate && kind != Kind::ratio; }
};

struct Unit {
  const char* name = "";
  /// Turns the seconds, or the reading, of one step into the figure.
  double scale = 1;
};

struct Row {
  std::string name;
  Unit unit;
  Method method = Method::steady;
  /// In each repetition.
  int steps = 1;
  int repetitions = 21;
  std::vector<Side> sides;
  std::vector<Target> targets;
};

}  // namespace bench
