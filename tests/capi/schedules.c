/* Systems, their order, events and commands. */
#include <string.h>

#include "check.h"

#define NAMES(...) ((const char* const[]){__VA_ARGS__, NULL})

static void tick(Game* game) { OK(weft_schedule_run(game->schedule, game->world)); }

static char trace[32];

static weft_status note(const weft_page* page, void* letter) {
  CHECK(page->rows == 0);
  trace[strlen(trace)] = *(const char*)letter;
  return WEFT_OK;
}

static bool runs(Game* game, const char* expected) {
  for (size_t i = 0; i < sizeof(trace); ++i) trace[i] = '\0';
  tick(game);
  return strcmp(trace, expected) == 0;
}

static void systems_run_in_order(Game* game) {
  const weft_system systems[] = {
      {.name = "a", .callback = note, .user = "a", .after = NAMES("b", "absent")},
      {.name = "b", .callback = note, .user = "b", .every = 2},
      {.name = "c", .callback = note, .user = "c", .needs = NAMES("b"), .before = NAMES("a")}};
  for (size_t i = 0; i < 3; ++i) OK(weft_schedule_add(game->schedule, &systems[i]));
  CHECK(runs(game, "bca") && runs(game, "a"));
  FAILS(weft_schedule_add(game->schedule, &systems[0]), WEFT_MISUSE, "named a already");
  const weft_system loop = {
      .name = "d", .callback = note, .after = NAMES("a"), .before = NAMES("b")};
  FAILS(weft_schedule_add(game->schedule, &loop), WEFT_MISUSE, "cycle");
  OK(weft_schedule_enable(game->schedule, game->world, "a", false));
  CHECK(runs(game, "bc") && runs(game, ""));
  OK(weft_schedule_enable(game->schedule, game->world, "a", true));
  OK(weft_schedule_remove(game->schedule, "b"));
  CHECK(runs(game, "a") && weft_tick_count(game->world) == 5);
  FAILS(weft_schedule_remove(game->schedule, "b"), WEFT_ABSENT, "named b");
}

/* Each of the dead is an event, and leaves a frozen corpse where it stood. */
static weft_status wound(const weft_page* page, void* user) {
  const Game* game = user;
  Health* healths = page->columns[0];
  for (size_t row = 0; row < page->rows; ++row) {
    if (--healths[row].hp > 0) continue;
    Position place = {0, 0};
    bool found = false;
    OK(weft_page_lookup(page, page->entities[row], game->position, &place, &found));
    CHECK(found);
    OK(weft_page_emit(page, game->velocity, &place));
    OK(weft_page_spawn(page, (weft_value[]){{game->position, &place}, {game->frozen, NULL}}, 2));
    OK(weft_page_destroy(page, page->entities[row]));
  }
  return WEFT_OK;
}

static weft_status count_deaths(const weft_page* page, void* user) {
  (void)user;
  ((Health*)page->columns[1])->hp += (int32_t)page->counts[0];
  return WEFT_OK;
}

static void add_war(Game* game, weft_schedule* schedule) {
  const weft_term counting[] = {{WEFT_EVENTS, game->velocity}, {WEFT_WRITE_RESOURCE, game->health}};
  const weft_term wounding[] = {{WEFT_WRITE, game->health},
                                {WEFT_LOOKUP, game->position},
                                {WEFT_EMIT, game->velocity},
                                {WEFT_COMMANDS, NULL}};
  OK(weft_schedule_add(schedule, &(weft_system){"count", counting, 2, .callback = count_deaths}));
  OK(weft_schedule_add(schedule,
                       &(weft_system){"wound", wounding, 4, wound, game, .any_thread = true}));
}

