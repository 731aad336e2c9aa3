// The text with the facts as trailing comments, and the diagnostics as a compiler prints them.
#include "document/document.h"
#include "analysis/findings/notes.h"
#include "report/output.h"

enum { WIDEST_ALIGNED_LINE = 64 };

typedef struct {
  Document *document;
  Output output;
  Arena arena;
  uint32_t next_line;
  Map comment_of_line;
  VEC(Text) comments;
} Annotator;

static void comment(Annotator *annotator, const Note *note) {
  if (map_get(&annotator->comment_of_line, note->line) == NONE) {
    map_put(&annotator->arena, &annotator->comment_of_line, note->line, annotator->comments.count);
    PUSH(&annotator->arena, &annotator->comments, (Text){.arena = &annotator->arena});
  }
  add_note_to(&annotator->comments.data[map_get(&annotator->comment_of_line, note->line)], note);
}

// A comment would end up inside a string or a block comment that is still open at the end of the line.
static bool can_take_comment(Str line) {
  const char *semicolon = str_find(line, ";"), *opened = str_find(line, "/*");
  Str code = semicolon && str_count(str_between(line.data, semicolon), '"') % 2 == 0
                 ? str_between(line.data, semicolon)
                 : line;
  return str_count(code, '"') % 2 == 0 && (!opened || str_find(str_between(opened, str_end(line)), "*/"));
}

static void write_lines(Annotator *annotator, uint32_t end, bool is_shown) {
  const Document *document = annotator->document;
  uint32_t column = 0;
  for (uint32_t line = annotator->next_line; line < end; line++)
    if (map_get(&annotator->comment_of_line, line) != NONE &&
        document_line(document, line).length <= WIDEST_ALIGNED_LINE)
      column = MAX(column, document_line(document, line).length);
  for (uint32_t line = annotator->next_line; is_shown && line < end; line++) {
    Str text = document_line(document, line);
    uint32_t index = map_get(&annotator->comment_of_line, line);
    output_safe(&annotator->output, text);
    if (index != NONE && annotator->comments.data[index].count && can_take_comment(text)) {
      Text *words = &annotator->comments.data[index];
      EACH(c, words)
        *c = *c == '\n' ? ' ' : *c;
      text_repeat(&annotator->output.buffer, ' ', MAX(column, text.length) - text.length + 2);
      output_colour(&annotator->output, "36");
      output_raw(&annotator->output, STR("; "));
      output_safe(&annotator->output, text_str(words));
      output_colour(&annotator->output, "0");
    }
    if (line + 1 < document_line_count(document))
      output_raw(&annotator->output, *str_end(text) == '\r' ? STR("\r\n") : STR("\n"));
    else if (text.length)
      output_raw(&annotator->output, STR("\n"));
  }
  annotator->next_line = MAX(annotator->next_line, end);
  arena_reset(&annotator->arena);
  annotator->comment_of_line = (Map){0};
  annotator->comments = (typeof(annotator->comments)){0};
}

static void comment_with(Annotator *annotator, const Notes *notes) {
  EACH(note, &notes->list)
    comment(annotator, note);
}

static void comment_on_function(Annotator *annotator, const Findings *findings) {
  Notes notes = {.arena = &annotator->arena, .style = STYLE_COMMENT, .last_line = NONE};
  note_function(&notes, findings);
  comment_with(annotator, &notes);
}

static void write_with_records(Annotator *annotator, uint32_t end, bool is_shown) {
  Notes notes = {.arena = &annotator->arena,
                 .style = STYLE_COMMENT,
                 .first_line = annotator->next_line,
                 .last_line = end - 1};
  note_records(&notes, document_shader(annotator->document));
  comment_with(annotator, &notes);
  write_lines(annotator, end, is_shown);
}

bool irlens_write_annotated(Document *document, IrlensSink sink, bool use_colour) {
  Annotator annotator = {.document = document};
  bool shows_all = document_wants_all(document);
  output_start(&annotator.output, sink, use_colour);
  document_read(document, 0, document_function_count(document));
  document_clear_notes(document);
  for (uint32_t index = 0; index < document_function_count(document); index++) {
    const Item *item = document_item(document, index);
    if (!document_wants(document, index))
      continue;
    if (item->line > annotator.next_line)
      write_with_records(&annotator, item->line, shows_all);
    Findings findings = document_findings(document, index, &annotator.arena);
    comment_on_function(&annotator, &findings);
    document_keep_notes(document, &findings);
    // A function that starts on this one's last line has comments to add to it.
    const Item *next =
        index + 1 < document_function_count(document) ? document_item(document, index + 1) : NULL;
    if (!shows_all || !next || next->line > last_line_of(item))
      write_with_records(&annotator, last_line_of(item) + 1, true);
  }
  write_with_records(&annotator, document_line_count(document), shows_all);
  if (document_shader(document)) {
    Str summary =
        describe_mask(&annotator.arena, "; shader flags of the module", document_shader(document)->mask);
    output_raw(&annotator.output, str_format(&annotator.arena, "%.*s\n", STR_ARG(summary)));
  }
  output_finish(&annotator.output);
  Diagnostics diagnostics = collect_diagnostics(document, &(Diagnostics){0}, &annotator.arena);
  bool is_valid = !has_errors(&diagnostics);
  arena_free(&annotator.arena);
  return is_valid;
}

static void write_detail(Output *output, const char *lead, Str text) {
  while (text.length) {
    output_raw(output, str_from(lead));
    output_safe(output, str_split(&text, '\n'));
    output_raw(output, STR("\n"));
    lead = "    ";
  }
}

bool irlens_write_diagnostics(Document *document, IrlensSink sink, const char *file_name, bool use_colour) {
  static const char *const colours[] = {"1;31", "1;33", "1;34"};
  Output output;
  output_start(&output, sink, use_colour);
  Diagnostics diagnostics = collect_diagnostics(document, document_kept_notes(document), &output.arena);
  EACH(diagnostic, &diagnostics) {
    output_name(&output, str_from(file_name));
    text_format(&output.buffer, ":%u:%u: ", diagnostic->line + 1,
                place_of(document, diagnostic->offset).column + 1);
    output_colour(&output, colours[diagnostic->severity]);
    text_format(&output.buffer, "%s:", severity_name(diagnostic->severity));
    output_colour(&output, "0");
    write_detail(&output, " ", diagnostic->message);
    write_detail(&output, "  ", diagnostic->suggestion);
    write_detail(&output, "  LLVM says: ", diagnostic->llvm_message);
  }
  bool is_valid = !has_errors(&diagnostics);
  output_finish(&output);
  return is_valid;
}

void irlens_write_text(const Document *document, IrlensSink sink) {
  Str text = document_text(document);
  sink.write(sink.user, text.data, text.length);
}
