// The fact of one instruction, from the facts of its operands.
#include "flow/flow.h"

#include "fpclass/conversions.h"
#include "fpclass/transfer.h"
#include "intrange/transfer.h"

bool flow_is_lanewise(const IrFunction *function, const IrValue *value) {
  Op op = value->op;
  if (!type_is_number(value->type))
    return false;
  if (op == OP_BITCAST)
    return ir_operand(function, value, 0)->type->lanes == value->type->lanes &&
           type_is_number(ir_operand(function, value, 0)->type);
  return fp_has_rule(op) || int_has_rule(op) || (op >= OP_EXPONENT && op <= OP_IS_NORMAL) || op == OP_ICMP ||
         op == OP_SELECT || op == OP_FREEZE || op == OP_COPY;
}

static bool is_one_value(const IrValue *value, const Fact *first) {
  return value->operand_count > 1 && value->operands[0] == value->operands[1] &&
         !(first->taint & MAY_BE_UNDEF);
}

static void evaluate_fp(const IrFunction *function, const IrValue *value, const Fact *const operands[3],
                        Fact *result) {
  const IrType *first = ir_operand(function, value, 0)->type;
  FpStep step = fp_step_for(function, value, value->type, type_is_fp(first) ? first : value->type);
  for (uint32_t i = 0; i < value->operand_count; i++) {
    const IrType *type = ir_operand(function, value, i)->type;
    if (type_is_fp(type)) {
      step.operands[step.operand_count++] = &operands[i]->fp;
    } else if (type_is_int(type)) {
      step.integer = &operands[i]->integer;
      step.integer_bits = type->bits;
    }
  }
  step.is_same = is_one_value(value, operands[0]);
  FpOutcome outcome = fp_transfer(&step);
  result->fp = outcome.set;
  result->taint |= outcome.may_be_poison ? MAY_BE_POISON : 0;
  result->notes |= (outcome.makes_nan ? MAKES_NAN : 0) | (outcome.makes_infinity ? MAKES_INFINITY : 0);
}

static void evaluate_integer(const IrFunction *function, const IrValue *value, const Fact *const operands[3],
                             Fact *result) {
  IntStep step = {
      value->op, value->flags, value->type->bits, ir_operand(function, value, 0)->type->bits, {0}};
  for (uint32_t i = 0; i < value->operand_count; i++)
    step.operands[i] = &operands[i]->integer;
  result->integer = int_transfer(&step);
  result->taint |= int_may_create_poison(&step) ? MAY_BE_POISON : 0;
}

void flow_compared_sets(const Flow *flow, const IrValue *compare, const Fact *const operands[2],
                        FpSet seen[2]) {
  const IrType *type = ir_operand(flow->function, compare, 0)->type;
  for (int i = 0; i < 2; i++) {
    // LangRef says that inputs are flushed, but back ends fold compares without a look at the denormal mode.
    seen[i] = fp_flushed(&operands[i]->fp, format_of(type),
                         fp_denormal_mode(flow->function, type).input | DENORMAL_KEPT);
    fp_apply_flags(&seen[i], format_of(type), fp_effective_flags(flow->function, compare));
  }
}

static void evaluate_compare(const Flow *flow, const IrValue *value, const Fact *const operands[3],
                             Fact *result) {
  const IrType *type = ir_operand(flow->function, value, 0)->type;
  unsigned outcomes = CMP_ORDERED;
  if (type_is_fp(type)) {
    FpSet seen[2];
    flow_compared_sets(flow, value, operands, seen);
    outcomes = fp_compare(&seen[0], &seen[1], format_of(type));
  } else if (type_is_int(type) && type->bits <= 64) {
    outcomes =
        int_compare(&operands[0]->integer, &operands[1]->integer, type->bits, value->predicate & CMP_SIGNED);
  }
  if (is_one_value(value, operands[0]))
    outcomes &= CMP_EQUAL | CMP_UNORDERED;
  result->integer = int_boolean(outcomes & ~(unsigned)value->predicate, outcomes & value->predicate);
  result->taint |= value->flags & (FLAG_NNAN | FLAG_NINF | FLAG_SAMESIGN) ? MAY_BE_POISON : 0;
}

void flow_tested_classes(const IrValue *test, const Fact *mask, unsigned *may, unsigned *must) {
  *may = *must = test->op == OP_IS_NAN      ? FC_NAN
                 : test->op == OP_IS_INF    ? FC_INF
                 : test->op == OP_IS_FINITE ? FC_FINITE
                                            : FC_NORM;
  if (test->op == OP_IS_FPCLASS) {
    *may = ~mask->integer.zeros & FC_ALL;
    *must = mask->integer.ones & FC_ALL;
  }
}

