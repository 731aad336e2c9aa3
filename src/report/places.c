#include "report/places.h"

#include "support/library.h"

#include <stdlib.h>

// Finds the offset's column, provided that the pasted line has the same text from there back to its start or
// the item's.
static bool place_offset(const Findings *findings, uint32_t line, uint32_t offset, Place *place) {
  Str text = findings->item.text;
  const char *at = text.data + offset, *newline = offset ? memrchr(text.data, '\n', offset) : NULL;
  Str rest = str_between(newline ? newline + 1 : text.data, str_end(text)), own = str_split(&rest, '\n');
  own.length -= str_ends(own, "\r");
  place->line = findings->item.line + line;
  Str pasted = document_line(findings->document, place->line);
  const char *found = own.length ? memmem(pasted.data, pasted.length, own.data, own.length) : pasted.data;
  place->column = found ? (uint32_t)(found - pasted.data + (at - own.data)) : 0;
  return found && place->column <= pasted.length;
}

bool place_edits(const Findings *findings, const Edits *edits, PastedEdits *placed) {
  EACH(edit, edits) {
    PastedEdit result = {.text = edit->text};
    uint32_t lines = str_count((Str){findings->item.text.data + edit->offset, edit->length}, '\n');
    if (!place_offset(findings, edit->line, edit->offset, &result.start) ||
        !place_offset(findings, edit->line + lines, edit->offset + edit->length, &result.end))
      return false;
    PUSH(findings->arena, placed, result);
  }
  return true;
}

bool place_declaration(const Findings *findings, Str declaration, PastedEdits *placed) {
  // A fragment has no end of its own, and needs no declarations to be read.
  if (findings->item.is_partial)
    return true;
  Edit edit = {last_line_of(&findings->item) - findings->item.line, findings->item.text.length, 0,
               str_format(findings->arena, "\n\n%.*s", STR_ARG(declaration))};
  return place_edits(findings, &(Edits){&edit, 1, 1}, placed);
}

uint32_t editor_column(const Document *document, Place place) {
  Str line = document_line(document, place.line);
  uint32_t units = 1;
  for (uint32_t at = 0; at < MIN(place.column, line.length);) {
    uint32_t length = (unsigned char)line.data[at] < 0x80
                          ? 1
                          : (uint32_t)utf8_sequence_length(line.data + at, line.length - at);
    units += length == 4 ? 2 : 1;
    at += MAX(length, 1);
  }
  return units;
}

// A repair may have moved the token within its line, so this looks for it near its column.
static uint32_t pasted_column(Str line, const Diagnostic *diagnostic) {
  Str token = diagnostic->token;
  uint32_t indent = (uint32_t)(str_trim(line).data - line.data), column = diagnostic->column;
  if (!token.length)
    return column ? MIN(column, line.length) : indent;
  uint32_t best = NONE;
  for (const char *at = line.data; (at = memmem(at, (size_t)(str_end(line) - at), token.data, token.length));
       at++) {
    uint32_t found = (uint32_t)(at - line.data);
    if (best == NONE || labs((long)found - (long)column) < labs((long)best - (long)column))
      best = found;
  }
  return best == NONE ? indent : best;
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
                                                  : (int)a->column - (int)b->column;
}

static void add_all(const Document *document, Arena *arena, Diagnostics *into, const Diagnostics *more,
                    uint32_t first_line) {
  EACH(diagnostic, more) {
    Diagnostic placed = *diagnostic;
    placed.line = MIN(placed.line + first_line, document_line_count(document) - 1);
    placed.column = pasted_column(document_line(document, placed.line), &placed);
    PUSH(arena, into, placed);
  }
}

Diagnostics collect_diagnostics(Document *document, const Diagnostics *extra, Arena *arena) {
  Diagnostics all = {0};
  add_all(document, arena, &all, &document->diagnostics, 0);
  add_all(document, arena, &all, extra, 0);
  if (document_shader(document))
    add_all(document, arena, &all, &document->shader->diagnostics, 0);
  bool has_wanted = !document->options.function.length;
  for (uint32_t i = 0; !has_wanted && i < document->functions.count; i++)
    has_wanted = document_wants(document, i);
  if (!has_wanted)
    diagnose(arena, &all, SEVERITY_ERROR, 0, "no function named `@%.*s` is defined",
             STR_ARG(document->options.function));
  EACH(assumption, &document->options.assumptions) {
    if (!source_find(&document->source, &document->source.globals, assumption->function))
      diagnose(arena, &all, SEVERITY_WARNING, 0, "an assumption names `@%.*s`, which is not here",
               STR_ARG(assumption->function));
  }
  EACH(function, &document->functions) {
    if ((*function)->diagnostics.count)
      add_all(document, arena, &all, &(*function)->diagnostics,
              document->source.items.data[(*function)->item].line);
  }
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
