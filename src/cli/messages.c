#include "cli/messages.h"

#include "report/output.h"

#include <stdio.h>

const char *printable_name(Arena *arena, const char *name) {
  Text text = {.arena = arena};
  Output output;
  output_start(&output, (IrlensSink){text_collect, &text}, false);
  output_name(&output, str_from(name));
  output_finish(&output);
  return str_copy(arena, text_str(&text)).data;
}

void complain(const char *subject, const char *problem) {
  Arena arena = {0};
  fprintf(stderr, "irlens: %s: %s\n", printable_name(&arena, subject), printable_name(&arena, problem));
  arena_free(&arena);
}
