// What a branch decides within one iteration. Each arm gives its name to the blocks that only it reaches; a
// block that two names reach is a join, and the branch picks the values of its phis. Blocks are visited in
// the function's order, so all of a block's forward edges have been seen before it.
#include "analysis/recurrences/cycle.h"

typedef struct {
  Cycle *cycle;
  BlockId fork;
  uint32_t mark, open_count; // of the blocks that have a name and are yet to be visited
  bool goes_round;           // some arm has reached the header
  Steering found;
} Walk;

static bool is_named(const Walk *walk, BlockId block) { return walk->cycle->arm_mark[block] == walk->mark; }

// The arm along whose path the edge lies, or NONE.
static BlockId arm_of_edge(const Walk *walk, BlockId from, BlockId to) {
  return from == walk->fork ? to : is_named(walk, from) ? walk->cycle->arm[from] : NONE;
}

static void add_picked_phis(Walk *walk, BlockId join) {
  Cycle *cycle = walk->cycle;
  const ValueId *id = ir_block(cycle->function, join)->instructions.data;
  for (const IrValue *phi; (phi = cycle_value(cycle, *id))->op == OP_PHI; id++) {
    BlockId first_arm = NONE;
    ValueId first_value = NONE;
    bool arms_differ = false, values_differ = false;
    cycle->steps += phi->operand_count;
    for (uint32_t i = 0; i < phi->operand_count; i++) {
      BlockId arm = arm_of_edge(walk, phi->incoming[i], join);
      if (arm != NONE && first_arm == NONE) {
        first_arm = arm;
        first_value = phi->operands[i];
      }
      arms_differ |= arm != NONE && arm != first_arm;
      values_differ |= arm != NONE && !cycle_same_value(cycle, phi->operands[i], first_value);
    }
    if (arms_differ && values_differ)
      PUSH(cycle->scratch, &walk->found.phis, *id);
  }
}

// The branch decides how often this inner loop runs, and so all that the loop computes.
static void add_all_phis(Walk *walk, BlockId header) {
  Cycle *cycle = walk->cycle;
  for (const ValueId *id = ir_block(cycle->function, header)->instructions.data;
       cycle_value(cycle, *id)->op == OP_PHI; id++)
    PUSH(cycle->scratch, &walk->found.phis, *id);
}

static void follow_edges(Walk *walk, BlockId from) {
  Cycle *cycle = walk->cycle;
  const IrFunction *function = cycle->function;
  EACH(to, &ir_block(function, from)->successors) {
    BlockId arm = arm_of_edge(walk, from, *to);
    cycle->steps++;
    if (!ir_loop_contains(function, cycle->loop, *to)) {
      walk->found.effect = LAST(&ir_block(function, from)->instructions);
    } else if (*to == cycle->loop->header) {
      walk->goes_round = true;
    } else if (ir_block(function, *to)->position <= ir_block(function, from)->position) {
      if (ir_block(function, *to)->position <= ir_block(function, walk->fork)->position)
        add_all_phis(walk, *to);
    } else {
      walk->open_count += !is_named(walk, *to);
      cycle->arm[*to] = is_named(walk, *to) && cycle->arm[*to] != arm ? *to : arm;
      cycle->arm_mark[*to] = walk->mark;
    }
  }
}

static void find_effect(Walk *walk, BlockId block) {
  const IndexVec *instructions = &ir_block(walk->cycle->function, block)->instructions;
  for (uint32_t i = 0; i < instructions->count && walk->found.effect == NONE; i++, walk->cycle->steps++)
    if (has_side_effect(cycle_value(walk->cycle, instructions->data[i])))
      walk->found.effect = instructions->data[i];
}

Steering cycle_steering(Cycle *cycle, ValueId branch) {
  const IrFunction *function = cycle->function;
  Walk walk = {cycle, cycle_value(cycle, branch)->block, ++cycle->walk, .found.effect = NONE};
  follow_edges(&walk, walk.fork);
  // A plain exit test picks nothing: all that follows it in the loop is on one arm.
  if (walk.open_count + walk.goes_round < 2 && walk.found.effect != NONE)
    return walk.found;
  for (uint32_t position = ir_block(function, walk.fork)->position + 1; walk.open_count;
       position++, cycle->steps++) {
    BlockId block = function->order.data[position];
    if (!is_named(&walk, block))
      continue;
    add_picked_phis(&walk, block);
    if (!--walk.open_count && !walk.goes_round)
      break;
    find_effect(&walk, block);
    follow_edges(&walk, block);
  }
  if (walk.goes_round)
    add_picked_phis(&walk, cycle->loop->header);
  return walk.found;
}
