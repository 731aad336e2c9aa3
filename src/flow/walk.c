// Visits blocks in order, with what the branches above each block imply, and repeats loops until they settle.
#include "flow/solver.h"

static void push_context(Flow *flow, BlockId id) {
  BlockState *state = &flow->blocks[id];
  state->undo_mark = flow->undo.count;
  EACH(refinement, &state->on_entry)
    flow_refine(flow, refinement);
  EACH(refinement, &state->assumed)
    flow_refine(flow, refinement);
}

// The path is indexed by depth.
void flow_move_above(Flow *flow, BlockId id) {
  const IrFunction *function = flow->function;
  while (flow->path.count && (LAST(&flow->path) == id || !ir_dominates(function, LAST(&flow->path), id)))
    flow_undo(flow, flow->blocks[POP(&flow->path)].undo_mark);
  uint32_t kept = flow->path.count, depth = ir_block(function, id)->dominator_depth;
  VEC_RESERVE(flow->arena, &flow->path, depth + 1);
  for (uint32_t level = depth; level > kept; level--)
    id = flow->path.data[level - 1] = ir_block(function, id)->dominator;
  for (flow->path.count = kept; flow->path.count < depth; flow->path.count++)
    push_context(flow, flow->path.data[flow->path.count]);
  flow->steps += depth - kept;
}

void flow_enter_block(Flow *flow, BlockId id) {
  flow_move_above(flow, id);
  PUSH(flow->arena, &flow->path, id);
  push_context(flow, id);
}

void flow_leave_blocks(Flow *flow) {
  flow_undo(flow, 0);
  flow->path.count = 0;
}

static void save_refinements(Flow *flow, uint32_t mark, Refinements *into) {
  VEC_RESERVE(flow->arena, into, into->count + flow->undo.count - mark);
  for (uint32_t i = mark; i < flow->undo.count; i++) {
    ValueId id = flow->undo.data[i].value;
    PUSH(flow->arena, into, (Refinement){id, flow->facts[id]});
  }
}

static const ValueFact *evaluate_phi(Flow *flow, ValueId id, const IrValue *phi, bool is_header) {
  const ValueFact *result = flow->inputs[id][phi->operand_count];
  bool has_unseen_edge =
      flow->blocks[phi->block].is_irreducible_entry || (is_header && ir_has_gaps(flow->function));
  for (uint32_t i = 0; ir_is_partial(flow->function) && i < phi->operand_count; i++)
    has_unseen_edge |= ir_block(flow->function, phi->incoming[i])->position == NONE;
  if (has_unseen_edge)
    result = flow_anything(flow, phi->type);
  // What a phi holds outside a header stays empty.
  for (uint32_t i = 0; !has_unseen_edge && !is_header && i < phi->operand_count; i++)
    result = value_join(flow->pool, result, flow->inputs[id][i]);
  flow->steps += phi->operand_count;
  return flow_finish(flow, phi, result);
}

// What is assumed holds of a value from its definition on, if nothing between the two can leave the block.
static bool apply_assumption(Flow *flow, const IrValue *assume, ValueId first_sure_to_arrive) {
  uint32_t mark = flow->undo.count;
  bool holds = flow_assume_truth(flow, assume->operands[0], true);
  save_refinements(flow, mark, &flow->blocks[assume->block].assumed);
  for (uint32_t i = mark; i < flow->undo.count; i++) {
    Refinement *undone = &flow->undo.data[i];
    const IrValue *value = ir_value(flow->function, undone->value);
    bool is_here = value->block == assume->block || (value->op == OP_ARGUMENT && assume->block == 0);
    if (is_here && undone->value >= first_sure_to_arrive && undone->value < flow->function->instruction_end &&
        flow_is_active(flow, undone->value)) {
      undone->fact = flow->facts[undone->value];
      flow->has_narrowed_argument |= value->op == OP_ARGUMENT;
    }
  }
  return holds;
}

// Memory that is assumed to hold numbers holds no poison.
static const ValueFact *as_assumed(Flow *flow, const IrValue *value, const ValueFact *fact,
                                   const ValueFact *assumed) {
  fact = value_meet(flow->pool, fact, assumed);
  return value->op == OP_LOAD && !value->promise && !assumed->parts
             ? value_with_taint_within(flow->pool, fact, MAY_BE_UNDEF)
             : fact;
}

