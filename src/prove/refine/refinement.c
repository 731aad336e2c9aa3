// Looks for an input, and choices of the target, that no choices of the source match. It guesses the source's
// choices as terms. Each input that defeats the guesses so far is either a counterexample or gives one more.
#include "prove/encode/follow.h"
#include "prove/refine/pair.h"
#include "prove/solve/decide.h"

enum {
  THOROUGH_EFFORT = 10, // with less, loops are searched only briefly
  MAX_GUESSES = 24,
  MAX_EXCUSES_BY_ERROR = 4,
  UNROLLED_ITERATIONS = 2,
  PINNED_ITERATIONS = 6
};

typedef struct {
  Pair pair;
  const Naming *naming; // NULL if only a proof is wanted
  Arena *arena;         // of the result
  uint32_t effort;
  Substitution guess;  // the first
  Differing differing; // under that
  Question question;
  Term doubt;
  bool can_prove;
  Refinement result;
} Search;

PRINTF_LIKE(2) static void give_up_proof(Search *search, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (!search->result.obstacle.length)
    search->result.obstacle = str_vformat(search->arena, format, arguments);
  va_end(arguments);
  search->can_prove = false;
  // Samples and a little of the solver find nearly all the differences that more would.
  search->question.effort = MIN(search->question.effort, 1U);
}

static void add_guess(Search *search, Substitution *guess) {
  Terms *terms = search->pair.terms;
  search->question.goal =
      term_and(terms, search->question.goal, differing_under(&search->pair, guess).at_all);
  search->question.axioms =
      term_and(terms, search->question.axioms, substitute(guess, search->pair.encoding->axioms));
}

static void explain_undecided(Search *search, const Decision *decision) {
  Node culprit = node_of(search->pair.terms, decision->culprit);
  search->result.samples += decision->samples;
  search->result.lacks_solver |= decision->outcome == OUTCOME_NO_SOLVER;
  search->result.is_past_budget |= decision->outcome == OUTCOME_PAST_BUDGET && search->can_prove;
  if (decision->outcome == OUTCOME_NO_SOLVER)
    give_up_proof(search, "it needs the solver, which is not loaded");
  else if (decision->outcome == OUTCOME_PAST_BUDGET)
    give_up_proof(search, "the solver ran out of its budget");
  else if (decision->outcome == OUTCOME_TOO_WIDE)
    give_up_proof(search, "they seem to differ, but a run cannot follow an integer of more than 64 bits");
  else if (culprit.op == T_UNKNOWN && culprit.width == 1)
    give_up_proof(search, "nothing shows that the target's %.*s is safe wherever the source is defined",
                  STR_ARG(unknown_word(search->pair.encoding, decision->culprit)));
  else if (culprit.op == T_MATH)
    give_up_proof(search, "a proof would need to know more of a math function than that both sides share it");
  else
    give_up_proof(search, "a proof would need to know more of %.*s than that both sides share it",
                  STR_ARG(unknown_word(search->pair.encoding, decision->culprit)));
}

// The values of all terms, with the source's choices as the first guess makes them.
static uint64_t *values_under_guess(Search *search, const uint64_t *found, uint32_t count) {
  Terms *terms = search->pair.terms;
  const Behaviour *source = search->pair.sides[SOURCE];
  uint64_t *values = completed_values(terms, found, count);
  EACH(choice, &source->choices)
    values[choice->variable] = values[substitute(&search->guess, choice->variable)];
  return completed_values(terms, values, terms->nodes.count);
}

static Term has_no_error(const Pair *pair) {
  Term all = ALWAYS;
  EACH(choice, &pair->sides[SOURCE]->choices) {
    if (choice->kind == CHOICE_ERROR)
      all = term_and(pair->terms, all, term_equals(pair->terms, choice->variable, 0));
  }
  return all;
}

