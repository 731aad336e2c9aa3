// Roots, exponentials, logarithms, powers and trigonometry.
#include "domain/fp/rules.h"

#include "ir/evaluate.h"

static double signed_as(int sign, double magnitude) { return sign ? -magnitude : magnitude; }

// Results at zeros and infinities are exact where they are 0, 1 or infinite.
static void add_special_value(FpResults *results, double value) {
  if (fabs(value) == 1 && results->relative_error == 0 && results->absolute_error == 0) {
    FpSet one = fp_of_value(results->format, value);
    fp_join(&results->set, &one);
  } else {
    results_add_value(results, value);
  }
}

static void add_special_inputs(FpResults *results, Op op, const FpSet *a) {
  for (int sign = 0; sign < 2; sign++) {
    if (fp_has(a, with_sign(FC_ZERO, sign))) {
      double value = math_evaluate(op, signed_as(sign, 0), 0);
      results->makes_infinity |= isinf(value);
      add_special_value(results, value);
    }
    if (fp_has(a, with_sign(FC_INF, sign)))
      add_special_value(results, math_evaluate(op, signed_as(sign, INFINITY), 0));
  }
}

// Over these inputs the function is monotonic and keeps one sign, or is not defined at all.
static void add_stretch(FpResults *results, Op op, int sign, double low, double high) {
  double first = math_evaluate(op, signed_as(sign, low), 0);
  double last = low == high ? first : math_evaluate(op, signed_as(sign, high), 0);
  if (isnan(first) || isnan(last)) {
    results_add_invalid(results);
    return;
  }
  bool is_rising = fabs(first) <= fabs(last);
  results_add(results, signbit(is_rising ? last : first) != 0, fabs(is_rising ? first : last),
              fabs(is_rising ? last : first));
}

// The parts of an interval below and above 1, either of which may be empty.
static void split_at_one(const FpFormat *format, Magnitudes x, Magnitudes parts[2]) {
  parts[0] = x.low < 1 ? (Magnitudes){x.low, MIN(x.high, format->is_wide ? 1 : format_previous(format, 1))}
                       : (Magnitudes){1, 0};
  parts[1] = x.high > 1 ? (Magnitudes){MAX(x.low, format->is_wide ? 1 : format_next(format, 1)), x.high}
                        : (Magnitudes){1, 0};
}

static void bound_results(FpResults *results, double least, double greatest) {
  // An approximation under afn has no reason to stay within the function's range, but keeps its sign.
  if (results->relative_error > 0 && !isinf(results->absolute_error)) {
    least = least >= 0 && results->absolute_error == 0 ? 0 : -INFINITY;
    greatest = INFINITY;
  }
  results->least_result = MAX(results->least_result, least);
  results->greatest_result = MIN(results->greatest_result, greatest);
}

static void describe_function(FpResults *results, Op op) {
  results->cannot_overflow = !(op == OP_EXP || op == OP_EXP2 || op == OP_EXP10 || op == OP_EXPM1 ||
                               op == OP_SINH || op == OP_COSH || op == OP_RECIPROCAL);
  switch (op) {
  case OP_SQRT:
  case OP_CBRT:
  case OP_RSQRT:
    results->least_exponent = results->format->is_wide ? format_grain(results->format) / 2 - 1 : NO_GRAIN;
    break;
  case OP_LOG:
  case OP_LOG2:
  case OP_LOG10:
    results->least_exponent = results->format == &fp_formats[TYPE_PPC_FP128] ? NO_GRAIN : -120;
    break;
  case OP_TANH:
  case OP_ERF: bound_results(results, -1, 1); break;
  case OP_EXPM1: bound_results(results, -1, INFINITY); break;
  case OP_COSH: bound_results(results, 1, INFINITY); break;
  case OP_ASIN:
  case OP_ATAN: bound_results(results, -PI / 2, PI / 2); break;
  case OP_ACOS: bound_results(results, 0, PI); break;
  default: break;
  }
}

void rule_monotonic(FpResults *results, Op op, const FpSet *a) {
  bool turns_at_one = op == OP_ACOSH || op == OP_ATANH || (op >= OP_LOG && op <= OP_LOG1P) ||
                      (op >= OP_ASIN && op <= OP_ACOSPI);
  describe_function(results, op);
  add_special_inputs(results, op, a);
  for (int sign = 0; sign < 2; sign++) {
    if (!fp_has_side(a, sign))
      continue;
    Magnitudes x = real_bounds(a, sign, results->format), parts[2] = {x, {1, 0}};
    if (turns_at_one)
      split_at_one(results->format, x, parts);
    for (int i = 0; i < 2; i++)
      if (parts[i].low <= parts[i].high)
        add_stretch(results, op, sign, parts[i].low, parts[i].high);
    if (turns_at_one && x.low <= 1 && x.high >= 1) {
      double value = math_evaluate(op, signed_as(sign, 1), 0);
      results->makes_infinity |= isinf(value);
      results_add_value(results, value);
    }
  }
}

// Less than half a turn holds at most one zero, one peak and one pole, and the ends show which.
static void add_arc(FpResults *results, Op op, double from, double to) {
  double first = math_evaluate(op, from, 0), last = math_evaluate(op, to, 0);
  double low = MIN(first, last), high = MAX(first, last);
  Op slope = op == OP_COS ? OP_SIN : OP_COS;
  bool was_rising = !signbit(math_evaluate(slope, from, 0)) == (op != OP_COS);
  bool is_rising = !signbit(math_evaluate(slope, to, 0)) == (op != OP_COS);
  if (was_rising != is_rising && op == OP_TAN)
    results_add_between(results, -0x1p130, 0x1p130);
  else if (was_rising != is_rising)
    results_add_between(results, was_rising ? low : -1, was_rising ? 1 : high);
  else
    results_add_between(results, low, high);
}

