/* For writing a mod in C11. See docs/mods.md. Build it with:
 *
 *   clang --target=wasm32 -O2 -mbulk-memory -msimd128 -nostdlib -Wl,--no-entry -I WEFT/include
 *
 * A call that the host does not allow refuses the mod as it loads, or else disables it. */
#ifndef WEFT_GUEST_H
#define WEFT_GUEST_H

/* NOLINTBEGIN(modernize-*) */
#include "weft/layout.h"

#ifdef __cplusplus
#define WEFT_GUEST_C extern "C"
#else
#define WEFT_GUEST_C extern
#endif

/* 0 is none. */
typedef uint32_t weft_type;

typedef enum weft_permission {
  WEFT_MAY_READ = 1,     /* As a component or a resource. */
  WEFT_MAY_WRITE = 3,    /* And to read it. */
  WEFT_MAY_RECEIVE = 4,  /* As an event. It puts the mod after those that emit it. */
  WEFT_MAY_EMIT = 8,     /* It puts the mod before those that read it. */
  WEFT_MAY_SPAWN = 16,   /* For weft_ask: to spawn, and to add the host's components. */
  WEFT_MAY_DESTROY = 32, /* For weft_ask: to destroy, and to remove the host's components. */
  WEFT_IF_GRANTED = 64   /* A refusal gives 0, and the mod still loads. */
} weft_permission;

typedef enum weft_access {
  WEFT_READ = 1,
  WEFT_WRITE,
  WEFT_MAYBE_READ, /* Its column is null in a page whose rows lack it. */
  WEFT_MAYBE_WRITE,
  WEFT_WITH, /* A filter, with no column. */
  WEFT_WITHOUT,
  WEFT_ENTITIES /* With no type: a column of weft_entity. */
} weft_access;

typedef struct weft_term {
  weft_access access;
  weft_type type;
} weft_term;

typedef struct weft_value {
  weft_type type;
  const void* data; /* Null for the default value. */
} weft_value;

/* Up to 4,096 rows. It and its columns last until the system returns. */
typedef struct weft_page {
  size_t rows;
  void* const* columns; /* One for each term. */
  uint64_t tick;        /* The ticks before this one. */
  uint64_t seed;        /* For weft_random. It differs with each world, tick and page. */
} weft_page;

typedef void (*weft_callback)(const weft_page* page);

/* The one import, which the functions below wrap. The numbers are those of version 1. */
typedef struct weft_arguments {
  weft_entity entity;
  uintptr_t a, b, c, d;
} weft_arguments;

WEFT_GUEST_C __attribute__((import_module("weft"), import_name("request"))) uint32_t
weft_host_request(uint32_t number, const weft_arguments* arguments);

static inline uint32_t weft_request(uint32_t number, weft_entity entity, uintptr_t a, uintptr_t b,
                                    uintptr_t c, uintptr_t d) {
  const weft_arguments arguments = {entity, a, b, c, d};
  return weft_host_request(number, &arguments);
}

/* Within WEFT_MOD */

/* A component or a resource of the mod's own. */
static inline weft_type weft_define(const weft_layout* layout) {
  return weft_request(2, 0, (uintptr_t)layout, 0, 0, 0);
}
/* Some fields of a type of the host's, matched by name. */
static inline weft_type weft_use(const weft_layout* layout, unsigned permissions) {
  return weft_request(3, 0, (uintptr_t)layout, permissions, 0, 0);
}
static inline bool weft_ask(unsigned permissions) {
  return weft_request(4, 0, permissions, 0, 0, 0) != 0;
}
/* Systems run in the order given. One with no terms is called once a tick. */
static inline void weft_system(const char* name, weft_callback callback, const weft_term* terms,
                               size_t count) {
  weft_request(5, 0, (uintptr_t)name, (uintptr_t)callback, (uintptr_t)terms, count);
}
/* Place the mod's systems by one of the host's, or by "mod.NAME". An absent one is ignored. */
static inline void weft_after(const char* system) {
  weft_request(6, 0, (uintptr_t)system, 0, 0, 0);
}
static inline void weft_before(const char* system) {
  weft_request(7, 0, (uintptr_t)system, 0, 0, 0);
}

