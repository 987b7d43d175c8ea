/* Weft for C11, and for any language that can call C. Link weft::capi. See docs/c.md.
 *
 * A call that can fail gives a status, and changes nothing if it does, but for what the callbacks
 * of a query or a tick had written. A null handle or pointer is WEFT_MISUSE, unless a comment
 * allows it. Weft copies all that it is given, but for callbacks and their `user` pointers. */
#ifndef WEFT_WEFT_H
#define WEFT_WEFT_H

/* NOLINTBEGIN(modernize-*) */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "weft/layout.h"
#include "weft/version.h"

#if defined(_WIN32) && defined(WEFT_BUILDING_CAPI)
#define WEFT_API __declspec(dllexport)
#elif defined(_WIN32)
#define WEFT_API __declspec(dllimport)
#else
#define WEFT_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Errors */

typedef enum weft_status {
  WEFT_OK = 0,
  WEFT_ABSENT,  /* The entity, component, resource, type or system is not there. */
  WEFT_MISUSE,  /* The call is not allowed here or with these arguments. */
  WEFT_LIMIT,   /* A stated limit was reached. */
  WEFT_MEMORY,  /* Memory ran out. */
  WEFT_CORRUPT, /* What was to be loaded is malformed. */
  WEFT_FILE,    /* A file could not be read or written. */
  WEFT_FAILED,  /* A callback failed, or the host's C++ code threw. */
  WEFT_STOP     /* Only from the callback of a query: ends it early, with no error. */
} weft_status;

/* Why this thread's last failed call failed. Valid until its next call. */
WEFT_API const char* weft_error_message(void);
/* For a callback to return: sets the message, and gives WEFT_FAILED. */
WEFT_API weft_status weft_fail(const char* message);

/* Bytes that Weft allocated. A zero follows them, so text is also a C string. */
typedef struct weft_bytes {
  char* data;
  size_t size;
} weft_bytes;

/* Here and in every other free, null is ignored. */
WEFT_API void weft_bytes_free(weft_bytes* bytes);

/* Worlds. One thread changes a world at a time. */

typedef struct weft_world weft_world;

typedef struct weft_world_options {
  uint64_t seed;
  uint32_t max_entities; /* 0 for no limit of its own. */
} weft_world_options;

/* `options` may be null. */
WEFT_API weft_status weft_world_new(const weft_world_options* options, weft_world** world);
/* Fails during one of its queries or ticks. */
WEFT_API weft_status weft_world_free(weft_world* world);

/* These two, and weft_alive, weft_has and weft_parent, give 0 for a null handle. */
WEFT_API size_t weft_size(const weft_world* world);
WEFT_API uint64_t weft_tick_count(const weft_world* world);
/* Returns unused memory. */
WEFT_API weft_status weft_compact(weft_world* world);
/* Checks every internal invariant. */
WEFT_API weft_status weft_validate(const weft_world* world);

/* Types. One serves as a component, a resource and an event, in any world that has no other type of
 * its name. Its handle lasts until the weft_world that gave it, and the snapshots and forks of
 * that, have all been freed. */

typedef struct weft_type weft_type;

/* A new type. If the world knows the name, it is that type, which must have these fields. */
WEFT_API weft_status weft_define(weft_world* world, const weft_layout* layout,
                                 const weft_type** type);
/* Some fields of a type that the world knows, matched by name, in the caller's own layout. */
WEFT_API weft_status weft_use(weft_world* world, const weft_layout* layout, const weft_type** type);
/* A type that the world knows, in the layout that it has there. */
WEFT_API weft_status weft_find_type(weft_world* world, const char* name, const weft_type** type);
/* It lasts as long as the type. */
WEFT_API const weft_layout* weft_type_layout(const weft_type* type);

/* Entities. A change that is aimed at a dead one is WEFT_ABSENT. */

typedef struct weft_value {
  const weft_type* type;
  const void* data; /* Null for the default value. */
} weft_value;

/* `entity` may be null. */
WEFT_API weft_status weft_spawn(weft_world* world, const weft_value* values, size_t count,
                                weft_entity* entity);
/* Takes descendants too. */
WEFT_API weft_status weft_destroy(weft_world* world, weft_entity entity);
/* Inserts or replaces, in one move. */
WEFT_API weft_status weft_add(weft_world* world, weft_entity entity, const weft_value* values,
                              size_t count);
