// A verdict in words, and where the two runs of a difference part.
#include "analysis/rewrites/rewrite.h"

#include "ir/print.h"

static const Replay *run_of(const Rewrite *rewrite, uint32_t side) {
  return &rewrite->refinement.difference->runs[side];
}

static uint64_t lane_mask(const IrFunction *function, ValueId id) {
  const IrType *type = fact_type(function, ir_value(function, id));
  return datum_can_hold(type) ? bit_mask(datum_lanes(type)) : 0;
}

// What a run used of an instruction's operands.
static bool was_used(const IrFunction *function, const Replay *run, const IrValue *user, uint32_t index) {
  const Datum *values = run->trace.values;
  ValueId id = user->operands[index];
  if (user->op == OP_SELECT && index && !ir_operand(function, user, 0)->type->lanes &&
      !(values[*user->operands].open & 1))
    return index == 2 - values[*user->operands].bits[0];
  return id >= function->instruction_end || run->trace.times[id];
}

// Follows poison back, one lane at a time where lanes keep their place, to what made it.
static ValueId origin_of_poison(const IrFunction *function, const Replay *run, ValueId id, uint32_t lane) {
  for (uint32_t steps = 0; steps < function->values.count; steps++) {
    const IrValue *value = ir_value(function, id);
    bool keeps_lanes = ir_is_lanewise(function, value) || value->op == OP_RET || value->op == OP_STORE ||
                       value->op == OP_PHI;
    lane = keeps_lanes ? lane : NONE;
    ValueId from = NONE;
    for (uint32_t i = value->operand_count; i-- > 0;) {
      ValueId operand = value->operands[i];
      uint64_t lanes = lane_mask(function, operand);
      lanes &= lane == NONE || lanes == 1 ? lanes : UINT64_C(1) << lane;
      if (was_used(function, run, value, i) && (run->trace.values[operand].poison & lanes) &&
          (from == NONE || from >= function->instruction_end))
        from = operand;
    }
    if (from >= function->instruction_end)
      return id;
    id = from;
  }
  return id;
}

static bool shows_class(const IrFunction *function, const Replay *run, ValueId id, unsigned classes) {
  const IrValue *value = ir_value(function, id);
  for (uint32_t i = 0; i <= value->operand_count; i++) {
    const IrType *type = i ? ir_operand(function, value, i - 1)->type : value->type;
    const Datum *datum = i ? &run->trace.values[value->operands[i - 1]] : &run->unkept[id];
    for (uint32_t lane = 0; type_is_fp(type) && lane < datum_lanes(type); lane++)
      if (!(datum->open >> lane & 1) && (class_of_bits(type, datum->bits[lane]) & classes))
        return true;
  }
  return false;
}

static bool breaks_limits(const IrFunction *function, const Replay *run, ValueId id) {
  return has_limits(&ir_promise(function, ir_value(function, id))->limits) &&
         run->unkept[id].poison != run->trace.values[id].poison;
}

static uint32_t flags_broken(const IrFunction *function, const Replay *run, ValueId id) {
  enum { INTEGER_FLAGS = FLAG_NSW | FLAG_NUW | FLAG_EXACT | FLAG_DISJOINT | FLAG_NNEG | FLAG_SAMESIGN };
  const IrValue *value = ir_value(function, id);
  return (value->flags & FLAG_NNAN) && shows_class(function, run, id, FC_NAN)   ? FLAG_NNAN
         : (value->flags & FLAG_NINF) && shows_class(function, run, id, FC_INF) ? FLAG_NINF
         : op_has(value->op, SHIFTS) || breaks_limits(function, run, id) ? 0
                                                                         : value->flags & INTEGER_FLAGS;
}

