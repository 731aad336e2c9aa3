// The parts of the JSON report. docs/report.schema.json describes its fields.
#pragma once

#include "document/document.h"
#include "support/library.h"

typedef struct {
  Json *json;
  Document *document;
  Arena *arena; // for one function
  // A view covers only some lines, from 0, and adds the wording that an editor shows.
  bool is_view;
  uint32_t first_line, last_line;
} Report;

static inline void json_string(Json *json, const char *key, Str text) {
  json_bytes(json, key, text.data, text.length);
}

static inline void json_if_any(Json *json, const char *key, Str text) {
  if (text.length)
    json_string(json, key, text);
}

static inline void json_line(Json *json, const char *key, uint32_t line) {
  json_integer(json, key, (int64_t)line + 1);
}

// json.c
void write_place(const Report *report, const char *line_key, const char *column_key, uint32_t offset);
void write_edits(const Report *report, const Edits *edits);

// json_values.c
void write_classes(Json *json, const char *key, unsigned classes);
void write_number(Json *json, const char *key, double number); // as a string, since it may not be finite
void write_values(const Report *report, Findings *findings);

// json_loops.c
void write_recurrences(const Report *report, const Findings *findings);

// json_shader.c
void write_shader(const Report *report, const Shader *shader);
void write_mask(const Report *report, uint64_t mask);

// json_notes.c: those of a function, or with NULL those of the module's metadata. Only a view has any.
void write_notes(const Report *report, const Findings *findings);

// explanation.c
void write_source_line(Json *json, const char *key, const SourceLine *line);
void write_source(Json *json, const char *key, const SourceLines *lines);

// json_run.c
void write_unknown_calls(Json *json, const Trace *trace);
void write_trace(const Report *report, const Findings *findings, const Trace *trace);

// json_rewrites.c
void write_rewrites(const Report *report);

// json_timeline.c
void write_timeline(Json *json, const char *key, Document *document, Arena *arena);
