#include "analysis/words/words.h"

#include "read/text/syntax.h"
#include "support/format.h"

#include <stdlib.h>

// No screen shows more than this around the cursor.
enum { NEARBY_BYTES = 1 << 15, MAX_MENTIONS = 500 };

// A token with what stands before it on its line.
typedef struct {
  Lexer lexer;
  Token token, previous;
  Token fp_type; // the last one
  bool is_in_nofpclass;
} Cursor;

// Where a name has one meaning.
typedef struct {
  const Paste *paste;
  Arena *arena;
  const Item *function; // NULL outside any
  Str text;             // of the function
} Scope;

static bool advance(Cursor *cursor) {
  cursor->is_in_nofpclass =
      is_word(cursor->token, "nofpclass") || (cursor->is_in_nofpclass && !is_mark(cursor->token, ')'));
  cursor->previous = cursor->token;
  cursor->token = lex(&cursor->lexer);
  if (is_fp_type(cursor->token))
    cursor->fp_type = cursor->token;
  return cursor->token.kind != TOKEN_END;
}

static uint32_t pasted_at(const Paste *paste, const char *at) {
  return map_offset(paste->map, (uint32_t)(at - paste->text.data));
}

// Empty for what a repair made up.
static Span span_of(const Paste *paste, Str text) {
  if (!text.length || map_is_inserted(paste->map, (uint32_t)(text.data - paste->text.data)))
    return (Span){0};
  return (Span){pasted_at(paste, text.data), pasted_at(paste, str_end(text) - 1) + 1};
}

// A label is marked without its colon.
static Span span_of_token(const Paste *paste, Token token) {
  return span_of(paste, (Str){token.text.data, token.text.length - (token.kind == TOKEN_LABEL)});
}

static const char *line_start(Str text, const char *at) {
  const char *newline = at > text.data ? memrchr(text.data, '\n', (size_t)(at - text.data)) : NULL;
  return newline ? newline + 1 : text.data;
}

// From its start to that of the next, in the text that was split.
static Str extent_of(const Paste *paste, const Item *item) {
  uint32_t end = item < &LAST(&paste->source.items) ? item[1].start : paste->text.length;
  return (Str){paste->text.data + item->start, end - item->start};
}

// NULL before the first.
static const Item *item_around(const Paste *paste, uint32_t offset) {
  uint32_t low = 0, high = paste->source.items.count;
  while (low < high) {
    uint32_t middle = (low + high) / 2;
    if (map_offset(paste->map, paste->source.items.data[middle].start) <= offset)
      low = middle + 1;
    else
      high = middle;
  }
  return low ? &paste->source.items.data[low - 1] : NULL;
}

static bool is_name(Token token) {
  return token.kind == TOKEN_LOCAL || token.kind == TOKEN_LABEL || token.kind == TOKEN_GLOBAL ||
         token.kind == TOKEN_METADATA || (token.kind == TOKEN_ATTRIBUTE && is_numbered(token));
}

// Moves to the next token that has this name, whatever its sigil. Lines that lack its spelling are skipped.
static bool advance_to_name(Cursor *cursor, Str name, Str spelling, Arena *arena) {
  for (;;) {
    Str rest = str_between(cursor->lexer.at, cursor->lexer.end);
    const char *found = memmem(rest.data, rest.length, spelling.data, spelling.length);
    if (!found)
      return false;
    cursor->lexer.at = line_start(rest, found);
    while (cursor->lexer.at <= found && advance(cursor))
      if (is_name(cursor->token) && str_equal(token_name(arena, cursor->token), name))
        return true;
  }
}

// A value and a type may share a name, as numbered ones often do. A type is followed by a value, or else
// follows one of a few words.
static bool stands_as_type(const Cursor *cursor) {
  Token next = lex_peek(cursor->lexer);
  bool is_on_line = !str_find(str_between(cursor->lexer.at, next.text.data), "\n");
  return (is_on_line && (next.kind == TOKEN_LOCAL || next.kind == TOKEN_GLOBAL || is_mark(next, '*') ||
                         is_mark(next, '{') || str_among(next.text, "undef poison zeroinitializer"))) ||
         is_mark(cursor->previous, '(') ||
         str_among(cursor->previous.text, "alloca load volatile getelementptr inbounds nuw nusw phi call x");
}

static WordKind kind_of_name(const Scope *scope, const Cursor *cursor, Str name) {
  const Source *source = &scope->paste->source;
  const char *at = cursor->token.text.data;
  switch (cursor->token.kind) {
  case TOKEN_GLOBAL: return str_starts(name, "llvm.") ? WORD_INTRINSIC : WORD_GLOBAL;
  case TOKEN_METADATA: return WORD_METADATA;
  case TOKEN_ATTRIBUTE: return WORD_ATTRIBUTES;
  case TOKEN_LABEL: return scope->function ? WORD_LOCAL : WORD_NONE;
  default: break;
  }
  if (!source_find(source, &source->types, name))
    return WORD_LOCAL;
  bool is_in_function = scope->function && at >= scope->text.data && at < str_end(scope->text);
  return !is_in_function || stands_as_type(cursor) ? WORD_TYPE : WORD_LOCAL;
}

static bool defines_local(const Scope *scope, const Cursor *cursor) {
  Token next = lex_peek(cursor->lexer);
  if (cursor->token.text.data < scope->text.data + scope->function->header_length)
    return is_mark(next, ',') || is_mark(next, ')');
  return cursor->token.kind == TOKEN_LABEL || is_mark(next, '=');
}

