// The fact of one instruction, from the facts of its operands.
#include "flow/order/order.h"

typedef struct {
  Step step;
  const IrType *type;
  const ValueFact *operands[3];
} LaneKey;

static Reply answer_lane(FactPool *pool, LaneKey key) {
  LaneStep lane = lane_step(key.step, key.type, key.operands);
  Fact result;
  uint8_t notes = evaluate_lane(&lane, &result);
  return (Reply){.value = value_of(pool, key.type, &result), .notes = notes};
}

REMEMBERED(ask_lane, LaneKey, answer_lane)

static inline LaneKey key_for(Flow *flow, const IrValue *value) {
  LaneKey key = {.step = step_of(flow->function, value), .type = value->type->scalar};
  flow_three_operands(flow, value, key.operands);
  return key;
}

static const ValueFact *evaluate_each_lane(Flow *flow, const IrValue *value, LaneKey whole, bool relates,
                                           uint8_t *notes) {
  const ValueFact *lanes[MAX_PARTS];
  LaneKey key = whole;
  for (uint32_t lane = 0; lane < value->type->lanes; lane++) {
    key.operands[0] = value_part(flow->pool, whole.operands[0], lane);
    key.operands[1] = value_part(flow->pool, whole.operands[1], lane);
    key.operands[2] = value_part(flow->pool, whole.operands[2], lane);
    key.step.relation = relates ? (uint16_t)flow_relation_in_lane(flow, value, lane) : whole.step.relation;
    Reply reply = ask_lane(flow->pool, key);
    lanes[lane] = reply.value;
    *notes |= reply.notes;
  }
  flow->steps += value->type->lanes;
  return value_of_parts(flow->pool, value->type, lanes, value->type->lanes);
}

static const ValueFact *evaluate_lanewise(Flow *flow, const IrValue *value, uint8_t *notes) {
  LaneKey key = key_for(flow, value);
  bool may_split = value->type->lanes && !flow->is_tentative, relates_lanes = false;
  if (flow->world->is_deep) {
    relates_lanes = may_split && flow_relates_lanes_apart(flow, value);
    key.step.relation = relates_lanes ? 0 : (uint16_t)flow_relation(flow, value);
    flow_raise_sum(flow, value, key.operands);
  }
  if (may_split &&
      (relates_lanes || key.operands[0]->parts || key.operands[1]->parts || key.operands[2]->parts))
    return evaluate_each_lane(flow, value, key, relates_lanes, notes);
  Reply reply = ask_lane(flow->pool, key);
  *notes |= reply.notes;
  return reply.value;
}

const ValueFact *flow_evaluate_whole(Flow *flow, const IrValue *value) {
  return ask_lane(flow->pool, key_for(flow, value)).value;
}

// What an arm can be when it is chosen, or NULL if it never is. For a vector this holds of the chosen lanes.
static const ValueFact *chosen_arm(Flow *flow, const IrValue *select, bool truth) {
  ValueId id = select->operands[truth ? 1 : 2];
  const IntSet *condition = &flow_operand(flow, select, 0)->integer;
  if (!int_may_be(condition, truth))
    return NULL;
  if (flow->is_tentative || !int_may_be(condition, !truth) ||
      ir_value(flow->function, id)->op == OP_CONSTANT || !type_is_number(select->type))
    return flow->facts[id];
  uint32_t mark = flow->undo.count;
  bool was_by_lane = flow->narrows_by_lane;
  flow->narrows_by_lane |= ir_operand(flow->function, select, 0)->type->lanes != 0;
  const ValueFact *arm =
      flow_assume_truth(flow, select->operands[0], truth) ? flow_reconsider(flow, id) : NULL;
  flow->narrows_by_lane = was_by_lane;
  flow_undo(flow, mark);
  return arm;
}

typedef struct {
  const IrType *type;
  const ValueFact *test;
  const ValueFact *arms[2]; // NULL if never chosen
} Choice;

