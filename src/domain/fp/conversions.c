// Conversions to FP, and operations that keep some of a number's bits. Each is monotonic on either sign.
#include "domain/fp/rules.h"
#include "ir/evaluate.h"

void rule_same(FpResults *results, const FpStep *step) {
  results->set = *step->operands[0];
  results->set.classes &= FC_NUMBER;
}

static void add_converted(FpResults *results, const FpSet *a, const FpFormat *from) {
  const FpFormat *to = results->format;
  results_add_classes(results, a->classes & (FC_ZERO | FC_INF));
  results->grain = grain_in(a, from);
  results->cannot_overflow =
      !from->is_wide || (to->precision > from->precision && to->min_exponent <= from->min_exponent);
  results->is_rounded_twice = from->is_wide;
  if (!fp_has(a, FC_SUB))
    results->least_exponent = from->min_exponent;
  for (int sign = 0; sign < 2; sign++)
    if (fp_has_side(a, sign)) {
      Magnitudes x = real_bounds(a, sign, from);
      results_add(results, sign, x.low, x.high);
    }
}

void rule_convert(FpResults *results, const FpStep *step) {
  add_converted(results, step->operands[0], step->operand_format);
}

void rule_from_half_bits(FpResults *results, const FpStep *step) {
  (void)step;
  FpSet half = fp_of_classes(&fp_formats[TYPE_HALF], FC_ALL);
  add_converted(results, &half, &fp_formats[TYPE_HALF]);
  results_add_classes(results, FC_NAN);
}

static void add_integers(FpResults *results, const IntSet *a, uint32_t bits, bool is_signed) {
  results->grain = bits > 64 || !~a->zeros ? 0 : __builtin_ctzll(~a->zeros);
  results->cannot_overflow = bits < 1000;
  if (int_contains(a, 0))
    results_add_classes(results, FC_PZERO);
  for (int half = 0; half < 2; half++) {
    BitRange range = a->half[half];
    int sign = is_signed && half;
    if (sign && !range_is_empty(range))
      range = (BitRange){-range.last & bit_mask(bits), -range.first & bit_mask(bits)};
    if (range_is_empty(range) || !range.last)
      continue;
    results->is_rounded_twice = range.last >> DBL_MANT_DIG;
    if (bits > 64)
      results_add(results, sign, 1, power_of_two((int)bits - is_signed));
    else
      results_add(results, sign, (double)MAX(range.first, 1), (double)range.last);
  }
}

void rule_from_integer(FpResults *results, const FpStep *step) {
  IntSet integers = *step->integer;
  if (step->flags & FLAG_NNEG)
    integers.half[1] = (BitRange){1, 0};
  add_integers(results, &integers, step->integer_bits, op_has(step->op, IS_SIGNED));
}

FpSet fp_from_integer(const IntSet *integers, uint32_t bits, const FpFormat *format) {
  FpResults results = results_in(format);
  add_integers(&results, integers, bits, true);
  fp_tidy(&results.set, format);
  return results.set;
}

static void add_whole_numbers(FpResults *results, Op op, const FpSet *a) {
  bool follows_mode = op_has(op, FOLLOWS_MODE) && results->rounding != ROUND_NEAREST;
  results_add_classes(results, a->classes & (FC_ZERO | FC_INF));
  // Every result is a value of the format already.
  results->rounding = ROUND_NEAREST;
  results->may_round_either_way = false;
  results->cannot_overflow = true;
  results->grain = MAX(a->grain, 0);
  for (int sign = 0; sign < 2; sign++) {
    if (!fp_has_side(a, sign))
      continue;
    Magnitudes x = real_bounds(a, sign, results->format);
    double direction = sign ? -1 : 1;
    double low =
        follows_mode ? floor(x.low) : fabs(math_evaluate(op, direction * MAX(x.low, DBL_TRUE_MIN), 0));
    double high = follows_mode ? ceil(x.high) : fabs(math_evaluate(op, direction * x.high, 0));
    if (low == 0)
      results_add_classes(results, with_sign(FC_ZERO, sign));
    if (high > 0)
      results_add(results, sign, MAX(low, 1), high);
  }
}

void rule_round(FpResults *results, const FpStep *step) {
  add_whole_numbers(results, step->op, step->operands[0]);
}

void rule_any_rounding(FpResults *results, const FpStep *step) {
  results->rounding = ROUND_DYNAMIC;
  add_whole_numbers(results, OP_RINT, step->operands[0]);
}

void rule_exponent(FpResults *results, const FpStep *step) {
  const FpFormat *format = results->format;
  FpSet sizes = fp_absolute(step->operands[0]);
  results->notes |= fp_has(&sizes, FC_ZERO) ? HAS_POLE : 0;
  results_add_classes(results, (fp_has(&sizes, FC_ZERO) ? FC_NINF : 0) | (sizes.classes & FC_PINF));
  results->grain = 0;
  if (fp_has(&sizes, FC_SIZED))
    results_add_between(results, format->is_wide ? format_grain(format) : exponent_of(sizes.side[0].low),
                        format->is_wide ? 1 - format->min_exponent : exponent_of(sizes.side[0].high));
}

// The first operand, one of its neighbours, or the second if they are equal.
void rule_neighbour(FpResults *results, const FpStep *step) {
  const FpFormat *format = results->format;
  const FpSet *a = step->operands[0];
  results->rounding = ROUND_DYNAMIC;
  results_add_classes(results, a->classes & FC_INF);
  for (int sign = 0; sign < 2; sign++) {
    if (fp_has(a, FC_ZERO))
      results_add(results, sign, 0, format->least);
    if (fp_has(a, with_sign(FC_INF, sign)))
      results_add(results, sign, format->greatest, format->greatest);
    if (fp_has_side(a, sign))
      results_add(results, sign, real_bounds(a, sign, format).low, real_bounds(a, sign, format).high);
  }
}

void rule_fract(FpResults *results, const FpStep *step) {
  results->cannot_overflow = true;
  results_add_classes(results, FC_PZERO | (step->operands[0]->classes & FC_NZERO));
  results_add(results, 0, 0, 1);
  if (fp_has(step->operands[0], FC_INF))
    results_add_invalid(results);
}

void rule_fraction(FpResults *results, const FpStep *step) {
  const FpSet *a = step->operands[0];
  results->cannot_overflow = true;
  results->grain = grain_in(a, results->format);
  for (int sign = 0; sign < 2; sign++) {
    Magnitudes x = real_bounds(a, sign, results->format);
    if (fp_has(a, with_sign(FC_ZERO | FC_INF, sign)) || x.high >= 1)
      results_add_classes(results, with_sign(FC_ZERO, sign));
    if (fp_has_side(a, sign) && a->grain < 0)
      results_add(results, sign, x.high < 1 ? x.low : 0, MIN(x.high, 1));
  }
}

void rule_mantissa(FpResults *results, const FpStep *step) {
  const FpSet *a = step->operands[0];
  const FpFormat *format = results->format;
  results_add_classes(results, a->classes & (FC_ZERO | FC_INF));
  for (int sign = 0; sign < 2; sign++) {
    if (!fp_has_side(a, sign))
      continue;
    Magnitudes x = a->side[sign];
    int low_exponent, high_exponent;
    double low = frexp(x.low, &low_exponent), high = frexp(x.high, &high_exponent);
    if (low_exponent == high_exponent && !format->is_wide)
      results_add(results, sign, low, high);
    else
      results_add(results, sign, 0.5, format->is_wide ? 1 : format_previous(format, 1));
  }
}
