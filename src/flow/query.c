#include "flow/solver.h"

Flow *flow_open(const Facts *premises, const FlowWorld *world, Arena *arena) {
  Flow *flow = NEW_RAW(arena, Flow, 1);
  flow_solve(flow, premises, arena_copy(arena, world, sizeof *world), arena);
  return flow;
}

const IrFunction *flow_function(const Flow *flow) { return flow->function; }

void flow_move_before(Flow *flow, ValueId instruction) {
  flow_leave_blocks(flow);
  const IrValue *value = instruction == NONE ? NULL : ir_value(flow->function, instruction);
  if (!value || !ir_is_reachable(flow->function, value))
    return;
  flow_move_above(flow, value->block);
  const BlockState *state = &flow->blocks[value->block];
  EACH(refinement, &state->on_entry)
    flow_refine(flow, refinement);
  for (const ValueId *id = ir_block(flow->function, value->block)->instructions.data; *id != instruction;
       id++)
    if (ir_value(flow->function, *id)->op == OP_ASSUME && state->assumed.count)
      flow_assume_truth(flow, ir_value(flow->function, *id)->operands[0], true);
}

const Fact *flow_known(const Flow *flow, ValueId id) { return flow_fact(flow, id); }
bool flow_knows_lanes_apart(const Flow *flow, ValueId id) { return flow->facts[id]->parts; }

Fact flow_result_of(Flow *flow, const IrValue *instruction) {
  return flow_evaluate(flow, instruction, &(uint8_t){0})->whole;
}

uint8_t flow_notes_of(Flow *flow, const IrValue *instruction) {
  uint8_t notes = 0;
  flow_evaluate(flow, instruction, &notes);
  return notes;
}

uint32_t flow_mark(const Flow *flow) { return flow->undo.count; }

void flow_suppose(Flow *flow, ValueId id, Fact instead) {
  const ValueFact *known = flow->facts[id];
  instead.taint = known->whole.taint;
  PUSH(flow->arena, &flow->undo, (Refinement){id, known});
  flow->facts[id] = value_of(flow->pool, known->type, &instead);
}

void flow_take_back(Flow *flow, uint32_t mark) { flow_undo(flow, mark); }

uint8_t flow_notes(const Flow *flow, ValueId id) { return flow->notes[id]; }

const Fact *flow_brought(const Flow *flow, ValueId phi, uint32_t operand) {
  return flow->inputs[phi] ? &flow->inputs[phi][operand]->whole : NULL;
}

bool flow_reaches(const Flow *flow, BlockId block) { return flow->blocks[block].is_live; }
uint64_t flow_trip_bound(const Flow *flow, uint32_t loop) { return flow->loops[loop].trip_bound; }

static bool narrows(const Refinements *refinements, ValueId id) {
  EACH(refinement, refinements) {
    if (refinement->value == id)
      return true;
  }
  return false;
}

bool flow_entry_narrows(const Flow *flow, BlockId block, ValueId id) {
  return narrows(&flow->blocks[block].on_entry, id);
}

bool flow_assumption_narrows(const Flow *flow, BlockId block, ValueId id) {
  return narrows(&flow->blocks[block].assumed, id);
}

bool flow_assumption_narrows_arguments(const Flow *flow) { return flow->has_narrowed_argument; }
ValueId flow_pivot_of(const Flow *flow, ValueId id) { return flow->split_by ? flow->split_by[id] : NONE; }
bool flow_is_assumed(const Flow *flow, ValueId instruction) {
  return flow->assumed && flow->assumed[instruction];
}
