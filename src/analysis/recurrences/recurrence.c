// Names each header phi. It asks in LLVM's order, reduction, induction and fixed-order, so that LLVM's name
// wins where it has one, and only then tries the categories that LLVM lacks.
#include "analysis/recurrences/cycle.h"

#include "ir/counter.h"

const char *category_name(Category category) {
  static const char *const names[] = {"unknown",    "induction", "reduction", "fixed-order",
                                      "polynomial", "geometric", "scan",      "linear"};
  return names[category];
}

static void set_category(Recurrence *result, Category category, const char *kind, const char *label) {
  result->category = category;
  result->kind = kind;
  result->label = label;
}

// Keeps of a failed check for a reduction only its cause, and what its chain is made of.
static void drop_reduction(Recurrence *result) {
  result->kind = result->label = NULL;
  result->identity = (Str){0};
  result->exit = result->store = result->ordered_by = NONE;
  result->common_flags = result->narrowed_bits = 0;
  result->naming = (Obstacle){0};
  result->needs = (FlagNeeds){0};
}

static bool changes_width(const Cycle *cycle) {
  EACH(id, &cycle->chain) {
    if (cycle_value(cycle, *id)->op == OP_ZEXT || cycle_value(cycle, *id)->op == OP_SEXT)
      return cycle_value(cycle, cycle->next == NONE ? *id : cycle->next)->op != OP_TRUNC;
  }
  return false;
}

// Lanes that each add four steps at once round otherwise than one that adds them in turn.
static void order_fp_counter(const Cycle *cycle, Recurrence *result) {
  EACH(id, &cycle->chain) {
    const IrValue *value = cycle_value(cycle, *id);
    if (op_family(value->op) != FAMILY_ARITHMETIC || op_has(value->op, RESIZES) ||
        (value->flags & FLAG_REASSOC))
      continue;
    PUSH(cycle->arena, &result->needs, (FlagNeed){*id, FLAG_REASSOC});
    if (result->ordered_by != NONE)
      continue;
    result->ordered_by = result->blamed = *id;
    result->cause = str_format(
        cycle->arena,
        "`%s` lacks `reassoc`, and each step rounds, so no iteration's value can be computed ahead",
        cycle_name(cycle, *id));
  }
}

// Where paths join, scalar evolution follows a counter only if each path brings the very same sum.
static bool steps_differ_by_path(const Cycle *cycle) {
  EACH(id, &cycle->chain) {
    const IrValue *value = cycle_value(cycle, *id);
    ValueId first = NONE;
    for (uint32_t i = value->op == OP_SELECT;
         (value->op == OP_PHI || value->op == OP_SELECT) && i < value->operand_count; i++) {
      if (value->op == OP_PHI && !comes_from_latch(cycle, value, i))
        continue;
      first = first == NONE ? value->operands[i] : first;
      if (first != value->operands[i] && (value->op == OP_SELECT || cycle_value(cycle, first)->op == OP_GEP ||
                                          !cycle_same_value(cycle, first, value->operands[i])))
        return true;
    }
  }
  return false;
}

// Such a step is a constant even where the layout, and so its size, is not known.
static bool has_constant_indices(const Cycle *cycle) {
  EACH(id, &cycle->chain) {
    const IrValue *value = cycle_value(cycle, *id);
    for (uint32_t i = 1; value->op == OP_GEP && i < value->operand_count; i++)
      if (!ir_is_int_constant(cycle_value(cycle, value->operands[i])))
        return false;
  }
  return cycle->chain.count;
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
  result->step = formula_text(cycle->arena, series->terms[1]);
  result->cause = (Str){0};
  result->blamed = NONE;
  result->naming = obstacle_of_phi(phi);
  const IrValue *next = cycle->next == NONE ? phi : cycle_value(cycle, cycle->next);
  bool is_plain_fp = cycle->chain.count == 2 && (next->op == OP_FADD || next->op == OP_FSUB) &&
                     !(next->flags & FLAG_CALL) &&
                     !in_loop(cycle, next->operands[next->operands[0] == cycle->phi]) &&
                     phi->type->bits <= 64 && phi->type->kind != TYPE_BFLOAT;
  if (is_fp && !is_plain_fp)
    raise_obstacle(cycle, &result->naming, REMEDY_NONE,
                   "the vectorizer takes only one `fadd` or `fsub` of a value from outside the loop, in "
                   "half, float or double");
  else if (formula_is(series->terms[1], 0) || steps_differ_by_path(cycle) || changes_width(cycle))
    raise_obstacle(cycle, &result->naming, REMEDY_UNSURE, "scalar evolution does not see one plain step");
  if (phi->type->kind == TYPE_POINTER && series->terms[1].count && !has_constant_indices(cycle))
    raise_obstacle(cycle, &result->refusal, REMEDY_NONE,
                   "LLVM takes a pointer as a counter only with a constant step");
  if (is_fp)
    order_fp_counter(cycle, result);
  result->llvm_agrees = !result->naming.remedy;
}

