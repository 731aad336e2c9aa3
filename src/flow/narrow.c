// Carries a condition back to the values that it tests, and then forwards again to those that follow from
// them.
#include "flow/order/order.h"

// Each bounds a recursion, and the work for one condition.
enum { NARROWING_STEPS = 24, QUICK_RECONSIDER_DEPTH = 2, DEEP_RECONSIDER_DEPTH = 3 };

static bool narrow(Flow *flow, ValueId id, const ValueFact *narrowed);

// Returns whether it changed anything.
static bool store_narrowed(Flow *flow, ValueId id, const ValueFact *narrowed) {
  if (narrowed == flow->facts[id])
    return false;
  PUSH(flow->arena, &flow->undo, (Refinement){id, flow->facts[id]});
  flow->facts[id] = narrowed;
  flow->narrowed_in[id] = flow->narrowing;
  return true;
}

static const ValueFact *narrowed_to(Flow *flow, ValueId id, const ValueFact *bound) {
  return value_narrowed(flow->pool, flow->facts[id], bound);
}

typedef struct {
  const ValueFact *condition;
  uintptr_t truth;
} Verdict;

static Reply answer_truth(FactPool *pool, Verdict key) {
  return (Reply){.value = value_within(pool, key.condition, &(Fact){.integer = int_constant(1, key.truth)})};
}

REMEMBERED(ask_truth, Verdict, answer_truth)

static const ValueFact *narrowed_to_truth(Flow *flow, ValueId id, bool truth) {
  return ask_truth(flow->pool, (Verdict){flow->facts[id], truth}).value;
}

void flow_refine(Flow *flow, const Refinement *refinement) {
  store_narrowed(flow, refinement->value, narrowed_to(flow, refinement->value, refinement->fact));
}

// If one arm cannot give the result, the other was chosen.
static bool narrow_select(Flow *flow, const IrValue *select, const ValueFact *result) {
  if (ir_operand(flow->function, select, 0)->type->lanes != select->type->lanes || (select->flags & FLAG_NSZ))
    return true;
  ValueId condition = select->operands[0];
  for (uint32_t arm = 1; arm <= 2; arm++) {
    ValueId other = select->operands[3 - arm];
    if (value_is_empty(narrowed_to(flow, select->operands[arm], result)))
      return narrow(flow, condition, narrowed_to_truth(flow, condition, arm == 2)) &&
             narrow(flow, other, narrowed_to(flow, other, result));
  }
  return true;
}

typedef struct {
  Step step;
  const ValueFact *result, *operands[3];
} OperandKey;

static Reply answer_operand(FactPool *pool, OperandKey key) {
  LaneStep lane = lane_step(key.step, key.result->type, key.operands);
  Fact bound;
  bool is_bound = bound_operand(&lane, &key.result->whole, &bound);
  return (Reply){.value = is_bound ? value_within(pool, key.operands[key.step.asked_operand], &bound) : NULL};
}

REMEMBERED(ask_operand, OperandKey, answer_operand)

// NULL if the result says nothing of the operand.
static const ValueFact *narrowed_operand(Flow *flow, const IrValue *value, const ValueFact *result,
                                         uint32_t index) {
  OperandKey key = {.step = step_of(flow->function, value), .result = result};
  key.step.asked_operand = index & 3;
  flow_three_operands(flow, value, key.operands);
  return ask_operand(flow->pool, key).value;
}

static bool narrow_operands(Flow *flow, const IrValue *value, const ValueFact *result) {
  if (value->op == OP_SELECT)
    return narrow_select(flow, value, result);
  for (uint32_t i = 0; i < value->operand_count; i++) {
    if (ir_operand(flow->function, value, i)->op == OP_CONSTANT)
      continue;
    const ValueFact *narrowed = narrowed_operand(flow, value, result, i);
    if (narrowed && !narrow(flow, value->operands[i], narrowed))
      return false;
  }
  return true;
}

static bool narrow(Flow *flow, ValueId id, const ValueFact *narrowed) {
  // Another use of an undef need not agree with the one that was tested.
  if ((narrowed->whole.taint & MAY_BE_UNDEF) || !type_is_number(narrowed->type) || !flow->narrowing_budget)
    return true;
  flow->narrowing_budget--;
  flow->steps++;
  bool changed = store_narrowed(flow, id, narrowed);
  if (value_is_empty(narrowed))
    return false;
  const IrValue *value = ir_value(flow->function, id);
  return !changed || !ir_is_lanewise(flow->function, value) || narrow_operands(flow, value, narrowed);
}

static bool start_narrowing(Flow *flow, ValueId id, const ValueFact *narrowed) {
  flow->narrowing++;
  flow->narrowing_budget = NARROWING_STEPS;
  return narrow(flow, id, narrowed);
}

bool flow_assume(Flow *flow, ValueId id, const Fact *bound) {
  return start_narrowing(flow, id, value_within(flow->pool, flow->facts[id], bound));
}

bool flow_assume_truth(Flow *flow, ValueId condition, bool truth) {
  return start_narrowing(flow, condition, narrowed_to_truth(flow, condition, truth));
}

// Returns whether the value is narrower than before the last assumption.
static bool reconsider(Flow *flow, ValueId id, int depth) {
  const IrValue *value = ir_value(flow->function, id);
  if (flow->narrowed_in[id] == flow->narrowing)
    return true;
  if (!depth || value->block == NONE || !ir_is_lanewise(flow->function, value))
    return false;
  bool has_news = flow->world->is_deep && flow_has_new_relation(flow, value);
  for (uint32_t i = 0; i < value->operand_count; i++)
    has_news |= reconsider(flow, value->operands[i], depth - 1);
  if (!has_news || (flow_fact(flow, id)->taint & MAY_BE_UNDEF))
    return false;
  return store_narrowed(flow, id, narrowed_to(flow, id, flow_evaluate(flow, value, &(uint8_t){0})));
}

const ValueFact *flow_reconsider(Flow *flow, ValueId id) {
  flow->is_tentative = true;
  reconsider(flow, id, flow->world->is_deep ? DEEP_RECONSIDER_DEPTH : QUICK_RECONSIDER_DEPTH);
  flow->is_tentative = false;
  return flow->facts[id];
}
