// Takes new text and edits, and decides what of the earlier work still holds.
#include "document/state.h"

#include "support/bytes.h"
#include "support/limits.h"
#include "read/text/files.h"

#include <stdlib.h>

// Spare bytes, which let typing go on without moving the text.
enum { ROOM_FOR_TYPING = 4096 };

static void reset_function(Document *document, Function *function) {
  program_drop_facts_of(&document->program, function);
  arena_free(&function->reading.arena);
  *function = (Function){.item = function->item};
}

static void delete_function(Document *document, Function *function) {
  if (function)
    reset_function(document, function);
  free(function);
}

Document *irlens_document_new(void) {
  Document *document = checked_realloc(NULL, sizeof *document);
  *document =
      (Document){.pasted.arena = &document->text_arena, .program.supplier = document_supplier(document)};
  irlens_set_text(document, "", 0);
  return document;
}

void irlens_document_delete(Document *document) {
  if (!document)
    return;
  EACH(function, &document->program.functions)
    delete_function(document, *function);
  document_forget_dump(document);
  document_forget_history(document);
  Arena *arenas[] = {&document->option_arena,  &document->text_arena,      &document->source_arena,
                     &document->types.arena,   &document->unit_scratch,    &document->next_text_arena,
                     &document->message_arena, &document->directives.arena};
  for (size_t i = 0; i < COUNT_OF(arenas); i++)
    arena_free(arenas[i]);
  program_free(&document->program);
  free(document);
}

void document_note_edit(Document *document) {
  program_note_edit(&document->program);
  document->column_marks = (typeof(document->column_marks)){0};
  document->kept_notes = (Diagnostics){0};
  document->was_hurried = document->has_wrong_rewrite = false;
  document_forget_dump(document);
}

Str document_text(const Document *document) { return text_str(&document->pasted); }

uint32_t document_line_count(const Document *document) { return document->line_starts.count; }

uint32_t document_line_at(const Document *document, uint32_t offset) {
  uint32_t low = 0, high = document->line_starts.count;
  while (high - low > 1) {
    uint32_t middle = (low + high) / 2;
    *(document->line_starts.data[middle] <= offset ? &low : &high) = middle;
  }
  return low;
}

Str document_line(const Document *document, uint32_t line) {
  const IndexVec *starts = &document->line_starts;
  uint32_t end = line + 1 < starts->count ? starts->data[line + 1] - 1 : document->pasted.count;
  Str text = {document->pasted.data + starts->data[line], end - starts->data[line]};
  text.length -= str_ends(text, "\r");
  return text;
}

static void reset_affected_functions(Document *document) {
  document->has_readings_of_bodies = false;
  for (uint32_t index = document->program.functions.count; index-- > 0;) {
    Function *function = function_at(&document->program, index);
    if (!surroundings_have_changed(&function->reading.dependencies, function->surroundings_hash,
                                   &document->program.paste.source))
      continue;
    reset_function(document, function);
    document->unread_from = MIN(document->unread_from, index);
  }
}

// Gives each definition a function, which is an old one if its text has not changed.
static void match_functions(Document *document, Function **old, uint32_t old_count, bool may_reuse) {
  Arena *arena = &document->source_arena;
  Map by_hash = {0};
  for (uint32_t i = 0; may_reuse && i < old_count; i++)
    if (old[i]->is_read)
      map_put(&document->program.scratch, &by_hash, old[i]->text_hash, i);
  document->program.function_of_item = arena_indices(arena, document->program.paste.source.items.count);
  for (uint32_t index = 0; index < document->program.paste.source.items.count; index++) {
    const Item *item = &document->program.paste.source.items.data[index];
    if (item->kind != ITEM_DEFINE)
      continue;
    uint32_t match = by_hash.count ? map_get(&by_hash, hash_function(item)) : NONE;
    Function *function = match == NONE ? NULL : old[match];
    if (function)
      old[match] = NULL;
    else
      function = memset(checked_realloc(NULL, sizeof *function), 0, sizeof *function);
    function->item = index;
    document->program.function_of_item[index] = document->program.functions.count;
    PUSH(arena, &document->program.functions, function);
  }
  for (uint32_t i = 0; i < old_count; i++)
    delete_function(document, old[i]);
}

