// Sets of floating-point values: the ten classes, and an interval of magnitudes for each sign. A value is a
// member if it passes every part: its class, its sign's interval and the grain. So the parts can be joined
// and met one by one, and each may narrow the others.
#pragma once

#include "ir/ir.h"
#include "support/format.h"

extern const char *const fp_class_names[FC_CLASS_COUNT];

// A sign is 0 for positive and 1 for negative.
static inline unsigned with_sign(unsigned classes, int sign) {
  return classes & (sign ? FC_NEGATIVE : FC_POSITIVE);
}

// The classes of the numbers' negations.
static inline unsigned mirrored(unsigned classes) {
  unsigned bits = classes >> 2 & 0xff;
  bits = (bits >> 4 | bits << 4) & 0xff;
  bits = (bits >> 2 & 0x33) | (bits & 0x33) << 2;
  return ((bits >> 1 & 0x55) | (bits & 0x55) << 1) << 2;
}

typedef struct {
  double low, high;
} Magnitudes;

enum { NAN_EITHER_SIGN = 3, GRAIN_OF_ZERO = 20000 };

// How else LLVM may compute a value as part of a larger formula, which leeway.c explains. All zeros is a
// value that is only ever used as it is. The four sizes are upper bounds, in a coarse form that keeps their
// order.
typedef struct {
  uint16_t error;   // between two ways of computing it, as a share of `terms`
  uint16_t terms;   // the sum of the sizes of its terms
  uint16_t ceiling; // of any partial result
  uint16_t depth;   // the reciprocal of the least partial product that is not zero
  uint16_t traits;
} Leeway;

enum {
  LEEWAY_SIGN_0 = 1, // some way of computing it may give this sign
  LEEWAY_SIGN_1 = 2,
  LEEWAY_SIGNS = 3,
  // A root that may be flushed to zero. LLVM tests its operand in its place, so no compare rules that zero
  // out.
  LEEWAY_ESCAPES_TESTS = 1 << 15,
  UNBOUNDED_LEEWAY = 0x7ff << 5,
};

typedef struct {
  Magnitudes side[2]; // of the sized values; {0, 0} if the sign has none
  uint16_t classes;
  int16_t grain;     // every finite value is a multiple of two to this power
  uint8_t nan_signs; // a bit for each sign that a NaN may have
  Leeway leeway;     // joined with the values, but no condition narrows it
} FpSet;

static inline FpSet fp_empty(void) { return (FpSet){.grain = GRAIN_OF_ZERO}; }
static inline bool fp_has(const FpSet *set, unsigned classes) { return set->classes & classes; }
static inline bool fp_has_side(const FpSet *set, int sign) {
  return set->classes & with_sign(FC_SIZED, sign);
}
static inline bool fp_may_have_sign(const FpSet *set, int sign) {
  return with_sign(set->classes, sign) || (set->nan_signs >> sign & 1);
}

FpSet fp_of_classes(const FpFormat *format, unsigned classes);
// A value of the format; NaN gives a quiet one.
FpSet fp_of_value(const FpFormat *format, double value);
// From the `bits` and the `index` of an IrValue.
FpSet fp_of_constant(const FpFormat *format, uint64_t bits, uint32_t tag);

// Adds magnitudes of the format. fp_tidy must follow.
static inline void fp_include(FpSet *set, int sign, Magnitudes more) {
  Magnitudes *side = &set->side[sign];
  *side = fp_has_side(set, sign) ? (Magnitudes){MIN(side->low, more.low), MAX(side->high, more.high)} : more;
  set->classes |= (uint16_t)with_sign(FC_SIZED, sign);
}

// Makes the classes, the intervals and the grain agree.
void fp_tidy(FpSet *set, const FpFormat *format);
void fp_keep(FpSet *set, const FpFormat *format, unsigned classes);
void fp_join(FpSet *into, const FpSet *other);
bool fp_is_within(const FpSet *set, const FpSet *other);
void fp_meet(FpSet *into, const FpSet *other, const FpFormat *format);

static inline bool fp_equal(const FpSet *a, const FpSet *b) {
  return a->classes == b->classes && a->grain == b->grain && a->nan_signs == b->nan_signs &&
         a->side[0].low == b->side[0].low && a->side[0].high == b->side[0].high &&
         a->side[1].low == b->side[1].low && a->side[1].high == b->side[1].high &&
         !memcmp(&a->leeway, &b->leeway, sizeof a->leeway);
}

// Jumps each bound that has moved since `previous` to the next of a few thresholds, so that loops settle.
void fp_widen(FpSet *grown, const FpSet *previous, const FpFormat *format);

FpSet fp_negated(const FpSet *set);
FpSet fp_absolute(const FpSet *set);
// What an operation may see, or give, when it treats subnormals in one of these ways.
FpSet fp_flushed(const FpSet *set, const FpFormat *format, unsigned handling);

// The least and the greatest number, which there must be.
double fp_least(const FpSet *set);
double fp_greatest(const FpSet *set);
bool fp_is_integral(const FpSet *set);

// The outcomes that comparing a with b can have.
unsigned fp_compare(const FpSet *a, const FpSet *b, const FpFormat *format);
// Keeps the members that have one of these outcomes against some member of `other`.
void fp_restrict(FpSet *set, unsigned outcomes, const FpSet *other, const FpFormat *format);
