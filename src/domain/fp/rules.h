// The rules that operations.def names for FP operations.
#pragma once

#include "domain/fp/results.h"
#include "domain/fp/transfer.h"

// It looks only at the numbers among its operands. The driver in transfer.c passes NaNs on, flushes
// subnormals and applies the fast-math flags.
typedef void FpRule(FpResults *results, const FpStep *step);
// It gives the whole outcome, mostly by running other operations.
typedef FpOutcome FpDerivation(const FpStep *step);

// arithmetic.c
FpRule rule_add, rule_subtract, rule_multiply, rule_divide, rule_fma, rule_remainder, rule_ldexp,
    rule_min_max;
// elementary.c
FpRule rule_monotonic, rule_monotonic_about_one, rule_periodic, rule_any_sine, rule_gamma, rule_log_gamma,
    rule_atan2, rule_hypot;
// powers.c
FpRule rule_power, rule_root;
// conversions.c
FpRule rule_exponent, rule_neighbour, rule_any_rounding, rule_same, rule_convert, rule_from_integer,
    rule_from_half_bits, rule_round, rule_fract, rule_fraction, rule_mantissa;
// derived.c
FpDerivation derive_negation, derive_size, derive_copysign, derive_multiply_add, derive_excess, derive_median,
    derive_saturation, derive_sine;

// common.c
FpDerivation derive_extreme_or_second, derive_newton_step, derive_finite_extreme, derive_clamp, derive_mix,
    derive_smooth_step, derive_step, derive_sign, derive_angle, derive_either;
// Runs another operation under the same modes.
FpOutcome run_as(const FpStep *step, Op op, const FpSet *a, const FpSet *b, const FpSet *c);

// A quotient, also as a product with an estimate of the reciprocal where `arcp` or `afn` allows that.
FpDerivation run_division;

// transfer.c: the operation itself, whatever its fast-math flags would let LLVM make of it.
FpDerivation run_as_written;

// accuracy.c
bool is_math_function(Op op);
// Whether a quick formula or a GPU's instruction may stand in for a library's careful one.
bool may_be_rough(const FpStep *step);
// Sets how far the results may be from the exact ones.
void set_accuracy(FpResults *results, const FpStep *step);

// An integer operand, as an exponent.
FpSet fp_from_integer(const IntSet *integers, uint32_t bits, const FpFormat *format);
