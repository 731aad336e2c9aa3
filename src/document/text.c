// Takes new text and edits, and decides what of the earlier work still holds.
#include "document/document.h"

#include "support/bytes.h"
#include "support/limits.h"
#include "read/repair/repair.h"
#include "read/text/files.h"

#include <stdlib.h>

// Spare bytes, which let typing go on without moving the text.
enum { ROOM_FOR_TYPING = 4096 };

static void reset_function(Document *document, Function *function) {
  document_drop_facts_of(document, function);
  arena_free(&function->arena);
  *function = (Function){.item = function->item};
}

static void delete_function(Document *document, Function *function) {
  if (function)
    reset_function(document, function);
  free(function);
}

Document *irlens_document_new(void) {
  Document *document = checked_realloc(NULL, sizeof *document);
  *document = (Document){.pasted.arena = &document->text_arena};
  irlens_set_text(document, "", 0);
  return document;
}

void irlens_document_delete(Document *document) {
  if (!document)
    return;
  EACH(function, &document->functions)
    delete_function(document, *function);
  Arena *arenas[] = {&document->option_arena, &document->text_arena,     &document->source_arena,
                     &document->types.arena,  &document->analysis_arena, &document->scratch,
                     &document->unit_scratch, &document->path_arena,     &document->next_text_arena,
                     &document->fact_arena};
  for (size_t i = 0; i < COUNT_OF(arenas); i++)
    arena_free(arenas[i]);
  pool_free(&document->pool);
  free(document);
}

void document_forget_reading(Document *document) {
  document_forget_facts(document);
  EACH(function, &document->functions)
    reset_function(document, *function);
  document->unread_from = 0;
}

uint32_t document_line_count(const Document *document) { return document->line_starts.count; }

Str document_line(const Document *document, uint32_t line) {
  const IndexVec *starts = &document->line_starts;
  uint32_t end = line + 1 < starts->count ? starts->data[line + 1] - 1 : document->pasted.count;
  Str text = {document->pasted.data + starts->data[line], end - starts->data[line]};
  text.length -= str_ends(text, "\r");
  return text;
}

Item function_item(const Document *document, const Function *function) {
  Item item = document->source.items.data[function->item];
  if (!function->read_as.text.data)
    return item;
  item.text = function->read_as.text;
  item.header_length = function->read_as.header_length;
  item.is_partial = function->read_as.is_partial;
  item.has_gaps = function->read_as.has_gaps;
  item.lacks_types = function->read_as.lacks_types;
  return item;
}

uint32_t function_named(const Document *document, Str name) {
  const Item *item = source_find(&document->source, &document->source.globals, name);
  return item && !item->is_contested ? document->function_of_item[item - document->source.items.data] : NONE;
}

