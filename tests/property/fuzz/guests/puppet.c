/* A mod that makes the requests which its script lists. The fuzzer rewrites the script. */
#include <weft/guest.h>

typedef struct Step {
  uint32_t number;
  weft_arguments arguments;
} Step;

static void first(const weft_page* page);
static void second(const weft_page* page);

#define AT(member) ((uintptr_t)&script.member)
#define NAME(number) ((const char*)script.names[number])
#define FIELDS(number) ((const weft_field*)&script.fields[number])
#define BOX 0x100000000 /* The host's first entity. */

/* Types are numbered as they are declared. */
enum { own = 1, position, crate, score, ping };

static volatile struct Script {
  char start[8];
  Step declare[9], first[2], second[10];
  weft_layout layouts[5];
  weft_field fields[7];
  weft_term terms[4];
  weft_value values[2];
  char names[13][9];
  uint8_t data[32];
  char end[8];
} script = {
    "<script",
    {
        {2, {0, AT(layouts[0]), 0, 0, 0}},
        {3, {0, AT(layouts[1]), WEFT_MAY_WRITE, 0, 0}},
        {3, {0, AT(layouts[2]), WEFT_MAY_WRITE, 0, 0}},
        {3, {0, AT(layouts[3]), WEFT_MAY_WRITE | WEFT_MAY_RECEIVE | WEFT_IF_GRANTED, 0, 0}},
        {3, {0, AT(layouts[4]), WEFT_MAY_EMIT, 0, 0}},
        {4, {0, WEFT_MAY_SPAWN | WEFT_MAY_DESTROY, 0, 0, 0}},
        {5, {0, AT(names[12]), (uintptr_t)first, AT(terms), 4}},
        {5, {0, AT(names[5]), (uintptr_t)second, 0, 0}},
        {6, {0, AT(names[11]), 0, 0, 0}},
    },
    {{10, {BOX, crate, AT(data), 0, 0}}, {8, {0, AT(names[0]), 0, 0, 0}}},
    {
        {11, {0, score, AT(data), 0, 0}},
        {12, {0, own, AT(data), 0, 0}},
        {12, {0, score, AT(data), 0, 0}},
        {14, {0, ping, AT(data), 0, 0}},
        {13, {0, score, AT(data), 0, 2}},
        {15, {0, AT(values), 2, 0, 0}},
        {16, {BOX, AT(values), 1, 0, 0}},
        {17, {BOX + 1, own, 0, 0, 0}},
        {18, {BOX + 2, 0, 0, 0, 0}},
        {10, {BOX, own, AT(data), 0, 0}},
    },
    {
        {NAME(0), 8, FIELDS(0), 2, (const void*)script.data, false},
        {NAME(1), 8, FIELDS(0), 2, NULL, false},
        {NAME(2), 10, FIELDS(2), 3, NULL, false},
        {NAME(3), 4, FIELDS(5), 1, NULL, false},
        {NAME(4), 4, FIELDS(6), 1, NULL, false},
    },
    {
        {NAME(6), WEFT_F32, 0, 0},
        {NAME(7), WEFT_F32, 4, 0},
        {NAME(8), WEFT_TEXT, 0, 8},
        {NAME(9), WEFT_BOOL, 8, 0},
        {NAME(10), WEFT_U8, 9, 0},
        {NAME(5), WEFT_I32, 0, 0},
        {NAME(5), WEFT_I32, 0, 0},
    },
    {{WEFT_WRITE, position}, {WEFT_MAYBE_WRITE, crate}, {WEFT_MAYBE_READ, own}, {WEFT_ENTITIES, 0}},
    {{own, (const void*)script.data}, {position, NULL}},
    {"Own", "Position", "Crate", "Score", "Ping", "value", "x", "y", "label", "open", "lid", "Move",
     "first"},
    {0},
    "script>",
};

static void perform(const volatile Step* steps, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    weft_host_request(steps[i].number, (const weft_arguments*)&steps[i].arguments);
  }
}

static void first(const weft_page* page) {
  for (size_t term = 0; term < 2; ++term) {
    uint8_t* column = page->columns[term];
    for (size_t i = 0; column != NULL && i < 8; ++i) column[i] ^= script.data[16 + term * 8 + i];
  }
  perform(script.first, WEFT_COUNT_OF(script.first));
}

static void second(const weft_page* page) {
  (void)page;
  perform(script.second, WEFT_COUNT_OF(script.second));
}

WEFT_MOD(puppet) { perform(script.declare, WEFT_COUNT_OF(script.declare)); }
