#include "report/json.h"

static const char *const kind_names[] = {
    [WORD_LOCAL] = "local",           [WORD_TYPE] = "type",
    [WORD_GLOBAL] = "global",         [WORD_INTRINSIC] = "intrinsic",
    [WORD_ATTRIBUTES] = "attributes", [WORD_METADATA] = "metadata",
    [WORD_CONSTANT] = "constant",     [WORD_CLASS] = "class",
    [WORD_KEYWORD] = "keyword",
};

static void write_span(const Report *report, const char *key, Span span) {
  json_begin_object(report->json, key);
  write_place(report, "line", "column", span.start);
  write_place(report, "endLine", "endColumn", span.end);
  json_end_object(report->json);
}

static void write_word(const Report *report, const Word *word) {
  Json *json = report->json;
  const char *text = document_text(report->document).data;
  json_string(json, "kind", str_from(kind_names[word->kind]));
  json_string(json, "text", str_between(text + word->span.start, text + word->span.end));
  write_span(report, "span", word->span);
  if (word->definition.end)
    write_span(report, "definition", word->definition);
  json_begin_array(json, "mentions");
  EACH(span, &word->mentions)
    write_span(report, NULL, *span);
  json_end_array(json);
  if (word->has_value)
    write_number(json, "value", word->value);
}

const char *irlens_write_word(Document *document, IrlensSink sink, uint32_t line, uint32_t column) {
  if (!line || !column || line > document_line_count(document))
    return "that place is not in the text";
  Arena arena = {0};
  Word word = document_word(document, (Place){line - 1, column - 1}, &arena);
  if (word.kind == WORD_NONE) {
    sink.write(sink.user, "null", strlen("null"));
  } else {
    Report report = {.json = json_open(sink.write, sink.user), .document = document, .arena = &arena};
    json_begin_object(report.json, NULL);
    write_word(&report, &word);
    json_end_object(report.json);
    json_close(report.json);
  }
  arena_free(&arena);
  return NULL;
}
