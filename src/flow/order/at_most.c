// Proves that one value is at most another.
#include "flow/order/search.h"

static bool holds_by_facts(const Search *search, Term a, Term b) {
  const IrType *type = value_of_term(search, a)->type;
  unsigned outcomes = type_is_fp(type)
                          ? fp_compare(&a.fact->fp, &b.fact->fp, format_of(type))
                          : int_compare(&a.fact->integer, &b.fact->integer, type->bits, search->is_signed);
  return !(outcomes & CMP_GREATER);
}

// A step through a compare counts as several, since equalities would lead round in circles.
static bool holds_by_compares(Search search, Term a, Term b) {
  for (const Premise *premise = search.premises; premise; premise = premise->next)
    for (int side = 0; side < 2; side++) {
      Term between;
      unsigned outcomes = outcomes_given(&search, premise, side ? b : a, &between);
      if (outcomes & (side ? CMP_LESS : CMP_GREATER))
        continue;
      bool is_ordered =
          !(outcomes & CMP_UNORDERED) || is_number(&search, between) || is_same_term(between, side ? a : b);
      Search rest = search;
      rest.depth += 2;
      if (is_ordered && (side ? at_most(rest, a, between) : at_most(rest, between, b)))
        return true;
    }
  return false;
}

static bool is_product_of_sizes(const Search *search, Term product) {
  Term x = operand_of(search, product, 0), y = operand_of(search, product, 1);
  return is_same_term(x, y) || (is_not_negative(x) && is_not_negative(y));
}

// Whether a plain instruction is sure to be beyond an operand: above it if `is_above`, or else below.
static bool is_beyond_operand(const Search *search, Term term, uint32_t index, bool is_above) {
  const IrValue *value = value_of_term(search, term);
  Term rest = operand_of(search, term, value->operand_count > 1 && !index);
  bool may_rise = fp_has(&rest.fact->fp, FC_POSITIVE & ~FC_ZERO), may_fall = !is_not_negative(rest);
  bool is_size = is_not_negative(operand_of(search, term, index));
  switch (value->op) {
  case OP_FADD: return is_above ? !may_fall : !may_rise;
  case OP_FSUB: return !index && (is_above ? !may_rise : !may_fall);
  case OP_FMA:
  case OP_FMULADD: return index == 2 && is_above && is_product_of_sizes(search, term);
  case OP_FMUL:
    return is_size && !may_fall &&
           (is_above ? fp_least(&rest.fact->fp) >= 1 : greatest_size(&rest.fact->fp) <= 1);
  case OP_FDIV: return !index && is_size && !is_above && fp_least(&rest.fact->fp) >= 1;
  case OP_FLOOR: return !is_above;
  case OP_CEIL:
  case OP_FABS: return is_above;
  default: return false;
  }
}

static bool holds_by_operands(Search search, Term term, Term other, bool is_above) {
  const IrValue *value = value_of_term(&search, term);
  for (uint32_t i = 0; i < value->operand_count; i++) {
    const ValueFact *fact = search.flow->facts[value->operands[i]];
    if (fact->type != value->type->scalar || !fp_has(&fact->whole.fp, FC_NUMBER))
      return false;
  }
  for (uint32_t i = 0; i < value->operand_count; i++)
    if (is_beyond_operand(&search, term, i, is_above) &&
        (is_above ? at_most(search, other, operand_of(&search, term, i))
                  : at_most(search, operand_of(&search, term, i), other)))
      return true;
  return false;
}

static bool keeps_order(Op op) {
  return op_has(op, FROM_INTEGER) || op == OP_FPEXT || op == OP_FPTRUNC || op == OP_SQRT || op == OP_FLOOR ||
         op == OP_CEIL || op == OP_FTRUNC;
}

// The same monotonic operation, on operands that are in order.
static bool holds_alike(Search search, Term a, Term b) {
  Op op = value_of_term(&search, a)->op;
  if (op != value_of_term(&search, b)->op)
    return false;
  Term x = operand_of(&search, a, 0), u = operand_of(&search, b, 0);
  search.is_signed = op_has(op, IS_SIGNED);
  if (keeps_order(op))
    return at_most(search, x, u);
  if (op == OP_FABS || op == OP_FNEG)
    return op == OP_FNEG ? at_most(search, u, x) : !excess_in_size(search, x, u);
  if (op != OP_FADD && op != OP_FSUB && op != OP_FMUL && op != OP_FDIV)
    return false;
  Term y = operand_of(&search, a, 1), v = operand_of(&search, b, 1);
  bool commutes = op == OP_FADD || op == OP_FMUL;
  if (commutes && (is_same_term(x, v) || is_same_term(y, u)))
    return is_same_term(x, v)
               ? (op == OP_FADD || is_not_negative(x) || is_same_term(y, u)) && at_most(search, y, u)
               : (op == OP_FADD || is_not_negative(y)) && at_most(search, x, v);
  if (op == OP_FADD || op == OP_FSUB)
    return at_most(search, x, u) && (op == OP_FADD ? at_most(search, y, v) : at_most(search, v, y));
  if (is_same_term(x, u))
    return is_same_term(y, v) || (op == OP_FMUL && is_not_negative(x) && at_most(search, y, v));
  // A divisor of -0 would turn the order round.
  return is_same_term(y, v) && is_not_negative(y) && !(op == OP_FDIV && fp_has(&y.fact->fp, FC_ZERO)) &&
         at_most(search, x, u);
}

static bool holds_by_structure(Search search, Term a, Term b) {
  Extreme extremes[] = {extreme_of(&search, a), extreme_of(&search, b)};
  // These two hold exactly if they hold of each operand.
  for (int side = 0; side < 2; side++)
    if (extremes[side].count && extremes[side].is_maximum != side)
      return !prove_of_extreme(search, excess_in_value, &extremes[side], side ? a : b, side);
  for (int side = 1; side >= 0; side--)
    if (extremes[side].count &&
        !prove_of_extreme(search, excess_in_value, &extremes[side], side ? a : b, side))
      return true;
  bool is_plain[] = {is_plain_fp(&search, a), is_plain_fp(&search, b)};
  return (is_plain[0] && is_plain[1] && holds_alike(search, a, b)) ||
         (is_plain[1] && holds_by_operands(search, b, a, true)) ||
         (is_plain[0] && holds_by_operands(search, a, b, false)) ||
         (!(extremes[0].count && extremes[1].count) && !prove_of_choices(search, excess_in_value, a, b));
}

int excess_in_value(Search search, Term a, Term b) {
  return descend(&search, &a, &b) && (is_same_term(a, b) || holds_by_facts(&search, a, b) ||
                                      holds_by_compares(search, a, b) || holds_by_structure(search, a, b))
             ? 0
             : NOT_PROVED;
}
