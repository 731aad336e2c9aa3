// A function's arguments, blocks and edges, for drawing it.
#include "report/json.h"

#include "ir/print.h"
#include "analysis/findings/wording.h"

// A switch's operands are the tested value and then its cases; its successors start with the default.
static Str describe_case(Arena *arena, const IrFunction *ir, BlockId id, uint32_t successor) {
  const IrValue *terminator = ir_terminator(ir, id);
  if (successor >= terminator->operand_count)
    return (Str){0};
  return successor ? ir_describe_value(arena, ir_operand(ir, terminator, successor)) : STR("default");
}

static void write_offer(Json *json, Str name, const IrType *type, bool is_memory) {
  json_begin_object(json, NULL);
  json_string(json, "name", name);
  json_bool(json, "integer", type_is_int(type));
  json_bool(json, "memory", is_memory);
  json_end_object(json);
}

static void write_offers(const Report *report, const Findings *findings) {
  json_begin_array(report->json, "places");
  for (ValueId id = 0; id < findings->ir->instruction_end; id++) {
    const IrValue *value = ir_value(findings->ir, id);
    const IrType *elements = id < findings->ir->argument_count ? elements_behind(findings, id) : NULL;
    if (elements)
      write_offer(report->json, str_format(report->arena, "%s[*]", value->name), elements, true);
    else if (is_read_from_outside(findings, id))
      write_offer(report->json, str_from(value->name), value->type, false);
  }
  json_end_array(report->json);
}

static void write_block(const Report *report, const Findings *findings, BlockId id) {
  Json *json = report->json;
  const IrFunction *ir = findings->ir;
  const IrBlock *block = ir_block(ir, id);
  json_begin_object(json, NULL);
  json_string(json, "name", str_from(block->name));
  json_line(json, "line", findings->item.line + block->line);
  json_line(json, "endLine", findings->item.line + ir_terminator(ir, id)->line);
  json_bool(json, "reached", findings->facts->is_reached[id]);
  json_integer(json, "loopDepth", block->loop == NONE ? 0 : ir->loops.data[block->loop].depth);
  json_begin_array(json, "successors");
  EACH(target, &block->successors) {
    json_begin_object(json, NULL);
    json_integer(json, "block", *target);
    if (ir_terminator(ir, id)->op == OP_BRANCH && ir_terminator(ir, id)->operand_count &&
        target < block->successors.data + 2)
      json_bool(json, "when", target == block->successors.data);
    if (ir_terminator(ir, id)->op == OP_SWITCH)
      json_if_any(json, "case",
                  describe_case(report->arena, ir, id, (uint32_t)(target - block->successors.data)));
    if (block->position != NONE && ir_dominates(ir, *target, id))
      json_bool(json, "back", true);
    json_end_object(json);
  }
  json_end_array(json);
  json_begin_array(json, "recurrences");
  for (uint32_t i = 0; ir_loop_headed_by(ir, id) && i < findings->recurrences.entries.count; i++) {
    const Recurrence *recurrence = &findings->recurrences.entries.data[i];
    const char *name = ir_value(ir, recurrence->phi)->name;
    if (recurrence->loop == block->loop)
      json_string(json, NULL,
                  str_format(report->arena, "%s: %.*s", name ? name : "",
                             STR_ARG(describe_recurrence(report->arena, recurrence, " · "))));
  }
  json_end_array(json);
  json_end_object(json);
}

const char *irlens_write_outline(Document *document, IrlensSink sink, const IrlensSubject *subject) {
  Arena arena = {0};
  Findings findings;
  const char *problem = document_subject(document, subject, &arena, &findings);
  if (problem)
    return problem;
  Report report = {.json = json_open(sink.write, sink.user), .document = document, .arena = &arena};
  json_begin_object(report.json, NULL);
  json_string(report.json, "name", findings.item.name);
  json_line(report.json, "line", findings.item.line);
  json_line(report.json, "endLine", last_line_of(&findings.item));
  json_begin_array(report.json, "arguments");
  for (ValueId id = 0; id < findings.ir->argument_count; id++) {
    json_begin_object(report.json, NULL);
    json_string(report.json, "name", str_from(ir_value(findings.ir, id)->name));
    json_string(report.json, "type", ir_value(findings.ir, id)->type->text);
    json_bool(report.json, "number", type_is_number(ir_value(findings.ir, id)->type));
    json_bool(report.json, "integer", type_is_int(ir_value(findings.ir, id)->type));
    json_end_object(report.json);
  }
  json_end_array(report.json);
  write_offers(&report, &findings);
  json_begin_array(report.json, "blocks");
  for (BlockId id = 0; id < findings.ir->blocks.count; id++)
    write_block(&report, &findings, id);
  json_end_array(report.json);
  json_end_object(report.json);
  json_close(report.json);
  arena_free(&arena);
  return NULL;
}
