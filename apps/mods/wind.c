/* For weft-swarm: gusts that come and go, and push all that flies. */
#include <weft/guest.h>

/* Both scenes have these fields, and the mod asks for no others. */
typedef struct Velocity {
  float x;
} Velocity;

/* The mod's own resource. It is saved and rewound with the world, and the inspector can edit it. */
typedef struct Wind {
  float speed;
  float target;
  uint32_t ticks_left;
} Wind;

static weft_type wind_type;
/* A flock's speeds are in lengths a tick, and those of the particles in metres a second. */
static float push_for_a_unit;

static void gust(const weft_page* page) {
  Wind wind = {0, 0, 0};
  weft_get_resource(wind_type, &wind);
  if (wind.ticks_left-- == 0) {
    uint64_t random = page->seed;
    wind.target = 0.5F + (float)(weft_random(&random) % 100) / 100;
    wind.ticks_left = 60 + (uint32_t)(weft_random(&random) % 120);
  }
  wind.speed += (wind.target - wind.speed) * 0.05F;
  weft_set_resource(wind_type, &wind);
}

static void blow(const weft_page* page) {
  Wind wind = {0, 0, 0};
  weft_get_resource(wind_type, &wind);
  const float push = wind.speed * push_for_a_unit;
  Velocity* velocities = page->columns[0];
  for (size_t row = 0, rows = page->rows; row < rows; ++row) velocities[row].x += push;
}

WEFT_MOD(wind) {
  static const weft_field velocity_fields[] = {WEFT_MEMBER(Velocity, x, WEFT_F32)};
  static const weft_field wind_fields[] = {WEFT_MEMBER(Wind, speed, WEFT_F32),
                                           WEFT_MEMBER(Wind, target, WEFT_F32),
                                           WEFT_MEMBER(Wind, ticks_left, WEFT_U32)};
  const weft_type velocity =
      weft_use(&(weft_layout)WEFT_LAYOUT(Velocity, velocity_fields), WEFT_MAY_WRITE);
  const bool has_birds =
      weft_use(&(weft_layout)WEFT_TAG_LAYOUT(Bird), WEFT_MAY_READ | WEFT_IF_GRANTED);
  push_for_a_unit = has_birds ? 0.004F : 0.06F;
  wind_type = weft_define(&(weft_layout)WEFT_LAYOUT(Wind, wind_fields));

  weft_system("gust", gust, NULL, 0);
  weft_system("blow", blow, &(weft_term){WEFT_WRITE, velocity}, 1);
}
