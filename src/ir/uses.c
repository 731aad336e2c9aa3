#include "ir/ir.h"

Uses ir_find_uses(const IrFunction *function, Arena *arena) {
  uint32_t count = function->values.count;
  uint32_t *start = NEW(arena, uint32_t, count + 2);
  EACH(block, &function->order)
    EACH(id, &ir_block(function, *block)->instructions) {
      const IrValue *user = ir_value(function, *id);
      for (uint32_t i = 0; ir_uses_operands(user) && i < user->operand_count; i++)
        start[user->operands[i] + 2]++;
    }
  for (uint32_t i = 0; i < count; i++)
    start[i + 2] += start[i + 1];
  ValueId *users = NEW_RAW(arena, ValueId, start[count + 1]);
  EACH(block, &function->order)
    EACH(id, &ir_block(function, *block)->instructions) {
      const IrValue *user = ir_value(function, *id);
      for (uint32_t i = 0; ir_uses_operands(user) && i < user->operand_count; i++)
        users[start[user->operands[i] + 1]++] = *id;
    }
  return (Uses){start, users};
}

const IrValue *ir_place_after(const IrFunction *function, ValueId id) {
  const IrValue *value = ir_value(function, id);
  if (value->block != NONE && ir_terminator(function, value->block) == value)
    return NULL;
  const IrValue *next = ir_value(function, value->block == NONE ? function->argument_count : id + 1);
  // A landing pad, which is an OP_OTHER, must stay first after the phis.
  while (next->op == OP_PHI ||
         (value->op == OP_PHI && next->op == OP_OTHER && next != ir_terminator(function, next->block)))
    next++;
  return next;
}
