// From FP values to integers and bit patterns, and from bit patterns back.
#pragma once

#include "domain/fp/set.h"
#include "domain/integer/set.h"

// bits.c
FpSet fp_from_bits(const IntSet *bits, const FpFormat *format);
IntSet fp_to_bits(const FpSet *set, const FpFormat *format);

// to_integer.c
typedef struct {
  IntSet set; // the results that are not poison
  bool may_be_poison;
} IntOutcome;

IntOutcome fp_to_integer(Op op, const FpSet *set, const FpFormat *format, uint32_t bits);
