/*
 * The publish, pin and release protocol of SharedWorld. Names follow
 * include/weft/transaction/grant.hpp, src/transaction/ and src/storage/replicas.hpp.
 *
 * There are two types. Each has one page, whose value counts the commits that wrote the type, and
 * at most one replica. The structure is a piece like any other, so FullAccess claims both types.
 * Spin is sequentially consistent: memory orders are left to tests/stress under ThreadSanitizer.
 *
 * Define READERS, WRITERS, TRANSACTIONS (shared among the writers) and WRAP, which must exceed the
 * number of pins and Holds that can exist at once. Each FAULT_ macro plants one mistake.
 */

#define TYPES 2
#define PER_TYPE (TRANSACTIONS + 1)
#if defined(FAULT_PUBLISH_BY_TYPE)
#define VERSIONS (TYPES * TRANSACTIONS + 1)
#else
#define VERSIONS (TRANSACTIONS + 1)
#endif
#define PIECES (TYPES * PER_TYPE)
#define PAGES PIECES

#define NONE 255
#define DIRTY 254 /* The value of a page that is half written. */
#define FREED 253

#define has(set, member) ((((set) >> (member)) & 1) != 0)
#define wrapped(count) (((count) + WRAP) % WRAP)

typedef Page { byte references; byte value = FREED }
typedef Piece { byte page = NONE; byte serial }
typedef Version {
  bool used;
  byte store[TYPES] = NONE;
  byte departures;
  byte arrivals;
  byte writers;
  byte serial;
  short replaced; /* A set of pieces. */
  byte next = NONE
}

Page pages[PAGES];
Piece pieces[PIECES];
Version versions[VERSIONS];
byte replica[TYPES] = NONE;
byte retired = NONE;

/* The two halves of Board::latest. */
byte latest;
byte arrived;

bool mutex;
byte queue[WRITERS] = NONE; /* Lock requests, granted or not, oldest first. */
byte claims[WRITERS];       /* Sets of types. */
bool granted[WRITERS];

/* Not in the code: what a transaction that began now must see, and when to stop. */
byte committed[TYPES];
byte begun;
byte ended;

/* These last only within one d_step. */
hidden byte i, j, t, found, blocked;

#define page_at(version, type) pieces[versions[version].store[type]].page

#if defined(FAULT_IGNORE_READERS)
#define has_readers(v) false
#elif defined(FAULT_COMPARE_UNWRAPPED)
#define has_readers(v) (versions[v].departures < versions[v].arrivals)
#else
#define has_readers(v) (versions[v].departures != versions[v].arrivals)
#endif

#if defined(FAULT_IGNORE_WRITERS)
#define is_held(v) has_readers(v)
#else
#define is_held(v) (versions[v].writers != 0 || has_readers(v))
#endif

#if defined(FAULT_PATCH_SHARED)
#define is_shared(p) false
#else
#define is_shared(p) (pages[p].references != 1)
#endif

#if defined(FAULT_IGNORE_CONFLICTS)
#define conflict(a, b) false
#else
#define conflict(a, b) ((claims[a] & claims[b]) != 0)
#endif

/* Pages and pieces */

/* Each type has its own range of numbers, which merges states that differ in nothing else. */
inline new_page(into) {
  into = t * PER_TYPE;
  do :: pages[into].references != 0 -> into++ :: else -> break od;
  pages[into].references = 1
}

inline release(holder) {
  if
  :: holder != NONE ->
    assert(pages[holder].references != 0);
    pages[holder].references--;
    if :: pages[holder].references == 0 -> pages[holder].value = FREED :: else fi;
    holder = NONE
  :: else
  fi
}

inline make_piece(into, data) {
  into = t * PER_TYPE;
  do :: pieces[into].page != NONE -> into++ :: else -> break od;
  pieces[into].page = data
}

inline discard_one() {
  i = 0;
  do :: !has(garbage, i) -> i++ :: else -> break od;
  assert(pieces[i].page != NONE);
  release(pieces[i].page);
  pieces[i].serial = 0;
  garbage = garbage & ~(1 << i)
}

/* Every state in which a version is held allows the step that lets it go, so a check in that step
   stands for a read at any earlier moment. */
inline read_version(v) {
  for (t : 0 .. TYPES - 1) {
    assert(versions[v].store[t] != NONE && page_at(v, t) != NONE);
    assert(pages[page_at(v, t)].value == expected[t])
  }
}

inline note_expected() { for (t : 0 .. TYPES - 1) { expected[t] = committed[t] }; skip }
inline forget_expected() { for (t : 0 .. TYPES - 1) { expected[t] = 0 }; skip }

