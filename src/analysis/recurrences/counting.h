// The state of counting one loop's iterations. Its formulas are whole numbers, which never wrap.
#pragma once

#include "analysis/recurrences/cycle.h"

enum { MAX_GUARDS = 12 };

// `left predicate right` is true.
typedef struct {
  ValueId left, right;
  unsigned predicate;
  bool has_same_signs;
} Relation;

typedef struct {
  const Cycle *cycle;
  Algebra algebra;
  bool marks_signed; // symbols that are read as signed say so
  uint32_t steps_left;

  Relation guards[MAX_GUARDS]; // true whenever the loop is entered
  uint32_t guard_count;
  bool has_read_guards;
  VEC(Formula) non_negatives; // the guards as formulas

  ValueId followed_phi; // whose step is being looked for, or NONE
} Counting;

typedef enum { AS_UNSIGNED, AS_SIGNED, AS_LOW_BITS } Reading;

// In iteration k, a value has the low bits of first + step*k.
typedef struct {
  Formula first, step; // unknown if it is no such value
  bool is_exact;       // it is that very number, or else poison
} Progression;

typedef struct {
  Whole least, greatest;
} Span;

// guards.c: what is known when the loop is entered.
void find_guards(Counting *counting);
Relation relation_of(const IrValue *compare, bool truth);
// The two conditions that both have this truth if `condition` has it.
bool split_condition(const IrFunction *function, const IrValue *condition, bool truth, ValueId parts[2]);
// The condition that this one negates, or NONE.
ValueId negated_condition(const IrFunction *function, const IrValue *condition);
Formula number_on_entry(const Counting *counting, ValueId id, bool is_signed);
bool is_at_least(Counting *counting, Formula formula, Whole least);

// numbers.c: arithmetic that keeps track of ranges.
Span span_of_type(uint32_t bits, bool is_signed);
Span span_of_formula(Formula formula);
bool is_multiple(Formula formula, Whole divisor);
// The number in the span that has the formula's low bits. `fitted` is unknown unless it needs no `mod`.
Formula number_fitted(Counting *counting, Formula formula, Span span);
Formula number_wrapped(Counting *counting, Formula formula, Span span);
// The divisor must be positive.
Formula number_divided(Counting *counting, Formula dividend, Formula divisor, bool rounds_up);
Formula number_at_least(Counting *counting, Whole least, Formula formula);
Formula number_minimum(Counting *counting, Formula a, Formula b);

// progression.c
uint32_t width_of(const Counting *counting, ValueId id);
Progression progression_of(Counting *counting, ValueId id, Reading reading);
static inline bool progression_is_known(const Progression *progression) {
  return progression->first.is_known && progression->step.is_known;
}

// exit_tests.c
// How often a test lets the loop go on, plus `fewest`.
typedef struct {
  Formula count;
  Str premise;    // on which the count rests; may be empty
  Formula stride; // of the counter that is tested
  bool is_replayed;
  ValueId bound; // that it is tested against, or NONE
} TestCount;

typedef struct {
  Relation goes_on;
  Whole fewest;    // 1 for a test that ends an iteration, 0 for one that comes earlier
  bool is_only;    // the loop has no other way out
  bool must_leave; // and may not run for ever
} ExitTest;

TestCount count_test(Counting *counting, const ExitTest *test);

// replay.c
// How often a condition that follows from constants alone has this truth before it first has the other.
Formula replay_test(Counting *counting, ValueId condition, bool truth);