static Fact frozen(const Fact *operand, const IrType *type) {
  return operand->taint ? fact_any(type, 0) : *operand;
}

static void evaluate_bitcast(const IrType *from, const IrType *to, const Fact *operand, Fact *result) {
  if (from == to || to->bits > 64) {
    *result = from == to ? *operand : fact_any(to, operand->taint);
    return;
  }
  IntSet bits = type_is_fp(from) ? fp_to_bits(&operand->fp, format_of(from)) : operand->integer;
  if (type_is_fp(to))
    result->fp = fp_from_bits(&bits, format_of(to));
  else
    result->integer = bits;
}

Fact flow_evaluate_lane(const Flow *flow, const IrValue *value, const Fact *const operands[3]) {
  const IrFunction *function = flow->function;
  const IrType *first = ir_operand(function, value, 0)->type;
  Op op = value->op;
  Fact result;
  result.taint = result.notes = 0;
  for (uint32_t i = 0; i < value->operand_count; i++) {
    result.taint |= operands[i]->taint;
    if (type_is_fp(ir_operand(function, value, i)->type))
      result.notes |= (fp_has(&operands[i]->fp, FC_NAN) ? TAKES_NAN : 0) |
                      (fp_has(&operands[i]->fp, FC_INF) ? TAKES_INFINITY : 0);
  }
  if (fp_has_rule(op)) {
    evaluate_fp(function, value, operands, &result);
  } else if (int_has_rule(op)) {
    evaluate_integer(function, value, operands, &result);
  } else if (op == OP_FCMP || op == OP_ICMP) {
    evaluate_compare(flow, value, operands, &result);
  } else if (op == OP_BITCAST) {
    evaluate_bitcast(first, value->type, operands[0], &result);
  } else if (op == OP_FREEZE) {
    result = frozen(operands[0], value->type);
  } else if (op >= OP_IS_FPCLASS && op <= OP_IS_NORMAL) {
    unsigned may, must;
    flow_tested_classes(value, operands[value->operand_count - 1], &may, &must);
    result.integer = int_boolean(fp_has(&operands[0]->fp, ~must), fp_has(&operands[0]->fp, may));
  } else {
    bool may_be_poison;
    FpSet seen = fp_flushed(&operands[0]->fp, format_of(first),
                            fp_denormal_mode(function, first).input | DENORMAL_KEPT);
    result.integer = fp_to_integer(op, &seen, format_of(first), value->type->bits, &may_be_poison);
    // What is poison to LLVM is some number to a constrained conversion, and to a GPU.
    if (may_be_poison && (value->dialect == DIALECT_CONSTRAINED || function->is_dxil))
      result.integer = int_any(value->type->bits);
    result.taint |= may_be_poison ? MAY_BE_POISON : 0;
  }
  return result;
}

static void evaluate_lanewise(Flow *flow, const IrValue *value, ValueFact *result) {
  const Fact *operands[3] = {0};
  bool is_split = false;
  for (uint32_t i = 0; i < value->operand_count; i++) {
    operands[i] = flow_operand(flow, value, i);
    is_split |= flow->facts[value->operands[i]].is_split;
  }
  if (!is_split || flow->is_tentative) {
    value_set(result, flow_evaluate_lane(flow, value, operands));
    return;
  }
  Fact lanes[MAX_PARTS];
  for (uint32_t lane = 0; lane < value->type->lanes; lane++) {
    for (uint32_t i = 0; i < value->operand_count; i++)
      if (flow->facts[value->operands[i]].is_split)
        operands[i] = &flow->facts[value->operands[i]].parts[lane];
    lanes[lane] = flow_evaluate_lane(flow, value, operands);
  }
  flow->steps += value->type->lanes;
  value_set_parts(flow->arena, result, value->type, lanes);
}

// What an arm can be when it is chosen. For a vector this holds of the chosen lanes.
static bool chosen_arm(Flow *flow, const IrValue *select, bool truth, Fact *arm) {
  ValueId id = select->operands[truth ? 1 : 2];
  const IntSet *condition = &flow_operand(flow, select, 0)->integer;
  *arm = flow->facts[id].whole;
  if (flow->is_tentative || !int_may_be(condition, truth) || !int_may_be(condition, !truth) ||
      ir_value(flow->function, id)->op == OP_CONSTANT || !type_is_number(select->type))
    return int_may_be(condition, truth);
  uint32_t mark = flow->undo.count;
  bool is_possible = flow_assume(flow, select->operands[0], &(Fact){.integer = int_constant(1, truth)});
  if (is_possible)
    *arm = flow_reconsider(flow, id);
  flow_undo(flow, mark);
  return is_possible;
}

