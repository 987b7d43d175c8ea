// A mod that gives all that moves a component of its own, and slows it by that.
#include <weft/guest.hpp>

namespace guest = weft::guest;

struct Velocity {
  float x;
};
struct Drag {
  float kept = 0.5F;
};

WEFT_MOD(drag) {
  guest::use<Velocity>("Velocity", WEFT_MAY_WRITE, guest::field("x", &Velocity::x));
  guest::define<Drag>("Drag", guest::field("kept", &Drag::kept));

  guest::system("equip", [](guest::Entity entity, guest::With<Velocity>, guest::Without<Drag>) {
    guest::add(entity, Drag{});
  });
  guest::system("slow", [](Velocity& v, const Drag& drag) { v.x *= drag.kept; });
}
