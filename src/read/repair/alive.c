// Alive2 prints functions in a dialect of its own: "#1" for unnamed values, intrinsics as opcodes, FP
// constants as their bits, and an argument's attributes at each use.
#include "read/repair/steps.h"

#include "read/llvm/formats.h"
#include "read/text/items.h"

static bool is_alive_name(Token token) { return token.kind == TOKEN_ATTRIBUTE && is_numbered(token); }

// "%#1" and the labels "#1:", "%#1:" and "%entry:".
static bool translate_name(Rewriter *rewriter, Lexer *lexer, Token token, Token previous) {
  Lexer ahead = *lexer;
  bool has_sigil = is_mark(token, '%') && is_alive_name(lex_peek(ahead)) && *ahead.at == '#';
  Token name = has_sigil ? lex(&ahead) : token;
  bool is_label = ahead.at < ahead.end && *ahead.at == ':' &&
                  (is_alive_name(name) || name.kind == TOKEN_LOCAL) && previous.kind == TOKEN_END;
  if (!has_sigil && !is_label && !(is_alive_name(name) && is_word(previous, "label")))
    return false;
  Str spelled = name.kind == TOKEN_LOCAL ? str_skip(name.text, 1)
                                         : str_format(rewriter->arena, "\"%.*s\"", STR_ARG(name.text));
  rewrite(rewriter, str_between(token.text.data, ahead.at),
          str_format(rewriter->arena, "%s%.*s", is_label ? "" : "%", STR_ARG(spelled)));
  *lexer = ahead;
  return true;
}

static const char *intrinsic_for(Arena *arena, Token opcode) {
  static const char *const renamed[][2] = {{"fmin", "minnum"},
                                           {"fmax", "maxnum"},
                                           {"fminimum", "minimum"},
                                           {"fmaximum", "maximum"},
                                           {"fminimumnum", "minimumnum"},
                                           {"fmaximumnum", "maximumnum"},
                                           {"fround", "round"}};
  for (size_t i = 0; i < COUNT_OF(renamed); i++)
    if (is_word(opcode, renamed[i][0]))
      return renamed[i][1];
  if (opcode.kind != TOKEN_WORD ||
      !str_among(opcode.text, "fabs sqrt ceil floor rint nearbyint round roundeven trunc canonicalize "
                              "copysign fma fmuladd smin smax umin umax "
                              "abs ctpop ctlz cttz bswap bitreverse fshl fshr sadd_sat uadd_sat ssub_sat "
                              "usub_sat is.fpclass assume"))
    return NULL;
  char *name = (char *)str_copy(arena, opcode.text).data, *underscore = strchr(name, '_');
  if (underscore)
    *underscore = '.';
  return name;
}

static Str operands_with_types(Arena *arena, Lexer *lexer, Str type, const char *intrinsic) {
  Text result = {.arena = arena};
  for (uint32_t index = 0;; index++) {
    Token first = lex_peek(*lexer), token;
    const char *end = first.text.data;
    while ((token = lex(lexer)).kind != TOKEN_END && !is_mark(token, ',')) {
      if (bracket_step(token) > 0)
        lex_skip_group(lexer);
      end = lexer->at;
    }
    Str own_type = index == 1 && str_among(str_from(intrinsic), "abs ctlz cttz") ? STR("i1")
                   : index == 1 && !strcmp(intrinsic, "is.fpclass")              ? STR("i32")
                                                                                 : type;
    Str operand = str_between(first.text.data, end);
    if (!str_starts(operand, "exceptions="))
      text_join(&result, ", ",
                index && starts_type(first)
                    ? operand
                    : str_format(arena, "%.*s %.*s", STR_ARG(own_type), STR_ARG(operand)));
    if (token.kind == TOKEN_END)
      return text_str(&result);
  }
}

