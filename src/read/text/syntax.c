#include "read/text/syntax.h"

#include <ctype.h>

bool is_terminator(Token token) {
  return token.kind == TOKEN_WORD &&
         str_among(
             token.text,
             "ret br switch unreachable invoke resume indirectbr callbr catchswitch catchret cleanupret");
}

bool is_opcode(Token token) {
  return token.kind == TOKEN_WORD &&
         (str_among(token.text, "load store call fadd fsub fmul fdiv frem fneg add sub mul udiv sdiv urem "
                                "srem shl lshr ashr and or "
                                "xor icmp fcmp phi select getelementptr alloca trunc zext sext fptrunc fpext "
                                "fptoui fptosi uitofp "
                                "sitofp ptrtoint ptrtoaddr inttoptr bitcast addrspacecast extractelement "
                                "insertelement shufflevector "
                                "extractvalue insertvalue freeze fence cmpxchg atomicrmw va_arg landingpad "
                                "catchpad cleanuppad") ||
          is_terminator(token));
}

bool is_fast_math_flag(Token token) {
  return token.kind == TOKEN_WORD && str_among(token.text, "fast nnan ninf nsz arcp contract afn reassoc");
}

bool is_fp_type(Token token) {
  return token.kind == TOKEN_WORD &&
         str_among(token.text, "float double half bfloat fp128 x86_fp80 ppc_fp128");
}

uint32_t bits_of_type(Str type) {
  uint32_t bits = str_among(type, "half bfloat")       ? 16
                  : str_is(type, "float")              ? 32
                  : str_is(type, "double")             ? 64
                  : str_is(type, "x86_fp80")           ? 80
                  : str_among(type, "fp128 ppc_fp128") ? 128
                                                       : 0;
  return str_consume(&type, "i") && str_consume_number(&type, &bits) && type.length ? 0 : bits;
}

bool spells_bits_of(Token token, Token type) {
  Str digits = token.text;
  if (!str_consume(&digits, "0x") || digits.length * 4 != bits_of_type(type.text))
    return false;
  while (digits.length && isxdigit((unsigned char)*digits.data))
    digits = str_skip(digits, 1);
  return !digits.length;
}

bool starts_type(Token token) {
  if (token.kind != TOKEN_WORD)
    return is_mark(token, '<') || is_mark(token, '[') || is_mark(token, '{');
  Str width = token.text;
  uint32_t bits;
  return (str_consume(&width, "i") && str_consume_number(&width, &bits) && !width.length) ||
         is_fp_type(token) || str_among(token.text, "ptr void label metadata token target x86_amx x86_mmx");
}

Str finish_type(Lexer *lexer, Token first) {
  if (bracket_step(first) > 0)
    lex_skip_group(lexer);
  for (;;) {
    Lexer ahead = *lexer;
    Token token = lex(&ahead);
    if (is_word(token, "addrspace"))
      token = lex(&ahead);
    if (is_mark(token, '('))
      lex_skip_group(&ahead);
    else if (!is_mark(token, '*'))
      return str_between(first.text.data, lexer->at);
    *lexer = ahead;
  }
}

Str pointee_of(Str type) {
  if (!str_ends(type, "*"))
    return (Str){0};
  type = str_trim((Str){type.data, type.length - 1});
  const char *open = str_ends(type, ")") ? memrchr(type.data, '(', type.length) : NULL;
  Str before = open ? str_between(type.data, open) : (Str){0};
  return str_ends(before, "addrspace") ? str_trim((Str){before.data, before.length - STR("addrspace").length})
                                       : type;
}

bool is_code_line(Str line) {
  Lexer lexer = lexer_over(line);
  Token first = lex(&lexer), token = lex(&lexer);
  if (first.kind == TOKEN_LABEL)
    return token.kind == TOKEN_END || token.kind == TOKEN_LOCAL || is_opcode(token);
  if (first.kind == TOKEN_LOCAL)
    return is_mark(token, '=') && (token = lex(&lexer)).kind == TOKEN_WORD && !is_word(token, "type");
  if (str_starts(first.text, "#dbg_") || (is_word(first, "unreachable") && token.kind == TOKEN_END) ||
      (is_word(first, "fence") && str_among(token.text, "syncscope acquire release acq_rel seq_cst")) ||
      (str_among(first.text, "catchret cleanupret") && is_word(token, "from")))
    return true;
  if (!is_opcode(first) && !(str_among(first.text, "tail musttail notail") && is_word(token, "call")))
    return false;
  // Assembly and English start with such words too, but no type follows there.
  for (int words = 0; words < 12 && token.kind == TOKEN_WORD && !starts_type(token); words++) {
    if (is_mark(token = lex(&lexer), '(')) {
      lex_skip_group(&lexer);
      token = lex(&lexer);
    }
  }
  if (token.kind == TOKEN_LOCAL)
    return str_find(line, ", ptr") ||
           (str_among(first.text, "ret store resume") && lex(&lexer).kind == TOKEN_LOCAL);
  return starts_type(token) &&
         (!is_mark(token, '[') || (lex(&lexer).kind == TOKEN_NUMBER && is_word(lex(&lexer), "x")));
}

bool is_continuation(Str line) {
  Lexer lexer = lexer_over(line);
  Token first = lex(&lexer), second = lex(&lexer);
  if (is_word(first, "to"))
    return is_word(second, "label");
  if (str_among(first.text, "catch filter"))
    return starts_type(second);
  if (is_word(first, "cleanup") || is_mark(first, ']'))
    return second.kind == TOKEN_END || is_mark(second, ',');
  return first.kind == TOKEN_WORD && starts_type(first) && is_mark(lex(&lexer), ',') &&
         is_word(lex(&lexer), "label");
}

static Str without_brackets(Str line) {
  line = str_trim(line);
  if (!line.length || !strchr("[<(", *line.data))
    return line;
  line = str_skip(line, 1);
  line.length -= line.length && strchr("]>)", str_end(line)[-1]);
  return str_trim(line);
}

bool is_elision(Str line) {
  line = without_brackets(line);
  return str_starts(line, "...") || str_starts(line, ". . .") || str_starts(line, "\u2026") ||
         str_starts(line, "snip");
}

// Valid IR has comments too, and some go on from a sentence in another: "; ... and so does this."
bool is_elision_comment(const char *text, Str comment) {
  const char *margin = comment.data;
  while (str_consume(&comment, ";"))
    ;
  Str words = without_brackets(comment);
  if (!is_elision(words) ||
      !(words.length <= STR("snipped").length || str_ends(words, "...") || str_ends(words, "\u2026")))
    return false;
  while (margin > text && is_blank(margin[-1]))
    margin--;
  return margin == text || margin[-1] == '\n';
}

Str instruction_at(Str function, uint32_t offset) {
  Str rest = str_skip(function, MIN(offset, function.length));
  Lexer lexer = lexer_over(rest);
  const char *end = rest.data;
  int depth = 0;
  for (Token token, previous = {0}; (token = lex(&lexer)).kind != TOKEN_END; previous = token) {
    if (previous.kind != TOKEN_END && depth <= 0 && !is_mark(previous, ',') && !is_mark(previous, '=') &&
        !is_mark(token, ',') && memchr(end, '\n', (size_t)(token.text.data - end)))
      break;
    depth += bracket_step(token);
    end = lexer.at;
  }
  return str_between(rest.data, end);
}

void skip_opcode(Lexer *lexer) {
  for (Token token;
       (token = lex(lexer)).kind != TOKEN_END && (token.kind != TOKEN_WORD || str_ends(token.text, "tail"));)
    ;
}
