#include "analysis/rewrites/comparison.h"

#include "analysis/findings/wording.h"
#include "analysis/rewrites/matching.h"
#include "run/lane.h"

static Str describe(Arena *arena, const Fact *fact, const IrType *type) {
  Text text = {.arena = arena};
  text_add(&text, fact->fp.classes              ? describe_classes(arena, &fact->fp, type)
                  : fact->taint & MAY_BE_POISON ? STR("poison")
                                                : STR("no value"));
  text_join(&text, " ", describe_range(arena, &fact->fp, type));
  return text_str(&text);
}

static void compare_facts(Arena *arena, Changes *changes, Str name, uint32_t line, const IrType *type,
                          const Fact *before, const Fact *after) {
  Str old_words = describe(arena, before, type), new_words = describe(arena, after, type);
  if (before->fp.classes != after->fp.classes || !str_equal(old_words, new_words))
    PUSH(arena, changes,
         (Change){name, line, old_words, new_words, .gained = before->fp.classes & ~after->fp.classes,
                  .lost = after->fp.classes & ~before->fp.classes});
}

static unsigned promised_classes(const IrFunction *function, ValueId id) {
  const IrValue *value = ir_value(function, id);
  return classes_poisoned_by(value->flags, function->env.fp) |
         ir_promise(function, value)->limits.excluded_classes;
}

// The classes that only the later version makes poison somewhere.
static unsigned newly_promised(const IrFunction *before, const IrFunction *after, const ValueId *matches) {
  unsigned anywhere = 0, classes = 0;
  for (ValueId id = 0; id < before->instruction_end; id++)
    anywhere |= promised_classes(before, id);
  for (ValueId id = 0; id < after->instruction_end; id++)
    classes |= promised_classes(after, id) &
               ~(matches[id] == NONE ? anywhere : promised_classes(before, matches[id]));
  return classes;
}

static bool is_compared(const IrValue *value) { return type_is_fp(value->type) && value->name; }

static void compare_recurrences(const Findings *before, const Findings *after, const ValueId *matches,
                                Changes *changes) {
  Arena *arena = after->arena;
  NameMap by_name = {0};
  Map by_value = {0};
  for (uint32_t i = 0; i < before->recurrences.entries.count; i++) {
    const IrValue *phi = ir_value(before->ir, before->recurrences.entries.data[i].phi);
    map_put(arena, &by_value, before->recurrences.entries.data[i].phi, i);
    if (phi->name && !is_digit(phi->name[1]))
      names_put(arena, &by_name, str_from(phi->name), i);
  }
  EACH(recurrence, &after->recurrences.entries) {
    const char *name = ir_value(after->ir, recurrence->phi)->name;
    uint32_t old = name ? names_get(&by_name, str_from(name)) : NONE;
    old = name && old == NONE ? map_get(&by_value, matches[recurrence->phi]) : old;
    Str new_words = describe_recurrence(arena, recurrence, " · ");
    Str old_words =
        old == NONE ? new_words : describe_recurrence(arena, &before->recurrences.entries.data[old], " · ");
    if (!str_equal(old_words, new_words))
      PUSH(arena, changes,
           (Change){str_from(name), line_of_recurrence(after, recurrence), .before = old_words,
                    .after = new_words});
  }
}

Comparison compare_versions(const Findings *before, const Findings *after) {
  Arena *arena = after->arena;
  const ValueId *matches = match_values(before->ir, after->ir, arena);
  Comparison comparison = {.newly_promised = newly_promised(before->ir, after->ir, matches)};
  Changes changes = {0};
  for (ValueId id = 0; id < before->ir->instruction_end; id++)
    comparison.unmatched_before += is_compared(ir_value(before->ir, id));
  for (ValueId id = 0; id < after->ir->instruction_end; id++) {
    const IrValue *value = ir_value(after->ir, id);
    if (!is_compared(value))
      continue;
    comparison.unmatched_after += matches[id] == NONE;
    comparison.unmatched_before -= matches[id] != NONE && is_compared(ir_value(before->ir, matches[id]));
    if (matches[id] != NONE)
      compare_facts(arena, &changes, str_from(value->name), line_of(after, id), value->type,
                    fact_of(before->facts, matches[id]), fact_of(after->facts, id));
  }
  if (type_is_fp(after->ir->return_type) &&
      str_equal(after->ir->return_type->text, before->ir->return_type->text))
    compare_facts(arena, &changes, STR("the result"), after->item.line, after->ir->return_type,
                  &before->facts->result->whole, &after->facts->result->whole);
  compare_recurrences(before, after, matches, &changes);
  if (after->shader && before->shader && after->shader->mask != before->shader->mask)
    PUSH(arena, &changes,
         (Change){STR("shader flags"), after->item.line,
                  .before = shader_flag_names(arena, before->shader->mask),
                  .after = shader_flag_names(arena, after->shader->mask)});
  comparison.changes = changes;
  return comparison;
}
