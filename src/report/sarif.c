// Findings as one run of a SARIF 2.1.0 log.
#include "report/findings.h"

static void write_message(Json *json, const char *key, Str text) {
  json_begin_object(json, key);
  json_string(json, "text", text);
  json_end_object(json);
}

// In a message, braces stand for arguments and square brackets start links.
static Str as_plain_text(Str text, Arena *arena) {
  Text escaped = {.arena = arena};
  for (const char *at = text.data; at < str_end(text); at++) {
    if (strchr("{}[]\\", *at))
      text_add_char(&escaped, strchr("{}", *at) ? *at : '\\');
    text_add_char(&escaped, *at);
  }
  return text_str(&escaped);
}

static Str uri_of(Str path, Arena *arena) {
  Text uri = {.arena = arena};
  text_add(&uri, str_starts(path, "/") ? STR("file://") : STR(""));
  for (const char *at = path.data; at < str_end(path); at++)
    if (is_letter(*at) || is_digit(*at) || strchr("/-._~", *at))
      text_add_char(&uri, *at);
    else
      text_format(&uri, "%%%02X", (unsigned char)*at);
  return text_str(&uri);
}

// The fields of a location.
static void write_location(const Report *report, const Hazard *hazard, const char *file_name) {
  Json *json = report->json;
  const SourceLine *source = source_line_of(hazard);
  json_begin_object(json, "physicalLocation");
  json_begin_object(json, "artifactLocation");
  json_string(json, "uri", uri_of(source ? source->file : str_from(file_name), report->arena));
  json_end_object(json);
  json_begin_object(json, "region");
  json_integer(json, "startLine", source ? source->line : hazard->line + 1);
  if (source && source->column)
    json_integer(json, "startColumn", source->column);
  json_end_object(json);
  json_end_object(json);
}

static void write_result(const Report *report, Finding finding, const char *file_name) {
  Json *json = report->json;
  Text message = {.arena = report->arena};
  StrVec details = details_of(finding, report->arena);
  text_add(&message, headline_of(finding.hazard, report->arena));
  EACH(detail, &details)
    text_join(&message, "; ", *detail);
  json_begin_object(json, NULL);
  json_string(json, "ruleId", str_from(kind_of_finding(finding.hazard)));
  json_string(json, "level", finding.hazard->is_confirmed ? STR("warning") : STR("note"));
  write_message(json, "message", as_plain_text(text_str(&message), report->arena));
  json_begin_array(json, "locations");
  json_begin_object(json, NULL);
  write_location(report, finding.hazard, file_name);
  json_end_object(json);
  json_end_array(json);
  FindingList followers = followers_of(finding, report->arena);
  json_begin_array(json, "relatedLocations");
  EACH(follower, &followers) {
    json_begin_object(json, NULL);
    json_integer(json, "id", follower - followers.data);
    write_location(report, follower->hazard, file_name);
    write_message(json, "message", follower->hazard->what);
    json_end_object(json);
  }
  json_end_array(json);
  json_end_object(json);
}

static void write_tool(Json *json) {
  static const char *const rules[][2] = {{"nan", "A NaN is born here."},
                                         {"inf", "An infinity is born here."},
                                         {"undefined", "A broken promise is undefined behaviour here."}};
  json_begin_object(json, "tool");
  json_begin_object(json, "driver");
  json_string(json, "name", STR("irlens"));
  json_string(json, "version", str_from(irlens_version()));
  json_begin_array(json, "rules");
  for (size_t i = 0; i < COUNT_OF(rules); i++) {
    json_begin_object(json, NULL);
    json_string(json, "id", str_from(rules[i][0]));
    write_message(json, "shortDescription", str_from(rules[i][1]));
    json_end_object(json);
  }
  json_end_array(json);
  json_end_object(json);
  json_end_object(json);
}

void irlens_write_sarif_run(Document *document, IrlensSink sink, const char *file_name) {
  Arena arena = {0};
  Checks checks = document_checks(document, 0, NONE, &arena);
  FindingList findings = list_findings(&checks, &arena);
  Report report = {.json = json_open(sink.write, sink.user), .document = document, .arena = &arena};
  json_begin_object(report.json, NULL);
  write_tool(report.json);
  json_begin_array(report.json, "results");
  EACH(finding, &findings)
    write_result(&report, *finding, file_name);
  json_end_array(report.json);
  json_begin_object(report.json, "properties");
  json_if_any(report.json, "premise", premise_of(&checks));
  json_end_object(report.json);
  json_end_object(report.json);
  json_close(report.json);
  arena_free(&arena);
}