static void reset_affected_functions(Document *document) {
  for (uint32_t index = document->functions.count; index-- > 0;) {
    Function *function = function_at(document, index);
    if (!surroundings_have_changed(&function->surroundings, &document->source))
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
    if (old[i]->state != FUNCTION_UNREAD)
      map_put(&document->scratch, &by_hash, old[i]->text_hash, i);
  document->function_of_item = arena_indices(arena, document->source.items.count);
  for (uint32_t index = 0; index < document->source.items.count; index++) {
    const Item *item = &document->source.items.data[index];
    if (item->kind != ITEM_DEFINE)
      continue;
    uint32_t match = by_hash.count ? map_get(&by_hash, hash_function(item)) : NONE;
    Function *function = match == NONE ? NULL : old[match];
    if (function)
      old[match] = NULL;
    else
      function = memset(checked_realloc(NULL, sizeof *function), 0, sizeof *function);
    function->item = index;
    document->function_of_item[index] = document->functions.count;
    PUSH(arena, &document->functions, function);
  }
  for (uint32_t i = 0; i < old_count; i++)
    delete_function(document, old[i]);
}

static void split_text(Document *document) {
  document_note_edit(document);
  Arena previous = document->source_arena, *arena = &document->source_arena;
  Function **old = document->functions.data;
  uint32_t old_count = document->functions.count;
  *arena = (Arena){0};
  document->functions = (__typeof__(document->functions)){0};
  document->diagnostics = (Diagnostics){0};
  document->unread_from = 0;
  if (document->refusal.length)
    diagnose(arena, &document->diagnostics, SEVERITY_ERROR, 0, "%.*s", STR_ARG(document->refusal));

  Str pasted = document->refusal.length ? STR("") : text_str(&document->pasted);
  document->readable = repair_and_split(arena, pasted, &document->source, &document->diagnostics);
  document->needed_help = document->readable.data != pasted.data || document->source.has_dangling_attributes;
  document_read_module(document);
  uint64_t shared_hash = hash_shared_items(document);
  arena_reset(&document->scratch);
  match_functions(document, old, old_count, shared_hash == document->shared_hash);
  document->shared_hash = shared_hash;
  arena_free(&previous);
  reset_affected_functions(document);
  // Its answers name the module's tables by address.
  pool_free(&document->pool);
  document_trim_facts(document);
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
  store_text(document, (Str){0}, decoded, (Str){0});
  if (error.length)
    document->refusal = str_copy(&document->text_arena, error);
  arena_free(&arena);
  split_text(document);
  document->parse_time = milliseconds_now() - start;
  document->analysis_time = 0;
}

// Whether a change to this header can affect only what names it.
static bool is_header_apart(const Document *document, const Item *item) {
  return !document->needed_help && !document->diagnostics.count && !document->source.looks_foreign &&
         !item->column && str_starts(item->text, "define ");
}

// The function that holds all of these bytes, if an edit there leaves the rest split as it is.
static Function *function_around(const Document *document, uint32_t start, uint32_t end) {
  if (document->readable.data != document->pasted.data || document->source.has_dangling_attributes)
    return NULL;
  uint32_t low = 0, high = document->functions.count;
  while (low < high) {
    uint32_t middle = (low + high) / 2;
    Function *function = function_at(document, middle);
    const Item *item = &document->source.items.data[function->item];
    uint32_t first = (uint32_t)(item->text.data - document->pasted.data);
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
  document->readable.length = pasted->count += shift;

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
  Item *item = &document->source.items.data[function->item], edited;
  Str text = {item->text.data, item->text.length + (uint32_t)shift};
  arena_reset(&document->scratch);
  if (!source_split_definition(&document->source, &document->scratch, text, &edited) ||
      !str_equal(edited.name, item->name))
    return false;
  bool has_new_header = edited.header_hash != item->header_hash;
  if (has_new_header && !str_starts(text, "define "))
    return false;
  item->text = text;
  item->header_length = edited.header_length;
  item->header_hash = edited.header_hash;
  if (has_new_header && surroundings_have_changed(&document->module_surroundings, &document->source))
    return false;
  for (Item *later = item + 1; later <= &LAST(&document->source.items); later++) {
    if (!later->is_repaired)
      later->text.data += shift;
    later->line += (uint32_t)line_shift;
  }
  EACH(diagnostic, &document->diagnostics)
    diagnostic->line += diagnostic->line > item->line ? (uint32_t)line_shift : 0;
  document_note_edit(document);
  reset_function(document, function);
  document->unread_from = MIN(document->unread_from, document->function_of_item[function->item]);
  if (has_new_header)
    reset_affected_functions(document);
  document_trim_facts(document);
  return true;
}

void irlens_replace_lines(Document *document, uint32_t first_line, uint32_t line_count, const char *data,
                          size_t length) {
  uint32_t lines = document_line_count(document), first = MIN(MAX(first_line, 1), lines) - 1;
  line_count = MIN(MAX(line_count, 1), lines - first);
  uint32_t start = document->line_starts.data[first];
  uint32_t end = first + line_count < lines ? document->line_starts.data[first + line_count] - 1
                                            : document->pasted.count;
  Str pasted = text_str(&document->pasted), text = {data, (uint32_t)MIN(length, LIMIT_INPUT_BYTES + 1)};
  uint32_t new_length = pasted.length - (end - start) + text.length;
  Function *function = function_around(document, start, end);
  if (!document->refusal.length && new_length <= MIN(document->pasted.capacity, LIMIT_INPUT_BYTES)) {
    splice_in_place(document, first, line_count, start, end, text);
    if (function && update_function(document, function, (int32_t)(new_length - pasted.length),
                                    (int32_t)(document_line_count(document) - lines)))
      return;
  } else {
    store_text(document, (Str){pasted.data, start}, text, str_skip(pasted, end));
  }
  split_text(document);
}
