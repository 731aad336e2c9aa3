// Tokens of LLVM IR, as far as splitting and repairing text need them. Meaning is left to LLVM.
#pragma once

#include "support/str.h"

typedef enum {
  TOKEN_END,
  TOKEN_WORD,
  TOKEN_NUMBER,
  TOKEN_STRING,
  TOKEN_LABEL,     // with its colon
  TOKEN_LOCAL,     // %x
  TOKEN_GLOBAL,    // @x
  TOKEN_METADATA,  // !dbg or !7
  TOKEN_ATTRIBUTE, // #0 or #dbg_value
  TOKEN_SIGIL,     // $comdat or ^0
  TOKEN_MARK,      // any other single byte
} TokenKind;

typedef struct {
  TokenKind kind;
  Str text;
} Token;

typedef struct {
  const char *at, *end;
} Lexer;

static inline Lexer lexer_over(Str text) { return (Lexer){text.data, str_end(text)}; }
Token lex(Lexer *lexer);
static inline Token lex_peek(Lexer lexer) { return lex(&lexer); }
// After an opening bracket of any kind, moves past the one that closes it.
void lex_skip_group(Lexer *lexer);
// Moves past a whole group, if one with this opening bracket comes next.
void skip_optional_group(Lexer *lexer, char opener);
// Where the string or comment that starts at `at` ends. One that is never closed ends with its line.
const char *lex_string_end(const char *at, const char *end);
const char *lex_comment_end(const char *at, const char *end);

extern const bool name_chars[256];
static inline bool is_name_char(char c) { return name_chars[(unsigned char)c]; }
static inline bool is_mark(Token token, char mark) {
  return token.kind == TOKEN_MARK && *token.text.data == mark;
}
static inline bool is_word(Token token, const char *word) {
  return token.kind == TOKEN_WORD && str_is(token.text, word);
}
static inline bool is_numbered(Token token) { return token.text.length > 1 && is_digit(token.text.data[1]); }
// +1 for an opening bracket, -1 for a closing one, otherwise 0.
static inline int bracket_step(Token token) {
  if (token.kind != TOKEN_MARK)
    return 0;
  char c = *token.text.data;
  return (c == '(' || c == '[' || c == '{' || c == '<') - (c == ')' || c == ']' || c == '}' || c == '>');
}

// The name without its sigil, colon, quotes and escapes.
Str token_name(Arena *arena, Token token);
// The reverse: a name as IR spells it after a sigil.
Str spell_name(Arena *arena, Str name);
