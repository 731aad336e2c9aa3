#include "report/places.h"

#include "support/library.h"

#include <stdlib.h>

// What the lines of a listing, a quote or a diff start with. A new line needs it too.
static bool is_margin(Str text, const Paste *paste) {
  enum { LONGEST_MARGIN = 200 };
  for (uint32_t i = 0; i < MIN(text.length, LONGEST_MARGIN); i++)
    if (!is_blank(text.data[i]) &&
        !(paste->map && (strchr(">+0123456789|:.)", text.data[i]) || (unsigned char)text.data[i] >= 0x80)))
      return false;
  return text.length <= LONGEST_MARGIN;
}

// Where something else comes before `anchor` on its line, the edit stays on that line, as IR allows.
static Str with_margins(const Findings *findings, Str text, uint32_t anchor) {
  const Document *document = findings->document;
  Str line = document_line(document, document_line_at(document, anchor));
  Str margin = str_between(line.data, document->pasted.data + anchor);
  bool has_returns = str_end(line) < str_end(text_str(&document->pasted)) && *str_end(line) == '\r';
  Str separator = is_margin(margin, &document->paste)
                      ? str_format(findings->arena, "%s\n%.*s", has_returns ? "\r" : "", STR_ARG(margin))
                      : STR(" ");
  Text result = {.arena = findings->arena};
  for (const char *end = str_end(text); text.length;) {
    Str part = str_split(&text, '\n');
    text_add(&result, part);
    if (str_end(part) < end)
      text_add(&result, separator);
  }
  return text_str(&result);
}

static Edit pasted_edit(const Findings *findings, Edit edit) {
  edit = map_edit(findings->item.map, edit, findings->arena);
  edit.offset += findings->item.start;
  return map_edit(findings->document->paste.map, edit, findings->arena);
}

void place_edits(const Findings *findings, const Edits *edits, Edits *placed) {
  EACH(edit, edits) {
    Edit result = pasted_edit(findings, *edit);
    result.text = with_margins(findings, result.text, result.offset);
    PUSH(findings->arena, placed, result);
  }
}

void place_declaration(const Findings *findings, Str declaration, Edits *placed) {
  // A fragment has no end of its own, and needs no declarations to be read.
  if (findings->item.is_partial)
    return;
  uint32_t brace = pasted_edit(findings, (Edit){.offset = findings->item.text.length - 1}).offset;
  Str text = str_format(findings->arena, "\n\n%.*s", STR_ARG(declaration));
  PUSH(findings->arena, placed, (Edit){brace + 1, 0, with_margins(findings, text, brace)});
}

static ColumnMark advanced(const Document *document, ColumnMark mark, uint32_t offset) {
  Str text = text_str(&document->pasted);
  while (mark.offset < MIN(offset, text.length)) {
    Str rest = str_skip(text, mark.offset);
    uint32_t length =
        (unsigned char)*rest.data < 0x80 ? 1 : (uint32_t)utf8_sequence_length(rest.data, rest.length);
    mark.column += length == 4 ? 2 : 1;
    mark.offset += MAX(length, 1);
  }
  return mark;
}

Place place_of(Document *document, uint32_t offset) {
  enum { MARK_SPACING = 256 };
  uint32_t line = document_line_at(document, offset);
  ColumnMark start = {document->line_starts.data[line], 0};
  uint32_t marks = (offset - start.offset) / MARK_SPACING;
  if (marks > 1) {
    if (document->marked_line != line)
      document->column_marks.count = 0;
    document->marked_line = line;
    for (uint32_t i = document->column_marks.count; i < marks; i++) {
      ColumnMark mark =
          i ? advanced(document, LAST(&document->column_marks), start.offset + i * MARK_SPACING) : start;
      PUSH(&document->analysis_arena, &document->column_marks, mark);
    }
    start = document->column_marks.data[marks - 1];
  }
  return (Place){line, advanced(document, start, offset).column};
}

