// Phis that depend on nothing of their own, and only hold a value from an earlier iteration. LLVM calls them
// fixed-order if it can compute that value before each of the phi's users.
#include "analysis/recurrences/cycle.h"

#include "ir/counter.h"

// The instruction that a chain of header phis delays, or NONE.
static ValueId delayed_value(const Cycle *cycle) {
  ValueId id = cycle->next;
  for (uint32_t hops = 0; id != NONE && is_header_phi(cycle, id); hops++)
    id = hops > 64 ? NONE : phi_next(cycle->function, cycle->loop, cycle_value(cycle, id));
  return id != NONE && in_loop(cycle, id) && cycle_value(cycle, id)->op != OP_PHI ? id : NONE;
}

// LLVM passes a value that leaves the loop through a phi of its own, in a block that only the loop's edges
// reach. So it is those edges that must come after the source.
static bool leaves_after(const Cycle *cycle, BlockId source, const IrValue *user, ValueId used) {
  for (uint32_t i = 0; user->op == OP_PHI && i < user->operand_count; i++)
    if (user->operands[i] == used && !ir_dominates(cycle->function, source, user->incoming[i]))
      return false;
  return user->op == OP_PHI || ir_dominates(cycle->function, source, user->block) ||
         (cycle->summary->exits.block_count == 1 && cycle->summary->exits.leaves_at_latch);
}

// The block that will be the header once the loop is rotated.
static BlockId first_block_of_body(const Cycle *cycle) {
  const BlockId *targets = ir_block(cycle->function, cycle->loop->header)->successors.data;
  return is_unrotated(&cycle->summary->exits)
             ? targets[!ir_loop_contains(cycle->function, cycle->loop, targets[0])]
             : cycle->loop->header;
}

// LLVM must be able to move every user of the phi below the value that it delays.
static void check_users_can_move(Cycle *cycle, ValueId delayed, Obstacle *obstacle) {
  const IrValue *source = cycle_value(cycle, delayed);
  IndexVec work = {0};
  uint32_t mark = ++cycle->walk;
  BlockId body = first_block_of_body(cycle);
  for (PUSH(cycle->scratch, &work, cycle->phi); work.count && obstacle->remedy != REMEDY_NONE;) {
    ValueId used = POP(&work);
    IndexVec users = users_of(&cycle->uses, used);
    EACH(id, &users) {
      const IrValue *user = cycle_value(cycle, *id);
      bool is_below = !in_loop(cycle, *id) ? leaves_after(cycle, source->block, user, used)
                      : user->block == source->block
                          ? cycle->rank[delayed] < cycle->rank[*id]
                          : ir_dominates(cycle->function, source->block, user->block);
      if (cycle->walked[*id] == mark || is_below || is_header_phi(cycle, *id))
        continue;
      if (!in_loop(cycle, *id)) {
        raise_obstacle(cycle, obstacle, REMEDY_NONE,
                       "`%s` is used after the loop, which can end before `%s` is computed",
                       cycle_name(cycle, used), cycle_name(cycle, delayed));
        continue;
      }
      cycle->walked[*id] = mark;
      bool can_move =
          *id != delayed && !(user->flags & FLAG_EFFECTS) && op_family(user->op) != FAMILY_TERMINATOR;
      if (can_move && user->block == body && body != cycle->loop->header)
        raise_obstacle(cycle, obstacle, REMEDY_PASSES,
                       "`%s` is not in the header; `loop-rotate` would mend that", cycle_name(cycle, *id));
      else if (!can_move || user->block != cycle->loop->header)
        raise_obstacle(cycle, obstacle, REMEDY_NONE, "%s%s%s cannot move below `%s`", user->name ? "`" : "",
                       cycle_name(cycle, *id), user->name ? "`" : "", cycle_name(cycle, delayed));
      PUSH(cycle->scratch, &work, *id);
    }
  }
}

void describe_delay(Cycle *cycle, Recurrence *result) {
  ValueId delayed = delayed_value(cycle);
  Obstacle obstacle = obstacle_of_phi(cycle_value(cycle, cycle->phi));
  if (delayed == NONE)
    raise_obstacle(cycle, &obstacle, REMEDY_NONE, "what it carries is not one plain instruction of the loop");
  else
    check_users_can_move(cycle, delayed, &obstacle);
  if (cycle->coupled_by != NONE && obstacle.remedy)
    return;
  result->category = CATEGORY_FIXED_ORDER;
  result->label = "earlier value";
  result->naming = obstacle;
  result->llvm_agrees = !obstacle.remedy;
  result->cause = STR("it only carries an earlier value forward, and accumulates nothing");
  result->blamed = cycle->phi;
  if (cycle->next != NONE)
    result->update =
        str_format(cycle->arena, "%s = %s", cycle_name(cycle, cycle->phi), cycle_name(cycle, cycle->next));
}
