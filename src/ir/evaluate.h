// The values of FP operations, with the same bits in native and in wasm.
#pragma once

#include "ir/operations.h"
#include "support/format.h"

#define PI 3.14159265358979323846

// What to make of a choice that is the target's. Of a multiply-add, the first is fused and the second is not.
typedef enum { CHOICE_OPEN, CHOICE_FIRST, CHOICE_SECOND } TargetChoice;

// The evaluator of the operation's row: a double that rounds to the result in `format`, exactly for IEEE's
// operations and otherwise within a few ulps. False if the operation leaves the result to the target.
bool evaluate_operation(Op op, const FpFormat *format, const double operands[3], TargetChoice choice,
                        double *result);

// The value of a function that is defined for all doubles.
static inline double math_evaluate(Op op, double x, double y) {
  double result;
  evaluate_operation(op, &fp_formats[FORMAT_DOUBLE], (double[3]){x, y}, CHOICE_OPEN, &result);
  return result;
}

// Rounding to odd keeps enough of what was lost for a second rounding, to a narrower type, to be right.
double sum_rounded_to_odd(double a, double b);
