#include "oracle.h"

// These have a special case that MPFR lacks, or are not in it at all.
static int true_minimum(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
  return (mpfr_unordered_p(x, y) ? mpfr_add : mpfr_min)(result, x, y, mode);
}

static int true_maximum(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
  return (mpfr_unordered_p(x, y) ? mpfr_add : mpfr_max)(result, x, y, mode);
}

static int true_powr(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
  return (mpfr_unordered_p(x, y) ? mpfr_add : mpfr_powr)(result, x, y, mode);
}

static int true_ldexp(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
  return mpfr_mul_2si(result, x, mpfr_get_si(y, mode), mode);
}

static int true_rootn(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
  return mpfr_rootn_si(result, x, mpfr_get_si(y, mode), mode);
}

static int true_reciprocal(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  return mpfr_ui_div(result, 1, x, mode);
}

static int true_rsqrt(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  return (mpfr_zero_p(x) ? true_reciprocal : mpfr_rec_sqrt)(result, x, mode);
}

static int true_lgamma(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  return mpfr_lgamma(result, &(int){0}, x, mode);
}

static int true_mantissa(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  return mpfr_frexp(&(mpfr_exp_t){0}, result, x, mode);
}

static int true_exponent(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  return mpfr_set_si(result, mpfr_regular_p(x) ? mpfr_get_exp(x) : 0, mode);
}

static int true_fraction(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  return mpfr_inf_p(x) ? true_reciprocal(result, x, mode) : mpfr_frac(result, x, mode);
}

static int true_fract(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  mpfr_floor(result, x);
  if (!mpfr_number_p(x) || !mpfr_equal_p(result, x))
    return mpfr_sub(result, x, result, mode);
  return mpfr_set_si(result, 0, mode);
}

static int true_saturation(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  return mpfr_nan_p(x) || mpfr_sgn(x) <= 0 ? mpfr_set_si(result, 0, mode)
         : mpfr_cmp_si(x, 1) > 0           ? mpfr_set_si(result, 1, mode)
                                           : mpfr_set(result, x, mode);
}

// AMD's manuals give the least of the three if one is NaN.
static int true_median(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_srcptr z, mpfr_rnd_t mode) {
  if (mpfr_unordered_p(x, y) || mpfr_nan_p(z)) {
    mpfr_min(result, x, y, mode);
    return mpfr_min(result, result, z, mode);
  }
  bool is_first_less = mpfr_less_p(x, y);
  mpfr_min(result, is_first_less ? y : x, z, mode);
  return mpfr_max(result, is_first_less ? x : y, result, mode);
}

static int true_sine_of_turns(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  return mpfr_sinu(result, x, 1, mode);
}

static int true_cosine_of_turns(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  return mpfr_cosu(result, x, 1, mode);
}

static int true_half_from_bits(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  uint16_t bits = (uint16_t)mpfr_get_si(x, mode);
  _Float16 half;
  memcpy(&half, &bits, sizeof half);
  return mpfr_set_d(result, half, mode);
}

static int true_logb(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  if (mpfr_zero_p(x))
    return mpfr_set_d(result, -INFINITY, mode);
  return mpfr_regular_p(x) ? mpfr_set_si(result, mpfr_get_exp(x) - 1, mode) : mpfr_abs(result, x, mode);
}

// Subnormal results round back to the operand, which the rule allows as well.
static int true_nextafter(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
  mpfr_set(result, x, mode);
  if (mpfr_unordered_p(x, y) || mpfr_regular_p(x))
    mpfr_nexttoward(result, y);
  return 0;
}

static int true_rounding_as_told(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
  static int (*const roundings[])(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t) = {mpfr_rint_roundeven, mpfr_rint_floor,
                                                                        mpfr_rint_ceil, mpfr_rint_trunc};
  return roundings[mpfr_get_si(y, mode) & 3](result, x, mode);
}

static int true_min_or_second(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
  return mpfr_set(result, mpfr_less_p(x, y) ? x : y, mode);
}

static int true_max_or_second(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
  return mpfr_set(result, mpfr_greater_p(x, y) ? x : y, mode);
}

static int true_larger(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
  return mpfr_set(result, mpfr_nan_p(y) || mpfr_cmpabs(x, y) > 0 ? x : y, mode);
}

static int newton_step(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, long start, long scale,
                       mpfr_rnd_t mode) {
  MPFR_DECL_INIT(product, 256);
  mpfr_mul(product, x, y, mode);
  if (mpfr_nan_p(product) && !mpfr_unordered_p(x, y))
    mpfr_set_zero(product, 1);
  int direction = mpfr_si_sub(result, start, product, mode);
  mpfr_mul_2si(result, result, scale, mode);
  return direction;
}

static int true_newton_step(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
  return newton_step(result, x, y, 2, 0, mode);
}

static int true_newton_root_step(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
  return newton_step(result, x, y, 3, -1, mode);
}

static int true_clamp(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr low, mpfr_srcptr high, mpfr_rnd_t mode) {
  mpfr_max(result, x, low, mode);
  return mpfr_min(result, result, high, mode);
}

// Of the result that is being computed.
static const FpFormat *current_format;

