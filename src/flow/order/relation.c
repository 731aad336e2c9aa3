// What is known of an instruction's first two operands beside their facts.
#include "flow/order/search.h"

enum { MAX_PREMISES = 8, MAX_REFINEMENTS_SEEN = 64, MAX_LANES_RELATED = 4 };

// The compares that the latest branches, assumptions and selects have settled.
static const Premise *known_premises(const Flow *flow, Premise premises[MAX_PREMISES]) {
  uint32_t count = 0, first = flow->undo.count - MIN(flow->undo.count, MAX_REFINEMENTS_SEEN);
  for (uint32_t i = flow->undo.count; i > first && count < MAX_PREMISES; i--) {
    ValueId id = flow->undo.data[i - 1].value;
    const IrValue *compare = ir_value(flow->function, id);
    const IntSet *truths = &flow_fact(flow, id)->integer;
    if (op_family(compare->op) != FAMILY_COMPARE || int_may_be(truths, true) == int_may_be(truths, false))
      continue;
    premises[count] = (Premise){{id, compare->type->lanes ? NONE : 0, NULL},
                                int_may_be(truths, true),
                                NONE,
                                NONE,
                                count ? &premises[count - 1] : NULL};
    count++;
  }
  return count ? &premises[count - 1] : NULL;
}

static bool holds(Search search, Proof *proof, Term a, Term b) { return !prove(search, proof, a, b); }

// By a compare of the two, or of values that lie between them.
static bool are_known_to_differ(Search search, Term a, Term b) {
  for (const Premise *premise = search.premises; premise; premise = premise->next) {
    Term low, high;
    if (!(outcomes_given(&search, premise, a, &high) & CMP_EQUAL) && is_same_term(high, b))
      return true;
    for (uint32_t i = 0; i < 2 && value_of_term(&search, premise->condition)->op == OP_FCMP; i++) {
      unsigned outcomes =
          outcomes_given(&search, premise, low = operand_of(&search, premise->condition, i), &high);
      if (outcomes != CMP_LESS &&
          !(outcomes == (CMP_LESS | CMP_UNORDERED) && is_number(&search, low) && is_number(&search, high)))
        continue;
      if ((is_same_term(high, a) || is_same_term(low, b)) && holds(search, excess_in_value, high, a) &&
          holds(search, excess_in_value, b, low))
        return true;
      if ((is_same_term(high, b) || is_same_term(low, a)) && holds(search, excess_in_value, high, b) &&
          holds(search, excess_in_value, a, low))
        return true;
    }
  }
  return false;
}

static bool is_rounding_of(const Search *search, Term whole, Term number) {
  Op op = value_of_term(search, whole)->op;
  bool rounds = op == OP_FLOOR || op == OP_CEIL || op == OP_FTRUNC || op == OP_ROUND || op == OP_ROUNDEVEN ||
                op == OP_RINT;
  return rounds && is_same_term(operand_of(search, whole, 0), number) && is_plain_fp(search, whole);
}

// Against a constant, a value's own fact says all that there is. What a search finds before the splitting is
// kept through it anyway.
static bool may_have_relation(const Flow *flow, const IrValue *value) {
  const IrFunction *function = flow->function;
  return value->dialect == DIALECT_INSTRUCTION &&
         (value->op == OP_FSUB || value->op == OP_FDIV || value->op == OP_FCMP) && flow_may_relate(flow) &&
         (!flow->is_active || flow->supposed_choice != NONE) && value->operands[0] != value->operands[1] &&
         ir_operand(function, value, 0)->op != OP_CONSTANT &&
         ir_operand(function, value, 1)->op != OP_CONSTANT && is_steady(flow, value->operands[0]) &&
         is_steady(flow, value->operands[1]);
}

static bool is_product(Op op) { return op == OP_FMUL || op == OP_FMA || op == OP_FMULADD; }

bool flow_relates_lanes_apart(const Flow *flow, const IrValue *value) {
  if (value->type->lanes > MAX_LANES_RELATED || value->type->is_scalable || flow->narrows_by_lane ||
      !(is_product(value->op) ? flow_may_relate(flow) : may_have_relation(flow, value)))
    return false;
  return op_family(ir_operand(flow->function, value, 0)->op) == FAMILY_PARTS ||
         op_family(ir_operand(flow->function, value, 1)->op) == FAMILY_PARTS;
}

static int prove_in_any_way(Search search, Proof *proof, Term a, Term b) {
  int excess = prove(search, proof, a, b);
  return excess && is_bounded_by_sweep(search, proof, a, b) ? 0 : excess;
}

unsigned flow_relation_in_lane(Flow *flow, const IrValue *value, uint32_t lane) {
  bool may_be_square = lane != NONE && is_product(value->op);
  if (!may_be_square && !may_have_relation(flow, value))
    return 0;
  Premise premises[MAX_PREMISES];
  Search search = search_at(flow, value);
  search.premises = may_be_square ? NULL : known_premises(flow, premises);
  Term a = term_of(&search, value->operands[0], lane), b = term_of(&search, value->operands[1], lane);
  if (may_be_square)
    return is_same_term(a, b) && flow->supposed_choice == NONE && !(a.fact->taint & MAY_BE_UNDEF) ? IS_SQUARE
                                                                                                  : 0;
  if (value->op == OP_FDIV) {
    int excess = prove_in_any_way(search, excess_in_size, a, b);
    return (excess == NOT_PROVED ? 0 : NOT_LARGER | (unsigned)excess << DOUBLINGS_SHIFT) |
           (holds(search, excess_in_size, b, a) ? NOT_SMALLER : 0);
  }
  return (prove_in_any_way(search, excess_in_value, a, b) ? 0 : NOT_ABOVE) |
         (prove_in_any_way(search, excess_in_value, b, a) ? 0 : NOT_BELOW) |
         (are_known_to_differ(search, a, b) ? NOT_EQUAL : 0) |
         (is_rounding_of(&search, a, b) || is_rounding_of(&search, b, a) ? WITHIN_ONE : 0);
}

unsigned flow_relation(Flow *flow, const IrValue *value) { return flow_relation_in_lane(flow, value, NONE); }

bool flow_has_new_relation(Flow *flow, const IrValue *value) {
  Premise premises[MAX_PREMISES];
  const Premise *premise = may_have_relation(flow, value) ? known_premises(flow, premises) : NULL;
  for (; premise; premise = premise->next) {
    const ValueId *compared = ir_value(flow->function, premise->condition.id)->operands;
    for (int i = 0; i < 2 && flow->narrowed_in[premise->condition.id] == flow->narrowing; i++) {
      const IrValue *side = ir_value(flow->function, compared[i]);
      if ((side->op == OP_FABS ? side->operands[0] : compared[i]) == value->operands[0] ||
          compared[i] == value->operands[0])
        return true;
    }
  }
  return false;
}