/* An absent component is skipped. */
WEFT_API weft_status weft_remove(weft_world* world, weft_entity entity, const weft_type* type);
WEFT_API bool weft_alive(const weft_world* world, weft_entity entity);
WEFT_API bool weft_has(const weft_world* world, weft_entity entity, const weft_type* type);
/* Copy the fields of a component that the entity has. */
WEFT_API weft_status weft_get(const weft_world* world, weft_entity entity, const weft_type* type,
                              void* data);
WEFT_API weft_status weft_set(weft_world* world, weft_entity entity, const weft_type* type,
                              const void* data);
/* A parent of 0 detaches it. */
WEFT_API weft_status weft_set_parent(weft_world* world, weft_entity child, weft_entity parent);
WEFT_API weft_entity weft_parent(const weft_world* world, weft_entity child);

/* Resources and events. Null `data` stands for the default value. */

WEFT_API weft_status weft_set_resource(weft_world* world, const weft_type* type, const void* data);
WEFT_API weft_status weft_get_resource(const weft_world* world, const weft_type* type, void* data);
WEFT_API weft_status weft_remove_resource(weft_world* world, const weft_type* type);
/* Input for the next tick. */
WEFT_API weft_status weft_emit(weft_world* world, const weft_type* type, const void* data);
/* Gives how many events the last tick had, and copies up to `capacity` of them. */
WEFT_API weft_status weft_last_events(const weft_world* world, const weft_type* type, void* events,
                                      size_t capacity, size_t* count);

/* Queries */

typedef enum weft_access {
  WEFT_READ = 1,       /* Must have it. Its column has a value for each row. */
  WEFT_WRITE,          /* The same, to be written. */
  WEFT_MAYBE_READ,     /* Its column is null in a page whose rows lack it. */
  WEFT_MAYBE_WRITE,    /* The same, to be written. */
  WEFT_WITH,           /* A filter, with no column. */
  WEFT_WITHOUT,        /* Likewise. */
  WEFT_ADDED,          /* In a system: it was added since the system's last pass. */
  WEFT_CHANGED,        /* In a system: or replaced, or handed out to be written. */
  WEFT_READ_RESOURCE,  /* Its column is the one value. */
  WEFT_WRITE_RESOURCE, /* The same, to be written. */
  WEFT_LOOKUP,         /* Allows weft_page_lookup. */
  WEFT_EVENTS,         /* In a system: its column is this tick's events. */
  WEFT_DELAYED_EVENTS, /* In a system: the last tick's, which orders nothing. */
  WEFT_EMIT,           /* In a system: allows weft_page_emit. */
  WEFT_COMMANDS,       /* With no type: allows the page's commands. */
  WEFT_WORLD           /* With no type, in a system with no rows: sets the page's `world`. */
} weft_access;

typedef struct weft_term {
  weft_access access;
  const weft_type* type;
} weft_term;

/* Up to 4,096 rows. It and its columns last until the callback returns. */
typedef struct weft_page {
  size_t rows;
  const weft_entity* entities;
  void* const* columns; /* One for each term. */
  const size_t* counts; /* How many values each column has. */
  uint64_t tick;        /* The ticks before this one. */
  weft_world* world;
} weft_page;

/* Any status but WEFT_OK and WEFT_STOP fails the query or the tick. */
typedef weft_status (*weft_callback)(const weft_page* page, void* user);

/* One pass on this thread, and then its commands. */
WEFT_API weft_status weft_each(weft_world* world, const weft_term* terms, size_t count,
                               weft_callback callback, void* user);
WEFT_API weft_status weft_count(const weft_world* world, const weft_term* terms, size_t count,
                                size_t* matches);

/* Any entity's component as it stood when the pass began. */
WEFT_API weft_status weft_page_lookup(const weft_page* page, weft_entity entity,
                                      const weft_type* type, void* data, bool* found);
WEFT_API weft_status weft_page_emit(const weft_page* page, const weft_type* type, const void* data);
/* Commands apply in row order when the pass ends. One aimed at a dead entity is skipped. */
WEFT_API weft_status weft_page_spawn(const weft_page* page, const weft_value* values, size_t count);
WEFT_API weft_status weft_page_add(const weft_page* page, weft_entity entity,
                                   const weft_value* values, size_t count);
