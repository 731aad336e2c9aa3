#include "analysis/reasons/reasons.h"

#include "domain/fp/describe.h"

enum { MAX_STEPS = 14, MAX_EXAMINED_OPERANDS = 4, MAX_EXAMINED_INPUTS = 6, BROAD_EXCLUSIONS = 4 };

// Broad ones first, so that a few of them cover a set of classes.
static const struct {
  unsigned classes;
  const char *headline;
} exclusions[] = {{FC_ALL, "never a value"},
                  {FC_NAN, "never NaN"},
                  {FC_NINF | FC_NNORM | FC_NSUB, "never negative"},
                  {FC_PINF | FC_PNORM | FC_PSUB, "never positive"},
                  {FC_INF, "never infinite"},
                  {FC_ZERO, "never zero"},
                  {FC_SUB, "never subnormal"},
                  {FC_SNAN, "never a signalling NaN"},
                  {FC_QNAN, "never a quiet NaN"},
                  {FC_NINF, "never -inf"},
                  {FC_NNORM, "never a negative normal"},
                  {FC_NSUB, "never a negative subnormal"},
                  {FC_NZERO, "never -0"},
                  {FC_PZERO, "never +0"},
                  {FC_PSUB, "never a positive subnormal"},
                  {FC_PNORM, "never a positive normal"},
                  {FC_PINF, "never +inf"}};

// To be shown: that `value`, when `place` runs, is within `claim`.
typedef struct {
  ValueId value, place;
  Fact claim;
  uint32_t depth;
} Goal;

typedef struct {
  Reasoner *reasoner;
  Flow *flow;
  Arena *arena;
  ReasonSteps steps;
  VEC(Goal) goals;
  Map explained;
} Chain;

static const IrValue *value_at(const Flow *flow, ValueId id) { return ir_value(flow_function(flow), id); }
static const IrType *type_at(const Flow *flow, ValueId id) {
  return fact_type(flow_function(flow), value_at(flow, id));
}

static bool is_within(const Fact *fact, const Fact *claim, const IrType *type) {
  Fact common = *fact;
  fact_meet(&common, claim, type);
  return type_is_number(type) && fact_equal(&common, fact, type);
}

Fact fact_at_use(Reasoner *reasoner, ValueId value, ValueId user) {
  flow_move_before(reasoner->flow, user);
  Fact fact = *flow_known(reasoner->flow, value);
  flow_move_before(reasoner->flow, NONE);
  return fact;
}

// A premise is worded by what it rules out, since the value may well be known more closely.
static Str phrase_premise(Arena *arena, const IrType *type, const Fact *claim) {
  if (!type_is_fp(type) || describe_range(arena, &claim->fp, type).length || claim->fp.classes == FC_ALL)
    return phrase_claim(arena, type, claim);
  Text text = {.arena = arena};
  unsigned unnamed = ~claim->fp.classes & FC_ALL, count = 0;
  for (size_t i = 0; i < COUNT_OF(exclusions); i++) {
    if ((exclusions[i].classes & claim->fp.classes) || !(exclusions[i].classes & unnamed))
      continue;
    text_join(&text, " and ", str_from(exclusions[i].headline));
    unnamed &= ~exclusions[i].classes;
    count++;
  }
  return count > 2 ? phrase_claim(arena, type, claim) : text_str(&text);
}

static void add_step(Chain *chain, const Goal *goal, uint32_t line, Str why) {
  Str claim =
      goal->depth
          ? str_format(chain->arena, " is %.*s: it",
                       STR_ARG(phrase_premise(chain->arena, type_at(chain->flow, goal->value), &goal->claim)))
          : STR("");
  PUSH(chain->arena, &chain->steps,
       (ReasonStep){line, goal->depth,
                    str_format(chain->arena, "%.*s%.*s %.*s",
                               STR_ARG(name_of_value(chain->reasoner, goal->value)), STR_ARG(claim),
                               STR_ARG(why))});
}

