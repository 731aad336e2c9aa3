// A result is what the operation's rule gives for the numbers among the operands, or a NaN that was passed
// on. Each way in which the environment may treat a subnormal adds to the operands before, and to the result
// after.
#include "domain/fp/transfer.h"

#include "domain/fp/leeway.h"
#include "domain/fp/rules.h"

static FpRule *const rules[OP_COUNT] = {
#define ARITHMETIC(name, signature, traits, rule, ...) [OP_##name] = (rule),
#include "ir/operations.def"
};

static FpDerivation *const derivations[OP_COUNT] = {
#define DERIVED(name, signature, traits, rule, ...) [OP_##name] = (rule),
#include "ir/operations.def"
};

bool fp_apply_flags(FpSet *set, const FpFormat *format, uint32_t flags) {
  if ((flags & FLAG_NSZ) && fp_has(set, FC_ZERO))
    set->classes |= FC_ZERO;
  unsigned poisoned = (flags & FLAG_NNAN ? FC_NAN : 0) | (flags & FLAG_NINF ? FC_INF : 0);
  if (!fp_has(set, poisoned))
    return false;
  fp_keep(set, format, ~poisoned);
  return true;
}

static unsigned nans_passed_on(const FpStep *step) {
  NanPolicy policy = operations[step->op].nan_policy;
  unsigned classes = 0;
  bool all_may_be_nan = true;
  for (uint32_t i = 0; i < step->operand_count; i++) {
    classes |= step->operands[i]->classes & FC_NAN;
    all_may_be_nan &= fp_has(step->operands[i], FC_NAN);
  }
  bool are_ignored = policy == NANS_IGNORED || (policy == NANS_QUIET_IGNORED &&
                                                (step->dialect == DIALECT_DXIL || !(classes & FC_SNAN)));
  if (!classes || (are_ignored && !all_may_be_nan))
    return 0;
  bool is_quieted = policy == NANS_QUIETED || (policy == NANS_QUIET_IGNORED && !all_may_be_nan);
  return step->dialect == DIALECT_CONSTRAINED || is_quieted ? FC_QNAN : classes | FC_QNAN;
}

// LLVM folds constants without flushing, and computes the other types in wider ones or in software, so only
// `canonicalize` of a float or a double is sure to flush. A GPU's instructions and rough functions may,
// whatever the mode.
static DenormalMode denormal_handling(const FpStep *step) {
  bool is_native = step->format == &fp_formats[TYPE_FLOAT] || step->format == &fp_formats[TYPE_DOUBLE];
  bool is_sure = step->op == OP_CANONICALIZE && is_native && step->arithmetic != ARITHMETIC_DXIL;
  bool is_hardware =
      step->dialect == DIALECT_DXIL
          ? step->format->bits < 64
          : (step->dialect == DIALECT_AMDGCN || step->dialect == DIALECT_DEVICE) && step->format->bits == 32;
  uint8_t also =
      (is_sure ? 0 : DENORMAL_KEPT) | (is_hardware || may_be_rough(step) ? DENORMAL_SIGNED_ZERO : 0);
  return (DenormalMode){step->output_denormals | also, step->input_denormals | also};
}

// A result just below the least normal may be flushed, although it rounds up to it. The rules compute in
// doubles, so for that type they see only the rounded one. Sums of that size are exact.
static unsigned hidden_subnormals(const FpStep *step, const FpSet *set) {
  if (step->format != &fp_formats[TYPE_DOUBLE] || step->op == OP_FADD || step->op == OP_FSUB ||
      step->op == OP_CANONICALIZE)
    return 0;
  unsigned classes = 0;
  for (int sign = 0; sign < 2; sign++)
    if (fp_has(set, with_sign(FC_NORM, sign)) && set->side[sign].low == step->format->least_normal)
      classes |= with_sign(FC_SUB, sign);
  return classes;
}

static FpOutcome run_arithmetic(const FpStep *given) {
  DenormalMode denormals = denormal_handling(given);
  FpStep step = *given;
  FpSet flushed[3];
  for (uint32_t i = 0; denormals.input != DENORMAL_KEPT && i < step.operand_count; i++) {
    flushed[i] = fp_flushed(step.operands[i], step.operand_format, denormals.input);
    step.operands[i] = &flushed[i];
  }
  FpResults results = results_in(step.format);
  set_accuracy(&results, &step);
  rules[step.op](&results, &step);
  results.set.classes |= (uint16_t)nans_passed_on(&step);
  results.set.nan_signs = NAN_EITHER_SIGN;
  results.set.leeway = (Leeway){0};
  // A rough root is x times the estimate of its reciprocal, or +0 unless x is at least the least normal in
  // size.
  if (step.op == OP_SQRT && may_be_rough(&step) && fp_has(step.operands[0], FC_NZERO | FC_NSUB | FC_NAN))
    results.set.classes |= FC_PZERO;
  fp_tidy(&results.set, step.format);
  if (denormals.output != DENORMAL_KEPT) {
    FpSet tiny = results.set;
    tiny.classes |= (uint16_t)(results.nearly_subnormal | hidden_subnormals(&step, &results.set));
    unsigned zeros = fp_flushed(&tiny, step.format, denormals.output).classes & FC_ZERO;
    results.set = fp_flushed(&results.set, step.format, denormals.output);
    results.set.classes |= (uint16_t)zeros;
  }
  return (FpOutcome){.set = results.set, .notes = results.notes};
}

FpOutcome run_as_written(const FpStep *step) {
  bool has_values = !step->integer || !int_is_empty(step->integer);
  for (uint32_t i = 0; i < step->operand_count; i++)
    has_values &= step->operands[i]->classes != 0;
  if (!has_values)
    return (FpOutcome){.set = fp_empty()};
  if (rules[step->op])
    return run_arithmetic(step);
  if (derivations[step->op])
    return derivations[step->op](step);
  return (FpOutcome){.set = fp_of_classes(step->format, FC_ALL), .may_be_poison = true};
}

static FpOutcome run_in_any_form(const FpStep *step) {
  bool has_leeway = step->operand_count && step->operands[0]->leeway.error;
  return has_leeway || (step->flags & (FLAGS_REWRITING | FLAG_IN_REGROUPING | FLAG_AFN))
             ? run_with_leeway(step)
             : run_as_written(step);
}

FpOutcome fp_transfer(const FpStep *step) {
  if (!(step->flags & (FLAG_NNAN | FLAG_NINF | FLAG_NSZ)))
    return run_in_any_form(step);
  FpStep flagged = *step;
  FpSet operands[3];
  bool may_be_poison = false;
  for (uint32_t i = 0; i < step->operand_count; i++) {
    operands[i] = *step->operands[i];
    may_be_poison |= fp_apply_flags(&operands[i], step->operand_format, step->flags);
    flagged.operands[i] = &operands[i];
  }
  FpOutcome outcome = run_in_any_form(&flagged);
  outcome.may_be_poison |= fp_apply_flags(&outcome.set, step->format, step->flags) || may_be_poison;
  return outcome;
}
