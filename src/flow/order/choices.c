// Order through what a minimum, a maximum, a select or a phi chooses.
#include "flow/order/search.h"

unsigned outcomes_given(const Search *search, const Premise *premise, Term term, Term *other) {
  unsigned all = CMP_ORDERED | CMP_UNORDERED;
  const IrValue *compare = premise->condition.id == NONE ? NULL : value_of_term(search, premise->condition);
  if (!compare || op_family(compare->op) != FAMILY_COMPARE)
    return all;
  unsigned outcomes = (compare->predicate ^ (premise->truth ? 0 : all)) & all;
  Term sides[] = {operand_of(search, premise->condition, 0), operand_of(search, premise->condition, 1)};
  bool is_first = is_same_term(sides[0], term), is_equality = predicate_is_equality(outcomes);
  *other = sides[is_first];
  if (!is_same_term(sides[!is_first], term) || !is_steady(search->flow, other->id) ||
      (compare->op == OP_ICMP && !is_equality && !(compare->predicate & CMP_SIGNED) == search->is_signed))
    return all;
  return is_first ? outcomes : predicate_swapped(outcomes);
}

// The condition is that of the nearest branch above the edge, if there is one.
static Premise premise_of_edge(const Search *search, BlockId from, BlockId to) {
  const IrFunction *function = search->flow->function;
  Premise premise = {.condition = {.id = NONE}, .from = from, .to = to, .next = search->premises};
  const IrBlock *block = ir_block(function, from);
  if (block->successors.count == 1 && block->predecessors.count == 1) {
    to = from;
    block = ir_block(function, from = block->predecessors.data[0]);
  }
  const IrValue *branch = ir_terminator(function, from);
  if (branch->op == OP_BRANCH && branch->operand_count &&
      block->successors.data[0] != block->successors.data[1]) {
    premise.condition = (Term){.id = branch->operands[0]};
    premise.truth = block->successors.data[0] == to;
  }
  return premise;
}

static Premise premise_of_arm(const Search *search, Term choice, uint32_t index) {
  const IrValue *value = value_of_term(search, choice);
  if (value->op == OP_PHI)
    return premise_of_edge(search, value->incoming[index], value->block);
  const ValueFact *condition = search->flow->facts[value->operands[0]];
  bool is_known = condition && !(condition->whole.taint & MAY_BE_UNDEF);
  uint32_t lane = ir_operand(search->flow->function, value, 0)->type->lanes ? choice.lane : 0;
  return (Premise){
      {is_known ? value->operands[0] : NONE, lane, NULL}, index == 1, NONE, NONE, search->premises};
}

static const IrLoop *loop_headed_by(const Search *search, Term term) {
  const IrValue *phi = value_of_term(search, term);
  return phi->op == OP_PHI ? ir_loop_headed_by(search->flow->function, phi->block) : NULL;
}

// A choice between two numbers that is made by comparing them.
static Extreme extreme_by_compare(const Search *search, Term term) {
  const IrValue *value = value_of_term(search, term);
  uint32_t first = value->op == OP_SELECT;
  Extreme extreme;
  extreme.count = 0;
  if ((!first && (value->op != OP_PHI || loop_headed_by(search, term))) || value->operand_count != first + 2)
    return extreme;
  unsigned outcomes = 0;
  for (uint32_t i = 0; i < 2; i++)
    extreme.operands[i] = operand_of(search, term, first + i);
  for (uint32_t i = 0; i < 2; i++) {
    Premise premise = premise_of_arm(search, term, first + i);
    Term other = {.id = NONE};
    outcomes |= outcomes_given(search, &premise, extreme.operands[i], &other);
    if (!is_same_term(other, extreme.operands[!i]) || !is_number(search, other))
      return extreme;
  }
  extreme.count = (outcomes & CMP_LESS) && (outcomes & CMP_GREATER) ? 0 : 2;
  extreme.is_maximum = outcomes & CMP_GREATER;
  extreme.passes_nans = false;
  return extreme;
}

