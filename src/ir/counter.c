#include "ir/counter.h"

static ValueId common_incoming(const IrFunction *function, const IrLoop *loop, const IrValue *phi,
                               bool from_inside) {
  ValueId common = NONE;
  for (uint32_t i = 0; i < phi->operand_count; i++) {
    if (ir_block(function, phi->incoming[i])->position == NONE ||
        ir_loop_contains(function, loop, phi->incoming[i]) != from_inside)
      continue;
    if (common != NONE && common != phi->operands[i])
      return NONE;
    common = phi->operands[i];
  }
  return common;
}

ValueId phi_start(const IrFunction *function, const IrLoop *loop, const IrValue *phi) {
  return common_incoming(function, loop, phi, false);
}

ValueId phi_next(const IrFunction *function, const IrLoop *loop, const IrValue *phi) {
  return common_incoming(function, loop, phi, true);
}

bool phi_constant_step(const IrFunction *function, const IrLoop *loop, ValueId id, int64_t *step) {
  const IrValue *phi = ir_value(function, id);
  if (phi->op != OP_PHI || phi->block != loop->header || phi->type->lanes)
    return false;
  ValueId next_id = phi_next(function, loop, phi);
  const IrValue *next = next_id == NONE ? NULL : ir_value(function, next_id);
  if (!next || (next->op != OP_ADD && next->op != OP_SUB))
    return false;
  uint32_t own = next->op == OP_ADD && next->operands[1] == id;
  const IrValue *amount = ir_operand(function, next, !own);
  if (next->operands[own] != id || !ir_is_int_constant(amount))
    return false;
  *step = sign_extend(next->op == OP_SUB ? -amount->bits : amount->bits, phi->type->bits);
  return *step != 0;
}

static bool read_exit_test(const IrFunction *function, const IrLoop *loop, BlockId block, Counter *counter) {
  const IrValue *branch = ir_terminator(function, block);
  if (branch->op != OP_BRANCH || !branch->operand_count)
    return false;
  const BlockId *targets = ir_block(function, block)->successors.data;
  const IrValue *test = ir_operand(function, branch, 0);
  bool stays_if_true = ir_loop_contains(function, loop, targets[0]);
  if (test->op != OP_ICMP || stays_if_true == ir_loop_contains(function, loop, targets[1]))
    return false;
  for (uint32_t side = 0; side < 2; side++) {
    ValueId tested = test->operands[side];
    const IrValue *value = ir_value(function, tested);
    unsigned predicate = test->predicate ^ (stays_if_true ? 0 : CMP_ORDERED);
    *counter = (Counter){tested,
                         test->operands[!side],
                         0,
                         side ? predicate_swapped(predicate) : predicate,
                         value->op == OP_ADD || value->op == OP_SUB,
                         .exiting = block};
    if (counter->tests_next)
      counter->phi = value->operands[ir_operand(function, value, 0)->op == OP_CONSTANT];
    if (ir_loop_contains(function, loop, ir_value(function, counter->bound)->block) ||
        !phi_constant_step(function, loop, counter->phi, &counter->step))
      continue;
    ValueId next_id = phi_next(function, loop, ir_value(function, counter->phi));
    const IrValue *next = ir_value(function, next_id);
    counter->cannot_wrap = predicate & CMP_SIGNED
                               ? next->flags & FLAG_NSW
                               : (next->flags & FLAG_NUW) && (next->op == OP_ADD) == (counter->step > 0);
    if (!counter->tests_next || next_id == tested)
      return true;
  }
  return false;
}

// A test bounds the loop only if every iteration passes it, so it must dominate all latches.
bool loop_counter(const IrFunction *function, const IrLoop *loop, Counter *counter) {
  if (!ir_loop_is_whole(function, loop))
    return false;
  const IrBlock *header = ir_block(function, loop->header);
  BlockId block = NONE;
  EACH(latch, &header->predecessors) {
    if (!ir_loop_contains(function, loop, *latch))
      continue;
    block = block == NONE ? *latch : block;
    while (!ir_dominates(function, block, *latch))
      block = ir_block(function, block)->dominator;
  }
  for (; block != header->dominator; block = ir_block(function, block)->dominator) {
    if (ir_block(function, block)->loop != header->loop)
      block = function->loops.data[ir_block(function, block)->loop].header;
    else if (read_exit_test(function, loop, block, counter))
      return true;
  }
  return false;
}
