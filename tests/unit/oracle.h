// Exact arithmetic from MPFR, and seeded choices, for the unit tests.
#pragma once

#include "ir/ir.h"
#include "support/format.h"

// cmocka.h needs these before it.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

typedef struct {
  Op op;
  const char *name; // in OpenCL
  uint32_t fp_operands;
  bool takes_integer;
  bool is_exact; // IEEE 754 says how it rounds
} Operation;

extern const Operation operations[];
extern const size_t operation_count;

// The correctly rounded result. An integer operand comes after the others.
double oracle(Op op, const FpFormat *format, Rounding rounding, const double operands[3]);

uint64_t random_bits(void);
static inline uint64_t random_below(uint64_t limit) { return random_bits() % limit; }
// A value of the format: a boundary, a small number, a neighbour of one of those, or any at all.
double random_value(const FpFormat *format);
// The value so many places further from zero, which stops at zero and at infinity.
double stepped(const FpFormat *format, double value, int64_t places);
