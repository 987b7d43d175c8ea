#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"

void check(bool holds, const char* text, const char* file, int line) {
  if (holds) return;
  fprintf(stderr, "%s:%d: failed: %s\nlast error: %s\n", file, line, text, weft_error_message());
  _Exit(EXIT_FAILURE);
}

bool fails_with(weft_status status, weft_status expected, const char* words) {
  return status == expected && strstr(weft_error_message(), words) != NULL;
}

static Game new_game(bool sparse) {
  static const weft_field xy[] = {WEFT_MEMBER(Position, x, WEFT_F32),
                                  WEFT_MEMBER(Position, y, WEFT_F32)};
  static const weft_field vitals[] = {WEFT_MEMBER(Health, hp, WEFT_I32),
                                      WEFT_MEMBER(Health, poisoned, WEFT_BOOL)};
  static const Health full = {100, false};
  Game game;
  OK(weft_world_new(NULL, &game.world));
  OK(weft_schedule_new(sparse ? 1 : 3, &game.schedule));
  weft_layout layout = WEFT_LAYOUT(Position, xy);
  OK(weft_define(game.world, &layout, &game.position));
  layout.name = "Velocity";
  OK(weft_define(game.world, &layout, &game.velocity));
  layout = (weft_layout){"Health", sizeof(Health), vitals, 2, &full, sparse};
  OK(weft_define(game.world, &layout, &game.health));
  OK(weft_define(game.world, &(weft_layout)WEFT_TAG_LAYOUT(Frozen), &game.frozen));
  return game;
}

void run_test(const char* name, void (*test)(Game*)) {
  for (int sparse = 0; sparse < 2; ++sparse) {
    fprintf(stderr, "%s%s\n", name, sparse ? ", sparse" : "");
    Game game = new_game(sparse);
    test(&game);
    OK(weft_validate(game.world));
    OK(weft_world_free(game.world));
    OK(weft_schedule_free(game.schedule));
  }
}

weft_entity spawn_mover(Game* game, int number) {
  const weft_value values[] = {{game->position, &(Position){(float)number, 0}},
                               {game->velocity, &(Position){1, 2}},
                               {game->health, &(Health){number, false}}};
  weft_entity entity = 0;
  OK(weft_spawn(game->world, values, 3, &entity));
  return entity;
}

Position position_of(const Game* game, weft_entity entity) {
  Position position = {0, 0};
  OK(weft_get(game->world, entity, game->position, &position));
  return position;
}

uint64_t hash_of(weft_world* world) {
  weft_snapshot* snapshot = NULL;
  uint64_t hash = 0;
  OK(weft_snapshot_new(world, &snapshot));
  OK(weft_hash(snapshot, &hash));
  weft_snapshot_free(snapshot);
  return hash;
}

int main(void) {
  test_worlds();
  test_schedules();
  return EXIT_SUCCESS;
}
