// Runs operations backwards, from a condition to the values that it tests.
#include "flow/flow.h"

#include "fpclass/conversions.h"
#include "fpclass/transfer.h"
#include "intrange/transfer.h"

// Each bounds a recursion, and the work for one condition.
enum { NARROWING_STEPS = 24, QUICK_RECONSIDER_DEPTH = 2, DEEP_RECONSIDER_DEPTH = 3 };

static bool narrow(Flow *flow, ValueId id, const Fact *bound);

// Returns whether it changed anything.
static bool store_narrowed(Flow *flow, ValueId id, const Fact *bound) {
  const IrType *type = ir_value(flow->function, id)->type;
  Fact *fact = &flow->facts[id].whole, narrowed = *fact;
  fact_meet(&narrowed, bound, type);
  if (fact_equal(&narrowed, fact, type))
    return false;
  PUSH(flow->arena, &flow->undo, (Refinement){id, *fact});
  *fact = narrowed;
  flow->narrowed_in[id] = flow->narrowing;
  return true;
}

void flow_refine(Flow *flow, const Refinement *refinement) {
  store_narrowed(flow, refinement->value, &refinement->fact);
}

void flow_undo(Flow *flow, uint32_t mark) {
  while (flow->undo.count > mark) {
    const Refinement *undone = &POP(&flow->undo);
    flow->facts[undone->value].whole = undone->fact;
  }
}

static bool narrow_fp(Flow *flow, ValueId id, FpSet bound) { return narrow(flow, id, &(Fact){.fp = bound}); }
static bool narrow_int(Flow *flow, ValueId id, IntSet bound) {
  return narrow(flow, id, &(Fact){.integer = bound});
}

static bool narrow_classes(Flow *flow, ValueId id, unsigned classes) {
  return narrow_fp(flow, id, fp_of_classes(format_of(ir_value(flow->function, id)->type), classes & FC_ALL));
}

static bool narrow_fcmp(Flow *flow, const IrValue *compare, bool truth) {
  const IrType *type = ir_operand(flow->function, compare, 0)->type;
  unsigned outcomes = compare->predicate ^ (truth ? 0 : CMP_ORDERED | CMP_UNORDERED);
  if (compare->operands[0] == compare->operands[1])
    return narrow_classes(flow, compare->operands[0],
                          (outcomes & CMP_EQUAL ? FC_NUMBER : 0) | (outcomes & CMP_UNORDERED ? FC_NAN : 0));
  const Fact *operands[] = {flow_operand(flow, compare, 0), flow_operand(flow, compare, 1)};
  FpSet seen[2];
  flow_compared_sets(flow, compare, operands, seen);
  for (uint32_t side = 0; side < 2; side++) {
    if (ir_operand(flow->function, compare, side)->op == OP_CONSTANT)
      continue;
    FpSet kept = seen[side];
    fp_restrict(&kept, side ? predicate_swapped(outcomes) : outcomes, &seen[!side], format_of(type));
    if (fp_has(&kept, FC_ZERO) && fp_denormal_mode(flow->function, type).input != DENORMAL_KEPT) {
      FpSet flushed = fp_of_classes(format_of(type), FC_SUB);
      fp_join(&kept, &flushed);
    }
    if (!narrow_fp(flow, compare->operands[side], kept))
      return false;
  }
  return true;
}

static bool narrow_icmp(Flow *flow, const IrValue *compare, bool truth) {
  const IrType *type = ir_operand(flow->function, compare, 0)->type;
  unsigned predicate = compare->predicate ^ (truth ? 0 : CMP_ORDERED);
  for (uint32_t side = 0; side < 2 && type_is_int(type) && type->bits <= 64; side++) {
    if (ir_operand(flow->function, compare, side)->op == OP_CONSTANT)
      continue;
    IntSet kept = flow_operand(flow, compare, side)->integer;
    int_restrict(&kept, side ? predicate_swapped(predicate) : predicate,
                 &flow_operand(flow, compare, !side)->integer, type->bits);
    if (!narrow_int(flow, compare->operands[side], kept))
      return false;
  }
  return true;
}

// If one arm cannot give the result, the other was chosen.
static bool narrow_select(Flow *flow, const IrValue *select, const Fact *result) {
  if (ir_operand(flow->function, select, 0)->type->lanes != select->type->lanes || (select->flags & FLAG_NSZ))
    return true;
  for (uint32_t arm = 1; arm <= 2; arm++) {
    Fact common = *flow_operand(flow, select, arm);
    fact_meet(&common, result, select->type);
    if (fact_is_empty(&common, select->type))
      return narrow_int(flow, select->operands[0], int_constant(1, arm == 2)) &&
             narrow(flow, select->operands[3 - arm], result);
  }
  return true;
}

static bool narrow_bitcast(Flow *flow, const IrValue *cast, const Fact *result) {
  const IrType *from = ir_operand(flow->function, cast, 0)->type;
  if (from->bits > 64 || !type_is_number(from))
    return true;
  IntSet bits = type_is_fp(cast->type) ? fp_to_bits(&result->fp, format_of(cast->type)) : result->integer;
  return type_is_fp(from) ? narrow_fp(flow, cast->operands[0], fp_from_bits(&bits, format_of(from)))
                          : narrow_int(flow, cast->operands[0], bits);
}

