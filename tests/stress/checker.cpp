#include "stress/checker.hpp"

#include <algorithm>
#include <utility>

namespace weft::test {
namespace {

/// Events, and which must come before which.
class Precedence {
 public:
  void add(std::size_t earlier, std::size_t later) {
    successors_.resize(std::max({successors_.size(), earlier + 1, later + 1}));
    successors_[earlier].push_back(later);
  }

  [[nodiscard]] bool has_order() const {
    std::vector<std::size_t> waiting(successors_.size());
    for (const auto& successors : successors_) {
      for (const std::size_t later : successors) ++waiting[later];
    }
    std::vector<std::size_t> order;
    for (std::size_t event = 0; event < waiting.size(); ++event) {
      if (waiting[event] == 0) order.push_back(event);
    }
    for (std::size_t i = 0; i < order.size(); ++i) {
      for (const std::size_t later : successors_[order[i]]) {
        if (--waiting[later] == 0) order.push_back(later);
      }
    }
    return order.size() == waiting.size();
  }

 private:
  std::vector<std::vector<std::size_t>> successors_;
};

constexpr std::size_t begin_of(std::size_t transaction) { return 2 * transaction; }
constexpr std::size_t end_of(std::size_t transaction) { return 2 * transaction + 1; }

Verdict blame(Anomaly anomaly, std::size_t transaction, int item) {
  return {anomaly, "transaction " + std::to_string(transaction) + ", item " + std::to_string(item)};
}

void add_clock(Precedence& events, const std::vector<Record>& history) {
  const std::size_t first_tick = begin_of(history.size());
  std::size_t ticks = 0;
  const auto confine = [&](std::size_t event, Interval interval) {
    events.add(first_tick + interval.from, event);
    events.add(event, first_tick + interval.to);
    ticks = std::max(ticks, interval.to);
  };
  for (std::size_t i = 0; i < history.size(); ++i) {
    confine(begin_of(i), history[i].begin);
    confine(end_of(i), history[i].end);
  }
  for (std::size_t tick = 0; tick < ticks; ++tick) {
    events.add(first_tick + tick, first_tick + tick + 1);
  }
}

}  // namespace

Verdict check_isolation(const std::vector<std::uint64_t>& initial,
                        const std::vector<Record>& history) {
  using ByValue = std::map<std::pair<int, std::uint64_t>, std::size_t>;
  ByValue writers;
  ByValue replacers;
  std::vector<std::map<int, std::uint64_t>> views(history.size());

  for (std::size_t i = 0; i < history.size(); ++i) {
    for (const auto& [item, value] : history[i].reads) {
      if (views[i].try_emplace(item, value).first->second != value) {
        return blame(Anomaly::unrepeatable_read, i, item);
      }
    }
    for (const auto& [item, value] : history[i].writes) {
      writers[{item, value}] = i;
      if (!history[i].aborted && !replacers.try_emplace({item, views[i].at(item)}, i).second) {
        return blame(Anomaly::lost_update, i, item);
      }
    }
  }

  // A transaction begins after the commit of each value that it reads, and before the commit that
  // replaces it. Any order of events that respects this is an execution with snapshot isolation.
  Precedence events;
  for (std::size_t i = 0; i < history.size(); ++i) {
    events.add(begin_of(i), end_of(i));
    for (const auto& [item, value] : views[i]) {
      if (const auto writer = writers.find({item, value}); writer != writers.end()) {
        if (history[writer->second].aborted) return blame(Anomaly::aborted_read, i, item);
        events.add(end_of(writer->second), begin_of(i));
      } else if (value != initial.at(static_cast<std::size_t>(item))) {
        return blame(Anomaly::unwritten_read, i, item);
      }
      if (const auto replacer = replacers.find({item, value}); replacer != replacers.end()) {
        events.add(begin_of(i), end_of(replacer->second));
      }
    }
  }
  if (!events.has_order()) return {Anomaly::no_order, "no order of commits explains the reads"};

  add_clock(events, history);
  if (!events.has_order()) return {Anomaly::out_of_time, "the reads go against the clock"};
  return {};
}

}  // namespace weft::test
