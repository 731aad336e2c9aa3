#include "analysis/recurrences/cycle.h"

#include "ir/counter.h"

// Each phi's search is linear in its loop, so a budget keeps thousands of them from taking quadratic time.
enum { BASE_STEPS = 2000000, STEPS_PER_VALUE = 40 };

const char *category_name(Category category) {
  static const char *const names[] = {"unknown",    "induction", "reduction", "fixed-order",
                                      "polynomial", "geometric", "scan",      "linear"};
  return names[category];
}

static void set_category(Recurrence *result, Category category, const char *kind, const char *label) {
  result->category = category;
  result->kind = kind;
  result->label = label;
  result->llvm_agrees = false;
  result->llvm_obstacle = (Str){0};
}

// Keeps of a failed check for a reduction only its cause, and a fix that would remove that cause.
static void drop_reduction(Recurrence *result) {
  *result = (Recurrence){
      .phi = result->phi,
      .loop = result->loop,
      .chain = result->chain,
      .start = result->start,
      .exit = NONE,
      .store = NONE,
      .ordered_by = NONE,
      .cause = result->cause,
      .blamed = result->blamed,
      .fix = result->fix.flags && strcmp(result->fix.flags, "reassoc") != 0 ? result->fix : (FlagFix){0}};
}

static Str llvm_obstacle_of_phi(const IrValue *phi) {
  return phi->flags & FLAG_SYNTHETIC ? STR("it lives in a stack slot; `mem2reg` would mend that")
         : phi->type->lanes          ? STR("it is a vector already")
                                     : (Str){0};
}

static bool changes_width(const Cycle *cycle) {
  EACH(id, &cycle->chain) {
    if (cycle_value(cycle, *id)->op == OP_ZEXT || cycle_value(cycle, *id)->op == OP_SEXT)
      return cycle_value(cycle, cycle->next == NONE ? *id : cycle->next)->op != OP_TRUNC;
  }
  return false;
}

static void describe_induction(const Cycle *cycle, const Series *series, Recurrence *result) {
  const IrValue *phi = cycle_value(cycle, cycle->phi);
  bool is_fp = type_is_fp(phi->type);
  set_category(result, CATEGORY_INDUCTION,
               is_fp                    ? "fp"
               : type_is_int(phi->type) ? "int"
                                        : "ptr",
               is_fp                    ? "ramp"
               : type_is_int(phi->type) ? "counter"
                                        : "pointer");
  result->step = series->terms[1].text;
  result->cause = (Str){0};
  result->blamed = NONE;
  result->llvm_obstacle = llvm_obstacle_of_phi(phi);
  const IrValue *next = cycle->next == NONE ? phi : cycle_value(cycle, cycle->next);
  bool is_plain_fp = cycle->chain.count == 2 && (next->op == OP_FADD || next->op == OP_FSUB) &&
                     !(next->flags & FLAG_CALL) &&
                     !in_loop(cycle, next->operands[next->operands[0] == cycle->phi]) &&
                     phi->type->bits <= 64 && phi->type->kind != TYPE_BFLOAT;
  if (!result->llvm_obstacle.length && is_fp && !is_plain_fp)
    result->llvm_obstacle =
        STR("it takes only one `fadd` or `fsub` of a value from outside the loop, in half, float or double");
  else if (!result->llvm_obstacle.length &&
           (formula_is(series->terms[1], 0) || cycle->next == NONE || changes_width(cycle)))
    result->llvm_obstacle = STR("its scalar evolution does not see one plain step");
  result->llvm_agrees = !result->llvm_obstacle.length;
}

// The instruction that a chain of header phis delays, or NONE.
static ValueId delayed_value(const Cycle *cycle) {
  ValueId id = cycle->next;
  for (uint32_t hops = 0; id != NONE && is_header_phi(cycle, id); hops++)
    id = hops > 64 ? NONE : phi_next(cycle->function, cycle->loop, cycle_value(cycle, id));
  return id != NONE && in_loop(cycle, id) && cycle_value(cycle, id)->op != OP_PHI ? id : NONE;
}

