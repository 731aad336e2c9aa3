// Exact arithmetic from MPFR, and seeded choices, for the unit tests.
#pragma once

#include "ir/ir.h"
#include "support/format.h"

// cmocka.h needs these before it.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

#include <cmocka.h>
#include <mpfr.h>

// What an operation's row says, as the tests need it.
bool is_correctly_rounded(Op op);
uint32_t fp_operand_count(Op op);
bool takes_integer(Op op);

// The correctly rounded result. An integer operand comes after the others.
double oracle(Op op, const FpFormat *format, Rounding rounding, const double operands[3]);
// The same for any format, wide ones too.
void exact_result(mpfr_t result, Op op, const FpFormat *format, Rounding rounding, mpfr_t operands[3]);

uint64_t random_bits(void);
static inline uint64_t random_below(uint64_t limit) { return random_bits() % limit; }
// A value of the format: a boundary, a small number, a neighbour of one of those, or any at all.
double random_value(const FpFormat *format);
// The value so many places further from zero, which stops at zero and at infinity.
double stepped(const FpFormat *format, double value, int64_t places);
