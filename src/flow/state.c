// Sets up the state of a run, and carries its facts over when the pool is renewed.
#include "flow/solver.h"

enum { FIRST_UNDO_CAPACITY = 64 };

// After a phi's edges come what it holds and what it starts with.
static uint32_t input_count(const IrValue *phi) { return phi->operand_count + 2; }

static void prepare_phi(Flow *flow, ValueId id) {
  const IrValue *phi = ir_value(flow->function, id);
  const ValueFact *empty = value_empty(flow->pool, phi->type, 0);
  flow->inputs[id] = NEW_RAW(flow->arena, const ValueFact *, input_count(phi));
  for (uint32_t i = 0; i < input_count(phi); i++)
    flow->inputs[id][i] = empty;
  for (uint32_t i = 0; i < phi->operand_count; i++)
    PUSH(flow->arena, &flow->blocks[phi->incoming[i]].feeds, (PhiInput){id, i});
}

static void prepare_block(Flow *flow, BlockId id) {
  const IrFunction *function = flow->function;
  const IrBlock *block = ir_block(function, id);
  BlockState *state = &flow->blocks[id];
  state->edge_is_live = NEW(flow->arena, bool, block->successors.count);
  state->has_one_entry = true;
  EACH(from, &block->predecessors) {
    if (ir_dominates(function, id, *from))
      continue;
    state->has_one_entry &= *from == block->dominator;
    state->is_irreducible_entry |= ir_block(function, *from)->position > block->position;
  }
  for (const ValueId *phi = block->instructions.data; ir_value(function, *phi)->op == OP_PHI; phi++)
    prepare_phi(flow, *phi);
}

// Elsewhere an instruction is always evaluated before its uses are.
static void start_unordered_instructions(Flow *flow) {
  const IrFunction *function = flow->function;
  if (function->order.count == function->blocks.count && !ir_is_partial(function))
    return;
  EACH(block, &function->blocks) {
    if (block->position != NONE && !ir_is_partial(function))
      continue;
    EACH(id, &block->instructions) {
      const IrType *type = fact_type(function, ir_value(function, *id));
      flow->facts[*id] = ir_is_partial(function) ? value_any(flow->pool, type, MAY_BE_POISON)
                                                 : value_empty(flow->pool, type, 0);
    }
  }
}

static void add_bound(Flow *flow, const Bound *bound) {
  const IrType *type = ir_value(flow->function, bound->value)->type;
  const ValueFact **assumed = &flow->assumed[bound->value], *parts[MAX_PARTS];
  const ValueFact *before = *assumed ? *assumed : value_any(flow->pool, type, 0);
  if (bound->lane == NONE) {
    *assumed = value_within(flow->pool, before, &bound->fact);
    return;
  }
  for (uint32_t i = 0; i < part_count(type); i++)
    parts[i] = value_part(flow->pool, before, i);
  parts[bound->lane] = value_within(flow->pool, parts[bound->lane], &bound->fact);
  *assumed = value_of_parts(flow->pool, type, parts, part_count(type));
}

void flow_start(Flow *flow, const Facts *premises, const FlowWorld *world, const ValueFact *const *arguments,
                Arena *arena) {
  const IrFunction *function = premises->function;
  uint32_t count = function->values.count;
  *flow = (Flow){.function = function,
                 .callees = premises->callees,
                 .world = world,
                 .pool = world->pool,
                 .arena = arena,
                 .supposed_choice = NONE,
                 .facts = NEW(arena, const ValueFact *, count),
                 .notes = NEW(arena, uint8_t, count),
                 .blocks = NEW(arena, BlockState, function->blocks.count),
                 .loops = NEW(arena, LoopState, function->loops.count),
                 .inputs = NEW(arena, const ValueFact **, count),
                 .undo = {NEW_RAW(arena, Refinement, FIRST_UNDO_CAPACITY), 0, FIRST_UNDO_CAPACITY},
                 .path = {NEW_RAW(arena, BlockId, function->order.count + 1), 0, function->order.count + 1},
                 .narrowed_in = NEW(arena, uint32_t, count)};
  for (ValueId id = 0; id < function->argument_count; id++)
    flow->facts[id] = flow_finish(flow, ir_value(function, id), arguments[id]);
  for (ValueId id = function->instruction_end; id < count; id++)
    if (ir_value(function, id)->block == NONE)
      flow->facts[id] = flow_evaluate_constant(flow, ir_value(function, id));
  flow->assumed = premises->assumed.count ? NEW(arena, const ValueFact *, count) : NULL;
  EACH(bound, &premises->assumed)
    add_bound(flow, bound);
  start_unordered_instructions(flow);
  EACH(block, &function->order)
    prepare_block(flow, *block);
  EACH(loop, &function->loops) {
    if (loop->parent != NONE)
      flow->loops[loop->parent].has_inner_loop = true;
  }
}

static uint32_t carry_over(FactPool *pool, const ValueFact **facts, uint32_t count) {
  for (uint32_t i = 0; facts && i < count; i++)
    if (facts[i])
      facts[i] = value_share(pool, facts[i]);
  return count;
}

static uint32_t carry_refinements_over(FactPool *pool, Refinements *refinements) {
  EACH(refinement, refinements)
    refinement->fact = value_share(pool, refinement->fact);
  return refinements->count;
}

void flow_renew_pool(Flow *flow) {
  const IrFunction *function = flow->function;
  FactPool *pool = flow->pool;
  pool_renew(pool);
  uint32_t work = carry_over(pool, flow->facts, function->values.count);
  work += carry_over(pool, flow->ceilings, function->values.count);
  work += carry_over(pool, flow->assumed, function->values.count);
  work += carry_refinements_over(pool, &flow->undo);
  for (ValueId id = 0; id < function->values.count; id++)
    if (flow->inputs[id])
      work += carry_over(pool, flow->inputs[id], input_count(ir_value(function, id)));
  for (BlockId id = 0; id < function->blocks.count; id++) {
    work += carry_refinements_over(pool, &flow->blocks[id].on_entry);
    work += carry_refinements_over(pool, &flow->blocks[id].assumed);
  }
  pool_finish_renewal(pool, work);
}
