// The rules on fp128 and x86_fp80, whose values reach far beyond the doubles that sets hold their bounds in.
#include "oracle.h"

#include "domain/fp/transfer.h"

enum { ROUNDS = 1500 };

static void choose_value(mpfr_t value, const FpFormat *format) {
  static const int scales[] = {0, 0, 0, 0, 1100, -1100, 8200, -8200, 16380, -16380, -16420};
  mpfr_set_d(value, random_value(&fp_formats[random_below(2) ? TYPE_HALF : TYPE_DOUBLE]), MPFR_RNDN);
  // Some lie between two doubles.
  if (mpfr_regular_p(value) && !random_below(6))
    (random_below(2) ? mpfr_nextabove : mpfr_nextbelow)(value);
  mpfr_t operands[3];
  mpfr_inits2(format->precision, operands[0], operands[1], operands[2], (mpfr_ptr)NULL);
  mpfr_set(operands[0], value, MPFR_RNDN);
  mpfr_set_si(operands[1], scales[random_below(COUNT_OF(scales))], MPFR_RNDN);
  exact_result(value, OP_LDEXP, format, ROUND_NEAREST, operands);
  mpfr_clears(operands[0], operands[1], operands[2], (mpfr_ptr)NULL);
}

// As the import makes it of a constant.
static FpSet set_of(const mpfr_t value, const FpFormat *format) {
  if (mpfr_nan_p(value))
    return fp_of_classes(format, FC_QNAN);
  unsigned size = mpfr_inf_p(value)                             ? FC_INF
                  : mpfr_zero_p(value)                          ? FC_ZERO
                  : mpfr_get_exp(value) <= format->min_exponent ? FC_SUB
                                                                : FC_NORM;
  double rounded = mpfr_get_d(value, MPFR_RNDZ);
  return fp_of_constant(format, double_bits(rounded),
                        with_sign(size, mpfr_signbit(value) != 0) |
                            (mpfr_cmp_d(value, rounded) ? CONSTANT_IS_ROUNDED : 0));
}

static void check_operation(Op op, const FpFormat *format, mpfr_t x[3], mpfr_t result) {
  FpSet sets[3];
  FpStep step = {.op = op,
                 .dialect = DIALECT_INTRINSIC,
                 .rounding = ROUND_NEAREST,
                 .arithmetic = ARITHMETIC_IEEE,
                 .format = format,
                 .operand_format = format,
                 .input_denormals = DENORMAL_KEPT,
                 .output_denormals = DENORMAL_KEPT,
                 .operands = {&sets[0], &sets[1], &sets[2]},
                 .operand_count = fp_operand_count(op),
                 .integer_bits = 32};
  for (uint32_t i = 0; i < step.operand_count; i++) {
    choose_value(x[i], format);
    sets[i] = set_of(x[i], format);
  }
  long integer =
      (long)random_below(9) * (random_below(2) && op != OP_UITOFP ? -1 : 1) * (random_below(4) ? 1 : 2001);
  IntSet integers = int_constant(32, (uint32_t)integer);
  if (takes_integer(op)) {
    mpfr_set_si(x[step.operand_count], integer, MPFR_RNDN);
    step.integer = &integers;
  }
  exact_result(result, op, format, ROUND_NEAREST, x);
  FpSet allowed = fp_transfer(&step).set, common = set_of(result, format);
  fp_meet(&common, &allowed, format);
  if (!common.classes) {
    mpfr_fprintf(stderr, "%Ra, %Ra, %Ra give %Ra\n", x[0], x[1], x[2], result);
    fail_msg("%s at precision %d excludes its result", operations[op].name, format->precision);
  }
}

static void wide_operations_allow_sampled_results(void **) {
  for (Op op = 0; op < OP_COUNT; op++) {
    for (int round = 0; op_computes_fp(op) && !op_has(op, RESIZES) && round < ROUNDS; round++) {
      const FpFormat *format = &fp_formats[round % 2 ? TYPE_FP128 : TYPE_X86_FP80];
      mpfr_t x[3], result;
      mpfr_inits2(format->precision, x[0], x[1], x[2], result, (mpfr_ptr)NULL);
      check_operation(op, format, x, result);
      mpfr_clears(x[0], x[1], x[2], result, (mpfr_ptr)NULL);
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(wide_operations_allow_sampled_results)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
