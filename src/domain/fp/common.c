// The functions of shading languages and of vector instruction sets, each as its specification defines it by
// others.
#include "domain/fp/rules.h"

#include "ir/evaluate.h"

static FpOutcome anything(const FpStep *step) {
  return (FpOutcome){.set = fp_of_classes(step->format, FC_ALL)};
}

static FpSet numbers_of(const FpSet *set, const FpFormat *format) {
  FpSet numbers = *set;
  fp_keep(&numbers, format, FC_NUMBER);
  return numbers;
}

static FpSet number(const FpStep *step, double value) {
  return fp_of_value(step->format, copysign(format_round(step->format, fabs(value)), value));
}

static FpSet between(const FpStep *step, double low, double high) {
  FpResults results = results_in(step->format);
  results.may_round_either_way = true;
  results_add_between(&results, low, high);
  fp_tidy(&results.set, step->format);
  return results.set;
}

static void add_value(FpOutcome *outcome, const FpStep *step, double value) {
  FpSet one = number(step, value);
  fp_join(&outcome->set, &one);
}

// An operand that is passed on, flushed or not, and quieted or not.
static void add_operand(FpOutcome *outcome, const FpStep *step, const FpSet *operand) {
  FpSet passed =
      fp_flushed(operand, step->format, DENORMAL_KEPT | step->input_denormals | step->output_denormals);
  passed.classes |= fp_has(operand, FC_NAN) ? FC_QNAN : 0;
  passed.nan_signs = fp_has(operand, FC_NAN) ? NAN_EITHER_SIGN : 0;
  passed.leeway = (Leeway){0};
  fp_join(&outcome->set, &passed);
}

static Op extreme_of(const FpStep *step) { return op_has(step->op, IS_MAXIMUM) ? OP_MAXNUM : OP_MINNUM; }

FpOutcome derive_extreme_or_second(const FpStep *step) {
  FpSet first = numbers_of(step->operands[0], step->format),
        second = numbers_of(step->operands[1], step->format);
  FpOutcome outcome = run_as(step, extreme_of(step), &first, &second, NULL);
  FpSet passed = *step->operands[1];
  fp_keep(&passed, step->format, fp_has(step->operands[0], FC_NAN) ? FC_ALL : FC_NAN);
  add_operand(&outcome, step, &passed);
  return outcome;
}

FpOutcome derive_finite_extreme(const FpStep *step) {
  const FpSet *a = step->operands[0], *b = step->operands[1];
  return (a->classes | b->classes) & (FC_NAN | FC_INF) ? anything(step)
                                                       : run_as(step, extreme_of(step), a, b, NULL);
}

FpOutcome derive_either(const FpStep *step) {
  FpOutcome outcome = {.set = fp_empty()};
  add_operand(&outcome, step, step->operands[0]);
  add_operand(&outcome, step, step->operands[1]);
  return outcome;
}

FpOutcome derive_clamp(const FpStep *step) {
  const FpSet *low = step->operands[1], *high = step->operands[2];
  if (step->dialect == DIALECT_OPENCL && (fp_compare(low, high, step->format) & CMP_GREATER))
    return anything(step);
  FpSet raised = run_as(step, OP_MAXNUM, step->operands[0], low, NULL).set;
  return run_as(step, OP_MINNUM, &raised, high, NULL);
}

// 2 - ab, or half of 3 - ab, in one rounding. 0 * inf counts as 0.
FpOutcome derive_newton_step(const FpStep *step) {
  bool is_for_root = step->op == OP_NEWTON_ROOT_STEP;
  FpSet negated = fp_negated(step->operands[0]), start = number(step, is_for_root ? 3 : 2),
        half = number(step, 0.5);
  FpOutcome outcome = run_as(step, OP_FMA, &negated, step->operands[1], &start);
  if (is_for_root) {
    FpSet whole = outcome.set;
    outcome.set = run_as(step, OP_FMUL, &outcome.set, &half, NULL).set;
    // The half of what overflows may not.
    for (int sign = 0; sign < 2; sign++)
      if (fp_has(&whole, with_sign(FC_INF, sign)) || whole.side[sign].high == step->format->greatest)
        fp_include(&outcome.set, sign, (Magnitudes){step->format->least_normal, step->format->greatest});
    outcome.set.grain = (int16_t)format_grain(step->format);
    fp_tidy(&outcome.set, step->format);
  }
  if (outcome.notes & MAKES_NAN)
    add_value(&outcome, step, is_for_root ? 1.5 : 2);
  outcome.notes &= (uint8_t)~MAKES_NAN;
  return outcome;
}

FpOutcome derive_mix(const FpStep *step) {
  static const double OPENCL_ERROR = 1e-3;
  const FpSet *start = step->operands[0], *share = step->operands[2];
  bool is_opencl = step->dialect == DIALECT_OPENCL;
  if (is_opencl && (fp_has(share, FC_NAN) || fp_least(share) < 0 || fp_greatest(share) > 1))
    return anything(step);
  FpOutcome way = run_as(step, OP_FSUB, step->operands[1], start, NULL);
  FpOutcome outcome = run_as(step, OP_FMULADD, &way.set, share, start);
  outcome.notes |= way.notes;
  FpSet error = between(step, -OPENCL_ERROR, OPENCL_ERROR);
  outcome.set = is_opencl ? run_as(step, OP_FADD, &outcome.set, &error, NULL).set : outcome.set;
  return outcome;
}

FpOutcome derive_smooth_step(const FpStep *step) {
  static const double ERROR = 1e-5;
  unsigned classes = step->operands[0]->classes | step->operands[1]->classes;
  if (fp_compare(step->operands[0], step->operands[1], step->format) != CMP_LESS ||
      (classes & (FC_INF | FC_SUB)) || fp_has(step->operands[2], FC_NAN))
    return anything(step);
  return (FpOutcome){.set = between(step, -ERROR, 1 + ERROR)};
}

FpOutcome derive_step(const FpStep *step) {
  FpOutcome outcome = {.set = number(step, 0)};
  add_value(&outcome, step, 1);
  return outcome;
}

FpOutcome derive_sign(const FpStep *step) {
  const FpSet *a = step->operands[0];
  FpOutcome outcome = {.set =
                           fp_of_classes(step->format, fp_has(a, FC_ZERO | FC_SUB | FC_NAN) ? FC_ZERO : 0)};
  for (int sign = 0; sign < 2; sign++)
    if (fp_has(a, with_sign(FC_SIZED | FC_INF, sign)))
      add_value(&outcome, step, sign ? -1 : 1);
  return outcome;
}

FpOutcome derive_angle(const FpStep *step) {
  enum { ANGLE_ULPS = 4 };
  double factor = step->op == OP_DEGREES ? 180 / PI : PI / 180;
  FpStep inexact = *step;
  inexact.ulps += ANGLE_ULPS;
  FpSet factors = between(step, factor, factor);
  return run_as(&inexact, OP_FMUL, step->operands[0], &factors, NULL);
}