static int compare_diagnostics(const void *left, const void *right) {
  const Diagnostic *a = left, *b = right;
  if (a->line != b->line)
    return a->line < b->line ? -1 : 1;
  if (a->severity != b->severity)
    return (int)a->severity - (int)b->severity;
  int order = memcmp(a->message.data, b->message.data, MIN(a->message.length, b->message.length));
  return order                                    ? order
         : a->message.length != b->message.length ? (int)a->message.length - (int)b->message.length
                                                  : (int)a->offset - (int)b->offset;
}

// `item` is the one that the diagnostics count from, or NULL for the paste.
static void add_all(const Document *document, Arena *arena, Diagnostics *into, const Diagnostics *more,
                    const Item *item) {
  EACH(diagnostic, more) {
    Diagnostic placed = *diagnostic;
    if (placed.offset == NONE) {
      Str line = document_line(document,
                               MIN(placed.line + (item ? item->line : 0), document_line_count(document) - 1));
      placed.offset = (uint32_t)(str_trim(line).data - document->pasted.data);
    } else if (item) {
      placed.offset = pasted_offset(&document->paste, item, placed.offset);
    }
    placed.line = document_line_at(document, placed.offset);
    PUSH(arena, into, placed);
  }
}

Diagnostics collect_diagnostics(Document *document, const Diagnostics *extra, Arena *arena) {
  Diagnostics all = {0}, on_options = {0};
  add_all(document, arena, &all, &document->paste.diagnostics, NULL);
  add_all(document, arena, &all, extra, NULL);
  if (document_shader(document))
    add_all(document, arena, &all, &document->shader->diagnostics, NULL);
  bool has_wanted = !document->options.function.length;
  for (uint32_t i = 0; !has_wanted && i < document->functions.count; i++)
    has_wanted = document_wants(document, i);
  if (!has_wanted)
    diagnose(arena, &on_options, SEVERITY_ERROR, 0, "no function named `@%.*s` is defined",
             STR_ARG(document->options.function));
  EACH(assumption, &document->options.assumptions) {
    if (!source_find(&document->paste.source, &document->paste.source.globals, assumption->function))
      diagnose(arena, &on_options, SEVERITY_WARNING, 0, "an assumption names `@%.*s`, which is not here",
               STR_ARG(assumption->function));
  }
  add_all(document, arena, &all, &on_options, NULL);
  EACH(function, &document->functions)
    add_all(document, arena, &all, &(*function)->reading.diagnostics,
            &document->paste.source.items.data[(*function)->item]);
  if (all.data)
    qsort(all.data, all.count, sizeof *all.data, compare_diagnostics);
  return all;
}

void add_analysis_notes(const Findings *findings, Arena *arena, Diagnostics *notes) {
  EACH(note, &findings->libcalls.diagnostics)
    diagnose(arena, notes, note->severity, note->line, "%.*s", STR_ARG(note->message));
  EACH(assumption, &findings->document->options.assumptions) {
    if (!findings->ir || !str_equal(assumption->function, findings->ir->name))
      continue;
    if (assumed_argument(assumption, findings->ir) != NONE)
      diagnose(arena, notes, SEVERITY_NOTE, findings->item.line, "`%.*s` is assumed to be %.*s",
               STR_ARG(assumption->argument), STR_ARG(assumption->text));
    else
      diagnose(arena, notes, SEVERITY_WARNING, findings->item.line,
               "there is no argument `%.*s` that can be assumed to be %.*s", STR_ARG(assumption->argument),
               STR_ARG(assumption->text));
  }
  if (!findings->ir)
    diagnose(arena, notes, SEVERITY_NOTE, findings->item.line,
             "this function has an error, so it is not analysed");
  else if (document_assumes_callers(findings->document, findings->index))
    diagnose(arena, notes, SEVERITY_NOTE, findings->item.line,
             "what is known of this function's arguments comes from its callers, and assumes that the paste "
             "is a whole module");
}

bool has_errors(const Diagnostics *diagnostics) {
  EACH(diagnostic, diagnostics) {
    if (diagnostic->severity == SEVERITY_ERROR)
      return true;
  }
  return false;
}
