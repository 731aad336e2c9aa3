// Each FP rule must allow the true result for any members of its operands' sets.
#include "oracle.h"

#include "domain/fp/bits.h"
#include "domain/fp/transfer.h"

enum { MEMBERS = 3, ROUNDS = 4000 };

static bool allows(const FpSet *set, const FpFormat *format, double value) {
  if (isnan(value))
    return fp_has(set, FC_QNAN);
  FpSet common = fp_of_value(format, value);
  fp_meet(&common, set, format);
  return common.classes;
}

static FpSet set_of(const FpFormat *format, double value) {
  return isnan(value) ? fp_of_classes(format, FC_QNAN) : fp_of_value(format, value);
}

static FpStep step_for(Op op, const FpFormat *format) {
  return (FpStep){.op = op,
                  .dialect = DIALECT_INTRINSIC,
                  .rounding = ROUND_NEAREST,
                  .arithmetic = ARITHMETIC_IEEE,
                  .format = format,
                  .operand_format = format,
                  .input_denormals = DENORMAL_KEPT,
                  .output_denormals = DENORMAL_KEPT,
                  .operand_count = fp_operand_count(op),
                  .integer_bits = 32};
}

static double flushed(const FpFormat *format, double value, unsigned handling) {
  if (handling == DENORMAL_KEPT || value == 0 || !(fabs(value) < format->least_normal))
    return value;
  return handling == DENORMAL_SIGNED_ZERO ? copysign(0, value) : 0;
}

// Only the first of each operation is printed.
static uint32_t failures[OP_COUNT];

static void assert_no_failures(void) {
  uint32_t total = 0;
  for (Op op = 0; op < OP_COUNT; op++)
    total += failures[op];
  memset(failures, 0, sizeof failures);
  assert_int_equal(total, 0);
}

static void expect(const FpStep *step, const FpSet *result, const double operands[3], double value) {
  if (!allows(result, step->format, value) && !failures[step->op]++)
    print_error("operation %s, precision %d, rounding %d, denormals %d %d: (%a, %a, %a) gives %a, which "
                "is excluded\n",
                operations[step->op].name, step->format->precision, step->rounding, step->input_denormals,
                step->output_denormals, operands[0], operands[1], operands[2], value);
}

static void unary_half_operations_allow_every_result(void **) {
  static double results[UINT16_MAX + 1];
  const FpFormat *half = &fp_formats[TYPE_HALF];
  for (Op op = 0; op < OP_COUNT; op++) {
    if (!op_computes_fp(op) || fp_operand_count(op) != 1 || takes_integer(op))
      continue;
    for (uint32_t bits = 0; bits <= UINT16_MAX; bits++)
      results[bits] = oracle(op, half, ROUND_NEAREST, (double[3]){format_value(half, bits)});
    // Each input alone, and then in ever wider ranges.
    for (uint32_t width = 1; width <= UINT16_MAX; width = width * 37 + 6) {
      for (uint32_t first = 0, end; first <= UINT16_MAX; first = end) {
        end = MIN(first + width, UINT16_MAX + 1);
        FpSet inputs = fp_empty();
        for (uint32_t bits = first; bits < end; bits++) {
          FpSet input = set_of(half, format_value(half, bits));
          fp_join(&inputs, &input);
        }
        FpStep step = step_for(op, half);
        step.operands[0] = &inputs;
        FpSet result = fp_transfer(&step).set;
        for (uint32_t bits = first; bits < end; bits++)
          expect(&step, &result, (double[3]){format_value(half, bits)}, results[bits]);
      }
    }
  }
  assert_no_failures();
}

typedef struct {
  double members[3][MEMBERS];
  FpSet sets[3];
  IntSet integers;
} Operands;