static void add_goal(Chain *chain, const Goal *parent, ValueId value, ValueId place, Fact claim) {
  Op op = value_at(chain->flow, value)->op;
  if (op != OP_CONSTANT && op != OP_COMPOSITE && op != OP_POISON)
    PUSH(chain->arena, &chain->goals, (Goal){value, place, claim, parent->depth + 1});
}

// Names the branches and assumptions above the place that say something of the value.
static void explain_by_conditions(Chain *chain, const Goal *goal) {
  const Flow *flow = chain->flow;
  const IrFunction *function = flow_function(flow);
  uint32_t before = chain->steps.count;
  for (BlockId id = value_at(flow, goal->place)->block; id != NONE && chain->steps.count < before + 3;
       id = ir_block(function, id)->dominator) {
    EACH(assume, &ir_block(function, id)->instructions) {
      const IrValue *call = value_at(flow, *assume);
      if (call->op == OP_ASSUME && flow_assumption_narrows(flow, id, goal->value))
        add_step(chain, goal, call->line,
                 str_format(chain->arena, "must satisfy the assumption %.*s",
                            STR_ARG(name_of_value(chain->reasoner, call->operands[0]))));
    }
    if (!flow_entry_narrows(flow, id, goal->value))
      continue;
    BlockId fork = ir_block(function, id)->dominator;
    const IrValue *branch = ir_terminator(function, fork);
    const char *way = branch->op == OP_SWITCH                              ? "takes this case"
                      : ir_block(function, fork)->successors.data[0] == id ? "is true"
                                                                           : "is false";
    add_step(chain, goal, branch->line,
             str_format(chain->arena, "gets here only when %.*s %s",
                        STR_ARG(name_of_value(chain->reasoner, branch->operands[0])), way));
  }
  if (chain->steps.count == before)
    add_step(chain, goal, value_at(flow, goal->place)->line,
             STR("is limited by the condition of the branch that leads here"));
}

static bool holds_with(Flow *flow, const Goal *goal, ValueId operand, Fact instead) {
  uint32_t mark = flow_mark(flow);
  flow_suppose(flow, operand, instead);
  Fact result = flow_result_of(flow, value_at(flow, goal->value));
  flow_take_back(flow, mark);
  return is_within(&result, &goal->claim, type_at(flow, goal->value));
}

// As little about the operand as the goal needs: some of its classes if that is enough, and else its range
// too.
static Fact weakest_premise(Flow *flow, const Goal *goal, ValueId operand) {
  const IrType *type = value_at(flow, operand)->type;
  Fact premise = *flow_known(flow, operand);
  if (!type_is_fp(type))
    return premise;
  Fact by_class = {.fp = fp_of_classes(format_of(type), premise.fp.classes)};
  if (!holds_with(flow, goal, operand, by_class))
    return premise;
  static const unsigned groups[] = {
      FC_NAN,  FC_INF,  FC_ZERO,  FC_SUB,   FC_NEGATIVE,        FC_POSITIVE,
      FC_PINF, FC_NINF, FC_PZERO, FC_NZERO, FC_PSUB | FC_PNORM, FC_NSUB | FC_NNORM,
      FC_QNAN};
  for (size_t i = 0; i < COUNT_OF(groups); i++) {
    Fact wider = {.fp = fp_of_classes(format_of(type), by_class.fp.classes | groups[i])};
    if (holds_with(flow, goal, operand, wider))
      by_class = wider;
  }
  // "Never negative" reads better than just those negative classes that matter.
  for (size_t i = 1; i < BROAD_EXCLUSIONS; i++)
    if ((exclusions[i].classes & ~by_class.fp.classes & ~FC_INF) &&
        !fp_has(&premise.fp, exclusions[i].classes))
      fp_keep(&by_class.fp, format_of(type), ~exclusions[i].classes);
  return by_class;
}

