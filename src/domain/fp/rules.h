// The rule of each FP operation. A rule looks only at the numbers among its operands: the driver in
// transfer.c passes NaNs on, flushes subnormals and applies the fast-math flags.
#pragma once

#include "domain/fp/results.h"
#include "domain/integer/set.h"

// arithmetic.c
void rule_add(FpResults *results, const FpSet *a, const FpSet *b);
void rule_subtract_itself(FpResults *results, const FpSet *a);
// With `is_same`, both operands are one value.
void rule_multiply(FpResults *results, const FpSet *a, const FpSet *b, bool is_same);
void rule_divide(FpResults *results, const FpSet *a, const FpSet *b, bool is_same);
void rule_fma(FpResults *results, const FpSet *a, const FpSet *b, const FpSet *c, bool is_square);
void rule_remainder(FpResults *results, Op op, const FpSet *a, const FpSet *b, bool is_same);
void rule_ldexp(FpResults *results, const FpSet *a, int least_exponent, int greatest_exponent);
void rule_min_max(FpResults *results, Op op, const FpSet *a, const FpSet *b);

// elementary.c
void rule_monotonic(FpResults *results, Op op, const FpSet *a);
void rule_periodic(FpResults *results, Op op, const FpSet *a);
void rule_gamma(FpResults *results, const FpSet *a);
// The exponent is in `exponent_format`.
void rule_power(FpResults *results, Op op, const FpSet *base, const FpSet *exponent,
                const FpFormat *exponent_format);
void rule_atan2(FpResults *results, const FpSet *y, const FpSet *x);
void rule_hypot(FpResults *results, const FpSet *a, const FpSet *b);

// conversions.c
void rule_convert(FpResults *results, const FpSet *a, const FpFormat *from);
void rule_from_integer(FpResults *results, const IntSet *a, uint32_t bits, bool is_signed);
void rule_round(FpResults *results, Op op, const FpSet *a);
void rule_fraction(FpResults *results, Op op, const FpSet *a);
void rule_mantissa(FpResults *results, const FpSet *a);
