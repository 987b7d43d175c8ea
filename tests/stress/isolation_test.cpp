#include <gtest/gtest.h>

#include <algorithm>
#include <latch>
#include <optional>
#include <thread>
#include <vector>

#include "stress/actor.hpp"
#include "stress/checker.hpp"

namespace weft::test {
namespace {

constexpr int thread_count = 8;
constexpr int transactions_per_thread = 120;

struct Outcome {
  std::vector<std::uint64_t> initial;
  std::vector<Entry> log;  ///< In the order in which they had begun.
  std::vector<Change> watched;

  [[nodiscard]] std::vector<Record> history() const { return {log.begin(), log.end()}; }
};

Outcome run_actors(int transactions) {
  Stage stage;
  Outcome outcome{stage.initial, {}, {}};
  std::vector<Actor> actors;
  actors.reserve(thread_count);
  for (std::uint64_t seed = 0; seed < thread_count; ++seed) actors.emplace_back(stage, seed);
  {
    const std::jthread poller(
        [&, watcher = stage.shared.watch<Scattered>()](const std::stop_token& stop) mutable {
          for (bool last = false; !last; std::this_thread::yield()) {
            last = stop.stop_requested();
            while (const auto change = watcher.poll()) outcome.watched.push_back(*change);
          }
        });
    std::latch start(thread_count);
    std::vector<std::jthread> threads;
    threads.reserve(thread_count);
    for (Actor& actor : actors) {
      threads.emplace_back([&] {
        start.arrive_and_wait();
        for (int i = 0; i < transactions; ++i) actor.act();
      });
    }
  }
  actors.front().read_quickly();
  stage.shared.begin<ReadAll>().validate();
  stage.shared.begin<FullAccess>().validate();
  for (const Actor& actor : actors) {
    outcome.log.insert(outcome.log.end(), actor.log.begin(), actor.log.end());
  }
  std::ranges::sort(outcome.log, {}, [](const Entry& entry) { return entry.begin.to; });
  return outcome;
}

TEST(Isolation, HoldsAmongMixedTransactions) {
  const Outcome outcome = run_actors(transactions_per_thread);
  const Verdict verdict = check_isolation(outcome.initial, outcome.history());
  EXPECT_EQ(verdict.anomaly, Anomaly::none) << verdict.detail;

  std::vector<Change> committed;
  for (const Entry& entry : outcome.log) {
    if (entry.aborted) continue;
    committed.insert(committed.end(), entry.changes.begin(), entry.changes.end());
  }
  EXPECT_TRUE(outcome.watched == committed)
      << outcome.watched.size() << " changes watched, " << committed.size() << " committed";
}

TEST(Isolation, ARecordedHistoryFailsOnceDoctored) {
  const Outcome outcome = run_actors(10);
  std::vector<Record> history = outcome.history();
  ASSERT_EQ(check_isolation(outcome.initial, history).anomaly, Anomaly::none);

  for (Record::Read& read : history.back().reads) {
    read.value = outcome.initial[static_cast<std::size_t>(read.item)];
  }
  EXPECT_EQ(check_isolation(outcome.initial, history).anomaly, Anomaly::out_of_time);
}

}  // namespace
}  // namespace weft::test
