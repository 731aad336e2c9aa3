// Whether a target refines a source: for each input on which the source is defined, all that the target may
// do is something that the source may do.
#pragma once

#include "prove/replay.h"

typedef enum { REFINEMENT_CORRECT, REFINEMENT_WRONG, REFINEMENT_UNKNOWN } RefinementVerdict;
typedef enum {
  DIFFERS_IN_VALUE,
  DIFFERS_IN_POISON,
  DIFFERS_IN_MEMORY,
  DIFFERS_IN_DEFINEDNESS
} DifferenceKind;
enum { SOURCE, TARGET };

// What the interpreter saw of both on one input.
typedef struct {
  DifferenceKind kind;
  Str inputs;
  Replay runs[2];
  const IrType *type; // of the lane that differs, unless the target is undefined
  Lane lanes[2];
  uint32_t lane;    // of the result
  Str place;        // in memory; empty for the result
  ValueId store[2]; // the last to that place, or NONE
} Difference;

typedef struct {
  RefinementVerdict verdict;
  Method method;
  bool is_by_induction;
  const Difference
      *difference; // of a wrong one; of an unknown one, a difference that may be allowed, or NULL
  Str obstacle;    // of an unknown one
  uint32_t obstacle_side;
  ValueId obstacle_source; // or NONE
  uint32_t samples;        // on which no difference was seen
  bool is_past_budget, lacks_solver;
} Refinement;

// The names, the assumptions and the effort are the source's.
Refinement check_refinement(const ProofWorld worlds[2], const IrFunction *const functions[2],
                            const Naming *naming, Arena *arena);
// Only the proof: what is not correct is unknown.
Refinement prove_refinement(const ProofWorld worlds[2], const IrFunction *const functions[2], Arena *arena);
// Whether the function gives more than poison on some sample, so that refining it is no empty claim.
bool is_ever_defined(const ProofWorld *world, const IrFunction *function);
