// The facts gained and lost between two versions of a function.
#include "report/json.h"

#include "report/wording.h"

// The function that this one is a later version of: the last of its name, or the "src" of a "tgt".
static uint32_t earlier_version(const Document *document, const NameMap *latest, Str name, Arena *arena) {
  static const char *const pairs[][2] = {{"tgt", "src"}, {"after", "before"}, {"new", "old"}};
  uint32_t earlier = names_get(latest, name);
  for (size_t i = 0; earlier == NONE && i < COUNT_OF(pairs); i++) {
    const char *word = str_find(name, pairs[i][0]);
    if (word)
      earlier = names_get(latest, str_format(arena, "%.*s%s%s", (int)(word - name.data), name.data,
                                             pairs[i][1], word + strlen(pairs[i][0])));
  }
  return earlier == NONE && document->functions.count == 2 && str_is(name, "tgt") && latest->entries.count
             ? 0
             : earlier;
}

static void write_change(const Report *report, Str name, uint32_t line, Str before, Str after,
                         unsigned gained, unsigned lost) {
  json_begin_object(report->json, NULL);
  json_string(report->json, "name", name);
  json_line(report->json, "line", line);
  json_string(report->json, "before", before);
  json_string(report->json, "after", after);
  write_classes(report->json, "gained", gained);
  write_classes(report->json, "lost", lost);
  json_end_object(report->json);
}

static Str describe(Arena *arena, const Fact *fact, const IrType *type) {
  Text text = {.arena = arena};
  text_add(&text, describe_fact(arena, fact, type));
  text_join(&text, " ", describe_range(arena, &fact->fp, type));
  return text_str(&text);
}

static void compare_facts(const Report *report, Str name, uint32_t line, const IrType *type,
                          const Fact *before, const Fact *after) {
  Str old_words = describe(report->arena, before, type), new_words = describe(report->arena, after, type);
  if (before->fp.classes != after->fp.classes || !str_equal(old_words, new_words))
    write_change(report, name, line, old_words, new_words, before->fp.classes & ~after->fp.classes,
                 after->fp.classes & ~before->fp.classes);
}

// Numbers are handed out afresh by each pass, so only real names and the result are matched.
static bool has_lasting_name(const IrValue *value) {
  return value->name && (!is_digit(value->name[1]) || value->op == OP_ARGUMENT);
}

static void compare_functions(const Report *report, const Findings *before, const Findings *after) {
  NameMap old_values = {0}, old_recurrences = {0};
  for (ValueId id = 0; id < before->ir->instruction_end; id++)
    if (has_lasting_name(ir_value(before->ir, id)))
      names_put(report->arena, &old_values, str_from(ir_value(before->ir, id)->name), id);
  for (ValueId id = 0; id < after->ir->instruction_end; id++) {
    const IrValue *value = ir_value(after->ir, id);
    ValueId old = has_lasting_name(value) && type_is_fp(value->type)
                      ? names_get(&old_values, str_from(value->name))
                      : NONE;
    if (old != NONE && ir_value(before->ir, old)->type == value->type)
      compare_facts(report, str_from(value->name), line_of(after, id), value->type,
                    fact_of(before->facts, old), fact_of(after->facts, id));
  }
  if (type_is_fp(after->ir->return_type) && after->ir->return_type == before->ir->return_type)
    compare_facts(report, STR("the result"), after->item.line, after->ir->return_type,
                  &before->facts->result->whole, &after->facts->result->whole);
  EACH(recurrence, &before->recurrences.entries) {
    if (has_lasting_name(ir_value(before->ir, recurrence->phi)))
      names_put(report->arena, &old_recurrences, str_from(ir_value(before->ir, recurrence->phi)->name),
                (uint32_t)(recurrence - before->recurrences.entries.data));
  }
  EACH(recurrence, &after->recurrences.entries) {
    const char *name = ir_value(after->ir, recurrence->phi)->name;
    uint32_t old = name ? names_get(&old_recurrences, str_from(name)) : NONE;
    Str new_words = describe_recurrence(report->arena, recurrence, " · ");
    Str old_words = old == NONE
                        ? new_words
                        : describe_recurrence(report->arena, &before->recurrences.entries.data[old], " · ");
    if (!str_equal(old_words, new_words))
      write_change(report, str_from(name), line_of_recurrence(after, recurrence), old_words, new_words, 0, 0);
  }
  if (after->shader && after->shader->mask != before->shader->mask)
    write_change(report, STR("shader flags"), after->item.line,
                 shader_flag_names(report->arena, before->shader->mask),
                 shader_flag_names(report->arena, after->shader->mask), 0, 0);
}

void irlens_write_comparison(Document *document, IrlensSink sink) {
  Arena arena = {0}, lasting = {0};
  Report report = {.json = json_open(sink.write, sink.user), .document = document, .arena = &arena};
  NameMap latest = {0};
  json_begin_array(report.json, NULL);
  for (uint32_t index = 0; index < document->functions.count; index++) {
    Str name = document->paste.source.items.data[function_at(document, index)->item].name;
    arena_reset(&arena);
    uint32_t earlier = name.length ? earlier_version(document, &latest, name, &arena) : NONE;
    names_put(&lasting, &latest, name, index);
    if (earlier == NONE || !document_facts(document, earlier) || !document_facts(document, index))
      continue;
    Findings before = gather_findings(document, earlier, &arena),
             after = gather_findings(document, index, &arena);
    json_begin_object(report.json, NULL);
    json_string(report.json, "before", before.item.name);
    json_line(report.json, "beforeLine", before.item.line);
    json_string(report.json, "after", after.item.name);
    json_line(report.json, "afterLine", after.item.line);
    json_begin_array(report.json, "changes");
    compare_functions(&report, &before, &after);
    json_end_array(report.json);
    json_end_object(report.json);
  }
  json_end_array(report.json);
  json_close(report.json);
  arena_free(&arena);
  arena_free(&lasting);
}
