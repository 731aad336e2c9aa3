// Checks a document's functions for NaNs and infinities.
#include "document/state.h"

static Str copied(Arena *arena, Str text) { return text.length ? str_copy(arena, text) : text; }

// A check leaves much behind in its arena, which a long module could not keep for each function.
static Check kept(Check check, Arena *arena) {
  check.hazards.data = arena_copy(arena, check.hazards.data, check.hazards.count * sizeof(Hazard));
  check.promises.data = arena_copy(arena, check.promises.data, check.promises.count * sizeof(PromiseCheck));
  EACH(hazard, &check.hazards) {
    Str *texts[] = {&hazard->what, &hazard->witness, &hazard->caveat, &hazard->obstacle, &hazard->assumption};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
      *texts[i] = copied(arena, *texts[i]);
    hazard->source.data = arena_copy(arena, hazard->source.data, hazard->source.count * sizeof(SourceLine));
    EACH(line, &hazard->source)
      line->text = copied(arena, line->text);
    Trace *trace = &hazard->trace;
    trace->slots = arena_copy(arena, trace->slots, trace->slot_count * sizeof(InputSlot));
    trace->unknown_calls.data =
        arena_copy(arena, trace->unknown_calls.data, trace->unknown_calls.count * sizeof(Str));
  }
  EACH(promise, &check.promises)
    promise->text = copied(arena, promise->text);
  return check;
}

Checks document_checks(Document *document, uint32_t first_line, uint32_t last_line, Arena *arena) {
  IndexVec wanted = {0};
  uint32_t first = MAX(document_function_after(document, first_line), 1) - 1,
           end = document_function_after(document, last_line);
  document_read(document, first, end);
  for (uint32_t index = first; index < end; index++)
    if (document_wants(document, index) && last_line_of(document_item(document, index)) >= first_line)
      PUSH(arena, &wanted, index);
  IndexVec entries = entries_among(&document->program, wanted, arena);
  Checks checks = {0};
  Arena scratch = {0};
  document->has_confirmed_finding = false;
  EACH(entry, &entries) {
    arena_reset(&scratch);
    Check check = kept(check_function(&document->program, *entry, &scratch), arena);
    document->has_confirmed_finding |= check.hazards.count && check.hazards.data->is_confirmed;
    PUSH(arena, &checks, check);
  }
  arena_free(&scratch);
  return checks;
}

bool irlens_has_confirmed_finding(const Document *document) { return document->has_confirmed_finding; }

Str document_reproducer(Document *document, const Check *check, const Hazard *hazard, Arena *arena) {
  return reproduce_hazard(&document->program, check, hazard, arena);
}
