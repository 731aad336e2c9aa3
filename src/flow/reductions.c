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
  FpOutcome outcome = fp_transfer(&step);
  flow->notes_of_steps |= outcome.notes;
  return outcome.set;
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

static uint32_t lanes_of_first(const Flow *flow, const IrValue *value) {
  const IrType *type = ir_operand(flow->function, value, 0)->type;
  return type->is_scalable ? NONE : MAX(type->lanes, 1);
}

// x86 may leave products out and results zero.
static FpSet vector_dot_product(Flow *flow, const IrValue *value) {
  const Fact *a = flow_operand(flow, value, 0);
  FpSet other = flow_operand(flow, value, value->operand_count > 1)->fp,
        total = fp_of_classes(format_of(value->type), FC_ZERO);
  bool is_square =
      value->operand_count > 1 && value->operands[0] == value->operands[1] && !(a->taint & MAY_BE_UNDEF);
  FpSet products = compute(flow, value, value->type, OP_FMULADD, &a->fp, is_square ? &a->fp : &other, &total);
  fp_join(&total, &products);
  for (uint32_t lane = 1; lane < MIN(lanes_of_first(flow, value), MAX_PARTS); lane++) {
    FpSet fused = compute(flow, value, value->type, OP_FMULADD, &a->fp, is_square ? &a->fp : &other, &total);
    fp_join(&total, &fused);
  }
  return in_any_order(flow, value, OP_FADD, total, lanes_of_first(flow, value) > MAX_PARTS ? NONE : 1);
}

// OpenCL avoids overflow on the way, and stays within a few ulps for each lane. A shader multiplies by the
// reciprocal root of a sum that may have vanished.
static FpSet normalised(Flow *flow, const IrValue *value) {
  const FpFormat *format = format_of(value->type);
  const FpSet *lanes = &flow_operand(flow, value, 0)->fp;
  unsigned signs =
      (fp_has(lanes, FC_POSITIVE) ? FC_POSITIVE : 0) | (fp_has(lanes, FC_NEGATIVE) ? FC_NEGATIVE : 0);
  flow->notes_of_steps |= value->dialect != DIALECT_OPENCL ? MAKES_NAN : 0;
  if (value->dialect != DIALECT_OPENCL || format->is_wide)
    return fp_of_classes(format, signs | FC_ZERO | FC_NAN);
  FpSet set = fp_of_classes(format, (signs & FC_FINITE) | FC_ZERO | (fp_has(lanes, FC_NAN) ? FC_NAN : 0));
  for (int sign = 0; sign < 2; sign++)
    set.side[sign].high = MIN(set.side[sign].high, 1 + 32 * power_of_two(1 - format->precision));
  fp_tidy(&set, format);
  return set;
}

static FpSet combine_unordered(Flow *flow, const IrValue *value) {
  FpSet terms = fp_empty();
  for (uint32_t i = 0; i < MIN(value->operand_count, 2); i++)
    fp_join(&terms, &flow_operand(flow, value, i)->fp);
  switch (value->op) {
  case OP_DOT: return dot_product(flow, value);
  case OP_VECTOR_DOT: return vector_dot_product(flow, value);
  case OP_NORMALISED: return normalised(flow, value);
  case OP_LENGTH:
    return fp_of_classes(format_of(value->type),
                         FC_POSITIVE | (fp_has(&terms, FC_NAN | FC_INF) ? FC_NAN : 0));
  case OP_SUMS_OF_PAIRS: return compute(flow, value, value->type, OP_FADD, &terms, &terms, NULL);
  default:
    return in_any_order(flow, value, operations[value->op].parts[0], terms, lanes_of_first(flow, value));
  }
}

const ValueFact *flow_evaluate_reduction(Flow *flow, const IrValue *value) {
  Fact fact = {.fp = op_has(value->op, IS_UNORDERED) ? combine_unordered(flow, value) : reduce(flow, value),
               .taint = MAY_BE_POISON};
  for (uint32_t i = 0; i < value->operand_count; i++)
    fact.taint |= flow_operand(flow, value, i)->taint;
  return value_of(flow->pool, value->type, &fact);
}

// The other threads have come to the call by the same branches, so their operands have the same fact. That
// does not go for the arguments of one particular call, which may be but a part of what a caller passes.
const ValueFact *flow_evaluate_exchange(Flow *flow, const IrValue *value) {
  enum { DOUBLINGS_OF_A_WAVE = 8 };
  Op step = ir_step_of_exchange(flow->function, value);
  if (step == OP_CALL || flow->call_depth)
    return NULL;
  const ValueFact *passed = flow->facts[value->operands[op_has(value->op, EXCHANGES_SECOND)]];
  if (step == OP_OTHER)
    return value_tainted(flow->pool, passed, MAY_BE_POISON);
  Fact fact = {.fp = in_any_order(flow, value, step, passed->whole.fp, DOUBLINGS_OF_A_WAVE),
               .taint = passed->whole.taint | MAY_BE_POISON};
  return value_of(flow->pool, value->type, &fact);
}