// What the instruction's rule was told beside its operands' facts; empty if nothing.
static Str phrase_relation(const Chain *chain, const IrValue *value) {
  if (flow_is_interpolation(chain->flow, value))
    return STR(", which goes only a share of the way from one value to another");
  if (flow_floor_of_sum(chain->flow, value) > 0)
    return STR(", and the sum holds a term for the maximum itself, which keeps it from zero");
  unsigned relation = flow_relation(chain->flow, value),
           order = relation & (NOT_ABOVE | NOT_BELOW | NOT_EQUAL);
  const char *words = order == (NOT_ABOVE | NOT_EQUAL)   ? "is below"
                      : order == (NOT_BELOW | NOT_EQUAL) ? "is above"
                      : order == (NOT_ABOVE | NOT_BELOW) ? "equals"
                      : relation & NOT_ABOVE             ? "is never above"
                      : relation & NOT_BELOW             ? "is never below"
                      : relation >> DOUBLINGS_SHIFT      ? "is within a fixed multiple of"
                      : relation & NOT_LARGER            ? "is never larger in size than"
                      : relation & NOT_SMALLER           ? "is never smaller in size than"
                      : relation & NOT_EQUAL             ? "differs from"
                                                         : "is within 1 of";
  return relation ? str_format(chain->arena, ", and here %.*s %s %.*s",
                               STR_ARG(name_of_value(chain->reasoner, value->operands[0])), words,
                               STR_ARG(name_of_value(chain->reasoner, value->operands[1])))
                  : STR("");
}

// Operands are given up one after another, so that of two that would each do, one is still named.
static void explain_by_operands(Chain *chain, const Goal *goal) {
  Flow *flow = chain->flow;
  const IrValue *value = value_at(flow, goal->value);
  uint32_t count = MIN(value->operand_count, MAX_EXAMINED_OPERANDS), first_goal = chain->goals.count;
  uint32_t mark = flow_mark(flow);
  for (uint32_t i = 0; i < count; i++) {
    ValueId operand = value->operands[i];
    const IrType *type = value_at(flow, operand)->type;
    if (!type_is_number(type) || value_at(flow, operand)->op == OP_CONSTANT ||
        (i && operand == value->operands[i - 1]))
      continue;
    bool is_needed = !holds_with(flow, goal, operand, fact_any(type, 0));
    Fact premise = is_needed ? weakest_premise(flow, goal, operand) : fact_any(type, 0);
    premise.taint = flow_known(flow, operand)->taint;
    if (is_needed)
      add_goal(chain, goal, operand, goal->value, premise);
    if (!flow_knows_lanes_apart(flow, operand) || !is_needed)
      flow_suppose(flow, operand, premise);
  }
  flow_take_back(flow, mark);
  // The last goal is taken up first.
  for (uint32_t low = first_goal, high = chain->goals.count; low + 1 < high; low++, high--) {
    Goal swapped = chain->goals.data[low];
    chain->goals.data[low] = chain->goals.data[high - 1];
    chain->goals.data[high - 1] = swapped;
  }
  add_step(chain, goal, value->line,
           str_format(chain->arena, "%.*s%.*s", STR_ARG(phrase_operation(chain->reasoner, goal->value)),
                      STR_ARG(phrase_relation(chain, value))));
}

static void explain_phi(Chain *chain, const Goal *goal) {
  const Flow *flow = chain->flow;
  const IrFunction *function = flow_function(flow);
  const IrValue *phi = value_at(flow, goal->value);
  uint32_t loop = ir_block(function, phi->block)->loop;
  bool is_header = ir_loop_headed_by(function, phi->block), edges_suffice = true;
  Text names = {.arena = chain->arena};
  for (uint32_t i = phi->operand_count; i-- > 0;)
    edges_suffice &= is_within(flow_brought(flow, goal->value, i), &goal->claim, phi->type);
  for (uint32_t i = 0; i < MIN(phi->operand_count, MAX_EXAMINED_INPUTS); i++)
    if (!fact_is_empty(flow_brought(flow, goal->value, i), phi->type))
      text_join(&names, " or ", name_of_value(chain->reasoner, phi->operands[i]));
  if (!edges_suffice && is_header && flow_trip_bound(flow, loop)) {
    add_step(chain, goal, phi->line,
             str_format(chain->arena, "cannot get further in the at most %llu times that its loop runs",
                        (unsigned long long)flow_trip_bound(flow, loop)));
    return;
  }
  add_step(
      chain, goal, phi->line,
      str_format(chain->arena, "is %.*s%s", STR_ARG(text_str(&names)),
                 is_header ? ", so what holds at the start and survives an iteration holds always" : ""));
  for (uint32_t i = MIN(phi->operand_count, MAX_EXAMINED_INPUTS); i-- > 0;)
    if (!fact_is_empty(flow_brought(flow, goal->value, i), phi->type))
      add_goal(chain, goal, phi->operands[i], LAST(&ir_block(function, phi->incoming[i])->instructions),
               goal->claim);
}

