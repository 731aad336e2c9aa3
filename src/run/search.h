// Looks for inputs that give a value each of its possible classes. The search is bounded and deterministic.
#pragma once

#include "domain/assumption.h"
#include "flow/facts.h"
#include "run/rules.h"

typedef struct {
  const Facts *facts;
  ValueId value;
  ValueId user; // if not NONE, the value counts only when this instruction uses it
  RunWorld world;
  AssumedMemories (*memory_of)(void *context, const IrFunction *function); // with the world's context
  // If the paste has all of the function's callers: those that the outside can call. Its inputs are then only
  // ones that a run of such an entry gave it.
  const Facts *const *entries;
  uint32_t entry_count;
} WitnessQuestion;

// What one run did.
typedef struct {
  Inputs inputs;
  const InputSlot *slots;
  uint32_t slot_count;
  StrVec unknown_calls;
  bool is_ruled_out; // an argument is not among those that the facts allow
  RunEnd end;
  ValueId last; // the instruction at which it ended
  Datum *values;
  uint32_t *times; // that each value was computed
} Trace;

// Those of the machine's last run, and where it ended.
void take_inputs(Trace *trace, const Machine *machine, Arena *arena);

typedef struct {
  unsigned found; // classes
  Inputs inputs[FC_CLASS_COUNT];
} Witnesses;

// It stops early once it has all the `wanted` classes.
Witnesses find_witnesses(const WitnessQuestion *question, unsigned wanted);
// The classes that these inputs give the value, in a run that counts.
unsigned classes_witnessed_by(const WitnessQuestion *question, const Inputs *inputs);
// The values as they are when the question's value first has one of `classes`, or else at the end.
Trace trace_run(const WitnessQuestion *question, const Inputs *inputs, unsigned classes, Arena *arena);
