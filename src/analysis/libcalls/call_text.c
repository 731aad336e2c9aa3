// Finds a call's parts in the text, so that a fold can reuse them as they were written.
#include "analysis/libcalls/fold.h"

#include "read/text/lexer.h"

static bool starts_value(Token token, Token previous) {
  if (token.kind == TOKEN_WORD)
    return str_among(token.text,
                     "zeroinitializer undef poison null true false splat getelementptr addrspacecast bitcast "
                     "inttoptr ptrtoint add sub xor trunc extractelement insertelement shufflevector") ||
           str_starts(token.text, "u0x") || str_starts(token.text, "s0x");
  return token.kind == TOKEN_LOCAL || token.kind == TOKEN_GLOBAL || is_mark(token, '<') ||
         (token.kind == TOKEN_NUMBER && !is_word(previous, "align")) || is_mark(token, '+');
}

// An argument is a type, attributes and a value.
static Operand read_operand(Str argument) {
  Lexer lexer = lexer_over(argument);
  Token previous = lex(&lexer), token;
  if (bracket_step(previous) > 0)
    lex_skip_group(&lexer);
  const char *type_end = lexer.at;
  for (bool is_type = true; (token = lex(&lexer)).kind != TOKEN_END && !starts_value(token, previous);
       previous = token) {
    if (is_mark(token, '('))
      lex_skip_group(&lexer);
    is_type &= is_mark(token, '*') || is_mark(token, '(') || is_word(token, "addrspace");
    type_end = is_type ? lexer.at : type_end;
  }
  return (Operand){str_between(argument.data, type_end), str_between(token.text.data, str_end(argument))};
}

static bool read_arguments(Lexer *lexer, CallText *text) {
  const char *start = NULL, *end = NULL;
  for (Token token; (token = lex(lexer)).kind != TOKEN_END;) {
    if (!is_mark(token, ',') && !is_mark(token, ')')) {
      start = start ? start : token.text.data;
      if (bracket_step(token) > 0)
        lex_skip_group(lexer);
      end = lexer->at;
      continue;
    }
    if (!start || text->argument_count == COUNT_OF(text->arguments))
      return false;
    text->arguments[text->argument_count] = str_between(start, end);
    text->operands[text->argument_count++] = read_operand(str_between(start, end));
    start = NULL;
    if (is_mark(token, ')'))
      return true;
  }
  return false;
}

// Attributes, operand bundles and attachments follow the arguments.
static void read_tail(Lexer *lexer, CallText *text) {
  for (Token previous = {0};;) {
    Lexer ahead = *lexer;
    Token token = lex(&ahead);
    bool is_attribute = token.kind == TOKEN_WORD &&
                        !str_among(token.text, "ret br switch call tail store unreachable fence invoke") &&
                        !str_find(str_between(lexer->at, token.text.data), "\n");
    bool is_part = is_attribute || token.kind == TOKEN_METADATA || token.kind == TOKEN_STRING ||
                   bracket_step(token) > 0 || (token.kind == TOKEN_ATTRIBUTE && is_numbered(token)) ||
                   is_mark(token, ',') || is_mark(token, '=') || is_mark(token, '!');
    if (!is_part)
      return;
    if (bracket_step(token) > 0)
      lex_skip_group(&ahead);
    if (str_is(token.text, "!dbg") && is_mark(previous, ',') && is_numbered(lex_peek(ahead)))
      text->debug_location = str_between(previous.text.data, str_end(lex_peek(ahead).text));
    *lexer = ahead;
    previous = token;
  }
}

static bool is_convention(Str word) {
  return str_ends(word, "cc") || str_among(word, "spir_func spir_kernel ptx_device ptx_kernel") ||
         str_starts(word, "amdgpu_") || str_ends(word, "_pcs");
}

// A convention follows a call's flags, or a header's linkage and visibility.
Str read_convention(Str text) {
  Lexer lexer = lexer_over(text);
  const char *place = text.data;
  for (Token token; (token = lex(&lexer)).kind != TOKEN_END && token.kind != TOKEN_GLOBAL;) {
    bool is_numbered_convention = token.kind == TOKEN_WORD && token.text.length > 2 &&
                                  str_starts(token.text, "cc") && is_digit(token.text.data[2]);
    if (is_word(token, "cc"))
      lex(&lexer);
    if (token.kind == TOKEN_WORD && (is_numbered_convention || is_convention(token.text)))
      return str_between(token.text.data, lex_peek(lexer).text.data);
    if (token.kind == TOKEN_WORD &&
        str_among(token.text, "call fast reassoc nnan ninf nsz arcp contract afn"))
      place = lex_peek(lexer).text.data;
  }
  return (Str){place, 0};
}

bool read_call_text(const Item *item, const IrValue *call, CallText *text) {
  *text = (CallText){0};
  const char *start = item->text.data + call->offset;
  Lexer lexer = {start, str_end(item->text)};
  Token token;
  while ((token = lex(&lexer)).kind != TOKEN_GLOBAL && token.kind != TOKEN_END)
    ;
  text->callee = token.text;
  if (!is_mark(lex(&lexer), '(') || !read_arguments(&lexer, text) ||
      text->argument_count != call->operand_count)
    return false;
  read_tail(&lexer, text);
  text->whole = str_between(start, lexer.at);
  text->convention = read_convention(text->whole);
  return true;
}
