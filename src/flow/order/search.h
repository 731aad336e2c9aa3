// A bounded search backwards from two values, for a proof of their order whenever neither is NaN. It rests on
// their facts, on compares whose outcome is known where the flow stands, on what minima, maxima, selects and
// phis choose, and on the fact that rounding keeps order.
//
// Each value met dominates the place, or is what a phi that does was last given. So all are from one
// iteration of any loop, until the search passes a loop's header, and then it gives up all that was about
// that iteration.
#pragma once

#include "flow/order/order.h"

// A scalar, or one lane of a vector. NONE stands for whichever lane is in question.
typedef struct {
  ValueId id;
  uint32_t lane;
  const Fact *fact;
} Term;

// A condition that is known not to be poison and to have this truth, or the edge by which a block was
// entered.
typedef struct Premise Premise;
struct Premise {
  Term condition; // its id is NONE for an edge
  bool truth;
  BlockId from, to;
  const Premise *next;
};

// What an induction takes to hold at the start of an iteration.
typedef struct Hypothesis Hypothesis;
typedef struct Search Search;

// Gives 0 if the order holds, or how many doublings of `b` it takes, or else NOT_PROVED.
typedef int Proof(Search search, Term a, Term b);
enum { NOT_PROVED = 250, STEPS_OF_INDUCTION = 100 };

struct Hypothesis {
  Proof *proof;
  Term a, b;
  int excess;
  const Hypothesis *next;
};

typedef struct {
  int steps, inductions;
} Budget;

struct Search {
  Flow *flow;
  ValueId place; // the instruction that asks
  Budget *budget;
  int depth;
  const Premise *premises;
  const Hypothesis *hypotheses;
  Term element, instance; // the first is taken to be the second, unless its id is NONE
  bool is_signed;         // how integers are read
};

static inline const IrValue *value_of_term(const Search *search, Term term) {
  return ir_value(search->flow->function, term.id);
}

static inline bool is_same_term(Term a, Term b) { return a.id == b.id && a.lane == b.lane; }

static inline bool is_number(const Search *search, Term term) {
  return !type_is_fp(value_of_term(search, term)->type) || !fp_has(&term.fact->fp, FC_NAN);
}

static inline bool is_not_negative(Term term) { return !fp_has(&term.fact->fp, FC_NEGATIVE & ~FC_NZERO); }

static inline double greatest_size(const FpSet *set) {
  return fp_has(set, FC_INF) ? INFINITY : MAX(set->side[0].high, set->side[1].high);
}

// terms.c
Search search_at(Flow *flow, const IrValue *place);
// An undef may differ in each use, and a subnormal may be flushed in one use and not in another.
bool is_steady(const Flow *flow, ValueId id);
// The value under the moves of lanes and the choices whose outcome is known.
Term term_of(const Search *search, ValueId id, uint32_t lane);
Term operand_of(const Search *search, Term term, uint32_t index);
// False if the search is at its end, or one of the two cannot be reasoned about.
bool descend(Search *search, Term *a, Term *b);
bool is_plain_fp(const Search *search, Term term);
// Runs a proof with a budget of its own.
int prove(Search search, Proof *proof, Term a, Term b);

// choices.c
// The outcomes of a term against a compare's other operand. All of them if it is about other values, or reads
// integers the other way.
unsigned outcomes_given(const Search *search, const Premise *premise, Term term, Term *other);

// A minimum or a maximum, however it is written.
typedef struct {
  Term operands[MAX_PARTS];
  uint32_t count; // 0 if it is none
  bool is_maximum, passes_nans;
} Extreme;

Extreme extreme_of(const Search *search, Term term);
// `side` says which of the two is the extreme.
int prove_of_extreme(Search search, Proof *proof, const Extreme *extreme, Term other, int side);
// Proves it of all that a select or a phi may be, each under its own condition, and of a loop's by induction.
int prove_of_choices(Search search, Proof *proof, Term a, Term b);
// Whether the loop has ended before the place, and the facts in it are those of all iterations.
bool can_pass_loop(const Search *search, const IrLoop *loop);
// Until the flow's undo log is taken back, each value in such a loop has its fact for any iteration.
void forget_last_iterations(Search *search);

// at_most.c and sizes.c
Proof excess_in_value, excess_in_size;

static inline bool at_most(Search search, Term a, Term b) { return !excess_in_value(search, a, b); }

// accumulators.c
// Whether `a` follows from an element of an array, and `b` from a loop that has been over that element.
bool is_bounded_by_sweep(Search search, Proof *proof, Term a, Term b);
// Whether `b` bounds `a` as it was at any time that `instruction` has run in the region's iteration.
bool bounds_each_time(Search search, Proof *proof, Term a, Term b, ValueId instruction, uint32_t region);
#define UNSET_REGION (NONE - 1)
// Whether the access comes before the place's loop, in the region. Sets the region if it is still unset.
bool can_be_asked_about(const Search *search, ValueId access, uint32_t *region);
Sweeps *flow_sweeps(Flow *flow, uint32_t region, ValueId instruction);
// Whether nothing has written what the load reads since the first of the accesses.
bool is_unwritten_since(Flow *flow, uint32_t region, ValueId load, IndexVec accesses);
// A key for the flow's `sweep_answers`.
uint64_t sweep_question(ValueId instruction, IndexVec accesses);
