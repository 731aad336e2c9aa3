// Makes a part of a function safe to analyse. Its edges are partly made up, so they may differ from the real
// ones. Facts stay true because they follow values, not paths: in a part, no branch narrows a value, a phi
// joins all that it lists, and a value that is not computed before its use is unknown.
#include "ir/ir.h"

static uint64_t edge_key(BlockId from, BlockId to) { return (uint64_t)from << 32 | to; }

static void add_edges_to_phis(IrFunction *function, Arena *arena, Arena *scratch) {
  Map edges = {0};
  for (BlockId from = 0; from < function->blocks.count; from++)
    EACH(to, &ir_block(function, from)->successors)
      map_put(scratch, &edges, edge_key(from, *to), 0);
  for (ValueId id = function->argument_count; id < function->instruction_end; id++) {
    const IrValue *phi = ir_value(function, id);
    for (uint32_t i = 0; phi->op == OP_PHI && i < phi->operand_count; i++) {
      if (map_get(&edges, edge_key(phi->incoming[i], phi->block)) != NONE)
        continue;
      map_put(scratch, &edges, edge_key(phi->incoming[i], phi->block), 0);
      PUSH(arena, &function->blocks.data[phi->incoming[i]].successors, phi->block);
      function->env.extent = EXTENT_PIECES;
    }
  }
}

static void mark_reached(const IrFunction *function, BlockId root, bool *is_reached, Arena *scratch) {
  IndexVec work = {0};
  is_reached[root] = true;
  for (PUSH(scratch, &work, root); work.count;) {
    const IrBlock *block = ir_block(function, POP(&work));
    EACH(next, &block->successors) {
      if (!is_reached[*next])
        PUSH(scratch, &work, *next);
      is_reached[*next] = true;
    }
  }
}

void ir_connect_fragment(IrFunction *function, Arena *arena, Arena *scratch) {
  add_edges_to_phis(function, arena, scratch);
  bool *is_reached = NEW(scratch, bool, function->blocks.count),
       *is_target = NEW(scratch, bool, function->blocks.count);
  EACH(block, &function->blocks)
    EACH(target, &block->successors)
      is_target[*target] = true;
  mark_reached(function, 0, is_reached, scratch);
  // First the blocks that nothing branches to, then one of each cycle that is left.
  for (int takes_targets = 0; takes_targets < 2; takes_targets++)
    for (BlockId id = 1; id < function->blocks.count; id++) {
      if (is_reached[id] || (is_target[id] && !takes_targets))
        continue;
      PUSH(arena, &function->blocks.data[0].successors, id);
      mark_reached(function, id, is_reached, scratch);
    }
}

static bool comes_before(const IrFunction *function, ValueId operand, ValueId user, BlockId place) {
  BlockId block = ir_value(function, operand)->block;
  return block == NONE || ir_block(function, block)->position < ir_block(function, place)->position ||
         (block == place && (operand < user || ir_value(function, user)->op == OP_PHI));
}

// A second way into a header may really be a way round its loop.
static bool has_several_entries(const IrFunction *function, const IrLoop *loop) {
  uint32_t entries = 0;
  EACH(from, &ir_block(function, loop->header)->predecessors)
    entries += !ir_loop_contains(function, loop, *from);
  return entries > 1;
}

void ir_settle_fragment(IrFunction *function, Arena *arena) {
  for (ValueId id = function->argument_count; id < function->instruction_end; id++) {
    IrValue user = *ir_value(function, id);
    for (uint32_t i = 0; i < user.operand_count; i++) {
      if (comes_before(function, user.operands[i], id, user.op == OP_PHI ? user.incoming[i] : user.block))
        continue;
      const IrValue *late = ir_value(function, user.operands[i]);
      IrValue unknown = {
          .type = late->type, .name = late->name, .block = NONE, .line = late->line, .op = OP_OTHER};
      user.operands[i] = function->values.count;
      PUSH(arena, &function->values, unknown);
    }
  }
  EACH(loop, &function->loops) {
    if (ir_is_partial(function) && has_several_entries(function, loop))
      function->env.extent = EXTENT_PIECES;
  }
}

// A missing block may lead back into the loop, but only to a block that does not list its predecessors.
bool ir_loop_is_whole(const IrFunction *function, const IrLoop *loop) {
  for (uint32_t position = loop->first_position + 1;
       ir_is_partial(function) && position <= loop->last_position; position++) {
    const IrBlock *block = ir_block(function, function->order.data[position]);
    if (ir_value(function, block->instructions.data[0])->op != OP_PHI &&
        block->listed_predecessors != block->predecessors.count)
      return false;
  }
  return !ir_has_gaps(function) && !function->may_be_resumed;
}
