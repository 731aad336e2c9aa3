// Powers and roots. On each side of a base of 1, and for exponents of one sign, the size of a power is
// monotonic in both, so it lies between those at the corners. Its sign follows from which exponents may be
// odd.
#include "domain/fp/functions.h"

// Exponents of one sign that are all sized, or one infinity.
typedef struct {
  double near, far; // from zero
  bool may_be_even, may_be_odd, may_be_fraction;
} Exponents;

static Exponents sized_exponents(const FpSet *set, int sign, const FpFormat *format) {
  Magnitudes y = real_bounds(set, sign, format);
  double whole = MAX(ceil(y.low), 1);
  bool has_whole = whole <= y.high, has_two = whole + 1 <= y.high, is_odd = fmod(whole, 2) == 1;
  return (Exponents){signed_as(sign, y.low), signed_as(sign, y.high), has_two || (has_whole && !is_odd),
                     set->grain <= 0 && (has_two || (has_whole && is_odd)),
                     set->grain < 0 && (y.low != y.high || !has_whole)};
}

static void add_power_sizes(FpResults *results, Op op, int sign, Magnitudes x, Exponents y, bool is_exact) {
  // A wide exponent's bound of 0 stands for one too small for a double, which must not give 1 with any base.
  y.near = y.near == 0 ? copysign(DBL_TRUE_MIN, y.near) : y.near;
  double corners[] = {math_evaluate(OP_POW, x.low, y.near), math_evaluate(OP_POW, x.low, y.far),
                      math_evaluate(OP_POW, x.high, y.near), math_evaluate(OP_POW, x.high, y.far)};
  double low = MIN(MIN(corners[0], corners[1]), MIN(corners[2], corners[3]));
  double high = MAX(MAX(corners[0], corners[1]), MAX(corners[2], corners[3]));
  const FpFormat *format = results->format;
  if (is_exact) {
    results->notes |= isinf(low) && x.low == 0 ? HAS_POLE : 0;
    add_special_value(results, signed_as(sign, low));
  } else if (op != OP_POWI) {
    add_powers_between(results, sign, low, high, x.high <= 1 && y.far > 0);
  } else {
    // powi multiplies in any order and may divide last, so each step must stay clear of the format's ends.
    double drift = (fabs(y.far) + 1) * power_of_two(2 - MIN(format->precision, DBL_MANT_DIG));
    bool is_safe = drift < 0.25 && low > 4 * MAX(format->least_normal, DBL_MIN) &&
                   high < 0.25 / MAX(format->least_normal, DBL_MIN);
    results_add(results, sign, is_safe ? low * (1 - drift) : 0, is_safe ? high * (1 + drift) : INFINITY);
  }
}

static void add_powers(FpResults *results, Op op, int base_sign, Magnitudes x, Exponents y,
                       bool is_special_base) {
  bool is_exact = is_special_base || isinf(y.near), is_zero_or_infinite = is_special_base && x.low != 1;
  if (op == OP_POWR && ((base_sign && x.high > 0) || (x.low == 1 && x.high == 1 && isinf(y.near)))) {
    results_add_invalid(results);
    return;
  }
  if (op == OP_POWR)
    base_sign = 0;
  if (base_sign && y.may_be_fraction && !is_zero_or_infinite)
    results_add_invalid(results);
  if (!base_sign || y.may_be_even || (y.may_be_fraction && is_zero_or_infinite))
    add_power_sizes(results, op, 0, x, y, is_exact);
  if (base_sign && y.may_be_odd)
    add_power_sizes(results, op, 1, x, y, is_exact);
}

static void add_powers_of(FpResults *results, Op op, const FpSet *base, Exponents y) {
  for (int sign = 0; sign < 2; sign++) {
    if (fp_has(base, with_sign(FC_ZERO, sign)))
      add_powers(results, op, sign, (Magnitudes){0, 0}, y, true);
    if (fp_has(base, with_sign(FC_INF, sign)))
      add_powers(results, op, sign, (Magnitudes){INFINITY, INFINITY}, y, true);
    if (!fp_has_side(base, sign))
      continue;
    Magnitudes x = real_bounds(base, sign, results->format), parts[2];
    split_at_one(results->format, x, parts);
    for (int i = 0; i < 2; i++)
      if (parts[i].low <= parts[i].high)
        add_powers(results, op, sign, isinf(y.near) ? (Magnitudes){i ? 2 : 0.5, i ? 2 : 0.5} : parts[i], y,
                   false);
    if (x.low <= 1 && x.high >= 1)
      add_powers(results, op, sign, (Magnitudes){1, 1}, y, true);
  }
}

