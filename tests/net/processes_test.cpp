// Real processes, through a relay that loses, delays, repeats and reorders.
#include <gtest/gtest.h>

#include "net/relay.hpp"
#include "support/child.hpp"

namespace weft::test {
namespace {

struct Crowd {
  explicit Crowd(const char* role)
      : host({WEFT_PEER, role, "0"}),
        relay(static_cast<std::uint16_t>(std::stoi(host.await("port "))), 1) {}

  Child join(const char* role) const {
    return Child({WEFT_PEER, role, std::to_string(relay.port())});
  }

  Child host;
  Relay relay;
};

TEST(ThroughARelay, FourPlayersSurviveOneBeingKilledAndEndOnOneHash) {
  Crowd crowd("play");
  Child others[] = {crowd.join("play"), crowd.join("play"), crowd.join("play")};
  others[2].await("under way");
  others[2].kill();
  crowd.host.await("timed out");
  EXPECT_GT(std::stoi(crowd.host.await("rollbacks ")), 5);
  const std::string hash = crowd.host.await("hash ");
  for (Child* player : {&others[0], &others[1]}) EXPECT_EQ(player->await("hash "), hash);
  for (Child* player : {&crowd.host, &others[0], &others[1]}) {
    EXPECT_EQ(player->finish(), 0) << player->printed;
    EXPECT_EQ(player->printed.find("desync"), std::string::npos) << player->printed;
  }
}

TEST(ThroughARelay, ReplicasConvergeThoughOneClientIsLateAndOneIsKilled) {
  Crowd crowd("serve");
  Child early = crowd.join("watch");
  early.await("under way");
  Child late = crowd.join("watch");
  late.await("under way");
  Child doomed = crowd.join("watch");
  doomed.await("under way");
  doomed.kill();
  for (Child* client : {&early, &late}) {
    const std::string expected = client->await("expected ");
    EXPECT_EQ(client->await("found "), expected);
    EXPECT_GT(std::stoi(expected), 20);
    EXPECT_EQ(client->finish(), 0);
  }
  crowd.host.await("peer 3 timed out");
  EXPECT_EQ(crowd.host.finish(), 0) << crowd.host.printed;
}

}  // namespace
}  // namespace weft::test
