// FP operations that combine many terms, in an order that may not be fixed.
#include "flow/solver.h"

// One FP operation under the instruction's flags and modes.
static FpSet compute(Flow *flow, const IrValue *value, const IrType *type, Op op, const FpSet *a,
                     const FpSet *b, const FpSet *c) {
  Step whole = step_of(flow->function, value);
  FpStep step = fp_step_for(&whole, type, type);
  step.op = op;
  step.operands[0] = a;
  step.operands[1] = b;
  step.operands[2] = c;
  step.operand_count = c ? 3 : b ? 2 : 1;
  step.is_same = op == OP_FMULADD && a == b;
  flow->steps++;
  return fp_transfer(&step).set;
}

// All that any grouping of these terms can give.
static FpSet in_any_order(Flow *flow, const IrValue *value, Op op, FpSet terms, uint32_t most_rounds) {
  for (uint32_t round = 0; round < most_rounds; round++) {
    FpSet grown = compute(flow, value, value->type, op, &terms, &terms, NULL);
    fp_join(&grown, &terms);
    if (round >= MAX_PARTS)
      fp_widen(&grown, &terms, format_of(value->type));
    if (fp_equal(&grown, &terms))
      break;
    terms = grown;
  }
  return terms;
}

static FpSet reduce(Flow *flow, const IrValue *value) {
  Op op = operations[value->op].parts[0];
  const IrType *vector = ir_operand(flow->function, value, value->operand_count - 1)->type;
  const ValueFact *source = flow->facts[value->operands[value->operand_count - 1]];
  bool has_start = value->operand_count == 2;
  FpSet total = flow_operand(flow, value, 0)->fp;
  if (!has_start || !part_count(vector) || (value->flags & FLAG_REASSOC)) {
    fp_join(&total, &source->whole.fp);
    return in_any_order(flow, value, op, total, part_count(vector) ? vector->lanes : NONE);
  }
  for (uint32_t lane = 0; lane < vector->lanes; lane++)
    total =
        compute(flow, value, value->type, op, &total, &value_part(flow->pool, source, lane)->whole.fp, NULL);
  return total;
}

// The operands are the lanes of one vector and then of the other; they may be fused and added in any order.
static FpSet dot_product(Flow *flow, const IrValue *value) {
  uint32_t terms = value->operand_count / 2;
  FpSet total = fp_of_classes(format_of(value->type), FC_ZERO);
  for (uint32_t round = 0; round < terms; round++) {
    FpSet grown = total;
    for (uint32_t i = 0; i < terms; i++) {
      const Fact *a = flow_operand(flow, value, i), *b = flow_operand(flow, value, terms + i);
      bool is_square = value->operands[i] == value->operands[terms + i] && !(a->taint & MAY_BE_UNDEF);
      FpSet copy = b->fp;
      FpSet sum = compute(flow, value, value->type, OP_FMULADD, &a->fp, is_square ? &a->fp : &copy, &total);
      fp_join(&grown, &sum);
    }
    total = grown;
  }
  return in_any_order(flow, value, OP_FADD, total, 1);
}

const ValueFact *flow_evaluate_reduction(Flow *flow, const IrValue *value) {
  Fact fact = {.fp = value->op == OP_DOT ? dot_product(flow, value) : reduce(flow, value),
               .taint = MAY_BE_POISON};
  for (uint32_t i = 0; i < value->operand_count; i++)
    fact.taint |= flow_operand(flow, value, i)->taint;
  return value_of(flow->pool, value->type, &fact);
}
