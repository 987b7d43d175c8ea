// Rust spreads over what moves, and slows it. Version 2 has other rules, and 3 another layout.
#include <weft/guest.hpp>

#if !defined(VERSION)
#define VERSION 1
#endif

namespace {

namespace guest = weft::guest;
using guest::field;

struct Velocity {
  float y, x;  // Not the host's order.
};
struct Ping {
  int32_t value;
};
struct Rust {
#if VERSION == 3
  double depth = 0.5;
  int64_t age = 0;
#else
  uint16_t age = 0;
  uint32_t pattern = 0;
#endif
};
struct Tally {
  uint32_t turns = 0;
  int32_t pings = 0;
};

uint32_t turns = 0;

}  // namespace

WEFT_MOD(rust) {
  weft_ask(WEFT_MAY_DESTROY);
  weft_before("Move");
  guest::use<Velocity>("Velocity", WEFT_MAY_WRITE, field("y", &Velocity::y),
                       field("x", &Velocity::x));
  guest::use<Ping>("Ping", WEFT_MAY_RECEIVE, field("value", &Ping::value));
  guest::define<Tally>("Tally", field("turns", &Tally::turns), field("pings", &Tally::pings));
#if VERSION == 3
  guest::define<Rust>("Rust", field("depth", &Rust::depth), field("age", &Rust::age));
#else
  guest::define<Rust>("Rust", field("age", &Rust::age), field("pattern", &Rust::pattern));
  guest::system("spread",
                [](guest::Entity entity, guest::Random random, guest::With<Velocity>,
                   guest::Without<Rust>) { guest::add(entity, Rust{0, random.below(1000)}); });
#endif
  guest::system("corrode", [](guest::Entity entity, Velocity& velocity, Rust& rust) {
    velocity.x -= VERSION;
    if (++rust.age == 10) guest::destroy(entity);
  });
  guest::system("tally", [] {
    Tally tally{++turns, guest::resource<Tally>().pings};
    guest::each_event<Ping>([&](const Ping& ping) { tally.pings += ping.value; });
    guest::set_resource(tally);
  });
}
