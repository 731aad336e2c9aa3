// Tries the cheap means first: the term itself, samples, every input, and then the solver.
#include "prove/solve/decide.h"

// In evaluations of a term.
enum { FIRST_SEARCH = 100000, QUICK_ENUMERATION = 400000, STEPS_OF_EFFORT = 400000 };
enum { MAX_FIRST_SAMPLES = 600, MIN_SAMPLES = 40, MAX_ENUMERATED_BITS = 26 };

static bool has_uninterpreted(const Terms *terms, TermVec cone) {
  bool has = false;
  EACH(term, &cone)
    has |= node_of(terms, *term).op >= FIRST_UNINTERPRETED;
  return has;
}

static bool can_enumerate(const Terms *terms, Question question, TermVec cone, uint64_t steps) {
  uint32_t bits = free_bits(terms, cone);
  return bits <= MAX_ENUMERATED_BITS && (uint64_t)cone.count << bits <= steps &&
         (question.trusts_values || !has_uninterpreted(terms, cone));
}

static bool search_more(const Terms *terms, TermVec cone, uint64_t count, Decision *decision) {
  uint32_t end = decision->samples + (uint32_t)MIN(count, (uint64_t)INT32_MAX);
  decision->samples = search_values(terms, cone, decision->samples, end, decision->values);
  decision->outcome = decision->samples < end ? OUTCOME_FOUND : decision->outcome;
  return decision->samples < end;
}

static Decision enumerate(const Terms *terms, TermVec cone) {
  uint64_t *values = plain_values(terms);
  return (Decision){try_all_values(terms, cone, values) ? OUTCOME_FOUND : OUTCOME_IMPOSSIBLE,
                    METHOD_EVERY_INPUT, .values = values};
}

Decision decide(Terms *terms, Question question) {
  if (question.goal == NEVER)
    return (Decision){OUTCOME_IMPOSSIBLE, .method = METHOD_SAME_TERMS};
  TermVec cone = cone_of(terms, question.goal, terms->arena);
  if (node_of(terms, question.goal).is_wide)
    return question.effort ? ask_solver(terms, question, cone) : (Decision){.outcome = OUTCOME_PAST_BUDGET};
  if (can_enumerate(terms, question, cone, QUICK_ENUMERATION))
    return enumerate(terms, cone);
  Decision decision = {OUTCOME_PAST_BUDGET, .values = plain_values(terms)};
  uint64_t first = MAX(MIN(FIRST_SEARCH / cone.count, (uint32_t)MAX_FIRST_SAMPLES), (uint32_t)MIN_SAMPLES);
  if (search_more(terms, cone, first, &decision) || !question.effort)
    return decision;
  // A little of the solver settles most questions, but a long search is cheap beside a lot of it.
  uint64_t steps = (uint64_t)question.effort * STEPS_OF_EFFORT;
  Decision solved = ask_solver(terms, (Question){question.goal, question.axioms, .effort = 1}, cone);
  if (solved.outcome <= OUTCOME_FOUND || solved.outcome == OUTCOME_NO_SOLVER)
    return solved;
  if (can_enumerate(terms, question, cone, 4 * steps))
    return enumerate(terms, cone);
  if (search_more(terms, cone, steps / 8 / cone.count, &decision))
    return decision;
  if (solved.outcome == OUTCOME_PAST_BUDGET && question.effort > 1)
    solved = ask_solver(terms, question, cone);
  solved.samples = decision.samples;
  return solved;
}
