// What the inputs of a run must keep to.
#pragma once

#include "domain/assumption.h"
#include "flow/facts.h"
#include "run/machine.h"

typedef struct {
  const Fact *arguments; // NULL for any
  Bounds assumed;        // of the outermost function's instructions
  AssumedMemories memory;
} Rules;

// `slots` are those of its run.
Fact allowed_input(const Rules *rules, const InputSlot *slots, const InputSlot *slot);
bool is_allowed(const Fact *fact, const IrType *type, uint64_t bits);
bool keeps_to_bounds(const Rules *rules, const IrFunction *function, ValueId id, const Datum *datum);
// Of the machine's last run, but for its arguments.
bool inputs_keep_to(const Rules *rules, const Machine *machine);
