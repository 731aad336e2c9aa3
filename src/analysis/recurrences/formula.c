#include "analysis/recurrences/formula.h"

#include "ir/print.h"

// Numbers that do not wrap stay this small, so that no sum of products of them leaves 128 bits.
enum { FACTOR_BITS = 40, NUMBER_BITS = 80 };
enum { MAX_TERMS = 12, LONGEST_FORMULA = 160, MAX_SHOWN_LANES = 8 };

static Whole wrapped(Algebra algebra, Whole number) {
  return algebra.bits ? sign_extend((uint64_t)number, MAX(algebra.bits, 2)) : number;
}

Formula formula_constant(Algebra algebra, Whole constant) {
  constant = wrapped(algebra, constant);
  return whole_size(constant) < two_to_the(NUMBER_BITS) ? (Formula){.is_known = true, .constant = constant}
                                                        : (Formula){0};
}

Formula formula_of_symbol(Algebra algebra, Symbol symbol) {
  if (!symbol.text.length || MAX(-symbol.least, symbol.greatest) >= two_to_the(NUMBER_BITS))
    return (Formula){0};
  Summand term = {1, arena_copy(algebra.arena, &symbol, sizeof symbol)};
  return (Formula){.is_known = true, .count = 1, .terms = arena_copy(algebra.arena, &term, sizeof term)};
}

static Str text_of_lanes(Arena *arena, const IrFunction *function, const IrValue *vector) {
  Text lanes = {.arena = arena};
  for (uint32_t i = 0; i < MIN(vector->operand_count, MAX_SHOWN_LANES); i++)
    text_join(&lanes, " ", ir_describe_value(arena, ir_operand(function, vector, i)));
  return str_format(arena, "<%.*s%s>", STR_ARG(text_str(&lanes)),
                    vector->operand_count > MAX_SHOWN_LANES ? " ..." : "");
}

Formula formula_of_value(Algebra algebra, const IrFunction *function, const IrValue *value) {
  if (ir_is_int_constant(value))
    return formula_constant(algebra, sign_extend(value->bits, MAX(value->type->bits, 2)));
  Str text = value->op == OP_COMPOSITE && value->type->lanes ? text_of_lanes(algebra.arena, function, value)
                                                             : ir_describe_value(algebra.arena, value);
  return formula_of_symbol(algebra, (Symbol){.text = text, .binding = BINDS_TIGHTLY, .value = value});
}

static void add_digits(Text *text, Whole size) {
  if (size >= 10)
    add_digits(text, size / 10);
  text_add_char(text, (char)('0' + size % 10));
}

static void add_term(Text *text, Whole factor, const Symbol *symbol, bool is_alone) {
  bool is_first = !text->count;
  text_add(text, str_from(factor < 0 ? (is_first ? "-" : " - ") : is_first ? "" : " + "));
  if (!symbol || whole_size(factor) != 1)
    add_digits(text, whole_size(factor));
  if (!symbol)
    return;
  Binding needed = whole_size(factor) != 1 || (factor < 0 && is_first) ? BINDS_AS_PRODUCT
                   : is_alone                                          ? BINDS_LOOSELY
                                                                       : BINDS_AS_QUOTIENT;
  text_add(text, str_from(whole_size(factor) != 1 ? "*" : ""));
  text_add(text, str_from(symbol->binding < needed ? "(" : ""));
  text_add(text, symbol->text);
  text_add(text, str_from(symbol->binding < needed ? ")" : ""));
}

Str formula_text(Arena *arena, Formula formula) {
  Text text = {.arena = arena};
  if (!formula.is_known)
    return (Str){0};
  bool is_alone = formula.count == 1 && !formula.constant;
  if (is_alone && formula.terms->factor == 1)
    return formula.terms->symbol->text;
  // What is added comes before what is subtracted, so that few formulas start with a minus.
  for (uint32_t i = 0; i < formula.count; i++)
    if (formula.terms[i].factor > 0)
      add_term(&text, formula.terms[i].factor, formula.terms[i].symbol, is_alone);
  bool leads_with_constant = !text.count && (formula.constant > 0 || !formula.count);
  if (leads_with_constant)
    add_term(&text, formula.constant, NULL, false);
  for (uint32_t i = 0; i < formula.count; i++)
    if (formula.terms[i].factor < 0)
      add_term(&text, formula.terms[i].factor, formula.terms[i].symbol, is_alone);
  if (formula.constant && !leads_with_constant)
    add_term(&text, formula.constant, NULL, false);
  return text.count > LONGEST_FORMULA ? (Str){0} : text_str(&text);
}

static Binding binding_of(Formula formula) {
  if (formula.count + (formula.constant != 0) > 1)
    return BINDS_AS_SUM;
  return !formula.count               ? BINDS_TIGHTLY
         : formula.terms->factor == 1 ? formula.terms->symbol->binding
                                      : BINDS_AS_PRODUCT;
}

uint8_t formula_readings(Formula formula) {
  uint8_t readings = 0;
  for (uint32_t i = 0; i < formula.count; i++)
    readings |= formula.terms[i].symbol->readings;
  return readings;
}

