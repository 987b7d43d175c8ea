/* Types, entities, queries, snapshots and saves. */
#include <stdio.h>
#include <string.h>

#include "check.h"

static void entities_have_components(Game* game) {
  weft_world* world = game->world;
  const weft_entity ship = spawn_mover(game, 7);
  Health health = {0, true};
  OK(weft_add(world, ship, (weft_value[]){{game->health, NULL}, {game->frozen, NULL}}, 2));
  OK(weft_get(world, ship, game->health, &health));
  CHECK(health.hp == 100 && !health.poisoned && weft_has(world, ship, game->frozen));
  OK(weft_set(world, ship, game->position, &(Position){3, 4}));
  CHECK(position_of(game, ship).y == 4);
  OK(weft_remove(world, ship, game->health));
  FAILS(weft_get(world, ship, game->health, &health), WEFT_ABSENT, "has no Health");
  FAILS(weft_set(world, ship, game->health, &health), WEFT_ABSENT, "has no Health");

  const weft_entity turret = spawn_mover(game, 1);
  OK(weft_set_parent(world, turret, ship));
  CHECK(weft_parent(world, turret) == ship);
  FAILS(weft_set_parent(world, ship, turret), WEFT_MISUSE, "ancestor");
  OK(weft_destroy(world, ship));
  CHECK(!weft_alive(world, turret) && weft_size(world) == 0);
  FAILS(weft_destroy(world, ship), WEFT_ABSENT, "not alive");
  FAILS(weft_add(world, ~(weft_entity)0, NULL, 0), WEFT_ABSENT, "not alive");
}

static void bad_layouts_are_refused(Game* game) {
  const struct {
    weft_field second;
    size_t size;
    const char* words;
  } cases[] = {{{"b", WEFT_F32, 0, 0}, 8, "Pair.b overlaps a"},
               {{"a", WEFT_F32, 4, 0}, 8, "listed twice"},
               {{"b", WEFT_F32, 4, 2}, 8, "does not lie within"},
               {{"b", WEFT_U8, SIZE_MAX, 0}, 8, "does not lie within"},
               {{"b", WEFT_U64, 8, SIZE_MAX / 8 + 2}, 16, "does not lie within"},
               {{"b", WEFT_F32, 6, 0}, 12, "not aligned"},
               {{"b", (weft_kind)99, 4, 0}, 8, "unknown"},
               {{"b c", WEFT_F32, 4, 0}, 8, "ASCII"},
               {{"b", WEFT_TEXT, 4, 4}, 8, "is text"},
               {{NULL, WEFT_F32, 4, 0}, 8, "null"}};
  const weft_type* type = NULL;
  for (size_t i = 0; i < WEFT_COUNT_OF(cases); ++i) {
    const weft_field fields[] = {{"a", WEFT_F32, 0, 0}, cases[i].second};
    const weft_layout layout = {"Pair", cases[i].size, fields, 2, NULL, false};
    FAILS(weft_define(game->world, &layout, &type), WEFT_MISUSE, cases[i].words);
  }
  FAILS(weft_find_type(game->world, "Pair", &type), WEFT_ABSENT, "Pair");

  const weft_field x = {"x", WEFT_F32, 0, 0};
  const weft_layout part = {"Position", 4, &x, 1, NULL, false};
  FAILS(weft_define(game->world, &part, &type), WEFT_MISUSE, "more fields");
  OK(weft_use(game->world, &part, &type));
  const weft_entity ship = spawn_mover(game, 1);
  OK(weft_set(game->world, ship, game->position, &(Position){1, 2}));
  OK(weft_set(game->world, ship, type, &(float){5}));
  CHECK(position_of(game, ship).x == 5 && position_of(game, ship).y == 2);
  OK(weft_define(game->world, weft_type_layout(game->position), &type));
  CHECK(type == game->position);
}