static const char *maker_of_poison(const IrFunction *function, const Replay *run, ValueId id, Arena *arena) {
  const IrValue *value = ir_value(function, id);
  uint32_t flags = flags_broken(function, run, id);
  if (flags)
    return str_format(arena, "`%.*s`", STR_ARG(ir_describe_all_flags(arena, flags))).data;
  if (breaks_limits(function, run, id))
    return ir_promise(function, value)->limits.has_range ? "`range`" : "`nofpclass`";
  if (value->op == OP_ARGUMENT || value->op == OP_LOAD)
    return NULL;
  return op_family(value->op) == FAMILY_TO_INTEGER ? "a conversion that does not fit"
         : op_has(value->op, SHIFTS)               ? "the shift"
         : value->op == OP_SHUFFLE                 ? "the shuffle"
                                                   : "an operand";
}

static bool is_same_datum(const IrType *type, const Datum *a, const Datum *b) {
  for (uint32_t i = 0; i < datum_lanes(type); i++)
    if (!(a->open >> i & 1) && ((b->open >> i & 1) || a->bits[i] != b->bits[i]))
      return false;
  return true;
}

static bool has_own_name(const IrValue *value) { return value->name && !is_digit(value->name[1]); }

// Marks what the run computed on the way to a value.
static bool *find_ancestry(const IrFunction *function, const Replay *run, ValueId last, Arena *arena) {
  bool *is_in = NEW(arena, bool, function->values.count);
  IndexVec pending = {0};
  PUSH(arena, &pending, last);
  while (pending.count) {
    const IrValue *value = ir_value(function, POP(&pending));
    for (uint32_t i = 0; i < value->operand_count; i++)
      if (!is_in[value->operands[i]] && was_used(function, run, value, i)) {
        is_in[value->operands[i]] = true;
        PUSH(arena, &pending, value->operands[i]);
      }
  }
  return is_in;
}

// The target's first value on the way to the difference that its namesake in the source does not have.
// Without one, it is the first that the source has nowhere, and of the type that differs.
static void find_parting(Rewrite *rewrite, const ValueId ends[2]) {
  enum { MAX_COMPARISONS = 4000000 };
  const IrFunction *source = rewrite->functions[SOURCE], *target = rewrite->functions[TARGET];
  const Replay *before = run_of(rewrite, SOURCE), *after = run_of(rewrite, TARGET);
  const bool *leads_there = find_ancestry(target, after, ends[TARGET], rewrite->arena);
  ValueId firsts[2] = {NONE, NONE}, namesake_of_first = NONE;
  for (ValueId id = target->argument_count;
       id < target->instruction_end && (uint64_t)id * source->instruction_end < MAX_COMPARISONS; id++) {
    const IrValue *value = ir_value(target, id);
    if (!leads_there[id] || !type_is_number(value->type))
      continue;
    ValueId namesake = NONE;
    bool is_known = false;
    for (ValueId other = 0; other < source->instruction_end; other++) {
      const IrValue *old = ir_value(source, other);
      if (!before->trace.times[other] || !str_equal(old->type->text, value->type->text))
        continue;
      bool is_same = is_same_datum(value->type, &before->trace.values[other], &after->trace.values[id]);
      is_known |= is_same;
      namesake =
          !is_same && has_own_name(value) && old->name && !strcmp(old->name, value->name) ? other : namesake;
    }
    ValueId *first = &firsts[namesake == NONE];
    if ((namesake != NONE || !is_known) && (*first == NONE || after->moment[id] < after->moment[*first])) {
      *first = id;
      namesake_of_first = namesake == NONE ? namesake_of_first : namesake;
    }
  }
  rewrite->parting[SOURCE] = firsts[0] == NONE ? ends[SOURCE] : namesake_of_first;
  rewrite->parting[TARGET] = firsts[0] != NONE ? firsts[0] : firsts[1] != NONE ? firsts[1] : ends[TARGET];
}

