// Bounds a sum such as softmax's from below. Its terms are a function of each element less their maximum.
// That maximum is one of the elements, so one term is the function of zero, and no other term takes away from
// it.
#include "flow/order/search.h"

enum { MAX_GATHERED = 96, MAX_TERM_DEPTH = 3 };

typedef struct {
  ValueId data[MAX_GATHERED];
  uint32_t count;
} Values;

typedef struct {
  Search search;
  uint32_t region;
  ValueId peak;   // NONE until a term is found
  IndexVec loads; // of the terms
  bool may_exceed_peak;
  double least_element, floor;
} Sum;

static bool add_new(Values *values, ValueId id) {
  for (uint32_t i = 0; i < values->count; i++)
    if (values->data[i] == id)
      return true;
  if (values->count < MAX_GATHERED)
    values->data[values->count++] = id;
  return values->data[values->count - 1] == id;
}

// The operands that a value is made of, or none if it is a leaf.
static IndexVec parts_of(const Search *search, const IrValue *value, bool is_sum) {
  const IrFunction *function = search->flow->function;
  IndexVec all = {value->operands, value->operand_count, 0};
  Op op = op_family(value->op) == FAMILY_REDUCTION && !op_has(value->op, IS_UNORDERED)
              ? operations[value->op].parts[0]
              : value->op;
  const IrLoop *loop = op == OP_PHI ? ir_loop_headed_by(function, value->block) : NULL;
  if (loop && !can_pass_loop(search, loop))
    return (IndexVec){0};
  if (op == OP_SELECT)
    return (IndexVec){value->operands + 1, 2, 0};
  if (op == OP_PHI || (is_sum ? op == OP_FADD : op_has(op, CHOOSES) && flow_is_plain(search->flow, value)))
    return all;
  return (IndexVec){value->operands,
                    is_sum                                        ? 0
                    : op == OP_SHUFFLE || op == OP_INSERT_ELEMENT ? 2
                                                                  : op == OP_EXTRACT_ELEMENT,
                    0};
}

// False if there are too many.
static bool gather_leaves(const Search *search, ValueId root, bool is_sum, Values *leaves) {
  Values seen = {{root}, 1};
  for (uint32_t next = 0; next < seen.count; next++) {
    IndexVec parts = parts_of(search, ir_value(search->flow->function, seen.data[next]), is_sum);
    if (!parts.count)
      add_new(leaves, seen.data[next]);
    EACH(part, &parts) {
      if (!add_new(&seen, *part))
        return false;
    }
  }
  search->flow->steps += seen.count / 4;
  return true;
}

// An element less something, in the term's own block; NONE if there is none.
static ValueId find_difference(const IrFunction *function, ValueId id, BlockId block, int depth) {
  const IrValue *value = ir_value(function, id);
  if (value->block != block || !op_computes_fp(value->op) || depth > MAX_TERM_DEPTH)
    return NONE;
  const IrValue *first = ir_operand(function, value, 0);
  if (value->op == OP_FSUB && first->op == OP_LOAD && first->block == block)
    return id;
  ValueId found = NONE;
  for (uint32_t i = 0; i < value->operand_count && found == NONE; i++)
    found = find_difference(function, value->operands[i], block, depth + 1);
  return found;
}

// 0 unless the term is then a positive number.
static double least_at_zero(Flow *flow, ValueId term, ValueId difference) {
  uint32_t mark = flow->undo.count;
  Fact zero = {.fp = fp_of_classes(format_of(ir_value(flow->function, difference)->type), FC_ZERO)};
  const FpSet *set = flow_assume(flow, difference, &zero) ? &flow_reconsider(flow, term)->whole.fp : &zero.fp;
  double least = set->classes && !fp_has(set, FC_NAN) ? MAX(fp_least(set), 0) : 0;
  flow_undo(flow, mark);
  return least;
}

