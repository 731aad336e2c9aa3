// irlens.h for JavaScript: output goes to one buffer, and structs are spelled out as arguments.
#include "support/limits.h"
#include "document/document.h"

#define EXPORTED __attribute__((used))

static Arena arena;
static Text output;

static IrlensSink fresh_sink(void) {
  arena_free(&arena);
  output = (Text){.arena = &arena};
  return (IrlensSink){text_collect, &output};
}

EXPORTED const char *output_data(void) { return output.data; }
EXPORTED uint32_t output_length(void) { return output.count; }

// Returns NULL for a text that is to be refused unseen.
EXPORTED char *reserve_text(IrlensDocument *document, uint32_t length) {
  return length > LIMIT_INPUT_BYTES ? NULL : document_reserve_text(document, length);
}

EXPORTED void write_text(IrlensDocument *document) { irlens_write_text(document, fresh_sink()); }
EXPORTED void write_json(IrlensDocument *document) { irlens_write_json(document, fresh_sink()); }
EXPORTED void write_annotated(IrlensDocument *document) {
  irlens_write_annotated(document, fresh_sink(), false);
}
EXPORTED void write_rewritten(IrlensDocument *document) {
  irlens_write_rewritten(document, fresh_sink(), false);
}
EXPORTED void write_comparison(IrlensDocument *document) { irlens_write_comparison(document, fresh_sink()); }
EXPORTED void write_link(IrlensDocument *document, const char *base_url) {
  irlens_write_link(document, fresh_sink(), base_url);
}
EXPORTED void write_markdown(IrlensDocument *document, const char *base_url) {
  irlens_write_markdown(document, fresh_sink(), base_url);
}

EXPORTED void write_view(IrlensDocument *document, uint32_t first_line, uint32_t last_line) {
  irlens_write_view(document, fresh_sink(), first_line, last_line);
}

EXPORTED const char *write_explanation(IrlensDocument *document, const char *function, const char *value,
                                       uint32_t line) {
  return irlens_write_explanation(document, fresh_sink(), &(IrlensSubject){function, value, line}, true);
}

EXPORTED const char *write_run(IrlensDocument *document, const char *function, uint32_t line,
                               const char *inputs) {
  return irlens_write_run(document, fresh_sink(), &(IrlensSubject){function, NULL, line}, inputs);
}

EXPORTED void write_check(IrlensDocument *document, uint32_t first_line, uint32_t last_line) {
  irlens_write_check(document, fresh_sink(), first_line, last_line);
}

EXPORTED const char *write_finding(IrlensDocument *document, uint32_t function_line, uint32_t number,
                                   const char *base_url) {
  return irlens_write_finding(document, fresh_sink(), function_line, number, base_url);
}

EXPORTED const char *write_verdict(IrlensDocument *document, uint32_t number, const char *base_url) {
  return irlens_write_verdict(document, fresh_sink(), number, base_url);
}

EXPORTED const char *write_change(IrlensDocument *document, uint32_t number) {
  return irlens_write_change(document, fresh_sink(), number);
}

// Without a result, the output says why.
EXPORTED IrlensDocument *run_passes(IrlensDocument *document) {
  const char *problem;
  IrlensDocument *result = irlens_run_passes(document, &problem);
  text_collect(fresh_sink().user, problem ? problem : "", problem ? strlen(problem) : 0);
  return result;
}

EXPORTED void write_timeline_of(IrlensDocument *document) { irlens_write_timeline(document, fresh_sink()); }
EXPORTED const char *write_missed(IrlensDocument *document) {
  return irlens_write_missed(document, fresh_sink(), "", true);
}

EXPORTED const char *write_outline(IrlensDocument *document, const char *function, uint32_t line) {
  return irlens_write_outline(document, fresh_sink(), &(IrlensSubject){function, NULL, line});
}

EXPORTED const char *write_excerpt(IrlensDocument *document, const char *function, uint32_t line,
                                   uint32_t column) {
  return irlens_write_excerpt(document, fresh_sink(), &(IrlensSubject){function, NULL, line}, column);
}

EXPORTED const char *write_word(IrlensDocument *document, uint32_t line, uint32_t column) {
  return irlens_write_word(document, fresh_sink(), line, column);
}

EXPORTED const char *write_link_content(const char *address) {
  return irlens_write_link_content(fresh_sink(), address, strlen(address));
}
EXPORTED void write_decoded_mask(const char *text) {
  irlens_write_decoded_mask(text, strlen(text), fresh_sink());
}
