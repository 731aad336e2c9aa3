// One header phi's cycle through its loop, as the files of this folder share it.
#pragma once

#include "analysis/recurrences/recurrence.h"

enum { MAX_SERIES_TERMS = 5 };

// A value that is a polynomial in the number of the iteration: {terms[0],+,terms[1],+,...}.
typedef struct {
  uint32_t count; // 0 if it is none; 1 if it is invariant
  bool is_exact;  // the terms are right; not so where rounding or a wrap may intervene
  Formula terms[MAX_SERIES_TERMS];
} Series;

// The next value as scale * phi + offset.
typedef struct {
  bool is_linear;
  bool is_scaled, is_divided, is_offset;
  Formula scale, offset, update;
  Series offset_series;
} Recursion;

typedef struct {
  const IrFunction *function;
  const Facts *facts;
  const RecurrenceInput *input;
  Arena *arena, *scratch;
  Uses uses;
  bool function_must_progress;
  uint64_t steps;

  const IrLoop *loop;
  uint32_t *invariant_in; // a value's mark is the loop's header if it is invariant there
  LoopHints hints;
  const LoopSummary *summary;
  uint32_t *memory_state; // of each instruction in the loop; nothing is written between two that share one
  bool loop_writes_memory;
  bool loop_may_interact; // with the world, which would let it run for ever
  const Series **series;  // of the header phis that are known to be one

  ValueId phi, next; // `next` is NONE if the latches bring different values
  uint32_t mark, *depends, *in_chain;
  uint32_t *seen, walk, *walked; // marks for other searches
  BlockId *arm;                  // of each block, where `arm_mark` is the walk's
  uint32_t *arm_mark;
  ValueId *steered_by;       // of a phi that `depends`: the condition through which it does, or NONE
  uint32_t *rank;            // of each instruction, in the function's order
  uint32_t *place;           // of each value in `chain`
  IndexVec chain;            // the phi, then in order all that lies on a path from it to a latch
  ValueId coupled_by;        // another header phi through which it also depends on itself, or NONE
  VEC(Recursion) recursions; // of the values in `chain` that have been traced so far
} Cycle;

static inline const IrValue *cycle_value(const Cycle *cycle, ValueId id) {
  return ir_value(cycle->function, id);
}
static inline bool in_chain(const Cycle *cycle, ValueId id) { return cycle->in_chain[id] == cycle->mark; }
static inline bool depends_on_phi(const Cycle *cycle, ValueId id) {
  return cycle->depends[id] == cycle->mark;
}
static inline bool in_loop(const Cycle *cycle, ValueId id) {
  return ir_loop_contains(cycle->function, cycle->loop, cycle_value(cycle, id)->block);
}
static inline bool is_invariant(const Cycle *cycle, ValueId id) {
  return !in_loop(cycle, id) || cycle->invariant_in[id] == cycle->loop->header;
}
static inline bool is_header_phi(const Cycle *cycle, ValueId id) {
  return cycle_value(cycle, id)->op == OP_PHI && cycle_value(cycle, id)->block == cycle->loop->header;
}
static inline bool comes_from_latch(const Cycle *cycle, const IrValue *phi, uint32_t operand) {
  return ir_loop_contains(cycle->function, cycle->loop, phi->incoming[operand]);
}

static inline bool has_side_effect(const IrValue *value) {
  return (value->flags & FLAG_EFFECTS) && value->op != OP_LIFETIME && value->op != OP_ASSUME &&
         (value->op != OP_LOAD || (value->flags & FLAG_VOLATILE));
}
// A `for` or `while` as it is written, with its one test at the top.
static inline bool is_unrotated(const LoopExits *exits) {
  return exits->leaves_at_header && !exits->leaves_at_latch && exits->block_count == 1;
}

static inline Obstacle obstacle_of_phi(const IrValue *phi) {
  return phi->type->lanes ? (Obstacle){REMEDY_NONE, STR("it is a vector already")}
         : phi->flags & FLAG_SYNTHETIC
             ? (Obstacle){REMEDY_PASSES,
                          STR("it lives in a stack slot; `sroa` and `loop-rotate` would mend that")}
             : (Obstacle){0};
}

// cycle.c
bool cycle_is_out_of_steps(const Cycle *cycle);
void cycle_enter_loop(Cycle *cycle, const IrLoop *loop);
void cycle_trace(Cycle *cycle, ValueId phi);
// Whether two values are sure to be equal within one iteration.
bool cycle_same_value(const Cycle *cycle, ValueId a, ValueId b);
// What a value was before C's promotions widened it.
ValueId cycle_unwidened(const Cycle *cycle, ValueId id);
// Keeps the first of the obstacles that take the most to remove.
void raise_obstacle(const Cycle *cycle, Obstacle *obstacle, Remedy remedy, const char *format, ...)
    PRINTF_LIKE(4);
// How a message names a value.
const char *cycle_name(const Cycle *cycle, ValueId id);

// A select, or a phi that joins the two arms of a branch.
typedef struct {
  ValueId condition, if_true, if_false;
} Choice;

bool cycle_choice(const Cycle *cycle, ValueId id, Choice *choice);

// control.c
typedef struct {
  IndexVec phis;  // whose values the branch picks
  ValueId effect; // a store, a call or an exit that happens only on some of its arms, or NONE
} Steering;

Steering cycle_steering(Cycle *cycle, ValueId branch);

// series.c
Series series_of(Cycle *cycle, ValueId id);

Recursion recursion_of(Cycle *cycle);
// The phi's series, if it adds one or only repeats one.
Series series_of_phi(Cycle *cycle, const Recursion *recursion);
Str series_text(Arena *arena, const Series *series);

// reduction.c
typedef enum { NOT_A_CHAIN, CHAIN_WITH_OTHER_USES, CHAIN_UNUSED, CHAIN_LACKS_FLAGS, CHAIN_REDUCES } ChainUse;
// Fills in what a reduction has, or else the cause.
ChainUse check_reduction(Cycle *cycle, Recurrence *result);

// operations.c: whether a compare orders values as this minimum or maximum does.
bool kind_fits_compare(Kind kind, const Cycle *cycle, const IrValue *compare);

// hints.c
LoopHints read_hints(const RecurrenceInput *input, const IrLoop *loop);
uint32_t address_bits(const RecurrenceInput *input, uint32_t space);

void describe_delay(Cycle *cycle, Recurrence *result);                   // delays.c
TripCount find_trip_count(const Cycle *cycle, LoopExits *summary);       // trip_count.c
void find_idioms(Cycle *cycle, Recurrence *entries, uint32_t count);     // idioms.c
void find_loop_parts(const Cycle *cycle, LoopSummary *loops);            // parts.c
void judge_loop(const Cycle *cycle, Recurrences *found, uint32_t index); // verdict.c
