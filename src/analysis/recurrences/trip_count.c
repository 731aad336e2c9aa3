// How many whole iterations a loop runs: the least that any of its exit tests allows. Only a test that every
// iteration passes gives a count, and the result is exact only if every way out has one. Calls are taken to
// return.
#include "analysis/recurrences/counting.h"

enum { MAX_COUNTED_TESTS = 8, MAX_CONDITION_DEPTH = 4, STEPS_PER_TEST = 600, MAX_SOURCE_DEPTH = 6 };

// The loop goes on only while `condition` has this truth, or for a switch, differs from `exit_case`.
typedef struct {
  BlockId block;
  ValueId condition, exit_case;
  bool truth;
} Exit;

typedef struct {
  const Cycle *cycle;
  BlockId above_latches; // the last block that every iteration passes
  Exit tests[MAX_COUNTED_TESTS];
  uint32_t test_count;
  LoopExits *summary;
  bool has_other_exit;
} Exits;

static BlockId last_common_block(const IrFunction *function, const IrLoop *loop) {
  BlockId block = NONE;
  EACH(latch, &ir_block(function, loop->header)->predecessors) {
    if (!ir_loop_contains(function, loop, *latch))
      continue;
    block = block == NONE ? *latch : block;
    while (!ir_dominates(function, block, *latch))
      block = ir_block(function, block)->dominator;
  }
  return block;
}

static bool is_latch(const Cycle *cycle, BlockId block) {
  EACH(target, &ir_block(cycle->function, block)->successors) {
    if (*target == cycle->loop->header)
      return true;
  }
  return false;
}

// Whether the value rests on something that the loop reads or calls anew, which no analysis can count.
static bool rests_on_data(const Cycle *cycle, ValueId id, int depth) {
  const IrValue *value = cycle_value(cycle, id);
  if (is_invariant(cycle, id) || !depth)
    return false;
  if (value->op == OP_LOAD || value->op == OP_CALL || value->op == OP_ATOMIC)
    return true;
  for (uint32_t i = 0; i < MIN(value->operand_count, 3); i++)
    if (rests_on_data(cycle, value->operands[i], depth - 1))
      return true;
  return false;
}

static void add_test(Exits *exits, Exit exit, int depth) {
  const IrFunction *function = exits->cycle->function;
  const IrValue *condition = ir_value(function, exit.condition);
  ValueId parts[2], negated = negated_condition(function, condition);
  bool may_split = depth && exit.exit_case == NONE;
  if (may_split && negated != NONE) {
    add_test(exits, (Exit){exit.block, negated, NONE, !exit.truth}, depth - 1);
  } else if (may_split && split_condition(function, condition, exit.truth, parts)) {
    add_test(exits, (Exit){exit.block, parts[0], NONE, exit.truth}, depth - 1);
    add_test(exits, (Exit){exit.block, parts[1], NONE, exit.truth}, depth - 1);
  } else if (exits->test_count < MAX_COUNTED_TESTS) {
    exits->tests[exits->test_count++] = exit;
  } else {
    exits->has_other_exit = true;
  }
}

// Unoptimised `a && b` joins its halves in a phi, and a branch on that phi leaves. An edge that brings the
// constant that leaves is then an exit of its own.
static bool add_short_circuit(Exits *exits, Exit exit) {
  const Cycle *cycle = exits->cycle;
  const IrValue *join = cycle_value(cycle, exit.condition);
  if (join->op != OP_PHI || join->block != exit.block || is_header_phi(cycle, exit.condition))
    return false;
  uint32_t last = NONE;
  for (uint32_t i = 0; i < join->operand_count; i++) {
    const IrValue *brought = cycle_value(cycle, join->operands[i]);
    if (ir_is_int_constant(brought) && brought->bits != exit.truth)
      continue;
    if (last != NONE)
      return false;
    last = i;
  }
  if (last == NONE)
    return false;
  for (uint32_t i = 0; i < join->operand_count; i++) {
    const IrBlock *from = ir_block(cycle->function, join->incoming[i]);
    const IrValue *branch = ir_terminator(cycle->function, join->incoming[i]);
    if (i == last)
      add_test(exits, (Exit){exit.block, join->operands[i], NONE, exit.truth}, MAX_CONDITION_DEPTH);
    else if (branch->op == OP_BRANCH && branch->operand_count && from->position != NONE &&
             from->loop == ir_block(cycle->function, exit.block)->loop &&
             from->successors.data[0] != from->successors.data[1] &&
             ir_dominates(cycle->function, join->incoming[i], join->incoming[last]))
      add_test(exits, (Exit){exit.block, branch->operands[0], NONE, from->successors.data[0] != exit.block},
               MAX_CONDITION_DEPTH);
    else
      exits->has_other_exit = true;
  }
  return true;
}

