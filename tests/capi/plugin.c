/* Gives its host's ships a component of its own, and a system that uses both. */
#include <weft/weft.h>

typedef struct Ship {
  int32_t fuel;
} Ship;
typedef struct Leak {
  int32_t rate;
} Leak;

static weft_status drain(const weft_page* page, void* user) {
  (void)user;
  Ship* ships = page->columns[0];
  const Leak* leaks = page->columns[1];
  for (size_t row = 0; row < page->rows; ++row) ships[row].fuel -= leaks[row].rate;
  return WEFT_OK;
}

__attribute__((visibility("default"))) bool start(weft_world* world, weft_schedule* schedule,
                                                  weft_entity holed) {
  static const weft_field ship_fields[] = {WEFT_MEMBER(Ship, fuel, WEFT_I32)};
  static const weft_field leak_fields[] = {WEFT_MEMBER(Leak, rate, WEFT_I32)};
  weft_term terms[] = {{WEFT_WRITE, NULL}, {WEFT_READ, NULL}};
  const weft_system system = {"drain", terms, 2, drain,
                              .before = (const char* const[]){"Refuel", NULL}};
  return weft_use(world, &(weft_layout)WEFT_LAYOUT(Ship, ship_fields), &terms[0].type) == WEFT_OK &&
         weft_define(world, &(weft_layout)WEFT_LAYOUT(Leak, leak_fields), &terms[1].type) ==
             WEFT_OK &&
         weft_add(world, holed, &(weft_value){terms[1].type, &(Leak){3}}, 1) == WEFT_OK &&
         weft_schedule_add(schedule, &system) == WEFT_OK;
}