// Of a name that is defined more than once, as in a dump of passes: the one at hand, or else the first.
static const Item *defining_item(const Scope *scope, WordKind kind, Str name) {
  const Source *source = &scope->paste->source;
  bool is_global = kind == WORD_GLOBAL || kind == WORD_INTRINSIC;
  if (scope->function && (kind == WORD_LOCAL || (is_global && str_equal(scope->function->name, name))))
    return scope->function;
  return kind == WORD_LOCAL ? NULL
                            : source_find(source,
                                          is_global                 ? &source->globals
                                          : kind == WORD_TYPE       ? &source->types
                                          : kind == WORD_ATTRIBUTES ? &source->attributes
                                                                    : &source->metadata,
                                          name);
}

static Str spelling_of(Token token) {
  Str spelling =
      token.kind == TOKEN_LABEL ? (Str){token.text.data, token.text.length - 1} : str_skip(token.text, 1);
  if (spelling.length > 2 && str_consume(&spelling, "\""))
    spelling.length--;
  return spelling;
}

static void follow_name(const Scope *scope, const Cursor *origin, Word *word) {
  const Paste *paste = scope->paste;
  Str name = token_name(scope->arena, origin->token), spelling = spelling_of(origin->token);
  word->kind = kind_of_name(scope, origin, name);
  const Item *item = defining_item(scope, word->kind, name);
  if (!spelling.length || word->kind == WORD_NONE || (word->kind == WORD_LOCAL && !item))
    return;
  for (Cursor cursor = {.lexer = lexer_over(item ? extent_of(paste, item) : STR(""))};
       !word->definition.end && advance_to_name(&cursor, name, spelling, scope->arena);)
    if (kind_of_name(scope, &cursor, name) == word->kind &&
        (word->kind != WORD_LOCAL || defines_local(scope, &cursor)))
      word->definition = span_of_token(paste, cursor.token);

  Str text = word->kind == WORD_LOCAL ? scope->text : paste->text;
  const char *at = origin->token.text.data;
  Cursor cursor = {.lexer = {line_start(text, at - MIN(at - text.data, NEARBY_BYTES)), str_end(text)}};
  cursor.lexer.end = origin->lexer.at + MIN(str_end(text) - origin->lexer.at, NEARBY_BYTES);
  while (word->mentions.count < MAX_MENTIONS && advance_to_name(&cursor, name, spelling, scope->arena)) {
    Span span = span_of_token(paste, cursor.token);
    bool may_be_cut = cursor.lexer.at == cursor.lexer.end && cursor.lexer.end < str_end(text);
    if (span.end && !may_be_cut && kind_of_name(scope, &cursor, name) == word->kind)
      PUSH(scope->arena, &word->mentions, span);
  }
}

// After "0x" come the bits of the equal double, after "0xH" and "0xR" those of a half and a bfloat, and after
// LLVM 23's "f0x" those of the type itself. NULL for any other spelling, and for the wide formats.
static const FpFormat *format_of_digits(Str *digits, Token type) {
  if (str_consume(digits, "0xH"))
    return &fp_formats[FORMAT_HALF];
  if (str_consume(digits, "0xR"))
    return &fp_formats[FORMAT_BFLOAT];
  if (str_consume(digits, "0x"))
    return &fp_formats[FORMAT_DOUBLE];
  if (!str_consume(digits, "f0x"))
    return NULL;
  return digits->length == 4    ? &fp_formats[is_word(type, "bfloat") ? FORMAT_BFLOAT : FORMAT_HALF]
         : digits->length == 8  ? &fp_formats[FORMAT_FLOAT]
         : digits->length == 16 ? &fp_formats[FORMAT_DOUBLE]
                                : NULL;
}

static bool read_hex_float(const Cursor *cursor, Arena *arena, double *value) {
  Str digits = cursor->token.text;
  const FpFormat *format = format_of_digits(&digits, cursor->fp_type);
  const char *text = str_copy(arena, digits).data;
  if (!format || !digits.length || digits.length > format->bits / 4 ||
      strspn(text, "0123456789abcdefABCDEF") < digits.length)
    return false;
  *value = format_value(format, strtoull(text, NULL, 16));
  return true;
}

static bool touches(Span span, uint32_t offset) {
  return span.end && span.start <= offset && offset <= span.end;
}

// A string holds the words of attributes, as in "preserve-sign,ieee".
static Word word_in_string(const Paste *paste, Str string, uint32_t offset) {
  for (const char *start = string.data, *end; start < str_end(string); start = end + 1) {
    for (end = start; end < str_end(string) && is_name_char(*end);)
      end++;
    if (touches(span_of(paste, str_between(start, end)), offset))
      return (Word){.kind = WORD_KEYWORD, .span = span_of(paste, str_between(start, end))};
  }
  return (Word){0};
}

Word word_at(const Paste *paste, uint32_t offset, Arena *arena) {
  const Item *item = item_around(paste, offset);
  if (!item)
    return (Word){0};
  Scope scope = {paste, arena, item->kind == ITEM_DEFINE ? item : NULL, extent_of(paste, item)};
  Cursor cursor = {.lexer = lexer_over(scope.text)};
  if (!paste->map)
    cursor.lexer.at = line_start(scope.text, paste->text.data + MIN(offset, paste->text.length));
  Word word = {0};
  while (!touches(word.span, offset) || cursor.token.kind == TOKEN_MARK) {
    if (!advance(&cursor) || (word.span = span_of_token(paste, cursor.token)).start > offset)
      return (Word){0};
  }
  if (cursor.token.kind == TOKEN_STRING)
    return word_in_string(paste, cursor.token.text, offset);
  if (is_name(cursor.token))
    follow_name(&scope, &cursor, &word);
  else if ((word.has_value = read_hex_float(&cursor, arena, &word.value)) ||
           cursor.token.kind == TOKEN_NUMBER)
    word.kind = WORD_CONSTANT;
  else
    word.kind = cursor.is_in_nofpclass ? WORD_CLASS : WORD_KEYWORD;
  return word;
}
