/* How C code describes a struct: for <weft/weft.h>, and for mods. */
#ifndef WEFT_LAYOUT_H
#define WEFT_LAYOUT_H

/* NOLINTBEGIN(modernize-*) */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The bits of a weft::Entity. 0 is null. */
typedef uint64_t weft_entity;

/* A C++ enum is of the kind of its underlying type. */
typedef enum weft_kind {
  WEFT_BOOL = 1,
  WEFT_I8,
  WEFT_U8,
  WEFT_I16,
  WEFT_U16,
  WEFT_I32,
  WEFT_U32,
  WEFT_I64,
  WEFT_U64,
  WEFT_F32,
  WEFT_F64,
  WEFT_ENTITY,
  WEFT_TEXT /* An array of char that stands for the std::string of a C++ type. */
} weft_kind;

typedef struct weft_field {
  const char* name; /* In a C++ type it may be a path, such as "wheels[2].radius". */
  weft_kind kind;
  size_t offset;
  size_t count; /* Of an array's elements; 0 if it is no array. */
} weft_field;

/* A tag has only a name. */
typedef struct weft_layout {
  const char* name;
  size_t size;
  const weft_field* fields;
  size_t field_count;
  const void* defaults; /* Null for zeros, or for a C++ type's own. */
  bool sparse;          /* For a new type: quick to add and remove, and slower to iterate. */
} weft_layout;

#define WEFT_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Initialisers for a weft_field, and for the weft_layout of a struct with an array of those. */
#define WEFT_MEMBER(Struct, member, kind) {#member, kind, offsetof(Struct, member), 0}
#define WEFT_ARRAY_MEMBER(Struct, member, kind) \
  {#member, kind, offsetof(Struct, member), WEFT_COUNT_OF(((Struct*)0)->member)}
#define WEFT_LAYOUT(Struct, fields) \
  {#Struct, sizeof(Struct), fields, WEFT_COUNT_OF(fields), NULL, false}
#define WEFT_TAG_LAYOUT(name) {#name, 0, NULL, 0, NULL, false}
/* NOLINTEND(modernize-*) */

#endif
