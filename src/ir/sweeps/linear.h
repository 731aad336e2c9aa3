// Linear forms over unknown whole numbers, and what follows from some of them not being negative.
#pragma once

#include "ir/ir.h"

enum { MAX_SUMMANDS = 6 };

typedef struct {
  int64_t factor;
  uint32_t unknown;
} Summand;

typedef Wide ArenaWide __attribute__((aligned(ARENA_ALIGNMENT)));

typedef struct {
  ArenaWide constant;
  Summand summands[MAX_SUMMANDS]; // by ascending unknown
  uint32_t count;
  bool is_lost; // it grew too large to hold, and says nothing
} Linear;

static inline Linear linear_constant(Wide constant) { return (Linear){.constant = constant}; }
static inline Linear linear_unknown(uint32_t unknown) {
  return (Linear){.summands = {{1, unknown}}, .count = 1};
}

static inline Linear linear_plus(Linear form, Wide constant) {
  form.constant += constant;
  return form;
}

// a + factor * b
Linear linear_add(const Linear *a, Wide factor, const Linear *b);

static inline Linear linear_minus(Linear a, Linear b) { return linear_add(&a, -1, &b); }
static inline Linear linear_times(Linear form, Wide factor) {
  return linear_add(&(Linear){0}, factor, &form);
}

int64_t linear_factor(const Linear *form, uint32_t unknown);
bool linear_is_multiple(const Linear *form, int64_t divisor);

typedef struct {
  Arena *arena;
  VEC(Linear) rows; // none is negative
  Linear *scratch;
  uint64_t steps;
} Inequalities;

void assume_not_negative(Inequalities *known, Linear form);
// False also if that takes too long to tell.
bool proves_not_negative(Inequalities *known, Linear form);