static void describe_geometric(const Cycle *cycle, const Recursion *recursion, Recurrence *result) {
  set_category(result, CATEGORY_GEOMETRIC, NULL, "geometric");
  Str scale = formula_text(cycle->arena, recursion->scale);
  if (type_is_int(cycle_value(cycle, cycle->phi)->type) && !recursion->is_divided && scale.length &&
      result->start.length)
    result->closed_form = str_format(cycle->arena, "{%.*s,*,%.*s}", STR_ARG(result->start), STR_ARG(scale));
}

static void describe_with_chain(Cycle *cycle, const Series *series, const Recursion *recursion,
                                Recurrence *result) {
  ChainUse use = check_reduction(cycle, result);
  bool is_induction = series->count == 2, is_alone = cycle->coupled_by == NONE;
  if (use == CHAIN_REDUCES &&
      (!is_induction || (!result->naming.remedy && !ir_is_partial(cycle->function)))) {
    result->category = CATEGORY_REDUCTION;
    result->llvm_agrees = !result->naming.remedy;
    return;
  }
  Recurrence checked = *result;
  drop_reduction(result);
  if (use == CHAIN_LACKS_FLAGS) {
    result->label = checked.label;
    result->naming = checked.naming;
    result->needs = checked.needs;
    return;
  }
  if (is_induction)
    describe_induction(cycle, series, result);
  else if (series->count)
    set_category(result, CATEGORY_POLYNOMIAL, NULL, "polynomial");
  else if (recursion->is_linear && recursion->is_scaled && !recursion->is_offset)
    describe_geometric(cycle, recursion, result);
  else if (use == CHAIN_WITH_OTHER_USES && is_alone)
    set_category(result, CATEGORY_SCAN, checked.kind, "scan");
  else if (recursion->is_linear && is_alone)
    set_category(result, CATEGORY_LINEAR, NULL, "linear");
}

// Whether it would be a counter, were it not cut to fewer bits on the way.
static bool is_counter_unless_it_wraps(Cycle *cycle) {
  if (!type_is_int(cycle_value(cycle, cycle->phi)->type) || cycle->next == NONE)
    return false;
  if (!cycle->chain.count) {
    Series series = series_of(cycle, cycle->next);
    return series.count == 2 && !series.is_exact;
  }
  bool is_cut = false;
  EACH(id, &cycle->chain) {
    const IrValue *value = cycle_value(cycle, *id);
    bool cuts = op_resizes_integer(value->op) || value->op == OP_AND || value->op == OP_ASHR;
    if (*id != cycle->phi && ((!cuts && value->op != OP_ADD && value->op != OP_SHL) ||
                              (value->operand_count > 1 && !is_invariant(cycle, value->operands[0]) &&
                               !is_invariant(cycle, value->operands[1]))))
      return false;
    is_cut |= cuts;
  }
  return is_cut;
}

// LLVM has no name for the other categories, so their cause is its obstacle.
static void note_lack_of_name(Cycle *cycle, Recurrence *result) {
  if (result->category != CATEGORY_REDUCTION && result->category != CATEGORY_INDUCTION &&
      result->category != CATEGORY_FIXED_ORDER && !result->needs.count)
    result->refusal = (Obstacle){REMEDY_NONE, result->cause};
  if (obstacle_to_vectorising(result)->remedy == REMEDY_NONE &&
      !cycle_value(cycle, cycle->phi)->type->lanes && is_counter_unless_it_wraps(cycle)) {
    if (result->naming.remedy == REMEDY_NONE)
      result->naming.remedy = REMEDY_UNSURE;
    result->refusal = (Obstacle){
        REMEDY_UNSURE, STR("it is a counter only until it wraps around, which LLVM may check at run time")};
  }
}