// Only the wholes are looked at.
static Reply answer_choice(FactPool *pool, Choice choice) {
  Fact chosen = fact_empty(choice.type);
  chosen.taint = choice.test->whole.taint;
  for (int truth = 0; truth < 2; truth++)
    if (choice.arms[truth] && int_may_be(&choice.test->whole.integer, truth))
      fact_join(&chosen, &choice.arms[truth]->whole, choice.type);
  return (Reply){.value = value_of(pool, choice.type, &chosen)};
}

REMEMBERED(ask_choice, Choice, answer_choice)

static const ValueFact *choose(FactPool *pool, const IrType *type, const ValueFact *test,
                               const ValueFact *const arms[2]) {
  return ask_choice(pool, (Choice){type, test, {arms[0], arms[1]}}).value;
}

static const ValueFact *evaluate_select(Flow *flow, const IrValue *select) {
  FactPool *pool = flow->pool;
  const IrType *type = select->type;
  const ValueFact *bounds[2], *parts[MAX_PARTS];
  for (int truth = 0; truth < 2; truth++)
    bounds[truth] = chosen_arm(flow, select, truth);
  const ValueFact *condition = flow->facts[select->operands[0]];
  const ValueFact *arms[] = {flow->facts[select->operands[2]], flow->facts[select->operands[1]]};
  if (flow->is_tentative || !(condition->parts || arms[0]->parts || arms[1]->parts))
    return choose(pool, type, condition, bounds);
  for (uint32_t i = 0; i < part_count(type); i++) {
    const ValueFact *chosen[2];
    for (int truth = 0; truth < 2; truth++) {
      chosen[truth] = bounds[truth] ? value_part(pool, arms[truth], i) : NULL;
      if (chosen[truth] && type->lanes)
        chosen[truth] = value_narrowed(pool, chosen[truth], bounds[truth]);
    }
    parts[i] = choose(pool, part_type(type, i), value_part(pool, condition, i), chosen);
  }
  return value_of_parts(pool, type, parts, part_count(type));
}

typedef struct {
  Limits limits;
  const ValueFact *value;
  uintptr_t flags;
} Finish;

static Reply answer_finish(FactPool *pool, Finish key);
REMEMBERED(ask_finish, Finish, answer_finish)

static Reply answer_finish(FactPool *pool, Finish key) {
  const ValueFact *value = key.value, *parts[MAX_PARTS];
  uint32_t count = value->parts ? value->part_count : part_count(value->type), flags = (uint32_t)key.flags;
  if (!count) {
    Fact whole = value->whole;
    if (type_is_fp(value->type) && fp_apply_flags(&whole.fp, format_of(value->type), flags))
      whole.taint |= MAY_BE_POISON;
    fact_apply_limits(&whole, value->type, &key.limits);
    whole.taint = flags & FLAG_NOUNDEF ? 0 : whole.taint;
    return (Reply){.value = value_with_whole(pool, value, &whole)};
  }
  for (uint32_t i = 0; i < count; i++) {
    key.value = value_part(pool, value, i);
    parts[i] = ask_finish(pool, key).value;
  }
  return (Reply){.value = value_of_parts(pool, value->type, parts, count)};
}

const ValueFact *flow_finish(Flow *flow, const IrValue *value, const ValueFact *fact) {
  const Limits *limits = &ir_promise(flow->function, value)->limits;
  uint32_t flags = effective_flags(flow->function, value) & (FLAG_NNAN | FLAG_NINF | FLAG_NSZ | FLAG_NOUNDEF);
  return has_limits(limits) || flags ? ask_finish(flow->pool, (Finish){*limits, fact, flags}).value : fact;
}

const ValueFact *flow_anything(Flow *flow, const IrType *type) {
  return value_with_any_leeway(flow->pool, value_any(flow->pool, type, MAY_BE_POISON | MAY_BE_UNDEF),
                               flow->function->rewriting_flags);
}

