// One call in a run.
#pragma once

#include "run/machine.h"

enum { ALL_OPEN = UINT16_MAX };

typedef struct {
  Machine *machine;
  const IrFunction *function;
  Datum *values;
  RunEnd end; // RUN_RETURNED for as long as all is well
} Frame;

static inline const Datum *operand(const Frame *frame, const IrValue *value, uint32_t index) {
  return &frame->values[value->operands[index]];
}
static inline const IrType *operand_type(const Frame *frame, const IrValue *value, uint32_t index) {
  return ir_operand(frame->function, value, index)->type;
}

// The first way in which a run ends is the one that counts.
static inline void end_frame(Frame *frame, RunEnd end) {
  frame->end = frame->end == RUN_RETURNED ? end : frame->end;
}

// instructions.c
bool can_hold_all(const Frame *frame, const IrValue *value);
void evaluate_constant(Frame *frame, const IrValue *value, Datum *result);
// Any instruction but a phi or a call to a function that has no row. `result` starts as open.
void execute_instruction(Frame *frame, const IrValue *value, Datum *result);