static Str describe_result(const Rewrite *rewrite, uint32_t side) {
  const Difference *difference = rewrite->refinement.difference;
  const Trace *trace = &difference->runs[side].trace;
  const IrType *type = rewrite->functions[side]->return_type;
  Datum held = {0};
  set_lane(&held, 0, difference->lanes[side]);
  return trace->end == RUN_UNDEFINED ? STR("undefined behaviour")
         : difference->place.length  ? describe_exactly(rewrite->arena, difference->type, &held)
         : datum_can_hold(type)      ? describe_exactly(rewrite->arena, type, &trace->values[trace->last])
                                     : STR("");
}

static bool are_both_nan(const IrType *type, const Lane lanes[2]) {
  return type_is_fp(type) && !lanes[SOURCE].is_open && !lanes[TARGET].is_open &&
         (class_of_bits(type, lanes[SOURCE].bits) & FC_NAN) &&
         (class_of_bits(type, lanes[TARGET].bits) & FC_NAN);
}

static uint64_t ulps_between(const IrType *type, const Lane lanes[2]) {
  uint64_t places[2];
  for (int side = 0; side < 2; side++) {
    uint64_t size = lanes[side].bits & bit_mask(type->bits - 1);
    if (!type_is_fp(type) || lanes[side].is_open || !(class_of_bits(type, lanes[side].bits) & FC_FINITE))
      return 0;
    places[side] = lanes[side].bits == size ? sign_bit(64) + size : sign_bit(64) - size;
  }
  return MAX(places[0], places[1]) - MIN(places[0], places[1]);
}

static Str describe_undefined(Rewrite *rewrite) {
  const Replay *run = run_of(rewrite, TARGET);
  ValueId id = rewrite->parting[TARGET] = run->trace.last;
  const IrValue *value = ir_value(rewrite->functions[TARGET], id);
  const char *what = value->op == OP_BRANCH || value->op == OP_SWITCH ? "it branches on poison"
                     : op_has(value->op, DIVIDES)  ? "it divides by zero or poison, or overflows"
                     : value->op == OP_UNREACHABLE ? "it reaches `unreachable`"
                     : value->op == OP_ASSUME      ? "what it assumes is not true"
                     : value->flags & FLAG_NOUNDEF ? "poison breaks `noundef`"
                     : value->op == OP_LOAD || value->op == OP_STORE ? "it accesses memory that it may not"
                                                                     : "that happens";
  return str_format(rewrite->arena, "%.*s %s%.*s and %.*s has undefined behaviour: %s on line %u",
                    STR_ARG(rewrite->labels[SOURCE]), rewrite->results[SOURCE].length ? "gives " : "returns",
                    STR_ARG(rewrite->results[SOURCE]), STR_ARG(rewrite->labels[TARGET]), what,
                    line_in_version(rewrite, TARGET, id) + 1);
}

static Str describe_cause(Rewrite *rewrite) {
  const Difference *difference = rewrite->refinement.difference;
  const IrFunction *target = rewrite->functions[TARGET];
  const Replay *run = run_of(rewrite, TARGET);
  ValueId ends[2];
  for (int side = 0; side < 2; side++)
    ends[side] = difference->place.length ? difference->store[side] : difference->runs[side].trace.last;
  ends[TARGET] = ends[TARGET] == NONE ? run->trace.last : ends[TARGET];
  if (!difference->lanes[TARGET].is_poison) {
    find_parting(rewrite, ends);
    return STR("");
  }
  ValueId origin =
      origin_of_poison(target, run, ends[TARGET], difference->place.length ? NONE : difference->lane);
  const char *maker = maker_of_poison(target, run, origin, rewrite->arena);
  rewrite->broken_flags = flags_broken(target, run, origin);
  rewrite->parting[TARGET] = origin;
  return maker ? str_format(rewrite->arena, ", from %s on line %u", maker,
                            line_in_version(rewrite, TARGET, origin) + 1)
               : str_format(rewrite->arena, ", which `%s` passes on", ir_value(target, origin)->name);
}

