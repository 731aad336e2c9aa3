// The state of one dataflow run, shared by the files of this folder.
#pragma once

#include "flow/facts.h"

typedef struct {
  ValueId value;
  Fact fact;
} Refinement;

typedef VEC(Refinement) Refinements;

typedef struct {
  ValueId phi;
  uint32_t operand;
} PhiInput;

typedef struct {
  Refinements on_entry, assumed; // what holds in the blocks that it dominates
  VEC(PhiInput) feeds;           // grouped by the phis' blocks
  bool *edge_is_live;
  uint32_t live_edges; // forward ones into it
  uint32_t undo_mark;
  bool has_one_entry, is_irreducible_entry, is_live;
  // Scratch for the edge into it that is being followed.
  uint32_t first_feed, visit;
  IntSet *cases;
} BlockState;

typedef struct {
  uint32_t passes;
  uint64_t trip_bound;
  bool has_inner_loop, was_entered, was_widened, is_narrowing;
} LoopState;

typedef struct {
  const IrFunction *function;
  const FlowWorld *world;
  Arena *arena;
  uint32_t call_depth;
  uint64_t steps; // work done so far, which every budget is counted in

  ValueFact *facts;
  BlockState *blocks;
  LoopState *loops;
  // Of each phi: what each edge brings, then what it has held over all passes, then what it held on entry.
  ValueFact **inputs;
  const Fact **call_arguments;

  Refinements undo;
  IndexVec path; // the dominators whose refinements are applied
  uint32_t *narrowed_in, narrowing, narrowing_budget, visits;
  bool has_narrowed_argument; // by an assumption, after other values were computed from it
  bool is_solved;             // instructions are now evaluated only to be explained
  bool is_tentative;          // evaluating under a select's condition: whole vectors only, and nothing nested

  // For the deep pass: the values to evaluate (all if NULL), and bounds that they keep to.
  const bool *is_active;
  const ValueFact *ceilings;
  ValueId *split_by; // the last pivot whose splitting narrowed each value, or NONE; NULL without a deep pass
} Flow;

static inline bool flow_is_active(const Flow *flow, ValueId id) {
  return !flow->is_active || flow->is_active[id];
}
static inline const Fact *flow_operand(const Flow *flow, const IrValue *value, uint32_t index) {
  return &flow->facts[value->operands[index]].whole;
}

// walk.c
Flow flow_start(const IrFunction *function, const FlowWorld *world, const ValueFact *arguments, Arena *arena);
// Visits the blocks at these positions until their loops settle.
void flow_run(Flow *flow, uint32_t first_position, uint32_t last_position);
// Makes the applied refinements those of the block's strict dominators.
void flow_move_above(Flow *flow, BlockId block);
// After a run: applies what holds just before this instruction, or nothing if it is NONE.
void flow_move_before(Flow *flow, ValueId instruction);
void flow_result(const Flow *flow, Arena *arena, ValueFact *result);

// facts.c: runs the quick pass, and the deep one if the world asks for it.
Flow flow_solve(const IrFunction *function, const FlowWorld *world, const ValueFact *arguments, Arena *arena);

// loops.c
void flow_enter_loop(Flow *flow, uint32_t loop);
// At the end of a pass over a loop: whether it needs another.
bool flow_repeats_loop(Flow *flow, uint32_t loop);

// evaluate.c
bool flow_is_lanewise(const IrFunction *function, const IrValue *value);
Fact flow_evaluate_lane(const Flow *flow, const IrValue *value, const Fact *const operands[3]);
void flow_evaluate(Flow *flow, const IrValue *value, ValueFact *result);
// Applies the flags and promises of an instruction that has no arithmetic of its own.
void flow_finish(Flow *flow, const IrValue *value, ValueFact *result);
// The operands of an fcmp as it sees them.
void flow_compared_sets(const Flow *flow, const IrValue *compare, const Fact *const operands[2],
                        FpSet seen[2]);
// The classes for which a class test may be true, and those for which it is sure to be.
void flow_tested_classes(const IrValue *test, const Fact *mask, unsigned *may, unsigned *must);

// parts.c
void flow_evaluate_constant(Flow *flow, const IrValue *value, ValueFact *result);
// False if the instruction is none of those that move or combine lanes and members.
bool flow_evaluate_parts(Flow *flow, const IrValue *value, ValueFact *result);

// tables.c and calls.c; both leave the result alone if they know nothing.
void flow_evaluate_load(Flow *flow, const IrValue *load, ValueFact *result);
void flow_evaluate_call(Flow *flow, const IrValue *call, ValueFact *result);

// narrow.c
// Takes a value to be within `bound`, and narrows what it was computed from. False if that cannot be.
bool flow_assume(Flow *flow, ValueId id, const Fact *bound);
void flow_refine(Flow *flow, const Refinement *refinement);
void flow_undo(Flow *flow, uint32_t mark);
// After flow_assume: the value's fact, recomputed from what was narrowed.
Fact flow_reconsider(Flow *flow, ValueId id);

// deep.c
void flow_deepen(Flow *flow);
