// The state of one dataflow run. Only the files of this folder see it; others ask through query.h.
#pragma once

#include "flow/facts.h"
#include "domain/fp/transfer.h"
#include "domain/integer/transfer.h"
#include "domain/lanewise.h"
#include "flow/query.h"
#include "ir/sweeps/sweeps.h"

typedef struct {
  ValueId value;
  const ValueFact *fact;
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

// flow_run may renew the pool, and then moves every fact that is named here, but no other.
struct Flow {
  const IrFunction *function;
  const Facts *const *callees;
  const FlowWorld *world;
  FactPool *pool;
  Arena *arena;
  uint32_t call_depth;
  uint64_t steps; // work done so far, which every budget is counted in

  const ValueFact **facts; // NULL for an instruction until it is first evaluated
  uint8_t *notes;
  uint8_t notes_of_steps; // of the instruction in hand, if it is made of several operations
  BlockState *blocks;
  LoopState *loops;
  // Of each phi: what each edge brings, then what it has held over all passes, then what it held on entry.
  const ValueFact ***inputs;
  Fact **call_arguments;
  const ValueFact **assumed; // of each value, or NULL; NULL if nothing is

  Refinements undo;
  IndexVec path; // the dominators whose refinements are applied
  uint32_t *narrowed_in, narrowing, narrowing_budget, visits;
  bool has_narrowed_argument; // by an assumption, after other values were computed from it
  bool is_solved;             // instructions are now evaluated only to be explained
  bool is_tentative;          // evaluating under a select's condition: whole vectors only, and nothing nested

  bool narrows_by_lane; // a vector's fact may now hold only of the lane in question

  Sweeps sweeps;           // set up when first needed
  Map sweep_answers;       // they hold until an outer loop repeats
  uint32_t settled_before; // the position up to which facts may serve the question in hand

  // For the deep pass: the values to evaluate (all if NULL), and bounds that they keep to.
  const bool *is_active;
  const ValueFact **ceilings;
  ValueId supposed_choice,
      supposed_chosen; // a minimum, maximum or select, and the operand that it is taken to give
  ValueId *split_by; // the last pivot whose splitting narrowed each value, or NONE; NULL without a deep pass
};

static inline bool flow_is_active(const Flow *flow, ValueId id) {
  return !flow->is_active || flow->is_active[id];
}
// An explanation may ask about a changed copy of an instruction.
static inline ValueId flow_id_of(const Flow *flow, const IrValue *instruction) {
  uintptr_t id = ((uintptr_t)instruction - (uintptr_t)flow->function->values.data) / sizeof *instruction;
  return id < flow->function->values.count
             ? (ValueId)id
             : LAST(&ir_block(flow->function, instruction->block)->instructions);
}

// A fragment's edges are partly made up.
static inline bool flow_may_relate(const Flow *flow) {
  const IrFunction *function = flow->function;
  return flow->world->is_deep && !ir_is_partial(function) && function->irreducible_entry == NONE &&
         !function->may_be_resumed;
}

static inline const Fact *flow_fact(const Flow *flow, ValueId id) { return &flow->facts[id]->whole; }
static inline const Fact *flow_operand(const Flow *flow, const IrValue *value, uint32_t index) {
  return flow_fact(flow, value->operands[index]);
}

// A lanewise instruction has one to three. The last is repeated, which spares branching on how many.
static inline void flow_three_operands(const Flow *flow, const IrValue *value, const ValueFact *operands[3]) {
  operands[0] = flow->facts[value->operands[0]];
  operands[1] = flow->facts[value->operands[value->operand_count > 1]];
  operands[2] = flow->facts[value->operands[value->operand_count - 1]];
}

static inline LaneStep lane_step(Step step, const IrType *type, const ValueFact *const operands[3]) {
  return (LaneStep){.step = step,
                    .type = type,
                    .operand_types = {operands[0]->type, operands[1]->type, operands[2]->type},
                    .operands = {&operands[0]->whole, &operands[1]->whole, &operands[2]->whole}};
}

// state.c
// Takes the function and its callees from `premises`.
void flow_start(Flow *flow, const Facts *premises, const FlowWorld *world, const ValueFact *const *arguments,
                Arena *arena);
void flow_renew_pool(Flow *flow);

// walk.c
// Visits the blocks at these positions until their loops settle.
void flow_run(Flow *flow, uint32_t first_position, uint32_t last_position);
// Makes the applied refinements those of the block's strict dominators.
void flow_move_above(Flow *flow, BlockId block);
// The same, and then applies the block's own.
void flow_enter_block(Flow *flow, BlockId block);
void flow_leave_blocks(Flow *flow);
const ValueFact *flow_result(const Flow *flow);

// facts.c: runs the quick pass, and the deep one if the world asks for it.
void flow_solve(Flow *flow, const Facts *premises, const FlowWorld *world, Arena *arena);

// loops.c
void flow_enter_loop(Flow *flow, uint32_t loop);
// At the end of a pass over a loop: whether it needs another.
bool flow_repeats_loop(Flow *flow, uint32_t loop);

// sums.c: narrows what a header's phi may hold, if it is a running sum. `trips` is 0 if not known.
void flow_bound_sum(const Flow *flow, const IrLoop *loop, ValueId phi, const FpSet *start, uint64_t trips,
                    FpSet *sum);

// evaluate.c
// For a value that the function may have computed in any way.
const ValueFact *flow_anything(Flow *flow, const IrType *type);
// Adds to `notes`.
const ValueFact *flow_evaluate(Flow *flow, const IrValue *value, uint8_t *notes);
// Of a lanewise instruction, without telling lanes apart and without its promises.
const ValueFact *flow_evaluate_whole(Flow *flow, const IrValue *value);
// Applies the flags and promises of an instruction that has no arithmetic of its own.
const ValueFact *flow_finish(Flow *flow, const IrValue *value, const ValueFact *fact);

// parts.c
const ValueFact *flow_evaluate_constant(Flow *flow, const IrValue *value);

// reductions.c
const ValueFact *flow_evaluate_reduction(Flow *flow, const IrValue *value);

// NULL if it knows nothing.
const ValueFact *flow_evaluate_exchange(Flow *flow, const IrValue *value);

// parts.c, tables.c and calls.c; each returns NULL if it knows nothing.
// For the instructions that move or combine lanes and members.
const ValueFact *flow_evaluate_parts(Flow *flow, const IrValue *value);
const ValueFact *flow_load_from_table(Flow *flow, const IrValue *load);
const ValueFact *flow_evaluate_call(Flow *flow, const IrValue *call);

// narrow.c
// Takes a value to be within `bound`, and narrows what it was computed from. False if that cannot be.
bool flow_assume(Flow *flow, ValueId id, const Fact *bound);
bool flow_assume_truth(Flow *flow, ValueId condition, bool truth);
void flow_refine(Flow *flow, const Refinement *refinement);
// After flow_assume: the value's fact, recomputed from what was narrowed.
const ValueFact *flow_reconsider(Flow *flow, ValueId id);

static inline void flow_undo(Flow *flow, uint32_t mark) {
  while (flow->undo.count > mark) {
    const Refinement *undone = &POP(&flow->undo);
    flow->facts[undone->value] = undone->fact;
  }
}

// check.c: confirms that the facts of a finished quick pass are a fixpoint.
void flow_check_fixpoint(Flow *flow);

// deep.c
void flow_deepen(Flow *flow);
