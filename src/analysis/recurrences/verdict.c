// Whether a loop's recurrences let LLVM 22 vectorise it. The vectorizer must name every header phi, and then
// has rules of its own, which are applied here. Flags are offered only if they would remove every obstacle
// that the recurrences raise, in a loop that can be counted.
#include "analysis/recurrences/cycle.h"

#include "ir/counter.h"
#include "ir/print.h"

enum { MAX_NAMED_BLOCKERS = 3 };

static const char not_judged[] = "memory dependences and cost are not judged";

typedef struct {
  const Cycle *cycle;
  Recurrences *found;
  LoopSummary *loop;
  Recurrence *entries, *end;
} Judge;

const char *verdict_name(VerdictKind kind) {
  static const char *const names[] = {"unknown", "allowed", "blocked", "vectorised", "outer"};
  return names[kind];
}

// These targets can add a vector's lanes in sequence, so one plain `fadd` or `fmuladd` needs no flag.
static bool may_stay_in_order(const Cycle *cycle, const Recurrence *recurrence) {
  Str triple = cycle->facts->world.module->triple;
  const IrValue *step = cycle_value(cycle, recurrence->ordered_by);
  return (str_starts(triple, "aarch64") || str_starts(triple, "arm64") || str_starts(triple, "riscv")) &&
         recurrence->category == CATEGORY_REDUCTION && recurrence->chain.count == 2 &&
         (step->op == OP_FADD || step->op == OP_FMULADD) &&
         users_of(&cycle->uses, recurrence->ordered_by).count < 3;
}

static bool is_nan_skipping(const Recurrence *recurrence) {
  return recurrence->category == CATEGORY_REDUCTION &&
         (recurrence->operation == KIND_FMINNUM || recurrence->operation == KIND_FMAXNUM);
}

// The vector loop hands over to the scalar one at a NaN, which it can do only with nothing else to hand over.
static bool can_hand_over(const Judge *judge) {
  for (const Recurrence *other = judge->entries; other < judge->end; other++)
    if (!is_nan_skipping(other) && (other->category != CATEGORY_INDUCTION || strcmp(other->kind, "ptr") == 0))
      return false;
  return !judge->loop->writes_memory;
}

static void apply_vectorizers_rules(const Judge *judge, Recurrence *recurrence) {
  const Cycle *cycle = judge->cycle;
  const LoopSummary *loop = judge->loop;
  if (recurrence->ordered_by != NONE && !loop->hints.allows_reordering &&
      !may_stay_in_order(cycle, recurrence))
    raise_obstacle(cycle, &recurrence->refusal, REMEDY_FLAGS, "`%s` lacks `reassoc`",
                   cycle_name(cycle, recurrence->ordered_by));
  if (is_nan_skipping(recurrence) && (recurrence->naming.remedy == REMEDY_FLAGS || !can_hand_over(judge))) {
    if (recurrence->naming.remedy != REMEDY_FLAGS)
      raise_obstacle(cycle, &recurrence->refusal, REMEDY_FLAGS,
                     "without `nnan nsz`, LLVM takes `%s` only in a loop that has no stores and no other "
                     "recurrences but counters",
                     recurrence->operation == KIND_FMINNUM ? "minnum" : "maxnum");
    EACH(id, &recurrence->chain) {
      if (op_has(cycle_value(cycle, *id)->op, CHOOSES))
        PUSH(cycle->arena, &recurrence->needs, (FlagNeed){*id, FLAG_NNAN | FLAG_NSZ});
    }
  }
  bool is_carried = recurrence->category == CATEGORY_REDUCTION ||
                    recurrence->category == CATEGORY_FIXED_ORDER || recurrence->needs.count;
  if (is_carried && recurrence->category != CATEGORY_INDUCTION && loop->exits.uncountable != NONE &&
      recurrence->naming.remedy != REMEDY_NONE)
    raise_obstacle(cycle, &recurrence->refusal, REMEDY_NONE,
                   "LLVM takes it only in a loop whose exits can be counted, and one rests on data");
}

static void add_effect(Text *effect, bool applies, const char *sentence) {
  text_join(effect, " ", str_from(applies ? sentence : ""));
}