Extreme extreme_of(const Search *search, Term term) {
  const IrValue *value = value_of_term(search, term);
  bool is_reduction = op_family(value->op) == FAMILY_REDUCTION && !op_has(value->op, IS_UNORDERED);
  Op op = is_reduction ? operations[value->op].parts[0] : value->op;
  // A signalling NaN may make a quiet one of itself and another lane, which a later step then passes over.
  bool may_lose_lane = is_reduction && operations[op].nan_policy == NANS_QUIET_IGNORED &&
                       fp_has(&flow_fact(search->flow, value->operands[0])->fp, FC_SNAN);
  if (!op_has(op, CHOOSES) || !flow_is_plain(search->flow, value) || may_lose_lane ||
      (is_reduction && search->flow->narrows_by_lane))
    return extreme_by_compare(search, term);
  Extreme extreme;
  extreme.count = is_reduction ? part_count(ir_operand(search->flow->function, value, 0)->type) : 2;
  extreme.is_maximum = op_has(op, IS_MAXIMUM);
  extreme.passes_nans = operations[op].nan_policy == NANS_PASSED;
  for (uint32_t i = 0; i < extreme.count; i++)
    extreme.operands[i] = is_reduction ? term_of(search, value->operands[0], i) : operand_of(search, term, i);
  return extreme;
}

// An extreme is one of its operands, and is beyond each that is a number.
int prove_of_extreme(Search search, Proof *proof, const Extreme *extreme, Term other, int side) {
  bool one_suffices = extreme->is_maximum == side;
  int best = NOT_PROVED, worst = 0;
  for (uint32_t i = 0; i < extreme->count; i++)
    if (one_suffices && is_same_term(extreme->operands[i], other))
      return 0;
  for (uint32_t i = 0; i < extreme->count && best && (one_suffices || worst < NOT_PROVED); i++) {
    Term operand = extreme->operands[i];
    int excess = side ? proof(search, other, operand) : proof(search, operand, other);
    worst = MAX(worst, excess);
    if (one_suffices && (extreme->passes_nans || is_number(&search, operand)))
      best = MIN(best, excess);
  }
  return best ? MIN(best, worst) : 0;
}

static int prove_in_each_arm(Search search, Proof *proof, Term pair[2], int side) {
  const IrValue *choice = value_of_term(&search, pair[side]);
  if ((choice->op != OP_PHI && choice->op != OP_SELECT && choice->op != OP_ANY_ELEMENT) ||
      loop_headed_by(&search, pair[side]))
    return NOT_PROVED;
  int worst = 0;
  for (uint32_t i = choice->op == OP_SELECT; i < choice->operand_count && worst < NOT_PROVED; i++) {
    Search arm = search;
    Premise premise;
    if (choice->op == OP_PHI && !search.flow->is_active &&
        value_is_empty(search.flow->inputs[pair[side].id][i]))
      continue;
    if (choice->op != OP_ANY_ELEMENT) {
      premise = premise_of_arm(&search, pair[side], i);
      arm.premises = &premise;
    }
    Term chosen = operand_of(&arm, pair[side], i);
    worst = MAX(worst, side ? proof(arm, pair[0], chosen) : proof(arm, chosen, pair[1]));
  }
  return worst;
}

bool can_pass_loop(const Search *search, const IrLoop *loop) {
  const Flow *flow = search->flow;
  return !flow->is_active && !flow->narrows_by_lane &&
         loop->last_position <
             ir_block(flow->function, ir_value(flow->function, search->place)->block)->position;
}

