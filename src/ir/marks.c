// Flags that say of one instruction what only a look at the whole function can tell.
#include "ir/ir.h"

void ir_spread_rewriting_flags(IrFunction *function) {
  for (ValueId id = function->argument_count; id < function->values.count; id++)
    function->rewriting_flags |= ir_value(function, id)->flags & FLAGS_REWRITING;
  for (ValueId id = 0; (function->rewriting_flags & FLAG_REASSOC) && id < function->values.count; id++)
    function->values.data[id].flags |= FLAG_IN_REGROUPING;
}

// Follows the addresses of allocas through all but memory and calls.
static void mark_stack_loads(IrFunction *function, IndexVec work, Arena *scratch) {
  Uses uses = ir_find_uses(function, scratch);
  bool *is_on_stack = NEW(scratch, bool, function->values.count);
  while (work.count) {
    IndexVec users = users_of(&uses, POP(&work));
    EACH(id, &users) {
      IrValue *user = &function->values.data[*id];
      if (user->op == OP_LOAD) {
        user->flags |= FLAG_MAY_BE_UNWRITTEN;
      } else if (user->type->kind == TYPE_POINTER && !is_on_stack[*id]) {
        is_on_stack[*id] = true;
        PUSH(scratch, &work, *id);
      }
    }
  }
}

static bool may_store_result(const IrFunction *function, const IrValue *value) {
  if (value->op != OP_STORE)
    return (value->flags & FLAG_DEFINED) && (value->flags & FLAG_EFFECTS);
  const IrValue *stored = ir_operand(function, value, 0);
  return !(value->flags & FLAG_PROMOTED) && stored->block != NONE && stored->type->kind != TYPE_POINTER;
}

void ir_mark_loads(IrFunction *function, Arena *scratch) {
  IndexVec allocas = {0};
  bool has_load = false, follows_store = false;
  EACH(block, &function->order)
    EACH(id, &ir_block(function, *block)->instructions) {
      IrValue *value = &function->values.data[*id];
      if (value->op == OP_ALLOCA)
        PUSH(scratch, &allocas, *id);
      has_load |= value->op == OP_LOAD;
      value->flags |= value->op == OP_LOAD && follows_store && !(value->flags & FLAG_VOLATILE)
                          ? FLAG_MAY_BE_FORWARDED
                          : 0;
      follows_store |= function->rewriting_flags && may_store_result(function, value);
    }
  if (has_load && allocas.count)
    mark_stack_loads(function, allocas, scratch);
}
