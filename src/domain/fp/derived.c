// Operations on the sign, and those that others define. Where a target may compute one in several ways, the
// outcome is that of all the ways together.
#include "domain/fp/rules.h"

FpOutcome run_as(const FpStep *step, Op op, const FpSet *a, const FpSet *b, const FpSet *c) {
  FpStep inner = *step;
  inner.op = op;
  inner.relation = 0;
  inner.flags &= op == OP_FMA ? 0 : FLAG_AFN | FLAGS_REWRITING | FLAG_IN_REGROUPING;
  inner.operands[0] = a;
  inner.operands[1] = b;
  inner.operands[2] = c;
  inner.operand_count = c ? 3 : b ? 2 : 1;
  inner.is_same = step->is_same && a == step->operands[0] && b == step->operands[1];
  return fp_transfer(&inner);
}

static void absorb(FpOutcome *into, FpOutcome other) {
  fp_join(&into->set, &other.set);
  into->notes |= other.notes;
}

FpOutcome derive_negation(const FpStep *step) { return (FpOutcome){.set = fp_negated(step->operands[0])}; }

FpOutcome derive_size(const FpStep *step) {
  FpSet size = fp_absolute(step->operands[0]);
  // DXIL's FAbs keeps a NaN a NaN, but not its bits.
  if (step->dialect == DIALECT_DXIL && fp_has(&size, FC_NAN)) {
    size.classes |= FC_NAN;
    size.nan_signs = NAN_EITHER_SIGN;
  }
  return (FpOutcome){.set = size};
}

FpOutcome derive_copysign(const FpStep *step) {
  if (step->is_same)
    return (FpOutcome){.set = *step->operands[0]};
  FpSet positive = fp_absolute(step->operands[0]), negative = fp_negated(&positive);
  FpSet result = fp_may_have_sign(step->operands[1], 0) ? positive : fp_empty();
  if (fp_may_have_sign(step->operands[1], 1))
    fp_join(&result, &negative);
  return (FpOutcome){.set = result};
}

FpOutcome derive_multiply_add(const FpStep *step) {
  const FpSet *a = step->operands[0], *b = step->operands[1], *c = step->operands[2];
  FpOutcome product = run_as(step, OP_FMUL, a, b, NULL);
  FpOutcome outcome = run_as(step, OP_FADD, &product.set, c, NULL);
  outcome.notes |= product.notes;
  absorb(&outcome, run_as(step, OP_FMA, a, b, c));
  return outcome;
}

FpOutcome derive_excess(const FpStep *step) {
  FpOutcome outcome = run_as(step, OP_FSUB, step->operands[0], step->operands[1], NULL);
  fp_keep(&outcome.set, step->format, FC_NAN | FC_POSITIVE);
  outcome.set.classes |= FC_PZERO;
  outcome.set.leeway = (Leeway){0};
  return outcome;
}

FpOutcome derive_saturation(const FpStep *step) {
  FpSet zero = fp_of_value(step->format, 0), one = fp_of_value(step->format, 1);
  FpSet raised = run_as(step, OP_MAXIMUMNUM, step->operands[0], &zero, NULL).set;
  raised.classes |= fp_has(step->operands[0], FC_NZERO | FC_NSUB) ? FC_NZERO : 0;
  return run_as(step, OP_MINIMUMNUM, &raised, &one, NULL);
}

FpOutcome derive_median(const FpStep *step) {
  const FpSet *a = step->operands[0], *b = step->operands[1], *c = step->operands[2];
  FpSet low = run_as(step, OP_MINNUM, a, b, NULL).set, high = run_as(step, OP_MAXNUM, a, b, NULL).set;
  FpSet middle = run_as(step, OP_MINNUM, &high, c, NULL).set;
  FpOutcome outcome = run_as(step, OP_MAXNUM, &low, &middle, NULL);
  // With a NaN operand the hardware gives the least of the three, or the last.
  if (fp_has(a, FC_NAN) || fp_has(b, FC_NAN) || fp_has(c, FC_NAN)) {
    absorb(&outcome, run_as(step, OP_MINNUM, &low, c, NULL));
    fp_join(&outcome.set, c);
  }
  return outcome;
}

FpOutcome derive_sine(const FpStep *step) { return run_as(step, OP_SIN, step->operands[0], NULL, NULL); }

// An estimate flushes subnormals, and the steps that refine it multiply it by the divisor, which is invalid
// where one of the two is zero and the other infinite. The divisor may be a root, whose own operand then
// counts.
FpOutcome run_division(const FpStep *step) {
  enum { ESTIMATE_ULPS = 4 };
  FpOutcome outcome = run_as_written(step);
  if (!(step->flags & (FLAG_ARCP | FLAG_AFN)))
    return outcome;
  const FpFormat *format = step->format;
  const FpSet *divisor = step->operands[1];
  FpStep rough = *step;
  rough.flags &= FLAG_AFN;
  rough.ulps += ESTIMATE_ULPS;
  rough.input_denormals |= DENORMAL_SIGNED_ZERO;
  rough.output_denormals |= DENORMAL_SIGNED_ZERO;
  rough.is_same = false;
  rough.relation = 0;
  FpSet one = fp_of_value(format, 1);
  rough.operands[0] = &one;
  FpOutcome inverse = run_as_written(&rough);
  rough.op = OP_FMUL;
  rough.operands[0] = step->operands[0];
  rough.operands[1] = &inverse.set;
  FpOutcome product = run_as_written(&rough);
  product.notes |= fp_has(&product.set, FC_INF) ? inverse.notes : 0;
  bool has_tiny_root = format->bits >= 32 && least_size(divisor, format) < 2 * sqrt(format->least_normal);
  if (has_tiny_root || fp_has(&inverse.set, FC_ZERO | FC_INF) ||
      ((step->flags & (FLAG_AFN | FLAG_NINF)) && fp_has(&product.set, FC_INF))) {
    FpSet broken = fp_of_classes(format, FC_QNAN | (has_tiny_root ? FC_INF : 0));
    absorb(&product, (FpOutcome){.set = broken, .notes = MAKES_NAN | (has_tiny_root ? OVERFLOWS : 0)});
  }
  absorb(&outcome, product);
  return outcome;
}
