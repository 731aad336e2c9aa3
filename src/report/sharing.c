// Links, and Markdown for an issue.
#include "report/json.h"

#include "report/output.h"

static Str make_link(Document *document, const char *base_url, Arena *arena) {
  Link link = document_link(document, arena);
  Str base = str_from(base_url ? base_url : IRLENS_BASE_URL);
  Str page = str_split(&base, '#'), fragment = link_encode(arena, &link);
  return str_format(arena, "%.*s%.*s", STR_ARG(page), STR_ARG(fragment));
}

const char *irlens_default_base_url(void) { return IRLENS_BASE_URL; }

void irlens_write_link(Document *document, IrlensSink sink, const char *base_url) {
  Arena arena = {0};
  Str link = make_link(document, base_url, &arena);
  sink.write(sink.user, link.data, link.length);
  arena_free(&arena);
}

void irlens_write_markdown(Document *document, IrlensSink sink, const char *base_url) {
  Output output;
  output_start(&output, sink, false);
  Text annotated = {.arena = &output.arena}, fence = {.arena = &output.arena};
  irlens_write_annotated(document, (IrlensSink){text_collect, &annotated}, false);
  // Only a longer run of backticks than any inside is sure to hold the code.
  uint32_t run = 0, longest = 2;
  EACH(c, &annotated) {
    run = *c == '`' ? run + 1 : 0;
    longest = MAX(longest, run);
  }
  text_repeat(&fence, '`', longest + 1);
  text_format(&output.buffer, "%.*sllvm\n%.*s%.*s\n\n[Open in irlens %s](<", STR_ARG(text_str(&fence)),
              STR_ARG(text_str(&annotated)), STR_ARG(text_str(&fence)), irlens_version());
  Str link = make_link(document, base_url, &output.arena);
  for (uint32_t i = 0; i < link.length; i++) {
    unsigned char c = (unsigned char)link.data[i];
    if (c <= ' ' || c == '<' || c == '>' || c == '\\')
      text_format(&output.buffer, "%%%02X", c);
    else
      text_add_char(&output.buffer, (char)c);
  }
  text_format(&output.buffer, ">), which reads IR with LLVM %s.\n", irlens_llvm_version());
  output_finish(&output);
}

const char *irlens_write_link_content(IrlensSink sink, const char *address, size_t length) {
  Arena arena = {0};
  Link link;
  const char *problem = link_decode(&arena, (Str){address, (uint32_t)MIN(length, INT32_MAX)}, &link);
  if (!problem) {
    Json *json = json_open(sink.write, sink.user);
    json_begin_object(json, NULL);
    json_if_any(json, "version", link.version);
    json_begin_array(json, "options");
    EACH(setting, &link.settings) {
      json_begin_array(json, NULL);
      json_string(json, NULL, setting->name);
      if (setting->has_value)
        json_string(json, NULL, setting->value);
      json_end_array(json);
    }
    json_end_array(json);
    json_string(json, "text", link.text);
    json_end_object(json);
    json_close(json);
  }
  arena_free(&arena);
  return problem;
}