// Choices of the source that match the target on these inputs.
static Decision find_match(Search *search, const uint64_t *values, bool *needs_error) {
  Pair *pair = &search->pair;
  Substitution exact = all_but_choices(pair, values), rough = all_but_choices(pair, values);
  EACH(choice, &pair->sides[SOURCE]->choices) {
    if (choice->kind == CHOICE_ERROR)
      map_put(pair->terms->arena, &exact.images, choice->variable,
              term_like(pair->terms, choice->variable, 0));
  }
  Question question = {term_not(pair->terms, differing_under(pair, &exact).at_all), ALWAYS,
                       MAX(pair->encoding->premises->effort / 8, 1U), .trusts_values = true};
  Decision match = decide(pair->terms, question);
  *needs_error = match.outcome == OUTCOME_IMPOSSIBLE && has_no_error(pair) != ALWAYS;
  question.goal = *needs_error ? term_not(pair->terms, differing_under(pair, &rough).at_all) : NEVER;
  return *needs_error ? decide(pair->terms, question) : match;
}

// It proves nothing either way, so the search goes on without it.
static void set_aside(Search *search, const uint64_t *values, const char *reason, Term others) {
  if (!search->result.obstacle.length)
    search->result.difference = confirm_difference(&search->pair, values, search->naming, search->arena);
  give_up_proof(search, "they differ only %s", reason);
  search->question.goal = term_and(search->pair.terms, search->question.goal, others);
}

static const char *doubt_about(const Search *search, const uint64_t *values) {
  if (values[search->differing.is_excused])
    return "where fast-math flags or a rough instruction may allow it";
  EACH(doubt, &search->pair.encoding->doubts) {
    if (values[doubt->when])
      return doubt->reason;
  }
  return NULL;
}

// Which guess fits may rest on anything, but a choice may not rest on what a later event brings.
static bool has_early_choices(const Behaviour *source) {
  return source->choices.count && source->choices.data->stage + 1 < source->events.count;
}

static void explain_unconfirmed(Search *search) {
  const Terms *terms = search->pair.terms;
  TermVec cone = cone_of(terms, search->question.goal, terms->arena);
  EACH(term, &cone) {
    if (node_of(terms, *term).op == T_UNKNOWN && width_of(terms, *term) > 1)
      explain_undecided(search, &(Decision){OUTCOME_UNINTERPRETED, .culprit = *term});
  }
  give_up_proof(search, search->pair.sides[SOURCE]->events.count > 1
                            ? "they may differ in what an unknown call is given, sees or gives"
                            : "they seem to differ on an input that a run could not confirm");
}

// A library's function cannot give just anything, and what one side leaves to a call the other may do itself.
static bool rests_on_calls(const Pair *pair, const Difference *difference) {
  bool rests = false;
  for (int side = 0; side < 2; side++) {
    const Trace *trace = &difference->runs[side].trace;
    rests |= trace->unknown_calls.count && !pair->are_events_alike;
    for (uint32_t i = 0; i < trace->slot_count; i++)
      rests |= trace->slots[i].kind == INPUT_CALL;
  }
  return rests;
}

// False once the search is over.
static bool weigh_candidate(Search *search, const Decision *found, uint32_t count, uint32_t *excuses) {
  Pair *pair = &search->pair;
  Terms *terms = pair->terms;
  uint64_t *values = completed_values(terms, found->values, count);
  // A difference that counts must not be shrunk to one that does not.
  Term goal = term_unless(terms, search->question.goal, values[search->doubt] ? NEVER : search->doubt);
  values = completed_values(terms, values, count);
  if (search->naming)
    shrink_values(terms, cone_of(terms, goal, terms->arena), values);
  values = values_under_guess(search, values, count);
  const char *doubt = doubt_about(search, values);
  bool needs_error;
  Decision match = find_match(search, values, &needs_error);
  if (match.outcome == OUTCOME_NO_SOLVER) {
    explain_undecided(search, &match);
    return false;
  }
  if (match.outcome == OUTCOME_FOUND && !needs_error) {
    Substitution guess = chosen_as(pair, match.values, values);
    add_guess(search, &guess);
    if (has_early_choices(pair->sides[SOURCE]))
      give_up_proof(search, "the source's choices could not be matched across a call or a loop");
  } else if (!search->naming) {
    return false;
  } else if (doubt) {
    set_aside(search, values, doubt, term_not(terms, search->doubt));
  } else if (match.outcome != OUTCOME_IMPOSSIBLE) {
    set_aside(search, values,
              needs_error ? "by what the error of a math function may explain"
                          : "where the source's choices may explain it",
              search->differing.widely);
    return ++*excuses < MAX_EXCUSES_BY_ERROR;
  } else {
    const Difference *difference = confirm_difference(pair, values, search->naming, search->arena);
    if (!difference)
      explain_unconfirmed(search);
    else if (rests_on_calls(pair, difference))
      set_aside(search, values, "if an unknown call may give anything", ALWAYS);
    else
      search->result = (Refinement){REFINEMENT_WRONG, .difference = difference};
    return false;
  }
  return true;
}