// What the value would be without its own flags and attributes.
static Fact without_promises(Flow *flow, ValueId id) {
  IrValue bare = *value_at(flow, id);
  bare.flags &= ~(uint32_t)(FLAG_NNAN | FLAG_NINF);
  bare.promise = ir_promise(flow_function(flow), &bare)->ulps > 0 ? bare.promise : 0;
  bare.op = bare.op == OP_RET ? OP_COPY : bare.op;
  bare.type = type_at(flow, id);
  if (bare.op != OP_PHI && bare.op != OP_ARGUMENT)
    return flow_result_of(flow, &bare);
  Fact joined = bare.op == OP_PHI ? fact_empty(bare.type) : fact_any(bare.type, 0);
  for (uint32_t i = 0; i < bare.operand_count; i++)
    fact_join(&joined, flow_brought(flow, id, i), bare.type);
  return joined;
}

static Str promise_reason(const Chain *chain, const Goal *goal, const Fact *bare) {
  const IrValue *value = value_at(chain->flow, goal->value);
  const IrType *type = type_at(chain->flow, goal->value);
  const Limits *limits = &ir_promise(flow_function(chain->flow), value)->limits;
  Fact promised = *bare;
  fact_apply_limits(&promised, type, limits);
  if (is_within(&promised, &goal->claim, type))
    return str_format(chain->arena, "has `%s`, so anything else would be poison",
                      limits->has_range ? "range" : "nofpclass");
  uint32_t flags = value->flags & (FLAG_NNAN | FLAG_NINF);
  if (flags == (FLAG_NNAN | FLAG_NINF) && type_is_fp(type) && (goal->claim.fp.classes | FC_NAN) == FC_ALL)
    flags = FLAG_NNAN;
  if (!flags)
    return (Str){0};
  return flags == FLAG_NNAN   ? STR("has `nnan`, which makes any NaN poison")
         : flags == FLAG_NINF ? STR("has `ninf`, which makes any infinity poison")
                              : STR("has `nnan` and `ninf`, which make any NaN or infinity poison");
}

static void explain_beyond_rule(Chain *chain, const Goal *goal) {
  Flow *flow = chain->flow;
  const IrValue *value = value_at(flow, goal->value);
  ValueId pivot = flow_pivot_of(flow, goal->value);
  if (flow_is_assumed(flow, goal->value)) {
    add_step(chain, goal, value->line, STR("is assumed to be so"));
    return;
  }
  if (pivot != NONE) {
    add_step(chain, goal, value->line,
             value->op == OP_PHI ? STR("joins several paths")
                                 : phrase_operation(chain->reasoner, goal->value));
    PUSH(chain->arena, &chain->steps,
         (ReasonStep){value_at(flow, pivot)->line, goal->depth + 1,
                      str_format(chain->arena,
                                 "its operands both follow from %.*s, and this holds for each case of %.*s, "
                                 "checked one at a time",
                                 STR_ARG(name_of_value(chain->reasoner, pivot)),
                                 STR_ARG(name_of_value(chain->reasoner, pivot)))});
    return;
  }
  BlockId block = value->block == NONE ? 0 : value->block;
  if (flow_assumption_narrows(flow, block, goal->value) ||
      (flow_assumption_narrows_arguments(flow) && value->op == OP_ARGUMENT &&
       !chain->reasoner->argument_origin))
    add_step(chain, goal, value->line, STR("must satisfy the `llvm.assume` that follows it"));
  else if (value->op == OP_ARGUMENT)
    add_step(
        chain, goal, value->line,
        str_from(chain->reasoner->argument_origin ? chain->reasoner->argument_origin : "is an argument"));
  else if (value->op == OP_PHI)
    explain_phi(chain, goal);
  else
    add_step(chain, goal, value->line, phrase_operation(chain->reasoner, goal->value));
}