void rule_root(FpResults *results, const FpStep *step) {
  const FpSet *base = step->operands[0];
  bool may_be_negative = fp_has(base, FC_NEGATIVE);
  if (int_contains(step->integer, 0) || fp_has(base, FC_NEGATIVE & ~FC_NZERO))
    results_add_invalid(results);
  results->notes |= fp_has(base, FC_ZERO) ? HAS_POLE : 0;
  results_add_classes(results, FC_PZERO | FC_PINF | (may_be_negative ? FC_NZERO | FC_NINF : 0));
  results_add(results, 0, 0, INFINITY);
  if (may_be_negative)
    results_add(results, 1, 0, INFINITY);
}

static void add_all_powers(FpResults *results, Op op, const FpSet *base, const FpSet *exponent,
                           const FpFormat *exponent_format) {
  // Anything to the power 0, and 1 to any power, is 1, even with a NaN.
  FpSet one = fp_of_value(results->format, 1);
  if (fp_has(exponent, FC_ZERO) ||
      (fp_has(exponent, FC_NAN) && (fp_compare(base, &one, results->format) & CMP_EQUAL)))
    add_special_value(results, 1);
  if (op == OP_POWR && fp_has(exponent, FC_ZERO) && fp_has(base, FC_NEGATIVE | FC_ZERO | FC_INF))
    results_add_invalid(results);
  for (int sign = 0; sign < 2; sign++) {
    if (fp_has_side(exponent, sign))
      add_powers_of(results, op, base, sized_exponents(exponent, sign, exponent_format));
    if (fp_has(exponent, with_sign(FC_INF, sign)))
      add_powers_of(results, op, base,
                    (Exponents){signed_as(sign, INFINITY), signed_as(sign, INFINITY), true, false, false});
  }
}

// Under `afn` or `reassoc`, LLVM makes products, a root and a division of a whole or half exponent. Those
// keep the sign of a zero that `pow` drops, and their estimates are invalid at the ends of the range.
static void add_expanded_powers(FpResults *results, const FpSet *base, const FpSet *exponent) {
  if (exponent->grain < -1 || !fp_has(exponent, FC_SIZED) || fp_least(exponent) != fp_greatest(exponent))
    return;
  bool has_root = exponent->grain < 0, divides = fp_has_side(exponent, 1);
  if (has_root && fp_has(base, FC_NZERO | FC_SUB | FC_NAN))
    results_add_classes(results, divides ? FC_INF : FC_ZERO);
  if (divides && (fp_has(base, FC_ZERO | FC_SUB | FC_INF) || fp_has(&results->set, FC_ZERO | FC_INF)))
    results_add_invalid(results);
}

void rule_power(FpResults *results, const FpStep *step) {
  if (!step->integer) {
    const FpSet *exponent = step->operands[1];
    // A rough power may be exp2(y * log2(x)), which is powr, or for a whole or half exponent a run of
    // products.
    if (results->relative_error > 0) {
      double largest = MAX(exponent->side[0].high, exponent->side[1].high);
      results->relative_error +=
          exponent->grain >= -1 ? largest * power_of_two(1 - step->format->precision) : 0;
      if (step->dialect != DIALECT_OPENCL) // whose expansion puts the sign back
        add_all_powers(results, OP_POWR, step->operands[0], exponent, step->format);
    }
    add_all_powers(results, step->op, step->operands[0], exponent, step->format);
    if (step->flags & (FLAG_AFN | FLAG_REASSOC))
      add_expanded_powers(results, step->operands[0], exponent);
    return;
  }
  // fp128 holds every 64-bit integer, and so keeps its parity.
  const FpFormat *format = &fp_formats[step->integer_bits > 32 ? TYPE_FP128 : TYPE_DOUBLE];
  FpSet exponent = fp_from_integer(step->integer, step->integer_bits, format);
  add_all_powers(results, step->op, step->operands[0], &exponent, format);
}
