/* What the tests in C share. */
#ifndef WEFT_TEST_CHECK_H
#define WEFT_TEST_CHECK_H

#include <weft/weft.h>

typedef struct Position {
  float x, y;
} Position;
typedef struct Health {
  int32_t hp;
  bool poisoned;
} Health;

/* A new world and schedule for each test. Health is sparse in every other run. */
typedef struct Game {
  weft_world* world;
  weft_schedule* schedule;
  const weft_type *position, *velocity, *health, *frozen;
} Game;

void run_test(const char* name, void (*test)(Game*));
void check(bool holds, const char* text, const char* file, int line);
bool fails_with(weft_status status, weft_status expected, const char* words);

#define RUN(test) run_test(#test, test)
#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == WEFT_OK)
#define FAILS(call, status, words) CHECK(fails_with(call, status, words))

/* Spawns one with a position of {number, 0}, a velocity of {1, 2}, and `number` hit points. */
weft_entity spawn_mover(Game* game, int number);
Position position_of(const Game* game, weft_entity entity);
uint64_t hash_of(weft_world* world);

void test_worlds(void);
void test_schedules(void);

#endif
