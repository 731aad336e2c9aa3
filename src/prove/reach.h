// Whether any input gives an instruction of loop-free code a value of some class.
#pragma once

#include "prove/proof.h"

typedef struct Reacher Reacher;

typedef enum { REACH_OPEN, REACH_NEVER, REACH_CANDIDATE } Reach;

typedef struct {
  const IrFunction *function; // the encoded one or a callee
  ValueId id, user;           // unless the second is NONE, the value counts only if that instruction runs
  unsigned classes;
  bool is_birth; // no operand has them already
} Wanted;

// NULL if the function has a loop, or is too large or strange for the solver.
Reacher *reacher_open(const ProofWorld *world, const IrFunction *function, Arena *arena);
// A candidate's inputs are in the order in which a run asks for them. It is for a run to confirm.
Reach reach_for(Reacher *reacher, Wanted wanted, Inputs *inputs);
