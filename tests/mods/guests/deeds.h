/* What the host can tell the vandal to do, by the resource Order. */
#ifndef WEFT_TEST_DEEDS_H
#define WEFT_TEST_DEEDS_H

enum Deed {
  deed_none,
  deed_spin,
  deed_fill,
  deed_grow,
  deed_recurse,
  deed_spawn,
  deed_request,
  deed_log,
  deed_trap,
  deed_store_outside,
  deed_divide,
  deed_call_null,
  deed_fail,
  deed_give_outside,
  deed_give_wrapping,
  deed_give_unknown_type,
  deed_write_read_only,
  deed_read_hidden,
  deed_destroy,
  deed_declare_late,
  deed_unknown_request,
  deed_nan,
  deed_bad_bool,
  deed_bad_enum,
  deed_break_rule,
  deed_spawn_nan,
  deed_scribble
};

#endif
