// A concrete run: its inputs, and the value on each line.
#include "report/json.h"

#include "analysis/findings/notes.h"
#include "run/inputs.h"

enum { MAX_TRACED_VALUES = 2000 };

void write_unknown_calls(Json *json, const Trace *trace) {
  if (!trace->unknown_calls.count)
    return;
  json_begin_array(json, "unknownCalls");
  EACH(name, &trace->unknown_calls)
    json_string(json, NULL, *name);
  json_end_array(json);
}

void write_trace(const Report *report, const Findings *findings, const Trace *trace) {
  static const char *const ends[] = {"returned", "stopped", "undefined"};
  Json *json = report->json;
  Naming naming = naming_for(findings);
  json_begin_array(json, "inputs");
  for (uint32_t i = 0; i < trace->slot_count; i++) {
    if (trace->slots[i].type->kind == TYPE_POINTER)
      continue;
    json_begin_object(json, NULL);
    json_string(json, "name", slot_name(&naming, trace->slots, i));
    json_if_any(json, "sourceName", source_name(&naming, trace->slots, i));
    json_string(json, "type", trace->slots[i].type->text);
    json_string(json, "value", slot_value(report->arena, trace, i));
    json_string(
        json, "bits",
        str_format(report->arena, "0x%llx",
                   (unsigned long long)(trace->inputs.bits[i] & bit_mask(trace->slots[i].type->bits))));
    json_end_object(json);
  }
  json_end_array(json);
  json_begin_array(json, "values");
  for (ValueId id = findings->ir->argument_count, count = 0;
       id < findings->ir->instruction_end && count < MAX_TRACED_VALUES; id++) {
    const IrValue *value = ir_value(findings->ir, id);
    const IrType *type = fact_type(findings->ir, value);
    if (!trace->times[id] || !datum_can_hold(type) || type->kind == TYPE_POINTER ||
        (!value->name && value->op != OP_RET) || (value->flags & FLAG_SYNTHETIC))
      continue;
    count++;
    json_begin_object(json, NULL);
    json_line(json, "line", line_of(findings, id));
    json_string(json, "name", str_from(value->name ? value->name : "ret"));
    Str shown = describe_datum(report->arena, type, &trace->values[id]);
    bool is_poison = !(~(uint64_t)trace->values[id].poison & bit_mask(datum_lanes(type)));
    json_string(json, "value", shown);
    json_integer(json, "times", trace->times[id]);
    json_string(json, "label",
                describe_traced(report->arena, is_poison ? STR("poison") : shown, trace->times[id]));
    json_end_object(json);
  }
  json_end_array(json);
  write_unknown_calls(json, trace);
  if (trace->is_ruled_out)
    json_bool(json, "ruledOut", true);
  json_string(json, "end", str_from(ends[trace->end]));
  json_line(json, "endLine", line_of(findings, MIN(trace->last, findings->ir->instruction_end - 1)));
}

const char *irlens_write_run(Document *document, IrlensSink sink, const IrlensSubject *subject,
                             const char *inputs) {
  Arena arena = {0};
  Findings findings;
  const char *problem = document_subject(document, subject, &arena, &findings);
  if (problem)
    return problem;
  WitnessQuestion question = question_about(&findings, NONE, NONE);
  Trace trace = {0};
  Naming naming = naming_for(&findings);
  Str wrong = ir_has_gaps(findings.ir) ? STR("lines of this function are missing, so it cannot be run")
                                       : run_with_typed_inputs(&question, &naming, str_from(inputs), &trace);
  problem = wrong.length ? document_keep_message(document, wrong) : NULL;
  if (!problem) {
    Report report = {.json = json_open(sink.write, sink.user), .document = document, .arena = &arena};
    json_begin_object(report.json, NULL);
    write_trace(&report, &findings, &trace);
    json_end_object(report.json);
    json_close(report.json);
  }
  arena_free(&arena);
  return problem;
}