static void offer_flags(const Judge *judge) {
  const Cycle *cycle = judge->cycle;
  FlagFix *fix = &judge->loop->verdict.fix;
  Map place_of = {0};
  uint32_t all = 0;
  Text names = {.arena = cycle->arena}, effect = {.arena = cycle->arena};
  uint32_t named = 0;
  for (Recurrence *recurrence = judge->entries; recurrence < judge->end; recurrence++) {
    EACH(need, &recurrence->needs) {
      if (map_get(&place_of, need->instruction) == NONE) {
        map_put(cycle->scratch, &place_of, need->instruction, fix->needs.count);
        PUSH(cycle->arena, &fix->needs, *need);
      }
      fix->needs.data[map_get(&place_of, need->instruction)].flags |= need->flags;
      all |= need->flags;
      recurrence->fix = fix;
    }
    if (recurrence->fix && named++ < MAX_NAMED_BLOCKERS)
      text_join(&names, ", ", str_format(cycle->scratch, "`%s`", cycle_name(cycle, recurrence->phi)));
  }
  add_effect(
      &effect, all & FLAG_REASSOC,
      "The steps may then be regrouped, which changes how the result rounds and whether it overflows.");
  add_effect(&effect, all == FLAGS_FAST,
             "A NaN or an infinity then makes the result poison, and either zero may be returned.");
  add_effect(&effect, all != FLAGS_FAST && (all & FLAG_NNAN),
             "A NaN then makes the result poison, and either zero may be returned.");
  if (named > 1)
    text_format(&effect, " It covers %.*s%s.", STR_ARG(text_str(&names)),
                named > MAX_NAMED_BLOCKERS ? " and the rest" : "");
  fix->flags = ir_describe_flags(cycle->arena, all);
  fix->effect = text_str(&effect);
}

static void name_blockers(const Judge *judge, Remedy worst) {
  const Cycle *cycle = judge->cycle;
  LoopVerdict *verdict = &judge->loop->verdict;
  const Recurrence *chief = NULL;
  Text names = {.arena = cycle->arena};
  for (const Recurrence *recurrence = judge->entries; recurrence < judge->end; recurrence++) {
    Remedy remedy = obstacle_to_vectorising(recurrence)->remedy;
    if (remedy < REMEDY_FLAGS || (remedy == REMEDY_UNSURE) != (verdict->kind == VERDICT_UNKNOWN))
      continue;
    if (verdict->blockers.count < MAX_NAMED_BLOCKERS)
      text_join(&names, ", ", str_from(cycle_name(cycle, recurrence->phi)));
    PUSH(cycle->arena, &verdict->blockers, (uint32_t)(recurrence - judge->found->entries.data));
    chief =
        !chief || (remedy == worst && obstacle_to_vectorising(chief)->remedy != worst) ? recurrence : chief;
  }
  if (!chief)
    return;
  uint32_t count = verdict->blockers.count;
  if (count > MAX_NAMED_BLOCKERS)
    text_format(&names, " and %u more", count - MAX_NAMED_BLOCKERS);
  verdict->summary = str_format(cycle->arena, "%.*s %s vectorising", STR_ARG(text_str(&names)),
                                verdict->kind == VERDICT_UNKNOWN ? "may block"
                                : count > 1                      ? "block"
                                                                 : "blocks");
  Str reason = obstacle_to_vectorising(chief)->reason;
  verdict->reason =
      count > 1 ? str_format(cycle->arena, "for `%s`, %.*s", cycle_name(cycle, chief->phi), STR_ARG(reason))
                : reason;
}

