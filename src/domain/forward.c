// Hands one lane to the rules of its operation's family. Poison and undef in an operand taint the result, and
// only a value that is not undef is the same in two uses.
#include "domain/lanewise.h"

#include "domain/fp/bits.h"
#include "domain/fp/transfer.h"
#include "domain/integer/transfer.h"

static bool is_one_value(const LaneStep *lane) {
  return (lane->step.is_same || (lane->step.relation & IS_SQUARE)) &&
         !(lane->operands[0]->taint & MAY_BE_UNDEF);
}

// Returns the notes on what it makes.
static uint8_t evaluate_fp(const LaneStep *lane, Fact *result) {
  const IrType *first = lane->operand_types[0];
  FpStep step = fp_step_for(&lane->step, lane->type, type_is_fp(first) ? first : lane->type);
  for (uint32_t i = 0; i < lane->step.operand_count; i++) {
    const IrType *type = lane->operand_types[i];
    if (type_is_fp(type)) {
      step.operands[step.operand_count++] = &lane->operands[i]->fp;
    } else if (type_is_int(type)) {
      step.integer = &lane->operands[i]->integer;
      step.integer_bits = type->bits;
    }
  }
  step.is_same = is_one_value(lane);
  FpOutcome outcome = fp_transfer(&step);
  result->fp = outcome.set;
  result->taint |= outcome.may_be_poison ? MAY_BE_POISON : 0;
  return outcome.notes;
}

static void evaluate_integer(const LaneStep *lane, Fact *result) {
  IntStep step = {lane->step.op, lane->step.flags, lane->type->bits, lane->operand_types[0]->bits, {0}};
  for (uint32_t i = 0; i < lane->step.operand_count; i++)
    step.operands[i] = &lane->operands[i]->integer;
  result->integer = int_transfer(&step);
  result->taint |= int_may_create_poison(&step) ? MAY_BE_POISON : 0;
}

// LangRef says that inputs are flushed, but back ends fold operations without a look at the denormal mode.
static FpSet seen_operand(const LaneStep *lane, uint32_t index) {
  const IrType *type = lane->operand_types[index];
  return fp_flushed(&lane->operands[index]->fp, format_of(type),
                    env_denormals(lane->step.env, type).input | DENORMAL_KEPT);
}

void compared_sets(const LaneStep *compare, FpSet seen[2]) {
  for (uint32_t i = 0; i < 2; i++) {
    seen[i] = seen_operand(compare, i);
    fp_apply_flags(&seen[i], format_of(compare->operand_types[i]), compare->step.flags);
  }
}

static void evaluate_compare(const LaneStep *lane, Fact *result) {
  const IrType *type = lane->operand_types[0];
  unsigned predicate = lane->step.predicate, outcomes = CMP_ORDERED;
  if (type_is_fp(type)) {
    FpSet seen[2];
    compared_sets(lane, seen);
    outcomes = fp_compare(&seen[0], &seen[1], format_of(type));
  } else if (type_is_int(type) && type->bits <= 64) {
    outcomes = int_compare(&lane->operands[0]->integer, &lane->operands[1]->integer, type->bits,
                           predicate & CMP_SIGNED);
  }
  unsigned relation = lane->step.relation;
  outcomes &= ~((relation & NOT_ABOVE ? CMP_GREATER : 0U) | (relation & NOT_BELOW ? CMP_LESS : 0) |
                (relation & NOT_EQUAL ? CMP_EQUAL : 0));
  if (is_one_value(lane))
    outcomes &= CMP_EQUAL | CMP_UNORDERED;
  result->integer = int_boolean(outcomes & ~predicate, outcomes & predicate);
  result->taint |= lane->step.flags & (FLAG_NNAN | FLAG_NINF | FLAG_SAMESIGN) ? MAY_BE_POISON : 0;
}

void tested_classes(const LaneStep *test, unsigned *may, unsigned *must) {
  *may = *must = operations[test->step.op].tested_classes;
  if (!*may) {
    const IntSet *mask = &test->operands[test->step.operand_count - 1]->integer;
    *may = ~mask->zeros & FC_ALL;
    *must = mask->ones & FC_ALL;
  }
}

static void evaluate_class_test(const LaneStep *lane, Fact *result) {
  unsigned may, must;
  tested_classes(lane, &may, &must);
  result->integer = int_boolean(fp_has(&lane->operands[0]->fp, ~must), fp_has(&lane->operands[0]->fp, may));
}

static void evaluate_to_integer(const LaneStep *lane, Fact *result) {
  FpSet seen = seen_operand(lane, 0);
  IntOutcome outcome =
      fp_to_integer(lane->step.op, &seen, format_of(lane->operand_types[0]), lane->type->bits);
  // What is poison to LLVM is some number to a constrained conversion, and to a shader.
  bool is_some_number = lane->step.dialect == DIALECT_CONSTRAINED || !env_trusts_flags(lane->step.env);
  // Only AMDGPU says what the exponent of a NaN or an infinity is.
  bool is_unspecified =
      lane->step.op == OP_EXPONENT && lane->step.dialect != DIALECT_AMDGCN && fp_has(&seen, FC_NAN | FC_INF);
  result->integer =
      is_unspecified || (outcome.may_be_poison && is_some_number) ? int_any(lane->type->bits) : outcome.set;
  result->taint |= outcome.may_be_poison ? MAY_BE_POISON : 0;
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

uint8_t evaluate_lane(const LaneStep *lane, Fact *result) {
  const Fact *first = lane->operands[0];
  if (lane->step.op == OP_FREEZE) {
    *result = first->taint ? fact_any(lane->type, 0) : *first;
    return 0;
  }
  uint8_t notes = 0;
  result->taint = lane->step.flags & FLAG_NNEG ? MAY_BE_POISON : 0;
  for (uint32_t i = 0; i < lane->step.operand_count; i++) {
    result->taint |= lane->operands[i]->taint;
    if (type_is_fp(lane->operand_types[i]))
      notes |= (fp_has(&lane->operands[i]->fp, FC_NAN) ? TAKES_NAN : 0) |
               (fp_has(&lane->operands[i]->fp, FC_INF) ? TAKES_INFINITY : 0);
  }
  switch (op_family(lane->step.op)) {
  case FAMILY_ARITHMETIC:
  case FAMILY_DERIVED: notes |= evaluate_fp(lane, result); break;
  case FAMILY_INTEGER: evaluate_integer(lane, result); break;
  case FAMILY_COMPARE: evaluate_compare(lane, result); break;
  case FAMILY_CLASS_TEST: evaluate_class_test(lane, result); break;
  case FAMILY_TO_INTEGER: evaluate_to_integer(lane, result); break;
  default:
    if (lane->step.op == OP_BITCAST)
      evaluate_bitcast(lane->operand_types[0], lane->type, first, result);
    else
      *result = fact_any(lane->type, MAY_BE_POISON | MAY_BE_UNDEF);
  }
  return notes;
}