// A split seldom reaches far. An instruction that takes nothing narrower than before keeps its ceiling.
static bool is_beyond_split(const Flow *flow, const IrValue *value) {
  if (!flow->is_active || value->op == OP_PHI || flow->supposed_choice != NONE)
    return false;
  for (uint32_t i = 0; i < value->operand_count; i++) {
    ValueId id = value->operands[i];
    if (flow->ceilings[id] && !value_equal(flow->facts[id], flow->ceilings[id]))
      return false;
  }
  return true;
}

static bool may_not_return(const IrValue *value) {
  return value->flags & FLAG_CALL ? !(value->flags & FLAG_WILL_RETURN) : value->flags & FLAG_VOLATILE;
}

// Returns whether the block's end is reached.
static bool evaluate_instructions(Flow *flow, BlockId block_id, bool is_header) {
  const IrFunction *function = flow->function;
  bool is_live = flow->blocks[block_id].is_live;
  ValueId first_sure_to_arrive = 0;
  bool may_assume = function->has_assumptions &&
                    (!ir_is_partial(function) || (function->blocks.count == 1 && !ir_has_gaps(function)));
  EACH(id, &ir_block(function, block_id)->instructions) {
    if (!may_assume && !flow_is_active(flow, *id))
      continue;
    if (pool_is_full(flow->pool) && !flow->call_depth)
      flow_renew_pool(flow);
    const IrValue *value = ir_value(function, *id);
    bool was_live = is_live;
    if (may_assume && value->op == OP_ASSUME && is_live)
      is_live = apply_assumption(flow, value, first_sure_to_arrive);
    else if (may_assume && may_not_return(value))
      first_sure_to_arrive = *id;
    if (!flow_is_active(flow, *id))
      continue;
    flow->notes[*id] = 0;
    if (!is_live) {
      flow->facts[*id] = value_empty(flow->pool, fact_type(function, value), 0);
      flow->notes[*id] = was_live ? IS_UNDEFINED : 0; // an assumption that never holds
      continue;
    }
    if (is_beyond_split(flow, value)) {
      flow->facts[*id] = flow->ceilings[*id];
      flow->notes[*id] = UINT8_MAX;
      continue;
    }
    const ValueFact *fact = value->op == OP_PHI ? evaluate_phi(flow, *id, value, is_header)
                                                : flow_evaluate(flow, value, &flow->notes[*id]);
    if (flow->assumed && flow->assumed[*id])
      fact = as_assumed(flow, value, fact, flow->assumed[*id]);
    flow->facts[*id] = flow->ceilings ? value_meet(flow->pool, fact, flow->ceilings[*id]) : fact;
  }
  return is_live;
}

// Gives each successor of a switch the values that lead to it.
static void sort_cases(Flow *flow, const IrValue *terminator, const IndexVec *successors) {
  uint32_t bits = ir_operand(flow->function, terminator, 0)->type->bits;
  EACH(target, successors) {
    BlockState *state = &flow->blocks[*target];
    state->cases = state->cases ? state->cases : NEW_RAW(flow->arena, IntSet, 1);
    *state->cases = int_empty();
  }
  IntSet others = flow_operand(flow, terminator, 0)->integer;
  for (uint32_t i = 1; i < successors->count; i++) {
    const IntSet *value = &flow_operand(flow, terminator, i)->integer;
    int_join(flow->blocks[successors->data[i]].cases, value);
    if (bits <= 64)
      int_restrict(&others, CMP_LESS | CMP_GREATER, value, bits);
  }
  int_join(flow->blocks[successors->data[0]].cases, &others);
}

static bool assume_edge(Flow *flow, const IrValue *terminator, const IndexVec *successors, uint32_t edge) {
  bool is_trusted = !ir_is_partial(flow->function);
  if (is_trusted && terminator->op == OP_SWITCH)
    return flow_assume(flow, terminator->operands[0],
                       &(Fact){.integer = *flow->blocks[successors->data[edge]].cases});
  if (is_trusted && terminator->op == OP_BRANCH && terminator->operand_count &&
      successors->data[0] != successors->data[1])
    return flow_assume_truth(flow, terminator->operands[0], edge == 0);
  flow->narrowing++;
  return true;
}

