#include "read/repair/rewriter.h"

enum { MAX_NOTES_OF_STEP = 100 };

Rewriter rewriter_start(Arena *arena, Str text, uint32_t first_line, Diagnostics *notes) {
  return (Rewriter){arena, text, {.arena = arena}, text.data, false, notes, 0, text.data, first_line};
}

Str rewriter_finish(Rewriter *rewriter) {
  if (!rewriter->has_changed)
    return rewriter->text;
  text_add(&rewriter->result, str_between(rewriter->copied, str_end(rewriter->text)));
  return text_str(&rewriter->result);
}

Str apply_steps(Arena *arena, Str text, uint32_t first_line, Step *const *steps, Diagnostics *notes) {
  for (; *steps; steps++) {
    Rewriter rewriter = rewriter_start(arena, text, first_line, notes);
    (*steps)(&rewriter);
    text = rewriter_finish(&rewriter);
  }
  return text;
}

static bool start_change(Rewriter *rewriter, Str span) {
  if (span.data < rewriter->copied)
    return false;
  VEC_RESERVE(rewriter->arena, &rewriter->result, rewriter->text.length + 64);
  text_add(&rewriter->result, str_between(rewriter->copied, span.data));
  rewriter->copied = str_end(span);
  return rewriter->has_changed = true;
}

void rewrite(Rewriter *rewriter, Str span, Str replacement) {
  if (!start_change(rewriter, span))
    return;
  for (uint32_t i = 0; i < replacement.length; i++)
    text_add_char(&rewriter->result, replacement.data[i] == '\n' ? ' ' : replacement.data[i]);
  text_repeat(&rewriter->result, '\n', str_count(span, '\n'));
}

void rewrite_as_blank(Rewriter *rewriter, Str span) {
  if (!span.length || !start_change(rewriter, span))
    return;
  for (uint32_t i = 0; i < span.length; i++)
    text_add_char(&rewriter->result, span.data[i] == '\n' ? '\n' : ' ');
}

void note_at(Rewriter *rewriter, const char *at, const char *format, ...) {
  if (rewriter->note_count++ >= MAX_NOTES_OF_STEP)
    return;
  if (at >= rewriter->counted)
    rewriter->line += str_count(str_between(rewriter->counted, at), '\n');
  else
    rewriter->line -= str_count(str_between(at, rewriter->counted), '\n');
  rewriter->counted = at;
  va_list arguments;
  va_start(arguments, format);
  Str message = str_vformat(rewriter->arena, format, arguments);
  va_end(arguments);
  Diagnostics *notes = rewriter->notes;
  if (!notes->count || LAST(notes).line != rewriter->line || !str_equal(LAST(notes).message, message))
    diagnose(rewriter->arena, notes, SEVERITY_NOTE, rewriter->line, "%.*s%s", STR_ARG(message),
             rewriter->note_count == MAX_NOTES_OF_STEP ? "; later lines with the same repair get no note"
                                                       : "");
}

void note_once(Rewriter *rewriter, const char *at, const char *message) {
  if (!rewriter->note_count)
    note_at(rewriter, at, "%s", message);
}

bool next_line(Str text, Str *line) {
  if (line->data && str_end(*line) == str_end(text))
    return false;
  Str rest = line->data ? str_between(str_end(*line) + 1, str_end(text)) : text;
  *line = str_split(&rest, '\n');
  return true;
}
