#include "oracle.h"

#include <mpfr.h>

#define EXACT(op, name, operands) {OP_##op, name, operands, false, true}
#define UNARY(op, name) {OP_##op, name, 1, false, false}
#define BINARY(op, name) {OP_##op, name, 2, false, false}

const Operation operations[] = {
    EXACT(FNEG, "", 1),
    EXACT(FABS, "fabs", 1),
    EXACT(COPYSIGN, "copysign", 2),
    EXACT(FADD, "", 2),
    EXACT(FSUB, "", 2),
    EXACT(FMUL, "", 2),
    EXACT(FDIV, "", 2),
    EXACT(FREM, "fmod", 2),
    EXACT(REMAINDER, "remainder", 2),
    EXACT(FDIM, "fdim", 2),
    EXACT(FMA, "fma", 3),
    EXACT(FMULADD, "", 3),
    EXACT(SQRT, "sqrt", 1),
    EXACT(MINNUM, "fmin", 2),
    EXACT(MAXNUM, "fmax", 2),
    EXACT(MINIMUM, "", 2),
    EXACT(MAXIMUM, "", 2),
    EXACT(MINIMUMNUM, "", 2),
    EXACT(MAXIMUMNUM, "", 2),
    EXACT(FLOOR, "floor", 1),
    EXACT(CEIL, "ceil", 1),
    EXACT(FTRUNC, "trunc", 1),
    EXACT(ROUND, "round", 1),
    EXACT(ROUNDEVEN, "", 1),
    EXACT(RINT, "rint", 1),
    EXACT(MODF_PART, "", 1),
    EXACT(FREXP_PART, "", 1),
    {OP_LDEXP, "ldexp", 1, true, true},
    {OP_POWI, "", 1, true, false},
    {OP_POWN, "pown", 1, true, false},
    {OP_ROOTN, "rootn", 1, true, false},
    BINARY(POW, "pow"),
    BINARY(POWR, "powr"),
    BINARY(ATAN2, "atan2"),
    BINARY(HYPOT, "hypot"),
    UNARY(RSQRT, "rsqrt"),
    UNARY(CBRT, "cbrt"),
    UNARY(EXP, "exp"),
    UNARY(EXP2, "exp2"),
    UNARY(EXP10, "exp10"),
    UNARY(EXPM1, "expm1"),
    UNARY(LOG, "log"),
    UNARY(LOG2, "log2"),
    UNARY(LOG10, "log10"),
    UNARY(LOG1P, "log1p"),
    UNARY(SIN, "sin"),
    UNARY(COS, "cos"),
    UNARY(TAN, "tan"),
    UNARY(SINPI, "sinpi"),
    UNARY(COSPI, "cospi"),
    UNARY(TANPI, "tanpi"),
    UNARY(ASIN, "asin"),
    UNARY(ACOS, "acos"),
    UNARY(ATAN, "atan"),
    UNARY(ASINPI, "asinpi"),
    UNARY(ACOSPI, "acospi"),
    UNARY(ATANPI, "atanpi"),
    UNARY(SINH, "sinh"),
    UNARY(COSH, "cosh"),
    UNARY(TANH, "tanh"),
    UNARY(ASINH, "asinh"),
    UNARY(ACOSH, "acosh"),
    UNARY(ATANH, "atanh"),
    UNARY(ERF, "erf"),
    UNARY(ERFC, "erfc"),
    UNARY(TGAMMA, "tgamma"),
};
const size_t operation_count = COUNT_OF(operations);

static int (*const unary[OP_COUNT])(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t) = {
    [OP_FNEG] = mpfr_neg,         [OP_FABS] = mpfr_abs,
    [OP_SQRT] = mpfr_sqrt,        [OP_FLOOR] = mpfr_rint_floor,
    [OP_CEIL] = mpfr_rint_ceil,   [OP_FTRUNC] = mpfr_rint_trunc,
    [OP_ROUND] = mpfr_rint_round, [OP_ROUNDEVEN] = mpfr_rint_roundeven,
    [OP_RINT] = mpfr_rint,        [OP_MODF_PART] = mpfr_frac,
    [OP_RSQRT] = mpfr_rec_sqrt,   [OP_CBRT] = mpfr_cbrt,
    [OP_EXP] = mpfr_exp,          [OP_EXP2] = mpfr_exp2,
    [OP_EXP10] = mpfr_exp10,      [OP_EXPM1] = mpfr_expm1,
    [OP_LOG] = mpfr_log,          [OP_LOG2] = mpfr_log2,
    [OP_LOG10] = mpfr_log10,      [OP_LOG1P] = mpfr_log1p,
    [OP_SIN] = mpfr_sin,          [OP_COS] = mpfr_cos,
    [OP_TAN] = mpfr_tan,          [OP_SINPI] = mpfr_sinpi,
    [OP_COSPI] = mpfr_cospi,      [OP_TANPI] = mpfr_tanpi,
    [OP_ASIN] = mpfr_asin,        [OP_ACOS] = mpfr_acos,
    [OP_ATAN] = mpfr_atan,        [OP_ASINPI] = mpfr_asinpi,
    [OP_ACOSPI] = mpfr_acospi,    [OP_ATANPI] = mpfr_atanpi,
    [OP_SINH] = mpfr_sinh,        [OP_COSH] = mpfr_cosh,
    [OP_TANH] = mpfr_tanh,        [OP_ASINH] = mpfr_asinh,
    [OP_ACOSH] = mpfr_acosh,      [OP_ATANH] = mpfr_atanh,
    [OP_ERF] = mpfr_erf,          [OP_ERFC] = mpfr_erfc,
    [OP_TGAMMA] = mpfr_gamma,     [OP_FPTRUNC] = mpfr_set,
    [OP_FPEXT] = mpfr_set,
};

