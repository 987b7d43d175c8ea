// Decides whether a recorded history of transactions has snapshot isolation.
//
// The data is a few items, and each write gives its item a value that it has never had. A value
// therefore names its writer, and the value that a writer replaced names the writer before it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace weft::test {

/// An event happened between these two readings of a clock that counts.
struct Interval {
  std::size_t from = 0;
  std::size_t to = 0;
};

struct Record {
  struct Read {
    int item;
    std::uint64_t value;
  };

  Interval begin;
  Interval end;
  /// Made before its own write of the item. It reads whatever it writes.
  std::vector<Read> reads;
  std::map<int, std::uint64_t> writes;
  bool aborted = false;
};

enum class Anomaly : std::uint8_t {
  none,
  unrepeatable_read,
  aborted_read,
  unwritten_read,  ///< Of a value that no transaction left.
  lost_update,
  no_order,     ///< No order of commits explains the reads, as when one is seen in part.
  out_of_time,  ///< Every order that does goes against the clock, as when a read is stale.
};

struct Verdict {
  Anomaly anomaly = Anomaly::none;
  std::string detail;
};

/// `initial` has each item's first value.
Verdict check_isolation(const std::vector<std::uint64_t>& initial,
                        const std::vector<Record>& history);

}  // namespace weft::test
