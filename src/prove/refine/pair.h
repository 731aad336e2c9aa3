// Two functions under one encoding. Only the files of this folder see it.
#pragma once

#include "prove/encode/encoding.h"
#include "prove/refinement.h"

// A lane that the surroundings see.
typedef struct {
  Term when;
  TermLane lanes[2];
  uint32_t stage;
  uint32_t lane;      // of its event
  const Write *write; // whose place in memory it is; otherwise NULL
} Observation;

typedef struct {
  Encoding *encoding;
  Terms *terms;
  Behaviour *sides[2];
  VEC(Observation) observations;
  bool are_events_alike;
  Map mirror;      // each of the source's choices to the like one of the target, or a constant
  Map is_mirrored; // those for which the target has one with the same key
} Pair;

typedef struct {
  Term at_all;
  Term widely;     // by far more than any library errs
  Term is_excused; // by the source's flags
} Differing;

// observations.c
void observe_pair(Pair *pair);
Differing differing_under(const Pair *pair, Substitution *choices);

// choices.c. The source may choose as it likes, so any terms in the place of its choices give a proof.
Substitution mirrored_choices(Pair *pair);
// Those that bring each of its lanes nearest to the target's. It starts from the mirror, and changes that.
Substitution aimed_choices(Pair *pair, Substitution *mirror);
// Those of `choices`, in which the target's and the inputs have `values`.
Substitution chosen_as(Pair *pair, const uint64_t *choices, const uint64_t *values);
// Keeps the source's choices, and gives all other variables their values.
Substitution all_but_choices(Pair *pair, const uint64_t *values);

// difference.c: NULL unless the interpreter confirms it.
const Difference *confirm_difference(Pair *pair, const uint64_t *values, const Naming *naming, Arena *arena);
