#include "analysis/findings/wording.h"

static Str describe_absence(const Facts *facts, ValueId id) {
  const IrValue *value = ir_value(facts->function, id);
  if (facts->notes[id] & IS_UNDEFINED)
    return STR("no value");
  if (fact_of(facts, id)->taint & MAY_BE_POISON)
    return STR("poison");
  if (value->block == NONE || !facts->is_reached[value->block])
    return STR("never reached");
  for (uint32_t i = 0; i < value->operand_count; i++)
    if (value_is_empty(facts->values[value->operands[i]]))
      return STR("never reached");
  // These can be the very line that a run does not get past.
  return value->op == OP_CALL          ? STR("never returns")
         : value->flags & FLAG_NOUNDEF ? STR("no value")
                                       : STR("never reached");
}

// An intrinsic that takes a pointer or a handle reads memory, of which "anything" is all that there is to
// know.
static bool calls_unknown_function(const IrFunction *function, const IrValue *call) {
  if (call->op != OP_CALL || (call->flags & (FLAG_DEFINED | FLAG_DX_OP)))
    return false;
  for (uint32_t i = 0; ir_intrinsic_name(call).length && i < call->operand_count; i++)
    if (!type_is_number(ir_operand(function, call, i)->type))
      return false;
  return true;
}

Str describe_fact(Arena *arena, const Facts *facts, ValueId id) {
  const ValueFact *value = facts->values[id];
  if (value->whole.fp.classes == FC_ALL &&
      calls_unknown_function(facts->function, ir_value(facts->function, id)))
    return STR("unknown function");
  return value_is_empty(value) ? describe_absence(facts, id)
                               : describe_classes(arena, &value->whole.fp, value->type);
}

Str describe_undefined(const IrValue *value, const IrFunction *function, bool has_result) {
  if (value->op == OP_ASSUME)
    return STR("always undefined behaviour: the condition never holds");
  if (op_has(value->op, DIVIDES))
    return STR("always undefined behaviour: it divides by zero or poison");
  if (value->op == OP_BRANCH || value->op == OP_SWITCH)
    return STR("always undefined behaviour: it branches on poison");
  if (has_result || !(value->flags & FLAG_NOUNDEF))
    return STR("always undefined behaviour: a noundef argument is poison");
  const Limits *limits = &ir_promise(function, value)->limits;
  return limits->excluded_classes ? STR("always undefined behaviour: its value breaks noundef nofpclass")
         : limits->has_range      ? STR("always undefined behaviour: its value breaks noundef range")
                                  : STR("always undefined behaviour: its noundef value is poison");
}

Str describe_recurrence(Arena *arena, const Recurrence *recurrence, const char *separator) {
  if (recurrence->category == CATEGORY_UNKNOWN)
    return recurrence->idiom   ? str_from(recurrence->label)
           : recurrence->label ? str_format(arena, "%s%snot a reduction", recurrence->label, separator)
                               : STR("not a reduction");
  Text text = {.arena = arena};
  text_add(&text, str_from(recurrence->label));
  if (recurrence->category == CATEGORY_REDUCTION || recurrence->category == CATEGORY_SCAN)
    text_join(&text, separator, str_from(recurrence->kind));
  else if (recurrence->closed_form.length)
    text_join(&text, separator, recurrence->closed_form);
  else if (recurrence->step.length)
    text_join(&text, separator, str_format(arena, "step %.*s", STR_ARG(recurrence->step)));
  else
    text_join(&text, separator, recurrence->update);
  if (recurrence->ordered_by != NONE)
    text_join(&text, separator, STR("ordered"));
  return text_str(&text);
}

Str describe_trip_count(Arena *arena, const TripCount *trips) {
  Text text = {.arena = arena};
  if (trips->count.length)
    text_format(&text, "trip count %s%.*s%s%.*s%s", trips->is_exact ? "" : "at most ", STR_ARG(trips->count),
                trips->premise.length ? " if " : "", STR_ARG(trips->premise),
                trips->is_signed ? " (signed)" : "");
  return text_str(&text);
}

Str describe_unrolling(Arena *arena, const IrFunction *function, const LoopSummary *loop) {
  if (loop->part.role == ROLE_UNROLLED_BODY)
    return str_format(arena, "unrolled %u times", loop->part.copies);
  return loop->part.role == ROLE_REMAINDER && loop->verdict.kind != VERDICT_VECTORISED
             ? str_format(arena, "remainder of %s",
                          ir_block(function, function->loops.data[loop->part.main].header)->name)
             : (Str){0};
}

Str describe_fold_caveats(Arena *arena, const Libcall *libcall) {
  Text text = {.arena = arena};
  text_add(&text, libcall->cost);
  text_join(&text, " ", libcall->llvm_differs);
  return text_str(&text);
}

Str describe_libcall(Arena *arena, const Libcall *libcall) {
  static const char *const verbs[] = {"stays a call", "folds to ", "becomes ", "splits into ",
                                      "merges into ", "becomes ",  "becomes "};
  return str_format(arena, "%s%.*s", verbs[libcall->action], STR_ARG(libcall->summary));
}
