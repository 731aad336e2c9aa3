#include "ir/evaluate.h"

#include "musl.h"

// Each step before the multiplication by pi is exact, so whole and half turns give exact results.
static double sin_pi(double x) {
  double turns = fmod(fabs(x), 2), half = turns >= 1 ? turns - 1 : turns;
  half = half > 0.5 ? 1 - half : half;
  double size = half > 0.25 ? irlens_cos(PI * (0.5 - half)) : irlens_sin(PI * half);
  return copysign(size, turns > 1 ? -x : x);
}

static double cos_pi(double x) {
  double turns = fmod(fabs(x), 2);
  turns = turns > 1 ? 2 - turns : turns;
  return turns < 0.25 ? irlens_cos(PI * turns) : sin_pi(0.5 - turns);
}

static double pow_positive(double x, double y) {
  bool is_invalid = !(x >= 0) || isnan(y) || (y == 0 && (x == 0 || isinf(x))) || (x == 1 && isinf(y));
  return is_invalid ? NAN : irlens_pow(fabs(x), y);
}

static double root(double x, double n) {
  bool is_odd = fmod(n, 2) != 0;
  if (n == 0 || (x < 0 && !is_odd))
    return NAN;
  double size = irlens_pow(fabs(x), 1 / n);
  // The exponent 1/n was rounded; put back what that lost.
  if (size != 0 && isfinite(size))
    size += size * (fma(-n, 1 / n, 1) / n * irlens_log(fabs(x)));
  return is_odd ? copysign(size, x) : size;
}

double sum_rounded_to_odd(double a, double b) {
  double sum = a + b, from_b = sum - a, error = (a - (sum - from_b)) + (b - from_b);
  if (!isfinite(sum) || error == 0 || (double_bits(sum) & 1))
    return sum;
  return double_from_bits(double_bits(sum) + ((error > 0) == (sum > 0) ? 1 : UINT64_MAX));
}

static double fused(const FpFormat *format, double x, double y, double z) {
  return format->precision >= DBL_MANT_DIG ? fma(x, y, z) : sum_rounded_to_odd(x * y, z);
}

static double rounded(const FpFormat *format, double x) {
  return isnan(x) ? NAN : copysign(format_round(format, fabs(x)), x);
}

// These order the zeros and ignore a NaN.
static double lesser(double x, double y) { return isnan(y) || x < y || (x == y && signbit(x)) ? x : y; }
static double greater(double x, double y) { return -lesser(-x, -y); }

static double scaled(double x, double exponent) { return ldexp(x, (int)MIN(MAX(exponent, -5000), 5000)); }
static double mantissa(double x) { return frexp(x, &(int){0}); }
static double fraction(double x) { return modf(x, &(double){0}); }
static double binary_exponent(double x) { return x == 0 ? 0 : exponent_of(fabs(x)) + 1; }

static double half_from_bits(double integer) {
  return format_value(&fp_formats[FORMAT_HALF], (uint64_t)(int64_t)fmod(integer, 0x1p16) & UINT16_MAX);
}

// While the choice is open, there is a result only if it makes no difference.
static double either(const FpFormat *format, double one, double other, TargetChoice choice, bool *is_known) {
  *is_known = choice || double_bits(rounded(format, one)) == double_bits(rounded(format, other));
  return choice == CHOICE_SECOND ? other : one;
}

static double unknown(bool *is_known) {
  *is_known = false;
  return NAN;
}

bool evaluate_operation(Op op, const FpFormat *format, const double operands[3], TargetChoice choice,
                        double *result) {
  double x = operands[0], y = operands[1], z = operands[2];
  bool is_known = true;
#define EITHER(one, other) either(format, one, other, choice, &is_known)
#define UNKNOWN unknown(&is_known)
#define EVALUATE(name, evaluator)                                                                            \
  case OP_##name: *result = (evaluator); return is_known;
#define ARITHMETIC(name, signature, traits, rule, accuracy, nans, evaluator, ...) EVALUATE(name, evaluator)
#define DERIVED(name, signature, traits, rule, nans, evaluator, ...) EVALUATE(name, evaluator)
#define TO_INTEGER(name, signature, traits, rule, evaluator, ...) EVALUATE(name, evaluator)
  switch (op) {
#include "ir/operations.def"
  default: *result = UNKNOWN; return false;
  }
}
