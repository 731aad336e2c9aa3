// Makes a document of some functions alone, and finds out by analysing it whether their facts are the same.
#include "document/state.h"

#include "analysis/findings/excerpt.h"
#include "analysis/findings/notes.h"

typedef struct {
  Document *original;
  Arena *arena;
  Needs needs;
  WrittenExcerpt cut;
  Excerpt result;
} Cutter;

// Where a byte of the excerpt is in the paste; NONE unless it is in this one of the needed functions.
static uint32_t origin_of(const Cutter *cutter, uint32_t needed, uint32_t offset) {
  const Item *item = cutter->cut.written.data[needed];
  ItemPosition at = unit_locate(&cutter->cut.unit, offset);
  return at.item == item->index ? pasted_offset(&cutter->original->program.paste, item, at.offset) : NONE;
}

static Span span_of(const Cutter *cutter, uint32_t needed) {
  const Unit *unit = &cutter->cut.unit;
  const UnitPiece *piece = unit->pieces.data;
  while (piece->item->index != cutter->cut.written.data[needed]->index)
    piece++;
  uint32_t start = (uint32_t)(piece->text.data - unit->text.data);
  return (Span){start, start + piece->text.length - 1};
}

// NONE if it is no longer read as a function.
static uint32_t copy_of(const Cutter *cutter, uint32_t needed) {
  const Document *copy = cutter->result.document;
  Span span = span_of(cutter, needed);
  uint32_t after = document_function_after(copy, document_line_at(copy, span.end));
  return after && document_item(copy, after - 1)->line >= document_line_at(copy, span.start) ? after - 1
                                                                                             : NONE;
}

// Its wrapper's name depends on how many fragments come before it, so an assumption may have to follow.
static void pass_assumption_on(const Cutter *cutter, Setting setting, const Assumption *assumption) {
  if (str_is(assumption->function, "*")) {
    document_set_option(cutter->result.document, setting);
    return;
  }
  for (uint32_t needed = 0; needed < cutter->needs.deciding; needed++) {
    if (!str_equal(assumption->function, cutter->cut.written.data[needed]->name))
      continue;
    uint32_t copy = copy_of(cutter, needed);
    Str name = copy == NONE ? assumption->function : document_item(cutter->result.document, copy)->name;
    setting.value = str_format(cutter->arena, "%.*s%.*s", STR_ARG(name),
                               STR_ARG(str_between(str_end(assumption->function), str_end(setting.value))));
    document_set_option(cutter->result.document, setting);
    return;
  }
}

static void pass_options_on(const Cutter *cutter) {
  const Directives *directives = &cutter->original->directives;
  EACH(own, &directives->assumptions)
    pass_assumption_on(cutter, (Setting){STR("assume"), str_from(own->function.data), true}, own);
  if (directives->assumes_no_alias)
    document_set_option(cutter->result.document, (Setting){.name = STR("no-alias")});
  const Assumption *assumption = cutter->original->options.assumptions.data;
  Settings settings = document_settings(cutter->original, "Output", cutter->arena);
  EACH(setting, &settings) {
    if (str_is(setting->name, "assume"))
      pass_assumption_on(cutter, *setting, assumption++);
    else
      document_set_option(cutter->result.document, *setting);
  }
}

// The line of the paste on which a line of the excerpt starts.
static uint32_t original_line(const Cutter *cutter, uint32_t needed, uint32_t line) {
  const Document *copy = cutter->result.document;
  uint32_t origin =
      origin_of(cutter, needed, (uint32_t)(str_trim(document_line(copy, line)).data - copy->pasted.data));
  return origin == NONE ? cutter->cut.written.data[needed]->line : document_line_at(cutter->original, origin);
}

static Notes notes_of(Document *document, uint32_t function, Arena *arena) {
  Notes notes = {.arena = arena, .style = STYLE_COMMENT, .last_line = NONE};
  if (function != NONE) {
    Findings findings = document_findings(document, function, arena);
    note_function(&notes, &findings);
  }
  return notes;
}

// What is said on each of these lines.
static Text *words_by_line(const Notes *notes, uint32_t first_line, uint32_t count) {
  Text *lines = NEW(notes->arena, Text, count);
  EACH(note, &notes->list) {
    Text *words = &lines[MIN(note->line - first_line, count - 1)];
    words->arena = notes->arena;
    add_note_to(words, note);
  }
  return lines;
}

static void compare_subject(Cutter *cutter, uint32_t needed) {
  uint32_t function = cutter->needs.functions.data[needed];
  const Item *item = document_item(cutter->original, function);
  uint32_t count = last_line_of(item) - item->line + 1;
  Notes own = notes_of(cutter->original, function, cutter->arena),
        copied = notes_of(cutter->result.document, copy_of(cutter, needed), cutter->arena);
  EACH(note, &copied.list)
    note->line = original_line(cutter, needed, note->line);
  Text *before = words_by_line(&own, item->line, count), *after = words_by_line(&copied, item->line, count);
  for (uint32_t i = 0; i < count; i++)
    if (!str_equal(text_str(&before[i]), text_str(&after[i])))
      PUSH(cutter->arena, &cutter->result.changes,
           (LineChange){item->line + i, text_str(&before[i]), text_str(&after[i])});
}

// The last byte of the first subject that does not come from beyond this offset of the paste.
static Place copied_place(const Cutter *cutter, uint32_t offset) {
  Span span = span_of(cutter, 0);
  while (span.start < span.end) {
    uint32_t middle = span.end - (span.end - span.start) / 2;
    if (origin_of(cutter, 0, middle) <= offset)
      span.start = middle;
    else
      span.end = middle - 1;
  }
  return place_of(cutter->result.document, span.start);
}

static Excerpt cut_out(Document *document, IndexVec subjects, uint32_t offset, bool has_callers,
                       Arena *arena) {
  Cutter cutter = {document, arena, .needs = find_needs(&document->program, subjects, has_callers, arena)};
  cutter.cut = excerpt_as_written(&document->program, &cutter.needs, arena);
  if (cutter.cut.unit.refusal.length)
    return (Excerpt){0};
  cutter.result.document = irlens_document_new();
  irlens_set_text(cutter.result.document, cutter.cut.unit.text.data, cutter.cut.unit.text.length);
  pass_options_on(&cutter);
  for (uint32_t needed = 0; needed < subjects.count; needed++)
    compare_subject(&cutter, needed);
  cutter.result.function = copy_of(&cutter, 0);
  cutter.result.place = copied_place(&cutter, offset);
  return cutter.result;
}

// Callers can be most of a module, so they come along only if they keep some fact.
Excerpt document_excerpt(Document *document, IndexVec subjects, Place place, Arena *arena) {
  uint32_t offset = offset_of_place(document, place);
  Excerpt alone = cut_out(document, subjects, offset, false, arena);
  if (!alone.changes.count || !function_at(&document->program, subjects.data[0])->analysis.assumes_callers)
    return alone;
  Excerpt called = cut_out(document, subjects, offset, true, arena);
  bool is_better = called.document && called.changes.count < alone.changes.count;
  irlens_document_delete(is_better ? alone.document : called.document);
  return is_better ? called : alone;
}

void document_warn_of_changes(Document *document, const LineChanges *changes) {
  EACH(change, changes)
    diagnose(&document->program.analysis_arena, &document->kept_notes, SEVERITY_WARNING, change->line,
             "without the rest of the text, this line has other facts: `%.*s`, and not `%.*s`",
             STR_ARG(change->after), STR_ARG(change->before));
}
