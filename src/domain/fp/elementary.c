// Roots, exponentials, logarithms and trigonometry. An operand is cut into stretches on which the function is
// monotonic, so that its true values lie between those at the ends; the accuracy's error is added to those.
#include "domain/fp/functions.h"

static void add_special_inputs(FpResults *results, Op op, const FpSet *a) {
  for (int sign = 0; sign < 2; sign++) {
    if (fp_has(a, with_sign(FC_ZERO, sign))) {
      double value = math_evaluate(op, signed_as(sign, 0), 0);
      results->notes |= isinf(value) ? HAS_POLE : 0;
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
  bool is_exponential = op == OP_EXP || op == OP_EXP2 || op == OP_EXP10;
  add_powers_between(results, signbit(is_rising ? last : first) != 0, fabs(is_rising ? first : last),
                     fabs(is_rising ? last : first), is_exponential && sign);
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

static void add_stretches(FpResults *results, Op op, const FpSet *a, bool turns_at_one) {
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
      results->notes |= isinf(value) ? HAS_POLE : 0;
      results_add_value(results, value);
    }
  }
}

void rule_monotonic(FpResults *results, const FpStep *step) {
  add_stretches(results, step->op, step->operands[0], false);
}

// At 1 or -1, the function changes its sign or stops being defined.
void rule_monotonic_about_one(FpResults *results, const FpStep *step) {
  add_stretches(results, step->op, step->operands[0], true);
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

void rule_any_sine(FpResults *results, const FpStep *step) {
  bound_results(results, -1, 1);
  results_add_between(results, -1, 1);
  if (fp_has(step->operands[0], FC_INF))
    results_add_invalid(results);
}

void rule_periodic(FpResults *results, const FpStep *step) {
  const FpSet *a = step->operands[0];
  Op op = step->op;
  bool is_in_radians = op == OP_SIN || op == OP_COS || op == OP_TAN,
       is_tangent = op == OP_TAN || op == OP_TANPI;
  if (op == OP_TAN && results->absolute_error == 0 && !results->format->is_wide)
    bound_results(results, -0x1p70, 0x1p70); // no double lies closer to a pole than that allows
  if (!is_tangent)
    bound_results(results, -1, 1);
  add_special_inputs(results, op, a);
  for (int sign = 0; sign < 2; sign++) {
    if (!fp_has_side(a, sign))
      continue;
    Magnitudes x = real_bounds(a, sign, results->format);
    results_add_classes(results, op == OP_TANPI ? FC_INF : 0);
    results->notes |= op == OP_TANPI ? HAS_POLE : 0;
    // With an absolute error, hardware also loses track of large angles.
    if (is_in_radians && x.high - x.low < 3 && (results->absolute_error == 0 || x.high < 100 * PI))
      add_arc(results, op, sign ? -x.high : x.low, sign ? -x.low : x.high);
    else
      results_add_between(results, is_tangent ? -INFINITY : -1, is_tangent ? INFINITY : 1);
  }
}

void rule_gamma(FpResults *results, const FpStep *step) {
  const FpSet *a = step->operands[0];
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

// It is convex above zero, with its least value near 1.46. Below zero it has a pole at each whole number, and
// between them falls no faster than -x log x; the largest number that is not whole bounds that.
void rule_log_gamma(FpResults *results, const FpStep *step) {
  const FpSet *a = step->operands[0];
  add_special_inputs(results, OP_LGAMMA, a);
  if (fp_has_side(a, 0)) {
    Magnitudes x = real_bounds(a, 0, results->format);
    double first = math_evaluate(OP_LGAMMA, x.low, 0), last = math_evaluate(OP_LGAMMA, x.high, 0);
    results_add_between(results, x.low < 1.47 && x.high > 1.46 ? -0.1215 : MIN(first, last),
                        MAX(first, last));
  }
  if (fp_has_side(a, 1)) {
    results->notes |= HAS_POLE;
    results_add_classes(results, FC_PINF);
    results_add_between(
        results, -100 * power_of_two(results->format->is_wide ? 113 : results->format->precision), 20000);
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

void rule_atan2(FpResults *results, const FpStep *step) {
  const FpSet *y = step->operands[0], *x = step->operands[1];
  results->cannot_overflow = true;
  bound_results(results, -PI, PI);
  // Without a bound on its error, it is the arc tangent of a quotient.
  if (isinf(results->absolute_error) && (y->classes & FC_INF) && (x->classes & FC_INF))
    results_add_invalid(results);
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

void rule_hypot(FpResults *results, const FpStep *step) {
  const FpSet *a = step->operands[0], *b = step->operands[1];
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
