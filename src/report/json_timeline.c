// The steps of a dump or a pipeline as JSON, each with the rewrites that it made.
#include "report/rewrites.h"

static void write_remarks(Json *json, const Remarks *remarks) {
  json_begin_array(json, "remarks");
  EACH(remark, remarks) {
    json_begin_object(json, nullptr);
    json_string(json, "function", remark->function);
    json_string(json, "loop", remark->loop);
    json_string(json, "message", remark->message);
    json_end_object(json);
  }
  json_end_array(json);
}

void write_timeline(Json *json, const char *key, Document *document, Arena *arena) {
  Timeline timeline = document_timeline(document, arena);
  VersionPairs pairs = document_versions(document, arena);
  IndexVec *numbers = NEW(arena, IndexVec, timeline.steps.count);
  EACH(pair, &pairs) {
    if (pair->pass.length)
      PUSH(arena, &numbers[pair->step], (uint32_t)(pair - pairs.data) + 1);
  }
  json_begin_array(json, key);
  EACH(step, &timeline.steps) {
    if (!step->pass.length)
      continue;
    json_begin_object(json, nullptr);
    json_string(json, "pass", step->pass);
    if (step->line != NONE)
      json_line(json, "line", step->line);
    if (step->is_start)
      json_bool(json, "start", true);
    if (step->is_put_off)
      json_bool(json, "putOff", true);
    json_begin_array(json, "rewrites");
    EACH(number, &numbers[step - timeline.steps.data])
      json_integer(json, nullptr, *number);
    json_end_array(json);
    write_remarks(json, &step->remarks);
    json_end_object(json);
  }
  json_end_array(json);
}

void irlens_write_timeline(Document *document, IrlensSink sink) {
  Arena arena = {0};
  Json *json = json_open(sink.write, sink.user);
  write_timeline(json, nullptr, document, &arena);
  json_close(json);
  arena_free(&arena);
}
