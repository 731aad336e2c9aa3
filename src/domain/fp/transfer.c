#include "domain/fp/transfer.h"

#include "domain/fp/rules.h"

// docs/fp-classes.md states these assumptions.
enum { LIBM_ULPS = 4, LOOSE_ULPS = 16, HOST_ULPS = 2 };
static const double AFN_ERROR = 0x1p-10, HARDWARE_ERROR = 0x1p-20, DXIL_TRIG_ERROR = 0.0008;

bool fp_apply_flags(FpSet *set, const FpFormat *format, uint32_t flags) {
  if ((flags & FLAG_NSZ) && fp_has(set, FC_ZERO))
    set->classes |= FC_ZERO;
  unsigned poisoned = (flags & FLAG_NNAN ? FC_NAN : 0) | (flags & FLAG_NINF ? FC_INF : 0);
  if (!fp_has(set, poisoned))
    return false;
  fp_keep(set, format, ~poisoned);
  return true;
}

static bool is_approximated(Op op) { return (op >= OP_POWN && op <= OP_HYPOT) || op >= OP_SINCOS_PART; }
static bool is_sine_or_cosine(Op op) {
  return op == OP_SIN || op == OP_COS || op == OP_SIN_TURNS || op == OP_COS_TURNS;
}
static bool is_logarithm(Op op) { return op >= OP_LOG && op <= OP_LOG10; }
static bool is_min_or_max(Op op) { return op >= OP_MINNUM && op <= OP_MAXIMUMNUM; }

static void set_dxil_accuracy(FpResults *results, Op op) {
  results->may_round_either_way = true;
  if (op == OP_FDIV || op == OP_SQRT)
    results->ulps += op == OP_FDIV ? 2.5 : 1;
  else if (is_sine_or_cosine(op))
    results->absolute_error = DXIL_TRIG_ERROR;
  else if (op == OP_EXP2 || op == OP_RSQRT)
    results->relative_error = HARDWARE_ERROR;
  else if (is_logarithm(op))
    results->absolute_error = AFN_ERROR;
  else if (op >= OP_TAN)
    results->absolute_error = INFINITY; // the specification gives only a range
}

static void set_accuracy(FpResults *results, const FpStep *step) {
  Op op = step->op;
  results->rounding = step->rounding;
  results->ulps = step->ulps;
  // LangRef promises correct rounding only for the IEEE formats.
  results->may_round_either_way = step->format == &fp_formats[TYPE_BFLOAT];
  if (is_approximated(op) &&
      (op != OP_SQRT || step->dialect == DIALECT_OPENCL || step->dialect == DIALECT_AMDGCN)) {
    bool is_loose = step->dialect == DIALECT_OPENCL || op >= OP_ERF;
    results->ulps +=
        (is_loose ? LOOSE_ULPS : LIBM_ULPS) + (step->format->precision >= DBL_MANT_DIG ? HOST_ULPS : 0);
  }
  if (step->is_dxil || step->dialect == DIALECT_DXIL)
    set_dxil_accuracy(results, op);
  if (step->dialect == DIALECT_AMDGCN && is_approximated(op)) {
    results->relative_error = step->format->precision >= DBL_MANT_DIG ? HARDWARE_ERROR : 0;
    results->absolute_error = is_logarithm(op) ? HARDWARE_ERROR : 0;
  }
  if ((step->flags & FLAG_AFN) && (is_approximated(op) || op == OP_FDIV)) {
    results->relative_error = AFN_ERROR;
    if (is_sine_or_cosine(op) || is_logarithm(op) || op == OP_SINCOS_PART)
      results->absolute_error = MAX(results->absolute_error, AFN_ERROR);
  }
}