static void split_text(Document *document) {
  document_note_edit(document);
  Arena previous = document->source_arena, *arena = &document->source_arena;
  Function **old = document->program.functions.data;
  uint32_t old_count = document->program.functions.count;
  *arena = (Arena){0};
  document->program.functions = (typeof(document->program.functions)){0};
  document->unread_from = 0;
  split_paste(&document->program.paste, arena,
              document->refusal.length ? STR("") : text_str(&document->pasted));
  if (document->refusal.length)
    diagnose(arena, &document->program.paste.diagnostics, SEVERITY_ERROR, 0, "%.*s",
             STR_ARG(document->refusal));
  document_read_module(document);
  uint64_t shared_hash = hash_shared_items(document);
  arena_reset(&document->program.scratch);
  match_functions(document, old, old_count, shared_hash == document->shared_hash);
  document->shared_hash = shared_hash;
  arena_free(&previous);
  reset_affected_functions(document);
  document_read_directives(document);
  // Its answers name the module's tables by address.
  pool_free(&document->program.pool);
  program_trim_facts(&document->program);
}

void document_forget_reading(Document *document) {
  document_note_edit(document);
  program_forget_facts(&document->program);
  EACH(function, &document->program.functions)
    reset_function(document, *function);
  // The module's environment follows the options too.
  split_text(document);
}

static void index_lines(Document *document, IndexVec *starts, uint32_t from, uint32_t to) {
  const char *text = document->pasted.data;
  for (uint32_t at = from; at < to; at += RUN_LENGTH)
    for (uint32_t breaks = run_mask(byte_run(text + at, text + to) == '\n'); breaks; breaks &= breaks - 1)
      PUSH(&document->text_arena, starts, at + (uint32_t)__builtin_ctz(breaks) + 1);
}

static Str size_refusal(Arena *arena) {
  return str_format(arena, "irlens reads at most %d MiB of input", LIMIT_INPUT_BYTES >> 20);
}

char *document_reserve_text(Document *document, uint32_t length) {
  arena_free(&document->next_text_arena);
  return document->next_text = arena_alloc_raw(&document->next_text_arena, (size_t)length + ROOM_FOR_TYPING);
}

static void store_text(Document *document, Str before, Str middle, Str after) {
  uint32_t length = before.length + middle.length + after.length;
  Text text = {&document->text_arena, document->next_text, length, length + ROOM_FOR_TYPING};
  if (!text.data || middle.data != text.data) {
    // The reserved bytes, if any, have been decoded into others by now.
    text.data = document_reserve_text(document, length);
    text.count = 0;
    text_add(&text, before);
    text_add(&text, middle);
    text_add(&text, after);
  }
  arena_free(&document->text_arena);
  document->text_arena = document->next_text_arena;
  document->next_text_arena = (Arena){0};
  document->next_text = NULL;
  document->pasted = text;
  document->refusal =
      document->pasted.count > LIMIT_INPUT_BYTES ? size_refusal(&document->text_arena) : (Str){0};
  document->line_starts = (IndexVec){0};
  VEC_RESERVE(&document->text_arena, &document->line_starts,
              str_count(text_str(&document->pasted), '\n') + 256);
  PUSH(&document->text_arena, &document->line_starts, 0);
  index_lines(document, &document->line_starts, 0, document->pasted.count);
}

void irlens_set_text(Document *document, const char *text, size_t length) {
  double start = milliseconds_now();
  Arena arena = {0};
  Str error = length > LIMIT_INPUT_BYTES ? size_refusal(&arena) : (Str){0};
  Str decoded = error.length ? STR("") : decode_file(&arena, (Str){text, (uint32_t)length}, &error);
  document_forget_history(document);
  store_text(document, (Str){0}, decoded, (Str){0});
  if (error.length)
    document->refusal = str_copy(&document->text_arena, error);
  arena_free(&arena);
  split_text(document);
  document->program.timings = (Timings){.parse = milliseconds_now() - start};
}

// Whether a change to this header can affect only what names it.
static bool is_header_apart(const Document *document, const Item *item) {
  return !document->program.outside.lacks_context && !document->program.paste.diagnostics.count &&
         (!item->start || item->text.data[-1] == '\n') && str_starts(item->text, "define ");
}

// The function that holds all of these bytes, if an edit there leaves the rest split as it is.
static Function *function_around(const Document *document, uint32_t start, uint32_t end) {
  if (!document->program.paste.is_clean || document->program.paste.source.has_dangling_attributes ||
      document->program.outside.dependencies.rests_on_bodies)
    return NULL;
  uint32_t low = 0, high = document->program.functions.count;
  while (low < high) {
    uint32_t middle = (low + high) / 2;
    Function *function = function_at(&document->program, middle);
    const Item *item = &document->program.paste.source.items.data[function->item];
    uint32_t first = item->start;
    if (end >= first + item->text.length)
      low = middle + 1;
    else if (start < first)
      high = middle;
    else if (item->is_contested || item->is_repeat || item->has_repeat || item->is_unclosed)
      return NULL;
    else
      return start > first + item->header_length || is_header_apart(document, item) ? function : NULL;
  }
  return NULL;
}

