// The text with the facts as trailing comments, and the diagnostics as a compiler prints them.
#include "report/output.h"
#include "document/document.h"
#include "analysis/findings/wording.h"

#include "ir/print.h"

enum { WIDEST_ALIGNED_LINE = 64 };

typedef struct {
  Document *document;
  Output output;
  Arena arena;
  uint32_t next_line;
  Map comment_of_line;
  VEC(Text) comments;
} Annotator;

static void comment(Annotator *annotator, uint32_t line, Str text) {
  if (map_get(&annotator->comment_of_line, line) == NONE) {
    map_put(&annotator->arena, &annotator->comment_of_line, line, annotator->comments.count);
    PUSH(&annotator->arena, &annotator->comments, (Text){.arena = &annotator->arena});
  }
  text_join(&annotator->comments.data[map_get(&annotator->comment_of_line, line)], "; ", text);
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
  annotator->comments = (__typeof__(annotator->comments)){0};
}

static Str describe_mask(Arena *arena, const char *subject, uint64_t mask) {
  return str_format(arena, "%s 0x%llx%s%.*s", subject, (unsigned long long)mask, mask ? ": " : "",
                    STR_ARG(shader_flag_names(arena, mask)));
}

static void comment_on_classes(Annotator *annotator, uint32_t line, const Row *row) {
  Arena *arena = &annotator->arena;
  Text text = {.arena = arena};
  if (row->value->op == OP_ARGUMENT && row->fact->fp.classes == FC_ALL)
    return;
  if (row->value->op == OP_ARGUMENT)
    text_format(&text, "%s:", row->value->name);
  text_join(&text, " ", describe_fact(arena, row->fact, row->type));
  text_join(&text, " ", describe_range(arena, &row->fact->fp, row->type));
  comment(annotator, line, text_str(&text));
  if (row->makes)
    comment(annotator, line,
            str_format(arena, "may make %s",
                       row->makes == MAKES_NAN        ? "NaN"
                       : row->makes == MAKES_INFINITY ? "inf"
                                                      : "NaN or inf"));
}

static void comment_on_row(Annotator *annotator, uint32_t line, const Row *row) {
  Arena *arena = &annotator->arena;
  if (row->value->flags & FLAG_DX_OP)
    comment(annotator, line, dx_operation_name(row->value->index));
  if (type_is_fp(row->type) && !row->finding.length)
    comment_on_classes(annotator, line, row);
  comment(annotator, line, row->finding);
  if (row->free_flags)
    comment(annotator, line,
            str_format(arena, "could be %.*s", STR_ARG(ir_describe_flags(arena, row->free_flags))));
  uint64_t masks[2] = {0};
  for (uint32_t i = 0; i < row->cause_count; i++)
    masks[row->causes[i].is_inherited] |= flag_bit(row->causes[i].flag);
  for (int i = 0; i < 2; i++)
    if (masks[i])
      comment(
          annotator, line,
          str_format(arena, "%s %.*s", i ? "inherits" : "sets", STR_ARG(shader_flag_names(arena, masks[i]))));
  if (row->libcall)
    comment(annotator, line, describe_libcall(arena, row->libcall));
}

static void comment_on_recurrence(Annotator *annotator, const Findings *findings,
                                  const Recurrence *recurrence) {
  Arena *arena = &annotator->arena;
  const IrValue *phi = ir_value(findings->ir, recurrence->phi);
  Text text = {.arena = arena};
  if (phi->flags & FLAG_SYNTHETIC)
    text_format(&text, "%.*s: ", STR_ARG(ir_describe_value(arena, phi)));
  if (recurrence->category == CATEGORY_REDUCTION || recurrence->category == CATEGORY_INDUCTION ||
      recurrence->category == CATEGORY_FIXED_ORDER)
    text_format(&text, "%s: ", category_name(recurrence->category));
  text_add(&text, describe_recurrence(arena, recurrence, ", "));
  if (recurrence->cause.length && recurrence->category != CATEGORY_FIXED_ORDER)
    text_format(&text, " (%.*s)", STR_ARG(recurrence->cause));
  if (recurrence->fix.flags)
    text_format(&text, " (fix: add %s)", recurrence->fix.flags);
  if (recurrence->llvm_obstacle.length && !llvm_agrees(recurrence, peer_answer(findings, recurrence->phi)))
    text_format(&text, " (not for LLVM 22: %.*s)", STR_ARG(recurrence->llvm_obstacle));
  comment(annotator, line_of_recurrence(findings, recurrence), text_str(&text));
}

static void comment_on_function(Annotator *annotator, Findings *findings) {
  Arena *arena = &annotator->arena;
  if (!findings->ir)
    comment(annotator, findings->item.line, STR("not analysed: it has an error"));
  if (findings->shader)
    comment(annotator, findings->item.line, describe_mask(arena, "shader flags", findings->shader->mask));
  Row row;
  for (ValueId id = 0; findings->ir && id < findings->ir->instruction_end; id++)
    if (row_for(findings, id, &row)) {
      const PeerAnswer *answer = peer_answer(findings, id);
      comment_on_row(annotator, line_of(findings, id), &row);
      if (answer && answer->has_classes && answer->classes != row.fact->fp.classes) {
        FpSet theirs = fp_of_classes(format_of(row.type), answer->classes);
        comment(annotator, line_of(findings, id),
                str_format(arena, "LLVM: %.*s", STR_ARG(describe_classes(arena, &theirs, row.type))));
      }
    }
  for (uint32_t i = 0; findings->ir && i < findings->ir->loops.count; i++) {
    const TripCount *trips = &findings->recurrences.trip_counts[i];
    if (trips->count.length)
      comment(
          annotator, findings->item.line + ir_block(findings->ir, findings->ir->loops.data[i].header)->line,
          str_format(arena, "trip count %s%.*s", trips->is_exact ? "" : "at most ", STR_ARG(trips->count)));
  }
  EACH(recurrence, &findings->recurrences.entries)
    comment_on_recurrence(annotator, findings, recurrence);
}

static void write_with_records(Annotator *annotator, uint32_t end, bool is_shown) {
  const Shader *shader = document_shader(annotator->document);
  for (uint32_t i = 0; shader && i < shader->causes.count; i++) {
    const Cause *cause = &shader->causes.data[i];
    if (cause->line >= annotator->next_line && cause->line < end)
      comment(annotator, cause->line,
              str_format(&annotator->arena, "%s %s",
                         shader->copied & flag_bit(cause->flag) ? "declares" : "sets",
                         shader_flags[cause->flag].name));
  }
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
