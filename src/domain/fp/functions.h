// What the rules of math functions share.
#pragma once

#include "domain/fp/rules.h"
#include "ir/evaluate.h"

static inline double signed_as(int sign, double magnitude) { return sign ? -magnitude : magnitude; }

// Results at zeros and infinities are exact where they are 0, 1 or infinite.
static inline void add_special_value(FpResults *results, double value) {
  if (fabs(value) == 1 && results->relative_error == 0 && results->absolute_error == 0) {
    FpSet one = fp_of_value(results->format, value);
    fp_join(&results->set, &one);
  } else {
    results_add_value(results, value);
  }
}

// The parts of an interval below and above 1, either of which may be empty.
static inline void split_at_one(const FpFormat *format, Magnitudes x, Magnitudes parts[2]) {
  parts[0] = x.low < 1 ? (Magnitudes){x.low, MIN(x.high, format->is_wide ? 1 : format_previous(format, 1))}
                       : (Magnitudes){1, 0};
  parts[1] = x.high > 1 ? (Magnitudes){MAX(x.low, format->is_wide ? 1 : format_next(format, 1)), x.high}
                        : (Magnitudes){1, 0};
}

// For exponentials and powers, which are exactly 1 at the end of a stretch.
static inline void add_powers_between(FpResults *results, int sign, double low, double high,
                                      bool stays_below_one) {
  double least = results->least_result, greatest = results->greatest_result;
  if (stays_below_one && results->is_careful) {
    results->least_result = MAX(least, -1);
    results->greatest_result = MIN(greatest, 1);
  }
  results_add(results, sign, low, high);
  results->least_result = least;
  results->greatest_result = greatest;
}
