// Two processes of weft-invaders, on either side of a bad network.
#include <gtest/gtest.h>

#include "net/relay.hpp"
#include "support/child.hpp"

namespace {

using weft::test::Child;

Child start(std::vector<std::string> flags) {
  flags.insert(flags.begin(), {WEFT_INVADERS, "--headless", "--autoplay", "--ticks", "260"});
  return Child(flags);
}

std::string port_of(Child& host) { return host.await("waiting for a player on 127.0.0.1:"); }

TEST(Coop, BothPlayersEndOnOneStateAndAStrangerIsRefused) {
  Child host = start({"--host", "0", "--seed", "7", "--secret", "tea"});
  const std::string port = port_of(host);
  Child stranger = start({"--join", "localhost:" + port});
  stranger.await(
      "cannot join: the link to the host was refused: the two sides do not have the same secret");
  EXPECT_EQ(stranger.finish(), 1);

  const weft::test::Relay relay(static_cast<std::uint16_t>(std::stoi(port)), 2);
  Child guest = start({"--join", "127.0.0.1:" + std::to_string(relay.port()), "--secret", "tea"});
  EXPECT_GT(std::stoi(host.await("tick 260, score ")), 0);
  EXPECT_EQ(guest.await("state "), host.await("state "));
  EXPECT_EQ(host.finish(), 0) << host.printed;
  EXPECT_EQ(guest.finish(), 0) << guest.printed;
}

TEST(Coop, AnAddressWithNoPortIsNamed) {
  Child guest = start({"--join", "localhost"});
  guest.await("--join takes HOST:PORT");
  EXPECT_EQ(guest.finish(), 1);
}

}  // namespace
