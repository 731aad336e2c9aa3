// What integer operations do to sets, forwards and backwards.
#pragma once

#include "domain/integer/set.h"

typedef struct {
  Op op;
  uint32_t flags;
  uint32_t bits, operand_bits; // of the result and of the first operand
  const IntSet *operands[3];
} IntStep;

// The results that are not poison.
IntSet int_transfer(const IntStep *step);
bool int_may_create_poison(const IntStep *step);
// A superset of the values of operand `index` that can give one of these results.
IntSet int_operand_given(const IntStep *step, uint32_t index, const IntSet *result);
