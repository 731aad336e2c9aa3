#include "ir/evaluate.h"

#include "support/musl.h"

#include <math.h>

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

double math_evaluate(Op op, double x, double y) {
  // musl's acosh gives numbers for some large negative arguments.
  if (op == OP_ACOSH && x < 1)
    return NAN;
  switch (op) {
#define CALL(op, name)                                                                                       \
  case OP_##op: return irlens_##name(x);
    MUSL_FUNCTIONS(CALL)
  case OP_SQRT: return sqrt(x);
  case OP_RSQRT: return 1 / sqrt(x);
  case OP_RECIPROCAL: return 1 / x;
  case OP_SINPI: return sin_pi(x);
  case OP_COSPI: return cos_pi(x);
  case OP_TANPI: return sin_pi(x) / cos_pi(x);
  case OP_ASINPI: return irlens_asin(x) / PI;
  case OP_ACOSPI: return irlens_acos(x) / PI;
  case OP_ATANPI: return irlens_atan(x) / PI;
  case OP_ATAN2: return irlens_atan2(x, y);
  case OP_HYPOT: return irlens_hypot(x, y);
  case OP_POW:
  case OP_POWI:
  case OP_POWN: return irlens_pow(x, y);
  case OP_POWR: return pow_positive(x, y);
  case OP_ROOTN: return root(x, y);
  case OP_FLOOR: return floor(x);
  case OP_CEIL: return ceil(x);
  case OP_FTRUNC: return trunc(x);
  case OP_ROUND: return round(x);
  case OP_ROUNDEVEN:
  case OP_RINT: return rint(x);
  default: return NAN;
  }
}
