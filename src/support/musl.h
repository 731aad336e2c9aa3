// musl's math functions, as this project compiles them.
#pragma once

// clang-format off
#define MUSL_FUNCTIONS(X)                                                               \
  X(SIN, sin) X(COS, cos) X(TAN, tan) X(ASIN, asin) X(ACOS, acos) X(ATAN, atan)         \
  X(SINH, sinh) X(COSH, cosh) X(TANH, tanh) X(ASINH, asinh) X(ACOSH, acosh)             \
  X(ATANH, atanh) X(EXP, exp) X(EXP2, exp2) X(EXP10, exp10) X(EXPM1, expm1)             \
  X(LOG, log) X(LOG2, log2) X(LOG10, log10) X(LOG1P, log1p) X(CBRT, cbrt)               \
  X(ERF, erf) X(ERFC, erfc) X(TGAMMA, tgamma)
// clang-format on

#define DECLARE(op, name) double irlens_##name(double);
MUSL_FUNCTIONS(DECLARE)
double irlens_pow(double, double);
double irlens_atan2(double, double);
double irlens_hypot(double, double);
