// The state of the check for a reduction, shared by its three files.
#pragma once

#include "analysis/recurrences/cycle.h"

typedef struct {
  Cycle *cycle;
  Recurrence *result;
  Kind kind;
  ValueId first_operation, replacement;
  ValueId mask, cast;      // an `and` that keeps the low bits, and a change of width; each may be NONE
  ValueId truth_test;      // a compare or a cast that reads the running value as a truth, or NONE
  ValueId unordered;       // an FP min or max that lacks the flags to be regrouped, or NONE
  uint32_t promoted_steps; // of a min or max, between values that were widened alike
  Whole index_offset;      // of the latest index that may be taken, from the first
  bool is_logical;         // it gathers truths
  uint32_t operations, compare_selects;
} Reduction;

// `reject` keeps the first cause that it is given, and returns false.
bool reject(Reduction *reduction, ValueId blamed, const char *format, ...) PRINTF_LIKE(3);
#define LLVM_MISSES(reduction, ...)                                                                          \
  raise_obstacle((reduction)->cycle, &(reduction)->result->naming, REMEDY_NONE, __VA_ARGS__)

static inline const char *name_of(const Reduction *reduction, ValueId id) {
  return cycle_name(reduction->cycle, id);
}
static inline bool is_compare(const IrValue *value) { return op_family(value->op) == FAMILY_COMPARE; }
static inline bool is_lone_compare(const Cycle *cycle, ValueId id) {
  return is_compare(cycle_value(cycle, id)) && users_of(&cycle->uses, id).count == 1;
}

// indices.c: a choice between the running value and something new.
bool check_replacement(Reduction *reduction, ValueId id, const Choice *choice);

// operations.c: whether the chain is one kind of operation throughout.
bool check_operations(Reduction *reduction);
bool add_operation(Reduction *reduction, ValueId id, Kind kind);
