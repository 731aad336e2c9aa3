// The operations of trip counts that are not linear. Each is left out where the ranges or the guards show
// that it changes nothing, and otherwise becomes a symbol whose range covers all of its results.
#include "analysis/recurrences/counting.h"

Span span_of_type(uint32_t bits, bool is_signed) {
  Whole least = is_signed ? -two_to_the(bits - 1) : 0;
  return (Span){least, least + two_to_the(bits) - 1};
}

Span span_of_formula(Formula formula) {
  Span span = {formula.constant, formula.constant};
  for (uint32_t i = 0; i < formula.count; i++) {
    const Summand *term = &formula.terms[i];
    span.least += term->factor * (term->factor > 0 ? term->symbol->least : term->symbol->greatest);
    span.greatest += term->factor * (term->factor > 0 ? term->symbol->greatest : term->symbol->least);
  }
  return span;
}

bool is_multiple(Formula formula, Whole divisor) {
  for (uint32_t i = 0; i < formula.count; i++)
    if (formula.terms[i].factor * two_to_the(formula.terms[i].symbol->trailing_zeros) % divisor)
      return false;
  return formula.is_known && formula.constant % divisor == 0;
}

static Whole floor_quotient(Whole dividend, Whole divisor) {
  return dividend / divisor - (dividend % divisor < 0);
}
static Whole ceiling_quotient(Whole dividend, Whole divisor) { return -floor_quotient(-dividend, divisor); }

static Formula with_span(const Counting *counting, Symbol symbol, Span span) {
  symbol.least = span.least;
  symbol.greatest = span.greatest;
  return formula_of_symbol(counting->algebra, symbol);
}

// Moves the constant by whole turns to the one that is nearest to 0.
static Formula with_small_constant(const Counting *counting, Formula formula, Whole turn) {
  return formula_plus(counting->algebra, formula, -turn * floor_quotient(formula.constant + turn / 2, turn));
}

Formula number_fitted(Counting *counting, Formula formula, Span span) {
  static const int turns[] = {0, 1, -1};
  Whole turn = span.greatest - span.least + 1;
  formula = with_small_constant(counting, formula, turn);
  for (size_t i = 0; i < COUNT_OF(turns); i++) {
    Formula moved = formula_plus(counting->algebra, formula, turns[i] * turn);
    if (is_at_least(counting, moved, span.least) &&
        is_at_least(counting, formula_times(counting->algebra, moved, -1), -span.greatest))
      return moved;
  }
  return (Formula){0};
}

Formula number_wrapped(Counting *counting, Formula formula, Span span) {
  Algebra algebra = counting->algebra;
  Formula fitted = number_fitted(counting, formula, span);
  if (fitted.is_known || !formula.is_known)
    return fitted;
  Whole largest = span.greatest - span.least;
  Symbol modulus = {.text = str_format(algebra.arena, "2^%d", __builtin_popcountll((uint64_t)largest)),
                    .binding = BINDS_TIGHTLY};
  formula = formula_plus(algebra, with_small_constant(counting, formula, largest + 1), -span.least);
  Symbol rest = symbol_of_operator(algebra, formula, " mod ", formula_of_symbol(algebra, modulus));
  while (two_to_the(rest.trailing_zeros + 1) <= largest &&
         is_multiple(formula, two_to_the(rest.trailing_zeros + 1)))
    rest.trailing_zeros++;
  return formula_plus(algebra, with_span(counting, rest, (Span){0, largest}), span.least);
}

static Whole whole_divisor(Whole a, Whole b) { return b ? whole_divisor(b, a % b) : whole_size(a); }

// Cancels what the divisor shares with every factor. Rounding the constant up changes no result that is
// rounded up, nor one that is exact.
static Formula cancelled(const Counting *counting, Formula dividend, Whole *divisor) {
  Whole shared = *divisor;
  for (uint32_t i = 0; i < dividend.count; i++)
    shared = whole_divisor(shared, dividend.terms[i].factor);
  Summand *terms = NEW_RAW(counting->algebra.arena, Summand, dividend.count);
  for (uint32_t i = 0; i < dividend.count; i++)
    terms[i] = (Summand){dividend.terms[i].factor / shared, dividend.terms[i].symbol};
  *divisor /= shared;
  return (Formula){true, dividend.count, terms, ceiling_quotient(dividend.constant, shared)};
}

Formula number_divided(Counting *counting, Formula dividend, Formula divisor, bool rounds_up) {
  Algebra algebra = counting->algebra;
  if (!dividend.is_known || !divisor.is_known)
    return (Formula){0};
  if (!divisor.count) {
    dividend = cancelled(counting, dividend, &divisor.constant);
    if (divisor.constant == 1)
      return dividend;
    rounds_up &= !is_multiple(dividend, divisor.constant);
  }
  Span span = span_of_formula(dividend), by = span_of_formula(divisor);
  by.least = MAX(by.least, 1);
  by.greatest = MAX(by.greatest, 1);
  span = (Span){ceiling_quotient(span.least, span.least < 0 ? by.least : by.greatest),
                ceiling_quotient(span.greatest, span.greatest < 0 ? by.greatest : by.least)};
  Symbol quotient = symbol_of_operator(algebra, dividend, " / ", divisor);
  if (rounds_up)
    quotient = symbol_of_call(algebra, "ceil", formula_of_symbol(algebra, quotient), NULL);
  return with_span(counting, quotient, span);
}

Formula number_at_least(Counting *counting, Whole least, Formula formula) {
  if (!formula.is_known || is_at_least(counting, formula, least))
    return formula;
  Formula constant = formula_constant(counting->algebra, least);
  Whole greatest = span_of_formula(formula).greatest;
  return greatest <= least ? constant
                           : with_span(counting, symbol_of_call(counting->algebra, "max", constant, &formula),
                                       (Span){least, greatest});
}

Formula number_minimum(Counting *counting, Formula a, Formula b) {
  if (is_at_least(counting, formula_subtract(counting->algebra, b, a), 0))
    return a;
  if (is_at_least(counting, formula_subtract(counting->algebra, a, b), 0))
    return b;
  Span first = span_of_formula(a), second = span_of_formula(b);
  return with_span(counting, symbol_of_call(counting->algebra, "min", a, &b),
                   (Span){MIN(first.least, second.least), MIN(first.greatest, second.greatest)});
}
