// Syntax from LLVM 23.
#include "read/repair/rewriter.h"
#include "read/text/syntax.h"

#include "read/llvm/formats.h"

// The text of a literal that may need translating, or an empty string.
static Str float_literal_at(Lexer *lexer, Token token) {
  Token body = token;
  if (is_mark(token, '+') && lexer->at < lexer->end && is_name_char(*lexer->at))
    body = lex(lexer);
  Str size = body.text;
  bool is_signed = str_consume(&size, "-") || body.text.data != token.text.data;
  bool is_special = is_signed && str_among(size, "inf qnan nan snan");
  if (is_special && lexer->at < lexer->end && *lexer->at == '(') {
    lex(lexer);
    lex_skip_group(lexer);
  }
  bool is_decimal =
      body.kind == TOKEN_NUMBER && !str_starts(size, "0x") && (str_find(size, ".") || str_find(size, "e"));
  bool is_c_hex =
      body.kind == TOKEN_NUMBER && str_starts(size, "0x") && (str_find(size, "p") || str_find(size, "P"));
  return is_special || is_decimal || is_c_hex || str_starts(size, "f0x")
             ? str_between(token.text.data, lexer->at)
             : (Str){0};
}

void translate_float_literals(Rewriter *rewriter) {
  Lexer lexer = lexer_over(rewriter->text);
  Str type = {0};
  for (Token token; (token = lex(&lexer)).kind != TOKEN_END;) {
    if (token.kind == TOKEN_WORD && starts_type(token))
      type = is_fp_type(token) ? token.text : (Str){0};
    Str literal = type.length ? float_literal_at(&lexer, token) : (Str){0};
    char spelled[FLOAT_LITERAL_SIZE];
    if (!literal.length ||
        !respell_float_literal(type.data, type.length, literal.data, literal.length, spelled))
      continue;
    rewrite(rewriter, literal, str_from(spelled));
    note_at(rewriter, literal.data, "LLVM 22 has no `%.*s %.*s`, so it is read as LLVM 23 reads it: `%s`",
            STR_ARG(type), STR_ARG(literal), spelled);
  }
}

static const char *denormal_word(Str word) {
  return str_is(word, "ieee")           ? "ieee"
         : str_is(word, "preservesign") ? "preserve-sign"
         : str_is(word, "positivezero") ? "positive-zero"
                                        : "dynamic";
}

// As in denormal_fpenv(preservesign|ieee, float: dynamic).
void translate_denormal_attribute(Rewriter *rewriter) {
  Lexer lexer = lexer_over(rewriter->text);
  for (Token first; (first = lex(&lexer)).kind != TOKEN_END;) {
    if (!is_word(first, "denormal_fpenv") || !is_mark(lex(&lexer), '('))
      continue;
    Text attributes = {.arena = rewriter->arena};
    const char *suffix = "";
    for (Token token; (token = lex(&lexer)).kind != TOKEN_END && !is_mark(token, ')');) {
      if (token.kind == TOKEN_LABEL)
        suffix = "-f32";
      if (token.kind != TOKEN_WORD)
        continue;
      Token input = token;
      if (is_mark(lex_peek(lexer), '|')) {
        lex(&lexer);
        input = lex(&lexer);
      }
      text_format(&attributes, " \"denormal-fp-math%s\"=\"%s,%s\"", suffix, denormal_word(token.text),
                  denormal_word(input.text));
    }
    rewrite(rewriter, str_between(first.text.data, lexer.at), text_str(&attributes));
    note_at(rewriter, first.text.data, "LLVM 23's `denormal_fpenv` is read as `\"denormal-fp-math\"`");
  }
}

// The flags move to a select of the converted value, which LLVM 22 lets carry them.
void translate_conversion_flags(Rewriter *rewriter) {
  Lexer lexer = lexer_over(rewriter->text);
  uint32_t count = 0;
  for (Token name; (name = lex(&lexer)).kind != TOKEN_END;) {
    Lexer ahead = lexer;
    Token opcode = name.kind == TOKEN_LOCAL && is_mark(lex(&ahead), '=') ? lex(&ahead) : name, token;
    if (name.kind != TOKEN_LOCAL || !(is_word(opcode, "sitofp") || is_word(opcode, "uitofp")))
      continue;
    Text flags = {.arena = rewriter->arena};
    const char *nneg = "";
    while (is_fast_math_flag(token = lex(&ahead)) || is_word(token, "nneg"))
      if (is_word(token, "nneg"))
        nneg = " nneg";
      else
        text_join(&flags, " ", token.text);
    const char *source = token.text.data;
    while (flags.count && (token = lex(&ahead)).kind != TOKEN_END && !is_word(token, "to"))
      ;
    if (!flags.count || token.kind == TOKEN_END)
      continue;
    Str type = finish_type(&ahead, lex(&ahead)), plain = str_format(rewriter->arena, "%%irlens.%u", count++);
    rewrite(rewriter, str_between(name.text.data, source),
            str_format(rewriter->arena, "%.*s = %.*s%s ", STR_ARG(plain), STR_ARG(opcode.text), nneg));
    rewrite_insert(rewriter, ahead.at,
                   str_format(rewriter->arena, " %.*s = select %.*s i1 true, %.*s %.*s, %.*s %.*s",
                              STR_ARG(name.text), STR_ARG(text_str(&flags)), STR_ARG(type), STR_ARG(plain),
                              STR_ARG(type), STR_ARG(plain)));
    note_at(rewriter, name.text.data,
            "fast-math flags on a conversion are new in LLVM 23; they are applied to its result");
    lexer = ahead;
  }
}

void translate_byte_types(Rewriter *rewriter) {
  Lexer lexer = lexer_over(rewriter->text);
  for (Token token; (token = lex(&lexer)).kind != TOKEN_END;) {
    Str width = token.text;
    uint32_t bits;
    if (token.kind == TOKEN_WORD && str_consume(&width, "b") && str_consume_number(&width, &bits) &&
        !width.length) {
      rewrite(rewriter, (Str){token.text.data, 1}, STR("i"));
      note_at(rewriter, token.text.data, "LLVM 23's byte types are read as integers");
    }
  }
}

// In an attribute group a word is an attribute, and one that LLVM 22 does not know can only have promised
// more.
void drop_new_attributes(Rewriter *rewriter) {
  Lexer lexer = lexer_over(rewriter->text);
  bool is_group = is_word(lex(&lexer), "attributes");
  for (Token token; (token = lex(&lexer)).kind != TOKEN_END;) {
    Lexer ahead = lexer;
    bool has_arguments = token.kind == TOKEN_WORD && is_mark(lex(&ahead), '(');
    if (token.kind != TOKEN_WORD || (!is_group && !(has_arguments && is_word(token, "dead_on_return"))))
      continue;
    if (has_arguments) {
      lex_skip_group(&ahead);
      lexer = ahead;
    }
    if (is_group && (llvm_knows_attribute(token.text.data, token.text.length) ||
                     str_among(token.text, "argmemonly inaccessiblememonly inaccessiblemem_or_argmemonly")))
      continue;
    rewrite_as_blank(rewriter, str_between(token.text.data, lexer.at));
    note_at(rewriter, token.text.data,
            "LLVM 22 does not know this form of the attribute `%.*s`, so it is skipped", STR_ARG(token.text));
  }
}
