#include "report/json.h"

#include "ir/print.h"
#include "analysis/findings/wording.h"

#include <stdlib.h>

static void write_mention(const Report *report, const Findings *findings, const char *key, ValueId id) {
  if (id == NONE)
    return;
  const IrValue *value = ir_value(findings->ir, id);
  json_begin_object(report->json, key);
  if (value->name)
    json_string(report->json, "name", str_from(value->name));
  json_line(report->json, "line", line_of(findings, id));
  json_end_object(report->json);
}

static void write_fix(const Report *report, const Findings *findings, const FlagFix *fix) {
  Edits edits = edits_of_fix(findings, fix);
  Edits placed = {0};
  json_begin_object(report->json, "fix");
  json_string(report->json, "flags", fix->flags);
  json_string(report->json, "effect", fix->effect);
  place_edits(report->document, findings, &edits, &placed);
  write_edits(report, &placed);
  json_end_object(report->json);
}

// Without LLVM's own answer, this is what its rules predict.
static void write_llvms_view(Json *json, const Recurrence *recurrence, const PeerAnswer *answer) {
  bool agrees = llvm_agrees(recurrence, answer);
  json_bool(json, "llvm", agrees);
  if (!agrees)
    json_if_any(json, "llvmObstacle", recurrence->naming.reason);
  if (!answer || !answer->category)
    return;
  json_begin_object(json, "llvmAnswer");
  json_string(json, "category", str_from(answer->category));
  if (answer->kind)
    json_string(json, "kind", str_from(answer->kind));
  json_bool(json, "ordered", answer->is_ordered);
  json_end_object(json);
}

static void write_recurrence(const Report *report, const Findings *findings, const Recurrence *recurrence) {
  Json *json = report->json;
  const IrValue *phi = ir_value(findings->ir, recurrence->phi);
  json_begin_object(json, NULL);
  json_string(json, "name", ir_describe_value(report->arena, phi));
  json_line(json, "line", line_of_recurrence(findings, recurrence));
  if (phi->flags & FLAG_SYNTHETIC)
    json_line(json, "slotLine", line_of(findings, recurrence->phi));
  json_line(json, "loop", findings->item.line + ir_block(findings->ir, phi->block)->line);
  json_string(json, "category", str_from(category_name(recurrence->category)));
  if (recurrence->kind)
    json_string(json, "kind", str_from(recurrence->kind));
  if (recurrence->category == CATEGORY_REDUCTION || recurrence->ordered_by != NONE)
    json_bool(json, "ordered", recurrence->ordered_by != NONE);
  if (report->is_view)
    json_string(json, "label", describe_recurrence(report->arena, recurrence, " · "));
  json_if_any(json, "start", recurrence->start);
  json_if_any(json, "step", recurrence->step);
  json_if_any(json, "identity", recurrence->identity);
  json_if_any(json, "closedForm", recurrence->closed_form);
  json_if_any(json, "update", recurrence->update);
  json_if_any(json, "flags", ir_describe_flags(report->arena, recurrence->common_flags));
  if (recurrence->narrowed_bits)
    json_string(json, "narrowedType", str_format(report->arena, "i%u", recurrence->narrowed_bits));
  json_begin_array(json, "chain");
  EACH(id, &recurrence->chain) {
    if (!(ir_value(findings->ir, *id)->flags & FLAG_SYNTHETIC))
      json_line(json, NULL, line_of(findings, *id));
  }
  json_end_array(json);
  write_mention(report, findings, "exit", recurrence->exit);
  write_mention(report, findings, "store", recurrence->store);
  write_mention(report, findings, "orderedBy", recurrence->ordered_by);
  write_llvms_view(json, recurrence, peer_answer(findings, recurrence->phi));
  json_if_any(json, "cause", recurrence->cause);
  write_mention(report, findings, "blamed", recurrence->blamed);
  if (recurrence->idiom)
    json_string(json, "idiom", str_from(idiom_name(recurrence->idiom)));
  write_mention(report, findings, "partner", recurrence->partner);
  if (obstacle_to_vectorising(recurrence)->remedy >= REMEDY_FLAGS &&
      findings->recurrences.loops[recurrence->loop].verdict.kind == VERDICT_BLOCKED)
    json_string(json, "blocksVectorising", obstacle_to_vectorising(recurrence)->reason);
  if (recurrence->fix)
    write_fix(report, findings, recurrence->fix);
  json_end_object(json);
}

static int compare_indices(const void *left, const void *right) {
  uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
  return (a > b) - (a < b);
}

