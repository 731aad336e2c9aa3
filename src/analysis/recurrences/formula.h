// Formulas over a function's values, kept as text, with integer constants folded.
#pragma once

#include "ir/ir.h"

typedef enum { BINDS_AS_SUM, BINDS_AS_PRODUCT, BINDS_TIGHTLY } Binding;

typedef struct {
  Str text; // empty if it has grown too long to show
  Binding binding;
  bool is_constant;
  int64_t constant;
  const IrValue *value; // if it is just one
} Formula;

// Constants wrap at `bits`, or not at all if it is 0.
typedef struct {
  Arena *arena;
  uint32_t bits;
} Algebra;

Formula formula_constant(Algebra algebra, int64_t constant);
Formula formula_of_value(Algebra algebra, const IrValue *value);
Formula formula_add(Algebra algebra, Formula a, Formula b);
Formula formula_subtract(Algebra algebra, Formula a, Formula b);
Formula formula_multiply(Algebra algebra, Formula a, Formula b);
// Any other operator that binds like a product, or a function of one argument if `b` is NULL.
Formula formula_apply(Algebra algebra, const char *name, Formula a, const Formula *b);

static inline bool formula_is(Formula formula, int64_t constant) {
  return formula.is_constant && formula.constant == constant;
}
static inline bool formula_equal(Formula a, Formula b) { return a.text.length && str_equal(a.text, b.text); }
