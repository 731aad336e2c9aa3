#include "report/json.h"

#include "ir/print.h"
#include "analysis/findings/wording.h"

void write_classes(Json *json, const char *key, unsigned classes) {
  json_begin_array(json, key);
  for (int i = 0; i < FC_CLASS_COUNT; i++)
    if (classes >> i & 1)
      json_string(json, NULL, str_from(fp_class_names[i]));
  json_end_array(json);
}

void write_number(Json *json, const char *key, double number) {
  char digits[SHORTEST_DOUBLE_SIZE];
  json_string(json, key,
              isnan(number) ? STR("nan") : (Str){digits, (uint32_t)format_shortest(number, digits)});
}

static void write_numbers(Json *json, const char *key, const double *numbers, uint32_t count) {
  json_begin_array(json, key);
  for (uint32_t i = 0; i < count; i++)
    write_number(json, NULL, numbers[i]);
  json_end_array(json);
}

static void write_fp_facts(const Report *report, const Row *row) {
  Json *json = report->json;
  double bounds[2];
  write_classes(json, "classes", row->fact->fp.classes);
  if (fp_hull(&row->fact->fp, row->type, bounds) && (bounds[0] != -INFINITY || bounds[1] != INFINITY))
    write_numbers(json, "range", bounds, 2);
  if (row->makes) {
    json_begin_array(json, "makes");
    if (row->makes & MAKES_NAN)
      json_string(json, NULL, STR("nan"));
    if (row->makes & MAKES_INFINITY)
      json_string(json, NULL, STR("inf"));
    json_end_array(json);
  }
  if (!report->is_view)
    return;
  json_string(json, "label", describe_fact(report->arena, row->facts, row->id));
  json_if_any(json, "rangeLabel", describe_range(report->arena, &row->fact->fp, row->type));
  if (row->fact->taint & MAY_BE_UNDEF)
    json_bool(json, "undef", true);
  json_if_any(
      json, "licenses",
      ir_describe_flags(report->arena, row->value->flags & (FLAG_REASSOC | FLAG_ARCP | FLAG_CONTRACT)));
}

static void write_libcall(const Report *report, const Findings *findings, const Libcall *libcall) {
  Json *json = report->json;
  json_begin_object(json, "libcall");
  json_string(json, "action", str_from(action_name(libcall->action)));
  json_string(json, "function", libcall->demangled);
  if (libcall->values)
    write_numbers(json, "values", libcall->values, libcall->value_count);
  if (libcall->cosines)
    write_numbers(json, "cosines", libcall->cosines, libcall->value_count);
  json_if_any(json, "replacement", libcall->replacement);
  json_if_any(json, "cost", libcall->cost);
  json_if_any(json, "llvm", libcall->llvm_differs);
  json_if_any(json, "hint", libcall->hint);
  if (report->is_view) {
    json_string(json, "label", describe_libcall(report->arena, libcall));
    Edits edits = {0};
    place_edits(report->document, findings, &libcall->edits, &edits);
    EACH(declaration, &libcall->declarations)
      place_declaration(report->document, findings, declaration->text, &edits);
    if (edits.count)
      write_edits(report, &edits);
  }
  json_end_object(json);
}

static void write_flags_set(Json *json, const Row *row, bool inherited) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < row->cause_count; i++) {
    const Cause *cause = &row->causes[i];
    if (cause->is_inherited != inherited ||
        (i && cause[-1].flag == cause->flag && cause[-1].is_inherited == inherited))
      continue;
    if (!count++)
      json_begin_array(json, inherited ? "inherits" : "sets");
    json_string(json, NULL, str_from(shader_flags[cause->flag].name));
  }
  if (count)
    json_end_array(json);
}

static void write_row(const Report *report, const Findings *findings, const Row *row) {
  Json *json = report->json;
  const IrValue *value = row->value;
  json_begin_object(json, NULL);
  if (value->name)
    json_string(json, "name", str_from(value->name));
  json_line(json, "line", line_of(findings, row->id));
  if (value->op == OP_ARGUMENT || value->op == OP_RET)
    json_string(json, "role", value->op == OP_RET ? STR("return") : STR("argument"));
  if (report->is_view)
    json_string(json, "type", row->type->text);
  if (type_is_fp(row->type))
    write_fp_facts(report, row);
  const PeerAnswer *answer = peer_answer(findings, row->id);
  if (answer && answer->has_classes)
    write_classes(json, "llvmClasses", answer->classes);
  if (row->split) {
    json_begin_array(json, "parts");
    for (uint32_t i = 0; i < part_count(row->type); i++)
      write_classes(json, NULL, classes_of_part(row->split, i));
    json_end_array(json);
  }
  json_if_any(json, "finding", row->finding);
  if (row->free_flags)
    json_string(json, "freeFlags", ir_describe_flags(report->arena, row->free_flags));
  if (value->flags & FLAG_DX_OP)
    json_if_any(json, "operation", dx_operation_name(value->index));
  json_if_any(json, "hlsl", row->hlsl);
  write_flags_set(json, row, false);
  write_flags_set(json, row, true);
  if (row->libcall)
    write_libcall(report, findings, row->libcall);
  json_end_object(json);
}

void write_values(const Report *report, Findings *findings) {
  json_begin_array(report->json, "values");
  for (ValueId id = 0; findings->ir && id < findings->ir->instruction_end; id++) {
    Row row;
    uint32_t line = line_of(findings, id);
    if (line >= report->first_line && line <= report->last_line && row_for(findings, id, &row))
      write_row(report, findings, &row);
  }
  json_end_array(report->json);
}