// The operands stand bare if they bind at least as tightly as `left` and `right`.
static Symbol infix(Algebra algebra, Formula a, const char *sign, Formula b, Binding binding, Binding left,
                    Binding right) {
  Str first = formula_text(algebra.arena, a), second = formula_text(algebra.arena, b);
  if (!first.length || !second.length || first.length + second.length > LONGEST_FORMULA)
    return (Symbol){0};
  bool wraps_first = binding_of(a) < left, wraps_second = binding_of(b) < right;
  return (Symbol){.text = str_format(algebra.arena, "%s%.*s%s%s%s%.*s%s", wraps_first ? "(" : "",
                                     STR_ARG(first), wraps_first ? ")" : "", sign, wraps_second ? "(" : "",
                                     STR_ARG(second), wraps_second ? ")" : ""),
                  .binding = binding,
                  .readings = formula_readings(a) | formula_readings(b)};
}

Symbol symbol_of_operator(Algebra algebra, Formula a, const char *sign, Formula b) {
  return strcmp(sign, " / ") == 0
             ? infix(algebra, a, sign, b, BINDS_AS_QUOTIENT, BINDS_AS_PRODUCT, BINDS_TIGHTLY)
             : infix(algebra, a, sign, b, BINDS_LOOSELY, BINDS_TIGHTLY, BINDS_TIGHTLY);
}

Symbol symbol_of_call(Algebra algebra, const char *name, Formula a, const Formula *b) {
  Symbol call = b ? infix(algebra, a, ", ", *b, BINDS_TIGHTLY, BINDS_LOOSELY, BINDS_LOOSELY)
                  : (Symbol){formula_text(algebra.arena, a), BINDS_TIGHTLY, .readings = formula_readings(a)};
  if (call.text.length)
    call.text = str_format(algebra.arena, "%s(%.*s)", name, STR_ARG(call.text));
  return call;
}

static bool same_symbol(const Symbol *a, const Symbol *b) {
  return a->value == b->value && a->readings == b->readings && (a->value || str_equal(a->text, b->text));
}

static uint32_t place_of(const Summand *terms, uint32_t count, const Symbol *symbol) {
  uint32_t place = 0;
  while (place < count && !same_symbol(terms[place].symbol, symbol))
    place++;
  return place;
}

// a + factor*b
static Formula combine(Algebra algebra, Formula a, Whole factor, Formula b) {
  if (!a.is_known || !b.is_known)
    return (Formula){0};
  if (!algebra.bits && whole_size(factor) >= two_to_the(FACTOR_BITS))
    return (Formula){0};
  Summand terms[2 * MAX_TERMS];
  uint32_t count = a.count;
  for (uint32_t i = 0; i < count; i++)
    terms[i] = a.terms[i];
  for (uint32_t i = 0; i < b.count; i++) {
    uint32_t place = place_of(terms, count, b.terms[i].symbol);
    if (place == count)
      terms[count++] = (Summand){0, b.terms[i].symbol};
    terms[place].factor = wrapped(algebra, terms[place].factor + factor * b.terms[i].factor);
  }
  Formula result = formula_constant(algebra, a.constant + factor * b.constant);
  for (uint32_t i = 0; i < count; i++) {
    result.is_known &= algebra.bits || whole_size(terms[i].factor) < two_to_the(FACTOR_BITS);
    if (terms[i].factor)
      terms[result.count++] = terms[i];
  }
  if (!result.is_known || result.count > MAX_TERMS)
    return (Formula){0};
  result.terms = !b.count       ? a.terms
                 : result.count ? arena_copy(algebra.arena, terms, result.count * sizeof *terms)
                                : NULL;
  return result;
}

static Formula sum(Algebra algebra, Formula a, Formula b, bool subtracts) {
  if (!algebra.rounds || !a.count || !b.count)
    return combine(algebra, a, subtracts ? -1 : 1, b);
  return formula_of_symbol(algebra, infix(algebra, a, subtracts ? " - " : " + ", b, BINDS_AS_SUM,
                                          BINDS_AS_SUM, BINDS_AS_QUOTIENT));
}

Formula formula_add(Algebra algebra, Formula a, Formula b) { return sum(algebra, a, b, false); }
Formula formula_subtract(Algebra algebra, Formula a, Formula b) { return sum(algebra, a, b, true); }

Formula formula_multiply(Algebra algebra, Formula a, Formula b) {
  if (!a.is_known || !b.is_known)
    return (Formula){0};
  if (!b.count && (a.count || whole_size(b.constant) < whole_size(a.constant)))
    return combine(algebra, formula_constant(algebra, 0), b.constant, a);
  if (!a.count)
    return combine(algebra, formula_constant(algebra, 0), a.constant, b);
  return formula_of_symbol(algebra, infix(algebra, a, "*", b, BINDS_AS_PRODUCT, BINDS_AS_PRODUCT,
                                          algebra.rounds ? BINDS_TIGHTLY : BINDS_AS_PRODUCT));
}

bool formula_equal(Formula a, Formula b) {
  if (!a.is_known || !b.is_known || a.count != b.count || a.constant != b.constant)
    return false;
  for (uint32_t i = 0; i < a.count; i++) {
    uint32_t place = place_of(b.terms, b.count, a.terms[i].symbol);
    if (place == b.count || b.terms[place].factor != a.terms[i].factor)
      return false;
  }
  return true;
}
