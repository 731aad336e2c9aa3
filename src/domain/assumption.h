// What the user takes an argument to be.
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
  Str function, argument; // the argument has its sigil
  Str text;               // what follows the "="
  // The union of these two. A fact keeps only the hull of two ranges, so there is at most one.
  unsigned classes;
  AssumedRange range;
} Assumption;

// As in "f:%x=(0,1]", "f:%x=finite and >0", "f:%x=not nan" or "f:%x=1.5,nan". The text must end in a NUL, and
// outlive the result.
bool parse_assumption(Str text, Assumption *assumption);
// NULL if the assumption narrows an argument of this function, or else a static message that says why not.
const char *assumption_problem(const Assumption *assumption, const IrFunction *function);
// NONE unless the assumption narrows an argument of this function.
ValueId assumed_argument(const Assumption *assumption, const IrFunction *function);
void apply_assumption_to(Fact *fact, const IrType *type, const Assumption *assumption);
