// Findings and promises as JSON.
#include "report/findings.h"

static void write_place_of(const Report *report, const Hazard *hazard) {
  Json *json = report->json;
  json_line(json, "line", hazard->line);
  json_string(json, "kind", str_from(kind_of_finding(hazard)));
  json_string(json, "status", hazard->is_confirmed ? STR("confirmed") : STR("open"));
  json_string(json, "message", headline_of(hazard, report->arena));
  if (hazard->promise)
    json_string(json, "promise", str_from(hazard->promise));
  if (hazard->source.count)
    write_source_line(json, "source", hazard->source.data);
}

static void write_finding(const Report *report, Finding finding) {
  Json *json = report->json;
  const Hazard *hazard = finding.hazard;
  json_begin_object(json, NULL);
  json_string(json, "function", finding.check->name);
  json_line(json, "functionLine", document_item(report->document, finding.check->function)->line);
  json_integer(json, "number", hazard - finding.check->hazards.data + 1);
  write_place_of(report, hazard);
  if (hazard->own_line != hazard->line)
    json_line(json, "callLine", hazard->own_line);
  if (hazard->source.count > 1)
    write_source(json, "calledFrom", &(SourceLines){hazard->source.data + 1, hazard->source.count - 1, 0});
  if (hazard->is_confirmed) {
    json_string(json, "witness", hazard->witness);
    json_bool(json, "ordinary", hazard->is_ordinary);
  }
  write_unknown_calls(json, &hazard->trace);
  json_if_any(json, "caveat", hazard->caveat);
  json_if_any(json, "obstacle", hazard->obstacle);
  json_if_any(json, "assumption", hazard->assumption);
  FindingList followers = followers_of(finding, report->arena);
  json_begin_array(json, "consequences");
  EACH(follower, &followers) {
    json_begin_object(json, NULL);
    write_place_of(report, follower->hazard);
    json_end_object(json);
  }
  json_end_array(json);
  json_end_object(json);
}

static void write_promises(Json *json, const Check *check) {
  static const char *const statuses[] = {"proved", "open", "broken"};
  EACH(promise, &check->promises) {
    json_begin_object(json, NULL);
    json_line(json, "line", promise->line);
    if (promise->promise)
      json_string(json, "promise", str_from(promise->promise));
    json_string(json, "status", str_from(statuses[promise->status]));
    json_if_any(json, "text", promise->text);
    json_end_object(json);
  }
}

void write_findings(const Report *report, const Checks *checks) {
  Json *json = report->json;
  FindingList findings = list_findings(checks, report->arena);
  json_begin_array(json, "findings");
  EACH(finding, &findings)
    write_finding(report, *finding);
  json_end_array(json);
  json_begin_array(json, "promises");
  EACH(check, checks)
    write_promises(json, check);
  json_end_array(json);
  json_begin_array(json, "checked");
  EACH(check, checks) {
    json_begin_object(json, NULL);
    json_string(json, "function", check->name);
    json_line(json, "line", document_item(report->document, check->function)->line);
    json_bool(json, "assumesFinite", check->assumes_finite);
    json_bool(json, "complete", !check->is_cut_short);
    json_end_object(json);
  }
  json_end_array(json);
}

void irlens_write_check(Document *document, IrlensSink sink, uint32_t first_line, uint32_t last_line) {
  Arena arena = {0};
  Checks checks = document_checks(document, MAX(first_line, 1) - 1, MAX(last_line, 1) - 1, &arena);
  Report report = {.json = json_open(sink.write, sink.user), .document = document, .arena = &arena};
  json_begin_object(report.json, NULL);
  write_findings(&report, &checks);
  json_end_object(report.json);
  json_close(report.json);
  arena_free(&arena);
}
