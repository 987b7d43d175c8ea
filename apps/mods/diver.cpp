// For weft-invaders: a new enemy, which swoops at the cannon and drops bombs as it passes over.
#include <weft/guest.hpp>

namespace {

namespace guest = weft::guest;
using guest::field;

// The game's types, or as much of each as the mod needs.
struct Position {
  float x, y;
};
struct Velocity {
  float x, y;
};
enum class Side : uint8_t { neither, player, enemy };
struct Body {
  uint8_t width, height;
  Side side;
};
struct Look {
  uint32_t colour;
  char picture[128];
};
struct Health {
  int16_t hp;
};
struct Bounty {
  uint32_t points;
};
struct Lifetime {
  uint16_t ticks;
};
struct Cannon {};
struct Shot {};
struct Mode {
  enum : uint8_t { menu, playing, over } value;
};

// The mod's own component.
struct Diver {
  float agility = 0.03F;
  uint16_t reload = 40;
};

constexpr Look diver_look{0xffa03c,
                          "#.....#.....# ##...###...## .###########. ..##.###.##.. ...#######... "
                          "....#.#.#.... ......#......"};

// Static variables are saved and rewound too.
uint32_t ticks_to_launch = 120;
float cannon_x = 160;

bool is_playing() { return guest::resource<Mode>().value == Mode::playing; }

void launch(guest::Random random) {
  if (!is_playing() || --ticks_to_launch != 0) return;
  ticks_to_launch = 300 + random.below(300);
  guest::spawn(Position{static_cast<float>(20 + random.below(270)), 16}, Velocity{0, 0.45F},
               Body{13, 7, Side::enemy}, diver_look, Health{2}, Bounty{150}, Lifetime{600},
               Diver{});
}

void swoop(const Position& p, Velocity& v, Diver& diver) {
  if (!is_playing()) return;
  const float gap = cannon_x - p.x;
  v.x = v.x * 0.985F + (gap < 0 ? -diver.agility : diver.agility);
  if (diver.reload > 0) --diver.reload;
  if (diver.reload > 0 || gap < -6 || gap > 6) return;
  diver.reload = 70;
  guest::spawn(Position{p.x + 5, p.y + 8}, Velocity{0, 2}, Body{3, 7, Side::enemy},
               Look{diver_look.colour, "bomb"}, Lifetime{200}, Shot{});
}

}  // namespace

WEFT_MOD(diver) {
  weft_ask(WEFT_MAY_SPAWN);
  guest::use<Position>("Position", WEFT_MAY_WRITE, field("x", &Position::x),
                       field("y", &Position::y));
  guest::use<Velocity>("Velocity", WEFT_MAY_WRITE, field("x", &Velocity::x),
                       field("y", &Velocity::y));
  guest::use<Body>("Body", WEFT_MAY_WRITE, field("width", &Body::width),
                   field("height", &Body::height), field("side", &Body::side));
  guest::use<Look>("Look", WEFT_MAY_WRITE, field("colour", &Look::colour),
                   field("picture", &Look::picture));
  guest::use<Health>("Health", WEFT_MAY_WRITE, field("hp", &Health::hp));
  guest::use<Bounty>("Bounty", WEFT_MAY_WRITE, field("points", &Bounty::points));
  guest::use<Lifetime>("Lifetime", WEFT_MAY_WRITE, field("ticks", &Lifetime::ticks));
  guest::use<Shot>("Shot", WEFT_MAY_WRITE);
  guest::use<Cannon>("Cannon", WEFT_MAY_READ);
  guest::use<Mode>("Mode", WEFT_MAY_READ, field("value", &Mode::value));
  guest::define<Diver>("Diver", field("agility", &Diver::agility), field("reload", &Diver::reload));

  guest::system("aim", [](const Position& p, guest::With<Cannon>) { cannon_x = p.x; });
  guest::system("launch", [](guest::Random random) { launch(random); });
  guest::system("swoop", [](const Position& p, Velocity& v, Diver& diver) { swoop(p, v, diver); });
}
