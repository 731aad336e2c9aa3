// Says what kind of recurrence each loop-header phi is, and why it is not a freer one.
#pragma once

#include "flow/facts.h"

typedef enum {
  CATEGORY_UNKNOWN,
  CATEGORY_INDUCTION,
  CATEGORY_REDUCTION,
  CATEGORY_FIXED_ORDER,
  CATEGORY_POLYNOMIAL,
  CATEGORY_GEOMETRIC,
  CATEGORY_SCAN,
  CATEGORY_LINEAR,
} Category;

// Adding fast-math flags to some instructions.
typedef struct {
  const char *flags, *effect;
  IndexVec instructions;
} FlagFix;

typedef struct {
  ValueId phi;
  uint32_t loop;
  Category category;
  const char *kind;  // LLVM's RecurKind for a reduction or a scan; int, ptr or fp for an induction
  const char *label; // a word or two for people: "sum", "counter"
  IndexVec chain;    // the instructions from the phi to its next value
  Str start, step, identity, closed_form, update;

  ValueId exit, store, ordered_by; // each may be NONE
  uint32_t common_flags, narrowed_bits;

  bool llvm_agrees; // LLVM 22 gives the phi this name as it is written
  Str llvm_obstacle;
  Str cause; // why it is not a reduction, or may not be reordered
  ValueId blamed;
  FlagFix fix;
} Recurrence;

typedef struct {
  Str count; // of whole iterations; empty unless the loop is a counted one
  bool is_exact, is_signed;
} TripCount;

typedef struct {
  VEC(Recurrence) entries;
  TripCount *trip_counts; // of each loop
} Recurrences;

Recurrences find_recurrences(const Facts *facts, Arena *arena, Arena *scratch);
const char *category_name(Category category);