WEFT_API weft_status weft_page_remove(const weft_page* page, weft_entity entity,
                                      const weft_type* type);
WEFT_API weft_status weft_page_destroy(const weft_page* page, weft_entity entity);
WEFT_API weft_status weft_page_set_parent(const weft_page* page, weft_entity child,
                                          weft_entity parent);

/* Systems. No schedule can be changed or freed from within a system. */

typedef struct weft_schedule weft_schedule;

typedef struct weft_system {
  const char* name;
  const weft_term* terms; /* With none about rows, it is called once a tick. */
  size_t term_count;
  weft_callback callback;
  void* user;
  /* Null, or names that end with a null. Each may be that of a C++ system. */
  const char* const* after;
  const char* const* before;
  const char* const* needs;
  uint64_t every;  /* Runs when the tick count is a multiple of this; 0 is like 1. */
  bool any_thread; /* Several pages may be in the callback at once. */
} weft_system;

/* `threads` counts the caller; 0 is like 1. */
WEFT_API weft_status weft_schedule_new(size_t threads, weft_schedule** schedule);
WEFT_API weft_status weft_schedule_free(weft_schedule* schedule);
/* A shared library that has the callback stays loaded until the system is removed. */
WEFT_API weft_status weft_schedule_add(weft_schedule* schedule, const weft_system* system);
WEFT_API weft_status weft_schedule_remove(weft_schedule* schedule, const char* name);
/* In this world. It is a part of the world's state. */
WEFT_API weft_status weft_schedule_enable(const weft_schedule* schedule, weft_world* world,
                                          const char* name, bool enabled);
/* One tick. If it fails, the world is valid but its values are unspecified: restore it. */
WEFT_API weft_status weft_schedule_run(weft_schedule* schedule, weft_world* world);
WEFT_API weft_status weft_schedule_explain(const weft_schedule* schedule, weft_bytes* text);

/* Snapshots are immutable, safe on any thread, and may outlive their world. */

typedef struct weft_snapshot weft_snapshot;

WEFT_API weft_status weft_snapshot_new(weft_world* world, weft_snapshot** snapshot);
WEFT_API void weft_snapshot_free(weft_snapshot* snapshot);
WEFT_API weft_status weft_restore(weft_world* world, const weft_snapshot* snapshot);
/* An independent world. */
WEFT_API weft_status weft_fork(const weft_snapshot* snapshot, weft_world** world);
WEFT_API weft_status weft_snapshot_get(const weft_snapshot* snapshot, weft_entity entity,
                                       const weft_type* type, void* data);
/* Its terms may only read. */
WEFT_API weft_status weft_snapshot_each(const weft_snapshot* snapshot, const weft_term* terms,
                                        size_t count, weft_callback callback, void* user);

/* Saves. A world must know a save's types before it loads it. */

typedef struct weft_load_options {
  bool drop_unknown_types;
  /* Unless null, it gets the fields and types that were left out, one a line. */
  weft_bytes* unknown;
} weft_load_options;

WEFT_API weft_status weft_hash(const weft_snapshot* snapshot, uint64_t* hash);
WEFT_API weft_status weft_save(const weft_snapshot* snapshot, const char* path);
WEFT_API weft_status weft_to_bytes(const weft_snapshot* snapshot, weft_bytes* bytes);
WEFT_API weft_status weft_to_json(const weft_snapshot* snapshot, weft_bytes* text);
/* `options` may be null. */
WEFT_API weft_status weft_load(weft_world* world, const char* path,
                               const weft_load_options* options);
WEFT_API weft_status weft_load_bytes(weft_world* world, const void* bytes, size_t size,
                                     const weft_load_options* options);
WEFT_API weft_status weft_load_json(weft_world* world, const char* text, size_t size,
                                    const weft_load_options* options);

/* For <weft/capi.hpp> alone. */
WEFT_API weft_status weft_detail_borrow_world(void* borrowed, uint64_t build, weft_world** world);
WEFT_API weft_status weft_detail_borrow_schedule(void* borrowed, uint64_t build,
                                                 weft_schedule** schedule);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif
