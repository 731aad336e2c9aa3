#include "report/findings.h"

enum { SCHEMA_VERSION = 1, MAX_DIAGNOSTICS_IN_VIEW = 500 };

void write_place(const Report *report, const char *line_key, const char *column_key, uint32_t offset) {
  Place place = place_of(report->document, offset);
  json_line(report->json, line_key, place.line);
  json_integer(report->json, column_key, (int64_t)place.column + 1);
}

void write_edits(const Report *report, const Edits *edits) {
  Json *json = report->json;
  json_begin_array(json, "edits");
  EACH(edit, edits) {
    json_begin_object(json, NULL);
    write_place(report, "line", "column", edit->offset);
    write_place(report, "endLine", "endColumn", edit->offset + edit->length);
    json_string(json, "text", edit->text);
    json_end_object(json);
  }
  json_end_array(json);
}

static void write_function(const Report *report, Findings *findings) {
  Json *json = report->json;
  json_begin_object(json, NULL);
  json_string(json, "name", findings->item.name);
  json_line(json, "line", findings->item.line);
  json_line(json, "endLine", last_line_of(&findings->item));
  if (!findings->ir)
    json_bool(json, "skipped", true);
  if (findings->shader) {
    json_begin_object(json, "shaderFlags");
    write_mask(report, findings->shader->mask);
    json_end_object(json);
  }
  write_values(report, findings);
  write_recurrences(report, findings);
  write_notes(report, findings);
  json_end_object(json);
}

static void write_diagnostics(const Report *report, const Diagnostics *diagnostics) {
  Json *json = report->json;
  uint32_t counts[SEVERITY_NOTE + 1] = {0};
  json_begin_array(json, "diagnostics");
  EACH(diagnostic, diagnostics) {
    bool is_in_view = diagnostic->line >= report->first_line && diagnostic->line <= report->last_line;
    if (++counts[diagnostic->severity] > MAX_DIAGNOSTICS_IN_VIEW && !is_in_view)
      continue;
    json_begin_object(json, NULL);
    json_string(json, "severity", str_from(severity_name(diagnostic->severity)));
    write_place(report, "line", "column", diagnostic->offset);
    if (report->is_view)
      json_integer(
          json, "endColumn",
          (int64_t)place_of(report->document, end_of_word(report->document, diagnostic->offset)).column + 1);
    json_string(json, "message", diagnostic->message);
    json_if_any(json, "suggestion", diagnostic->suggestion);
    json_if_any(json, "llvmMessage", diagnostic->llvm_message);
    json_end_object(json);
  }
  json_end_array(json);
}

static bool write_report(Report report, IrlensSink sink) {
  Document *document = report.document;
  Arena arena = {0}, lasting = {0};
  Diagnostics notes = {0};
  // The functions that start in the report, and the one before.
  uint32_t first =
      report.first_line ? MAX(document_function_after(document, report.first_line - 1), 1) - 1 : 0;
  uint32_t end = document_function_after(document, report.last_line);
  document_read(document, first, end);
  Json *json = report.json = json_open(sink.write, sink.user);
  report.arena = &arena;
  json_begin_object(json, NULL);
  json_integer(json, "schema", SCHEMA_VERSION);
  if (document_shader(document))
    write_shader(&report, document_shader(document));
  json_begin_array(json, "functions");
  for (uint32_t index = first; index < end; index++) {
    if (!document_wants(document, index))
      continue;
    arena_reset(&arena);
    Findings findings = document_findings(document, index, &arena);
    write_function(&report, &findings);
    add_analysis_notes(&findings, &lasting, &notes);
  }
  json_end_array(json);
  if (!report.is_view && document_wants_check(document)) {
    Checks checks = document_checks(document, 0, NONE, &arena);
    write_findings(&report, &checks);
  }
  if (!report.is_view && document_wants_verdicts(document))
    write_rewrites(&report);
  if (!report.is_view && document_is_made_by_passes(document))
    json_string(json, "ir", document_text(document));
  if (!report.is_view && (document_is_made_by_passes(document) || document_wants_verdicts(document)))
    write_timeline(json, "timeline", document, &lasting);
  Diagnostics diagnostics = collect_diagnostics(document, &notes, &lasting);
  write_diagnostics(&report, &diagnostics);
  const Timings *timings = document_timings(document);
  if (timings) {
    json_begin_object(json, "timings");
    json_number(json, "parse", timings->parse);
    json_number(json, "analysis", timings->analysis);
    json_end_object(json);
  }
  json_end_object(json);
  json_close(json);
  bool is_valid = !has_errors(&diagnostics);
  arena_free(&arena);
  arena_free(&lasting);
  return is_valid;
}

bool irlens_write_json(Document *document, IrlensSink sink) {
  bool is_valid = write_report((Report){.document = document, .last_line = NONE}, sink);
  sink.write(sink.user, "\n", 1);
  return is_valid;
}

void irlens_write_view(Document *document, IrlensSink sink, uint32_t first_line, uint32_t last_line) {
  document_begin_hurry(document);
  write_report((Report){.document = document,
                        .is_view = true,
                        .first_line = MAX(first_line, 1) - 1,
                        .last_line = MAX(last_line, 1) - 1},
               sink);
  document_end_hurry(document);
}
