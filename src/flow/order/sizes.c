// Proves that one value is no larger in size than another, times a power of two. Rounding keeps that, since
// such a multiple of a value is one too, as long as nothing overflows.
#include "flow/order/search.h"

enum { MAX_SIGN_CHANGES = 4, MAX_EXCESS = 120 };

static Term without_sign(const Search *search, Term term) {
  for (int i = 0; i < MAX_SIGN_CHANGES && op_has(value_of_term(search, term)->op, SETS_SIGN); i++)
    term = operand_of(search, term, 0);
  return term;
}

static bool is_square_of(const Search *search, Term product, Term root) {
  Term factor = operand_of(search, product, 0);
  return is_same_term(without_sign(search, factor), root) &&
         is_same_term(factor, operand_of(search, product, 1));
}

// Whether a sum of terms that are not negative has the square of `root` among them, fused or rounded.
static bool holds_square(Search search, Term term, Term root) {
  if (!descend(&search, &term, &root))
    return false;
  const IrValue *sum = value_of_term(&search, term);
  if (sum->block == NONE || (sum->flags & FLAG_REASSOC) || sum->dialect == DIALECT_DEVICE ||
      sum->dialect == DIALECT_PREDICATED || sum->rounding != ROUND_NEAREST ||
      ir_promise(search.flow->function, sum)->ulps > 0)
    return false;
  switch (sum->op) {
  case OP_FMUL: return is_square_of(&search, term, root);
  case OP_FMA:
  case OP_FMULADD:
    return is_same_term(operand_of(&search, term, 0), operand_of(&search, term, 1)) &&
           is_steady(search.flow, sum->operands[0]) && is_not_negative(operand_of(&search, term, 2)) &&
           (is_square_of(&search, term, root) || holds_square(search, operand_of(&search, term, 2), root));
  case OP_FADD:
    return is_not_negative(operand_of(&search, term, 0)) && is_not_negative(operand_of(&search, term, 1)) &&
           (holds_square(search, operand_of(&search, term, 0), root) ||
            holds_square(search, operand_of(&search, term, 1), root));
  default: return false;
  }
}

// The root of a rounded square is the number's size again, unless the square underflows. Then the number is
// less than a root that is large enough.
static bool is_component(Search search, Term component, Term length) {
  const IrValue *root = value_of_term(&search, length);
  const FpSet *sizes = &length.fact->fp;
  return root->op == OP_SQRT && flow_is_plain(search.flow, root) && !fp_has(sizes, FC_ZERO) &&
         fp_has_side(sizes, 0) && sizes->side[0].low >= 2 * sqrt(format_of(root->type)->least_normal) &&
         holds_square(search, operand_of(&search, length, 0), component);
}

// Of the exact product of the first two operands.
static int excess_of_product(Search search, Term product, Term b) {
  int best = NOT_PROVED;
  for (uint32_t i = 0; i < 2 && best; i++) {
    double factor = greatest_size(&operand_of(&search, product, !i).fact->fp);
    int doublings = factor <= 1 ? 0 : isinf(factor) ? NOT_PROVED : exponent_of(nextafter(factor, 0)) + 1;
    if (doublings < best)
      best = MIN(best, doublings + excess_in_size(search, operand_of(&search, product, i), b));
  }
  return best;
}

// Term by term, against a sum of two sizes.
static int excess_of_sum(Search search, Term a, Term b) {
  Op op = value_of_term(&search, a)->op;
  bool is_fused = op == OP_FMA || op == OP_FMULADD;
  int best = NOT_PROVED;
  for (uint32_t i = 0; i < 2 && best == NOT_PROVED && (is_fused || op == OP_FADD || op == OP_FSUB); i++) {
    Term own = operand_of(&search, b, i);
    int first =
        is_fused ? excess_of_product(search, a, own) : excess_in_size(search, operand_of(&search, a, 0), own);
    if (first < NOT_PROVED)
      best = MAX(first, excess_in_size(search, operand_of(&search, a, is_fused ? 2 : 1),
                                       operand_of(&search, b, !i)));
  }
  return best;
}

