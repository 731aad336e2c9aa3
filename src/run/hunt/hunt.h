// Looks for inputs under which given instructions make a NaN or an infinity, and shrinks them to what a
// person would have written. It is bounded and deterministic.
#pragma once

#include "run/search.h"

// One of the places at which a goal can be met.
typedef struct {
  Site site; // its `calls` are 0 for any
  uint32_t goal;
} Target;

typedef struct {
  unsigned classes; // FC_NAN or FC_INF
  bool is_taken;    // an operand has the class already, so that it is no birth
  bool is_unused;   // nothing takes its value, so a run need not
  bool needs_size;  // ordinary numbers seldom reach it
  bool is_passive;  // it is only noted when it happens beside another
} Goal;

typedef struct {
  const IrFunction *function;
  RunWorld world;
  Rules rules;
  VEC(Target) targets;
  VEC(Goal) goals;
} Hunt;

// How a run met a goal.
typedef struct {
  bool is_met, follows_birth;
  uint32_t target, operand_count;
  Op op;
  double operands[3], result;
} Meeting;

typedef struct {
  bool is_found;
  bool is_ordinary;  // no input is tiny, huge or not finite
  bool needs_choice; // it is met only if multiply-adds are fused, or only if not, as is usual for the triple
  Trace trace;       // its inputs and its end alone
  Meeting *meetings; // of each goal, in this run
  uint16_t *seen;    // the classes that each of the function's values had
} Catch;

// One for each goal. A run counts if what it made there is used, and it has no undefined behaviour.
Catch *hunt_for(const Hunt *hunt, Arena *arena);
// The same for one goal, from inputs that are said to meet it.
Catch hunt_from(const Hunt *hunt, uint32_t goal, const Inputs *inputs, Arena *arena);
