// The text with every library call folded. All other bytes stay as they were pasted.
#include "report/output.h"
#include "analysis/findings/wording.h"
#include "document/document.h"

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
  write_text(writer, (Str){document_text(writer->document).data + writer->copied, offset - writer->copied});
  writer->copied = offset;
}

// Insertions at one place keep their order, and come before a replacement that starts there.
static int compare_edits(const void *left, const void *right) {
  const Edit *a = *(const Edit *const *)left, *b = *(const Edit *const *)right;
  return a->offset != b->offset   ? (a->offset < b->offset ? -1 : 1)
         : a->length != b->length ? (a->length < b->length ? -1 : 1)
                                  : (a > b) - (a < b);
}

static void apply(Writer *writer, const Edits *edits, Arena *arena) {
  const Edit **order = NEW(arena, const Edit *, edits->count);
  for (uint32_t i = 0; i < edits->count; i++)
    order[i] = &edits->data[i];
  qsort((void *)order, edits->count, sizeof *order, compare_edits);
  for (uint32_t i = 0; i < edits->count; i++) {
    copy_until(writer, MAX(order[i]->offset, writer->copied));
    write_text(writer, order[i]->text);
    writer->copied = MAX(order[i]->offset + order[i]->length, writer->copied);
  }
}

// The text itself has no room for these, since a paste may not even have line ends.
static void add_caveats(Findings *findings) {
  EACH(call, &findings->libcalls.calls) {
    Str caveats = describe_fold_caveats(findings->arena, call);
    if (caveats.length)
      diagnose(findings->arena, &findings->libcalls.diagnostics, SEVERITY_NOTE, line_of(findings, call->call),
               "`%.*s` %.*s. %.*s", STR_ARG(call->demangled),
               STR_ARG(describe_libcall(findings->arena, call)), STR_ARG(caveats));
  }
}

static void rewrite_function(Writer *writer, const Findings *findings) {
  Edits edits = {0};
  EACH(call, &findings->libcalls.calls) {
    if (call->shares_edits)
      continue;
    place_edits(writer->document, findings, &call->edits, &edits);
    EACH(declaration, &call->declarations) {
      if (findings->item.is_partial || names_get(&writer->declared, declaration->name) != NONE)
        continue;
      place_declaration(writer->document, findings, declaration->text, &edits);
      names_put(&writer->output.arena, &writer->declared, str_copy(&writer->output.arena, declaration->name),
                0);
    }
  }
  apply(writer, &edits, findings->arena);
}

bool irlens_write_rewritten(Document *document, IrlensSink sink, bool is_for_terminal) {
  Writer writer = {.document = document, .is_for_terminal = is_for_terminal};
  Arena arena = {0};
  output_start(&writer.output, sink, false);
  document_read(document, 0, document_function_count(document));
  document_clear_notes(document);
  for (uint32_t index = 0; index < document_function_count(document); index++) {
    if (!document_wants(document, index) || !document_may_fold(document, index))
      continue;
    arena_reset(&arena);
    Findings findings = document_findings(document, index, &arena);
    add_caveats(&findings);
    document_keep_notes(document, &findings);
    rewrite_function(&writer, &findings);
  }
  copy_until(&writer, document_text(document).length);
  output_finish(&writer.output);
  Diagnostics diagnostics = collect_diagnostics(document, &(Diagnostics){0}, &arena);
  bool is_valid = !has_errors(&diagnostics);
  arena_free(&arena);
  return is_valid;
}
