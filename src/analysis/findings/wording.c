#include "analysis/findings/wording.h"

Str describe_fact(Arena *arena, const Fact *fact, const IrType *type) {
  if (!fact->fp.classes)
    return fact->taint & MAY_BE_POISON ? STR("poison") : STR("never reached");
  return describe_classes(arena, &fact->fp, type);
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

Str describe_libcall(Arena *arena, const Libcall *libcall) {
  static const char *const verbs[] = {"stays a call", "folds to ", "becomes ", "splits into ",
                                      "merges into ", "becomes ",  "becomes "};
  return str_format(arena, "%s%.*s", verbs[libcall->action], STR_ARG(libcall->summary));
}
