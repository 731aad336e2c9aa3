// Syntax that older versions of LLVM wrote, and version 22 refuses.
#include "read/repair/steps.h"

static bool is_modifier(Token token) { return token.kind == TOKEN_WORD && !starts_type(token); }

// Before 3.7 the type of a load, a GEP or a call followed from its pointer.
static void add_explicit_type(Rewriter *rewriter, Lexer lexer, Token opcode) {
  Token token;
  while (is_modifier(token = lex(&lexer)) || (is_mark(token, '(') && is_word(opcode, "getelementptr")))
    ;
  if (!starts_type(token) && token.kind != TOKEN_LOCAL)
    return;
  Str type = finish_type(&lexer, token), pointee = pointee_of(type);
  if (!pointee.length || is_mark(lex_peek(lexer), ','))
    return;
  bool is_call = is_word(opcode, "call") || is_word(opcode, "invoke");
  // A call may just as well return a pointer to a function, but no such type ends in an ellipsis by itself.
  if (is_call && !str_ends(pointee, "...)"))
    return;
  rewrite(rewriter, type,
          is_call ? pointee : str_format(rewriter->arena, "%.*s, %.*s", STR_ARG(pointee), STR_ARG(type)));
  note_at(rewriter, type.data,
          "this `%.*s` is in the syntax from before LLVM 3.7, and takes its type from its pointer",
          STR_ARG(opcode.text));
}

void add_explicit_types(Rewriter *rewriter) {
  Lexer lexer = lexer_over(rewriter->text);
  for (Token token; (token = lex(&lexer)).kind != TOKEN_END;)
    if (token.kind == TOKEN_WORD && str_among(token.text, "load getelementptr call invoke"))
      add_explicit_type(rewriter, lexer, token);
}

void drop_metadata_keywords(Rewriter *rewriter) {
  Lexer lexer = lexer_over(rewriter->text);
  if (lex(&lexer).kind != TOKEN_METADATA)
    return;
  for (Token token; (token = lex(&lexer)).kind != TOKEN_END;)
    if (is_word(token, "metadata")) {
      rewrite_as_blank(rewriter, token.text);
      note_once(rewriter, token.text.data, "the `metadata` keywords from before LLVM 3.6 are skipped");
    }
}

void replace_removed_expressions(Rewriter *rewriter) {
  Lexer lexer = lexer_over(rewriter->text);
  for (Token token; (token = lex(&lexer)).kind != TOKEN_END;) {
    if (token.kind != TOKEN_WORD)
      continue;
    Lexer ahead = lexer;
    Token next;
    for (int words = 0; is_modifier(next = lex(&ahead)) && words < 2;)
      words++;
    if (!is_mark(next, '(') ||
        !str_among(token.text,
                   "select icmp fcmp zext sext fptrunc fpext fptoui fptosi uitofp sitofp and or shl "
                   "lshr ashr mul udiv sdiv urem srem fadd fsub fmul fdiv frem fneg extractvalue "
                   "insertvalue"))
      continue;
    lex_skip_group(&ahead);
    rewrite(rewriter, str_between(token.text.data, ahead.at), STR("undef"));
    note_at(rewriter, token.text.data,
            "LLVM no longer has `%.*s` as a constant expression, so its value is taken to be unknown",
            STR_ARG(token.text));
    lexer = ahead;
  }
}

void drop_untyped_attributes(Rewriter *rewriter) {
  Lexer lexer = lexer_over(rewriter->text);
  for (Token token; (token = lex(&lexer)).kind != TOKEN_END;)
    if (token.kind == TOKEN_WORD && str_among(token.text, "byval sret inalloca inrange") &&
        !is_mark(lex_peek(lexer), '(')) {
      rewrite_as_blank(rewriter, token.text);
      note_at(rewriter, token.text.data, "`%.*s` without an argument is no longer valid, and is skipped",
              STR_ARG(token.text));
    }
}

// The callee loses its type suffix too, so that the paste's declaration of the old form no longer applies.
void drop_binding_flag(Rewriter *rewriter) {
  Lexer lexer = lexer_over(rewriter->text);
  for (Token callee; (callee = lex(&lexer)).kind != TOKEN_END;) {
    Str base = str_find(callee.text, "implicit") ? STR("@llvm.dx.resource.handlefromimplicitbinding")
                                                 : STR("@llvm.dx.resource.handlefrombinding");
    if (!str_starts(callee.text, base.data) || !is_mark(lex(&lexer), '('))
      continue;
    const char *commas[6];
    uint32_t count = 0;
    for (Token token; (token = lex(&lexer)).kind != TOKEN_END && !is_mark(token, ')') && count < 5;) {
      if (bracket_step(token) > 0)
        lex_skip_group(&lexer);
      if (is_mark(token, ','))
        commas[count++] = token.text.data;
      commas[count] = lexer.at;
    }
    if (count < 4 || !is_word(lex_peek(lexer_over(str_between(commas[3] + 1, lexer.end))), "i1"))
      continue;
    rewrite(rewriter, callee.text, base);
    rewrite(rewriter, str_between(commas[3], commas[4]), count == 4 ? STR(", ptr null") : STR(""));
    note_at(rewriter, callee.text.data, "the `i1` operand that this intrinsic had until LLVM 21 is skipped");
  }
}

void mend_data_layout(Rewriter *rewriter) {
  const char *byte =
      str_starts(rewriter->text, "target datalayout") ? str_find(rewriter->text, "-i8:32") : NULL;
  if (!byte)
    return;
  rewrite(rewriter, (Str){byte, 6}, STR("-i8:8"));
  note_at(rewriter, byte, "LLVM refuses DXIL's `i8:32`, so it is read as `i8:8`");
}
