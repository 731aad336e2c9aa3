#include "read/text/lexer.h"

#include <ctype.h>
#include <stdlib.h>

__extension__ const bool name_chars[256] = {['0' ... '9'] = true, ['A' ... 'Z'] = true, ['a' ... 'z'] = true,
                                            ['$'] = true,         ['-'] = true,         ['.'] = true,
                                            ['_'] = true};

static const char *line_end(const char *at, const char *end) {
  const char *newline = memchr(at, '\n', (size_t)(end - at));
  return newline ? newline : end;
}

// LLVM lets strings and comments span lines, but one left open must not swallow other functions.
static const char *closed_by(const char *start, const char *end, const char *closer) {
  for (const char *at = start; at < end; at++) {
    if (*at == *closer && str_starts(str_between(at, end), closer))
      return at + strlen(closer);
    if (*at == '\n' && *closer == '"' &&
        (str_is(str_trim(str_between(at, line_end(at + 1, end))), "}") ||
         str_starts(str_between(at, end), "\ndefine ")))
      break;
  }
  return NULL;
}

const char *lex_string_end(const char *at, const char *end) {
  const char *closed = closed_by(at + 1, end, "\"");
  return closed ? closed : line_end(at, end);
}

const char *lex_comment_end(const char *at, const char *end) {
  if (*at == ';')
    return line_end(at, end);
  const char *closed = closed_by(at + 2, end, "*/");
  return closed ? closed : end;
}

static const char *name_end(const char *at, const char *end) {
  while (at < end && is_name_char(*at))
    at++;
  return at;
}

static const char *skip_space(const char *at, const char *end) {
  while (at < end) {
    if (is_blank(*at) || *at == '\n')
      at++;
    else if (*at == ';' || (*at == '/' && at + 1 < end && at[1] == '*'))
      at = lex_comment_end(at, end);
    else
      break;
  }
  return at;
}

static TokenKind sigil_kind(char c) {
  switch (c) {
  case '%': return TOKEN_LOCAL;
  case '@': return TOKEN_GLOBAL;
  case '!': return TOKEN_METADATA;
  case '#': return TOKEN_ATTRIBUTE;
  case '$':
  case '^': return TOKEN_SIGIL;
  default: return TOKEN_MARK;
  }
}

Token lex(Lexer *lexer) {
  const char *end = lexer->end, *start = skip_space(lexer->at, end), *at = start;
  TokenKind kind = start == end ? TOKEN_END : sigil_kind(*start);
  if (kind != TOKEN_END && kind != TOKEN_MARK) {
    bool quoted = start + 1 < end && start[1] == '"' && kind != TOKEN_METADATA;
    at = quoted ? lex_string_end(start + 1, end) : name_end(start + 1, end);
    while (kind == TOKEN_METADATA && at < end && *at == '\\')
      at = name_end(at + 1, end);
    if (*start == '$' && !quoted && at < end && *at == ':') // a name may start with it, too
      return (Token){TOKEN_LABEL, str_between(start, lexer->at = at + 1)};
    if (at == start + 1)
      kind = TOKEN_MARK;
  } else if (kind == TOKEN_MARK && (*start == '"' || is_name_char(*start))) {
    at = *start == '"' ? lex_string_end(start, end) : name_end(start, end);
    kind = *start == '"' ? TOKEN_STRING : is_digit(*start) || *start == '-' ? TOKEN_NUMBER : TOKEN_WORD;
    if (kind == TOKEN_NUMBER && at < end && *at == '+' && strchr("eEpP", at[-1]))
      at = name_end(at + 1, end);
    if (at < end && *at == ':') {
      kind = TOKEN_LABEL;
      at++;
    }
  } else if (kind == TOKEN_MARK) {
    at++;
  }
  lexer->at = at;
  return (Token){kind, str_between(start, at)};
}

void lex_skip_group(Lexer *lexer) {
  for (int depth = 1; depth > 0;) {
    Token token = lex(lexer);
    if (token.kind == TOKEN_END)
      return;
    depth += bracket_step(token);
  }
}

void skip_optional_group(Lexer *lexer, char opener) {
  if (!is_mark(lex_peek(*lexer), opener))
    return;
  lex(lexer);
  lex_skip_group(lexer);
}

Str token_name(Arena *arena, Token token) {
  Str name =
      token.kind == TOKEN_LABEL ? (Str){token.text.data, token.text.length - 1} : str_skip(token.text, 1);
  if (!str_consume(&name, "\""))
    return name;
  name.length -= str_ends(name, "\"");
  if (!str_find(name, "\\"))
    return name;
  Text plain = {.arena = arena};
  for (const char *at = name.data, *end = str_end(name); at < end; at++) {
    if (*at == '\\' && end - at > 2 && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
      text_add_char(&plain, (char)strtol((char[]){at[1], at[2], 0}, NULL, 16));
      at += 2;
    } else {
      text_add_char(&plain, *at);
      at += *at == '\\' && end - at > 1 && at[1] == '\\';
    }
  }
  return text_str(&plain);
}

Str spell_name(Arena *arena, Str name) {
  if (name.length && !is_digit(*name.data) && name_end(name.data, str_end(name)) == str_end(name))
    return name;
  Text quoted = {.arena = arena};
  text_add_char(&quoted, '"');
  for (uint32_t i = 0; i < name.length; i++) {
    unsigned char byte = (unsigned char)name.data[i];
    if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\')
      text_format(&quoted, "\\%02X", byte);
    else
      text_add_char(&quoted, (char)byte);
  }
  text_add_char(&quoted, '"');
  return text_str(&quoted);
}
