// One lane of an instruction that works lane by lane.
#include "flow/flow.h"

#include "domain/fp/conversions.h"

static bool is_one_value(const IrValue *value, const Fact *first) {
  return value->operand_count > 1 && value->operands[0] == value->operands[1] &&
         !(first->taint & MAY_BE_UNDEF);
}

// Returns the notes on what it makes.
static uint8_t evaluate_fp(const IrFunction *function, const IrValue *value, const Fact *const operands[3],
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
  return (outcome.makes_nan ? MAKES_NAN : 0) | (outcome.makes_infinity ? MAKES_INFINITY : 0);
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

uint8_t flow_evaluate_lane(const Flow *flow, const IrValue *value, const Fact *const operands[3],
                           Fact *result) {
  const IrFunction *function = flow->function;
  const IrType *first = ir_operand(function, value, 0)->type;
  Op op = value->op;
  uint8_t notes = result->taint = 0;
  for (uint32_t i = 0; i < value->operand_count; i++) {
    result->taint |= operands[i]->taint;
    if (type_is_fp(ir_operand(function, value, i)->type))
      notes |= (fp_has(&operands[i]->fp, FC_NAN) ? TAKES_NAN : 0) |
               (fp_has(&operands[i]->fp, FC_INF) ? TAKES_INFINITY : 0);
  }
  if (fp_has_rule(op)) {
    notes |= evaluate_fp(function, value, operands, result);
  } else if (int_has_rule(op)) {
    evaluate_integer(function, value, operands, result);
  } else if (op == OP_FCMP || op == OP_ICMP) {
    evaluate_compare(flow, value, operands, result);
  } else if (op == OP_BITCAST) {
    evaluate_bitcast(first, value->type, operands[0], result);
  } else if (op == OP_FREEZE) {
    *result = frozen(operands[0], value->type);
    notes = 0;
  } else if (op >= OP_IS_FPCLASS && op <= OP_IS_NORMAL) {
    unsigned may, must;
    flow_tested_classes(value, operands[value->operand_count - 1], &may, &must);
    result->integer = int_boolean(fp_has(&operands[0]->fp, ~must), fp_has(&operands[0]->fp, may));
  } else {
    bool may_be_poison;
    FpSet seen = fp_flushed(&operands[0]->fp, format_of(first),
                            fp_denormal_mode(function, first).input | DENORMAL_KEPT);
    result->integer = fp_to_integer(op, &seen, format_of(first), value->type->bits, &may_be_poison);
    // What is poison to LLVM is some number to a constrained conversion, and to a GPU.
    if (may_be_poison && (value->dialect == DIALECT_CONSTRAINED || function->is_dxil))
      result->integer = int_any(value->type->bits);
    result->taint |= may_be_poison ? MAY_BE_POISON : 0;
  }
  return notes;
}