// Whether both operands of one difference lie between those of another.
static bool is_within_spread(Search search, Term a, Term b) {
  Term high = operand_of(&search, b, 0), low = operand_of(&search, b, 1);
  for (uint32_t i = 0; i < 2; i++)
    if (!at_most(search, operand_of(&search, a, i), high) || !at_most(search, low, operand_of(&search, a, i)))
      return false;
  return true;
}

static bool has_operands_of_size(const Search *search, Term term) {
  return is_not_negative(operand_of(search, term, 0)) && is_not_negative(operand_of(search, term, 1));
}

static int excess_by_operation(Search search, Term a, Term b) {
  Op own = is_plain_fp(&search, a) ? value_of_term(&search, a)->op : OP_OTHER,
     other = is_plain_fp(&search, b) ? value_of_term(&search, b)->op : OP_OTHER;
  int best = own == OP_FSUB && other == OP_FSUB && is_within_spread(search, a, b) ? 0 : NOT_PROVED;
  if (best == NOT_PROVED && other == OP_FADD && has_operands_of_size(&search, b)) {
    best = own == OP_OTHER ? NOT_PROVED : excess_of_sum(search, a, b);
    for (uint32_t i = 0; i < 2 && best == NOT_PROVED; i++)
      best = excess_in_size(search, a, operand_of(&search, b, i));
  }
  if (best == NOT_PROVED && own == OP_FSUB && has_operands_of_size(&search, a)) {
    best = excess_in_size(search, operand_of(&search, a, 0), b);
    best = best == NOT_PROVED ? best : MAX(best, excess_in_size(search, operand_of(&search, a, 1), b));
  }
  return best == NOT_PROVED && own == OP_FMUL ? excess_of_product(search, a, b) : best;
}

static int excess_by_extremes(Search search, Term a, Term b) {
  int best = NOT_PROVED;
  for (int side = 1; side >= 0 && best == NOT_PROVED; side--) {
    Extreme extreme = extreme_of(&search, side ? b : a);
    bool are_sizes = extreme.count;
    for (uint32_t i = 0; i < extreme.count; i++)
      are_sizes &= is_not_negative(extreme.operands[i]);
    best = are_sizes ? prove_of_extreme(search, excess_in_size, &extreme, side ? a : b, side) : best;
  }
  return best;
}

// As after `fabs(a) < fabs(b)`, or `fabs(a) < b`.
static bool holds_by_compares(Search search, Term a, Term b) {
  for (const Premise *premise = search.premises; premise; premise = premise->next)
    for (uint32_t i = 0; i < 2 && premise->condition.id != NONE; i++) {
      if (value_of_term(&search, premise->condition)->op != OP_FCMP)
        break;
      Term size = operand_of(&search, premise->condition, i), bound;
      if (!is_not_negative(size) || !is_same_term(without_sign(&search, size), a))
        continue;
      unsigned outcomes = outcomes_given(&search, premise, size, &bound);
      Search rest = search;
      rest.depth += 2;
      if (!(outcomes & CMP_GREATER) && (!(outcomes & CMP_UNORDERED) || is_number(&search, bound)) &&
          !excess_in_size(rest, bound, b))
        return true;
    }
  return false;
}

int excess_in_size(Search search, Term a, Term b) {
  if (!descend(&search, &a, &b))
    return NOT_PROVED;
  Term bare_a = without_sign(&search, a), bare_b = without_sign(&search, b);
  if (is_same_term(bare_a, bare_b) || !fp_has(&a.fact->fp, FC_SIZED | FC_INF) ||
      is_component(search, bare_a, b) || holds_by_compares(search, bare_a, b))
    return 0;
  int best = excess_by_extremes(search, bare_a, bare_b);
  best = best == NOT_PROVED ? excess_by_operation(search, bare_a, bare_b) : best;
  best = best == NOT_PROVED ? prove_of_choices(search, excess_in_size, bare_a, bare_b) : best;
  if (best && is_not_negative(a) && at_most(search, a, b))
    return 0;
  return best > MAX_EXCESS || (best && fp_has(&a.fact->fp, FC_INF)) ? NOT_PROVED : best;
}
