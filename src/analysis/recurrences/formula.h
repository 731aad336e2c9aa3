// Formulas over a function's values: a constant plus multiples of symbols. Like terms are collected, so
// `%n - 1 + 1` is `%n`. Whatever is not linear becomes a symbol that holds its text.
#pragma once

#include "ir/ir.h"

// Arenas align to eight bytes only.
typedef Wide Whole __attribute__((aligned(ARENA_ALIGNMENT)));

typedef enum { BINDS_LOOSELY, BINDS_AS_SUM, BINDS_AS_QUOTIENT, BINDS_AS_PRODUCT, BINDS_TIGHTLY } Binding;

// How a symbol reads values whose top bit may be set.
enum { READS_SIGNED = 1, READS_UNSIGNED = 2 };

typedef struct {
  Str text;
  Binding binding;
  const IrValue *value; // if it is just one
  // Only in a trip count, where symbols are whole numbers.
  uint8_t readings, trailing_zeros;
  Whole least, greatest;
} Symbol;

typedef struct {
  Whole factor;
  const Symbol *symbol;
} Summand;

// Every operation on an unknown formula gives an unknown one, and so does one whose result is too large.
typedef struct {
  bool is_known;
  uint32_t count;
  const Summand *terms;
  Whole constant;
} Formula;

typedef struct {
  Arena *arena;
  uint32_t bits; // at which numbers wrap, or 0
  bool rounds;   // so sums are kept as they are written
} Algebra;

Formula formula_constant(Algebra algebra, Whole constant);
Formula formula_of_symbol(Algebra algebra, Symbol symbol);
Formula formula_of_value(Algebra algebra, const IrFunction *function, const IrValue *value);
Formula formula_add(Algebra algebra, Formula a, Formula b);
Formula formula_subtract(Algebra algebra, Formula a, Formula b);
Formula formula_multiply(Algebra algebra, Formula a, Formula b);
// An operator such as " / " or " << ", and a function of one or two arguments. The text may be empty.
Symbol symbol_of_operator(Algebra algebra, Formula a, const char *sign, Formula b);
Symbol symbol_of_call(Algebra algebra, const char *name, Formula a, const Formula *b);

bool formula_equal(Formula a, Formula b);
uint8_t formula_readings(Formula formula);
// Empty if it is unknown.
Str formula_text(Arena *arena, Formula formula);

static inline Formula formula_plus(Algebra algebra, Formula a, Whole constant) {
  return formula_add(algebra, a, formula_constant(algebra, constant));
}
static inline Formula formula_times(Algebra algebra, Formula a, Whole factor) {
  return formula_multiply(algebra, formula_constant(algebra, factor), a);
}
static inline bool formula_is_constant(Formula formula) { return formula.is_known && !formula.count; }
static inline bool formula_is(Formula formula, Whole constant) {
  return formula_is_constant(formula) && formula.constant == constant;
}
// NULL unless the formula is one value and no more.
static inline const IrValue *formula_value(Formula formula) {
  return formula.count == 1 && !formula.constant && formula.terms->factor == 1 ? formula.terms->symbol->value
                                                                               : NULL;
}
static inline Whole whole_size(Whole number) { return number < 0 ? -number : number; }
static inline Whole two_to_the(uint32_t exponent) { return (Whole)1 << exponent; }