static Str describe_difference(Rewrite *rewrite) {
  Arena *arena = rewrite->arena;
  const Difference *difference = rewrite->refinement.difference;
  const Str *labels = rewrite->labels, *results = rewrite->results;
  Text text = {.arena = arena};
  for (uint32_t side = 0; side < 2; side++)
    rewrite->results[side] = describe_result(rewrite, side);
  if (difference->inputs.length)
    text_format(&text, "for %.*s, ", STR_ARG(difference->inputs));
  if (difference->kind == DIFFERS_IN_DEFINEDNESS) {
    text_add(&text, describe_undefined(rewrite));
    return text_str(&text);
  }
  if (difference->place.length)
    text_format(&text, "%.*s leaves %.*s in %.*s and %.*s leaves %.*s", STR_ARG(labels[SOURCE]),
                STR_ARG(results[SOURCE]), STR_ARG(difference->place), STR_ARG(labels[TARGET]),
                STR_ARG(results[TARGET]));
  else
    text_format(&text, "%.*s gives %.*s and %.*s gives %.*s", STR_ARG(labels[SOURCE]),
                STR_ARG(results[SOURCE]), STR_ARG(labels[TARGET]), STR_ARG(results[TARGET]));
  text_add(&text, describe_cause(rewrite));
  if (are_both_nan(difference->type, difference->lanes))
    text_add(&text, STR(", a NaN with other bits"));
  rewrite->ulps = ulps_between(difference->type, difference->lanes);
  if (rewrite->ulps && (rewrite->ulps < 1000 || rewrite->refinement.verdict == REFINEMENT_UNKNOWN))
    text_format(&text, ", %llu %s away", (unsigned long long)rewrite->ulps,
                rewrite->ulps == 1 ? "ulp" : "ulps");
  return text_str(&text);
}

static Str describe_proof(const Rewrite *rewrite) {
  static const char *const methods[] = {[METHOD_SAME_TERMS] = "both come to the same terms",
                                        [METHOD_EVERY_INPUT] = "they were run on every input that matters",
                                        [METHOD_SOLVER] = "the solver proved that no input tells them apart"};
  return str_format(rewrite->arena, "%s%s", methods[rewrite->refinement.method],
                    rewrite->refinement.is_by_induction ? ", in each iteration of their loops" : "");
}

static Str describe_obstacle(Rewrite *rewrite) {
  const Refinement *refinement = &rewrite->refinement;
  Text text = {.arena = rewrite->arena};
  text_add(&text, refinement->obstacle);
  if (refinement->obstacle_source != NONE)
    text_format(&text, " (line %u)",
                line_in_version(rewrite, refinement->obstacle_side, refinement->obstacle_source) + 1);
  if (refinement->difference)
    text_join(&text, ": ", describe_difference(rewrite));
  else if (refinement->samples)
    text_format(&text, "; %u inputs showed no difference", refinement->samples);
  return text_str(&text);
}

void describe_rewrite(Rewrite *rewrite) {
  static const char *const causes[] = {[DIFFERS_IN_VALUE] = "another value",
                                       [DIFFERS_IN_POISON] = "new poison",
                                       [DIFFERS_IN_MEMORY] = "other memory",
                                       [DIFFERS_IN_DEFINEDNESS] = "undefined behaviour"};
  const Refinement *refinement = &rewrite->refinement;
  rewrite->message = refinement->verdict == REFINEMENT_CORRECT ? describe_proof(rewrite)
                     : refinement->verdict == REFINEMENT_WRONG ? describe_difference(rewrite)
                                                               : describe_obstacle(rewrite);
  if (refinement->verdict == REFINEMENT_WRONG && rewrite->pass.length)
    rewrite->blame = blame_pass(rewrite);
  rewrite->summary =
      refinement->verdict == REFINEMENT_CORRECT ? STR("correct rewrite")
      : refinement->verdict == REFINEMENT_WRONG
          ? str_format(rewrite->arena, "wrong rewrite: %s", causes[refinement->difference->kind])
          : STR("rewrite not decided");
}
