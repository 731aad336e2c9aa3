// The scalar OpenCL functions that the rewritten programs call, under their mangled names.
#include <math.h>

static long double root(long double x, int n) {
  return n == 0  ? NAN
         : n % 2 ? copysignl(powl(fabsl(x), 1.0L / n), x)
         : x < 0 ? NAN
                 : powl(fabsl(x), 1.0L / n);
}

static long double positive_power(long double x, long double y) {
  int is_open = isnan(x) || isnan(y) || x < 0 || (y == 0 && (x == 0 || isinf(x))) || (x == 1 && isinf(y));
  return is_open ? NAN : powl(fabsl(x), y);
}

#define DEFINE(T, code, name, suffix, parameters, value)                                                     \
  T name##_##code parameters __asm__(suffix);                                                                \
  T name##_##code parameters { return (T)(value); }
#define UNARY(T, code, length, name, value) DEFINE(T, code, name, "_Z" #length #name #code, (T x), value)
#define BINARY(T, code, length, name, value)                                                                 \
  DEFINE(T, code, name, "_Z" #length #name #code #code, (T x, T y), value)

#define LIBRARY(T, code)                                                                                     \
  UNARY(T, code, 3, sin, sinl(x))                                                                            \
  UNARY(T, code, 3, cos, cosl(x))                                                                            \
  UNARY(T, code, 3, exp, expl(x))                                                                            \
  UNARY(T, code, 4, exp2, exp2l(x))                                                                          \
  UNARY(T, code, 3, log, logl(x))                                                                            \
  UNARY(T, code, 4, log2, log2l(x))                                                                          \
  UNARY(T, code, 4, sqrt, sqrtl(x))                                                                          \
  UNARY(T, code, 4, cbrt, cbrtl(x))                                                                          \
  UNARY(T, code, 5, rsqrt, 1 / sqrtl(x))                                                                     \
  UNARY(T, code, 4, fabs, fabsl(x))                                                                          \
  UNARY(T, code, 5, floor, floorl(x))                                                                        \
  UNARY(T, code, 4, rint, rintl(x))                                                                          \
  UNARY(T, code, 5, round, roundl(x))                                                                        \
  UNARY(T, code, 10, native_sin, sinl(x))                                                                    \
  UNARY(T, code, 10, native_cos, cosl(x))                                                                    \
  UNARY(T, code, 10, native_exp, expl(x))                                                                    \
  UNARY(T, code, 11, native_exp2, exp2l(x))                                                                  \
  UNARY(T, code, 10, native_log, logl(x))                                                                    \
  UNARY(T, code, 11, native_log2, log2l(x))                                                                  \
  UNARY(T, code, 11, native_sqrt, sqrtl(x))                                                                  \
  UNARY(T, code, 12, native_rsqrt, 1 / sqrtl(x))                                                             \
  BINARY(T, code, 11, native_powr, positive_power(x, y))                                                     \
  BINARY(T, code, 3, pow, powl(x, y))                                                                        \
  BINARY(T, code, 4, powr, positive_power(x, y))                                                             \
  BINARY(T, code, 4, fmin, fminl(x, y))                                                                      \
  BINARY(T, code, 8, copysign, copysignl(x, y))                                                              \
  DEFINE(T, code, pown, "_Z4pown" #code "i", (T x, int n), powl(x, n))                                       \
  DEFINE(T, code, rootn, "_Z5rootn" #code "i", (T x, int n), root(x, n))                                     \
  DEFINE(T, code, private_sincos, "_Z6sincos" #code "PU3AS5" #code, (T x, __typeof__(T) *cosine),            \
         (*cosine = (T)cosl(x), sinl(x)))                                                                    \
  DEFINE(T, code, sincos, "_Z6sincos" #code "P" #code, (T x, __typeof__(T) *cosine),                         \
         (*cosine = (T)cosl(x), sinl(x)))

LIBRARY(float, f)
LIBRARY(double, d)
