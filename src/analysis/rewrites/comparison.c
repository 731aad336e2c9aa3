#include "analysis/rewrites/comparison.h"

#include "analysis/calls/program.h"
#include "analysis/findings/wording.h"

// The function that this one is a later version of: the last of its name, or the "src" of a "tgt".
static uint32_t earlier_version(const Program *program, const NameMap *latest, Str name, Arena *arena) {
  static const char *const pairs[][2] = {{"tgt", "src"}, {"after", "before"}, {"new", "old"}};
  uint32_t earlier = names_get(latest, name);
  for (size_t i = 0; earlier == NONE && i < COUNT_OF(pairs); i++) {
    const char *word = str_find(name, pairs[i][0]);
    if (word)
      earlier = names_get(latest, str_format(arena, "%.*s%s%s", (int)(word - name.data), name.data,
                                             pairs[i][1], word + strlen(pairs[i][0])));
  }
  return earlier == NONE && program->functions.count == 2 && str_is(name, "tgt") && latest->entries.count
             ? 0
             : earlier;
}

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

// Numbers are handed out afresh by each pass, so only real names and the result are matched.
static bool has_lasting_name(const IrValue *value) {
  return value->name && (!is_digit(value->name[1]) || value->op == OP_ARGUMENT);
}

Changes compare_versions(const Findings *before, const Findings *after) {
  Arena *arena = after->arena;
  Changes changes = {0};
  NameMap old_values = {0}, old_recurrences = {0};
  for (ValueId id = 0; id < before->ir->instruction_end; id++)
    if (has_lasting_name(ir_value(before->ir, id)))
      names_put(arena, &old_values, str_from(ir_value(before->ir, id)->name), id);
  for (ValueId id = 0; id < after->ir->instruction_end; id++) {
    const IrValue *value = ir_value(after->ir, id);
    ValueId old = has_lasting_name(value) && type_is_fp(value->type)
                      ? names_get(&old_values, str_from(value->name))
                      : NONE;
    if (old != NONE && ir_value(before->ir, old)->type == value->type)
      compare_facts(arena, &changes, str_from(value->name), line_of(after, id), value->type,
                    fact_of(before->facts, old), fact_of(after->facts, id));
  }
  if (type_is_fp(after->ir->return_type) && after->ir->return_type == before->ir->return_type)
    compare_facts(arena, &changes, STR("the result"), after->item.line, after->ir->return_type,
                  &before->facts->result->whole, &after->facts->result->whole);
  EACH(recurrence, &before->recurrences.entries) {
    if (has_lasting_name(ir_value(before->ir, recurrence->phi)))
      names_put(arena, &old_recurrences, str_from(ir_value(before->ir, recurrence->phi)->name),
                (uint32_t)(recurrence - before->recurrences.entries.data));
  }
  EACH(recurrence, &after->recurrences.entries) {
    const char *name = ir_value(after->ir, recurrence->phi)->name;
    uint32_t old = name ? names_get(&old_recurrences, str_from(name)) : NONE;
    Str new_words = describe_recurrence(arena, recurrence, " · ");
    Str old_words =
        old == NONE ? new_words : describe_recurrence(arena, &before->recurrences.entries.data[old], " · ");
    if (!str_equal(old_words, new_words))
      PUSH(arena, &changes,
           (Change){str_from(name), line_of_recurrence(after, recurrence), .before = old_words,
                    .after = new_words});
  }
  if (after->shader && after->shader->mask != before->shader->mask)
    PUSH(arena, &changes,
         (Change){STR("shader flags"), after->item.line,
                  .before = shader_flag_names(arena, before->shader->mask),
                  .after = shader_flag_names(arena, after->shader->mask)});
  return changes;
}

VersionPairs pair_versions(const Program *program, Arena *arena) {
  VersionPairs pairs = {0};
  NameMap latest = {0};
  for (uint32_t index = 0; index < program->functions.count; index++) {
    Str name = program_item(program, index)->name;
    uint32_t earlier = name.length ? earlier_version(program, &latest, name, arena) : NONE;
    names_put(arena, &latest, name, index);
    if (earlier != NONE)
      PUSH(arena, &pairs, (VersionPair){earlier, index});
  }
  return pairs;
}
