// The state of one dataflow run, shared by the files of this folder.
#pragma once

#include "flow/facts.h"
#include "domain/fp/transfer.h"
#include "domain/integer/transfer.h"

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
typedef struct {
  const IrFunction *function;
  const Facts *const *callees;
  const FlowWorld *world;
  FactPool *pool;
  Arena *arena;
  uint32_t modes; // all that rules take from the function, as part of a question
  uint32_t call_depth;
  uint64_t steps; // work done so far, which every budget is counted in

  const ValueFact **facts; // NULL for an instruction until it is first evaluated
  uint8_t *notes;
  BlockState *blocks;
  LoopState *loops;
  // Of each phi: what each edge brings, then what it has held over all passes, then what it held on entry.
  const ValueFact ***inputs;
  Fact **call_arguments;

  Refinements undo;
  IndexVec path; // the dominators whose refinements are applied
  uint32_t *narrowed_in, narrowing, narrowing_budget, visits;
  bool has_narrowed_argument; // by an assumption, after other values were computed from it
  bool is_solved;             // instructions are now evaluated only to be explained
  bool is_tentative;          // evaluating under a select's condition: whole vectors only, and nothing nested

  // For the deep pass: the values to evaluate (all if NULL), and bounds that they keep to.
  const bool *is_active;
  const ValueFact **ceilings;
  ValueId *split_by; // the last pivot whose splitting narrowed each value, or NONE; NULL without a deep pass
} Flow;

static inline bool flow_is_active(const Flow *flow, ValueId id) {
  return !flow->is_active || flow->is_active[id];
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

static inline bool flow_is_lanewise(const IrFunction *function, const IrValue *value) {
  Op op = value->op;
  if (!type_is_number(value->type))
    return false;
  if (op == OP_BITCAST)
    return ir_operand(function, value, 0)->type->lanes == value->type->lanes &&
           type_is_number(ir_operand(function, value, 0)->type);
  return fp_has_rule(op) || int_has_rule(op) || (op >= OP_EXPONENT && op <= OP_IS_NORMAL) || op == OP_ICMP ||
         op == OP_SELECT || op == OP_FREEZE || op == OP_COPY;
}

// The first word of a question about a lanewise instruction: all that its rule reads but types and operands.
static inline uint64_t flow_rule_word(const Flow *flow, const IrValue *value, QuestionKind kind) {
  bool is_same = value->operands[0] == value->operands[value->operand_count > 1];
  uint32_t operation = (uint32_t)value->op | (uint32_t)value->dialect << 8 |
                       (uint32_t)value->predicate << 16 | (uint32_t)value->rounding << 24;
  uint32_t flags = (value->flags | fp_effective_flags(flow->function, value)) & FLAGS_OF_RULES;
  return (uint64_t)operation << 32 | flow->modes << 18 | flags << 5 |
         (uint32_t)is_same << QUESTION_KIND_BITS | kind;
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
// After a run: applies what holds just before this instruction, or nothing if it is NONE.
void flow_move_before(Flow *flow, ValueId instruction);
const ValueFact *flow_result(const Flow *flow);

// facts.c: runs the quick pass, and the deep one if the world asks for it.
void flow_solve(Flow *flow, const Facts *premises, const FlowWorld *world, Arena *arena);

// loops.c
void flow_enter_loop(Flow *flow, uint32_t loop);
// At the end of a pass over a loop: whether it needs another.
bool flow_repeats_loop(Flow *flow, uint32_t loop);

// evaluate.c
// Adds to `notes`.
const ValueFact *flow_evaluate(Flow *flow, const IrValue *value, uint8_t *notes);
// Of a lanewise instruction, without telling lanes apart and without its promises.
const ValueFact *flow_evaluate_whole(Flow *flow, const IrValue *value);
// Applies the flags and promises of an instruction that has no arithmetic of its own.
const ValueFact *flow_finish(Flow *flow, const IrValue *value, const ValueFact *fact);

// lane.c
// Returns the notes.
uint8_t flow_evaluate_lane(const Flow *flow, const IrValue *value, const Fact *const operands[3],
                           Fact *result);
// The operands of an fcmp as it sees them.
void flow_compared_sets(const Flow *flow, const IrValue *compare, const Fact *const operands[2],
                        FpSet seen[2]);
// The classes for which a class test may be true, and those for which it is sure to be.
void flow_tested_classes(const IrValue *test, const Fact *mask, unsigned *may, unsigned *must);

// parts.c
const ValueFact *flow_evaluate_constant(Flow *flow, const IrValue *value);

// reductions.c
const ValueFact *flow_evaluate_reduction(Flow *flow, const IrValue *value);

// parts.c, tables.c and calls.c; each returns NULL if it knows nothing.
// For the instructions that move or combine lanes and members.
const ValueFact *flow_evaluate_parts(Flow *flow, const IrValue *value);
const ValueFact *flow_evaluate_load(Flow *flow, const IrValue *load);
const ValueFact *flow_evaluate_call(Flow *flow, const IrValue *call);

// backward.c: all that an operand of a lanewise instruction can be, given its result. False if there is no
// telling.
bool flow_bound_operand(const Flow *flow, const IrValue *value, const Fact *result, uint32_t index,
                        Fact *bound);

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

// deep.c
void flow_deepen(Flow *flow);
