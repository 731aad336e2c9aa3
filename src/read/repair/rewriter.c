#include "read/repair/rewriter.h"

enum { MAX_NOTES_OF_STEP = 100 };

Rewriter rewriter_start(Draft *draft) {
  return (Rewriter){.draft = draft,
                    .arena = draft->arena,
                    .text = draft->text,
                    .result.arena = draft->arena,
                    .map.earlier = draft->map,
                    .copied = draft->text.data,
                    .first_note = draft->notes->count};
}

bool rewriter_finish(Rewriter *rewriter) {
  if (!rewriter->has_changed)
    return false;
  text_add(&rewriter->result, str_between(rewriter->copied, str_end(rewriter->text)));
  rewriter->draft->text = rewriter->map.text = text_str(&rewriter->result);
  rewriter->draft->map = arena_copy(rewriter->arena, &rewriter->map, sizeof rewriter->map);
  return true;
}

bool apply_steps(Draft *draft, Step *const *steps) {
  bool has_changed = false;
  for (; *steps; steps++) {
    Rewriter rewriter = rewriter_start(draft);
    (*steps)(&rewriter);
    has_changed |= rewriter_finish(&rewriter);
  }
  return has_changed;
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
  if ((!span.length && !replacement.length) || !start_change(rewriter, span))
    return;
  uint32_t start = rewriter->result.count;
  for (uint32_t i = 0; i < replacement.length; i++)
    text_add_char(&rewriter->result, replacement.data[i] == '\n' ? ' ' : replacement.data[i]);
  text_repeat(&rewriter->result, '\n', str_count(span, '\n'));
  PUSH(rewriter->arena, &rewriter->map.replacements,
       (Replacement){start, rewriter->result.count - start, (uint32_t)(span.data - rewriter->text.data),
                     span.length});
}

void rewrite_as_blank(Rewriter *rewriter, Str span) {
  if (!span.length || !start_change(rewriter, span))
    return;
  for (uint32_t i = 0; i < span.length; i++)
    text_add_char(&rewriter->result, span.data[i] == '\n' ? '\n' : ' ');
}

// Looks no further than a line that people read, so that many notes on one endless line cost little.
static bool is_near_on_line(const char *a, const char *b) {
  enum { LONGEST_READ_LINE = 1000 };
  Str between = a < b ? str_between(a, b) : str_between(b, a);
  return between.length < LONGEST_READ_LINE && !str_find(between, "\n");
}

void note_at(Rewriter *rewriter, const char *at, const char *format, ...) {
  Diagnostics *notes = rewriter->draft->notes;
  uint32_t count = notes->count - rewriter->first_note;
  if (count >= MAX_NOTES_OF_STEP)
    return;
  va_list arguments;
  va_start(arguments, format);
  Str message = str_vformat(rewriter->arena, format, arguments);
  va_end(arguments);
  if (count && str_equal(LAST(notes).message, message) && is_near_on_line(rewriter->last_noted, at))
    return;
  rewriter->last_noted = at;
  if (count + 1 == MAX_NOTES_OF_STEP)
    message =
        str_format(rewriter->arena, "%.*s; later lines with the same repair get no note", STR_ARG(message));
  PUSH(rewriter->arena, notes,
       (Diagnostic){.severity = SEVERITY_NOTE,
                    .offset = map_offset(rewriter->map.earlier, (uint32_t)(at - rewriter->text.data)),
                    .message = message});
}

void note_once(Rewriter *rewriter, const char *at, const char *message) {
  const Diagnostics *notes = rewriter->draft->notes;
  for (uint32_t i = rewriter->first_note; i < notes->count; i++)
    if (str_is(notes->data[i].message, message))
      return;
  note_at(rewriter, at, "%s", message);
}

bool next_line(Str text, Str *line) {
  if (line->data && str_end(*line) == str_end(text))
    return false;
  Str rest = line->data ? str_between(str_end(*line) + 1, str_end(text)) : text;
  *line = str_split(&rest, '\n');
  return true;
}

bool next_piece(const Rewriter *rewriter, PastePiece *piece) {
  Str rest =
      str_between(piece->text.data ? str_end(piece->text) : rewriter->text.data, str_end(rewriter->text));
  const char *start = rest.data;
  if (!rest.length)
    return false;
  piece->first_line = piece->end_line;
  do {
    str_split(&rest, '\n');
    piece->end_line++;
  } while (rest.length && !rewriter->draft->breaks[piece->end_line]);
  piece->text = str_between(start, rest.data);
  return true;
}

void add_break(Rewriter *rewriter, uint32_t line, Break strength) {
  rewriter->draft->breaks[line] = MAX(rewriter->draft->breaks[line], (uint8_t)strength);
}

IndexVec lines_with_breaks(const Draft *draft, Arena *arena) {
  IndexVec lines = {0};
  for (uint32_t line = 1, last = str_count(draft->text, '\n'); line <= last; line++)
    if (draft->breaks[line])
      PUSH(arena, &lines, line);
  return lines;
}