static FpOutcome run_as(const FpStep *step, Op op, const FpSet *a, const FpSet *b, const FpSet *c) {
  FpStep inner = *step;
  inner.op = op;
  inner.flags &= FLAG_AFN;
  inner.operands[0] = a;
  inner.operands[1] = b;
  inner.operands[2] = c;
  inner.operand_count = c ? 3 : b ? 2 : 1;
  inner.is_same = step->is_same && a == step->operands[0] && b == step->operands[1];
  return fp_transfer(&inner);
}

static void absorb(FpOutcome *into, FpOutcome other) {
  fp_join(&into->set, &other.set);
  into->makes_nan |= other.makes_nan;
  into->makes_infinity |= other.makes_infinity;
}

// Operations that are defined by others.
static bool run_composite(const FpStep *step, FpOutcome *outcome) {
  const FpSet *a = step->operands[0], *b = step->operands[1], *c = step->operands[2];
  switch (step->op) {
  case OP_FMULADD:
  case OP_MAD: {
    FpOutcome product = run_as(step, OP_FMUL, a, b, NULL);
    *outcome = run_as(step, OP_FADD, &product.set, c, NULL);
    product.set = fp_empty();
    absorb(outcome, product);
    absorb(outcome, run_as(step, OP_FMA, a, b, c));
    return true;
  }
  case OP_FDIM:
    *outcome = run_as(step, OP_FSUB, a, b, NULL);
    fp_keep(&outcome->set, step->format, FC_NAN | FC_POSITIVE);
    outcome->set.classes |= FC_PZERO;
    return true;
  case OP_SATURATE: {
    FpSet zero = fp_of_value(step->format, 0), one = fp_of_value(step->format, 1);
    FpSet raised = run_as(step, OP_MAXIMUMNUM, a, &zero, NULL).set;
    raised.classes |= fp_has(a, FC_NZERO | FC_NSUB) ? FC_NZERO : 0;
    *outcome = run_as(step, OP_MINIMUMNUM, &raised, &one, NULL);
    return true;
  }
  case OP_MEDIAN: {
    FpSet low = run_as(step, OP_MINNUM, a, b, NULL).set, high = run_as(step, OP_MAXNUM, a, b, NULL).set;
    FpSet middle = run_as(step, OP_MINNUM, &high, c, NULL).set;
    *outcome = run_as(step, OP_MAXNUM, &low, &middle, NULL);
    // With a NaN operand the hardware gives the least of the three, or the last.
    if (fp_has(a, FC_NAN) || fp_has(b, FC_NAN) || fp_has(c, FC_NAN)) {
      absorb(outcome, run_as(step, OP_MINNUM, &low, c, NULL));
      fp_join(&outcome->set, c);
    }
    return true;
  }
  case OP_SINCOS_PART: *outcome = run_as(step, OP_SIN, a, NULL, NULL); return true;
  default: return false;
  }
}

static int clamped_exponent(Wide exponent) { return (int)MIN(MAX(exponent, -40000), 40000); }

static void run_integer_rule(FpResults *results, const FpStep *step, const FpSet *a) {
  if (step->op == OP_SITOFP || step->op == OP_UITOFP) {
    IntSet integer = *step->integer;
    if (step->flags & FLAG_NNEG)
      integer.half[1] = (BitRange){1, 0};
    rule_from_integer(results, &integer, step->integer_bits, step->op == OP_SITOFP);
  } else if (step->op == OP_LDEXP) {
    rule_ldexp(results, a, clamped_exponent(int_least(step->integer, step->integer_bits, true)),
               clamped_exponent(int_greatest(step->integer, step->integer_bits, true)));
  } else if (step->op == OP_FROM_HALF_BITS) {
    FpSet half = fp_of_classes(&fp_formats[TYPE_HALF], FC_ALL);
    rule_convert(results, &half, &fp_formats[TYPE_HALF]);
    results_add_classes(results, FC_NAN);
  } else {
    // fp128 holds every 64-bit integer, and so keeps its parity.
    const FpFormat *format = &fp_formats[step->integer_bits > 32 ? TYPE_FP128 : TYPE_DOUBLE];
    FpResults exponent = results_in(format);
    rule_from_integer(&exponent, step->integer, step->integer_bits, true);
    fp_tidy(&exponent.set, format);
    rule_power(results, step->op, a, &exponent.set, format);
  }
}

