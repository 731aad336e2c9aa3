// Syntax from LLVM 23.
#include "read/repair/steps.h"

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
    Str type = finish_type(&ahead, lex(&ahead)),
        plain =
            str_format(rewriter->arena, "%%%.*svalue.%u", STR_ARG(rewriter->draft->made_up_stem), count++);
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

static bool has_unknown_word(Str arguments) {
  Lexer lexer = lexer_over(arguments);
  for (Token token; (token = lex(&lexer)).kind != TOKEN_END;) {
    Str word = {token.text.data, token.text.length - (token.kind == TOKEN_LABEL)};
    if ((token.kind == TOKEN_WORD || token.kind == TOKEN_LABEL) && !llvm_knows_word(word.data, word.length))
      return true;
  }
  return false;
}

// An attribute that LLVM 22 does not know can only have promised more, unless it sets an FP mode. A word that
// is nearly one that it knows is more likely a slip, and gets its error.
static bool is_new_attribute(Str name, Str arguments) {
  if (llvm_knows_word(name.data, name.length))
    return str_among(name, "memory captures") ? has_unknown_word(arguments)
                                              : str_is(name, "dead_on_return") && arguments.length;
  enum { SHORTEST_ATTRIBUTE = 6 };
  return name.length >= SHORTEST_ATTRIBUTE && is_letter(*name.data) && !str_find(name, "fpenv") &&
         !str_find(name, "denorm") && !llvm_attribute_near(name.data, name.length);
}

static void drop_if_new(Rewriter *rewriter, Lexer *lexer, Token word, Str replacement) {
  Lexer ahead = *lexer;
  skip_optional_group(&ahead, '(');
  if (!is_new_attribute(word.text, str_between(lexer->at, ahead.at)))
    return;
  *lexer = ahead;
  rewrite(rewriter, str_between(word.text.data, lexer->at), replacement);
  note_at(rewriter, word.text.data,
          "LLVM 22 does not know this form of the attribute `%.*s`, so it is skipped", STR_ARG(word.text));
}

// Attributes stand in a group, and in a header or a call: among the parameters after each one's type, and
// after the list. Before the name, a strange word is as likely a type from another language.
void drop_new_attributes(Rewriter *rewriter) {
  bool is_group = str_starts(rewriter->text, "attributes");
  for (Str line = {0}; next_line(rewriter->text, &line);) {
    Lexer lexer = lexer_over(line);
    bool is_signature = false, has_name = false;
    int depth = 0;
    for (Token token, previous = {0}; (token = lex(&lexer)).kind != TOKEN_END; previous = token) {
      is_signature |= token.kind == TOKEN_WORD && str_among(token.text, "define declare call invoke");
      has_name |= is_signature && (token.kind == TOKEN_GLOBAL || token.kind == TOKEN_LOCAL) &&
                  is_mark(lex_peek(lexer), '(');
      depth += is_mark(token, '(') - is_mark(token, ')');
      if (has_name && !depth && is_mark(token, '{'))
        is_signature = has_name = false;
      bool is_parameter_attribute =
          depth == 1 && !is_mark(previous, '(') && !is_mark(previous, ',') && !is_mark(lex_peek(lexer), ',');
      bool is_in_place = is_group || (has_name && (!depth || is_parameter_attribute));
      // A group must not end up empty.
      if (token.kind == TOKEN_WORD && is_in_place && !starts_type(token) && !is_opcode(token))
        drop_if_new(rewriter, &lexer, token, is_group ? STR("\"skipped\"") : STR(""));
    }
  }
}
