#include "domain/fp/results.h"

// An ulp is at most this much of a magnitude, or else the format's least value.
static Magnitudes with_error(const FpResults *results, Magnitudes exact) {
  const FpFormat *format = results->format;
  double relative =
      results->relative_error + results->ulps * power_of_two(1 - MIN(format->precision, DBL_MANT_DIG));
  double absolute = ceil(results->ulps) * format->least;
  double low = MIN(exact.low, DBL_MAX) * (1 - MIN(relative, 1)) - absolute;
  return (Magnitudes){MAX(low, 0), exact.high * (1 + relative) + absolute};
}

static Magnitudes rounded(const FpResults *results, int sign, Magnitudes exact) {
  const FpFormat *format = results->format;
  if (results->is_rounded_twice && format->precision < DBL_MANT_DIG)
    exact = (Magnitudes){exact.low * (1 - DBL_EPSILON), exact.high * (1 + DBL_EPSILON)};
  Magnitudes nearest = {format_round(format, exact.low), format_round(format, exact.high)};
  bool is_any = results->rounding == ROUND_DYNAMIC || results->may_round_either_way || format->is_wide;
  if (results->rounding == ROUND_NEAREST && !is_any)
    return nearest;
  Rounding inwards = sign ? ROUND_UP : ROUND_DOWN;
  bool only_shrinks = !is_any && (results->rounding == ROUND_TO_ZERO || results->rounding == inwards);
  return (Magnitudes){is_any || only_shrinks ? format_previous(format, nearest.low) : nearest.low,
                      only_shrinks ? MIN(nearest.high, format->greatest) : format_next(format, nearest.high)};
}

static inline void add_magnitudes(FpResults *results, int sign, Magnitudes size) {
  const FpFormat *format = results->format;
  int least_exponent = MAX(results->least_exponent, results->grain),
      grain = MAX(results->grain, format_grain(format));
  if (!results_are_exact(results)) {
    size = with_error(results, size);
    grain = format_grain(format);
    least_exponent = format->is_wide ? results->least_exponent : NO_GRAIN;
  }
  bool cannot_vanish = least_exponent >= format_grain(format);
  double least = cannot_vanish ? MIN(power_of_two(least_exponent), format->greatest) : 0;
  // Half of the least normal double is subnormal, and processors are slow to compute those.
  if (size.low < format->least_normal && least < format->least_normal && !format->is_wide &&
      size.high + size.high > format->least_normal)
    results->nearly_subnormal |= (uint16_t)with_sign(FC_SUB, sign);
  size = rounded(results, sign, size);
  size = (Magnitudes){MAX(size.low, least), MAX(size.high, least)};
  // Results that overflow can end at the greatest finite value, whatever their grain.
  if (results->rounding != ROUND_NEAREST || results->may_round_either_way)
    grain = MIN(grain, ulp_exponent(format, format->greatest));

  double floor_size = sign ? -results->greatest_result : results->least_result;
  double ceiling_size = sign ? -results->least_result : results->greatest_result;
  if (floor_size > 0)
    size = (Magnitudes){MAX(size.low, floor_size), MAX(size.high, floor_size)};
  if (size.high > ceiling_size) {
    size.high = ceiling_size <= 0   ? 0
                : ceiling_size == 1 ? 1
                                    : format_next(format, format_round(format, ceiling_size));
    size.low = MIN(size.low, size.high);
  }
  if (size.low == 0 && !cannot_vanish)
    results_add_classes(results, with_sign(FC_ZERO, sign));
  if (isinf(size.high) && !(format->is_wide && results->cannot_overflow)) {
    results_add_classes(results, with_sign(FC_INF, sign));
    results->notes |= OVERFLOWS;
  }
  if (size.high == 0 || isinf(size.low))
    return;
  unsigned before = results->set.classes;
  fp_include(&results->set, sign,
             (Magnitudes){MAX(size.low, format->least), MIN(size.high, format->greatest)});
  if (least_exponent >= format->min_exponent)
    results->set.classes &= (uint16_t)(before | ~(unsigned)FC_SUB);
  results->set.grain = (int16_t)MIN(results->set.grain, grain);
}

void results_add(FpResults *results, int sign, double low, double high) {
  double error = results->absolute_error;
  add_magnitudes(results, sign, (Magnitudes){low > error ? low - error : 0, high + error});
  if (error > 0 && low <= error)
    add_magnitudes(results, !sign, (Magnitudes){0, error - (isinf(error) ? 0 : low)});
}

void results_add_between(FpResults *results, double low, double high) {
  if (high > 0)
    results_add(results, 0, MAX(low, 0), high);
  if (low < 0)
    results_add(results, 1, MAX(-high, 0), -low);
  if (low <= 0 && high >= 0)
    results_add_classes(results, FC_ZERO);
}

void results_add_value(FpResults *results, double value) {
  int sign = signbit(value) != 0;
  if (isnan(value))
    results_add_invalid(results);
  else if (isinf(value) || (value == 0 && results->absolute_error == 0))
    results_add_classes(results, with_sign(value == 0 ? FC_ZERO : FC_INF, sign));
  else
    results_add(results, sign, fabs(value), fabs(value));
}
