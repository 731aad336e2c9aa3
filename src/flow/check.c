// Evaluates each instruction once more, where it stands, and requires that this gives nothing new.
#include "flow/solver.h"

static bool is_within(FactPool *pool, const ValueFact *value, const ValueFact *bound) {
  return fact_equal(&value_join(pool, bound, value)->whole, &bound->whole, bound->type);
}

// A trip bound keeps a loop's phis from some of what its back edges bring.
static bool phi_holds(Flow *flow, ValueId id) {
  const IrValue *phi = ir_value(flow->function, id);
  const IrBlock *block = ir_block(flow->function, phi->block);
  bool is_bounded = block->loop != NONE && flow->loops[block->loop].trip_bound;
  for (uint32_t i = 0; i < phi->operand_count; i++) {
    bool is_forward = ir_block(flow->function, phi->incoming[i])->position < block->position;
    if ((is_forward || !is_bounded) &&
        !is_within(flow->pool, flow_finish(flow, phi, flow->inputs[id][i]), flow->facts[id]))
      return false;
  }
  return true;
}

void flow_check_fixpoint(Flow *flow) {
  const IrFunction *function = flow->function;
  // An assumption narrows the values before it, which then hold less than their rules give.
  if (function->has_assumptions || flow->assumed)
    return;
  uint64_t steps = flow->steps;
  flow->is_solved = true;
  EACH(block, &function->order) {
    const IndexVec *instructions = &ir_block(function, *block)->instructions;
    if (!flow->blocks[*block].is_live)
      continue;
    flow_enter_block(flow, *block);
    EACH(id, instructions) {
      const IrValue *value = ir_value(function, *id);
      CHECK(value->op == OP_PHI
                ? phi_holds(flow, *id)
                : is_within(flow->pool, flow_evaluate(flow, value, &(uint8_t){0}), flow->facts[*id]));
    }
  }
  flow_leave_blocks(flow);
  flow->is_solved = false;
  flow->steps = steps;
}
