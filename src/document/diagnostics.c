// Gathers the diagnostics of the paste, the options and each function, at their places in the pasted text.
#include "document/state.h"

#include <stdlib.h>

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
      placed.offset = pasted_offset(&document->program.paste, item, placed.offset);
    }
    placed.line = document_line_at(document, placed.offset);
    PUSH(arena, into, placed);
  }
}

Diagnostics collect_diagnostics(Document *document, const Diagnostics *extra, Arena *arena) {
  Diagnostics all = {0}, on_options = {0};
  add_all(document, arena, &all, &document->program.paste.diagnostics, NULL);
  add_all(document, arena, &all, extra, NULL);
  add_all(document, arena, &all, &document->directives.diagnostics, NULL);
  if (document_shader(document))
    add_all(document, arena, &all, &document_shader(document)->diagnostics, NULL);
  bool has_wanted = !document->options.function.length;
  for (uint32_t i = 0; !has_wanted && i < document->program.functions.count; i++)
    has_wanted = document_wants(document, i);
  if (!has_wanted)
    diagnose(arena, &on_options, SEVERITY_ERROR, 0, "no function named `@%.*s` is defined",
             STR_ARG(document->options.function));
  EACH(assumption, &document->program.options.assumptions) {
    if (!str_is(assumption->function, "*") &&
        !source_find(&document->program.paste.source, &document->program.paste.source.globals,
                     assumption->function))
      diagnose(arena, &on_options, SEVERITY_WARNING, 0, "an assumption names `@%.*s`, which is not here",
               STR_ARG(assumption->function));
  }
  add_remarks(document, arena, &on_options);
  add_all(document, arena, &all, &on_options, NULL);
  EACH(function, &document->program.functions)
    add_all(document, arena, &all, &(*function)->reading.diagnostics,
            &document->program.paste.source.items.data[(*function)->item]);
  if (all.data)
    qsort(all.data, all.count, sizeof *all.data, compare_diagnostics);
  return all;
}

bool has_errors(const Diagnostics *diagnostics) {
  EACH(diagnostic, diagnostics) {
    if (diagnostic->severity == SEVERITY_ERROR)
      return true;
  }
  return false;
}

void document_clear_notes(Document *document) { document->kept_notes.count = 0; }

void document_keep_notes(Document *document, const Findings *findings) {
  add_analysis_notes(findings, &document->program.analysis_arena, &document->kept_notes);
}

void document_keep_warnings(Document *document, const Findings *findings) {
  Diagnostics all = {0};
  add_analysis_notes(findings, &document->program.analysis_arena, &all);
  EACH(note, &all) {
    if (note->severity != SEVERITY_NOTE)
      PUSH(&document->program.analysis_arena, &document->kept_notes, *note);
  }
}

const Diagnostics *document_kept_notes(const Document *document) { return &document->kept_notes; }

const char *document_keep_message(Document *document, Str message) {
  arena_reset(&document->message_arena);
  return str_copy(&document->message_arena, message).data;
}
