#include "support/str.h"

#include "support/bytes.h"
#include "support/library.h"

#include <stdio.h>

bool str_ends(Str text, const char *suffix) {
  Str end = str_from(suffix);
  return text.length >= end.length && str_equal(str_skip(text, text.length - end.length), end);
}

bool str_consume_number(Str *text, uint32_t *number) {
  uint32_t digits = 0;
  uint64_t value = 0;
  for (; digits < text->length && is_digit(text->data[digits]); digits++)
    value = MIN(value * 10 + (uint64_t)(text->data[digits] - '0'), UINT32_MAX);
  if (!digits)
    return false;
  *text = str_skip(*text, digits);
  *number = (uint32_t)value;
  return true;
}

const char *str_find(Str text, const char *needle) {
  return text.length ? memmem(text.data, text.length, needle, strlen(needle)) : NULL;
}

Str str_split(Str *text, char separator) {
  const char *found = text->length ? memchr(text->data, separator, text->length) : NULL;
  Str head = found ? str_between(text->data, found) : *text;
  if (text->length)
    *text = str_skip(*text, head.length + (found != NULL));
  return head;
}

Str str_trim(Str text) {
  while (text.length && (is_blank(text.data[0]) || text.data[0] == '\n'))
    text = str_skip(text, 1);
  while (text.length && (is_blank(str_end(text)[-1]) || str_end(text)[-1] == '\n'))
    text.length--;
  return text;
}

bool str_among(Str word, const char *words) {
  for (Str rest = str_from(words); rest.length;)
    if (str_equal(word, str_split(&rest, ' ')))
      return true;
  return false;
}

uint32_t str_count(Str text, char wanted) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < text.length; i += RUN_LENGTH)
    count += (uint32_t)__builtin_popcount(run_mask(byte_run(text.data + i, str_end(text)) == wanted));
  return count;
}

uint64_t str_hash(Str text) { return llvm_hash(text.data, text.length); }

Str str_copy(Arena *arena, Str text) {
  char *copy = arena_alloc_raw(arena, (size_t)text.length + 1);
  if (text.length)
    memcpy(copy, text.data, text.length);
  copy[text.length] = 0;
  return (Str){copy, text.length};
}

static void text_vformat(Text *text, const char *format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  VEC_RESERVE(text->arena, text, text->count + 64);
  uint32_t room = text->capacity - text->count;
  uint32_t length = (uint32_t)vsnprintf(text->data + text->count, room, format, arguments);
  if (length >= room) {
    VEC_RESERVE(text->arena, text, text->count + length + 1);
    vsnprintf(text->data + text->count, (size_t)length + 1, format, again);
  }
  va_end(again);
  text->count += length;
}

Str str_vformat(Arena *arena, const char *format, va_list arguments) {
  Text text = {.arena = arena};
  text_vformat(&text, format, arguments);
  return text_str(&text);
}

Str str_format(Arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Str result = str_vformat(arena, format, arguments);
  va_end(arguments);
  return result;
}

void text_add(Text *text, Str more) {
  if (!more.length)
    return;
  VEC_RESERVE(text->arena, text, text->count + more.length);
  memcpy(text->data + text->count, more.data, more.length);
  text->count += more.length;
}

void text_collect(void *text, const char *data, size_t length) {
  text_add(text, (Str){data, (uint32_t)length});
}

void text_add_char(Text *text, char c) { PUSH(text->arena, text, c); }

void text_repeat(Text *text, char c, uint32_t count) {
  if (!count)
    return;
  VEC_RESERVE(text->arena, text, text->count + count);
  memset(text->data + text->count, c, count);
  text->count += count;
}

void text_format(Text *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  text_vformat(text, format, arguments);
  va_end(arguments);
}

void text_join(Text *text, const char *separator, Str more) {
  if (text->count && more.length)
    text_add(text, str_from(separator));
  text_add(text, more);
}
