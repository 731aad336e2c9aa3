#include "analysis/recurrences/formula.h"

#include "ir/print.h"

enum { LONGEST_FORMULA = 160 };

Formula formula_constant(Algebra algebra, int64_t constant) {
  if (algebra.bits)
    constant = sign_extend((uint64_t)constant, MAX(algebra.bits, 2));
  return (Formula){str_format(algebra.arena, "%lld", (long long)constant), BINDS_TIGHTLY, true, constant,
                   NULL};
}

Formula formula_of_value(Algebra algebra, const IrValue *value) {
  if (ir_is_int_constant(value))
    return formula_constant(algebra, sign_extend(value->bits, MAX(value->type->bits, 2)));
  return (Formula){ir_describe_value(algebra.arena, value), BINDS_TIGHTLY, false, 0, value};
}

static Str operand_text(Algebra algebra, Formula formula, Binding needed) {
  return formula.binding >= needed ? formula.text
                                   : str_format(algebra.arena, "(%.*s)", STR_ARG(formula.text));
}

static Formula infix(Algebra algebra, Formula a, const char *sign, Formula b, Binding binding,
                     Binding right) {
  if (!a.text.length || !b.text.length || a.text.length + b.text.length > LONGEST_FORMULA)
    return (Formula){0};
  Str left_text = operand_text(algebra, a, binding), right_text = operand_text(algebra, b, right);
  return (Formula){str_format(algebra.arena, "%.*s%s%.*s", STR_ARG(left_text), sign, STR_ARG(right_text)),
                   binding, false, 0, NULL};
}

Formula formula_add(Algebra algebra, Formula a, Formula b) {
  if (a.is_constant && b.is_constant)
    return formula_constant(algebra, (int64_t)((uint64_t)a.constant + (uint64_t)b.constant));
  if (a.is_constant)
    return a.constant ? formula_add(algebra, b, a) : b;
  if (b.is_constant && b.constant < 0 && b.constant > INT64_MIN)
    return infix(algebra, a, " - ", formula_constant((Algebra){algebra.arena, 0}, -b.constant), BINDS_AS_SUM,
                 BINDS_AS_SUM);
  return formula_is(b, 0) ? a : infix(algebra, a, " + ", b, BINDS_AS_SUM, BINDS_AS_SUM);
}

Formula formula_subtract(Algebra algebra, Formula a, Formula b) {
  if (b.is_constant)
    return formula_add(algebra, a, formula_constant(algebra, (int64_t)-(uint64_t)b.constant));
  if (formula_is(a, 0))
    return formula_multiply(algebra, formula_constant(algebra, -1), b);
  return formula_equal(a, b) ? formula_constant(algebra, 0)
                             : infix(algebra, a, " - ", b, BINDS_AS_SUM, BINDS_AS_PRODUCT);
}

Formula formula_multiply(Algebra algebra, Formula a, Formula b) {
  if (a.is_constant && b.is_constant)
    return formula_constant(algebra, (int64_t)((uint64_t)a.constant * (uint64_t)b.constant));
  if (b.is_constant)
    return formula_multiply(algebra, b, a);
  if (formula_is(a, 0) || formula_is(a, 1))
    return a.constant ? b : a;
  return infix(algebra, a, "*", b, BINDS_AS_PRODUCT, BINDS_TIGHTLY);
}

Formula formula_apply(Algebra algebra, const char *name, Formula a, const Formula *b) {
  if (b) {
    Formula result = infix(algebra, a, name, *b, BINDS_TIGHTLY, BINDS_TIGHTLY);
    result.binding = BINDS_AS_SUM;
    return result;
  }
  return a.text.length ? (Formula){str_format(algebra.arena, "%s(%.*s)", name, STR_ARG(a.text)),
                                   BINDS_TIGHTLY, false, 0, NULL}
                       : a;
}
