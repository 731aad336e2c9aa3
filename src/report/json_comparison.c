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

// Of a line of a version's own document.
static uint32_t shown_line(Version version, const Findings *findings, uint32_t line) {
  return version.lines ? version.lines[line - findings->item.line] : line;
}

// Returns whether neither is broken.
static bool write_pair(Json *json, VersionPair pair, bool has_texts, Arena *arena) {
  Findings before = document_findings(document_of_version(pair.before), pair.before.function, arena),
           after = document_findings(document_of_version(pair.after), pair.after.function, arena);
  if (!before.ir || !after.ir)
    return false;
  json_begin_object(json, NULL);
  json_string(json, "before", before.item.name);
  json_line(json, "beforeLine", shown_line(pair.before, &before, before.item.line));
  json_string(json, "after", after.item.name);
  json_line(json, "afterLine", shown_line(pair.after, &after, after.item.line));
  json_if_any(json, "pass", pair.pass);
  if (has_texts) {
    json_string(json, "beforeText", before.item.text);
    json_string(json, "afterText", after.item.text);
  }
  Comparison comparison = compare_versions(&before, &after);
  json_integer(json, "unmatched", comparison.unmatched_before + comparison.unmatched_after);
  json_begin_array(json, "changes");
  EACH(change, &comparison.changes) {
    change->line = shown_line(pair.after, &after, change->line);
    write_change(json, change, comparison.newly_promised);
  }
  json_end_array(json);
  json_end_object(json);
  return true;
}

void irlens_write_comparison(Document *document, IrlensSink sink) {
  Arena arena = {0}, lasting = {0};
  Json *json = json_open(sink.write, sink.user);
  json_begin_array(json, NULL);
  VersionPairs pairs = document_timeline(document, &lasting).pairs;
  EACH(pair, &pairs) {
    arena_reset(&arena);
    write_pair(json, *pair, false, &arena);
  }
  json_end_array(json);
  json_close(json);
  arena_free(&arena);
  arena_free(&lasting);
}

const char *irlens_write_change(Document *document, IrlensSink sink, uint32_t number) {
  Arena arena = {0};
  VersionPairs pairs = document_versions(document, &arena);
  Json *json = json_open(sink.write, sink.user);
  const char *problem = number - 1 >= pairs.count ? "there is no such rewrite"
                        : write_pair(json, pairs.data[number - 1], true, &arena)
                            ? NULL
                            : "one of its versions has an error";
  json_close(json);
  arena_free(&arena);
  return problem;
}