// LLVM must be able to move every user of the phi below the value that it delays.
static ValueId find_immovable_user(Cycle *cycle, ValueId delayed) {
  const IrValue *source = cycle_value(cycle, delayed);
  IndexVec work = {0};
  uint32_t mark = ++cycle->walk;
  for (PUSH(cycle->scratch, &work, cycle->phi); work.count;) {
    IndexVec users = users_of(&cycle->uses, POP(&work));
    EACH(id, &users) {
      const IrValue *user = cycle_value(cycle, *id);
      bool is_below = user->block == source->block
                          ? cycle->rank[delayed] < cycle->rank[*id]
                          : ir_dominates(cycle->function, source->block, user->block);
      if (*id == delayed)
        return *id;
      if (cycle->walked[*id] == mark || is_below || is_header_phi(cycle, *id))
        continue;
      cycle->walked[*id] = mark;
      if (user->block != cycle->loop->header || (user->flags & FLAG_EFFECTS) ||
          ir_terminator(cycle->function, user->block) == user)
        return *id;
      PUSH(cycle->scratch, &work, *id);
    }
  }
  return NONE;
}

static void describe_without_chain(Cycle *cycle, Recurrence *result) {
  const IrValue *phi = cycle_value(cycle, cycle->phi);
  ValueId delayed = delayed_value(cycle),
          stuck = delayed == NONE ? NONE : find_immovable_user(cycle, delayed);
  Str obstacle = llvm_obstacle_of_phi(phi);
  if (!obstacle.length && delayed == NONE)
    obstacle = STR("what it carries is not one plain instruction of the loop");
  else if (!obstacle.length && stuck != NONE)
    obstacle = str_format(cycle->arena, "`%s` cannot move below `%s`", cycle_name(cycle, stuck),
                          cycle_name(cycle, delayed));
  if (cycle->coupled_by != NONE && obstacle.length)
    return;
  set_category(result, CATEGORY_FIXED_ORDER, NULL, "earlier value");
  result->llvm_obstacle = obstacle;
  result->llvm_agrees = !obstacle.length;
  result->cause = STR("it only carries an earlier value forward, and accumulates nothing");
  result->blamed = cycle->phi;
  if (cycle->next != NONE)
    result->update =
        str_format(cycle->arena, "%s = %s", cycle_name(cycle, cycle->phi), cycle_name(cycle, cycle->next));
}

static void describe_geometric(const Cycle *cycle, const Recursion *recursion, Recurrence *result) {
  set_category(result, CATEGORY_GEOMETRIC, NULL, "geometric");
  if (type_is_int(cycle_value(cycle, cycle->phi)->type) && !recursion->is_divided &&
      recursion->scale.text.length && result->start.length)
    result->closed_form =
        str_format(cycle->arena, "{%.*s,*,%.*s}", STR_ARG(result->start), STR_ARG(recursion->scale.text));
}

static void describe_with_chain(Cycle *cycle, const Series *series, const Recursion *recursion,
                                Recurrence *result) {
  Verdict verdict = check_reduction(cycle, result);
  bool is_induction = series->count == 2, is_alone = cycle->coupled_by == NONE;
  if (verdict == CHAIN_REDUCES &&
      (!is_induction || (!result->llvm_obstacle.length && !ir_is_partial(cycle->function)))) {
    result->category = CATEGORY_REDUCTION;
    result->llvm_agrees = !result->llvm_obstacle.length;
    return;
  }
  const char *kind = result->kind;
  drop_reduction(result);
  if (is_induction)
    describe_induction(cycle, series, result);
  else if (series->count)
    set_category(result, CATEGORY_POLYNOMIAL, NULL, "polynomial");
  else if (recursion->is_linear && recursion->is_scaled && !recursion->is_offset)
    describe_geometric(cycle, recursion, result);
  else if (verdict == CHAIN_WITH_OTHER_USES && is_alone)
    set_category(result, CATEGORY_SCAN, kind, "scan");
  else if (recursion->is_linear && is_alone)
    set_category(result, CATEGORY_LINEAR, NULL, "linear");
}

// A chain runs through all the loops inside its own, so the work can grow with the square of the size.
static bool is_out_of_steps(const Cycle *cycle) {
  return cycle->steps > BASE_STEPS + (uint64_t)STEPS_PER_VALUE * cycle->function->values.count;
}

