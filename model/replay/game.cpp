#include "game.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <sstream>
#include <string>

#include "support/shuffle.hpp"

namespace weft::test {
namespace {

Operation current_operation = Operation::sum;
std::map<int, Entity> entities;

using Words = std::vector<std::string>;

Words words_of(std::string_view text) {
  std::istringstream stream{std::string(text)};
  return {std::istream_iterator<std::string>(stream), {}};
}

template <class Function>
void with_component(const std::string& letter, int n, const Function& function) {
  if (letter == "A") function(A{n});
  if (letter == "B") function(B{n});
  if (letter == "C") function(C{n});
}

class Game {
 public:
  Game(const Program& program, const ScheduleOptions& options, Executor* executor)
      : program_(program), options_(options), executor_(executor) {
    entities.clear();
  }

  void act(const Words& deed) {
    const std::string& verb = deed[0];
    const auto number = [&](std::size_t place) { return std::stoi(deed[place]); };
    if (verb == "run") {
      program_.run(world_, options_, executor_);
    } else if (verb == "snapshot") {
      held_ = world_.snapshot();
      held_entities_ = entities;
    } else if (verb == "restore") {
      world_.restore(held_);
      entities = held_entities_;
    } else if (verb == "emit") {
      deed[1] == "Plain" ? world_.emit(Plain{number(2)}) : world_.emit(Combined{number(2)});
    } else if (verb == "spawn") {
      with_component(deed[1], number(2), [&](const auto& value) { world_.spawn(value); });
    } else if (verb == "destroy") {
      world_.destroy(named(number(1)));
    } else if (verb == "add") {
      with_component(deed[2], number(3),
                     [&](const auto& value) { world_.add(named(number(1)), value); });
    } else if (verb == "remove") {
      with_component(deed[2], 0, [&]<class T>(const T&) { world_.remove<T>(named(number(1))); });
    } else {
      std::ranges::find(program_.systems, deed[1], &SystemHandle::name)
          ->order(world_, verb == "switch" ? deed[2] : verb);
    }
    world_.validate();
  }

  /// An entity that is new takes the id of the model's row in its place, unless another has that.
  [[nodiscard]] std::string portray(const Words& expected) const {
    std::ostringstream text;
    text << "tick " << world_.tick_count();
    auto bar = expected.begin();
    world_.each([&](Entity entity, const A* a, const B* b, const C* c) {
      bar = std::find(bar, expected.end(), "|");
      const bool has_row = bar != expected.end() && *++bar != "states" && *bar != "events";
      if (has_row && id_of(entity) < 0) entities.emplace(std::stoi(*bar), entity);
      text << " | " << id_of(entity);
      if (a != nullptr) text << " A " << a->n;
      if (b != nullptr) text << " B " << b->n;
      if (c != nullptr) text << " C " << c->n;
    });
    text << " | states";
    for (const SystemHandle& system : program_.systems) text << ' ' << system.state(world_);
    text << " | events";
    for (const Plain& event : world_.last_events<Plain>()) text << " Plain " << event.n;
    for (const Combined& event : world_.last_events<Combined>()) text << " Combined " << event.n;
    return text.str();
  }

 private:
  static int id_of(Entity entity) {
    const auto found =
        std::ranges::find_if(entities, [&](auto one) { return one.second == entity; });
    return found != entities.end() ? found->first : -1;
  }

  const Program& program_;
  ScheduleOptions options_;
  Executor* executor_;
  World world_;
  Snapshot held_;
  std::map<int, Entity> held_entities_;
};

void play(Game game, std::span<const Step> steps, const char* how) {
  for (std::size_t number = 0; const Step& step : steps) {
    game.act(words_of(step.deed));
    ASSERT_EQ(game.portray(words_of(step.expected)), step.expected)
        << how << ", after step " << number << ": " << step.deed;
    ++number;
  }
}

}  // namespace

int fold(int a, int b) {
  return (current_operation == Operation::sum ? a + b : 5 * a + b + 1) % 97;
}

Entity named(int id) { return entities.at(id); }

void replay(const Program& program, std::span<const Step> steps) {
  current_operation = program.operation;
  ShuffledExecutor shuffled(1);
  ThreadPool pool(3);
  play({program, {}, nullptr}, steps, "on one thread");
  play({program, {.fuse = false}, nullptr}, steps, "unfused");
  play({program, {}, &shuffled}, steps, "with shuffled tasks");
  play({program, {}, &pool}, steps, "on three threads");
}

}  // namespace weft::test
