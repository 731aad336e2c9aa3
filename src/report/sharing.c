// Links, Markdown for an issue, and the excerpts that they may hold.
#include "report/findings.h"

#include "report/rewrites.h"

static Str make_link(const Document *document, const char *base_url, Arena *arena) {
  Link link = {str_from(irlens_version()), document_settings(document, "Output", arena),
               document_text(document)};
  Str base = str_from(base_url ? base_url : IRLENS_BASE_URL);
  Str page = str_split(&base, '#'), fragment = link_encode(arena, &link);
  return str_format(arena, "%.*s%.*s", STR_ARG(page), STR_ARG(fragment));
}

const char *irlens_default_base_url(void) { return IRLENS_BASE_URL; }

// Of every function that the options ask for. It has no document if they ask for all, or for none that is
// here.
static Excerpt wanted_excerpt(Document *document, Arena *arena) {
  IndexVec wanted = {0};
  for (uint32_t i = 0; !document_wants_all(document) && i < document_function_count(document); i++)
    if (document_wants(document, i))
      PUSH(arena, &wanted, i);
  Excerpt excerpt = wanted.count ? document_excerpt(document, wanted, (Place){0}, arena) : (Excerpt){0};
  document_clear_notes(document);
  document_warn_of_changes(document, &excerpt.changes);
  return excerpt;
}

void irlens_write_link(Document *document, IrlensSink sink, const char *base_url) {
  Arena arena = {0};
  Excerpt excerpt = wanted_excerpt(document, &arena);
  Str link = make_link(excerpt.document ? excerpt.document : document, base_url, &arena);
  sink.write(sink.user, link.data, link.length);
  irlens_document_delete(excerpt.document);
  arena_free(&arena);
}

// All that the facts rest on beyond the text, as comments. Each function must have been analysed.
static void write_premises(const Document *document, Output *output) {
  StrVec premises = {0};
  Arena *arena = &output->arena;
  Settings settings = document_settings(document, "Output Page", arena);
  EACH(setting, &settings)
    PUSH(arena, &premises,
         str_format(arena, "--%.*s%s%.*s", STR_ARG(setting->name), setting->has_value ? "=" : "",
                    STR_ARG(setting->value)));
  for (uint32_t i = 0; i < document_function_count(document); i++)
    if (document_assumes_callers(document, i))
      PUSH(arena, &premises,
           str_format(arena, "@%.*s has no callers but these", STR_ARG(document_item(document, i)->name)));
  output_raw(output, premises.count ? STR("; The facts below assume:\n") : STR(""));
  EACH(premise, &premises) {
    output_raw(output, STR(";   "));
    output_name(output, *premise);
    output_raw(output, STR("\n"));
  }
}

static Str make_block(Document *document, Arena *arena) {
  Text annotated = {.arena = arena}, block = {.arena = arena};
  irlens_write_annotated(document, (IrlensSink){text_collect, &annotated}, false);
  Output output;
  output_start(&output, (IrlensSink){text_collect, &block}, false);
  write_premises(document, &output);
  output_raw(&output, text_str(&annotated));
  output_finish(&output);
  return text_str(&block);
}

// Only a longer run of backticks than any inside is sure to hold the code.
static Str fence_for(Str code, Arena *arena) {
  uint32_t run = 0, longest = 2;
  for (uint32_t i = 0; i < code.length; i++) {
    run = code.data[i] == '`' ? run + 1 : 0;
    longest = MAX(longest, run);
  }
  Text fence = {.arena = arena};
  text_repeat(&fence, '`', longest + 1);
  return text_str(&fence);
}

static void add_block(Text *text, const char *language, Str code) {
  Str fence = fence_for(code, text->arena);
  text_format(text, "%.*s%s\n%.*s%.*s\n\n", STR_ARG(fence), language, STR_ARG(code), STR_ARG(fence));
}

static void add_link(Text *text, const Document *document, const char *base_url) {
  Str link = make_link(document, base_url, text->arena);
  text_format(text, "[Open in irlens %s](<", irlens_version());
  for (uint32_t i = 0; i < link.length; i++) {
    unsigned char c = (unsigned char)link.data[i];
    if (c <= ' ' || c == '<' || c == '>' || c == '\\')
      text_format(text, "%%%02X", c);
    else
      text_add_char(text, (char)c);
  }
  text_format(text, ">), which reads IR with LLVM %s.\n", irlens_llvm_version());
}