/* Versions */

inline reserve(into) {
  into = 0;
  do :: versions[into].used -> into++ :: else -> break od;
  versions[into].used = true
}

/* The code leaves these fields stale. Clearing them makes a stale use fail, and merges states. */
inline free_version(v) {
  versions[v].used = false;
  for (t : 0 .. TYPES - 1) { versions[v].store[t] = NONE };
  versions[v].departures = 0;
  versions[v].arrivals = 0;
  versions[v].serial = 0;
  versions[v].replaced = 0;
  versions[v].next = NONE
}

inline publish(types) {
  d_step {
    versions[next].serial = versions[latest].serial + 1;
    for (t : 0 .. TYPES - 1) {
      versions[next].store[t] = versions[latest].store[t];
      if
      :: has(types, t) ->
        make_piece(found, own[t]);
        own[t] = NONE;
        pieces[found].serial = versions[next].serial;
        versions[latest].replaced = versions[latest].replaced | 1 << versions[next].store[t];
        versions[next].store[t] = found
      :: else
      fi
    };
    versions[next].departures = 0
  };
  d_step {
    versions[latest].arrivals = arrived;
    versions[latest].next = retired;
    retired = latest;
    latest = next;
    arrived = 0;
    next = NONE;
    for (t : 0 .. TYPES - 1) {
      if :: has(claims[me], t) -> committed[t] = expected[t] + 1 :: else fi
    };
    skip
  }
}

/* Readers come and go between one version and the next. */
inline collect() {
  at = retired;
  do
  :: d_step {
      at != NONE;
      found = versions[at].next;
      if
      :: is_held(at) -> newer = at
      :: else ->
        if :: newer == NONE -> retired = found :: else -> versions[newer].next = found fi;
        for (i : 0 .. PIECES - 1) {
          if
          :: !has(versions[at].replaced, i)
#if !defined(FAULT_FREE_INSTEAD_OF_MOVING)
          :: has(versions[at].replaced, i) && found != NONE &&
             versions[found].serial >= pieces[i].serial ->
            versions[found].replaced = versions[found].replaced | 1 << i
#endif
          :: else ->
#if !defined(FAULT_LEAK_PIECES)
            garbage = garbage | 1 << i;
#endif
            skip
          fi
        };
        free_version(at)
      fi;
      at = found
    }
  :: atomic { at == NONE -> newer = NONE; mutex = false; break }
  od;
  do
  :: d_step { garbage != 0; discard_one() }
  :: garbage == 0 -> break
  od;
  skip
}

/* Locks */

inline grant_unless_blocked(place) {
  blocked = false;
  j = 0;
  do
  :: j < place -> blocked = blocked || conflict(queue[j], queue[place]); j++
  :: else -> break
  od;
  granted[queue[place]] = granted[queue[place]] || !blocked
}

inline request_locks() {
  i = 0;
  do :: queue[i] != NONE -> i++ :: else -> break od;
  queue[i] = me;
  grant_unless_blocked(i)
}

inline release_locks() {
  i = 0;
  do :: queue[i] != me -> i++ :: else -> break od;
  do
  :: i + 1 < WRITERS && queue[i + 1] != NONE ->
    queue[i] = queue[i + 1];
#if !defined(FAULT_WAKE_NOBODY)
    grant_unless_blocked(i);
#endif
    i++
  :: else -> break
  od;
  queue[i] = NONE;
  granted[me] = false;
  claims[me] = 0
}

/* Transactions */

/* Replicas::open and the writes: in place on a replica that nothing else holds, or on a copy. */
inline open() {
  for (t : 0 .. TYPES - 1) {
    if
    :: has(claims[me], t) ->
      if
      :: replica[t] != NONE && !is_shared(replica[t]) ->
        own[t] = replica[t];
        replica[t] = NONE;
        borrowed = borrowed | 1 << t
      :: else -> new_page(own[t])
      fi;
      pages[own[t]].value = DIRTY
    :: else
    fi
  };
  skip
}

inline seal() {
  read_version(base);
  for (t : 0 .. TYPES - 1) {
    if
    :: has(claims[me], t) ->
      pages[own[t]].value = expected[t] + 1;
      release(replica[t]);
      replica[t] = page_at(base, t);
      pages[replica[t]].references++
    :: else
    fi
  };
  borrowed = 0
}

inline revert() {
  read_version(base);
  for (t : 0 .. TYPES - 1) {
    if
    :: has(borrowed, t) -> replica[t] = own[t]; own[t] = NONE
    :: else -> release(own[t])
    fi
  };
  borrowed = 0
}

