// The fact of one instruction, from the facts of its operands.
#include "flow/flow.h"

static uint32_t tolerance_word(const Flow *flow, const IrValue *value) {
  uint32_t word;
  memcpy(&word, &ir_promise(flow->function, value)->ulps, sizeof word);
  return word;
}

static void answer_lane(Flow *flow, const IrValue *value, const ValueFact *const operands[3],
                        Answer *answer) {
  const Fact *wholes[] = {&operands[0]->whole, &operands[1]->whole, &operands[2]->whole};
  Fact result;
  answer->notes = flow_evaluate_lane(flow, value, wholes, &result);
  answer->value = value_of(flow->pool, value->type, &result);
}

static inline const ValueFact *evaluate_lane(Flow *flow, const IrValue *value,
                                             const ValueFact *const operands[3], uint8_t *notes) {
  Question question = {{flow_rule_word(flow, value, ASK_LANE),
                        (uint64_t)value->operand_count << 32 | tolerance_word(flow, value),
                        word_of(value->type->scalar), word_of(operands[0]), word_of(operands[1]),
                        word_of(operands[2])}};
  Answer *answer = pool_slot(flow->pool, &question);
  if (!is_answer_to(answer, &question)) {
    answer->question = question;
    answer_lane(flow, value, operands, answer);
  }
  *notes |= answer->notes;
  return answer->value;
}

static const ValueFact *evaluate_each_lane(Flow *flow, const IrValue *value,
                                           const ValueFact *const vectors[3], uint8_t *notes) {
  const ValueFact *operands[3], *lanes[MAX_PARTS];
  for (uint32_t lane = 0; lane < value->type->lanes; lane++) {
    for (uint32_t i = 0; i < 3; i++)
      operands[i] = value_part(flow->pool, vectors[i], lane);
    lanes[lane] = evaluate_lane(flow, value, operands, notes);
  }
  flow->steps += value->type->lanes;
  return value_of_parts(flow->pool, value->type, lanes, value->type->lanes);
}

static const ValueFact *evaluate_lanewise(Flow *flow, const IrValue *value, uint8_t *notes) {
  const ValueFact *operands[3];
  flow_three_operands(flow, value, operands);
  if (value->type->lanes && !flow->is_tentative &&
      (operands[0]->parts || operands[1]->parts || operands[2]->parts))
    return evaluate_each_lane(flow, value, operands, notes);
  return evaluate_lane(flow, value, operands, notes);
}

const ValueFact *flow_evaluate_whole(Flow *flow, const IrValue *value) {
  const ValueFact *operands[3];
  flow_three_operands(flow, value, operands);
  return evaluate_lane(flow, value, operands, &(uint8_t){0});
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
  const ValueFact *arm =
      flow_assume_truth(flow, select->operands[0], truth) ? flow_reconsider(flow, id) : NULL;
  flow_undo(flow, mark);
  return arm;
}

// An arm is NULL if it is never chosen. Only the wholes are looked at.
static const ValueFact *choose(FactPool *pool, const IrType *type, const ValueFact *test,
                               const ValueFact *const arms[2]) {
  Question question = {{ASK_SELECT, word_of(type), word_of(test), word_of(arms[0]), word_of(arms[1])}};
  Answer *answer = pool_slot(pool, &question);
  if (is_answer_to(answer, &question))
    return answer->value;
  Fact chosen = fact_empty(type);
  chosen.taint = test->whole.taint;
  for (int truth = 0; truth < 2; truth++)
    if (arms[truth] && int_may_be(&test->whole.integer, truth))
      fact_join(&chosen, &arms[truth]->whole, type);
  *answer = (Answer){question, .value = value_of(pool, type, &chosen)};
  return answer->value;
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

static const ValueFact *finish(FactPool *pool, const ValueFact *value, const Promise *promise,
                               uint32_t flags);

static const ValueFact *finish_anew(FactPool *pool, const ValueFact *value, const Promise *promise,
                                    uint32_t flags) {
  uint32_t count = value->parts ? value->part_count : part_count(value->type);
  if (!count) {
    Fact whole = value->whole;
    if (type_is_fp(value->type) && fp_apply_flags(&whole.fp, format_of(value->type), flags))
      whole.taint |= MAY_BE_POISON;
    fact_apply_promise(&whole, value->type, promise, flags);
    return value_with_whole(pool, value, &whole);
  }
  const ValueFact *parts[MAX_PARTS];
  for (uint32_t i = 0; i < count; i++)
    parts[i] = finish(pool, value_part(pool, value, i), promise, flags);
  return value_of_parts(pool, value->type, parts, count);
}

static const ValueFact *finish(FactPool *pool, const ValueFact *value, const Promise *promise,
                               uint32_t flags) {
  Question question = {{ASK_FINISH, word_of(value), flags,
                        promise->excluded_classes * 2U + promise->has_range, promise->range_first,
                        promise->range_last}};
  Answer *answer = pool_slot(pool, &question);
  if (!is_answer_to(answer, &question))
    *answer = (Answer){question, .value = finish_anew(pool, value, promise, flags)};
  return answer->value;
}

const ValueFact *flow_finish(Flow *flow, const IrValue *value, const ValueFact *fact) {
  const IrFunction *function = flow->function;
  uint32_t promise = value->op == OP_RET ? function->return_promise : value->promise;
  uint32_t flags = fp_effective_flags(function, value) & (FLAG_NNAN | FLAG_NINF | FLAG_NSZ | FLAG_NOUNDEF);
  return promise || flags ? finish(flow->pool, fact, &function->promises.data[promise], flags) : fact;
}

static const ValueFact *evaluate_other(Flow *flow, const IrValue *value) {
  const ValueFact *known = value->op == OP_LOAD   ? flow_evaluate_load(flow, value)
                           : value->op == OP_CALL ? flow_evaluate_call(flow, value)
                                                  : flow_evaluate_parts(flow, value);
  if (known)
    return known;
  uint8_t taint = value->op == OP_FREEZE ? 0 : MAY_BE_POISON;
  for (uint32_t i = 0; i < value->operand_count && value->op != OP_FREEZE && value->op != OP_LOAD; i++)
    taint |= flow_operand(flow, value, i)->taint;
  return value_any(flow->pool, value->type, taint);
}

const ValueFact *flow_evaluate(Flow *flow, const IrValue *value, uint8_t *notes) {
  const ValueFact *result;
  flow->steps++;
  if (value->op == OP_SELECT) {
    result = evaluate_select(flow, value);
  } else if (value->op == OP_COPY || fact_type(flow->function, value) != value->type) {
    result = flow->facts[value->operands[0]];
    result = flow->is_tentative ? value_unsplit(flow->pool, result) : result;
  } else if (flow_is_lanewise(flow->function, value)) {
    result = evaluate_lanewise(flow, value, notes);
  } else {
    result = evaluate_other(flow, value);
  }
  return flow_finish(flow, value, result);
}
