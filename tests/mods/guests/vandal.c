/* Makes every kind of change that it may, and then does the deed that it is told to. */
#include <weft/guest.h>

#include "deeds.h"

typedef struct Order {
  uint32_t deed, amount;
} Order;
typedef struct Position {
  float x, y;
} Position;
typedef struct Crate {
  uint8_t open, lid;
  char label[14];
} Crate;
typedef struct Number {
  int32_t value;
} Number;

static weft_type order_type, position, velocity, crate, score, ping, secret;
static volatile uint32_t turns;
static char bytes[1 << 16];
static char* volatile heap = bytes;

static Order order(void) {
  Order given = {0, 0};
  weft_get_resource(order_type, &given);
  return given;
}

static void meddle(const weft_page* page) {
  Position* positions = page->columns[0];
  Position* velocities = page->columns[1];
  Crate* crates = page->columns[2];
  for (size_t row = 0; row < page->rows; ++row) positions[row].x += 1;
  if (crates == NULL) return;
  crates[0].label[0] += 1;
  const uint32_t deed = order().deed;
  if (deed == deed_nan) positions[0].y = __builtin_nanf("");
  if (deed == deed_bad_bool) crates[0].open = 2;
  if (deed == deed_bad_enum) crates[0].lid = 7;
  if (deed == deed_break_rule) positions[0].y = -1;
  if (deed == deed_scribble) velocities[0].x = 99;
}

static uint32_t descend(uint32_t levels) {
  if (levels == 0) return 0;
  const uint32_t below = descend(levels - 1);
  return below + turns;
}

static void act(const weft_page* page) {
  (void)page;
  Number number = {(int32_t)++turns};
  weft_set_resource(score, &number);
  weft_emit(ping, &number);
  const Order given = order();
  const uint32_t amount = given.amount;
  const weft_value at_nan = {position, &(Position){__builtin_inff(), 0}};
  for (uint32_t i = 0; given.deed != deed_fill && i < amount; ++i) {
    if (given.deed == deed_spin) turns = turns + 1;
    if (given.deed == deed_spawn) weft_spawn(&(weft_value){position, NULL}, 1);
    if (given.deed == deed_request) weft_get_resource(score, &number);
    if (given.deed == deed_log) weft_log("hello\n\033[31m");
  }
  switch (given.deed) {
    case deed_fill:
      __builtin_memset(heap, 1, amount); /* NOLINT(*.insecureAPI.*) */
      break;
    case deed_grow:
      *(volatile char*)(__builtin_wasm_memory_grow(0, amount) << 16) = 1;
      break;
    case deed_recurse:
      turns = descend(amount);
      break;
    case deed_trap:
      __builtin_trap();
    case deed_store_outside:
      *(volatile char*)0x7fffffff = 1;
      break;
    case deed_divide:
      turns = turns / amount;
      break;
    case deed_call_null:
      ((weft_callback)(uintptr_t)amount)(NULL);
      break;
    case deed_fail:
      weft_fail("out of tea");
      break;
    case deed_give_outside:
      weft_get_resource(score, (void*)((__builtin_wasm_memory_size(0) << 16) - 3));
      break;
    case deed_give_wrapping:
      weft_spawn((const weft_value*)0xfffffffc, 2);
      break;
    case deed_give_unknown_type:
      weft_get_resource(1000, &number);
      break;
    case deed_write_read_only:
      weft_set_resource(order_type, &given);
      break;
    case deed_read_hidden:
      weft_get_resource(secret, &number);
      break;
    case deed_destroy:
      weft_destroy((weft_entity)1 << 32);
      break;
    case deed_declare_late:
      weft_ask(WEFT_MAY_DESTROY);
      break;
    case deed_unknown_request:
      weft_request(19, 0, 0, 0, 0, 0);
      break;
    case deed_spawn_nan:
      weft_spawn(&at_nan, 1);
      break;
    default:
      break;
  }
}

static weft_type use_number(const char* name, unsigned permissions) {
  const weft_field value = WEFT_MEMBER(Number, value, WEFT_I32);
  return weft_use(&(weft_layout){name, sizeof(Number), &value, 1, NULL, false}, permissions);
}

WEFT_MOD(vandal) {
  const weft_field orders[] = {WEFT_MEMBER(Order, deed, WEFT_U32),
                               WEFT_MEMBER(Order, amount, WEFT_U32)};
  const weft_field xy[] = {WEFT_MEMBER(Position, x, WEFT_F32), WEFT_MEMBER(Position, y, WEFT_F32)};
  const weft_field crates[] = {WEFT_MEMBER(Crate, open, WEFT_BOOL),
                               WEFT_MEMBER(Crate, lid, WEFT_U8),
                               WEFT_ARRAY_MEMBER(Crate, label, WEFT_TEXT)};
  weft_ask(WEFT_MAY_SPAWN);
  order_type = weft_use(&(weft_layout)WEFT_LAYOUT(Order, orders), WEFT_MAY_READ);
  weft_layout pair = WEFT_LAYOUT(Position, xy);
  position = weft_use(&pair, WEFT_MAY_WRITE);
  pair.name = "Velocity";
  velocity = weft_use(&pair, WEFT_MAY_READ);
  crate = weft_use(&(weft_layout)WEFT_LAYOUT(Crate, crates), WEFT_MAY_WRITE);
  score = use_number("Score", WEFT_MAY_WRITE);
  ping = use_number("Ping", WEFT_MAY_EMIT);
  secret = use_number("Secret", WEFT_MAY_READ | WEFT_IF_GRANTED);

  const weft_term terms[] = {
      {WEFT_WRITE, position}, {WEFT_READ, velocity}, {WEFT_MAYBE_WRITE, crate}};
  weft_system("meddle", meddle, terms, 3);
  weft_system("act", act, NULL, 0);
}