static void run_rule(FpResults *results, const FpStep *step, const FpSet *a, const FpSet *b, const FpSet *c) {
  Op op = step->op;
  FpSet other;
  switch (op) {
  case OP_FADD:
    if (step->is_same)
      rule_ldexp(results, a, 1, 1);
    else
      rule_add(results, a, b);
    break;
  case OP_FSUB:
    other = fp_negated(b);
    if (step->is_same)
      rule_subtract_itself(results, a);
    else
      rule_add(results, a, &other);
    break;
  case OP_FMUL: rule_multiply(results, a, b, step->is_same); break;
  case OP_FDIV: rule_divide(results, a, b, step->is_same); break;
  case OP_FMA: rule_fma(results, a, b, c, step->is_same); break;
  case OP_FREM:
  case OP_REMAINDER: rule_remainder(results, op, a, b, step->is_same); break;
  case OP_CANONICALIZE:
    results->set = *a;
    results->set.classes &= FC_NUMBER;
    break;
  case OP_FPEXT:
  case OP_FPTRUNC: rule_convert(results, a, step->operand_format); break;
  case OP_POW:
  case OP_POWR: rule_power(results, op, a, b, step->format); break;
  case OP_ATAN2: rule_atan2(results, a, b); break;
  case OP_HYPOT: rule_hypot(results, a, b); break;
  case OP_FRACT:
  case OP_MODF_PART: rule_fraction(results, op, a); break;
  case OP_MANTISSA:
  case OP_FREXP_PART: rule_mantissa(results, a); break;
  case OP_TGAMMA: rule_gamma(results, a); break;
  default:
    if (step->integer)
      run_integer_rule(results, step, a);
    else if (is_min_or_max(op))
      rule_min_max(results, op, a, b);
    else if (op >= OP_FLOOR && op <= OP_RINT)
      rule_round(results, op, a);
    else if (op >= OP_SIN && op <= OP_COS_TURNS)
      rule_periodic(results, op, a);
    else
      rule_monotonic(results, op, a);
  }
}

// A NaN operand gives a quiet NaN, or is passed on unchanged.
static unsigned nans_passed_on(const FpStep *step, const FpSet *const *operands) {
  unsigned classes = 0;
  for (uint32_t i = 0; i < step->operand_count; i++)
    classes |= operands[i]->classes & FC_NAN;
  bool all_may_be_nan =
      step->operand_count == 2 && fp_has(operands[0], FC_NAN) && fp_has(operands[1], FC_NAN);
  bool ignores_quiet = step->op == OP_MINNUM || step->op == OP_MAXNUM;
  bool ignores_both = step->op == OP_MINIMUMNUM || step->op == OP_MAXIMUMNUM ||
                      (ignores_quiet && step->dialect == DIALECT_DXIL);
  if (!classes || (!all_may_be_nan && (ignores_both || (ignores_quiet && !(classes & FC_SNAN)))))
    return 0;
  return step->dialect == DIALECT_CONSTRAINED || step->op == OP_CANONICALIZE ? FC_QNAN : classes | FC_QNAN;
}

// Only canonicalize and some hardware operations are sure to flush; elsewhere the subnormal may survive.
static DenormalMode denormal_handling(const FpStep *step) {
  bool is_float = step->format == &fp_formats[TYPE_FLOAT];
  if (step->dialect == DIALECT_AMDGCN && is_float && step->op >= OP_SQRT && step->op <= OP_LOG2)
    return (DenormalMode){DENORMAL_SIGNED_ZERO, DENORMAL_SIGNED_ZERO};
  if (step->op == OP_CANONICALIZE)
    return (DenormalMode){step->output_denormals, step->input_denormals};
  uint8_t also =
      DENORMAL_KEPT | (step->dialect == DIALECT_DXIL && step->format->bits < 64 ? DENORMAL_SIGNED_ZERO : 0);
  return (DenormalMode){step->output_denormals | also, step->input_denormals | also};
}

