// LLVM moves a division above the test that guards it, and has a select or a branch discard what it then
// makes. So an instruction is evaluated again where each of its results is used, under the selects that it
// has passed.
#include "flow/solver.h"

enum { MAX_USERS_FOLLOWED = 24 };

typedef struct Guard Guard;
struct Guard {
  const IrValue *select;
  bool truth;
  const Guard *next;
};

typedef struct {
  Flow *flow;
  const Uses *uses;
  ValueId id;
  int budget;
} Question;

static uint8_t notes_before(const Question *question, ValueId user, const Guard *guards) {
  Flow *flow = question->flow;
  const IrValue *value = ir_value(flow->function, question->id);
  bool can_happen = flow->blocks[ir_value(flow->function, user)->block].is_live;
  flow_move_before(flow, user);
  for (const Guard *guard = guards; can_happen && guard; guard = guard->next) {
    flow->narrows_by_lane |= ir_operand(flow->function, guard->select, 0)->type->lanes != 0;
    can_happen = flow_assume_truth(flow, guard->select->operands[0], guard->truth);
    for (uint32_t i = 0; can_happen && i < value->operand_count; i++)
      flow_reconsider(flow, value->operands[i]);
  }
  flow->is_tentative = flow->narrows_by_lane;
  uint8_t notes = can_happen ? flow_notes_of(flow, value) : 0;
  flow->is_tentative = flow->narrows_by_lane = false;
  return notes;
}

static uint8_t notes_through(Question *question, ValueId id, const Guard *guards) {
  const IrFunction *function = question->flow->function;
  IndexVec users = users_of(question->uses, id);
  uint8_t notes = users.count ? 0 : notes_before(question, id, guards);
  EACH(user, &users) {
    const IrValue *value = ir_value(function, *user);
    bool is_arm =
        value->op == OP_SELECT && value->operands[0] != id && value->operands[1] != value->operands[2];
    bool passes_on = ir_is_lanewise(function, value) &&
                     value->type->lanes == ir_value(function, id)->type->lanes &&
                     (is_arm || op_computes_fp(value->op) || value->op == OP_COPY);
    if (--question->budget < 0)
      return UINT8_MAX;
    notes |= passes_on ? notes_through(question, *user,
                                       is_arm ? &(Guard){value, value->operands[1] == id, guards} : guards)
                       : notes_before(question, value->op == OP_PHI ? id : *user, guards);
  }
  return notes;
}

uint8_t flow_notes_when_used(Flow *flow, const Uses *uses, ValueId id) {
  if (ir_is_partial(flow->function) || !ir_is_lanewise(flow->function, ir_value(flow->function, id)))
    return flow->notes[id];
  uint8_t notes = notes_through(&(Question){flow, uses, id, MAX_USERS_FOLLOWED}, id, NULL);
  flow_move_before(flow, NONE);
  return notes & flow->notes[id];
}