inline check_no_lost_update() {
  for (t : 0 .. TYPES - 1) {
    assert(!has(claims[me], t) || pages[own[t]].value == committed[t] + 1)
  };
  skip
}

proctype Writer(byte me) {
  byte expected[TYPES], own[TYPES] = NONE, borrowed;
  byte base, next = NONE, at = NONE, newer = NONE;
  short garbage;

  do
  :: atomic {
      /* Writers are alike, so one starts only while the one before it is busy. */
      !mutex && begun < TRANSACTIONS && (me == 0 || claims[me - 1] != 0);
      begun++;
      if :: claims[me] = 1 :: claims[me] = 2 :: claims[me] = 3 fi;
      d_step { request_locks() };
      /* Only a writer that has to wait lets go of the mutex here. */
      granted[me] && !mutex;
      d_step { reserve(next); base = latest; versions[base].writers++; note_expected() }
    };
    d_step { open() };
    if
    :: d_step { seal() };
      d_step { !mutex; mutex = true; check_no_lost_update() };
#if defined(FAULT_PUBLISH_BY_TYPE)
      if
      :: claims[me] == 3 -> publish(1); d_step { reserve(next) }; publish(2)
      :: else -> publish(claims[me])
      fi
#else
      publish(claims[me])
#endif
    :: d_step { revert() };
      d_step { !mutex; mutex = true; free_version(next); next = NONE }
    fi;
    d_step { versions[base].writers--; base = 0; forget_expected() };
    collect();
    d_step { !mutex; release_locks(); ended++ }
  :: begun == TRANSACTIONS -> break
  od
}

inline unpin() { versions[pinned].departures = wrapped(versions[pinned].departures + 1) }

/* It reads any number of times, so the counts wrap. Only the first reader uses a Hold or takes a
   snapshot, which keeps WRAP and the search small. */
proctype Reader(bool first) {
  byte expected[TYPES], kept[TYPES] = NONE, pinned;

  do
  :: break /* At any time, or its steps would hide a deadlock among the writers. */
  ::
#if defined(FAULT_LOAD_THEN_ADD)
    d_step { ended < TRANSACTIONS; pinned = latest; note_expected() };
    arrived = wrapped(arrived + 1);
#else
    d_step {
      ended < TRANSACTIONS;
      pinned = latest;
      arrived = wrapped(arrived + 1);
      note_expected()
    };
#endif
    if
    :: d_step { read_version(pinned); unpin(); pinned = 0; forget_expected() }
    :: d_step {
        first;
#if !defined(FAULT_HOLD_NOTHING)
        versions[pinned].departures = wrapped(versions[pinned].departures - 1)
#endif
      };
      d_step { unpin() }; /* The pass ends its transaction. */
      d_step { read_version(pinned); unpin(); pinned = 0; forget_expected() }
    :: d_step {
        first;
        read_version(pinned);
        for (t : 0 .. TYPES - 1) { kept[t] = page_at(pinned, t); pages[kept[t]].references++ };
        skip
      };
      d_step { unpin(); pinned = 0 };
      d_step {
        for (t : 0 .. TYPES - 1) { assert(pages[kept[t]].value == expected[t]); release(kept[t]) };
        forget_expected()
      }
    fi
  od
}

init {
  byte expected[TYPES], at = NONE, newer = NONE, n;
  short garbage;

  atomic {
    d_step {
      reserve(latest);
      versions[latest].serial = 1;
      for (t : 0 .. TYPES - 1) {
        new_page(j);
        pages[j].value = 0;
        make_piece(found, j);
        pieces[found].serial = 1;
        versions[latest].store[t] = found
      };
      skip
    };
    for (n : 0 .. WRITERS - 1) { run Writer(n) };
    for (n : 0 .. READERS - 1) { run Reader(n == 0) }
  };

  /* ~Hub and ~Versions. */
  timeout && _nr_pr == 1;
  collect();
  d_step {
    assert(queue[0] == NONE && retired == NONE && versions[latest].departures == arrived);
    note_expected();
    read_version(latest);
    for (t : 0 .. TYPES - 1) {
      release(replica[t]);
      garbage = 1 << versions[latest].store[t];
      discard_one()
    };
    free_version(latest);
    for (i : 0 .. VERSIONS - 1) { assert(!versions[i].used && versions[i].writers == 0) };
    for (i : 0 .. PIECES - 1) { assert(pieces[i].page == NONE && pages[i].references == 0) };
    skip
  }
}
