// Where a function's inputs can lead to a NaN or an infinity: each place with an input that shows it, or with
// what stands in the way of a proof. The report calls these findings.
#pragma once

#include "analysis/findings/findings.h"
#include "run/names.h"

typedef enum {
  HAZARD_BIRTH,          // it is made from operands that are no such thing
  HAZARD_BROKEN_PROMISE, // a literal or an input comes to where the IR promises that there is none
  HAZARD_DEAD_TEST,      // a promise has made a test for NaN constant
} HazardKind;

typedef struct {
  HazardKind kind;
  unsigned classes;  // FC_NAN or FC_INF
  bool is_undefined; // breaking its promise is undefined behaviour at once
  uint32_t function; // that holds the line
  ValueId id;
  uint32_t line,
      own_line;        // of the document, from 0; the second is in the checked function, and may be a call
  SourceLines source;  // the first that is in the user's own code, then each call that leads there
  const char *promise; // that the IR makes against it, or NULL
  Str what;            // as in "0 / 0 gives NaN"
  uint32_t cause;      // the hazard from which it merely follows, or NONE

  bool is_disproved; // so it is not listed
  bool is_confirmed;
  bool is_ordinary; // no input is tiny, huge or not finite
  Str witness;      // as a run takes it
  Str caveat;       // what the witness rests on; may be empty
  Trace trace;

  Str obstacle;   // of an open one
  Str assumption; // under which it is proved not to happen; may be empty
} Hazard;

typedef enum { PROMISE_PROVED, PROMISE_OPEN, PROMISE_BROKEN } PromiseStatus;

// A line of the checked function that makes a promise, or whose fact rests on one.
typedef struct {
  uint32_t line;
  const char *promise; // NULL if it only rests on one
  PromiseStatus status;
  Str text; // empty if it is proved
} PromiseCheck;

typedef struct {
  uint32_t function;
  Str name;
  bool assumes_finite; // of the inputs that have no assumption
  bool is_cut_short;   // it has more hazards or callees than one check takes
  VEC(Hazard) hazards; // in the order of their rank
  VEC(PromiseCheck) promises;
} Check;

// The functions among these that the outside can call, and the nearest such that call the others.
IndexVec entries_among(Program *program, IndexVec functions, Arena *arena);
Check check_function(Program *program, uint32_t entry, Arena *arena);

// Confirmed ones with ordinary inputs first, then other confirmed ones, then open ones.
static inline int hazard_rank(const Hazard *hazard) {
  return !hazard->is_confirmed ? 2 : !hazard->is_ordinary;
}

// reproducer.c: a module whose `main` gives the witness and prints what is born. Empty where no host can run
// it.
Str reproduce_hazard(Program *program, const Check *check, const Hazard *hazard, Arena *arena);