// A flag that lets LLVM compute something else must come from the source.
static void check_licences(Search *search) {
  Pair *pair = &search->pair;
  const Behaviour *source = pair->sides[SOURCE];
  Map by_size = {0};
  Licence common = {.flags = source->licences.count ? FLAGS_FAST : 0,
                    .ulps = source->licences.count ? INFINITY : 0};
  for (uint32_t i = 0; i < source->licences.count; i++) {
    const Licence *licence = &source->licences.data[i];
    map_put(pair->terms->arena, &by_size, substitute(&search->guess, licence->size), i);
    common = (Licence){.flags = common.flags & licence->flags, .ulps = MIN(common.ulps, licence->ulps)};
  }
  EACH(licence, &pair->sides[TARGET]->licences) {
    uint32_t index = map_get(&by_size, licence->size);
    const Licence *given = index == NONE ? &common : &source->licences.data[index];
    if (search->result.verdict != REFINEMENT_CORRECT ||
        (!(licence->flags & ~given->flags) && licence->ulps <= given->ulps))
      continue;
    search->result =
        (Refinement){REFINEMENT_UNKNOWN, .obstacle_side = TARGET, .obstacle_source = licence->source};
    give_up_proof(
        search,
        "they give the same values, but the target allows rewrites or errors that the source does not");
  }
}

static void conclude(Search *search, Method method) {
  Pair *pair = &search->pair;
  Str vow = unchecked_vow(pair->encoding, pair->sides[SOURCE], pair->sides[TARGET]);
  if (vow.length)
    give_up_proof(search, "they do the same, but only the target promises `%.*s`, which is not checked",
                  STR_ARG(vow));
  if (!search->can_prove)
    return;
  search->result = (Refinement){REFINEMENT_CORRECT, method, .is_by_induction = pair->sides[SOURCE]->has_cuts};
  check_licences(search);
}

static void search_pair(Search *search) {
  Pair *pair = &search->pair;
  Terms *terms = pair->terms;
  search->guess = mirrored_choices(pair);
  if (differing_under(pair, &search->guess).at_all == NEVER) {
    conclude(search, METHOD_SAME_TERMS);
    return;
  }
  Substitution mirror = search->guess;
  search->guess = aimed_choices(pair, &mirror);
  search->question = (Question){ALWAYS, ALWAYS,
                                .effort = search->can_prove ? search->effort
                                                            : MIN(search->effort, (uint32_t)THOROUGH_EFFORT)};
  add_guess(search, &search->guess);
  search->differing = differing_under(pair, &search->guess);
  Term doubt = search->differing.is_excused;
  EACH(each, &pair->encoding->doubts)
    doubt = term_or(terms, doubt, each->when);
  search->doubt = substitute(&search->guess, doubt);
  EACH(choice, &pair->sides[SOURCE]->choices)
    substitute(&search->guess, choice->variable);
  for (uint32_t guesses = 0, excuses = 0; guesses < MAX_GUESSES && !is_past_limits(pair->encoding);
       guesses++) {
    uint32_t count = terms->nodes.count;
    Decision decision = decide(terms, search->question);
    if (decision.outcome == OUTCOME_IMPOSSIBLE)
      conclude(search, decision.method);
    else if (decision.outcome != OUTCOME_FOUND)
      explain_undecided(search, &decision);
    else if (pair->sides[SOURCE]->has_cuts)
      give_up_proof(search, "their loops could not be matched iteration by iteration");
    else if (weigh_candidate(search, &decision, count, &excuses))
      continue;
    return;
  }
  give_up_proof(search, "the source has too many choices to try");
}