static void judge_recurrences(const Judge *judge) {
  LoopVerdict *verdict = &judge->loop->verdict;
  Remedy worst = REMEDY_NOT_NEEDED;
  bool needs_flags = false, is_in_order = false;
  for (Recurrence *recurrence = judge->entries; recurrence < judge->end; recurrence++) {
    apply_vectorizers_rules(judge, recurrence);
    Remedy remedy = obstacle_to_vectorising(recurrence)->remedy;
    worst = remedy > worst ? remedy : worst;
    needs_flags |= remedy == REMEDY_FLAGS;
    is_in_order |= recurrence->ordered_by != NONE;
  }
  verdict->kind = worst == REMEDY_NONE || needs_flags ? VERDICT_BLOCKED
                  : worst == REMEDY_UNSURE            ? VERDICT_UNKNOWN
                                                      : VERDICT_ALLOWED;
  if (worst != REMEDY_NONE && (judge->loop->exits.are_counted || !judge->loop->is_whole))
    offer_flags(judge);
  if (verdict->kind == VERDICT_ALLOWED && !judge->loop->is_whole) {
    verdict->kind = VERDICT_UNKNOWN;
    verdict->summary = STR("no verdict on vectorising");
    verdict->reason = STR("it may have paths that the text does not show");
    return;
  }
  if (verdict->kind != VERDICT_ALLOWED) {
    name_blockers(judge, worst);
    verdict->reason = str_format(judge->cycle->arena, "%.*s; %s", STR_ARG(verdict->reason), not_judged);
    return;
  }
  verdict->summary = worst == REMEDY_PASSES ? STR("recurrences allow vectorising after sroa and loop-rotate")
                                            : STR("recurrences allow vectorising");
  Text reason = {.arena = judge->cycle->arena};
  text_join(&reason, "; ",
            str_from(!is_in_order                           ? ""
                     : judge->loop->hints.allows_reordering ? "the loop's metadata lets FP steps be reordered"
                                                            : "this target can add the lanes in order"));
  text_join(&reason, "; ",
            str_from(judge->loop->exits.uncountable != NONE
                         ? "an exit rests on data, which LLVM seldom accepts"
                         : ""));
  text_join(&reason, "; ", str_from(not_judged));
  verdict->reason = text_str(&reason);
}

static Str describe_width(Arena *arena, const LoopPart *part) {
  Str lanes = str_format(arena, "%s%u%s", part->is_scalable ? "(vscale x " : "", part->lanes,
                         part->is_scalable ? ")" : "");
  return part->copies ? str_format(arena, "%.*s x %u", STR_ARG(lanes), part->copies) : lanes;
}

static void describe_vectorised(const Judge *judge) {
  const Cycle *cycle = judge->cycle;
  const LoopPart *part = &judge->loop->part;
  LoopVerdict *verdict = &judge->loop->verdict;
  const char *main = ir_block(cycle->function, cycle->function->loops.data[part->main].header)->name;
  verdict->kind = VERDICT_VECTORISED;
  if (part->role == ROLE_REMAINDER) {
    verdict->summary = str_format(cycle->arena, "remainder of %s, which is already vectorised", main);
    verdict->reason = STR("it runs the iterations that the vector code leaves");
    return;
  }
  if (part->lanes == 1 && !part->is_scalable) {
    verdict->summary =
        str_format(cycle->arena, "already interleaved %u times, without vectors", part->copies);
    verdict->reason = STR("the vectorizer found no width that was better");
    return;
  }
  Str width = describe_width(cycle->arena, part);
  verdict->summary = str_format(cycle->arena, "already vectorised, %.*s", STR_ARG(width));
  verdict->reason = part->copies > 1
                        ? str_format(cycle->arena, "each iteration works on %u vectors at once", part->copies)
                        : STR("each iteration works on whole vectors");
  if (part->role == ROLE_VECTOR_EPILOGUE)
    verdict->summary =
        str_format(cycle->arena, "%.*s, as the epilogue of %s", STR_ARG(verdict->summary), main);
  for (Recurrence *recurrence = judge->entries; recurrence < judge->end; recurrence++)
    if (cycle_value(cycle, recurrence->phi)->type->lanes)
      recurrence->naming.reason = str_format(cycle->arena, "already vectorised, %.*s", STR_ARG(width));
}

void judge_loop(const Cycle *cycle, Recurrences *found, uint32_t index) {
  LoopSummary *loop = &found->loops[index];
  Recurrence *entries = loop->entry_count ? &found->entries.data[loop->first_entry] : NULL;
  Judge judge = {cycle, found, loop, entries, entries ? entries + loop->entry_count : NULL};
  const LoopPart *part = &loop->part;
  if (!loop->is_innermost)
    loop->verdict = (LoopVerdict){VERDICT_OUTER, STR("outer loop"),
                                  .reason = STR("LLVM vectorises only innermost loops")};
  else if (part->role != ROLE_WHOLE && found->loops[part->main].part.lanes)
    describe_vectorised(&judge);
  else if (loop->hints.is_vectorised)
    loop->verdict = (LoopVerdict){VERDICT_VECTORISED, STR("already handled by the vectorizer"),
                                  .reason = STR("its metadata says so, and LLVM will not look at it again")};
  else if (!loop->is_followed)
    loop->verdict = (LoopVerdict){VERDICT_UNKNOWN, STR("no verdict on vectorising"),
                                  .reason = STR("not all of its cycles could be followed")};
  else
    judge_recurrences(&judge);
}
