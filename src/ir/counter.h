// Header phis that step by a constant, and the exit test that makes a loop a counted one.
#pragma once

#include "ir/ir.h"

// The one value that a header phi takes on entry, or from the latches; NONE if the edges disagree.
ValueId phi_start(const IrFunction *function, const IrLoop *loop, const IrValue *phi);
ValueId phi_next(const IrFunction *function, const IrLoop *loop, const IrValue *phi);

// Whether each iteration adds one nonzero constant to an integer phi of the loop's header.
bool phi_constant_step(const IrFunction *function, const IrLoop *loop, ValueId phi, int64_t *step);

// The loop goes on only while `tested predicate bound`, where the tested value is the phi or its next value.
typedef struct {
  ValueId phi, bound;
  int64_t step;
  unsigned predicate;
  bool tests_next;
  bool cannot_wrap; // the step's flags rule it out, in the predicate's signedness
  BlockId exiting;
} Counter;

bool loop_counter(const IrFunction *function, const IrLoop *loop, Counter *counter);
