// Whether LLVM 22 would make a fold that rests on one of our facts. Its pass looks only a few instructions
// back, and never into memory or a callee, so it is sure to see some facts and sure to miss others.
#include "analysis/libcalls/fold.h"

enum { MAX_DEPTH = 4, HALF_EXPONENT_BITS = 15 };

typedef enum { MISSES, MAY_MISS, SEES } Sight;

static Action action_on(const Folder *folder, ValueId id) {
  for (uint32_t low = 0, high = folder->found.calls.count; low < high;) {
    const Libcall *middle = &folder->found.calls.data[(low + high) / 2];
    if (middle->call == id)
      return middle->action;
    *(middle->call < id ? &low : &high) = (low + high) / 2 + (middle->call < id);
  }
  return ACTION_NONE;
}

// The pass has folded the calls before this one by the time that it looks.
static Sight sight_into(const Folder *folder, ValueId id) {
  const IrValue *value = ir_value(folder->function, id);
  Action action = action_on(folder, id);
  if (action != ACTION_NONE)
    return action == ACTION_INTRINSIC || action == ACTION_CONSTANT ? SEES : MAY_MISS;
  bool is_closed = value->op == OP_ARGUMENT || value->op == OP_LOAD || (value->flags & FLAG_PROMOTED) ||
                   value->op == OP_CALL || value->dialect == DIALECT_OPENCL;
  return is_closed                                                                      ? MISSES
         : value->dialect == DIALECT_INSTRUCTION || value->dialect == DIALECT_INTRINSIC ? SEES
                                                                                        : MAY_MISS;
}

static Sight sight_of_sign(const Folder *folder, ValueId id, int depth) {
  const IrFunction *function = folder->function;
  const IrValue *value = ir_value(function, id);
  unsigned below_zero = FC_NEGATIVE & ~FC_NZERO;
  if (fp_has(&fact_of(folder->input->facts, id)->fp, below_zero) && depth < MAX_DEPTH)
    return MAY_MISS;
  if (value->op == OP_CONSTANT || value->op == OP_COMPOSITE ||
      !(below_zero & ~ir_promise(function, value)->limits.excluded_classes))
    return SEES;
  Sight sight = sight_into(folder, id);
  if (sight != SEES)
    return function->has_assumptions ? MAY_MISS : sight;
  const ValueId *operands = ir_written_operands(function, id);
  switch (value->op) {
  case OP_FABS:
  case OP_UITOFP:
  case OP_SQRT:
  case OP_EXP:
  case OP_EXP2:
  case OP_EXP10: return SEES;
  case OP_FMUL:
    if (operands[0] == operands[1])
      return SEES;
    __attribute__((fallthrough));
  case OP_FADD:
  case OP_FPEXT:
  case OP_FPTRUNC:
  case OP_SELECT:
    for (uint32_t i = value->op == OP_SELECT; i < value->operand_count; i++)
      if (!depth || sight_of_sign(folder, operands[i], depth - 1) != SEES)
        return MAY_MISS;
    return SEES;
  default: return MAY_MISS;
  }
}

static Sight sight_of_wholeness(const Fold *fold) {
  const IrValue *value = fold_operand(fold, 1);
  if (value->op == OP_CONSTANT || value->op == OP_COMPOSITE)
    return SEES;
  Sight sight = sight_into(fold->folder, fold_operand_id(fold, 1));
  if (op_has(value->op, FROM_INTEGER) && value->dialect == DIALECT_INSTRUCTION) {
    bool may_overflow = fold->type->kind == TYPE_HALF &&
                        ir_operand(fold->folder->function, value, 0)->type->bits > HALF_EXPONENT_BITS;
    return may_overflow && !(fold->call->flags & FLAG_NINF) ? MAY_MISS : SEES;
  }
  if (!str_among(operation_intrinsic(value->op), "trunc floor ceil rint nearbyint round roundeven") ||
      sight == MISSES)
    return action_on(fold->folder, fold_operand_id(fold, 1)) == ACTION_CONSTANT ? MAY_MISS : MISSES;
  return (fold->call->flags & FLAG_NINF) && (fold->call->flags & FLAG_NNAN) ? sight : MAY_MISS;
}

static void note_sight(Fold *fold, Sight sight, const char *fact) {
  if (sight != SEES && !fold->result->llvm_differs.length)
    fold->result->llvm_differs =
        str_format(fold->arena,
                   sight == MISSES ? "LLVM 22 does not make this fold, since it cannot tell that %s."
                                   : "LLVM 22 makes this fold only if it too can tell that %s.",
                   fact);
}

void note_need_of_sign(Fold *fold) {
  note_sight(fold, sight_of_sign(fold->folder, fold_operand_id(fold, 0), MAX_DEPTH), "x is never negative");
}

void note_need_of_wholeness(Fold *fold) { note_sight(fold, sight_of_wholeness(fold), "y is a whole number"); }
