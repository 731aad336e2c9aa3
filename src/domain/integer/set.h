// Sets of integers of one width: a range for each value of the sign bit, and known bits.
// The two ranges serve signed and unsigned readings alike, and match the two signs of an FP bit pattern.
#pragma once

#include "ir/ir.h"

// Empty when first > last.
typedef struct {
  uint64_t first, last;
} BitRange;

// Wider integers than 64 bits are not tracked; they hold the set of all 64-bit values.
typedef struct {
  BitRange half[2];
  uint64_t zeros, ones;
} IntSet;

static inline bool range_is_empty(BitRange range) { return range.first > range.last; }
// All bits from the highest set one downwards.
static inline uint64_t smear(uint64_t value) { return value ? UINT64_MAX >> __builtin_clzll(value) : 0; }

static inline IntSet int_empty(void) { return (IntSet){{{1, 0}, {1, 0}}, UINT64_MAX, UINT64_MAX}; }

static inline IntSet int_any(uint32_t bits) {
  return (IntSet){{{0, sign_bit(bits) - 1}, {sign_bit(bits), bit_mask(bits)}}, ~bit_mask(bits), 0};
}

static inline IntSet int_constant(uint32_t bits, uint64_t value) {
  IntSet set = {{{1, 0}, {1, 0}}, ~value, value};
  set.half[value >= sign_bit(bits)] = (BitRange){value, value};
  return set;
}

static inline bool int_is_empty(const IntSet *set) {
  return range_is_empty(set->half[0]) && range_is_empty(set->half[1]);
}
static inline bool int_is_constant(const IntSet *set) { return (set->zeros ^ set->ones) == UINT64_MAX; }

// For i1.
static inline bool int_may_be(const IntSet *set, bool truth) { return !range_is_empty(set->half[truth]); }

static inline IntSet int_boolean(bool may_be_false, bool may_be_true) {
  return may_be_false && may_be_true   ? int_any(1)
         : may_be_false || may_be_true ? int_constant(1, may_be_true)
                                       : int_empty();
}

// These need a set that is not empty.
Wide int_least(const IntSet *set, uint32_t bits, bool is_signed);
Wide int_greatest(const IntSet *set, uint32_t bits, bool is_signed);

// The low bits of every integer from first to last.
IntSet int_range(uint32_t bits, Wide first, Wide last);
// Adds the same to a set. Leaves the known bits alone, so int_tidy must follow.
void int_include(IntSet *set, uint32_t bits, Wide first, Wide last);
// Makes the ranges and the known bits agree.
void int_tidy(IntSet *set, uint32_t bits);
// Shrinks a range to the first and last values that have the set's known bits.
BitRange int_matching(const IntSet *set, BitRange range);

bool int_contains(const IntSet *set, uint64_t value);
static inline bool int_equal(const IntSet *a, const IntSet *b) {
  return a->zeros == b->zeros && a->ones == b->ones && a->half[0].first == b->half[0].first &&
         a->half[0].last == b->half[0].last && a->half[1].first == b->half[1].first &&
         a->half[1].last == b->half[1].last;
}

void int_join(IntSet *into, const IntSet *other);
void int_meet(IntSet *into, const IntSet *other, uint32_t bits);
// Jumps each bound that has moved since `previous` to its end, so that loops settle.
void int_widen(IntSet *grown, const IntSet *previous, uint32_t bits);

// The outcomes that comparing a with b can have.
unsigned int_compare(const IntSet *a, const IntSet *b, uint32_t bits, bool is_signed);
// Keeps the members that satisfy the predicate against some member of `other`.
void int_restrict(IntSet *set, unsigned predicate, const IntSet *other, uint32_t bits);