static FpOutcome run_arithmetic(const FpStep *step) {
  DenormalMode denormals = denormal_handling(step);
  FpSet flushed[3];
  const FpSet *operands[] = {step->operands[0], step->operands[1], step->operands[2]};
  for (uint32_t i = 0; denormals.input != DENORMAL_KEPT && i < step->operand_count; i++) {
    flushed[i] = fp_flushed(operands[i], step->operand_format, denormals.input);
    operands[i] = &flushed[i];
  }
  FpResults results = results_in(step->format);
  set_accuracy(&results, step);
  run_rule(&results, step, operands[0], operands[1], operands[2]);
  results.set.classes |= (uint16_t)nans_passed_on(step, operands);
  results.set.nan_signs = NAN_EITHER_SIGN;
  fp_tidy(&results.set, step->format);
  if (denormals.output != DENORMAL_KEPT) {
    FpSet tiny = results.set;
    tiny.classes |= results.nearly_subnormal;
    unsigned zeros = fp_flushed(&tiny, step->format, denormals.output).classes & FC_ZERO;
    results.set = fp_flushed(&results.set, step->format, denormals.output);
    results.set.classes |= (uint16_t)zeros;
  }
  return (FpOutcome){results.set, results.makes_nan, results.makes_infinity, false};
}

static FpSet with_sign_of(const FpSet *magnitude, const FpSet *sign) {
  FpSet positive = fp_absolute(magnitude), negative = fp_negated(&positive);
  FpSet result = fp_may_have_sign(sign, 0) ? positive : fp_empty();
  if (fp_may_have_sign(sign, 1))
    fp_join(&result, &negative);
  return result;
}

static FpOutcome run_without_flags(const FpStep *step) {
  FpOutcome outcome = {fp_empty(), false, false, false};
  for (uint32_t i = 0; i < step->operand_count; i++)
    if (!step->operands[i]->classes)
      return outcome;
  if (step->integer && int_is_empty(step->integer))
    return outcome;
  if (step->op == OP_FNEG)
    outcome.set = fp_negated(step->operands[0]);
  else if (step->op == OP_FABS)
    outcome.set = fp_absolute(step->operands[0]);
  else if (step->op == OP_COPYSIGN)
    outcome.set = step->is_same ? *step->operands[0] : with_sign_of(step->operands[0], step->operands[1]);
  else if (!run_composite(step, &outcome))
    outcome = run_arithmetic(step);
  // DXIL's FAbs keeps a NaN a NaN, but not its bits.
  if (step->op == OP_FABS && step->dialect == DIALECT_DXIL && fp_has(&outcome.set, FC_NAN)) {
    outcome.set.classes |= FC_NAN;
    outcome.set.nan_signs = NAN_EITHER_SIGN;
  }
  return outcome;
}

FpOutcome fp_transfer(const FpStep *step) {
  if (!(step->flags & (FLAG_NNAN | FLAG_NINF | FLAG_NSZ)))
    return run_without_flags(step);
  FpStep flagged = *step;
  FpSet operands[3];
  bool may_be_poison = false;
  for (uint32_t i = 0; i < step->operand_count; i++) {
    operands[i] = *step->operands[i];
    may_be_poison |= fp_apply_flags(&operands[i], step->operand_format, step->flags);
    flagged.operands[i] = &operands[i];
  }
  FpOutcome outcome = run_without_flags(&flagged);
  outcome.may_be_poison = fp_apply_flags(&outcome.set, step->format, step->flags) || may_be_poison;
  return outcome;
}
