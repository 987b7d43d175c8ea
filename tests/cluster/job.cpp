// One rank of the jobs of jobs.cmake.
#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <map>
#include <stdexcept>
#include <thread>

#include "pond.hpp"

struct Stranger {};
WEFT_REFLECT(Stranger);

namespace {

using namespace pond;
using namespace std::chrono_literals;
using Arguments = std::vector<std::string>;

void require(const weft::Cluster& cluster, bool holds, std::string_view what) {
  if (!holds) cluster.fail(what);
}

void print_state(weft::Cluster& cluster, std::string_view words) {
  const std::uint64_t digest = cluster.digest();
  if (cluster.rank() == 0) std::cout << words << "\nstate " << std::hex << digest << '\n';
}

/// run TICKS [threads] [timed] [load FOLDER] [save FOLDER]
void run(const Arguments& arguments) {
  const auto find = [&](const char* word) { return std::ranges::find(arguments, word); };
  const auto has = [&](const char* word) { return find(word) != arguments.end(); };
  weft::World world({.seed = 3});
  declare(world);
  weft::ThreadPool pool(has("threads") ? 2 : 1);
  weft::Cluster cluster(world, axis(),
                        {has("timed") ? weft::Balance::time : weft::Balance::entities, 5});
  if (has("load")) {
    cluster.load(find("load")[1]);
  } else {
    stock(world);
    cluster.divide();
  }
  const Rules rules;
  for (int tick = std::stoi(arguments[1]); tick > 0; --tick) cluster.run(rules, pool);
  if (has("save")) cluster.save(find("save")[1]);
  world.validate();
  const Census& census = world.resource<Census>();
  print_state(cluster, std::string("deaths ") + std::to_string(census.deaths) + ", births " +
                           std::to_string(census.births) + ", letters " +
                           std::to_string(census.letters) + ", migrations " +
                           std::to_string(cluster.stats().migrations) + ", ghosts " +
                           std::to_string(cluster.stats().ghosts));
}

struct Drift {
  void each(Position& p, const Speed& speed) const { p.x += speed.x; }
};

struct Tally {
  int met = 0;

  using Effect = int;
  static Tally apply(Tally tally, std::span<const int> more) {
    return {tally.met + static_cast<int>(more.size())};
  }
};
WEFT_REFLECT(Tally, met);

struct Meet {
  void each(Entity self, const Position& p, Res<const Grid> grid, weft::Effects<Tally> tallies,
            weft::Out<Births> pairs, weft::Out<Died> local) const {
    local.emit({self});
    grid->each_partner(self, {p.x, p.y}, reach, [&](const Grid::Entry& other) {
      tallies.send(self, 1);
      tallies.send(other.entity, 1);
      pairs.emit({1});
    });
  }
};

/// Rules that depend on no id and no order give what they do in one plain world.
void compare_with_plain() {
  weft::World plain;
  weft::World world;
  for (weft::World* each : {&plain, &world}) {
    weft::Random random(2);
    for (int i = 0; i < 600; ++i) {
      each->spawn(Position{random.uniform(0.0F, 60.0F), static_cast<float>(i) / 64},
                  Speed{random.uniform(-1.0F, 1.0F), 0}, Tally{});
    }
  }
  weft::Cluster cluster(world, axis());
  cluster.keep_local<Died>();
  cluster.divide();
  const weft::Schedule<Drift, weft::RebuildGrid<Fish>, Meet> rules;
  for (int tick = 0; tick < 40; ++tick) {
    rules.run(plain);
    cluster.run(rules);
    require(cluster, world.last_events<Births>()[0].count == plain.last_events<Births>()[0].count,
            "the pairs differ");
    require(cluster, world.last_events<Died>().size() == world.count<Tally>(),
            "an event has strayed");
  }
  std::map<float, int> expected;
  plain.each([&](const Position& p, const Tally& tally) { expected[p.y] = tally.met; });
  world.each([&](const Position& p, const Tally& tally) {
    require(cluster, tally.met == expected.at(p.y), "a tally differs");
  });
  require(cluster, cluster.size() == 600 && world.count<Tally>() < 300, "it is not divided");
  print_state(cluster, "as with no cluster");
}

/// One rank spawns them all, and they drift far from where they began.
void balance() {
  weft::World world;
  declare(world);
  weft::Cluster cluster(world, axis(), {.balance_every = 4});
  for (int i = 0; cluster.rank() == 1 && i < 8000; ++i) {
    world.spawn(Position{static_cast<float>(i * i) / 1e6F, 0}, Speed{3, 0});
  }
  const weft::Schedule<Drift> rules;
  for (int tick = 0; tick <= 40; ++tick) cluster.run(rules);
  require(cluster, cluster.borders().size() == 3 && cluster.borders()[0] > 120,
          "the borders stayed");
  require(cluster, world.count<Speed>() > 1800 && world.count<Speed>() < 2200,
          "the load is uneven");
  require(cluster, cluster.size() == 8000, "some are lost");
  print_state(cluster, "balanced");
}

struct Spill {
  void start() const {
    if (armed) throw std::runtime_error("out of tea");
  }
  static inline bool armed = false;
};
struct Welcome {
  void each(weft::Added<Speed> /*new*/) const {}
};
struct Unlisted {};

void fail(const std::string& how) {
  weft::World world;
  declare(world);
  how == "late" ? static_cast<void>(world.spawn(Position{})) : stock(world);
  weft::Cluster cluster(world, axis(), {.timeout = how == "sleeps" ? 3s : 100s});
  const auto odd_one = [&](const char* way) { return cluster.rank() == 1 && how == way; };
  if (odd_one("divide")) world.spawn();
  if (how == "late") static_cast<void>(cluster.size());
  cluster.divide();
  Spill::armed = odd_one("in_system");
  if (odd_one("outside")) throw std::runtime_error("out of tea");
  if (odd_one("leaves")) return;
  if (odd_one("exits")) std::exit(3);
  if (odd_one("sleeps")) std::this_thread::sleep_for(100s);
  if (odd_one("killed")) std::raise(SIGKILL);
  if (odd_one("resource")) world.resource<Census>().fish = 1;
  if (odd_one("calls")) print_state(cluster, "alone");
  if (odd_one("unknown")) world.spawn(Position{}, Stranger{});
  if (odd_one("unreflected")) world.spawn(Unlisted{});
  if (how == "added") cluster.run(weft::Schedule<Welcome>());
  if (how == "parent") world.set_parent(world.spawn(), world.spawn());
  cluster.run(weft::Schedule<Spill, Drift>());
  print_state(cluster, "no failure");
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const Arguments arguments(argv + 1, argv + argc);
    if (arguments.at(0) == "run") run(arguments);
    if (arguments[0] == "plain") compare_with_plain();
    if (arguments[0] == "balance") balance();
    if (arguments[0] == "fail") fail(arguments.at(1));
  } catch (const std::exception& error) {
    std::cerr << "caught: " << error.what() << '\n';
    return 1;
  }
}