static Recurrence classify(Cycle *cycle, ValueId id, uint32_t loop) {
  const IrValue *phi = cycle_value(cycle, id);
  Recurrence result = {
      .phi = id, .loop = loop, .exit = NONE, .store = NONE, .ordered_by = NONE, .blamed = NONE};
  if (is_out_of_steps(cycle)) {
    result.cause = STR("the function has too many long cycles to follow them all");
    return result;
  }
  int64_t step;
  if (ir_has_gaps(cycle->function) && !phi_constant_step(cycle->function, cycle->loop, id, &step)) {
    result.cause = STR("lines of this function are missing from the paste");
    return result;
  }
  cycle_trace(cycle, id);
  ValueId start = phi_start(cycle->function, cycle->loop, phi);
  if (start != NONE)
    result.start = formula_of_value((Algebra){cycle->arena, 0}, cycle_value(cycle, start)).text;
  EACH(member, &cycle->chain)
    PUSH(cycle->arena, &result.chain, *member);

  Recursion recursion = recursion_of(cycle);
  Series series = series_of_phi(cycle, &recursion);
  if (series.count)
    cycle->series[id] = arena_copy(cycle->scratch, &series, sizeof series);
  if (cycle->chain.count)
    describe_with_chain(cycle, &series, &recursion, &result);
  else if (series.count)
    describe_induction(cycle, &series, &result);
  else
    describe_without_chain(cycle, &result);

  if (series.count)
    result.closed_form = series_text(cycle->arena, &series);
  if (recursion.is_linear && recursion.update.text.length)
    result.update =
        str_format(cycle->arena, "%s = %.*s", cycle_name(cycle, id), STR_ARG(recursion.update.text));
  if (result.category == CATEGORY_UNKNOWN && cycle->coupled_by != NONE &&
      (!cycle->chain.count || recursion.is_linear)) {
    result.cause =
        str_format(cycle->arena, "it and `%s` feed each other", cycle_name(cycle, cycle->coupled_by));
    result.blamed = cycle->coupled_by;
  }
  return result;
}

// A phi can add one that is written after it, so those with no series yet get more turns while others gain
// one.
static void classify_loop(Cycle *cycle, uint32_t loop, Recurrences *found) {
  const IrFunction *function = cycle->function;
  uint32_t first = found->entries.count;
  const ValueId *phis = ir_block(function, function->loops.data[loop].header)->instructions.data;
  bool is_followed = !is_out_of_steps(cycle);
  if (is_followed)
    cycle_enter_loop(cycle, &function->loops.data[loop]);
  uint32_t last_gain = 0;
  for (uint32_t i = 0; cycle_value(cycle, phis[i])->op == OP_PHI; i++) {
    Recurrence entry = classify(cycle, phis[i], loop);
    PUSH(cycle->arena, &found->entries, entry);
    last_gain = cycle->series[phis[i]] ? i : last_gain;
  }
  uint32_t count = found->entries.count - first, end = last_gain;
  for (int round = 0; round < MAX_SERIES_TERMS && end; round++) {
    bool has_gained = false;
    for (uint32_t i = 0; i < end; i++)
      if (!cycle->series[phis[i]]) {
        found->entries.data[first + i] = classify(cycle, phis[i], loop);
        has_gained |= cycle->series[phis[i]] != NULL;
      }
    end = has_gained ? count : 0;
  }
  found->trip_counts[loop] = is_followed ? find_trip_count(cycle, loop) : (TripCount){0};
}

Recurrences find_recurrences(const Facts *facts, Arena *arena, Arena *scratch) {
  const IrFunction *function = facts->function;
  Recurrences found = {0};
  if (!function->loops.count)
    return found;
  uint32_t count = function->values.count, rank = 0;
  found.trip_counts = NEW(arena, TripCount, function->loops.count);
  Cycle cycle = {.function = function,
                 .facts = facts,
                 .arena = arena,
                 .scratch = scratch,
                 .uses = ir_find_uses(function, scratch),
                 .invariant_in = arena_indices(scratch, count),
                 .series = NEW(scratch, const Series *, count),
                 .depends = NEW(scratch, uint32_t, count),
                 .in_chain = NEW(scratch, uint32_t, count),
                 .seen = NEW(scratch, uint32_t, count),
                 .walked = NEW(scratch, uint32_t, count),
                 .place = NEW_RAW(scratch, uint32_t, count),
                 .rank = NEW(scratch, uint32_t, count)};
  EACH(block, &function->order)
    EACH(id, &ir_block(function, *block)->instructions)
      cycle.rank[*id] = rank++;
  for (BlockId id = 0; id < function->blocks.count; id++) {
    uint32_t loop = ir_block(function, id)->loop;
    if (loop != NONE && function->loops.data[loop].header == id)
      classify_loop(&cycle, loop, &found);
  }
  return found;
}
