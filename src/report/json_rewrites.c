// The verdicts of rewrites as JSON.
#include "report/rewrites.h"

#include "ir/print.h"

enum { MAX_TRACED_VALUES = 2000 };

static void write_run(const Report *report, const Rewrite *rewrite, uint32_t side) {
  Json *json = report->json;
  const IrFunction *function = rewrite->functions[side];
  const Trace *trace = &rewrite->refinement.difference->runs[side].trace;
  json_begin_object(json, side == SOURCE ? "before" : "after");
  json_if_any(json, "result", rewrite->results[side]);
  if (rewrite->parting[side] != NONE)
    json_line(json, "partingLine", line_in_version(rewrite, side, rewrite->parting[side]));
  json_begin_array(json, "values");
  for (ValueId id = function->argument_count, count = 0;
       id < function->instruction_end && count < MAX_TRACED_VALUES; id++) {
    const IrValue *value = ir_value(function, id);
    const IrType *type = fact_type(function, value);
    if (!trace->times[id] || !datum_can_hold(type) || type->kind == TYPE_POINTER ||
        (!value->name && value->op != OP_RET) || (value->flags & FLAG_SYNTHETIC))
      continue;
    count++;
    json_begin_object(json, NULL);
    json_line(json, "line", line_in_version(rewrite, side, id));
    json_string(json, "name", str_from(value->name ? value->name : "ret"));
    json_string(json, "value", describe_exactly(report->arena, type, &trace->values[id]));
    json_integer(json, "times", trace->times[id]);
    json_end_object(json);
  }
  json_end_array(json);
  json_end_object(json);
}

static void write_difference(const Report *report, const Rewrite *rewrite) {
  Json *json = report->json;
  const Difference *difference = rewrite->refinement.difference;
  json_begin_object(json, "example");
  json_string(json, "inputs", difference->inputs);
  json_if_any(json, "place", difference->place);
  if (rewrite->ulps)
    json_string(json, "ulps", str_format(report->arena, "%llu", (unsigned long long)rewrite->ulps));
  for (uint32_t side = 0; side < 2; side++)
    write_run(report, rewrite, side);
  json_end_object(json);
}

static void write_mends(const Report *report, const Rewrite *rewrite) {
  Json *json = report->json;
  json_begin_array(json, "mends");
  EACH(mend, &rewrite->mends) {
    Report of_side = *report;
    of_side.document = document_of_version(rewrite->versions[mend->side]);
    Edits edits = place_mend(rewrite, mend);
    json_begin_object(json, NULL);
    json_string(json, "text", mend->text);
    json_string(json, "side", mend->side == SOURCE ? STR("before") : STR("after"));
    write_edits(&of_side, &edits);
    json_begin_array(json, "assumptions");
    EACH(assumption, &mend->assumptions)
      json_string(json, NULL, *assumption);
    json_end_array(json);
    json_end_object(json);
  }
  json_end_array(json);
}

static void write_flag_changes(const Report *report, const Rewrite *rewrite) {
  Json *json = report->json;
  FlagChanges changes = find_flag_changes(rewrite);
  json_begin_array(json, "flags");
  EACH(change, &changes) {
    json_begin_object(json, NULL);
    json_string(json, "name", str_from(ir_value(rewrite->functions[TARGET], change->value)->name));
    json_if_any(json, "added", ir_describe_all_flags(report->arena, change->added));
    json_if_any(json, "dropped", ir_describe_all_flags(report->arena, change->dropped));
    json_end_object(json);
  }
  json_end_array(json);
}

static void write_fields(const Report *report, const Rewrite *rewrite) {
  static const char *const methods[] = {"terms", "exhaustion", "solver"}, *const causes[] = {
                                                                              "value", "poison", "memory",
                                                                              "undefined"};
  Json *json = report->json;
  const Refinement *refinement = &rewrite->refinement;
  json_string(json, "before", rewrite->items[SOURCE].name);
  json_line(json, "beforeLine", line_in_version(rewrite, SOURCE, NONE));
  json_string(json, "after", rewrite->items[TARGET].name);
  json_line(json, "afterLine", line_in_version(rewrite, TARGET, NONE));
  json_if_any(json, "pass", rewrite->pass);
  json_if_any(json, "blame", rewrite->blame);
  json_string(json, "verdict", str_from(refinement_name(refinement->verdict)));
  if (refinement->verdict == REFINEMENT_CORRECT)
    json_string(json, "proof", str_from(methods[refinement->method]));
  if (refinement->verdict == REFINEMENT_WRONG)
    json_string(json, "cause", str_from(causes[refinement->difference->kind]));
  json_string(json, "summary", rewrite->summary);
  json_string(json, "message", rewrite->message);
  if (refinement->is_past_budget)
    json_bool(json, "pastBudget", true);
  if (refinement->difference)
    write_difference(report, rewrite);
  write_mends(report, rewrite);
  write_flag_changes(report, rewrite);
}

void write_rewrites(const Report *report) {
  Arena lasting = {0};
  VersionPairs pairs = document_versions(report->document, &lasting);
  json_begin_array(report->json, "rewrites");
  EACH(pair, &pairs) {
    arena_reset(report->arena);
    Rewrite rewrite = document_rewrite(report->document, *pair, report->arena);
    json_begin_object(report->json, NULL);
    write_fields(report, &rewrite);
    json_end_object(report->json);
  }
  json_end_array(report->json);
  arena_free(&lasting);
}

const char *irlens_write_verdict(Document *document, IrlensSink sink, uint32_t number, const char *base_url) {
  Arena arena = {0};
  VersionPairs pairs = document_versions(document, &arena);
  bool is_there = number - 1 < pairs.count;
  if (is_there) {
    Rewrite rewrite = document_rewrite(document, pairs.data[number - 1], &arena);
    Report report = {.json = json_open(sink.write, sink.user), .document = document, .arena = &arena};
    json_begin_object(report.json, NULL);
    write_fields(&report, &rewrite);
    if (!document_is_hasty(document))
      json_string(report.json, "markdown", markdown_of_rewrite(document, &rewrite, base_url));
    json_end_object(report.json);
    json_close(report.json);
  }
  arena_free(&arena);
  return is_there ? NULL : "there is no such rewrite";
}
