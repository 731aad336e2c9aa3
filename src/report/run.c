// Concrete runs: inputs as people type and read them, and the value on each line.
#include "report/explanation.h"

#include "ir/print.h"

#include <stdlib.h>

enum { MAX_TRACED_VALUES = 2000 };

static uint64_t signalling_nan(const FpFormat *format) {
  return format_encode(format, INFINITY) | UINT64_C(1) << (format->precision - 3);
}

static Str describe_lane(Arena *arena, const IrType *type, uint64_t bits, bool is_loose_nan) {
  if (type->kind == TYPE_POINTER)
    return STR("a pointer");
  if (type_is_int(type) && type->bits == 1)
    return bits ? STR("true") : STR("false");
  if (type_is_fp(type) && (class_of_bits(type, bits) & FC_NAN) && !is_loose_nan &&
      bits != bits_of_number(type, NAN))
    return bits == signalling_nan(format_of(type)) ? STR("snan")
                                                   : str_format(arena, "0x%llX", (unsigned long long)bits);
  return ir_describe_value(arena, &(IrValue){.type = type, .bits = bits, .op = OP_CONSTANT});
}

Str describe_datum(Arena *arena, const IrType *type, const Datum *datum) {
  Text text = {.arena = arena};
  for (uint32_t i = 0; i < datum_lanes(type); i++) {
    const IrType *lane_type = part_type(type, i);
    text_join(&text, ", ",
              datum->open >> i & 1 || !datum_can_hold(lane_type)
                  ? STR("?")
                  : describe_lane(arena, lane_type, datum->bits[i], datum->loose_nan >> i & 1));
  }
  return str_format(arena,
                    type->lanes                    ? "<%.*s>"
                    : type->kind == TYPE_AGGREGATE ? "{%.*s}"
                                                   : "%.*s",
                    STR_ARG(text_str(&text)));
}

static int64_t offset_of(const InputSlot *slot) {
  return (int64_t)(slot->address & bit_mask(REGION_SHIFT)) - REGION_START;
}

// An argument, a lane of one, or a place in the memory that a pointer leads to.
static Str slot_name(Arena *arena, const IrFunction *function, const Trace *trace, uint32_t index) {
  Str name = STR("");
  for (; trace->slots[index].address; index = (uint32_t)(trace->slots[index].address >> REGION_SHIFT) - 1)
    name = str_format(arena, "[%+lld]%.*s", (long long)offset_of(&trace->slots[index]), STR_ARG(name));
  const IrValue *argument = ir_value(function, trace->slots[index].source);
  uint32_t lane = 0;
  while (lane < index && trace->slots[index - lane - 1].source == trace->slots[index].source)
    lane++;
  return argument->type->lanes ? str_format(arena, "%s<%u>%.*s", argument->name, lane, STR_ARG(name))
                               : str_format(arena, "%s%.*s", argument->name, STR_ARG(name));
}

static Str slot_value(Arena *arena, const Trace *trace, uint32_t index) {
  const IrType *type = trace->slots[index].type;
  return describe_lane(arena, type, trace->inputs.bits[index] & bit_mask(type->bits), false);
}

Str describe_inputs(Arena *arena, const IrFunction *function, const Trace *trace) {
  Text text = {.arena = arena};
  for (uint32_t i = 0; i < trace->slot_count; i++)
    if (trace->slots[i].type->kind != TYPE_POINTER)
      text_join(&text, ", ",
                str_format(arena, "%.*s = %.*s", STR_ARG(slot_name(arena, function, trace, i)),
                           STR_ARG(slot_value(arena, trace, i))));
  return text_str(&text);
}

void write_trace(const Report *report, const Findings *findings, const Trace *trace) {
  static const char *const ends[] = {"returned", "stopped", "undefined"};
  Json *json = report->json;
  json_begin_array(json, "inputs");
  for (uint32_t i = 0; i < trace->slot_count; i++) {
    if (trace->slots[i].type->kind == TYPE_POINTER)
      continue;
    json_begin_object(json, NULL);
    json_string(json, "name", slot_name(report->arena, findings->ir, trace, i));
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
    json_string(json, "value", describe_datum(report->arena, type, &trace->values[id]));
    json_integer(json, "times", trace->times[id]);
    json_end_object(json);
  }
  json_end_array(json);
  json_string(json, "end", str_from(ends[trace->end]));
  json_line(json, "endLine", line_of(findings, MIN(trace->last, findings->ir->instruction_end - 1)));
}

// After "0x" come the bits themselves.
static bool parse_lane(const char *text, const IrType *type, uint64_t *bits) {
  char *end = NULL;
  Str word = str_from(text);
  if (str_starts(word, "0x") && !str_find(word, "p"))
    *bits = strtoull(text, &end, 16);
  else if (type_is_fp(type))
    *bits = str_is(word, "snan") ? signalling_nan(format_of(type)) : bits_of_number(type, strtod(text, &end));
  else
    *bits = str_among(word, "true false") ? str_is(word, "true")
            : *text == '-'                ? (uint64_t)strtoll(text, &end, 10)
                                          : strtoull(text, &end, 10);
  return !end || (!*end && end != text);
}

// The type of a later input is known only once the earlier ones have steered the run to it.
static const char *run_with_typed_inputs(const WitnessQuestion *question, Str text, Arena *arena,
                                         Trace *trace) {
  Inputs inputs = {0};
  Arena scratch = {0};
  const char *problem = NULL;
  for (uint32_t slot = 0; !problem && str_trim(text).length; slot++) {
    arena_reset(&scratch);
    *trace = trace_run(question, &inputs, 0, &scratch);
    if (slot >= trace->slot_count)
      break;
    if (trace->slots[slot].type->kind == TYPE_POINTER)
      continue;
    Str item = str_split(&text, ',');
    if (str_find(item, "="))
      str_split(&item, '=');
    if (!parse_lane(str_copy(&scratch, str_trim(item)).data, trace->slots[slot].type, &inputs.bits[slot]))
      problem = "the inputs are numbers separated by commas; inf, nan, snan, true, false and 0x for raw bits "
                "work too";
  }
  arena_free(&scratch);
  *trace = trace_run(question, &inputs, 0, arena);
  return problem;
}

const char *irlens_write_run(Document *document, IrlensSink sink, const IrlensSubject *subject,
                             const char *inputs) {
  Arena arena = {0};
  Findings findings;
  const char *problem = gather_subject(document, subject, &arena, &findings);
  if (problem)
    return problem;
  WitnessQuestion question = question_about(document, findings.facts, NONE, NONE);
  Trace trace;
  problem = findings.ir->has_gaps ? "lines of this function are missing, so it cannot be run"
                                  : run_with_typed_inputs(&question, str_from(inputs), &arena, &trace);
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