static bool narrow_integer_operands(Flow *flow, const IrValue *value, const IntSet *result) {
  IntStep step = {value->op, 0, value->type->bits, ir_operand(flow->function, value, 0)->type->bits, {0}};
  uint32_t count = value->op <= OP_XOR ? 2 : 1;
  for (uint32_t i = 0; i < count; i++)
    step.operands[i] = &flow_operand(flow, value, i)->integer;
  for (uint32_t i = 0; i < count; i++)
    if (ir_operand(flow->function, value, i)->op != OP_CONSTANT &&
        !narrow_int(flow, value->operands[i], int_operand_given(&step, i, result)))
      return false;
  return true;
}

static bool narrow_fp_operands(Flow *flow, const IrValue *value, FpSet result) {
  if ((fp_effective_flags(flow->function, value) & FLAG_NSZ) && fp_has(&result, FC_ZERO))
    result.classes |= FC_ZERO;
  if (value->op == OP_FNEG)
    return narrow_fp(flow, value->operands[0], fp_negated(&result));
  if (value->op == OP_FABS || value->op == OP_COPYSIGN) {
    FpSet negated = fp_negated(&result);
    fp_join(&result, &negated);
    result.classes |= value->dialect == DIALECT_DXIL && fp_has(&result, FC_NAN) ? FC_NAN : 0;
    return narrow_fp(flow, value->operands[0], result);
  }
  // These pass every NaN on, and all but division turn an infinity into an infinity or a NaN.
  bool keeps_infinity = value->op == OP_FADD || value->op == OP_FSUB || value->op == OP_FMUL ||
                        value->op == OP_FMA || value->op == OP_FMULADD || value->op == OP_FPEXT ||
                        value->op == OP_FPTRUNC || value->op == OP_CANONICALIZE;
  if (fp_has(&result, FC_NAN) || (!keeps_infinity && value->op != OP_FDIV))
    return true;
  unsigned classes = keeps_infinity && !fp_has(&result, FC_INF) ? FC_FINITE : FC_NUMBER;
  for (uint32_t i = 0; i < value->operand_count; i++)
    if (fp_has(&flow_operand(flow, value, i)->fp, ~classes) &&
        !narrow_classes(flow, value->operands[i], classes))
      return false;
  return true;
}

// Every step here is through an operation that passes poison on, so no value met on the way is poison.
static bool narrow_operands(Flow *flow, const IrValue *value, const Fact *result) {
  bool truth = type_is_int(value->type) && int_may_be(&result->integer, true);
  switch (value->op) {
  case OP_FCMP: return narrow_fcmp(flow, value, truth);
  case OP_ICMP: return narrow_icmp(flow, value, truth);
  case OP_SELECT: return narrow_select(flow, value, result);
  case OP_BITCAST: return narrow_bitcast(flow, value, result);
  case OP_FREEZE: return flow_operand(flow, value, 0)->taint || narrow(flow, value->operands[0], result);
  case OP_COPY: return (value->flags & FLAG_NSZ) || narrow(flow, value->operands[0], result);
  default: break;
  }
  if (value->op >= OP_IS_FPCLASS && value->op <= OP_IS_NORMAL) {
    unsigned may, must;
    flow_tested_classes(value, flow_operand(flow, value, value->operand_count - 1), &may, &must);
    return narrow_classes(flow, value->operands[0], truth ? may : ~must);
  }
  if (value->op >= OP_ADD && value->op <= OP_SEXT)
    return narrow_integer_operands(flow, value, &result->integer);
  return !fp_has_rule(value->op) || narrow_fp_operands(flow, value, result->fp);
}

static bool narrow(Flow *flow, ValueId id, const Fact *bound) {
  const IrValue *value = ir_value(flow->function, id);
  // Another use of an undef need not agree with the one that was tested.
  if ((flow->facts[id].whole.taint & MAY_BE_UNDEF) || !type_is_number(value->type) || !flow->narrowing_budget)
    return true;
  flow->narrowing_budget--;
  flow->steps++;
  bool changed = store_narrowed(flow, id, bound);
  Fact narrowed = flow->facts[id].whole;
  if (fact_is_empty(&narrowed, value->type))
    return false;
  return !changed || !flow_is_lanewise(flow->function, value) || narrow_operands(flow, value, &narrowed);
}

bool flow_assume(Flow *flow, ValueId id, const Fact *bound) {
  flow->narrowing++;
  flow->narrowing_budget = NARROWING_STEPS;
  return narrow(flow, id, bound);
}

// Returns whether the value is narrower than before the last assumption.
static bool reconsider(Flow *flow, ValueId id, int depth) {
  const IrValue *value = ir_value(flow->function, id);
  if (flow->narrowed_in[id] == flow->narrowing)
    return true;
  if (!depth || value->block == NONE || !flow_is_lanewise(flow->function, value))
    return false;
  bool has_news = false;
  for (uint32_t i = 0; i < value->operand_count; i++)
    has_news |= reconsider(flow, value->operands[i], depth - 1);
  if (!has_news || (flow->facts[id].whole.taint & MAY_BE_UNDEF))
    return false;
  ValueFact again = {0};
  flow_evaluate(flow, value, &again);
  return store_narrowed(flow, id, &again.whole);
}

Fact flow_reconsider(Flow *flow, ValueId id) {
  flow->is_tentative = true;
  reconsider(flow, id, flow->world->is_deep ? DEEP_RECONSIDER_DEPTH : QUICK_RECONSIDER_DEPTH);
  flow->is_tentative = false;
  return flow->facts[id].whole;
}