static void round_to_format(mpfr_ptr result, int direction, mpfr_rnd_t mode) {
  const FpFormat *format = current_format;
  mpfr_set_emin(format_grain(format) + 1);
  mpfr_set_emax(format->min_exponent < DBL_MIN_EXP - 1 ? 2 - format->min_exponent
                                                       : exponent_of(format->greatest) + 1);
  mpfr_subnormalize(result, mpfr_check_range(result, direction, mode), mode);
  mpfr_set_emin(-100000);
  mpfr_set_emax(100000);
}

static int true_mix(mpfr_ptr result, mpfr_srcptr start, mpfr_srcptr end, mpfr_srcptr share, mpfr_rnd_t mode) {
  round_to_format(result, mpfr_sub(result, end, start, mode), mode);
  return mpfr_fma(result, result, share, start, mode);
}

static int true_smooth_step(mpfr_ptr result, mpfr_srcptr low, mpfr_srcptr high, mpfr_srcptr x,
                            mpfr_rnd_t mode) {
  MPFR_DECL_INIT(share, 256);
  MPFR_DECL_INIT(other, 256);
  mpfr_sub(share, x, low, mode);
  mpfr_sub(other, high, low, mode);
  mpfr_div(share, share, other, mode);
  true_saturation(share, share, mode);
  mpfr_mul_si(other, share, -2, mode);
  mpfr_add_si(other, other, 3, mode);
  mpfr_sqr(share, share, mode);
  return mpfr_mul(result, share, other, mode);
}

static int true_step(mpfr_ptr result, mpfr_srcptr edge, mpfr_srcptr x, mpfr_rnd_t mode) {
  return mpfr_set_si(result, !mpfr_less_p(x, edge), mode);
}

static int true_sign(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  return mpfr_zero_p(x) ? mpfr_set(result, x, mode)
                        : mpfr_set_si(result, mpfr_nan_p(x) ? 0 : mpfr_sgn(x), mode);
}

static int true_degrees(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  return mpfr_mul_d(result, x, 180 / M_PI, mode);
}
static int true_radians(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  return mpfr_mul_d(result, x, M_PI / 180, mode);
}

typedef int (*Unary)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
typedef int (*Binary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
typedef int (*Ternary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

// A row whose oracle is none of the three does not compile.
#define ORACLE(op, function)                                                                                 \
  [OP_##op] = {_Generic(function, Unary: (function), Binary: NULL, Ternary: NULL),                           \
               _Generic(function, Binary: (function), default: NULL),                                        \
               _Generic(function, Ternary: (function), default: NULL)},

static const struct {
  Unary unary;
  Binary binary;
  Ternary ternary;
} oracles[OP_COUNT] = {
#define ARITHMETIC(name, signature, traits, rule, accuracy, nans, evaluator, oracle, ...) ORACLE(name, oracle)
#define DERIVED(name, signature, traits, rule, nans, evaluator, oracle, ...) ORACLE(name, oracle)
#define TO_INTEGER(name, signature, traits, rule, evaluator, oracle, ...) ORACLE(name, oracle)
#include "ir/operations.def"
};

bool is_correctly_rounded(Op op) {
  static const char *const accuracies[OP_COUNT] = {
#define ARITHMETIC(name, signature, traits, rule, accuracy, ...) [OP_##name] = #accuracy,
#include "ir/operations.def"
  };
  return op != OP_POWI && op != OP_SINCOS_PART &&
         (!accuracies[op] || str_among(str_from(accuracies[op]), "ROUNDED DIVISION ROOT"));
}

uint32_t fp_operand_count(Op op) {
  return op_has(op, FROM_INTEGER)                ? 0
         : strchr(operations[op].signature, '*') ? 1
                                                 : str_count(str_from(operations[op].signature + 2), 'f');
}

bool takes_integer(Op op) { return op_has(op, FROM_INTEGER) || strchr(operations[op].signature + 2, 'i'); }

void exact_result(mpfr_t result, Op op, const FpFormat *format, Rounding rounding, mpfr_t x[3]) {
  static const mpfr_rnd_t modes[] = {[ROUND_NEAREST] = MPFR_RNDN,
                                     [ROUND_DOWN] = MPFR_RNDD,
                                     [ROUND_UP] = MPFR_RNDU,
                                     [ROUND_TO_ZERO] = MPFR_RNDZ};
  mpfr_rnd_t mode = modes[rounding];
  current_format = format;
  mpfr_set_prec(result, format->precision);
  int direction = oracles[op].unary    ? oracles[op].unary(result, x[0], mode)
                  : oracles[op].binary ? oracles[op].binary(result, x[0], x[1], mode)
                                       : oracles[op].ternary(result, x[0], x[1], x[2], mode);
  round_to_format(result, direction, mode);
}

double oracle(Op op, const FpFormat *format, Rounding rounding, const double operands[3]) {
  mpfr_t x[3], result;
  mpfr_inits2(DBL_MANT_DIG, result, x[0], x[1], x[2], (mpfr_ptr)NULL);
  for (int i = 0; i < 3; i++)
    mpfr_set_d(x[i], operands[i], MPFR_RNDN);
  exact_result(result, op, format, rounding, x);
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
