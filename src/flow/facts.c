// Runs the passes, and keeps what the report and the other analyses need of them.
#include "flow/flow.h"

static void keep_part_classes(const Flow *flow, ValueId id, Arena *arena, Facts *facts) {
  const IrFunction *function = flow->function;
  const IrType *type = fact_type(function, ir_value(function, id));
  const ValueFact *fact = &flow->facts[id];
  uint16_t classes[MAX_PARTS];
  bool differ = false;
  for (uint32_t i = 0; fact->is_split && i < part_count(type); i++) {
    classes[i] = type_is_fp(part_type(type, i)) ? fact->parts[i].fp.classes : 0;
    differ |= classes[i] != (type->lanes ? classes[0] : 0);
  }
  if (!differ)
    return;
  if (!facts->part_classes)
    facts->part_classes = NEW(arena, const uint16_t *, function->values.count);
  facts->part_classes[id] = arena_copy(arena, classes, part_count(type) * sizeof *classes);
}

static void keep_call_arguments(const Flow *flow, Arena *arena, Facts *facts) {
  const IrFunction *function = flow->function;
  facts->call_arguments = NEW(arena, const Fact *, function->instruction_end);
  for (ValueId id = 0; id < function->instruction_end; id++)
    if (flow->call_arguments[id])
      facts->call_arguments[id] =
          arena_copy(arena, flow->call_arguments[id], ir_value(function, id)->operand_count * sizeof(Fact));
}

Flow flow_solve(const IrFunction *function, const FlowWorld *world, const ValueFact *arguments,
                Arena *arena) {
  Flow flow = flow_start(function, world, arguments, arena);
  flow_run(&flow, 0, function->order.count - 1);
  if (flow.has_narrowed_argument)
    flow_run(&flow, 0, function->order.count - 1);
  if (world->is_deep)
    flow_deepen(&flow);
  flow.is_solved = true;
  return flow;
}

const Facts *flow_analyse(const IrFunction *function, const FlowWorld *world, const ValueFact *arguments,
                          Arena *arena, Arena *scratch) {
  Flow flow = flow_solve(function, world, arguments, scratch);
  Facts *facts = NEW(arena, Facts, 1);
  facts->function = function;
  facts->arguments = arguments;
  facts->values = NEW_RAW(arena, Fact, function->values.count);
  for (ValueId id = 0; id < function->values.count; id++) {
    facts->values[id] = flow.facts[id].whole;
    if (flow.facts[id].is_split)
      keep_part_classes(&flow, id, arena, facts);
  }
  facts->is_reached = NEW_RAW(arena, bool, function->blocks.count);
  for (BlockId id = 0; id < function->blocks.count; id++)
    facts->is_reached[id] = flow.blocks[id].is_live || function->is_partial;
  facts->trip_bounds = NEW_RAW(arena, uint64_t, function->loops.count);
  for (uint32_t loop = 0; loop < function->loops.count; loop++)
    facts->trip_bounds[loop] = flow.loops[loop].trip_bound;
  if (flow.call_arguments)
    keep_call_arguments(&flow, arena, facts);
  flow_result(&flow, arena, &facts->result);
  return facts;
}
