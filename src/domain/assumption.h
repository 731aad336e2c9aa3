// What the user takes a value, or some memory, to be.
#pragma once

#include "domain/fact.h"

typedef struct {
  double value;
  bool is_open; // the value itself is left out
} AssumedBound;

// The values that have one of the classes, and lie between the bounds if there are any.
typedef struct {
  unsigned classes;
  bool has_bounds;
  AssumedBound low, high;
} AssumedRange;

typedef struct {
  Str function;     // or "*" for all
  Str place;        // as in "%x", "%p[*]", "@g", "m->roughness" or "*"
  bool is_unsigned; // by its type in the source
  Str text;         // what follows the "="
  // The union of these two. A fact keeps only the hull of two ranges, so there is at most one.
  unsigned classes;
  AssumedRange range;
} Assumption;

// What the user takes some elements to be on entry to a function.
typedef struct {
  ValueId argument; // NONE for a global, or for all FP numbers that no earlier one covers
  Str global;
  int64_t first, last; // their offsets
  const IrType *type;
  Assumption assumption;
} AssumedMemory;

typedef VEC(AssumedMemory) AssumedMemories;

static inline bool is_about_the_rest(const AssumedMemory *memory) {
  return memory->argument == NONE && !memory->global.length;
}

// As in "f:%x=(0,1]", "f:%x=finite and >0", "f:%x=not nan" or "f:%x=1.5,nan". The text must end in a NUL, and
// outlive the result.
bool parse_assumption(Str text, Assumption *assumption);

static inline bool assumption_is_about(const Assumption *assumption, Str function) {
  return str_is(assumption->function, "*") || str_equal(assumption->function, function);
}

// NULL if the assumption narrows a value of this type and these limits, or else a static message that says
// why not.
const char *assumption_problem(const Assumption *assumption, const IrType *type, const Limits *limits);
extern const char assumption_says_nothing[]; // one of those messages
void apply_assumption_to(Fact *fact, const IrType *type, const Assumption *assumption);
