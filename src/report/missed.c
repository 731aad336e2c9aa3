// Missed optimisations, as JSON or as a compiler prints remarks.
#include "report/rewrites.h"

static void write_json(Json *json, const MissedList *list) {
  static const char *const kinds[] = {"fabs", "clamp", "compare", "branch"};
  json_begin_array(json, nullptr);
  EACH(missed, list) {
    json_begin_object(json, nullptr);
    json_string(json, "kind", str_from(kinds[missed->kind]));
    json_string(json, "function", missed->function);
    json_line(json, "line", missed->line);
    json_string(json, "message", missed->message);
    json_integer(json, "count", missed->count);
    json_string(json, "pair", missed->pair);
    json_bool(json, "reduced", missed->is_reduced);
    json_string(json, "verdict", str_from(refinement_name(missed->verdict)));
    json_string(json, "verdictMessage", missed->verdict_message);
    json_end_object(json);
  }
  json_end_array(json);
  json_close(json);
}

static void print_missed(Output *output, const Missed *missed, const char *file_name, Arena *arena) {
  output_name(output, str_format(arena, "%s:%u:1: missed in @%.*s: %.*s", file_name, missed->line + 1,
                                 STR_ARG(missed->function), STR_ARG(missed->message)));
  if (missed->count > 1)
    text_format(&output->buffer, "; %u places have this pattern", missed->count);
  text_format(&output->buffer, "\n; %s: ", refinement_name(missed->verdict));
  output_name(output, missed->verdict_message);
  output_raw(output, STR("\n"));
  output_safe(output, missed->pair);
  output_raw(output, STR("\n"));
}

const char *irlens_write_missed(Document *document, IrlensSink sink, const char *file_name, bool as_json) {
  Arena arena = {0};
  MissedList list = {0};
  const char *problem = document_missed(document, &list, &arena);
  if (!problem && as_json) {
    write_json(json_open(sink.write, sink.user), &list);
  } else if (!problem) {
    Output output;
    output_start(&output, sink, false);
    EACH(missed, &list)
      print_missed(&output, missed, file_name, &arena);
    output_name(&output, str_from(file_name));
    text_format(&output.buffer, ": %u missed optimisation%s\n", list.count, list.count == 1 ? "" : "s");
    output_finish(&output);
  }
  arena_free(&arena);
  return problem;
}