// Members lie near one another as often as far apart, and there may be fewer distinct ones.
static void choose_operands(Op op, const FpFormat *format, Operands *operands) {
  *operands = (Operands){.integers = int_empty()};
  for (uint32_t i = 0; i < fp_operand_count(op); i++) {
    double *members = operands->members[i];
    operands->sets[i] = fp_empty();
    for (int j = 0; j < MEMBERS; j++) {
      uint64_t way = j ? random_below(4) : 0;
      members[j] =
          way < 2 ? random_value(format)
                  : stepped(format, members[j - 1],
                            way == 2 ? 0
                                     : (int64_t)random_below(UINT64_C(2)
                                                             << random_below((uint64_t)format->precision)));
      FpSet member = set_of(format, members[j]);
      fp_join(&operands->sets[i], &member);
    }
  }
  double *integers = operands->members[fp_operand_count(op) > 0];
  for (int j = 0; j < MEMBERS && takes_integer(op); j++) {
    int64_t reach = random_below(4) ? 5 : fp_operand_count(op) ? 1200 : INT32_MAX;
    integers[j] =
        j && random_below(2) ? integers[0] : (double)((int64_t)random_below(2 * (uint64_t)reach + 1) - reach);
    integers[j] = op == OP_UITOFP ? (uint32_t)(int64_t)integers[j] : integers[j];
    IntSet member = int_constant(32, (uint32_t)(int64_t)integers[j]);
    int_join(&operands->integers, &member);
  }
}

static void check_members(const FpStep *step, const Operands *operands) {
  FpSet result = fp_transfer(step).set;
  for (int round = 0; round < 6; round++) {
    double x[3];
    for (uint32_t i = 0; i < 3; i++) {
      x[i] = i == 1 && step->is_same ? x[0] : operands->members[i][random_below(MEMBERS)];
      x[i] = i < step->operand_count ? flushed(step->operand_format, x[i], step->input_denormals) : x[i];
    }
    Rounding rounding =
        step->rounding == ROUND_DYNAMIC ? (Rounding)(ROUND_NEAREST + random_below(4)) : step->rounding;
    double value = oracle(step->op, step->format, rounding, x);
    if (step->op != OP_CANONICALIZE)
      expect(step, &result, x, value);
    expect(step, &result, x, flushed(step->format, value, step->output_denormals));
    if ((step->op == OP_FMULADD || step->op == OP_MAD) && step->output_denormals == DENORMAL_KEPT)
      expect(step, &result, x,
             oracle(OP_FADD, step->format, rounding,
                    (double[3]){oracle(OP_FMUL, step->format, rounding, x), x[2]}));
  }
}

static void vary_environment(FpStep *step, bool has_rounding) {
  static const Rounding roundings[] = {ROUND_DOWN, ROUND_UP, ROUND_TO_ZERO, ROUND_DYNAMIC};
  if (has_rounding && !random_below(3)) {
    step->dialect = DIALECT_CONSTRAINED;
    step->rounding = roundings[random_below(COUNT_OF(roundings))];
  }
  // The operations on the sign never flush.
  if (!op_has(step->op, SETS_SIGN) && !random_below(4)) {
    step->input_denormals = (uint8_t)(1 << random_below(3));
    step->output_denormals = (uint8_t)(1 << random_below(3));
  }
}

static void all_operations_allow_sampled_results(void **) {
  for (Op op = 0; op < OP_COUNT; op++) {
    for (int round = 0; op_computes_fp(op) && round < ROUNDS * (is_correctly_rounded(op) ? 4 : 1); round++) {
      const FpFormat *format = &fp_formats[random_below(TYPE_DOUBLE + 1)];
      Operands operands;
      choose_operands(op, format, &operands);
      FpStep step = step_for(op, format);
      step.is_same = fp_operand_count(op) > 1 && !random_below(6);
      for (uint32_t i = 0; i < step.operand_count; i++)
        step.operands[i] = &operands.sets[i == 1 && step.is_same ? 0 : i];
      step.integer = takes_integer(op) ? &operands.integers : NULL;
      vary_environment(&step, !op_has(op, SETS_SIGN));
      step.dialect = operations[op].amdgcn && !random_below(4) ? DIALECT_AMDGCN : step.dialect;
      step.arithmetic = random_below(8) ? ARITHMETIC_IEEE : ARITHMETIC_DXIL;
      check_members(&step, &operands);
    }
  }
  assert_no_failures();
}