static void feed_phis(Flow *flow, const BlockState *from, BlockId to, bool is_live) {
  for (uint32_t i = flow->blocks[to].first_feed; i < from->feeds.count; i++) {
    PhiInput feed = from->feeds.data[i];
    const IrValue *phi = ir_value(flow->function, feed.phi);
    if (phi->block != to)
      break;
    if (!flow_is_active(flow, feed.phi))
      continue;
    ValueId brought = phi->operands[feed.operand];
    flow->inputs[feed.phi][feed.operand] = !is_live           ? value_empty(flow->pool, phi->type, 0)
                                           : phi->type->lanes ? flow->facts[brought]
                                                              : flow_reconsider(flow, brought);
  }
}

static void follow_edges(Flow *flow, BlockId id, bool reaches_end) {
  const IrFunction *function = flow->function;
  const IrBlock *block = ir_block(function, id);
  const IrValue *terminator = ir_terminator(function, id);
  BlockState *state = &flow->blocks[id];
  uint32_t visit = ++flow->visits;
  EACH(target, &block->successors)
    flow->blocks[*target].first_feed = NONE;
  for (uint32_t i = state->feeds.count; i-- > 0;)
    flow->blocks[ir_value(function, state->feeds.data[i].phi)->block].first_feed = i;
  if (terminator->op == OP_SWITCH && reaches_end && !ir_is_partial(function))
    sort_cases(flow, terminator, &block->successors);

  for (uint32_t edge = 0; edge < block->successors.count; edge++) {
    BlockId to = block->successors.data[edge];
    BlockState *target = &flow->blocks[to];
    if (target->visit == visit)
      continue;
    target->visit = visit;
    uint32_t mark = flow->undo.count;
    bool is_live = reaches_end && assume_edge(flow, terminator, &block->successors, edge);
    if (ir_block(function, to)->position > block->position) {
      target->live_edges += (uint32_t)is_live - state->edge_is_live[edge];
      state->edge_is_live[edge] = is_live;
      target->on_entry.count = 0;
      if (is_live && target->has_one_entry)
        save_refinements(flow, mark, &target->on_entry);
    }
    feed_phis(flow, state, to, is_live);
    flow_undo(flow, mark);
  }
}

static void visit_block(Flow *flow, BlockId id, bool repeats_loop) {
  const IrBlock *block = ir_block(flow->function, id);
  BlockState *state = &flow->blocks[id];
  bool is_header = ir_loop_headed_by(flow->function, id);
  state->assumed.count = 0;
  state->is_live = id == 0 || state->live_edges || state->is_irreducible_entry;
  flow_enter_block(flow, id);
  if (is_header && !repeats_loop)
    flow_enter_loop(flow, block->loop);
  follow_edges(flow, id, evaluate_instructions(flow, id, is_header));
  flow->steps += 1 + block->instructions.count / 16;
}

void flow_run(Flow *flow, uint32_t first_position, uint32_t last_position) {
  const IrFunction *function = flow->function;
  const IrLoop *loops = function->loops.data;
  for (uint32_t i = 0; i < function->loops.count; i++)
    flow->loops[i].was_entered = false;
  bool repeats = false;
  for (uint32_t position = first_position; position <= last_position;) {
    BlockId id = function->order.data[position];
    visit_block(flow, id, repeats);
    repeats = false;
    uint32_t loop = ir_block(function, id)->loop;
    while (loop != NONE && loops[loop].last_position == position &&
           !(repeats = flow_repeats_loop(flow, loop)))
      loop = loops[loop].parent;
    position = repeats ? loops[loop].first_position : position + 1;
  }
  flow_leave_blocks(flow);
}

const ValueFact *flow_result(const Flow *flow) {
  const IrFunction *function = flow->function;
  const ValueFact *result = value_empty(flow->pool, function->return_type, 0);
  EACH(block, &function->order) {
    ValueId last = LAST(&ir_block(function, *block)->instructions);
    if (ir_value(function, last)->op == OP_RET)
      result = value_join(flow->pool, result, flow->facts[last]);
  }
  return result;
}