static void explain_definition(Chain *chain, const Goal *goal) {
  Flow *flow = chain->flow;
  const IrValue *value = value_at(flow, goal->value);
  const IrType *type = type_at(flow, goal->value);
  if (value->block != NONE &&
      (!ir_is_reachable(flow_function(flow), value) || !flow_reaches(flow, value->block))) {
    add_step(chain, goal, value->line, STR("is in a block that never runs"));
    return;
  }
  flow_move_before(flow, value->block == NONE ? NONE : goal->value);
  Fact bare = without_promises(flow, goal->value);
  bool follows_from_rule = is_within(&bare, &goal->claim, type);
  Str promise = follows_from_rule ? (Str){0} : promise_reason(chain, goal, &bare);
  Fact flagged = promise.length && value->op != OP_PHI && value->op != OP_ARGUMENT
                     ? flow_result_of(flow, value)
                     : goal->claim;
  if (promise.length && is_within(&flagged, &goal->claim, type))
    add_step(chain, goal, value->line, promise);
  else if (!follows_from_rule)
    explain_beyond_rule(chain, goal);
  else if (value->op == OP_PHI)
    explain_phi(chain, goal);
  else if (value->op == OP_CALL)
    add_step(chain, goal, value->line,
             str_format(chain->arena,
                        "is what `@%s` returns, whose body gives nothing else for these arguments",
                        value->symbol));
  else
    explain_by_operands(chain, goal);
  flow_move_before(flow, NONE);
}

static ReasonSteps build_chain(Reasoner *reasoner, Goal root) {
  Chain chain = {.reasoner = reasoner, .flow = reasoner->flow, .arena = reasoner->arena};
  for (PUSH(chain.arena, &chain.goals, root); chain.goals.count;) {
    Goal goal = POP(&chain.goals);
    const IrType *type = type_at(chain.flow, goal.value);
    if (chain.steps.count >= MAX_STEPS) {
      PUSH(chain.arena, &chain.steps,
           (ReasonStep){
               value_at(chain.flow, goal.value)->line, goal.depth,
               str_format(chain.arena, "and so on from %.*s", STR_ARG(name_of_value(reasoner, goal.value)))});
      break;
    }
    if (goal.place != NONE && !is_within(flow_known(chain.flow, goal.value), &goal.claim, type)) {
      explain_by_conditions(&chain, &goal);
    } else if (map_get(&chain.explained, goal.value) == NONE) {
      map_put(chain.arena, &chain.explained, goal.value, 0);
      explain_definition(&chain, &goal);
    }
  }
  return chain.steps;
}

Reasons explain_exclusions(Reasoner *reasoner, ValueId value, ValueId user) {
  const IrType *type = type_at(reasoner->flow, value);
  unsigned excluded = ~fact_at_use(reasoner, value, user).fp.classes & FC_ALL, unexplained = excluded;
  Reasons reasons = {0};
  for (size_t i = 0; i < COUNT_OF(exclusions); i++) {
    if ((exclusions[i].classes & ~excluded) || !(exclusions[i].classes & unexplained))
      continue;
    Goal root = {value, user, {.fp = fp_of_classes(format_of(type), ~exclusions[i].classes & FC_ALL)}, 0};
    Reason reason = {exclusions[i].classes, exclusions[i].headline, build_chain(reasoner, root)};
    PUSH(reasoner->arena, &reasons, reason);
    unexplained &= ~exclusions[i].classes;
  }
  return reasons;
}

Reasons explain_outcome(Reasoner *reasoner, ValueId test, ValueId user) {
  Goal root = {test, user, fact_at_use(reasoner, test, user), 0};
  Reasons reasons = {0};
  PUSH(reasoner->arena, &reasons,
       (Reason){0, root.claim.integer.ones ? "always true" : "always false", build_chain(reasoner, root)});
  return reasons;
}