static void conversions_allow_sampled_results(void **) {
  for (int round = 0; round < 10 * ROUNDS; round++) {
    const FpFormat *from = &fp_formats[random_below(TYPE_DOUBLE + 1)],
                   *to = &fp_formats[random_below(TYPE_DOUBLE + 1)];
    if (from->bits == to->bits)
      continue;
    Op op = from->bits > to->bits ? OP_FPTRUNC : OP_FPEXT;
    Operands operands;
    choose_operands(op, from, &operands);
    FpStep step = step_for(op, to);
    step.operand_format = from;
    step.operands[0] = &operands.sets[0];
    vary_environment(&step, op == OP_FPTRUNC);
    check_members(&step, &operands);
  }
  assert_no_failures();
}

static void conversions_to_integers_allow_sampled_results(void **) {
  for (Op op = 0; op < OP_COUNT; op++) {
    for (int round = 0; op_family(op) == FAMILY_TO_INTEGER && round < 4 * ROUNDS; round++) {
      const FpFormat *format = &fp_formats[random_below(TYPE_DOUBLE + 1)];
      uint32_t bits = op == OP_EXPONENT ? 32 : 8 << random_below(3);
      Operands operands;
      choose_operands(op, format, &operands);
      IntOutcome outcome = fp_to_integer(op, &operands.sets[0], format, bits);
      double x = operands.members[0][random_below(MEMBERS)];
      double whole =
          oracle(op, &fp_formats[TYPE_DOUBLE], (Rounding)(ROUND_NEAREST + random_below(4)), (double[3]){x});
      double least = op_has(op, IS_SIGNED) ? -ldexp(1, (int)bits - 1) : 0,
             greatest = least + (double)bit_mask(bits);
      if (op_has(op, SATURATES))
        whole = isnan(whole) ? 0 : fmin(fmax(whole, least), greatest);
      IntSet any = int_any(bits);
      bool holds = whole >= least && whole <= greatest
                       ? int_contains(&outcome.set, (uint64_t)(int64_t)whole & bit_mask(bits))
                   : op_has(op, MAY_POISON) ? outcome.may_be_poison
                                            : int_equal(&outcome.set, &any);
      if (!holds)
        fail_msg("%s of %a to i%u gives %g, which is excluded", operations[op].name, x, bits, whole);
    }
  }
}

// Without this, a rule that allowed everything would pass the tests above.
static void exact_operations_on_constants_give_constants(void **) {
  const FpFormat *format = &fp_formats[TYPE_FLOAT];
  static const Op basic[] = {OP_FADD, OP_FSUB, OP_FMUL, OP_FDIV};
  for (size_t i = 0; i < COUNT_OF(basic); i++) {
    Op op = basic[i];
    for (int round = 0; round < ROUNDS; round++) {
      double x[3] = {random_value(format), random_value(format)},
             value = oracle(op, format, ROUND_NEAREST, x);
      FpSet left = set_of(format, x[0]), right = set_of(format, x[1]);
      FpStep step = step_for(op, format);
      step.operands[0] = &left;
      step.operands[1] = &right;
      FpSet result = fp_transfer(&step).set;
      assert_true(isnan(value) ? result.classes == FC_QNAN
                               : fp_least(&result) == value && fp_greatest(&result) == value);
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(unary_half_operations_allow_every_result),
                                     cmocka_unit_test(all_operations_allow_sampled_results),
                                     cmocka_unit_test(conversions_allow_sampled_results),
                                     cmocka_unit_test(conversions_to_integers_allow_sampled_results),
                                     cmocka_unit_test(exact_operations_on_constants_give_constants)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