// The stretches of lines that the loop's blocks take; they need not be written together.
static void write_extent(const Report *report, const Findings *findings, const IrLoop *loop) {
  const IrFunction *ir = findings->ir;
  uint32_t count = loop->last_position - loop->first_position + 1;
  BlockId *blocks = arena_copy(report->arena, ir->order.data + loop->first_position, count * sizeof *blocks);
  qsort(blocks, count, sizeof *blocks, compare_indices);
  json_begin_array(report->json, "extent");
  for (uint32_t first = 0, last = 0; first < count; first = ++last) {
    while (last + 1 < count && blocks[last + 1] == blocks[last] + 1)
      last++;
    json_begin_array(report->json, NULL);
    json_line(report->json, NULL, findings->item.line + ir_block(ir, blocks[first])->line);
    json_line(report->json, NULL, findings->item.line + ir_terminator(ir, blocks[last])->line);
    json_end_array(report->json);
  }
  json_end_array(report->json);
}

static uint32_t line_of_loop(const Findings *findings, uint32_t index) {
  return findings->item.line + ir_block(findings->ir, findings->ir->loops.data[index].header)->line;
}

static void write_trip_count(Json *json, const TripCount *trips) {
  if (trips->premise.length) {
    json_begin_object(json, "conditionalTripCount");
    json_string(json, "count", trips->count);
    json_string(json, "condition", trips->premise);
    json_end_object(json);
  } else {
    json_if_any(json, trips->is_exact ? "tripCount" : "maxTripCount", trips->count);
  }
  if (trips->count.length && trips->is_signed)
    json_bool(json, "signed", true);
}

static void write_part(Json *json, const Findings *findings, const LoopPart *part) {
  json_begin_object(json, "part");
  json_string(json, "role", str_from(role_name(part->role)));
  json_line(json, "mainLine", line_of_loop(findings, part->main));
  if (part->lanes)
    json_integer(json, "lanes", part->lanes);
  if (part->is_scalable)
    json_bool(json, "scalable", true);
  if (part->copies)
    json_integer(json, "copies", part->copies);
  json_end_object(json);
}

static void write_verdict(const Report *report, const Findings *findings, const LoopVerdict *verdict) {
  Json *json = report->json;
  json_begin_object(json, "vectorising");
  json_string(json, "verdict", str_from(verdict_name(verdict->kind)));
  json_string(json, "summary", verdict->summary);
  json_string(json, "reason", verdict->reason);
  json_begin_array(json, "blockers");
  EACH(index, &verdict->blockers)
    write_mention(report, findings, NULL, findings->recurrences.entries.data[*index].phi);
  json_end_array(json);
  if (verdict->fix.flags.length)
    write_fix(report, findings, &verdict->fix);
  json_end_object(json);
}

static void write_loop(const Report *report, const Findings *findings, uint32_t index) {
  Json *json = report->json;
  const IrLoop *loop = &findings->ir->loops.data[index];
  const LoopSummary *summary = &findings->recurrences.loops[index];
  json_begin_object(json, NULL);
  json_string(json, "header", str_from(ir_block(findings->ir, loop->header)->name));
  json_line(json, "line", line_of_loop(findings, index));
  json_integer(json, "depth", loop->depth);
  if (report->is_view)
    write_extent(report, findings, loop);
  write_trip_count(json, &summary->trips);
  if (summary->part.role != ROLE_WHOLE)
    write_part(json, findings, &summary->part);
  write_verdict(report, findings, &summary->verdict);
  json_end_object(json);
}

static bool is_in_report(const Report *report, const Findings *findings, const IrLoop *loop) {
  for (uint32_t position = loop->first_position; position <= loop->last_position; position++) {
    BlockId block = findings->ir->order.data[position];
    if (findings->item.line + ir_block(findings->ir, block)->line <= report->last_line &&
        findings->item.line + ir_terminator(findings->ir, block)->line >= report->first_line)
      return true;
  }
  return false;
}

void write_recurrences(const Report *report, const Findings *findings) {
  uint32_t loop_count = findings->ir ? findings->ir->loops.count : 0;
  bool *is_shown = NEW(report->arena, bool, loop_count);
  for (uint32_t i = 0; i < loop_count; i++)
    is_shown[i] = is_in_report(report, findings, &findings->ir->loops.data[i]);
  json_begin_array(report->json, "recurrences");
  EACH(recurrence, &findings->recurrences.entries) {
    if (is_shown[recurrence->loop])
      write_recurrence(report, findings, recurrence);
  }
  json_end_array(report->json);
  json_begin_array(report->json, "loops");
  for (uint32_t i = loop_count; i-- > 0;)
    if (is_shown[i])
      write_loop(report, findings, i);
  json_end_array(report->json);
}