void rule_periodic(FpResults *results, Op op, const FpSet *a) {
  bool is_in_radians = op == OP_SIN || op == OP_COS || op == OP_TAN,
       is_tangent = op == OP_TAN || op == OP_TANPI;
  results->cannot_overflow = op != OP_TANPI;
  if (op == OP_TAN && results->absolute_error == 0 && !results->format->is_wide)
    bound_results(results, -0x1p70, 0x1p70); // no double lies closer to a pole than that allows
  if (!is_tangent)
    bound_results(results, -1, 1);
  if (op == OP_SIN_TURNS || op == OP_COS_TURNS) {
    results_add_between(results, -1, 1);
    if (fp_has(a, FC_INF))
      results_add_invalid(results);
    return;
  }
  add_special_inputs(results, op, a);
  for (int sign = 0; sign < 2; sign++) {
    if (!fp_has_side(a, sign))
      continue;
    Magnitudes x = real_bounds(a, sign, results->format);
    results_add_classes(results, op == OP_TANPI ? FC_INF : 0);
    // With an absolute error, hardware also loses track of large angles.
    if (is_in_radians && x.high - x.low < 3 && (results->absolute_error == 0 || x.high < 100 * PI))
      add_arc(results, op, sign ? -x.high : x.low, sign ? -x.low : x.high);
    else
      results_add_between(results, is_tangent ? -INFINITY : -1, is_tangent ? INFINITY : 1);
  }
}

void rule_gamma(FpResults *results, const FpSet *a) {
  add_special_inputs(results, OP_TGAMMA, a);
  if (fp_has_side(a, 0)) {
    Magnitudes x = real_bounds(a, 0, results->format);
    results_add(results, 0, 0.88,
                MAX(math_evaluate(OP_TGAMMA, x.low, 0), math_evaluate(OP_TGAMMA, x.high, 0)));
  }
  if (fp_has_side(a, 1)) {
    results_add_between(results, -INFINITY, INFINITY);
    results_add_invalid(results);
  }
}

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
  double corners[] = {math_evaluate(OP_POW, x.low, y.near), math_evaluate(OP_POW, x.low, y.far),
                      math_evaluate(OP_POW, x.high, y.near), math_evaluate(OP_POW, x.high, y.far)};
  double low = MIN(MIN(corners[0], corners[1]), MIN(corners[2], corners[3]));
  double high = MAX(MAX(corners[0], corners[1]), MAX(corners[2], corners[3]));
  const FpFormat *format = results->format;
  if (is_exact) {
    results->makes_infinity |= isinf(low) && x.low == 0;
    add_special_value(results, signed_as(sign, low));
  } else if (op != OP_POWI) {
    results_add(results, sign, low, high);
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

static void add_roots(FpResults *results, const FpSet *base, const FpSet *degree) {
  bool may_be_negative = fp_has(base, FC_NEGATIVE);
  if (fp_has(degree, FC_ZERO) || fp_has(base, FC_NEGATIVE & ~FC_NZERO))
    results_add_invalid(results);
  results_add_classes(results, FC_PZERO | FC_PINF | (may_be_negative ? FC_NZERO | FC_NINF : 0));
  results_add(results, 0, 0, INFINITY);
  if (may_be_negative)
    results_add(results, 1, 0, INFINITY);
}

void rule_power(FpResults *results, Op op, const FpSet *base, const FpSet *exponent,
                const FpFormat *exponent_format) {
  if (op == OP_ROOTN) {
    add_roots(results, base, exponent);
    return;
  }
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

// The least and greatest magnitudes of one sign, zeros and infinities included; false if there are none.
static bool hull_of_side(const FpSet *set, int sign, const FpFormat *format, Magnitudes *hull) {
  unsigned classes = with_sign(set->classes, sign);
  *hull = classes & FC_SIZED ? real_bounds(set, sign, format) : (Magnitudes){INFINITY, 0};
  hull->low = classes & FC_ZERO ? 0 : hull->low;
  hull->high = classes & FC_INF ? INFINITY : hull->high;
  return classes;
}

void rule_atan2(FpResults *results, const FpSet *y, const FpSet *x) {
  results->cannot_overflow = true;
  bound_results(results, -PI, PI);
  Magnitudes rise, run;
  for (int i = 0; i < 2; i++)
    for (int j = 0; j < 2; j++) {
      if (!hull_of_side(y, i, results->format, &rise) || !hull_of_side(x, j, results->format, &run))
        continue;
      double flattest = math_evaluate(OP_ATAN2, rise.low, signed_as(j, run.high));
      double steepest = math_evaluate(OP_ATAN2, rise.high, signed_as(j, run.low));
      results_add(results, i, MIN(flattest, steepest), MAX(flattest, steepest));
    }
}

void rule_hypot(FpResults *results, const FpSet *a, const FpSet *b) {
  FpSet sizes[] = {fp_absolute(a), fp_absolute(b)};
  Magnitudes hulls[2];
  if (fp_has(a, FC_INF) || fp_has(b, FC_INF))
    results_add_classes(results, FC_PINF);
  for (int i = 0; i < 2; i++) {
    fp_keep(&sizes[i], results->format, FC_FINITE);
    if (!hull_of_side(&sizes[i], 0, results->format, &hulls[i]))
      return;
  }
  results_add(results, 0, math_evaluate(OP_HYPOT, hulls[0].low, hulls[1].low),
              math_evaluate(OP_HYPOT, hulls[0].high, hulls[1].high));
}