static void evaluate_select(Flow *flow, const IrValue *select, ValueFact *result) {
  const IrType *type = select->type;
  const ValueFact *condition = &flow->facts[select->operands[0]];
  const ValueFact *arms[] = {&flow->facts[select->operands[2]], &flow->facts[select->operands[1]]};
  Fact bounds[2], parts[MAX_PARTS];
  bool is_possible[] = {chosen_arm(flow, select, false, &bounds[0]),
                        chosen_arm(flow, select, true, &bounds[1])};
  bool is_split = !flow->is_tentative && (condition->is_split || arms[0]->is_split || arms[1]->is_split);
  for (uint32_t i = 0; i < (is_split ? part_count(type) : 1); i++) {
    const Fact *test = is_split && condition->is_split ? &condition->parts[i] : &condition->whole;
    const IrType *lane_type = is_split ? part_type(type, i) : type;
    parts[i] = fact_empty(lane_type);
    parts[i].taint = test->taint;
    for (int truth = 0; truth < 2; truth++) {
      if (!is_possible[truth] || !int_may_be(&test->integer, truth))
        continue;
      Fact chosen = is_split ? value_part(arms[truth], type, i) : bounds[truth];
      if (is_split && type->lanes)
        fact_meet(&chosen, &bounds[truth], type);
      fact_join(&parts[i], &chosen, lane_type);
    }
  }
  if (is_split)
    value_set_parts(flow->arena, result, type, parts);
  else
    value_set(result, parts[0]);
}

static void finish_part(const Flow *flow, const IrValue *value, const IrType *type, Fact *part) {
  const IrFunction *function = flow->function;
  if (type_is_fp(type) && fp_apply_flags(&part->fp, format_of(type), fp_effective_flags(function, value)))
    part->taint |= MAY_BE_POISON;
  fact_apply_promise(part, type,
                     value->op == OP_RET ? &function->promises.data[function->return_promise]
                                         : ir_promise(function, value),
                     value->flags);
}

void flow_finish(Flow *flow, const IrValue *value, ValueFact *result) {
  const IrType *type = fact_type(flow->function, value);
  bool has_promise = value->op == OP_RET ? flow->function->return_promise : value->promise;
  if (!has_promise &&
      !(fp_effective_flags(flow->function, value) & (FLAG_NNAN | FLAG_NINF | FLAG_NSZ | FLAG_NOUNDEF)))
    return;
  if (!result->is_split && (type->kind != TYPE_AGGREGATE || !type->member_count)) {
    finish_part(flow, value, type, &result->whole);
    return;
  }
  Fact parts[MAX_PARTS];
  for (uint32_t i = 0; i < part_count(type); i++) {
    parts[i] = value_part(result, type, i);
    finish_part(flow, value, part_type(type, i), &parts[i]);
  }
  value_set_parts(flow->arena, result, type, parts);
}

void flow_evaluate(Flow *flow, const IrValue *value, ValueFact *result) {
  const IrType *type = fact_type(flow->function, value);
  flow->steps++;
  if (value->op == OP_SELECT) {
    evaluate_select(flow, value, result);
    result->whole.notes = 0;
  } else if (value->op == OP_COPY || type != value->type) {
    if (flow->is_tentative)
      value_set(result, *flow_operand(flow, value, 0));
    else
      value_copy(flow->arena, result, &flow->facts[value->operands[0]], type);
    result->whole.notes = 0;
  } else if (flow_is_lanewise(flow->function, value)) {
    evaluate_lanewise(flow, value, result);
  } else if (flow_evaluate_parts(flow, value, result)) {
    result->whole.notes = 0;
  } else {
    uint8_t taint = value->op == OP_FREEZE ? 0 : MAY_BE_POISON;
    for (uint32_t i = 0; i < value->operand_count && value->op != OP_FREEZE && value->op != OP_LOAD; i++)
      taint |= flow_operand(flow, value, i)->taint;
    value_set(result, fact_any(type, taint));
    if (value->op == OP_LOAD)
      flow_evaluate_load(flow, value, result);
    else if (value->op == OP_CALL && (value->flags & FLAG_DEFINED))
      flow_evaluate_call(flow, value, result);
  }
  flow_finish(flow, value, result);
}
