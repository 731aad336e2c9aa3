// One call in a run.
#pragma once

#include "run/machine.h"

enum { ALL_OPEN = UINT16_MAX };

typedef struct {
  Machine *machine;
  const IrFunction *function;
  Datum *values;
  RunEnd end; // RUN_RETURNED for as long as all is well
  uint64_t calls;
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
// One lane, as a part of the instruction that the work names.
Lane run_lane(Frame *frame, LaneWork *work);

// formulas.c: what a shader's dot products, interpolations and normalisations stand for. False for any other.
bool execute_formula(Frame *frame, const IrValue *call, Datum *result);

// outside.c: a call whose body the run does not have.
void execute_outside(Frame *frame, const IrValue *call, Datum *result);

// memory.c
// Open if the size is 0, for unknown.
Lane new_stack_region(Machine *machine, uint32_t size);
// These return RUN_RETURNED if the access was made.
RunEnd load_lane(Machine *machine, uint64_t address, const IrType *type, Lane *lane);
RunEnd store_lane(Machine *machine, uint64_t address, const IrType *type, Lane lane);
RunEnd copy_bytes(Machine *machine, Lane target, Lane source, Lane size);
RunEnd fill_bytes(Machine *machine, Lane target, Lane byte, Lane size);
// After a lifetime marker, the region holds nothing that was written before.
void forget_region(Machine *machine, Lane address);
// From now on nothing is known of what the region holds.
void open_region(Machine *machine, Lane address);
Lane address_of_global(Machine *machine, const IrValue *global);
// Whether they lead into different objects from the outside.
bool are_strangers(Lane a, Lane b);
Lane compare_addresses(Machine *machine, unsigned predicate, Lane a, Lane b);
// Fills in the slot's source. Open if there is no room for it.
Lane next_input(Machine *machine, InputSlot slot);
// False if the address may be less aligned than an access says.
bool can_be_aligned(uint64_t address, uint32_t alignment);
