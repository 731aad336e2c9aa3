#include "report/json.h"

#include "analysis/findings/notes.h"

// An editor can turn each layer off. A note without one always shows.
static const struct {
  const char *name, *layer;
} kinds[] = {
    [NOTE_SKIPPED] = {"skipped", ""},
    [NOTE_CLASSES] = {"classes", "classes"},
    [NOTE_MAKES] = {"makes", "classes"},
    [NOTE_SHARPER] = {"sharper", "classes"},
    [NOTE_LLVM] = {"llvm", "classes"},
    [NOTE_FINDING] = {"finding", "classes"},
    [NOTE_ADVICE] = {"advice", "advice"},
    [NOTE_OPERATION] = {"operation", "flags"},
    [NOTE_FLAGS] = {"flags", "flags"},
    [NOTE_LIBCALL] = {"libcall", "libcall"},
    [NOTE_RECURRENCE] = {"recurrence", "recurrence"},
    [NOTE_LOOP] = {"loop", "recurrence"},
};

static void write_note(Json *json, const Note *note) {
  json_begin_object(json, NULL);
  json_line(json, "line", note->line);
  json_string(json, "kind", str_from(kinds[note->kind].name));
  json_if_any(json, "layer", str_from(kinds[note->kind].layer));
  json_string(json, "text", note->text);
  if (note->is_quiet)
    json_bool(json, "quiet", true);
  if (note->kind == NOTE_CLASSES)
    write_classes(json, "classes", note->classes);
  json_if_any(json, "range", note->range);
  if (note->kind == NOTE_RECURRENCE && !note->is_quiet) {
    json_integer(json, "group", note->group);
    json_begin_array(json, "chain");
    EACH(line, &note->chain)
      json_line(json, NULL, *line);
    json_end_array(json);
  }
  json_end_object(json);
}

void write_notes(const Report *report, const Findings *findings) {
  if (!report->is_view)
    return;
  Notes notes = {.arena = report->arena,
                 .style = STYLE_EDITOR,
                 .first_line = report->first_line,
                 .last_line = report->last_line};
  if (findings)
    note_function(&notes, findings);
  else
    note_records(&notes, document_shader(report->document));
  json_begin_array(report->json, "notes");
  EACH(note, &notes.list)
    write_note(report->json, note);
  json_end_array(report->json);
}
