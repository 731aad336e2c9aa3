// Runs the passes, and keeps what the report and the other analyses need of them.
#include "flow/solver.h"
#include "ir/expand/expand.h"

static void keep_call_arguments(const Flow *flow, Arena *arena, Facts *facts) {
  const IrFunction *function = facts->function;
  facts->call_arguments = NEW(arena, const Fact *, function->instruction_end);
  for (ValueId id = 0; flow->call_arguments && id < function->instruction_end; id++)
    if (flow->call_arguments[id])
      facts->call_arguments[id] =
          arena_copy(arena, flow->call_arguments[id], ir_value(function, id)->operand_count * sizeof(Fact));
  EACH(inlined, &flow->function->inlined) {
    if (inlined->call >= function->instruction_end || !inlined->callee->is_internal)
      continue;
    Fact *arguments = NEW_RAW(arena, Fact, inlined->callee->argument_count);
    for (uint32_t i = 0; i < inlined->callee->argument_count; i++)
      arguments[i] = *flow_fact(flow, inlined_argument(inlined, i));
    facts->call_arguments[inlined->call] = arguments;
  }
}

void flow_solve(Flow *flow, const Facts *premises, const FlowWorld *world, Arena *arena) {
  const IrFunction *function = premises->function;
  pool_open(world->pool);
  const ValueFact **arguments = NEW_RAW(arena, const ValueFact *, function->argument_count);
  for (ValueId id = 0; id < function->argument_count; id++) {
    const IrType *type = ir_value(function, id)->type;
    arguments[id] = premises->arguments ? value_of(world->pool, type, &premises->arguments[id])
                                        : value_any(world->pool, type, MAY_BE_POISON);
    // A missing value comes in as an argument, but LLVM may fuse the line that computes it with its users.
    if (ir_is_partial(function))
      arguments[id] = value_with_any_leeway(world->pool, arguments[id], function->rewriting_flags);
  }
  flow_start(flow, premises, world, arguments, arena);
  flow_run(flow, 0, function->order.count - 1);
  if (flow->has_narrowed_argument)
    flow_run(flow, 0, function->order.count - 1);
  if (IS_CHECKED)
    flow_check_fixpoint(flow);
  if (world->is_deep)
    flow_deepen(flow);
  flow->is_solved = true;
}

void flow_analyse(Facts *facts, const Facts *premises, const FlowWorld *world, Arena *arena, Arena *scratch) {
  const IrFunction *function = facts->function;
  Flow flow;
  flow_solve(&flow, premises, world, scratch);
  facts->world = *world;
  facts->values = NEW_RAW(arena, const ValueFact *, function->values.count);
  for (ValueId id = 0; id < function->values.count; id++)
    facts->values[id] = value_keep(arena, flow.facts[id]);
  facts->notes = arena_copy(arena, flow.notes, function->values.count);
  facts->is_reached = NEW_RAW(arena, bool, function->blocks.count);
  for (BlockId id = 0; id < function->blocks.count; id++)
    facts->is_reached[id] = flow.blocks[id].is_live || ir_is_partial(function);
  facts->trip_bounds = NEW_RAW(arena, uint64_t, function->loops.count);
  for (uint32_t loop = 0; loop < function->loops.count; loop++)
    facts->trip_bounds[loop] =
        flow.loops[ir_block(flow.function, function->loops.data[loop].header)->loop].trip_bound;
  if (flow.call_arguments || flow.function->inlined.count)
    keep_call_arguments(&flow, arena, facts);
  facts->result = value_keep(arena, flow_result(&flow));
}
