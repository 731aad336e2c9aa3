// The text with every library call folded. All other bytes stay as they were pasted.
#include "report/output.h"
#include "report/places.h"

#include <stdlib.h>

typedef struct {
  Document *document;
  Output output;
  bool is_for_terminal;
  uint32_t copied;
  NameMap declared;
} Writer;

static void write_text(Writer *writer, Str text) {
  (writer->is_for_terminal ? output_safe : output_raw)(&writer->output, text);
}

static void copy_until(Writer *writer, uint32_t offset) {
  write_text(writer, (Str){writer->document->pasted.data + writer->copied, offset - writer->copied});
  writer->copied = offset;
}

static uint32_t offset_of(const Document *document, Place place) {
  return document->line_starts.data[place.line] + place.column;
}

// Insertions at one place keep their order, and come before a replacement that starts there.
static int compare_edits(const void *left, const void *right) {
  const PastedEdit *a = *(const PastedEdit *const *)left, *b = *(const PastedEdit *const *)right;
  uint32_t keys[][2] = {{a->start.line, b->start.line},
                        {a->start.column, b->start.column},
                        {a->end.line, b->end.line},
                        {a->end.column, b->end.column}};
  for (size_t i = 0; i < COUNT_OF(keys); i++)
    if (keys[i][0] != keys[i][1])
      return keys[i][0] < keys[i][1] ? -1 : 1;
  return (a > b) - (a < b);
}

static void apply(Writer *writer, const PastedEdits *edits, Arena *arena) {
  const Document *document = writer->document;
  const PastedEdit **order = NEW(arena, const PastedEdit *, edits->count);
  for (uint32_t i = 0; i < edits->count; i++)
    order[i] = &edits->data[i];
  qsort((void *)order, edits->count, sizeof *order, compare_edits);
  for (uint32_t i = 0; i < edits->count; i++) {
    copy_until(writer, offset_of(document, order[i]->start));
    bool has_returns = document->line_starts.count > 1 && *str_end(document_line(document, 0)) == '\r';
    for (Str rest = order[i]->text; rest.length;) {
      Str line = str_split(&rest, '\n');
      write_text(writer, line);
      if (str_end(line) < str_end(order[i]->text))
        output_raw(&writer->output, has_returns && !str_ends(line, "\r") ? STR("\r\n") : STR("\n"));
    }
    writer->copied = offset_of(document, order[i]->end);
  }
}

static void rewrite_function(Writer *writer, const Findings *findings) {
  Document *document = writer->document;
  PastedEdits edits = {0};
  EACH(call, &findings->libcalls.calls) {
    uint32_t before = edits.count;
    if (call->shares_edits)
      continue;
    if (!place_edits(findings, &call->edits, &edits)) {
      edits.count = before;
      diagnose(&document->analysis_arena, &document->analysis_notes, SEVERITY_NOTE,
               line_of(findings, call->call),
               "this call would fold, but its line had to be repaired, so it is left as it was pasted");
      continue;
    }
    EACH(declaration, &call->declarations) {
      if (names_get(&writer->declared, declaration->name) == NONE &&
          place_declaration(findings, declaration->text, &edits))
        names_put(&writer->output.arena, &writer->declared,
                  str_copy(&writer->output.arena, declaration->name), 0);
    }
  }
  apply(writer, &edits, findings->arena);
}

// A broken function, and one with assumptions, still gets its notes.
static bool is_worth_analysing(const Document *document, const IrFunction *function) {
  return !function || document->options.assumptions.count ||
         count_library_calls(function, &document->module, &document->options.libcalls);
}

bool irlens_write_rewritten(Document *document, IrlensSink sink, bool is_for_terminal) {
  Writer writer = {.document = document, .is_for_terminal = is_for_terminal};
  Arena arena = {0};
  output_start(&writer.output, sink, false);
  document_read(document, 0, document->functions.count);
  document->analysis_notes.count = 0;
  for (uint32_t index = 0; index < document->functions.count; index++) {
    if (!document_wants(document, index) || !is_worth_analysing(document, function_at(document, index)->ir))
      continue;
    arena_reset(&arena);
    Findings findings = gather_findings(document, index, &arena);
    add_analysis_notes(&findings, &document->analysis_arena, &document->analysis_notes);
    rewrite_function(&writer, &findings);
  }
  copy_until(&writer, document->pasted.count);
  output_finish(&writer.output);
  Diagnostics diagnostics = collect_diagnostics(document, &(Diagnostics){0}, &arena);
  bool is_valid = !has_errors(&diagnostics);
  arena_free(&arena);
  return is_valid;
}
