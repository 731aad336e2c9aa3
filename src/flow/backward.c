// Runs one operation backwards, from its result to one of its operands.
#include "flow/flow.h"

#include "domain/fp/conversions.h"

static FpSet of_classes(const IrType *type, unsigned classes) {
  return fp_of_classes(format_of(type), classes & FC_ALL);
}

static FpSet operand_of_fcmp(const Flow *flow, const IrValue *compare, bool truth, uint32_t side) {
  const IrType *type = ir_operand(flow->function, compare, 0)->type;
  unsigned outcomes = compare->predicate ^ (truth ? 0 : CMP_ORDERED | CMP_UNORDERED);
  if (compare->operands[0] == compare->operands[1])
    return of_classes(type, (outcomes & CMP_EQUAL ? FC_NUMBER : 0) | (outcomes & CMP_UNORDERED ? FC_NAN : 0));
  const Fact *operands[] = {flow_operand(flow, compare, 0), flow_operand(flow, compare, 1)};
  FpSet seen[2];
  flow_compared_sets(flow, compare, operands, seen);
  FpSet kept = seen[side];
  fp_restrict(&kept, side ? predicate_swapped(outcomes) : outcomes, &seen[!side], format_of(type));
  if (fp_has(&kept, FC_ZERO) && fp_denormal_mode(flow->function, type).input != DENORMAL_KEPT) {
    FpSet flushed = of_classes(type, FC_SUB);
    fp_join(&kept, &flushed);
  }
  return kept;
}

static IntSet operand_of_icmp(const Flow *flow, const IrValue *compare, bool truth, uint32_t side) {
  unsigned predicate = compare->predicate ^ (truth ? 0 : CMP_ORDERED);
  IntSet kept = flow_operand(flow, compare, side)->integer;
  int_restrict(&kept, side ? predicate_swapped(predicate) : predicate,
               &flow_operand(flow, compare, !side)->integer,
               ir_operand(flow->function, compare, 0)->type->bits);
  return kept;
}

static Fact operand_of_bitcast(const IrType *from, const IrType *to, const Fact *result) {
  IntSet bits = type_is_fp(to) ? fp_to_bits(&result->fp, format_of(to)) : result->integer;
  return type_is_fp(from) ? (Fact){.fp = fp_from_bits(&bits, format_of(from))} : (Fact){.integer = bits};
}

static IntSet operand_of_integer(const Flow *flow, const IrValue *value, const IntSet *result,
                                 uint32_t index) {
  IntStep step = {value->op, 0, value->type->bits, ir_operand(flow->function, value, 0)->type->bits, {0}};
  for (uint32_t i = 0; i < value->operand_count; i++)
    step.operands[i] = &flow_operand(flow, value, i)->integer;
  return int_operand_given(&step, index, result);
}

static bool bound_fp_operand(const Flow *flow, const IrValue *value, FpSet result, uint32_t index,
                             FpSet *bound) {
  if ((fp_effective_flags(flow->function, value) & FLAG_NSZ) && fp_has(&result, FC_ZERO))
    result.classes |= FC_ZERO;
  if (value->op >= OP_FNEG && value->op <= OP_COPYSIGN) {
    *bound = fp_negated(&result);
    if (value->op != OP_FNEG) {
      fp_join(bound, &result);
      bound->classes |= value->dialect == DIALECT_DXIL && fp_has(bound, FC_NAN) ? FC_NAN : 0;
    }
    return !index;
  }
  // These pass every NaN on, and all but division turn an infinity into an infinity or a NaN.
  bool keeps_infinity = value->op == OP_FADD || value->op == OP_FSUB || value->op == OP_FMUL ||
                        value->op == OP_FMA || value->op == OP_FMULADD || value->op == OP_FPEXT ||
                        value->op == OP_FPTRUNC || value->op == OP_CANONICALIZE;
  if (fp_has(&result, FC_NAN) || (!keeps_infinity && value->op != OP_FDIV))
    return false;
  unsigned classes = keeps_infinity && !fp_has(&result, FC_INF) ? FC_FINITE : FC_NUMBER;
  *bound = of_classes(ir_operand(flow->function, value, index)->type, classes);
  return fp_has(&flow_operand(flow, value, index)->fp, ~classes);
}

// Every step here is through an operation that passes poison on, so no value met on the way is poison.
bool flow_bound_operand(const Flow *flow, const IrValue *value, const Fact *result, uint32_t index,
                        Fact *bound) {
  const IrType *type = ir_operand(flow->function, value, index)->type;
  bool truth = type_is_int(value->type) && int_may_be(&result->integer, true);
  Op op = value->op;
  if (op == OP_FREEZE || op == OP_COPY) {
    *bound = *result;
    return op == OP_FREEZE ? !flow_operand(flow, value, 0)->taint : !index && !(value->flags & FLAG_NSZ);
  }
  if (fp_has_rule(op))
    return type_is_fp(type) && bound_fp_operand(flow, value, result->fp, index, &bound->fp);
  if (op == OP_FCMP) {
    bound->fp = operand_of_fcmp(flow, value, truth, index);
    return !index || value->operands[0] != value->operands[1];
  }
  if (op >= OP_IS_FPCLASS && op <= OP_IS_NORMAL && !index) {
    unsigned may, must;
    flow_tested_classes(value, flow_operand(flow, value, value->operand_count - 1), &may, &must);
    bound->fp = of_classes(type, truth ? may : ~must);
  } else if (op == OP_ICMP && type_is_int(type) && type->bits <= 64) {
    bound->integer = operand_of_icmp(flow, value, truth, index);
  } else if (op == OP_BITCAST && type->bits <= 64) {
    *bound = operand_of_bitcast(type, value->type, result);
  } else if (op >= OP_ADD && op <= OP_SEXT) {
    bound->integer = operand_of_integer(flow, value, &result->integer, index);
  } else {
    return false;
  }
  return true;
}