static Recurrence classify(Cycle *cycle, ValueId id, uint32_t loop) {
  const IrValue *phi = cycle_value(cycle, id);
  Recurrence result = {.phi = id,
                       .loop = loop,
                       .exit = NONE,
                       .store = NONE,
                       .ordered_by = NONE,
                       .blamed = NONE,
                       .partner = NONE};
  int64_t step;
  if (ir_has_gaps(cycle->function) && !phi_constant_step(cycle->function, cycle->loop, id, &step)) {
    result.cause = STR("lines of this function are missing from the paste");
    return result;
  }
  // A chain runs through all the loops inside its own, so the work can grow with the square of the size.
  if (!cycle_is_out_of_steps(cycle))
    cycle_trace(cycle, id);
  if (cycle_is_out_of_steps(cycle)) {
    result.cause = STR("the function has too many long cycles to follow them all");
    return result;
  }
  ValueId start = phi_start(cycle->function, cycle->loop, phi);
  if (start != NONE)
    result.start = formula_text(cycle->arena, formula_of_value((Algebra){.arena = cycle->arena},
                                                               cycle->function, cycle_value(cycle, start)));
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
    describe_delay(cycle, &result);

  if (series.count)
    result.closed_form = series_text(cycle->arena, &series);
  Str update = recursion.is_linear ? formula_text(cycle->arena, recursion.update) : (Str){0};
  if (update.length)
    result.update = str_format(cycle->arena, "%s = %.*s", cycle_name(cycle, id), STR_ARG(update));
  if (result.category == CATEGORY_UNKNOWN && cycle->coupled_by != NONE &&
      (!cycle->chain.count || recursion.is_linear)) {
    result.cause =
        str_format(cycle->arena, "it and `%s` feed each other", cycle_name(cycle, cycle->coupled_by));
    result.blamed = cycle->coupled_by;
  }
  note_lack_of_name(cycle, &result);
  return result;
}

// A phi can add one that is written after it, so those with no series yet get more turns while others gain
// one.
static void classify_loop(Cycle *cycle, uint32_t loop, Recurrences *found) {
  const IrFunction *function = cycle->function;
  uint32_t first = found->entries.count;
  const ValueId *phis = ir_block(function, function->loops.data[loop].header)->instructions.data;
  LoopSummary *summary = &found->loops[loop];
  summary->first_entry = first;
  summary->trips.bound = summary->exits.uncountable = NONE;
  cycle->summary = summary;
  if (!cycle_is_out_of_steps(cycle)) {
    cycle_enter_loop(cycle, &function->loops.data[loop]);
    cycle->hints = summary->hints = read_hints(cycle->input, cycle->loop);
    cycle->hints.must_progress |= cycle->function_must_progress;
    summary->writes_memory = cycle->loop_writes_memory;
    summary->trips = find_trip_count(cycle, &summary->exits);
  }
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
  summary->entry_count = count;
  summary->is_followed = !cycle_is_out_of_steps(cycle) && !ir_has_gaps(function);
  summary->is_whole = ir_loop_is_whole(function, &function->loops.data[loop]);
  if (count && !cycle_is_out_of_steps(cycle))
    find_idioms(cycle, found->entries.data + first, count);
}

Recurrences find_recurrences(const RecurrenceInput *input, Arena *arena) {
  const Facts *facts = input->facts;
  Arena *scratch = arena;
  const IrFunction *function = facts->function;
  Recurrences found = {0};
  if (!function->loops.count)
    return found;
  uint32_t count = function->values.count, rank = 0;
  found.loops = NEW(arena, LoopSummary, function->loops.count);
  for (uint32_t i = 0; i < function->loops.count; i++)
    found.loops[i].is_innermost = true;
  EACH(loop, &function->loops) {
    if (loop->parent != NONE)
      found.loops[loop->parent].is_innermost = false;
  }
  Cycle cycle = {.function = function,
                 .facts = facts,
                 .input = input,
                 .function_must_progress = item_has_attribute(input->source, input->item, "mustprogress"),
                 .arm = NEW_RAW(scratch, BlockId, function->blocks.count),
                 .arm_mark = NEW(scratch, uint32_t, function->blocks.count),
                 .memory_state = NEW_RAW(scratch, uint32_t, count),
                 .steered_by = NEW_RAW(scratch, ValueId, count),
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
    if (ir_loop_headed_by(function, id))
      classify_loop(&cycle, loop, &found);
  }
  find_loop_parts(&cycle, found.loops);
  for (uint32_t i = 0; i < function->loops.count; i++)
    judge_loop(&cycle, &found, i);
  return found;
}
