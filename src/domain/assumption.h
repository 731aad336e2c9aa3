// What the user takes an argument to be.
#pragma once

#include "domain/fact.h"

typedef struct {
  Str function, argument; // the argument has its sigil
  Str text;               // what follows the "="
  unsigned classes;
  bool has_range;
  double low, high;
} Assumption;

// As in "f:%x=[0,1]", "f:%x=finite" or "f:%x=[0,1],nan". The text must end in a NUL, and outlive the result.
bool parse_assumption(Str text, Assumption *assumption);
// NONE unless the function has this argument, and of a type that the assumption can be said of.
ValueId assumed_argument(const Assumption *assumption, const IrFunction *function);
void apply_assumption_to(Fact *fact, const IrType *type, const Assumption *assumption);
