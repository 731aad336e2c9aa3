// The interpreter's value of each FP operation, and what its row claims of NaNs and infinities, against MPFR.
#include "oracle.h"

#include "ir/evaluate.h"

enum { ROUNDS = 3000 };

static bool has_evaluator(Op op) { return op_computes_fp(op) || op_family(op) == FAMILY_TO_INTEGER; }

static void choose_operands(Op op, const FpFormat *format, double x[3]) {
  uint32_t count = fp_operand_count(op);
  for (uint32_t i = 0; i < 3; i++)
    x[i] = i < count ? random_value(format) : 0;
  if (takes_integer(op))
    x[count] = count ? (double)random_below(13) - 6 : (double)random_below(1 << 16);
}

static bool is_close(const FpFormat *format, double value, double truth, int64_t ulps) {
  if (isnan(truth) || isnan(value))
    return isnan(truth) && isnan(value);
  double size = format_round(format, fabs(value));
  return !signbit(value) == !signbit(truth) && size >= fabs(stepped(format, truth, -ulps)) &&
         size <= fabs(stepped(format, truth, ulps));
}

static void evaluators_give_the_true_value(void **) {
  for (Op op = 0; op < OP_COUNT; op++) {
    uint32_t known = 0;
    for (int round = 0; has_evaluator(op) && round < ROUNDS; round++) {
      const FpFormat *format = &fp_formats[(TypeKind[]){TYPE_HALF, TYPE_FLOAT, TYPE_DOUBLE}[round % 3]];
      double x[3], value;
      choose_operands(op, format, x);
      if (!evaluate_operation(op, format, x, CHOICE_OPEN, &value) || (op == OP_COPYSIGN && isnan(x[1])))
        continue;
      known++;
      double truth = oracle(op, format, ROUND_NEAREST, x);
      // powi may overflow on the way to a tiny result.
      if (op == OP_POWI && fabs(truth) < format->least_normal)
        continue;
      int64_t ulps = is_correctly_rounded(op) ? 0 : format->bits < 64 ? 1 + (op == OP_POWI) : 12;
      if (!is_close(format, value, truth, ulps))
        fail_msg("%s(%a, %a, %a) at precision %d is %a, not %a", operations[op].name, x[0], x[1], x[2],
                 format->precision, truth, value);
    }
    // What only some targets have need not be run.
    const Operation *row = &operations[op];
    if (has_evaluator(op) && (row->intrinsic || row->opencl) && known < ROUNDS / 4)
      fail_msg("%s has no evaluator", row->name);
  }
}

static void rows_are_right_about_nans_and_infinities(void **) {
  const FpFormat *format = &fp_formats[TYPE_FLOAT];
  for (Op op = 0; op < OP_COUNT; op++) {
    for (int round = 0; op_computes_fp(op) && fp_operand_count(op) && round < ROUNDS / 10; round++) {
      NanPolicy policy = operations[op].nan_policy;
      double x[3];
      choose_operands(op, format, x);
      double *special = &x[random_below(fp_operand_count(op))];
      *special = NAN;
      if ((policy == NANS_PASSED || policy == NANS_QUIETED) && !isnan(oracle(op, format, ROUND_NEAREST, x)))
        fail_msg("%s(%a, %a, %a) hides a NaN", operations[op].name, x[0], x[1], x[2]);
      *special = random_below(2) ? INFINITY : -INFINITY;
      if (op_has(op, KEEPS_INFINITY) && isfinite(oracle(op, format, ROUND_NEAREST, x)))
        fail_msg("%s(%a, %a, %a) hides an infinity", operations[op].name, x[0], x[1], x[2]);
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(evaluators_give_the_true_value),
                                     cmocka_unit_test(rows_are_right_about_nans_and_infinities)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