static void add_exit(Exits *exits, BlockId block, uint32_t edge) {
  const Cycle *cycle = exits->cycle;
  const IrValue *branch = ir_terminator(cycle->function, block);
  bool is_always_passed =
      ir_block(cycle->function, block)->loop == ir_block(cycle->function, cycle->loop->header)->loop &&
      ir_dominates(cycle->function, block, exits->above_latches);
  Exit exit = {block, branch->operand_count ? branch->operands[0] : NONE, NONE, edge == 1};
  if (!is_always_passed || (branch->op != OP_BRANCH && (branch->op != OP_SWITCH || !edge))) {
    exits->has_other_exit = true;
    exits->summary->uncountable = (ValueId)(branch - cycle->function->values.data);
  } else if (branch->op == OP_SWITCH) {
    exit.exit_case = branch->operands[edge];
    add_test(exits, exit, 0);
  } else if (!add_short_circuit(exits, exit)) {
    add_test(exits, exit, MAX_CONDITION_DEPTH);
  }
}

static void find_exits(Exits *exits) {
  const Cycle *cycle = exits->cycle;
  LoopExits *summary = exits->summary;
  for (uint32_t position = cycle->loop->first_position; position <= cycle->loop->last_position; position++) {
    BlockId block = cycle->function->order.data[position];
    IndexVec targets = ir_block(cycle->function, block)->successors;
    bool leaves = false;
    for (uint32_t edge = 0; edge < targets.count; edge++)
      if (!ir_loop_contains(cycle->function, cycle->loop, targets.data[edge])) {
        add_exit(exits, block, edge);
        leaves = true;
      }
    summary->block_count += leaves;
    summary->leaves_at_header |= leaves && block == cycle->loop->header;
    summary->leaves_at_latch |= leaves && is_latch(cycle, block);
  }
}

static TestCount count_exit(Counting *counting, const Exits *exits, const Exit *exit) {
  const Cycle *cycle = counting->cycle;
  const IrValue *condition = cycle_value(cycle, exit->condition);
  ExitTest test = {.fewest = is_latch(cycle, exit->block),
                   .is_only = exits->test_count == 1 && !exits->has_other_exit};
  test.must_leave = test.is_only && cycle->hints.must_progress && !cycle->loop_may_interact;
  counting->steps_left = STEPS_PER_TEST;
  if (exit->exit_case != NONE) {
    test.goes_on = (Relation){exit->condition, exit->exit_case, CMP_LESS | CMP_GREATER, false};
    return count_test(counting, &test);
  }
  TestCount result = {0};
  if (condition->op == OP_ICMP) {
    test.goes_on = relation_of(condition, exit->truth);
    result = count_test(counting, &test);
  }
  if (result.count.is_known)
    return result;
  return (TestCount){.count = formula_plus(counting->algebra,
                                           replay_test(counting, exit->condition, exit->truth), test.fewest),
                     .is_replayed = true,
                     .bound = NONE};
}

// A bound that only restates the width of a counter.
static bool says_nothing(Formula bound) { return !bound.count && bound.constant >= INT32_MAX - 1; }

static TripCount count_exits(const Exits *exits, bool marks_signed) {
  const Cycle *cycle = exits->cycle;
  Counting counting = {.cycle = cycle,
                       .algebra = {.arena = cycle->scratch},
                       .marks_signed = marks_signed,
                       .followed_phi = NONE};
  find_guards(&counting);
  TripCount result = {.is_exact = !exits->has_other_exit, .bound = NONE};
  Formula least = {0};
  exits->summary->are_counted = !exits->has_other_exit;
  for (const Exit *exit = exits->tests; exit < exits->tests + exits->test_count; exit++) {
    TestCount own = count_exit(&counting, exits, exit);
    exits->summary->are_counted &= !own.is_replayed;
    if (!own.count.is_known && rests_on_data(cycle, exit->condition, MAX_SOURCE_DEPTH))
      exits->summary->uncountable = exit->condition;
    if (!own.count.is_known || (own.premise.length && (exits->test_count > 1 || exits->has_other_exit))) {
      result.is_exact = false;
      continue;
    }
    least = least.is_known ? number_minimum(&counting, least, own.count) : own.count;
    if (!least.is_known)
      return (TripCount){.bound = NONE};
    result.premise = own.premise;
    result.stride = own.stride;
    result.bound = own.bound;
  }
  if (!least.is_known || (!result.is_exact && says_nothing(least)))
    return (TripCount){.bound = NONE};
  uint8_t readings = formula_readings(least) | (result.premise.length ? formula_readings(result.stride) : 0);
  if (readings == (READS_SIGNED | READS_UNSIGNED) && !marks_signed)
    return count_exits(exits, true);
  result.formula = least;
  result.count = str_copy(cycle->arena, formula_text(cycle->scratch, least));
  result.is_signed = (readings & READS_SIGNED) && !marks_signed;
  Whole greatest = span_of_formula(least).greatest;
  result.most = result.premise.length || greatest > UINT64_MAX || greatest < 0 ? 0 : (uint64_t)greatest;
  return result;
}

TripCount find_trip_count(const Cycle *cycle, LoopExits *summary) {
  *summary = (LoopExits){.uncountable = NONE};
  Exits exits = {
      .cycle = cycle, .above_latches = last_common_block(cycle->function, cycle->loop), .summary = summary};
  find_exits(&exits);
  if (!ir_loop_is_whole(cycle->function, cycle->loop) || !cycle->facts->is_reached[cycle->loop->header])
    return (TripCount){.bound = NONE};
  return count_exits(&exits, false);
}
