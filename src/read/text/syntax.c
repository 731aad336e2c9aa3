#include "read/text/syntax.h"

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