static void translate_operation(Rewriter *rewriter, Str line) {
  Lexer lexer = lexer_over(line);
  Token opcode = lex(&lexer), token;
  if (opcode.kind == TOKEN_LOCAL && is_mark(lex(&lexer), '='))
    opcode = lex(&lexer);
  const char *intrinsic = intrinsic_for(rewriter->arena, opcode), *flags = lexer.at;
  while (is_fast_math_flag(token = lex(&lexer)))
    ;
  if (!intrinsic || !starts_type(token) || (is_word(opcode, "trunc") && str_find(line, " to ")))
    return;
  Str flag_words = str_between(flags, token.text.data), type = finish_type(&lexer, token);
  Str result = !strcmp(intrinsic, "assume")       ? STR("void")
               : !strcmp(intrinsic, "is.fpclass") ? STR("i1")
                                                  : type;
  Str operands = operands_with_types(rewriter->arena, &lexer, type, intrinsic);
  rewrite(rewriter, str_between(opcode.text.data, str_end(line)),
          str_format(rewriter->arena, "call%.*s%.*s @llvm.%s(%.*s)", STR_ARG(flag_words), STR_ARG(result),
                     intrinsic, STR_ARG(operands)));
  note_at(rewriter, line.data, "Alive2's `%.*s` is read as a call to `llvm.%s`", STR_ARG(opcode.text),
          intrinsic);
}

void translate_alive2_names(Rewriter *rewriter) {
  for (Str line = {0}; next_line(rewriter->text, &line);) {
    Lexer lexer = lexer_over(line);
    for (Token token, previous = {0}; (token = lex(&lexer)).kind != TOKEN_END; previous = token)
      if (translate_name(rewriter, &lexer, token, previous))
        note_once(rewriter, line.data,
                  "Alive2's names for blocks and unnamed values are read as plain names");
  }
}

void translate_alive2_operations(Rewriter *rewriter) {
  for (Str line = {0}; next_line(rewriter->text, &line);) {
    const char *mode = str_find(line, ", exceptions=ignore");
    if (str_find(line, "rounding=") || (str_find(line, "exceptions=") && !mode))
      continue;
    translate_operation(rewriter, line);
    if (mode)
      rewrite_as_blank(rewriter, (Str){mode, STR(", exceptions=ignore").length});
  }
}

bool looks_like_alive2(Str text) {
  return str_find(text, "\n#0:") || str_find(text, "%#") || str_find(text, "\n=>") ||
         str_find(text, "\nTransformation ");
}

// LLVM would read these few digits as a tiny double.
void translate_alive2_constants(Rewriter *rewriter) {
  Lexer lexer = lexer_over(rewriter->text);
  Token type = {0};
  for (Token token; rewriter->draft->is_alive2 && (token = lex(&lexer)).kind != TOKEN_END;) {
    type = token.kind == TOKEN_WORD && starts_type(token) ? token : type;
    char spelled[FLOAT_LITERAL_SIZE];
    if (!is_fp_type(type) || is_word(type, "double") || !spells_bits_of(token, type))
      continue;
    Str bits = str_format(rewriter->arena, "f%.*s", STR_ARG(token.text));
    if (!respell_float_literal(type.text.data, type.text.length, bits.data, bits.length, spelled))
      continue;
    rewrite(rewriter, token.text, str_from(spelled));
    note_at(rewriter, token.text.data, "Alive2's `%.*s` is read as the bits of a `%.*s`: `%s`",
            STR_ARG(token.text), STR_ARG(type.text), spelled);
  }
}

static bool is_value_attribute(Token token) {
  return token.kind == TOKEN_WORD &&
         str_among(
             token.text,
             "noundef nofpclass range signext zeroext nonnull dereferenceable dereferenceable_or_null align "
             "noalias nocapture captures noread nowrite returned dead_on_unwind writable");
}

// They repeat what the header says. In a call they are valid, and stay.
void drop_operand_attributes(Rewriter *rewriter) {
  Str body = str_skip(rewriter->text, definition_header_length(rewriter->text));
  for (Str line = {0}; next_line(body, &line);) {
    Lexer lexer = lexer_over(line);
    for (Token token; (token = lex(&lexer)).kind != TOKEN_END;) {
      if (str_among(token.text, "call invoke callbr"))
        break;
      const char *end = NULL;
      Token next = token;
      for (; is_value_attribute(next); next = lex(&lexer)) {
        skip_optional_group(&lexer, '(');
        end = lexer.at;
      }
      if (!end || next.kind != TOKEN_LOCAL)
        continue;
      rewrite_as_blank(rewriter, str_between(token.text.data, end));
      note_once(rewriter, token.text.data, "attributes on an operand, as Alive2 prints them, are skipped");
    }
  }
}
