// Math functions on doubles, with the same bits in native and in wasm.
#pragma once

#include "ir/operations.h"

#define PI 3.14159265358979323846

// The value of a function of one or two real numbers, within a few ulps. NaN for any other operation.
double math_evaluate(Op op, double x, double y);
