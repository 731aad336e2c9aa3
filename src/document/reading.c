// Has the functions read when they are first needed, some at a time.
#include "document/state.h"

enum { BATCH_BYTES = 1 << 17 };

static Reader reader_for(Document *document) {
  return (Reader){.paste = &document->program.paste,
                  .types = &document->types,
                  .options = document->program.options.reading,
                  .scratch = &document->program.scratch,
                  .unit_scratch = &document->unit_scratch};
}

void document_read_module(Document *document) {
  Reader reader = reader_for(document);
  document->program.outside = read_module(&reader, &document->source_arena);
  document->outside_surroundings_hash =
      hash_surroundings(&document->program.outside.dependencies, &document->program.paste.source);
}

static void read_batch(Document *document, IndexVec batch, Arena *arena) {
  Reader reader = reader_for(document);
  FunctionReadings readings = {0};
  EACH(index, &batch) {
    Function *function = function_at(&document->program, *index);
    function->reading.item = document->program.paste.source.items.data[function->item];
    function->text_hash = hash_function(&function->reading.item);
    PUSH(arena, &readings, &function->reading);
  }
  read_functions(&reader, readings);
  EACH(index, &batch) {
    Function *function = function_at(&document->program, *index);
    function->is_read = true;
    function->surroundings_hash =
        hash_surroundings(&function->reading.dependencies, &document->program.paste.source);
    document->has_readings_of_bodies |= function->reading.dependencies.rests_on_bodies;
  }
  document->program.timings.analysis += reader.import_milliseconds;
}

void document_read(Document *document, uint32_t first, uint32_t end) {
  double start = clock_beside(&document->program.timings);
  Arena arena = {0};
  IndexVec batch = {0};
  uint32_t bytes = 0;
  for (uint32_t index = MAX(first, document->unread_from); index < end; index++) {
    if (function_at(&document->program, index)->is_read)
      continue;
    PUSH(&arena, &batch, index);
    if ((bytes += document->program.paste.source.items.data[function_at(&document->program, index)->item]
                      .text.length) >= BATCH_BYTES) {
      read_batch(document, batch, &arena);
      batch.count = bytes = 0;
    }
  }
  if (batch.count)
    read_batch(document, batch, &arena);
  arena_free(&arena);
  if (first <= document->unread_from)
    document->unread_from = MAX(document->unread_from, end);
  document->program.timings.parse += clock_beside(&document->program.timings) - start;
}

// The end of the first batch of unread functions, or NONE if they do not fill one.
static uint32_t next_batch_end(const Document *document) {
  uint32_t bytes = 0;
  for (uint32_t index = document->unread_from; index < document->program.functions.count; index++) {
    const Function *function = function_at(&document->program, index);
    if (!function->is_read &&
        (bytes += document->program.paste.source.items.data[function->item].text.length) >= BATCH_BYTES)
      return index + 1;
  }
  return NONE;
}

static void supply(void *document, uint32_t first, uint32_t end) { document_read(document, first, end); }

static bool supply_all(void *owner) {
  Document *document = owner;
  if (document->is_hurried && next_batch_end(document) != NONE) {
    document->was_hurried = true;
    return false;
  }
  document_read(document, 0, document->program.functions.count);
  return true;
}

Supplier document_supplier(Document *document) { return (Supplier){document, supply, supply_all}; }

void document_begin_hurry(Document *document) { document->is_hurried = true; }

void document_end_hurry(Document *document) {
  document->is_hurried = false;
  if (document->was_hurried)
    document_note_edit(document);
}

double irlens_read_more(Document *document) {
  uint32_t count = document->program.functions.count, end = MIN(next_batch_end(document), count);
  document_read(document, 0, end);
  return end == count ? 1 : (double)end / count;
}
