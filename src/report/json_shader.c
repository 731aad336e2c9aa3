#include "report/json.h"

#include <stdlib.h>

static void write_hex(const Report *report, const char *key, uint64_t mask) {
  json_string(report->json, key, str_format(report->arena, "0x%llx", (unsigned long long)mask));
}

static void write_names(const Report *report, const char *key, uint64_t mask) {
  json_begin_array(report->json, key);
  for (unsigned bit = 0; bit < 64; bit++)
    if (mask >> bit & 1)
      json_string(report->json, NULL, shader_flag_names(report->arena, UINT64_C(1) << bit));
  json_end_array(report->json);
}

void write_mask(const Report *report, uint64_t mask) {
  write_hex(report, "mask", mask);
  write_hex(report, "features", shader_feature_bits(mask));
  write_names(report, "names", mask);
}

static void write_difference(const Report *report, uint64_t declared, uint64_t actual) {
  write_hex(report, "declared", declared);
  write_names(report, "undeclared", actual & ~declared);
  write_names(report, "uncaused", declared & ~actual);
}

static void write_causes(const Report *report, const Causes *causes, ShaderFlag flag) {
  EACH(cause, causes) {
    if (cause->flag != flag)
      continue;
    json_begin_object(report->json, NULL);
    json_line(report->json, "line", cause->line);
    json_string(report->json, "reason", cause->reason);
    if (cause->value == NONE)
      json_bool(report->json, "record", true);
    json_end_object(report->json);
  }
}

static void write_flag(const Report *report, const Shader *shader, ShaderFlag flag) {
  Json *json = report->json;
  json_begin_object(json, NULL);
  json_string(json, "name", str_from(shader_flags[flag].name));
  json_integer(json, "bit", flag);
  json_string(json, "meaning", str_from(shader_flags[flag].meaning));
  json_string(json, "shaderModel", str_from(shader_flags[flag].lowest_model));
  if (shader->copied & flag_bit(flag))
    json_bool(json, "copied", true);
  json_begin_array(json, "causes");
  for (uint32_t i = 0; i < document_function_count(report->document); i++)
    write_causes(report, &shader->functions[i].causes, flag);
  write_causes(report, &shader->causes, flag);
  json_end_array(json);
  json_end_object(json);
}

static void write_resources(Json *json, const Shader *shader) {
  json_begin_array(json, "resources");
  EACH(resource, &shader->bindings) {
    json_begin_object(json, NULL);
    json_line(json, "line", resource->line);
    json_string(json, "declaration", resource->declaration);
    json_if_any(json, "register", resource->slot);
    json_if_any(json, "type", resource->type);
    json_if_any(json, "name", resource->name);
    json_end_object(json);
  }
  json_end_array(json);
}

void write_shader(const Report *report, const Shader *shader) {
  Json *json = report->json;
  json_begin_object(json, "shaderFlags");
  write_mask(report, shader->mask);
  json_string(json, "rules", shader->is_lowered ? STR("dxc") : STR("llvm"));
  json_string(json, "validator",
              str_format(report->arena, "%u.%u", shader->validator / 100, shader->validator % 100));
  if (shader->has_declared)
    write_difference(report, shader->declared, shader->mask);
  uint64_t anywhere = shader->mask | shader->declared;
  for (uint32_t i = 0; i < document_function_count(report->document); i++)
    anywhere |= shader->functions[i].mask;
  json_begin_array(json, "flags");
  for (ShaderFlag flag = 0; flag < SF_COUNT; flag++)
    if (anywhere & flag_bit(flag))
      write_flag(report, shader, flag);
  json_end_array(json);
  write_resources(json, shader);
  write_notes(report, NULL);
  json_end_object(json);
}

// Reads the number after a word and its "=" or ":", or the whole text if `word` is empty.
static bool read_mask(Str text, const char *word, uint64_t *mask) {
  const char *at = *word ? str_find(text, word) : text.data;
  if (!at)
    return false;
  at += strlen(word);
  at += strspn(at, " \t=:");
  char *end;
  bool is_hex = str_starts(str_from(at), "0x") || str_starts(str_from(at), "0X");
  *mask = strtoull(at, &end, is_hex ? 16 : 10);
  return is_digit(*at) && end - at <= (is_hex ? 18 : 19) && (*word || !*end);
}

bool irlens_write_decoded_mask(const char *data, size_t length, IrlensSink sink) {
  Arena arena = {0};
  Str text = str_copy(&arena, str_trim((Str){data, (uint32_t)MIN(length, UINT16_MAX)}));
  Report report = {.json = json_open(sink.write, sink.user), .arena = &arena};
  uint64_t declared, actual;
  bool is_mask = true;
  json_begin_object(report.json, NULL);
  if (read_mask(text, "declared", &declared) && read_mask(text, "actual", &actual)) {
    write_mask(&report, actual);
    write_difference(&report, declared, actual);
  } else if (read_mask(text, "", &actual) || read_mask(text, "Value", &actual) ||
             read_mask(text, "i64", &actual)) {
    write_mask(&report, actual);
  } else {
    is_mask = false;
    json_string(report.json, "error",
                STR("type a mask such as 0x44 or 1048576, or paste a message with declared=… and actual=…"));
  }
  json_end_object(report.json);
  json_close(report.json);
  arena_free(&arena);
  return is_mask;
}
