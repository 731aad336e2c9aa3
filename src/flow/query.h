// Questions to a solved dataflow, for finding out why a fact holds. It stands at one place at a time.
#pragma once

#include "domain/step.h"
#include "flow/facts.h"

typedef struct Flow Flow;

// Solves the function again, in `arena`. The world's pool must serve nothing else while it is in use.
Flow *flow_open(const Facts *premises, const FlowWorld *world, Arena *arena);
const IrFunction *flow_function(const Flow *flow);

// Applies what the branches and assumptions before this instruction imply, or nothing if it is NONE.
void flow_move_before(Flow *flow, ValueId instruction);
const Fact *flow_known(const Flow *flow, ValueId id);
bool flow_knows_lanes_apart(const Flow *flow, ValueId id);
// What the instruction's rule gives for its operands as they are now known. It may be a changed copy.
Fact flow_result_of(Flow *flow, const IrValue *instruction);

// What is known of its first two operands beside their facts, as in a Step.
unsigned flow_relation(Flow *flow, const IrValue *instruction);

// What its divisor, or the sum whose logarithm it takes, is at least by holding the term of a maximum; else
// 0.
double flow_floor_of_sum(Flow *flow, const IrValue *instruction);
// Whether it moves a share of the way from one value to another, which bounds it.
bool flow_is_interpolation(const Flow *flow, const IrValue *instruction);

// Takes a value to be no better known than this, until all since the mark is taken back.
uint32_t flow_mark(const Flow *flow);
void flow_suppose(Flow *flow, ValueId id, Fact instead);
void flow_take_back(Flow *flow, uint32_t mark);

// Its notes for its operands as they are now known.
uint8_t flow_notes_of(Flow *flow, const IrValue *instruction);
// uses.c: those of its notes that hold also when its result is used. The flow is then left standing nowhere.
uint8_t flow_notes_when_used(Flow *flow, const Uses *uses, ValueId id);

uint8_t flow_notes(const Flow *flow, ValueId id);
// What an edge brings to a phi; NULL if the phi cannot be reached.
const Fact *flow_brought(const Flow *flow, ValueId phi, uint32_t operand);
bool flow_reaches(const Flow *flow, BlockId block);
uint64_t flow_trip_bound(const Flow *flow, uint32_t loop); // 0 if not known
bool flow_entry_narrows(const Flow *flow, BlockId block, ValueId id);
bool flow_assumption_narrows(const Flow *flow, BlockId block, ValueId id);
bool flow_is_assumed(const Flow *flow, ValueId instruction); // by the user
bool flow_assumption_narrows_arguments(const Flow *flow);
// The value whose splitting by the deep pass last narrowed this one, or NONE.
ValueId flow_pivot_of(const Flow *flow, ValueId id);