void forget_last_iterations(Search *search) {
  Flow *flow = search->flow;
  const IrFunction *function = flow->function;
  search->premises = NULL;
  flow->steps += flow->undo.count / 8;
  for (uint32_t i = flow->undo.count; i-- > 0;) {
    Refinement earlier = flow->undo.data[i];
    BlockId block = ir_value(function, earlier.value)->block;
    uint32_t loop = block == NONE ? NONE : ir_block(function, block)->loop;
    if (loop == NONE || !can_pass_loop(search, &function->loops.data[loop]))
      continue;
    PUSH(flow->arena, &flow->undo, (Refinement){earlier.value, flow->facts[earlier.value]});
    flow->facts[earlier.value] = earlier.fact;
  }
}

static bool comes_before(const Search *search, Term term, const IrLoop *loop) {
  BlockId block = value_of_term(search, term)->block;
  return block == NONE || ir_block(search->flow->function, block)->position < loop->first_position;
}

// Over the edges that enter the loop, or those that go round it.
static int prove_on_edges(Search search, Proof *proof, const IrLoop *loop, Term pair[2], bool from_inside) {
  int worst = 0;
  EACH(from, &ir_block(search.flow->function, loop->header)->predecessors) {
    if (worst == NOT_PROVED || ir_loop_contains(search.flow->function, loop, *from) != from_inside)
      continue;
    Term brought[] = {pair[0], pair[1]};
    for (int side = 0; side < 2; side++) {
      const IrValue *phi = value_of_term(&search, pair[side]);
      for (uint32_t i = 0; phi->block == loop->header && i < phi->operand_count; i++)
        brought[side] = phi->incoming[i] == *from ? operand_of(&search, pair[side], i) : brought[side];
    }
    worst = MAX(worst, proof(search, brought[0], brought[1]));
  }
  return worst;
}

// Each of the two is a phi of the loop's header, or does not change in the loop.
static int prove_by_induction(Search search, Proof *proof, Term pair[2], int side) {
  const IrLoop *loop = loop_headed_by(&search, pair[side]);
  for (const Hypothesis *known = search.hypotheses; loop && known; known = known->next)
    if (known->proof == proof && is_same_term(known->a, pair[0]) && is_same_term(known->b, pair[1]))
      return known->excess;
  if (!loop || !can_pass_loop(&search, loop) || search.element.id != NONE || !search.budget->inductions ||
      (loop_headed_by(&search, pair[!side]) != loop && !comes_before(&search, pair[!side], loop)))
    return NOT_PROVED;
  for (const Hypothesis *known = search.hypotheses; known; known = known->next)
    if (loop_headed_by(&search, known->a) == loop || loop_headed_by(&search, known->b) == loop)
      return NOT_PROVED;
  uint32_t mark = search.flow->undo.count;
  forget_last_iterations(&search);
  search.depth = 0;
  search.budget->inductions--;
  search.budget->steps += STEPS_OF_INDUCTION;
  Hypothesis hypothesis = {proof, pair[0], pair[1], prove_on_edges(search, proof, loop, pair, false),
                           search.hypotheses};
  search.hypotheses = &hypothesis;
  int excess = NOT_PROVED;
  for (int round = 0; round < 2 && hypothesis.excess < NOT_PROVED && excess == NOT_PROVED; round++) {
    int after = prove_on_edges(search, proof, loop, pair, true);
    excess = after <= hypothesis.excess ? hypothesis.excess : NOT_PROVED;
    hypothesis.excess = after;
  }
  flow_undo(search.flow, mark);
  return excess;
}

// The later of the two is taken apart first, since the other may be part of it.
int prove_of_choices(Search search, Proof *proof, Term a, Term b) {
  Term pair[] = {a, b};
  const IrFunction *function = search.flow->function;
  BlockId blocks[] = {value_of_term(&search, a)->block, value_of_term(&search, b)->block};
  int side = blocks[0] == NONE || (blocks[1] != NONE && ir_block(function, blocks[0])->position <=
                                                            ir_block(function, blocks[1])->position);
  int best = NOT_PROVED;
  for (int i = 0; i < 2 && best == NOT_PROVED; i++, side = !side)
    best = MIN(prove_in_each_arm(search, proof, pair, side), prove_by_induction(search, proof, pair, side));
  return best;
}