void irlens_write_markdown(Document *document, IrlensSink sink, const char *base_url) {
  Output output;
  output_start(&output, sink, false);
  Excerpt excerpt = wanted_excerpt(document, &output.arena);
  Document *shared = excerpt.document ? excerpt.document : document;
  add_block(&output.buffer, "llvm", make_block(shared, &output.arena));
  add_link(&output.buffer, shared, base_url);
  irlens_document_delete(excerpt.document);
  output_finish(&output);
}

// The link holds only the function and what it needs, unless that changes its facts.
static Str markdown_of_finding(Document *document, Finding finding, const char *base_url, Arena *arena) {
  Text words = {.arena = arena}, markdown = {.arena = arena};
  Output output;
  output_start(&output, (IrlensSink){text_collect, &words}, false);
  print_finding(&output, document, STR("ir"), finding);
  output_raw(&output, STR("\n"));
  output_safe(&output, str_trim(document_line(document, finding.hazard->line)));
  output_raw(&output, STR("\n"));
  output_finish(&output);
  add_block(&markdown, "text", text_str(&words));
  uint32_t function = finding.check->function;
  Excerpt excerpt = document_excerpt(document, (IndexVec){&function, 1, 1}, (Place){0}, arena);
  if (!excerpt.document || excerpt.changes.count) {
    irlens_document_delete(excerpt.document);
    excerpt.document = irlens_document_with_options_of(document);
    irlens_set_text(excerpt.document, document_text(document).data, document_text(document).length);
  }
  irlens_set_option(excerpt.document, "view-tab", "findings");
  add_link(&markdown, excerpt.document, base_url);
  irlens_document_delete(excerpt.document);
  return text_str(&markdown);
}

const char *irlens_write_finding(Document *document, IrlensSink sink, uint32_t function_line, uint32_t number,
                                 const char *base_url) {
  Arena arena = {0};
  Checks checks = document_checks(document, function_line - 1, function_line - 1, &arena);
  const Check *check = checks.count ? &LAST(&checks) : NULL;
  bool is_there = check && number - 1 < check->hazards.count;
  if (is_there) {
    Finding finding = {check, &check->hazards.data[number - 1]};
    Json *json = json_open(sink.write, sink.user);
    json_begin_object(json, NULL);
    json_if_any(json, "reproducer", document_reproducer(document, check, finding.hazard, &arena));
    json_string(json, "markdown", markdown_of_finding(document, finding, base_url, &arena));
    json_end_object(json);
    json_close(json);
  }
  arena_free(&arena);
  return is_there ? NULL : "there is no such finding";
}

static void print_version(Output *output, const Rewrite *rewrite, uint32_t side) {
  Version version = rewrite->versions[side];
  Document *document = document_of_version(version);
  const Item *item = document_item(document, version.function);
  text_format(&output->buffer, "%s; %s line %u\n", side ? "\n" : "",
              version.lines ? "with the loop below" : "from", line_in_version(rewrite, side, NONE) + 1);
  for (uint32_t line = item->line; line <= last_line_of(item) && line < document_line_count(document);
       line++) {
    output_safe(output, document_line(document, line));
    output_raw(output, STR("\n"));
  }
}

// A text that has both versions.
static Str text_of_versions(Document *document, const Rewrite *rewrite) {
  Document *earlier = document_of_version(rewrite->versions[SOURCE]);
  if (earlier == document || rewrite->versions[SOURCE].lines)
    return document_text(document);
  return str_format(rewrite->arena, "%.*s\n; *** IR Dump After %.*s ***\n%.*s",
                    STR_ARG(document_text(earlier)),
                    STR_ARG(rewrite->pass.length ? rewrite->pass : STR("the rewrite")),
                    STR_ARG(document_text(document_of_version(rewrite->versions[TARGET]))));
}

