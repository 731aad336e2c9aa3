// The state of one function's check. Only the files of this folder see it.
#pragma once

#include "analysis/calls/assumed.h"
#include "analysis/hazards/hazards.h"
#include "flow/query.h"
#include "prove/reach.h"
#include "run/hunt/hunt.h"

// The checked function, or a callee that could not be inlined, solved without trust in any promise.
typedef struct {
  uint32_t function;
  Facts premises;
  Flow *flow;
  Uses uses;
  uint32_t *hazards[2]; // of each value: the one for NaN and the one for infinity, or NONE
  Map shape_counts;     // less one
} Root;

// One of the instructions that stand for a hazard.
typedef struct {
  uint32_t hazard, root;
  ValueId id;
} Copy;

typedef struct {
  Program *program;
  Arena *arena;
  Check check;
  Assumptions assumptions;
  Map bare_indices;
  VEC(const IrFunction *) bare; // functions without their promises
  bool has_promises;            // any of them had one
  VEC(Root) roots;
  VEC(FactPool *) pools;
  VEC(Copy) copies; // in step with the hunt's targets
  Map hazard_of_place;
  Hunt hunt; // its goals are in step with the hazards
  Catch *catches;
  ProofWorld world;
  Reacher *reacher; // NULL until it is asked for, and if there can be none
  bool has_reacher;
} Checker;

// Where an expanded function's value was written.
typedef struct {
  uint32_t function;
  ValueId id;
} Written;

// check.c: whether the function is checked for its own inputs, and not only as a part of its callers.
bool is_entry(Program *program, uint32_t function);

// premises.c
// The function's own, with "*" standing for this set unless it has one.
Assumptions assumptions_with_rest(const Checker *checker, const char *set, bool replaces);
const IrFunction *without_promises(void *checker, uint32_t function);
Root solve_root(Checker *checker, uint32_t function, const Assumptions *assumptions);
Written written_as(const Checker *checker, const Root *root, ValueId id);
const IrValue *written_value(const Checker *checker, Written written);
// NULL unless the instruction as it was written promises that it meets none of these classes.
const char *promise_against(const Checker *checker, Written written, unsigned classes);

// candidates.c
void find_candidates(Checker *checker);
// Without its words. `root` is an index.
Hazard hazard_at(const Checker *checker, uint32_t root, ValueId id, HazardKind kind, unsigned classes);
// FC_NAN, FC_INF, both or neither.
unsigned classes_born_at(const Root *root, ValueId id);

// What an operand's NaN or infinity can come from.
typedef struct {
  IndexVec hazards;
  bool has_literal, has_input;
  ValueId unknown; // a load or a call of which nothing is known, or NONE
} Sources;

// Of the value itself if `takes_own`, and otherwise of its operands.
Sources find_sources(const Checker *checker, const Root *root, ValueId id, unsigned classes, bool takes_own);

// wording.c
Str describe_possible(const Checker *checker, const Root *root, ValueId id, const Hazard *hazard);
Str describe_meeting(const Checker *checker, const Hazard *hazard, const Meeting *meeting);
Str describe_caveat(const Checker *checker, const Catch *caught);

// proofs.c
// Hands each birth that the hunt has missed to the solver, which may catch it or disprove it.
void settle_open_hazards(Checker *checker);
// Whether a value of the checked function is proved never to have these classes.
bool is_disproved(Checker *checker, ValueId id, unsigned classes);

// obstacles.c and promises.c
void explain_open_hazards(Checker *checker);
void check_promises(Checker *checker);
