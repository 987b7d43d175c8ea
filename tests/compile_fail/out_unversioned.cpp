// expect: weft: an event cannot be unversioned
#include <weft/weft.hpp>

struct Socket {
  int descriptor = 0;
};

template <>
struct weft::Traits<Socket> {
  static constexpr auto storage = weft::Storage::unversioned;
};

struct Broken {
  void start(weft::Out<Socket>) {}
};

void mistake(weft::World& world) { weft::Schedule<Broken>().run(world); }