static void consider_term(Sum *sum, Term total, ValueId id) {
  Flow *flow = sum->search.flow;
  const IrValue *term = ir_value(flow->function, id);
  ValueId found =
      term->block == NONE || term->type->lanes ? NONE : find_difference(flow->function, id, term->block, 0);
  if (found == NONE || !flow_is_plain(flow, ir_value(flow->function, found)))
    return;
  const ValueId *operands = ir_value(flow->function, found)->operands;
  const FpSet *element = &flow_fact(flow, operands[0])->fp;
  BlockId peak_block = ir_value(flow->function, operands[1])->block;
  if ((sum->peak != NONE && sum->peak != operands[1]) || fp_has(element, FC_NAN | FC_INF) ||
      peak_block == NONE || !can_be_asked_about(&sum->search, id, &sum->region) ||
      ir_block(flow->function, peak_block)->position >=
          ir_start_within(flow->function, term->block, sum->region) +
              (ir_block(flow->function, term->block)->loop == sum->region))
    return;
  double least = least_at_zero(flow, id, found);
  if (least == 0 ||
      !bounds_each_time(sum->search, excess_in_value, term_of(&sum->search, id, 0), total, id, sum->region))
    return;
  sum->peak = operands[1];
  sum->loads.data[sum->loads.count++] = operands[0];
  sum->may_exceed_peak |= fp_has(&flow_fact(flow, found)->fp, FC_POSITIVE & ~FC_ZERO);
  sum->least_element = MIN(sum->least_element, fp_least(element));
  sum->floor = MIN(sum->floor, least);
}

// A maximum that is still what it started as, and that no element is below or above, equals them all.
static bool peak_is_an_element(Sum *sum) {
  Flow *flow = sum->search.flow;
  Values leaves = {.count = 0}, loads = {.count = 0};
  if (fp_has(&flow_fact(flow, sum->peak)->fp, FC_NAN) ||
      !gather_leaves(&sum->search, sum->peak, false, &leaves))
    return false;
  for (uint32_t i = 0; i < leaves.count; i++) {
    const FpSet *set = &flow_fact(flow, leaves.data[i])->fp;
    if (ir_value(flow->function, leaves.data[i])->op == OP_LOAD &&
        can_be_asked_about(&sum->search, leaves.data[i], &sum->region))
      add_new(&loads, leaves.data[i]);
    else if (fp_has(set, FC_NUMBER) && (sum->may_exceed_peak || fp_greatest(set) > sum->least_element))
      return false;
  }
  IndexVec earlier = {loads.data, loads.count, 0};
  uint64_t question = sweep_question(sum->search.place, earlier) * 31 + sweep_question(sum->peak, sum->loads);
  if (map_get(&flow->sweep_answers, question) != NONE)
    return map_get(&flow->sweep_answers, question);
  bool holds = sweeps_repeat(flow_sweeps(flow, sum->region, sum->search.place), sum->region,
                             sum->search.place, earlier, sum->loads);
  EACH(load, &sum->loads)
    holds = holds && is_unwritten_since(flow, sum->region, *load, earlier);
  map_put(flow->arena, &flow->sweep_answers, question, holds);
  return holds;
}

// NONE unless zero is a pole of the operation.
static uint32_t operand_with_pole(Op op) {
  return op == OP_FDIV                                                            ? 1
         : op == OP_LOG || op == OP_LOG2 || op == OP_LOG10 || op == OP_RECIPROCAL ? 0
                                                                                  : NONE;
}

double flow_floor_of_sum(Flow *flow, const IrValue *value) {
  uint32_t index = operand_with_pole(value->op);
  if (index == NONE || !flow->function->loops.count || !flow_may_relate(flow) || flow->is_active ||
      flow->is_tentative || fp_has(&flow_operand(flow, value, index)->fp, FC_NEGATIVE & ~FC_ZERO))
    return 0;
  ValueId loads[MAX_GATHERED];
  Sum sum = {search_at(flow, value), UNSET_REGION, NONE, {loads, 0, MAX_GATHERED}, false, INFINITY, INFINITY};
  uint32_t mark = flow->undo.count;
  forget_last_iterations(&sum.search);
  Term total = term_of(&sum.search, value->operands[index], NONE);
  Values terms = {.count = 0};
  if (!value_of_term(&sum.search, total)->type->lanes && gather_leaves(&sum.search, total.id, true, &terms))
    for (uint32_t i = 0; i < terms.count; i++)
      consider_term(&sum, total, terms.data[i]);
  bool holds = sum.loads.count && isfinite(sum.floor) && peak_is_an_element(&sum);
  flow_undo(flow, mark);
  return holds ? sum.floor : 0;
}

void flow_raise_sum(Flow *flow, const IrValue *value, const ValueFact *operands[3]) {
  double least = flow_floor_of_sum(flow, value);
  if (least == 0)
    return;
  const FpFormat *format = format_of(value->type);
  Fact bound = {.fp = fp_of_classes(format, FC_NAN | (FC_POSITIVE & ~FC_ZERO))};
  bound.fp.side[0].low = least;
  fp_tidy(&bound.fp, format);
  for (uint32_t i = operand_with_pole(value->op); i < 3; i++)
    operands[i] = value_meet(flow->pool, operands[i], value_of(flow->pool, value->type, &bound));
}
