// Collects an operation's results. A rule supplies bounds on the exact values; rounding and error are added
// here.
#pragma once

#include "domain/fp/set.h"
#include "domain/notes.h"

typedef struct {
  const FpFormat *format;
  Rounding rounding;
  bool may_round_either_way; // without a rounding mode's effect on the sign of zero
  double ulps, relative_error, absolute_error;
  bool is_careful; // a library function, which does not pass 1 where the true value is sure not to
  double least_result, greatest_result; // signed bounds that even an inexact result keeps to

  // A rule may set these. The exact results are multiples of 2^grain, and none but zero is below
  // 2^least_exponent.
  int grain, least_exponent;
  bool cannot_overflow;  // for wide formats, whose bounds do not tell
  bool is_rounded_twice; // the bounds were rounded to double, and that may have made or broken a tie

  FpSet set;
  uint16_t
      nearly_subnormal; // hardware may flush a result that is tiny before it rounds up to the least normal
  uint8_t notes;
} FpResults;

enum { NO_GRAIN = -30000 };

static inline FpResults results_in(const FpFormat *format) {
  return (FpResults){.format = format,
                     .rounding = ROUND_NEAREST,
                     .least_result = -INFINITY,
                     .greatest_result = INFINITY,
                     .grain = NO_GRAIN,
                     .least_exponent = NO_GRAIN,
                     .set = {.grain = GRAIN_OF_ZERO}};
}

static inline bool results_are_exact(const FpResults *results) {
  return results->ulps == 0 && results->relative_error == 0 && results->absolute_error == 0;
}

// Nonzero real results of one sign. Each bound is the exact one rounded to the nearest double, or 0 or
// infinity.
void results_add(FpResults *results, int sign, double low, double high);
// The same, between two signed bounds, with both zeros if it spans zero.
void results_add_between(FpResults *results, double low, double high);
// One value. A zero, an infinity or a NaN is taken to be exact.
void results_add_value(FpResults *results, double value);
static inline void results_add_classes(FpResults *results, unsigned classes) {
  results->set.classes |= (uint16_t)classes;
}

static inline void results_add_invalid(FpResults *results) {
  results->notes |= MAKES_NAN;
  results->set.classes |= FC_QNAN;
}

// Bounds to compute with: in a wide format the outermost ones become 0 and infinity.
static inline Magnitudes real_bounds(const FpSet *set, int sign, const FpFormat *format) {
  Magnitudes side = set->side[sign];
  if (format->is_wide)
    return (Magnitudes){side.low == format->least ? 0 : side.low,
                        side.high == format->greatest ? INFINITY : side.high};
  return side;
}

// Of the sized values; infinite if there are none.
static inline double least_size(const FpSet *set, const FpFormat *format) {
  return MIN(fp_has_side(set, 0) ? real_bounds(set, 0, format).low : INFINITY,
             fp_has_side(set, 1) ? real_bounds(set, 1, format).low : INFINITY);
}

static inline int grain_in(const FpSet *set, const FpFormat *format) {
  return MAX(set->grain, format_grain(format));
}