static int (*const binary[OP_COUNT])(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t) = {
    [OP_COPYSIGN] = mpfr_copysign,
    [OP_FADD] = mpfr_add,
    [OP_FSUB] = mpfr_sub,
    [OP_FMUL] = mpfr_mul,
    [OP_FDIV] = mpfr_div,
    [OP_FREM] = mpfr_fmod,
    [OP_REMAINDER] = mpfr_remainder,
    [OP_FDIM] = mpfr_dim,
    [OP_MINNUM] = mpfr_min,
    [OP_MAXNUM] = mpfr_max,
    [OP_MINIMUM] = mpfr_min,
    [OP_MAXIMUM] = mpfr_max,
    [OP_MINIMUMNUM] = mpfr_min,
    [OP_MAXIMUMNUM] = mpfr_max,
    [OP_POW] = mpfr_pow,
    [OP_POWI] = mpfr_pow,
    [OP_POWN] = mpfr_pow,
    [OP_POWR] = mpfr_powr,
    [OP_ATAN2] = mpfr_atan2,
    [OP_HYPOT] = mpfr_hypot,
};

static int compute(mpfr_t result, Op op, mpfr_t x[3], long integer, mpfr_rnd_t mode) {
  mpfr_exp_t exponent;
  return unary[op]             ? unary[op](result, x[0], mode)
         : binary[op]          ? binary[op](result, x[0], x[1], mode)
         : op == OP_LDEXP      ? mpfr_mul_2si(result, x[0], integer, mode)
         : op == OP_ROOTN      ? mpfr_rootn_si(result, x[0], integer, mode)
         : op == OP_FREXP_PART ? mpfr_frexp(&exponent, result, x[0], mode)
                               : mpfr_fma(result, x[0], x[1], x[2], mode);
}

double oracle(Op op, const FpFormat *format, Rounding rounding, const double operands[3]) {
  // Where IEEE 754 or OpenCL has a special case that MPFR lacks.
  if (((op == OP_MINIMUM || op == OP_MAXIMUM || op == OP_POWR) && (isnan(operands[0]) || isnan(operands[1]))))
    return NAN;
  if (op == OP_RSQRT && operands[0] == 0)
    return 1 / operands[0];

  mpfr_rnd_t mode = (mpfr_rnd_t[]){MPFR_RNDN, MPFR_RNDD, MPFR_RNDU, MPFR_RNDZ}[rounding];
  mpfr_t x[3], result;
  mpfr_set_emin(-100000);
  mpfr_set_emax(100000);
  mpfr_init2(result, format->precision);
  for (int i = 0; i < 3; i++) {
    mpfr_init2(x[i], DBL_MANT_DIG);
    mpfr_set_d(x[i], operands[i], MPFR_RNDN);
  }
  int direction = compute(result, op, x, fabs(operands[1]) < 0x1p32 ? (long)operands[1] : 0, mode);
  mpfr_set_emin(format_grain(format) + 1);
  mpfr_set_emax(exponent_of(format->greatest) + 1);
  mpfr_subnormalize(result, mpfr_check_range(result, direction, mode), mode);
  double value = mpfr_get_d(result, MPFR_RNDN);
  mpfr_clears(result, x[0], x[1], x[2], (mpfr_ptr)NULL);
  return value;
}

uint64_t random_bits(void) {
  static uint64_t state = 1;
  state = state * UINT64_C(6364136223846793005) + 1;
  return (state ^ state >> 29) * UINT64_C(0xbf58476d1ce4e5b9) >> 7 ^ state << 40;
}

double stepped(const FpFormat *format, double value, int64_t places) {
  if (isnan(value))
    return value;
  int64_t place = (int64_t)format_encode(format, fabs(value)),
          last = (int64_t)format_encode(format, INFINITY);
  place = places > last - place ? last : MAX(place + places, 0);
  return copysign(format_decode(format, (uint64_t)place), value);
}

double random_value(const FpFormat *format) {
  double marks[] = {0,
                    0,
                    1,
                    1,
                    2,
                    0.5,
                    3,
                    INFINITY,
                    NAN,
                    format->least,
                    format->least_normal,
                    format->greatest,
                    M_PI / 2,
                    M_PI,
                    sqrt(format->greatest),
                    sqrt(format->least),
                    log(format->greatest),
                    -log(format->least),
                    ldexp(1, format->precision)};
  uint64_t way = random_below(8);
  double size = way < 4   ? marks[random_below(COUNT_OF(marks))]
                : way < 5 ? (double)random_below(81) / 4
                : way < 7 ? exp2((double)random_below(1 << 20) / (1 << 16) - 9)
                          : format_decode(format, random_below(format_encode(format, INFINITY)));
  size = isnan(size) ? size
                     : stepped(format, format_round(format, size),
                               random_below(4) ? 0 : (int64_t)random_below(5) - 2);
  return random_below(5) < 2 ? -size : size;
}
