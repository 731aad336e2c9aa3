// Has a computation that repeats an earlier one give way to it, so that what a branch says of one holds of
// both.
#include "ir/expand/expander.h"

// Of equal computations that do not dominate one another.
enum { MAX_CANDIDATES = 4 };

// LLVM may fuse, flush or approximate anything else in one place and not in the other.
static bool has_one_fp_result(const IrFunction *function, const IrValue *value) {
  static const bool is_exact[OP_COUNT] = {
      [OP_FADD] = true,  [OP_FSUB] = true,    [OP_FMUL] = true,   [OP_FDIV] = true,   [OP_FMA] = true,
      [OP_FPEXT] = true, [OP_FPTRUNC] = true, [OP_SITOFP] = true, [OP_UITOFP] = true, [OP_FLOOR] = true,
      [OP_FNEG] = true,  [OP_FABS] = true,    [OP_SQRT] = true,   [OP_FCMP] = true,   [OP_FPTOSI] = true};
  if (!is_exact[value->op])
    return false;
  const IrType *from = ir_operand(function, value, 0)->type;
  bool is_plain = value->rounding == ROUND_NEAREST && value->dialect <= DIALECT_LIBM &&
                  value->dialect != DIALECT_CONSTRAINED && !(value->flags & FLAGS_FAST);
  for (int i = 0; i < 2; i++) {
    const IrType *type = i ? from : value->type;
    DenormalMode mode = env_denormals(function->env.fp, type);
    is_plain &= !type_is_fp(type) ||
                (type->kind != TYPE_BFLOAT && mode.input == DENORMAL_KEPT && mode.output == DENORMAL_KEPT);
  }
  return is_plain;
}

static bool may_repeat(const Repeats *repeats, const IrValue *value) {
  if (value->promise || (value->flags & FLAG_PROMOTED))
    return false;
  return op_family(value->op) == FAMILY_INTEGER || value->op == OP_ICMP ||
         (value->op == OP_GEP && value->address) ||
         (repeats->takes_fp && has_one_fp_result(repeats->expander->function, value));
}

static bool is_same_computation(const IrValue *a, const IrValue *b) {
  bool is_same = a->op == b->op && a->type == b->type && a->predicate == b->predicate &&
                 !((a->flags ^ b->flags) & (FLAGS_OF_RULES | FLAG_STAYS_IN_RANGE)) &&
                 a->operand_count == b->operand_count &&
                 (a->op != OP_GEP || a->address->offset == b->address->offset);
  for (uint32_t i = 0; is_same && i < a->operand_count; i++)
    is_same = a->operands[i] == b->operands[i] &&
              (a->op != OP_GEP || a->address->strides[i] == b->address->strides[i]);
  return is_same;
}

// Each use of undef may differ, so nothing that takes one repeats another value.
void replace_if_repeated(Repeats *repeats, ValueId id) {
  Expander *expander = repeats->expander;
  const IrValue *value = value_at(expander, id);
  if (!may_repeat(repeats, value))
    return;
  uint64_t hash =
      value->op + (value->op == OP_GEP ? (uint64_t)value->address->offset : value->predicate) * 256;
  for (uint32_t i = 0; i < value->operand_count; i++) {
    if (value_at(expander, value->operands[i])->op == OP_UNDEF)
      return;
    hash = (hash + value->operands[i]) * UINT64_C(0x9e3779b97f4a7c15);
  }
  for (int i = 0; i < MAX_CANDIDATES; i++, hash++) {
    ValueId earlier = map_get(&repeats->computations, hash);
    if (earlier != NONE && is_same_computation(value, value_at(expander, earlier)) &&
        ir_dominates(expander->function, value_at(expander, earlier)->block, value->block) &&
        replace_uses(expander, id, earlier))
      return;
    if (earlier == NONE || i + 1 == MAX_CANDIDATES) {
      map_put(expander->arena, &repeats->computations, hash, id);
      return;
    }
  }
}

// Two NaNs from the same computation may differ in sign and payload.
static bool may_tell_nans_apart(const IrFunction *function) {
  EACH(value, &function->values) {
    if (value->op == OP_IS_FPCLASS || value->op == OP_COPYSIGN ||
        (value->op == OP_BITCAST && type_is_fp(ir_operand(function, value, 0)->type)))
      return true;
  }
  return false;
}

void replace_repeated_fp(Expander *expander) {
  const IrFunction *function = expander->function;
  if (function->rewriting_flags || function->env.fp.arithmetic == ARITHMETIC_DXIL ||
      !function->env.keeps_signed_zeros || !function->env.has_all_attributes || may_tell_nans_apart(function))
    return;
  Repeats repeats = {.expander = expander, .takes_fp = true};
  EACH(block, &function->order)
    EACH(id, &ir_block(function, *block)->instructions) {
      replace_operands(expander, *id);
      replace_if_repeated(&repeats, *id);
    }
  settle_changes(expander);
}
