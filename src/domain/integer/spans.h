// The rules of integer operations, for operands that each have one sign.
#pragma once

#include "domain/integer/set.h"

// A range read as integers. Empty when first > last.
typedef struct {
  Wide first, last;
} Span;

static inline Span read_range(BitRange range, uint32_t bits, bool is_signed) {
  return is_signed ? (Span){sign_extend(range.first, bits), sign_extend(range.last, bits)}
                   : (Span){range.first, range.last};
}

// The exact results, before any wraps around.
Span span_of_results(Op op, uint32_t operand_bits, bool is_signed, BitRange left, BitRange right);