static void events_and_commands_keep_row_order_on_any_threads(Game* game) {
  enum { count = 40000 };
  for (int i = 0; i < count; ++i) {
    const weft_entity entity = spawn_mover(game, i);
    OK(weft_set(game->world, entity, game->health, &(Health){1 + i % 4, false}));
  }
  add_war(game, game->schedule);
  weft_snapshot* start = NULL;
  OK(weft_snapshot_new(game->world, &start));
  FAILS(weft_schedule_run(game->schedule, game->world), WEFT_ABSENT, "Health");
  OK(weft_restore(game->world, start));
  weft_snapshot_free(start);

  OK(weft_set_resource(game->world, game->health, &(Health){0, false}));
  OK(weft_emit(game->world, game->velocity, &(Position){-1, 0}));
  OK(weft_snapshot_new(game->world, &start));
  tick(game);
  Position first[3];
  Health deaths = {0, false};
  size_t events = 0, corpses = 0;
  OK(weft_last_events(game->world, game->velocity, first, 3, &events));
  CHECK(events == count / 4 + 1 && first[0].x == -1 && first[1].x == 0 && first[2].x == 4);
  tick(game);
  OK(weft_get_resource(game->world, game->health, &deaths));
  OK(weft_count(game->world, &(weft_term){WEFT_WITH, game->frozen}, 1, &corpses));
  CHECK(deaths.hp == count / 2 + 1 && corpses == count / 2);

  const uint64_t hash = hash_of(game->world);
  OK(weft_schedule_free(game->schedule));
  OK(weft_schedule_new(2, &game->schedule));
  add_war(game, game->schedule);
  OK(weft_restore(game->world, start));
  weft_snapshot_free(start);
  tick(game);
  tick(game);
  CHECK(hash_of(game->world) == hash);

  weft_bytes text;
  OK(weft_schedule_explain(game->schedule, &text));
  CHECK(strstr(text.data, "1. wound: writes Health") != NULL);
  weft_bytes_free(&text);
}

static weft_status count_rows(const weft_page* page, void* rows) {
  *(size_t*)rows += page->rows;
  return WEFT_OK;
}

static void change_filters_see_each_change_once(Game* game) {
  size_t rows = 0;
  const weft_term changed = {WEFT_CHANGED, game->health};
  OK(weft_schedule_add(game->schedule,
                       &(weft_system){"watch", &changed, 1, count_rows, .user = &rows}));
  const weft_entity ship = spawn_mover(game, 1);
  spawn_mover(game, 2);
  tick(game);
  tick(game);
  CHECK(rows == 2);
  OK(weft_set(game->world, ship, game->health, &(Health){9, true}));
  tick(game);
  CHECK(rows == 3);
}

static weft_status use_the_world(const weft_page* page, void* user) {
  Game* game = user;
  OK(weft_spawn(page->world, &(weft_value){game->frozen, NULL}, 1, NULL));
  FAILS(weft_schedule_remove(game->schedule, "god"), WEFT_MISUSE, "between ticks");
  FAILS(weft_schedule_free(game->schedule), WEFT_MISUSE, "between ticks");
  FAILS(weft_world_free(page->world), WEFT_MISUSE, "page's world");
  CHECK(weft_schedule_run(game->schedule, page->world) == WEFT_MISUSE);
  return page->tick == 0 ? WEFT_OK : weft_fail("enough");
}

static void a_system_may_take_the_world_and_fail(Game* game) {
  const weft_term terms[] = {{WEFT_WORLD, NULL}, {WEFT_READ, game->health}};
  weft_system god = {"god", terms, 2, use_the_world, .user = game};
  FAILS(weft_schedule_add(game->schedule, &god), WEFT_MISUSE, "no rows");
  god.term_count = 1;
  OK(weft_schedule_add(game->schedule, &god));
  tick(game);
  CHECK(weft_size(game->world) == 1);
  FAILS(weft_schedule_run(game->schedule, game->world), WEFT_FAILED, "system god failed: enough");
}

void test_schedules(void) {
  RUN(systems_run_in_order);
  RUN(events_and_commands_keep_row_order_on_any_threads);
  RUN(change_filters_see_each_change_once);
  RUN(a_system_may_take_the_world_and_fail);
}
