// The state of the check for a reduction, shared by its two halves.
#pragma once

#include "analysis/recurrences/cycle.h"
#include "ir/reduction_kinds.h"

typedef struct {
  Cycle *cycle;
  Recurrence *result;
  Kind kind;
  ValueId first_operation, replacement;
  ValueId mask, cast;     // an `and` that keeps the low bits, and a change of width; each may be NONE
  ValueId shared_compare; // a min or max's compare that has other users, or NONE
  uint32_t operations, compare_selects;
} Reduction;

// Both keep the first reason that they are given. `reject` returns false.
bool reject(Reduction *reduction, ValueId blamed, const char *format, ...) PRINTF_LIKE(3);
void llvm_misses(Reduction *reduction, const char *format, ...) PRINTF_LIKE(2);

// operations.c: whether the chain is one kind of operation throughout.
bool check_operations(Reduction *reduction);
