#include "report/json.h"

static void write_change(Json *json, const Change *change, unsigned promised) {
  json_begin_object(json, NULL);
  json_string(json, "name", change->name);
  json_line(json, "line", change->line);
  json_string(json, "before", change->before);
  json_string(json, "after", change->after);
  write_classes(json, "gained", change->gained);
  write_classes(json, "promised", change->gained & promised);
  write_classes(json, "lost", change->lost);
  json_end_object(json);
}

static void write_pair(Json *json, const Findings *before, const Findings *after) {
  json_begin_object(json, NULL);
  json_string(json, "before", before->item.name);
  json_line(json, "beforeLine", before->item.line);
  json_string(json, "after", after->item.name);
  json_line(json, "afterLine", after->item.line);
  json_line(json, "beforeEndLine", last_line_of(&before->item));
  json_line(json, "afterEndLine", last_line_of(&after->item));
  Comparison comparison = compare_versions(before, after);
  json_integer(json, "unmatched", comparison.unmatched_before + comparison.unmatched_after);
  json_begin_array(json, "changes");
  EACH(change, &comparison.changes)
    write_change(json, change, comparison.newly_promised);
  json_end_array(json);
  json_end_object(json);
}

void irlens_write_comparison(Document *document, IrlensSink sink) {
  Arena arena = {0}, lasting = {0};
  Json *json = json_open(sink.write, sink.user);
  json_begin_array(json, NULL);
  VersionPairs pairs = document_versions(document, &lasting);
  EACH(pair, &pairs) {
    arena_reset(&arena);
    Findings before = document_findings(document_of_version(document, pair->before), pair->before.function,
                                        &arena),
             after = document_findings(document, pair->after.function, &arena);
    if (before.ir && after.ir)
      write_pair(json, &before, &after);
  }
  json_end_array(json);
  json_close(json);
  arena_free(&arena);
  arena_free(&lasting);
}