static void nulls_and_limits_are_errors(Game* game) {
  FAILS(weft_spawn(NULL, NULL, 0, NULL), WEFT_MISUSE, "the world is null");
  FAILS(weft_spawn(game->world, NULL, 1, NULL), WEFT_MISUSE, "null");
  FAILS(weft_spawn(game->world, &(weft_value){NULL, NULL}, 1, NULL), WEFT_MISUSE, "type is null");
  const weft_value twice[] = {{game->position, NULL}, {game->position, NULL}};
  FAILS(weft_spawn(game->world, twice, 2, NULL), WEFT_MISUSE, "Position");
  FAILS(weft_each(game->world, NULL, 0, NULL, NULL), WEFT_MISUSE, "callback is null");
  FAILS(weft_get(game->world, spawn_mover(game, 1), game->position, NULL), WEFT_MISUSE, "null");
  CHECK(weft_size(NULL) == 0 && !weft_alive(NULL, 1) && weft_size(game->world) == 1);

  weft_world* small = NULL;
  OK(weft_world_new(&(weft_world_options){0, 1}, &small));
  OK(weft_spawn(small, &(weft_value){game->position, NULL}, 1, NULL));
  FAILS(weft_spawn(small, NULL, 0, NULL), WEFT_LIMIT, "max_entities");
  OK(weft_world_free(small));
}

static weft_status heal_and_move(const weft_page* page, void* user) {
  Position* positions = page->columns[0];
  const Position* velocities = page->columns[1];
  Health* healths = page->columns[2];
  CHECK(page->counts[0] == page->rows && page->rows <= 4096);
  for (size_t row = 0; row < page->rows; ++row) {
    positions[row].y += velocities[row].y;
    if (healths != NULL) healths[row].hp += 1;
  }
  *(size_t*)user += page->rows;
  return WEFT_OK;
}

static void queries_yield_whole_columns(Game* game) {
  enum { count = 9000 };
  static weft_entity all[count];
  for (int i = 0; i < count; ++i) {
    all[i] = spawn_mover(game, i);
    if (i % 3 == 0) OK(weft_remove(game->world, all[i], game->health));
    if (i % 10 == 0) OK(weft_add(game->world, all[i], &(weft_value){game->frozen, NULL}, 1));
  }
  weft_snapshot* before = NULL;
  OK(weft_snapshot_new(game->world, &before));
  const weft_term terms[] = {{WEFT_WRITE, game->position},
                             {WEFT_READ, game->velocity},
                             {WEFT_MAYBE_WRITE, game->health},
                             {WEFT_WITHOUT, game->frozen}};
  size_t visited = 0, counted = 0;
  OK(weft_each(game->world, terms, 4, heal_and_move, &visited));
  OK(weft_count(game->world, terms, 4, &counted));
  CHECK(visited == 8100 && counted == visited);
  for (int i = 0; i < count; ++i) {
    Position old = {0, 0};
    Health health = {0, false};
    CHECK(position_of(game, all[i]).y == (i % 10 == 0 ? 0 : 2));
    OK(weft_snapshot_get(before, all[i], game->position, &old));
    CHECK(old.y == 0);
    if (i % 3 == 0) continue;
    OK(weft_get(game->world, all[i], game->health, &health));
    CHECK(health.hp == i + (i % 10 != 0));
  }
  FAILS(weft_snapshot_each(before, terms, 4, heal_and_move, &visited), WEFT_MISUSE, "only be read");
  weft_snapshot_free(before);
}

static weft_status try_what_a_pass_forbids(const weft_page* page, void* user) {
  Game* game = user;
  weft_snapshot* snapshot = NULL;
  FAILS(weft_spawn(game->world, NULL, 0, NULL), WEFT_MISUSE, "pass");
  FAILS(weft_snapshot_new(game->world, &snapshot), WEFT_MISUSE, "pass");
  FAILS(weft_world_free(game->world), WEFT_MISUSE, "weft_world_free");
  FAILS(weft_page_emit(page, game->frozen, NULL), WEFT_MISUSE, "WEFT_EMIT for Frozen");
  OK(weft_page_destroy(page, page->entities[0]));
  return page->rows == 1 ? WEFT_STOP : weft_fail("too many");
}

