#include "analysis/findings/wording.h"

Str describe_fact(Arena *arena, const Fact *fact, const IrType *type) {
  if (!fact->fp.classes)
    return fact->taint & MAY_BE_POISON ? STR("poison") : STR("never reached");
  return describe_classes(arena, &fact->fp, type);
}

Str describe_recurrence(Arena *arena, const Recurrence *recurrence, const char *separator) {
  if (recurrence->category == CATEGORY_UNKNOWN)
    return STR("not a reduction");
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

Str describe_libcall(Arena *arena, const Libcall *libcall) {
  static const char *const verbs[] = {"stays a call", "folds to ", "becomes ", "splits into ",
                                      "merges into ", "becomes ",  "becomes "};
  return str_format(arena, "%s%.*s", verbs[libcall->action], STR_ARG(libcall->summary));
}
