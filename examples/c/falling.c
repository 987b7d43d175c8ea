/* A component, a system and a rollback, in C. */
#include <stdio.h>
#include <stdlib.h>
#include <weft/weft.h>

typedef struct Body {
  float height, speed;
} Body;

static void check(weft_status status) {
  if (status == WEFT_OK) return;
  fprintf(stderr, "%s\n", weft_error_message());
  exit(EXIT_FAILURE);
}

static weft_status fall(const weft_page* page, void* user) {
  const float* gravity = user;
  Body* bodies = page->columns[0];
  for (size_t row = 0; row < page->rows; ++row) {
    bodies[row].speed += *gravity;
    bodies[row].height -= bodies[row].speed;
  }
  return WEFT_OK;
}

int main(void) {
  static const weft_field fields[] = {WEFT_MEMBER(Body, height, WEFT_F32),
                                      WEFT_MEMBER(Body, speed, WEFT_F32)};
  weft_world* world;
  const weft_type* body;
  weft_entity apple;
  check(weft_world_new(NULL, &world));
  check(weft_define(world, &(weft_layout)WEFT_LAYOUT(Body, fields), &body));
  check(weft_spawn(world, &(weft_value){body, &(Body){10, 0}}, 1, &apple));

  float gravity = 2;
  const weft_term terms[] = {{WEFT_WRITE, body}};
  const weft_system system = {"fall", terms, 1, fall, .user = &gravity};
  weft_schedule* schedule;
  check(weft_schedule_new(1, &schedule));
  check(weft_schedule_add(schedule, &system));

  weft_snapshot* before;
  Body fallen, restored;
  check(weft_snapshot_new(world, &before));
  check(weft_schedule_run(schedule, world));
  check(weft_get(world, apple, body, &fallen));
  check(weft_restore(world, before));
  check(weft_get(world, apple, body, &restored));
  printf("fell to %g, and is back at %g\n", fallen.height, restored.height);

  weft_snapshot_free(before);
  check(weft_schedule_free(schedule));
  check(weft_world_free(world));
  return fallen.height == 8 && restored.height == 10 ? EXIT_SUCCESS : EXIT_FAILURE;
}