// A verdict names lines, so the block shows the whole text if that is short. The link always holds it all.
Str markdown_of_rewrite(Document *document, const Rewrite *rewrite, const char *base_url) {
  enum { MAX_WHOLE_LINES = 80 };
  Arena *arena = rewrite->arena;
  Text code = {.arena = arena}, words = {.arena = arena}, markdown = {.arena = arena};
  Document *earlier = document_of_version(rewrite->versions[SOURCE]);
  Output output;
  output_start(&output, (IrlensSink){text_collect, &code}, false);
  if (earlier == document && document_line_count(document) <= MAX_WHOLE_LINES) {
    Str text = document_text(document);
    output_safe(&output, text);
    output_raw(&output, str_ends(text, "\n") ? STR("") : STR("\n"));
  } else {
    for (uint32_t side = 0; side < 2; side++)
      print_version(&output, rewrite, side);
  }
  output_finish(&output);
  output_start(&output, (IrlensSink){text_collect, &words}, false);
  print_verdict(&output, rewrite);
  Settings settings = document_settings(document, "Output Page", arena);
  EACH(setting, &settings) {
    output_name(&output, str_format(arena, "  with --%.*s%s%.*s", STR_ARG(setting->name),
                                    setting->has_value ? "=" : "", STR_ARG(setting->value)));
    output_raw(&output, STR("\n"));
  }
  output_finish(&output);
  add_block(&markdown, "llvm", text_str(&code));
  add_block(&markdown, "text", text_str(&words));
  Document *linked = irlens_document_with_options_of(document);
  Str text = text_of_versions(document, rewrite);
  irlens_set_text(linked, text.data, text.length);
  irlens_set_option(linked, "view-tab", "compare");
  add_link(&markdown, linked, base_url);
  irlens_document_delete(linked);
  return text_str(&markdown);
}

void irlens_write_verdicts_markdown(Document *document, IrlensSink sink, const char *base_url) {
  Arena lasting = {0}, arena = {0};
  VersionPairs pairs = document_versions(document, &lasting);
  EACH(pair, &pairs) {
    arena_reset(&arena);
    Rewrite rewrite = document_rewrite(document, *pair, &arena);
    Str markdown = markdown_of_rewrite(document, &rewrite, base_url);
    sink.write(sink.user, "\n", pair != pairs.data);
    sink.write(sink.user, markdown.data, markdown.length);
  }
  arena_free(&arena);
  arena_free(&lasting);
}

static void write_content(Json *json, const Settings *settings, Str text) {
  json_begin_array(json, "options");
  EACH(setting, settings) {
    json_begin_array(json, NULL);
    json_string(json, NULL, setting->name);
    if (setting->has_value)
      json_string(json, NULL, setting->value);
    json_end_array(json);
  }
  json_end_array(json);
  json_string(json, "text", text);
}

static void write_excerpt(Json *json, const Excerpt *excerpt, Arena *arena) {
  Settings settings = document_settings(excerpt->document, "Output", arena);
  json_begin_object(json, NULL);
  write_content(json, &settings, document_text(excerpt->document));
  if (excerpt->function != NONE)
    json_string(json, "function", document_item(excerpt->document, excerpt->function)->name);
  json_line(json, "line", excerpt->place.line);
  json_integer(json, "column", (int64_t)excerpt->place.column + 1);
  json_begin_array(json, "changes");
  EACH(change, &excerpt->changes) {
    json_begin_object(json, NULL);
    json_line(json, "line", change->line);
    json_string(json, "before", change->before);
    json_string(json, "after", change->after);
    json_end_object(json);
  }
  json_end_array(json);
  json_end_object(json);
}

const char *irlens_write_excerpt(Document *document, IrlensSink sink, const IrlensSubject *subject,
                                 uint32_t column) {
  uint32_t function;
  const char *problem = document_find_function(document, subject, &function);
  if (problem)
    return problem;
  Arena arena = {0};
  Place place = {MAX(subject->line, 1) - 1, subject->line ? MAX(column, 1) - 1 : 0};
  Excerpt excerpt = document_excerpt(document, (IndexVec){&function, 1, 1}, place, &arena);
  if (excerpt.document) {
    Json *json = json_open(sink.write, sink.user);
    write_excerpt(json, &excerpt, &arena);
    json_close(json);
  }
  problem = excerpt.document ? NULL : "that function is past a limit on input, so it cannot be cut out";
  irlens_document_delete(excerpt.document);
  arena_free(&arena);
  return problem;
}

const char *irlens_write_link_content(IrlensSink sink, const char *address, size_t length) {
  Arena arena = {0};
  Link link;
  const char *problem = link_decode(&arena, (Str){address, (uint32_t)MIN(length, INT32_MAX)}, &link);
  if (!problem) {
    Json *json = json_open(sink.write, sink.user);
    json_begin_object(json, NULL);
    json_if_any(json, "version", link.version);
    write_content(json, &link.settings, link.text);
    json_end_object(json);
    json_close(json);
  }
  arena_free(&arena);
  return problem;
}