static void callbacks_stop_and_fail(Game* game) {
  const weft_term terms[] = {{WEFT_READ, game->health}, {WEFT_COMMANDS, NULL}};
  spawn_mover(game, 1);
  OK(weft_each(game->world, terms, 2, try_what_a_pass_forbids, game));
  CHECK(weft_size(game->world) == 0);
  spawn_mover(game, 1);
  spawn_mover(game, 2);
  FAILS(weft_each(game->world, terms, 2, try_what_a_pass_forbids, game), WEFT_FAILED, "too many");
  CHECK(weft_size(game->world) == 2);
  const weft_term changed = {WEFT_CHANGED, game->health};
  FAILS(weft_each(game->world, &changed, 1, heal_and_move, NULL), WEFT_MISUSE, "only in a system");
}

static void snapshots_rewind_and_fork(Game* game) {
  const weft_entity ship = spawn_mover(game, 1);
  OK(weft_set_resource(game->world, game->health, NULL));
  const uint64_t hash = hash_of(game->world);
  weft_snapshot* before = NULL;
  OK(weft_snapshot_new(game->world, &before));
  const weft_entity next = spawn_mover(game, 2);
  OK(weft_destroy(game->world, ship));
  OK(weft_remove_resource(game->world, game->health));
  FAILS(weft_get_resource(game->world, game->health, &(Health){0, 0}), WEFT_ABSENT, "Health");
  OK(weft_restore(game->world, before));
  CHECK(hash_of(game->world) == hash && spawn_mover(game, 2) == next);

  OK(weft_world_free(game->world));
  OK(weft_fork(before, &game->world));
  weft_snapshot_free(before);
  CHECK(hash_of(game->world) == hash && position_of(game, ship).x == 1);
}

static void saves_load(Game* game) {
  const char* const path = "c é.weft";
  const weft_entity ship = spawn_mover(game, 5);
  const uint64_t hash = hash_of(game->world);
  weft_snapshot* snapshot = NULL;
  weft_bytes bytes, json, unknown;
  OK(weft_snapshot_new(game->world, &snapshot));
  OK(weft_save(snapshot, path));
  OK(weft_to_bytes(snapshot, &bytes));
  OK(weft_to_json(snapshot, &json));
  FAILS(weft_save(snapshot, "no/such/folder"), WEFT_FILE, "no/such");
  weft_snapshot_free(snapshot);
  for (int form = 0; form < 3; ++form) {
    OK(weft_destroy(game->world, ship));
    OK(form == 0   ? weft_load(game->world, path, NULL)
       : form == 1 ? weft_load_bytes(game->world, bytes.data, bytes.size, NULL)
                   : weft_load_json(game->world, json.data, json.size, NULL));
    CHECK(hash_of(game->world) == hash);
  }
  bytes.data[bytes.size / 2] ^= 1;
  CHECK(weft_load_bytes(game->world, bytes.data, bytes.size, NULL) == WEFT_CORRUPT);
  CHECK(hash_of(game->world) == hash);

  /* A later version has one type, whose fields have changed. */
  const weft_field fields[] = {{"armour", WEFT_I64, 0, 0}, {"hp", WEFT_I64, 8, 0}};
  int64_t health[2] = {3, 0};
  const weft_type* type = NULL;
  weft_world* later = NULL;
  OK(weft_world_new(NULL, &later));
  OK(weft_define(later, &(weft_layout){"Health", 16, fields, 2, health, false}, &type));
  CHECK(weft_load(later, path, NULL) != WEFT_OK && strstr(weft_error_message(), "Position"));
  OK(weft_load(later, path, &(weft_load_options){true, &unknown}));
  CHECK(strstr(unknown.data, "Health.poisoned\n") && strstr(unknown.data, "Velocity\n"));
  health[0] = 0;
  OK(weft_get(later, ship, type, health));
  CHECK(health[0] == 3 && health[1] == 5);
  OK(weft_world_free(later));
  weft_bytes_free(&bytes);
  weft_bytes_free(&json);
  weft_bytes_free(&unknown);
  CHECK(remove(path) == 0);
}

void test_worlds(void) {
  RUN(entities_have_components);
  RUN(bad_layouts_are_refused);
  RUN(nulls_and_limits_are_errors);
  RUN(queries_yield_whole_columns);
  RUN(callbacks_stop_and_fail);
  RUN(snapshots_rewind_and_fork);
  RUN(saves_load);
}
