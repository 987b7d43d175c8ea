// Events: input comes in, systems pass events along, and output goes out, all within one tick.
#include <cstdio>
#include <weft/weft.hpp>

struct Coin {
  int place = 0;
  int worth = 0;
};

// A tick's Grabs form a list.
struct Grab {
  int place = 0;
};

// With combine, a tick's Scores fold into one.
struct Score {
  int points = 0;
  static Score combine(Score a, const Score& b) { return {a.points + b.points}; }
};

struct Collect {
  void each(const Coin& coin, weft::In<Grab> grabs, weft::Out<Score> scores) const {
    for (const Grab& grab : grabs) {
      if (grab.place == coin.place) scores.emit({coin.worth});
    }
  }
};

struct Announce {
  void start(weft::In<Score> scores) const {
    for (const Score& score : scores) std::printf("announced: %d points\n", score.points);
  }
};

int main() {
  weft::World world;
  world.spawn(Coin{1, 5});
  world.spawn(Coin{2, 20});
  world.spawn(Coin{3, 100});

  // Collect runs first although it is listed last: emitters go before readers.
  const weft::Schedule<Announce, Collect> schedule;
  world.emit(Grab{1});
  world.emit(Grab{3});
  schedule.run(world);
  std::printf("seen from outside: %d points\n", world.last_events<Score>().front().points);

  schedule.run(world);
  std::printf("scores a tick later: %zu\n", world.last_events<Score>().size());
}
