// Borrowed strings, and text that grows in an arena.
#pragma once

#include "support/arena.h"

#include <stdarg.h>
#include <string.h>

// Not terminated by a NUL.
typedef struct {
  const char *data;
  uint32_t length;
} Str;

typedef VEC(Str) StrVec;

#define STR(literal) ((Str){"" literal, sizeof(literal) - 1})
// The arguments of "%.*s". The expression is evaluated twice, so it must give the same text each time.
#define STR_ARG(text) (int)(text).length, str_bytes(text)
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

static inline const char *str_bytes(Str text) { return text.data ? text.data : ""; }
static inline Str str_from(const char *text) { return (Str){text, (uint32_t)strlen(text)}; }
static inline Str str_between(const char *start, const char *end) {
  return (Str){start, (uint32_t)(end - start)};
}
static inline const char *str_end(Str text) { return text.data + text.length; }
static inline Str str_skip(Str text, uint32_t count) { return (Str){text.data + count, text.length - count}; }

static inline bool str_equal(Str a, Str b) {
  return a.length == b.length && (!a.length || memcmp(a.data, b.data, a.length) == 0);
}

static inline bool str_is(Str text, const char *word) { return str_equal(text, str_from(word)); }

static inline bool str_starts(Str text, const char *prefix) {
  size_t length = strlen(prefix);
  return text.length >= length && (!length || memcmp(text.data, prefix, length) == 0);
}

static inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
static inline bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
static inline bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }

bool str_ends(Str text, const char *suffix);
// Removes the prefix, if the text has it.
static inline bool str_consume(Str *text, const char *prefix) {
  if (!str_starts(*text, prefix))
    return false;
  *text = str_skip(*text, (uint32_t)strlen(prefix));
  return true;
}

// Removes leading digits and gives their value, saturated; false if there are none.
bool str_consume_number(Str *text, uint32_t *number);
const char *str_find(Str text, const char *needle);
// Removes and returns the text before the next separator, which is dropped too.
Str str_split(Str *text, char separator);
Str str_trim(Str text);
// Whether `word` is one of the space-separated `words`.
bool str_among(Str word, const char *words);
// `wanted` is not NUL.
uint32_t str_count(Str text, char wanted);
uint64_t str_hash(Str text);
Str str_copy(Arena *arena, Str text); // also terminated by a NUL
Str str_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
Str str_vformat(Arena *arena, const char *format, va_list arguments);

typedef struct {
  Arena *arena;
  char *data;
  uint32_t count, capacity;
} Text;

static inline Str text_str(const Text *text) { return (Str){text->data ? text->data : "", text->count}; }
void text_add(Text *text, Str more);
// The same, as a callback for writers.
void text_collect(void *text, const char *data, size_t length);
void text_add_char(Text *text, char c);
void text_repeat(Text *text, char c, uint32_t count);
void text_format(Text *text, const char *format, ...) PRINTF_LIKE(2);
// Adds `more`, after `separator` unless the text is empty.
void text_join(Text *text, const char *separator, Str more);
