#include "prove/reach.h"

#include "prove/encode/follow.h"
#include "prove/solve/decide.h"

// These questions come unasked and many at a time, so each gets a small part of a rewrite's effort.
enum { MAX_VALUES = 600, MAX_TERMS = 20000, QUESTIONS_OF_EFFORT = 6, SHARE_OF_EFFORT = 20 };

struct Reacher {
  Encoding *encoding;
  Behaviour *behaviour;
  bool shows_all; // the terms have every value that the facts allow for
  uint32_t questions;
};

static bool shows_all_values(const Behaviour *behaviour) {
  bool shows_all = true;
  EACH(licence, &behaviour->licences)
    shows_all &= !licence->flags && !(licence->ulps > 0);
  EACH(step, &behaviour->steps) {
    shows_all &= step->function->env.keeps_signed_zeros && step->function->env.has_all_attributes &&
                 step->function->env.fp.arithmetic == ARITHMETIC_IEEE;
    for (uint32_t i = 0; i < lane_count(fact_type(step->function, ir_value(step->function, step->id))); i++)
      shows_all &= step->lanes[i].is_rough == NEVER && step->lanes[i].undef == NEVER;
  }
  return shows_all && !behaviour->uses_undef;
}

Reacher *reacher_open(const ProofWorld *world, const IrFunction *function, Arena *arena) {
  if (function->loops.count || function->values.count > MAX_VALUES)
    return NULL;
  Reacher *reacher = NEW(arena, Reacher, 1);
  reacher->encoding = encoding_open(world, function, (Scope){0}, arena);
  reacher->behaviour = encode_function(reacher->encoding, world, function, true);
  if (reacher->encoding->obstacle.length || reacher->behaviour->has_cuts ||
      reacher->encoding->terms->nodes.count > MAX_TERMS)
    return NULL;
  reacher->shows_all = shows_all_values(reacher->behaviour);
  return reacher;
}

// NONE if no terms show how the instruction computes.
static Term is_born(const Reacher *reacher, Wanted wanted) {
  Terms *terms = reacher->encoding->terms;
  Term any = NONE;
  EACH(computation, &reacher->behaviour->computations) {
    if (computation->instruction != ir_value(wanted.function, wanted.id) ||
        !type_is_fp(computation->types[0]))
      continue;
    Term is_new =
        term_and(terms, computation->when,
                 has_class(terms, format_of(computation->types[0]), computation->numbers[0], wanted.classes));
    for (int i = 1; i < 4 && computation->types[i]; i++)
      if (type_is_fp(computation->types[i]))
        is_new = term_unless(terms, is_new,
                             has_class(terms, format_of(computation->types[i]), computation->numbers[i],
                                       wanted.classes | FC_NAN));
    any = term_or(terms, any == NONE ? NEVER : any, is_new);
  }
  return any;
}

// NONE if the value has no terms.
static Term is_had(const Reacher *reacher, Wanted wanted) {
  Terms *terms = reacher->encoding->terms;
  const IrType *type = fact_type(wanted.function, ir_value(wanted.function, wanted.id));
  Term any = NONE, is_used = ALWAYS;
  EACH(step, &reacher->behaviour->steps) {
    is_used = step->function == wanted.function && step->id == wanted.user ? step->when : is_used;
    for (uint32_t i = 0; step->function == wanted.function && step->id == wanted.id && i < lane_count(type);
         i++) {
      Term has = term_unless(terms, has_class(terms, format_of(type), step->kept[i].bits, wanted.classes),
                             step->kept[i].poison);
      any = term_or(terms, any == NONE ? NEVER : any, term_and(terms, step->when, has));
    }
  }
  return any == NONE ? NONE : term_and(terms, any, is_used);
}

Reach reach_for(Reacher *reacher, Wanted wanted, Inputs *inputs) {
  Encoding *encoding = reacher->encoding;
  Terms *terms = encoding->terms;
  const Behaviour *behaviour = reacher->behaviour;
  Term happens = wanted.is_birth ? is_born(reacher, wanted) : is_had(reacher, wanted);
  if (happens == NONE ||
      reacher->questions++ >= QUESTIONS_OF_EFFORT * encoding->premises->effort / SHARE_OF_EFFORT)
    return REACH_OPEN;
  Term goal = term_unless(terms, term_and(terms, happens, encoding->premise), behaviour->undefined);
  uint32_t count = terms->nodes.count;
  Decision decision = decide(
      terms, (Question){goal, encoding->axioms, .effort = encoding->premises->effort / SHARE_OF_EFFORT});
  // A callee may also be reached by a call that was not followed.
  bool is_whole = wanted.function == behaviour->function || !behaviour->calls_unknown;
  if (decision.outcome != OUTCOME_FOUND)
    return decision.outcome == OUTCOME_IMPOSSIBLE && reacher->shows_all && is_whole ? REACH_NEVER
                                                                                    : REACH_OPEN;
  uint64_t *values = completed_values(terms, decision.values, count);
  shrink_values(terms, cone_of(terms, goal, terms->arena), values);
  Replay *replay = NEW(encoding->arena, Replay, 1);
  close_follower(
      follow_model(encoding, behaviour, completed_values(terms, values, count), replay, encoding->arena),
      encoding->arena);
  *inputs = replay->trace.inputs;
  return REACH_CANDIDATE;
}