static Refinement check_in_scope(const ProofWorld worlds[2], const IrFunction *const functions[2],
                                 const Naming *naming, Scope scope, uint32_t effort, Arena *arena) {
  Arena scratch = {0};
  Encoding *encoding = encoding_open(&worlds[SOURCE], functions[SOURCE], scope, &scratch);
  Search search = {{encoding, .terms = encoding->terms},
                   naming,
                   arena,
                   effort,
                   .can_prove = true,
                   .result = {REFINEMENT_UNKNOWN, .obstacle_source = NONE}};
  Pair *pair = &search.pair;
  for (int side = 0; side < 2; side++)
    pair->sides[side] = encode_function(encoding, &worlds[side], functions[side], side == TARGET);
  if (!encoding->obstacle.length)
    observe_pair(pair);
  bool has_cuts = pair->sides[SOURCE]->has_cuts || pair->sides[TARGET]->has_cuts;
  if (encoding->obstacle.length || is_past_limits(encoding)) {
    search.result.obstacle_side = encoding->obstacle_side == pair->sides[TARGET];
    search.result.obstacle_source = encoding->obstacle.length ? encoding->obstacle_source : NONE;
    give_up_proof(&search, "%.*s",
                  STR_ARG(encoding->obstacle.length ? encoding->obstacle
                                                    : STR("the functions are too large for a proof")));
  } else if (has_cuts && !pair->are_events_alike) {
    give_up_proof(&search, "their loops could not be matched iteration by iteration");
  } else {
    if (!pair->are_events_alike)
      give_up_proof(&search, "they do not make the same calls in the same order");
    if (pair->sides[SOURCE]->beyond != NEVER || pair->sides[TARGET]->beyond != NEVER || scope.pins_integers ||
        scope.aliased[0] != scope.aliased[1])
      search.can_prove = false;
    if (scope.aliased[0] == scope.aliased[1] || !encoding->has_alias_promises)
      search_pair(&search);
  }
  arena_free(&scratch);
  return search.result;
}

static bool is_plain_pointer(const ProofWorld *world, const IrValue *argument) {
  return argument->type->kind == TYPE_POINTER && !argument->index && !world->assumes_no_alias;
}

typedef VEC(Scope) Scopes;

// Narrower questions, whose counterexamples a run can follow: loops of a known length, and equal pointers.
static Scopes narrower_scopes(const ProofWorld *world, const IrFunction *source, bool has_loops,
                              Arena *arena) {
  enum { MAX_SCOPES = 16 };
  static const uint8_t lengths[] = {0, 1, 2, 3, 5, 8, 17, 33};
  Scopes scopes = {0};
  for (size_t i = 0; has_loops && i < (world->effort < THOROUGH_EFFORT ? 3 : COUNT_OF(lengths)); i++)
    PUSH(arena, &scopes, (Scope){PINNED_ITERATIONS, true, .pinned = lengths[i]});
  for (ValueId second = 0; second < source->argument_count; second++)
    for (ValueId first = 0; first < second && scopes.count < MAX_SCOPES; first++)
      if (is_plain_pointer(world, ir_value(source, first)) &&
          is_plain_pointer(world, ir_value(source, second)) &&
          ir_value(source, first)->type == ir_value(source, second)->type)
        PUSH(arena, &scopes, (Scope){PINNED_ITERATIONS, has_loops, 3, {first, second}});
  return scopes;
}