/* Anywhere */

/* Up to 16 lines a tick reach the host, each cut at 256 bytes. */
static inline void weft_log(const char* line) { weft_request(8, 0, (uintptr_t)line, 0, 0, 0); }
/* Ends the mod as a trap does, with this reason. */
static inline void weft_fail(const char* why) { weft_request(9, 0, (uintptr_t)why, 0, 0, 0); }

/* The next of a stream of numbers (SplitMix64). Start `state` at a page's seed. */
static inline uint64_t weft_random(uint64_t* state) {
  uint64_t value = *state += 0x9e3779b97f4a7c15U;
  value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9U;
  value = (value ^ (value >> 27)) * 0x94d049bb133111ebU;
  return value ^ (value >> 31);
}

/* Within a system */

/* These give false, and leave `data` alone, if there is no such value. */
static inline bool weft_get(weft_entity entity, weft_type type, void* data) {
  return weft_request(10, entity, type, (uintptr_t)data, 0, 0) != 0;
}
static inline bool weft_get_resource(weft_type type, void* data) {
  return weft_request(11, 0, type, (uintptr_t)data, 0, 0) != 0;
}
/* False, and no change, for a resource of the host's that the world does not have. */
static inline bool weft_set_resource(weft_type type, const void* data) {
  return weft_request(12, 0, type, (uintptr_t)data, 0, 0) != 0;
}
/* Copies up to `capacity` of this tick's events, from `first` on, and gives how many it copied. */
static inline size_t weft_events(weft_type type, size_t first, void* events, size_t capacity) {
  return weft_request(13, 0, type, (uintptr_t)events, first, capacity);
}
static inline void weft_emit(weft_type type, const void* data) {
  weft_request(14, 0, type, (uintptr_t)data, 0, 0);
}

/* These apply in order once all the mod's systems have run. One for a dead entity is skipped. */
static inline void weft_spawn(const weft_value* values, size_t count) {
  weft_request(15, 0, (uintptr_t)values, count, 0, 0);
}
static inline void weft_add(weft_entity entity, const weft_value* values, size_t count) {
  weft_request(16, entity, (uintptr_t)values, count, 0, 0);
}
static inline void weft_remove(weft_entity entity, weft_type type) {
  weft_request(17, entity, type, 0, 0, 0);
}
static inline void weft_destroy(weft_entity entity) { weft_request(18, entity, 0, 0, 0, 0); }

/* Where the host puts a page. Rows that do not fit come in further calls. */
#ifndef WEFT_PAGE_BYTES
#define WEFT_PAGE_BYTES 131072
#endif

/* Defined by the linker. */
WEFT_GUEST_C void __wasm_call_ctors(void);
WEFT_GUEST_C __attribute__((weak)) char __stack_low;
WEFT_GUEST_C __attribute__((weak)) char __stack_high;

/* Once in a mod, before a function body that declares all its types and systems. */
#define WEFT_MOD(name)                                                                             \
  static void weft_declare_mod(void);                                                              \
  WEFT_GUEST_C __attribute__((export_name("weft_1_run"))) void weft_1_run(weft_callback callback,  \
                                                                          const weft_page* page) { \
    callback(page);                                                                                \
  }                                                                                                \
  WEFT_GUEST_C __attribute__((export_name("weft_1_declare"))) void weft_1_declare(void) {          \
    static __attribute__((aligned(64))) char page[WEFT_PAGE_BYTES];                                \
    __wasm_call_ctors();                                                                           \
    weft_request(0, 0, (uintptr_t)#name, (uintptr_t)page, sizeof(page), 0);                        \
    weft_request(1, 0, (uintptr_t)&__stack_low, (uintptr_t)&__stack_high, 0, 0);                   \
    weft_declare_mod();                                                                            \
  }                                                                                                \
  static void weft_declare_mod(void)
/* NOLINTEND(modernize-*) */

#endif
