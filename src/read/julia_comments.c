// Julia prints debug info as comments, which draw the calls that were inlined as nested boxes:
//   ;  @ kernels.jl:19 within `sigmoid`
//   ; ┌ @ promotion.jl:433 within `+` @ float.jl:495
//   ; └
// Further places on a line are calls to functions of the same name.
#include "read/debug_info.h"

typedef struct {
  Str places[MAX_SOURCE_LINES]; // the text from the first "@" on, for each box
  uint32_t count;
} Boxes;

static void follow_comment(Boxes *boxes, Str line) {
  if (!str_consume(&line, "; "))
    return;
  uint32_t depth = 0;
  while (str_consume(&line, "│") || str_consume(&line, "┌"))
    depth++;
  if (str_starts(line, "└"))
    boxes->count = MIN(boxes->count, depth + 1);
  if (!str_consume(&line, " @ ") || depth >= MAX_SOURCE_LINES)
    return;
  while (boxes->count < depth)
    boxes->places[boxes->count++] = (Str){0};
  boxes->places[depth] = line;
  boxes->count = depth + 1;
}

// Takes the text up to a separator, and the separator, or else all of it.
static Str take_until(Str *text, const char *separator) {
  const char *found = str_find(*text, separator);
  Str head = str_between(text->data, found ? found : str_end(*text));
  *text = str_skip(*text, head.length + (found ? (uint32_t)strlen(separator) : 0));
  return head;
}

SourceLines commented_lines(Str above, Str before, Arena *arena) {
  Boxes boxes = {0};
  follow_comment(&boxes, str_trim(above));
  while (before.length)
    follow_comment(&boxes, str_trim(str_split(&before, '\n')));
  SourceLines lines = {0};
  for (uint32_t depth = 0; depth < boxes.count; depth++) {
    SourceLine line = {0};
    for (Str rest = boxes.places[depth]; rest.length && lines.count < MAX_SOURCE_LINES;) {
      Str call = take_until(&rest, " @ "), place = take_until(&call, " within `");
      const char *colon = place.length ? memrchr(place.data, ':', place.length) : NULL;
      Str digits = colon ? str_between(colon + 1, str_end(place)) : (Str){0};
      line.function = call.length ? str_split(&call, '`') : line.function;
      if (!str_consume_number(&digits, &line.line))
        continue;
      line.file = str_between(place.data, colon);
      PUSH(arena, &lines, line);
    }
  }
  for (uint32_t i = 0; i < lines.count / 2; i++) {
    SourceLine outer = lines.data[i];
    lines.data[i] = lines.data[lines.count - 1 - i];
    lines.data[lines.count - 1 - i] = outer;
  }
  return lines;
}