// Two modules have types of their own.
static bool is_same_type(const IrType *a, const IrType *b) {
  bool is_same = a->kind == b->kind && a->bits == b->bits && a->lanes == b->lanes &&
                 a->is_scalable == b->is_scalable && a->address_space == b->address_space &&
                 a->member_count == b->member_count;
  for (uint32_t i = 0; is_same && i < a->member_count; i++)
    is_same = is_same_type(a->members[i], b->members[i]);
  return is_same;
}

static bool has_same_signature(const IrFunction *source, const IrFunction *target) {
  bool is_same = is_same_type(source->return_type, target->return_type) &&
                 source->argument_count == target->argument_count;
  for (ValueId id = 0; is_same && id < source->argument_count; id++)
    is_same = is_same_type(ir_value(source, id)->type, ir_value(target, id)->type);
  return is_same;
}

// The first obstacle stays, unless a later search has a difference to show.
static bool is_settled_by(Refinement *result, Refinement more) {
  more.samples += result->samples;
  more.lacks_solver |= result->lacks_solver && more.verdict == REFINEMENT_UNKNOWN;
  if (more.verdict != REFINEMENT_UNKNOWN || (more.difference && !result->difference) ||
      !result->obstacle.length)
    *result = more;
  result->samples = more.samples;
  result->lacks_solver = more.lacks_solver;
  return result->verdict != REFINEMENT_UNKNOWN || result->lacks_solver;
}

Refinement check_refinement(const ProofWorld worlds[2], const IrFunction *const functions[2],
                            const Naming *naming, Arena *arena) {
  const ProofWorld *world = &worlds[SOURCE];
  if (!has_same_signature(functions[SOURCE], functions[TARGET]))
    return (Refinement){REFINEMENT_UNKNOWN, .obstacle = STR("their arguments or results differ in type"),
                        .obstacle_source = NONE};
  Refinement result = {REFINEMENT_UNKNOWN, .obstacle_source = NONE};
  if (is_settled_by(&result, check_in_scope(worlds, functions, naming, (Scope){0}, world->effort, arena)))
    return result;
  bool has_loops = false;
  for (int side = 0; side < 2; side++)
    has_loops |= functions[side]->loops.count || functions[side]->callees.count;
  Scopes scopes = narrower_scopes(world, functions[SOURCE], has_loops, arena);
  EACH(scope, &scopes) {
    if (is_settled_by(&result, check_in_scope(worlds, functions, naming, *scope, 0, arena)))
      return result;
  }
  result.is_past_budget |= has_loops && world->effort < THOROUGH_EFFORT;
  if (has_loops && !result.is_past_budget)
    is_settled_by(&result,
                  check_in_scope(worlds, functions, naming, (Scope){.iterations = UNROLLED_ITERATIONS},
                                 world->effort / THOROUGH_EFFORT, arena));
  return result;
}

Refinement prove_refinement(const ProofWorld worlds[2], const IrFunction *const functions[2], Arena *arena) {
  return check_in_scope(worlds, functions, NULL, (Scope){0}, worlds[SOURCE].effort, arena);
}

bool is_ever_defined(const ProofWorld *world, const IrFunction *function) {
  Arena arena = {0};
  Encoding *encoding =
      encoding_open(world, function, (Scope){PINNED_ITERATIONS, function->loops.count, .pinned = 2}, &arena);
  const Behaviour *behaviour = encode_function(encoding, world, function, true);
  Terms *terms = encoding->terms;
  const Event *end = &LAST(&behaviour->events);
  Term has_value = !end->lane_count;
  for (uint32_t i = 0; i < end->lane_count; i++)
    has_value = term_implies(terms, end->lanes[i].poison, has_value);
  Term goal = term_unless(terms, term_and(terms, term_and(terms, end->when, has_value), encoding->premise),
                          behaviour->undefined);
  bool is_defined = decide(terms, (Question){goal, ALWAYS, .effort = 0}).outcome == OUTCOME_FOUND;
  arena_free(&arena);
  return is_defined;
}
