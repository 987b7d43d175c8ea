// Elastic collisions: a grid finds each touching pair once, and effects push both balls.
#include <cstdio>
#include <span>
#include <weft/grid.hpp>

constexpr float diameter = 1;
constexpr float time_step = 0.02F;

struct Position {
  float x = 0, y = 0;
};

struct Impulse {
  double x = 0, y = 0;
};

struct Body {
  double mass = 1;
  double vx = 0, vy = 0;

  using Effect = Impulse;
  static Body apply(const Body& before, std::span<const Impulse> impulses) {
    Body body = before;
    for (const Impulse& impulse : impulses) {
      body.vx += impulse.x / body.mass;
      body.vy += impulse.y / body.mass;
    }
    return body;
  }
};

struct Balls {
  static constexpr float cell_size = diameter;
  static weft::Located<2, Body> locate(const Position& p, const Body& body) {
    return {{p.x, p.y}, body};
  }
};

struct Collide {
  int total = 0;

  int each(weft::Entity self, const Position& p, const Body& body,
           weft::Res<const weft::Grid<Balls>> balls, weft::Effects<Body> bodies) const {
    int collisions = 0;
    balls->each_partner(self, {p.x, p.y}, diameter, [&](const auto& other) {
      const double dx = other.position[0] - p.x;
      const double dy = other.position[1] - p.y;
      const double closing = (body.vx - other.payload.vx) * dx + (body.vy - other.payload.vy) * dy;
      if (closing <= 0) return;
      const double push =
          2 * closing / (dx * dx + dy * dy) / (1 / body.mass + 1 / other.payload.mass);
      bodies.send(self, {-push * dx, -push * dy});
      bodies.send(other.entity, {push * dx, push * dy});
      ++collisions;
    });
    return collisions;
  }
  int reduce(int a, int b) const { return a + b; }
  void finish(int collisions) { total += collisions; }
};

struct Move {
  void each(Position& p, const Body& body) const {
    p.x += static_cast<float>(body.vx) * time_step;
    p.y += static_cast<float>(body.vy) * time_step;
  }
};

void report(const weft::World& world) {
  Impulse momentum;
  world.each([&](const Body& body) {
    momentum.x += body.mass * body.vx;
    momentum.y += body.mass * body.vy;
  });
  std::printf("%d collisions: momentum (%.6f, %.6f)\n", world.resource<Collide>().total, momentum.x,
              momentum.y);
}

int main() {
  weft::World world;
  weft::Random random(1);
  for (int row = 0; row < 40; ++row) {
    for (int column = 0; column < 40; ++column) {
      world.spawn(Position{2 * static_cast<float>(column), 2 * static_cast<float>(row)},
                  Body{random.uniform(1, 4), random.uniform(-1, 1), random.uniform(-1, 1)});
    }
  }
  world.set_resource(Collide{});

  weft::Schedule<weft::RebuildGrid<Balls>, Collide, Move> schedule;
  weft::ThreadPool pool(4);
  report(world);
  while (world.resource<Collide>().total < 1000) schedule.run(world, pool);
  report(world);
}