static const ValueFact *evaluate_other(Flow *flow, const IrValue *value) {
  const ValueFact *known = value->op == OP_LOAD   ? flow_load_from_table(flow, value)
                           : value->op == OP_CALL ? flow_evaluate_call(flow, value)
                                                  : flow_evaluate_parts(flow, value);
  if (known)
    return known;
  uint8_t taint = value->op == OP_FREEZE ? 0 : MAY_BE_POISON;
  taint |= value->flags & FLAG_MAY_BE_UNWRITTEN ? MAY_BE_UNDEF : 0;
  for (uint32_t i = 0; i < value->operand_count && value->op != OP_FREEZE && value->op != OP_LOAD; i++)
    taint |= flow_operand(flow, value, i)->taint;
  const ValueFact *any = value_any(flow->pool, value->type, taint);
  bool may_be_inlined = (value->flags & (FLAG_DEFINED | FLAG_NOINLINE)) == FLAG_DEFINED;
  return may_be_inlined || (value->flags & FLAG_MAY_BE_FORWARDED)
             ? value_with_any_leeway(flow->pool, any, flow->function->rewriting_flags)
             : any;
}

static bool is_always_poison(const ValueFact *value) {
  return value_is_empty(value) && (value->whole.taint & MAY_BE_POISON);
}

static bool passes_poison_as_noundef(Flow *flow, const IrValue *call) {
  for (uint32_t i = 0; i < call->operand_count; i++) {
    const OperandPromise *promise = ir_operand_promise(flow->function, call, i);
    const ValueFact *passed = flow->facts[call->operands[i]];
    if (!promise || !promise->is_noundef || !type_is_number(passed->type))
      continue;
    if (has_limits(&promise->limits))
      passed = ask_finish(flow->pool, (Finish){promise->limits, passed, 0}).value;
    if (is_always_poison(passed))
      return true;
  }
  return false;
}

// `result` is the value before its own flags and attributes, and `finished` after them.
static bool is_always_undefined(Flow *flow, const IrValue *value, const ValueFact *result,
                                const ValueFact *finished) {
  if (ir_promise(flow->function, value)->operands && passes_poison_as_noundef(flow, value))
    return true;
  if (!value_is_empty(finished))
    return false;
  if (op_has(value->op, DIVIDES)) {
    const ValueFact *divisor = flow->facts[value->operands[1]];
    return is_always_poison(divisor) ||
           (int_is_constant(&divisor->whole.integer) && !divisor->whole.integer.ones);
  }
  bool steers = value->op == OP_BRANCH || value->op == OP_SWITCH;
  return (steers || (value->flags & FLAG_NOUNDEF)) && (!value_is_empty(result) || is_always_poison(result));
}

const ValueFact *flow_evaluate(Flow *flow, const IrValue *value, uint8_t *notes) {
  const ValueFact *result;
  flow->steps++;
  if (value->op == OP_SELECT) {
    result = evaluate_select(flow, value);
  } else if (value->op == OP_COPY || fact_type(flow->function, value) != value->type) {
    result = flow->facts[value->operands[0]];
    result = flow->is_tentative ? value_unsplit(flow->pool, result) : result;
  } else if (ir_is_lanewise(flow->function, value)) {
    result = evaluate_lanewise(flow, value, notes);
    if (flow->world->is_deep && op_has(value->op, KEEPS_INFINITY))
      result = flow_bound_by_shape(flow, value, result);
  } else {
    flow->notes_of_steps = 0;
    result = evaluate_other(flow, value);
    *notes |= flow->notes_of_steps & (MAKES_NAN | MAKES_INFINITY);
  }
  if (value->flags & FLAG_LIMITS_OPERANDS)
    result = value_tainted(flow->pool, result, MAY_BE_POISON);
  const ValueFact *finished = flow_finish(flow, value, result);
  *notes |= is_always_undefined(flow, value, result, finished) ? IS_UNDEFINED : 0;
  return finished;
}