static void splice_in_place(Document *document, uint32_t first_line, uint32_t line_count, uint32_t start,
                            uint32_t end, Str text) {
  Text *pasted = &document->pasted;
  uint32_t shift = text.length - (end - start), new_lines = str_count(text, '\n') + 1;
  memmove(pasted->data + start + text.length, pasted->data + end, pasted->count - end);
  memcpy(pasted->data + start, text.data, text.length);
  document->program.paste.text.length = pasted->count += shift;

  IndexVec *starts = &document->line_starts;
  uint32_t later = starts->count - first_line - line_count;
  VEC_RESERVE(&document->text_arena, starts, first_line + new_lines + later);
  memmove(starts->data + first_line + new_lines, starts->data + first_line + line_count,
          later * sizeof *starts->data);
  starts->count = first_line + 1;
  index_lines(document, starts, start, start + text.length);
  for (uint32_t i = 0; i < later; i++)
    starts->data[starts->count++] += shift;
}

// Moves all that follows an edited function. False if the edit did more than change that function.
static bool update_function(Document *document, Function *function, int32_t shift, int32_t line_shift) {
  Item *item = &document->program.paste.source.items.data[function->item], edited;
  Str text = {item->text.data, item->text.length + (uint32_t)shift};
  arena_reset(&document->program.scratch);
  if (!source_split_definition(&document->program.paste.source, &document->program.scratch, text, &edited) ||
      !str_equal(edited.name, item->name) || edited.mentions_dxil != item->mentions_dxil)
    return false;
  bool has_new_header = edited.header_hash != item->header_hash;
  if (has_new_header && !str_starts(text, "define "))
    return false;
  item->text = text;
  item->header_length = edited.header_length;
  item->header_hash = edited.header_hash;
  item->has_elision = edited.has_elision;
  if (has_new_header &&
      surroundings_have_changed(&document->program.outside.dependencies, document->outside_surroundings_hash,
                                &document->program.paste.source))
    return false;
  for (Item *later = item + 1; later <= &LAST(&document->program.paste.source.items); later++) {
    if (!later->map)
      later->text.data += shift;
    later->start += (uint32_t)shift;
    later->line += (uint32_t)line_shift;
  }
  EACH(diagnostic, &document->program.paste.diagnostics) {
    if (diagnostic->offset != NONE && diagnostic->offset > item->start)
      diagnostic->offset += (uint32_t)shift;
  }
  document_note_edit(document);
  reset_function(document, function);
  document->unread_from = MIN(document->unread_from, document->program.function_of_item[function->item]);
  if (has_new_header || document->has_readings_of_bodies)
    reset_affected_functions(document);
  program_trim_facts(&document->program);
  return true;
}

static void replace_some_lines(Document *document, uint32_t first, uint32_t line_count, Str text) {
  uint32_t lines = document_line_count(document), start = document->line_starts.data[first];
  uint32_t end = first + line_count < lines ? document->line_starts.data[first + line_count] - 1
                                            : document->pasted.count;
  Str pasted = text_str(&document->pasted);
  uint32_t new_length = pasted.length - (end - start) + text.length;
  Function *function = function_around(document, start, end);
  if (!document->refusal.length && new_length <= MIN(document->pasted.capacity, LIMIT_INPUT_BYTES)) {
    splice_in_place(document, first, line_count, start, end, text);
    if (function && update_function(document, function, (int32_t)(new_length - pasted.length),
                                    (int32_t)(document_line_count(document) - lines))) {
      document_update_directives(document, text);
      return;
    }
  } else {
    store_text(document, (Str){pasted.data, start}, text, str_skip(pasted, end));
  }
  split_text(document);
}

// An insertion replaces the line above it, or else the first, by that line and the new ones.
static void insert_lines(Document *document, uint32_t before, Str text) {
  uint32_t neighbour = before ? before - 1 : 0;
  Str line = document_line(document, neighbour);
  line.length += str_end(line) < str_end(text_str(&document->pasted)) && *str_end(line) == '\r';
  Arena arena = {0};
  Text joined = {.arena = &arena};
  text_add(&joined, before ? line : text);
  text_add_char(&joined, '\n');
  text_add(&joined, before ? text : line);
  replace_some_lines(document, neighbour, 1, text_str(&joined));
  arena_free(&arena);
}

const char *irlens_replace_lines(Document *document, uint32_t first_line, uint32_t line_count,
                                 const char *data, size_t length) {
  if (!first_line || (uint64_t)first_line - 1 + line_count > document_line_count(document))
    return "those lines are not all in the text";
  if (length > LIMIT_INPUT_BYTES)
    return "that text is past the limit on the size of input";
  Str text = {data, (uint32_t)length};
  document_forget_history(document);
  if (line_count)
    replace_some_lines(document, first_line - 1, line_count, text);
  else
    insert_lines(document, first_line - 1, text);
  return NULL;
}
