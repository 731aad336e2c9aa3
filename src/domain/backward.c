// Runs one operation backwards, from its result to one of its operands. It is asked only of a result that is
// not poison, and each operation here passes poison on, so the operand is not poison either.
#include "domain/lanewise.h"

#include "domain/fp/bits.h"
#include "domain/integer/transfer.h"

static FpSet of_classes(const IrType *type, unsigned classes) {
  return fp_of_classes(format_of(type), classes & FC_ALL);
}

static FpSet operand_of_fcmp(const LaneStep *compare, bool truth, uint32_t side) {
  const IrType *type = compare->operand_types[0];
  unsigned outcomes = compare->step.predicate ^ (truth ? 0 : CMP_ORDERED | CMP_UNORDERED);
  if (compare->step.is_same)
    return of_classes(type,
                      (outcomes & CMP_EQUAL ? FC_NUMBER : 0) |
                          (compare->operands[0]->fp.leeway.traits & LEEWAY_ESCAPES_TESTS ? FC_ZERO : 0) |
                          (outcomes & CMP_UNORDERED ? FC_NAN : 0));
  FpSet seen[2];
  compared_sets(compare, seen);
  FpSet kept = seen[side];
  fp_restrict(&kept, side ? predicate_swapped(outcomes) : outcomes, &seen[!side], format_of(type));
  if (fp_has(&kept, FC_ZERO) && env_denormals(compare->step.env, type).input != DENORMAL_KEPT) {
    FpSet flushed = of_classes(type, FC_SUB);
    fp_join(&kept, &flushed);
  }
  if (compare->operands[side]->fp.leeway.traits & LEEWAY_ESCAPES_TESTS)
    kept.classes |= FC_ZERO;
  return kept;
}

static IntSet operand_of_icmp(const LaneStep *compare, bool truth, uint32_t side) {
  unsigned predicate = compare->step.predicate ^ (truth ? 0 : CMP_ORDERED);
  IntSet kept = compare->operands[side]->integer;
  int_restrict(&kept, side ? predicate_swapped(predicate) : predicate, &compare->operands[!side]->integer,
               compare->operand_types[0]->bits);
  return kept;
}

static Fact operand_of_bitcast(const IrType *from, const IrType *to, const Fact *result) {
  IntSet bits = type_is_fp(to) ? fp_to_bits(&result->fp, format_of(to)) : result->integer;
  return type_is_fp(from) ? (Fact){.fp = fp_from_bits(&bits, format_of(from))} : (Fact){.integer = bits};
}

static IntSet operand_of_integer(const LaneStep *lane, const IntSet *result) {
  IntStep step = {lane->step.op, 0, lane->type->bits, lane->operand_types[0]->bits, {0}};
  for (uint32_t i = 0; i < lane->step.operand_count; i++)
    step.operands[i] = &lane->operands[i]->integer;
  return int_operand_given(&step, lane->step.asked_operand, result);
}

static bool bound_fp_operand(const LaneStep *lane, FpSet result, FpSet *bound) {
  const Step *step = &lane->step;
  uint32_t index = step->asked_operand;
  if ((step->flags & FLAG_NSZ) && fp_has(&result, FC_ZERO))
    result.classes |= FC_ZERO;
  if (op_has(step->op, SETS_SIGN)) {
    *bound = fp_negated(&result);
    if (step->op != OP_FNEG) {
      fp_join(bound, &result);
      bound->classes |= step->dialect == DIALECT_DXIL && fp_has(bound, FC_NAN) ? FC_NAN : 0;
    }
    return !index;
  }
  // In a merged formula, an operand's overflow may not happen, and a NaN may cancel out.
  bool keeps_infinity = op_has(step->op, KEEPS_INFINITY) && !(step->flags & FLAG_CONTRACT);
  NanPolicy policy = operations[step->op].nan_policy;
  if (fp_has(&result, FC_NAN) || (policy != NANS_PASSED && policy != NANS_QUIETED) ||
      (step->flags & (FLAG_REASSOC | FLAG_AFN)) || step->dialect == DIALECT_DXIL ||
      step->dialect == DIALECT_APPROXIMATE)
    return false;
  unsigned classes = keeps_infinity && !fp_has(&result, FC_INF) ? FC_FINITE : FC_NUMBER;
  *bound = of_classes(lane->operand_types[index], classes);
  return fp_has(&lane->operands[index]->fp, ~classes);
}

static bool bound_moved_operand(const LaneStep *lane, const Fact *result, Fact *bound) {
  const IrType *type = lane->operand_types[0];
  *bound = *result;
  if (lane->step.op == OP_BITCAST && type->bits <= 64) {
    *bound = operand_of_bitcast(type, lane->type, result);
    return true;
  }
  if (lane->step.op == OP_FREEZE)
    return !lane->operands[0]->taint;
  return lane->step.op == OP_COPY && !lane->step.asked_operand && !(lane->step.flags & FLAG_NSZ);
}

bool bound_operand(const LaneStep *lane, const Fact *result, Fact *bound) {
  uint32_t index = lane->step.asked_operand;
  const IrType *type = lane->operand_types[index];
  bool truth = type_is_int(lane->type) && int_may_be(&result->integer, true);
  unsigned may, must;
  switch (op_family(lane->step.op)) {
  case FAMILY_MOVE: return bound_moved_operand(lane, result, bound);
  case FAMILY_ARITHMETIC:
  case FAMILY_DERIVED: return type_is_fp(type) && bound_fp_operand(lane, result->fp, &bound->fp);
  case FAMILY_COMPARE:
    if (type_is_fp(type)) {
      bound->fp = operand_of_fcmp(lane, truth, index);
      return !index || !lane->step.is_same;
    }
    if (!type_is_int(type) || type->bits > 64)
      return false;
    bound->integer = operand_of_icmp(lane, truth, index);
    return true;
  case FAMILY_CLASS_TEST:
    if (index)
      return false;
    tested_classes(lane, &may, &must);
    bound->fp = of_classes(type, truth ? may : ~must);
    return true;
  case FAMILY_INTEGER:
    if (lane->step.dialect != DIALECT_INSTRUCTION)
      return false;
    bound->integer = operand_of_integer(lane, &result->integer);
    return true;
  default: return false;
  }
}
