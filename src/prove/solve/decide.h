// Whether some values of its variables make a term true. Budgets count steps and conflicts, never time.
#pragma once

#include "prove/proof.h"
#include "prove/terms/term.h"

typedef enum {
  OUTCOME_IMPOSSIBLE,
  OUTCOME_FOUND,
  OUTCOME_PAST_BUDGET,
  OUTCOME_UNINTERPRETED, // only the meaning of a term that the solver does not know could settle it
  OUTCOME_TOO_WIDE,      // the solver found values, but they cannot be evaluated
  OUTCOME_NO_SOLVER,
} Outcome;

typedef struct {
  Outcome outcome;
  Method method;    // by which it is impossible
  uint64_t *values; // of each term, if found; only those of variables and of the goal's cone are set
  Term culprit;     // the uninterpreted term
  uint32_t samples; // that were tried
} Decision;

// Each unit of effort is worth some milliseconds. With none, there is only a short search.
typedef struct {
  Term goal;
  Term axioms; // true whatever the variables are; only the solver needs them
  uint32_t effort;
  bool trusts_values; // of uninterpreted terms, as they are evaluated
} Question;

Decision decide(Terms *terms, Question question);

// search.c. The goal is not wide.
// With each variable at its plainest value.
uint64_t *plain_values(const Terms *terms);
// Tries samples from `first` on, and returns how many it has tried; fewer than `end` if the last made the
// goal true.
uint32_t search_values(const Terms *terms, TermVec cone, uint32_t first, uint32_t end, uint64_t *values);
uint32_t free_bits(const Terms *terms, TermVec cone);
bool try_all_values(const Terms *terms, TermVec cone, uint64_t *values);
// Moves each variable to the plainest value that keeps the goal true.
void shrink_values(const Terms *terms, TermVec cone, uint64_t *values);

// solver.c
Decision ask_solver(Terms *terms, Question question, TermVec cone);
