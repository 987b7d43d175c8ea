#include "stress/checker.hpp"

#include <gtest/gtest.h>

#include <utility>

namespace weft::test {
namespace {

constexpr int x = 0;
constexpr int y = 1;

/// It overlaps every other that is made this way.
Record overlapping(std::vector<Record::Read> reads, std::map<int, std::uint64_t> writes = {}) {
  return {{0, 99}, {0, 99}, std::move(reads), std::move(writes)};
}

Record starting_at(std::size_t tick, Record record) {
  record.begin = {tick, tick + 1};
  record.end = {tick + 2, tick + 3};
  return record;
}

Record aborted(Record record) {
  record.aborted = true;
  return record;
}

Anomaly anomaly_of(const std::vector<Record>& history) {
  return check_isolation({0, 0}, history).anomaly;
}

Record write_x() { return overlapping({{x, 0}}, {{x, 1}}); }
Record write_y() { return overlapping({{y, 0}}, {{y, 1}}); }
Record write_both() { return overlapping({{x, 0}, {y, 0}}, {{x, 1}, {y, 1}}); }

TEST(Checker, AcceptsReadsOnEitherSideOfACommit) {
  EXPECT_EQ(
      anomaly_of({overlapping({{x, 1}, {y, 1}}), write_both(), overlapping({{x, 0}, {y, 0}})}),
      Anomaly::none);
}

TEST(Checker, AcceptsWriteSkew) {
  EXPECT_EQ(anomaly_of(
                {overlapping({{x, 0}, {y, 0}}, {{x, 1}}), overlapping({{x, 0}, {y, 0}}, {{y, 1}})}),
            Anomaly::none);
}

TEST(Checker, AcceptsARetryAfterAnAbort) {
  EXPECT_EQ(anomaly_of({aborted(write_x()), overlapping({{x, 0}}, {{x, 2}})}), Anomaly::none);
}

TEST(Checker, FindsALostUpdate) {
  EXPECT_EQ(anomaly_of({write_x(), overlapping({{x, 0}}, {{x, 2}})}), Anomaly::lost_update);
}

TEST(Checker, FindsATornRead) {
  EXPECT_EQ(anomaly_of({write_both(), overlapping({{x, 1}, {y, 0}})}), Anomaly::no_order);
}

TEST(Checker, FindsAnUnrepeatableRead) {
  EXPECT_EQ(anomaly_of({write_x(), overlapping({{x, 0}, {x, 1}})}), Anomaly::unrepeatable_read);
}

TEST(Checker, FindsAReadOfAnAbortedWrite) {
  EXPECT_EQ(anomaly_of({aborted(write_x()), overlapping({{x, 1}})}), Anomaly::aborted_read);
}

TEST(Checker, FindsAValueThatNobodyWrote) {
  EXPECT_EQ(anomaly_of({write_x(), overlapping({{x, 7}})}), Anomaly::unwritten_read);
}

TEST(Checker, FindsReadersThatDisagreeOnTheOrderOfCommits) {
  EXPECT_EQ(anomaly_of({write_x(), write_y(), overlapping({{x, 1}, {y, 0}}),
                        overlapping({{x, 0}, {y, 1}})}),
            Anomaly::no_order);
}

TEST(Checker, FindsAnEffectSeenWithoutItsCause) {
  EXPECT_EQ(anomaly_of({write_x(), overlapping({{x, 1}, {y, 0}}, {{y, 1}}),
                        overlapping({{x, 0}, {y, 1}})}),
            Anomaly::no_order);
}

TEST(Checker, FindsAStaleRead) {
  EXPECT_EQ(anomaly_of({starting_at(0, write_x()), starting_at(4, overlapping({{x, 0}}))}),
            Anomaly::out_of_time);
}

TEST(Checker, FindsAReadBeforeItsCommit) {
  EXPECT_EQ(anomaly_of({starting_at(4, write_x()), starting_at(0, overlapping({{x, 1}}))}),
            Anomaly::out_of_time);
}

TEST(Checker, FindsALaterReaderThatSeesLess) {
  EXPECT_EQ(anomaly_of({write_x(), starting_at(1, overlapping({{x, 1}})),
                        starting_at(5, overlapping({{x, 0}}))}),
            Anomaly::out_of_time);
}

}  // namespace
}  // namespace weft::test
