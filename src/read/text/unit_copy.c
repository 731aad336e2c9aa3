// Copies an item into a unit, less what no analysis reads, and checks it against the limits.
#include "read/text/unit_builder.h"

#include "support/limits.h"

// LLVM's parser is quadratic in the length of a line, so longer ones are broken.
enum { LONGEST_LINE = 2000 };

ItemPosition position_of(const Copier *copier, const char *at) {
  return (ItemPosition){copier->item->index, (uint32_t)(at - copier->item->text.data)};
}

static void copy_until(Copier *copier, const char *end) {
  if (end <= copier->copied)
    return;
  text_add(&copier->piece.text, str_between(copier->copied, end));
  copier->copied = end;
}

// The blanks before it go too, and so does its line if nothing else is on it.
static void remove_from(Copier *copier, const char *start) {
  while (start > copier->copied && is_blank(start[-1]))
    start--;
  Str rest = str_between(copier->lexer.at, copier->lexer.end);
  if (start > copier->copied && start[-1] == '\n' && !str_trim(str_split(&rest, '\n')).length)
    start -= 1 + (start - 1 > copier->copied && start[-2] == '\r');
  replace_from(copier, start, STR(""));
}

// The breaking of a long line may have copied past `start` already.
void blank_from(Copier *copier, const char *start) {
  if (copier->builder->request->is_excerpt) {
    remove_from(copier, start);
    return;
  }
  copy_until(copier, copier->lexer.at);
  for (char *end = copier->piece.text.data + copier->piece.text.count, *at = end - (copier->copied - start);
       at < end; at++)
    *at = *at == '\n' ? '\n' : ' ';
}

void replace_from(Copier *copier, const char *start, Str replacement) {
  copy_until(copier, start);
  text_add(&copier->piece.text, replacement);
  copier->copied = copier->lexer.at;
  PUSH(copier->builder->arena, &copier->piece.segments,
       (Segment){copier->piece.text.count, position_of(copier, copier->copied)});
}

static void blank_with_comma(Copier *copier, Token token) {
  blank_from(copier, (is_mark(copier->previous, ',') ? copier->previous : token).text.data);
}

static void copy_attachment(Copier *copier, Token kind) {
  Lexer ahead = copier->lexer;
  Token node = lex(&ahead);
  bool is_read = str_among(kind.text, "!fpmath !range !noundef !dx.precise");
  bool is_reference = node.kind == TOKEN_METADATA && is_numbered(node);
  if ((node.kind != TOKEN_METADATA && !is_mark(node, '!')) ||
      (is_read && (!is_reference || find_node(copier, node))))
    return;
  if (copier->keeps_hints) {
    copier->lexer = is_reference ? ahead : copier->lexer;
    return;
  }
  if (!is_reference)
    skip_optional_group(&ahead, is_mark(node, '!') ? '{' : '(');
  copier->lexer = ahead;
  if (!str_is(kind.text, "!fpmath")) {
    blank_with_comma(copier, kind);
    return;
  }
  if (copier->builder->request->keeps_gaps)
    return;
  // An unknown tolerance must not be read as none.
  claim_stand_in(copier, node, node.text, NULL);
  replace_from(copier, node.text.data, STR("!{float 0x47EFFFFFE0000000}"));
}

static void copy_metadata(Copier *copier, Token token) {
  if (token.text.data == copier->item->text.data)
    return;
  if (is_numbered(token))
    copy_node_reference(copier, token);
  else if (copier->builder->request->fidelity != UNIT_VERBATIM && !is_mark(lex_peek(copier->lexer), '('))
    copy_attachment(copier, token);
}

static void copy_attribute(Copier *copier, Token token) {
  if (is_numbered(token) && copier->item->kind != ITEM_ATTRIBUTES) {
    copy_group_reference(copier, token);
  } else if (!copier->keeps_hints && str_starts(token.text, "#dbg_")) {
    skip_optional_group(&copier->lexer, '(');
    blank_from(copier, token.text.data);
  }
}

static void note_address_space(Copier *copier, Token keyword) {
  Lexer ahead = copier->lexer;
  skip_optional_group(&ahead, '(');
  bool is_in_type = is_word(copier->previous, "ptr") || is_mark(lex_peek(ahead), '*');
  *(is_in_type ? &copier->pointer_space : &copier->call_space) = str_between(keyword.text.data, ahead.at);
}

// The order of a value's uses depends on all of them, so it holds in no unit. These come last in a function.
static void omit_use_lists(Copier *copier, Token first) {
  const char *brace = str_end(copier->item->text) - 1;
  copier->lexer.at = MAX(brace, copier->lexer.at);
  blank_from(copier, first.text.data);
}

static void copy_word(Copier *copier, Token token) {
  if (is_word(token, "call") || is_word(token, "invoke")) {
    copier->call_space = (Str){0};
  } else if (is_word(token, "ptr")) {
    copier->pointer_space = (Str){0};
  } else if (is_word(token, "addrspace")) {
    note_address_space(copier, token);
  } else if (is_word(token, "comdat") && copier->keeps_hints) {
    copy_comdat(copier);
  } else if (is_word(token, "comdat")) {
    skip_optional_group(&copier->lexer, '(');
    blank_with_comma(copier, token);
  } else if (is_word(token, "uselistorder")) {
    omit_use_lists(copier, token);
  } else if (!copier->keeps_globals && is_word(token, "blockaddress")) { // its function may be a declaration
    skip_optional_group(&copier->lexer, '(');
    replace_from(copier, token.text.data, STR("undef"));
  } else if (!copier->keeps_globals && (is_word(token, "dso_local_equivalent") || is_word(token, "no_cfi"))) {
    blank_from(copier, token.text.data);
  }
}

static void check_number(Copier *copier, Token token) {
  uint32_t lanes;
  Str digits = token.text;
  if (digits.length > LIMIT_DIGITS)
    refuse(copier->builder, position_of(copier, digits.data), "digits in a number", LIMIT_DIGITS);
  if ((is_mark(copier->previous, '<') || is_word(copier->previous, "x")) &&
      str_consume_number(&digits, &lanes) && lanes > LIMIT_VECTOR_LANES &&
      is_word(lex_peek(copier->lexer), "x"))
    refuse(copier->builder, position_of(copier, token.text.data), "lanes in a vector", LIMIT_VECTOR_LANES);
}

// In a part of a function, numbers come in any order and have gaps, as only names may.
static void quote_number(Copier *copier, Token token) {
  Builder *builder = copier->builder;
  Str number = token_name(builder->arena, token);
  bool is_label = token.kind == TOKEN_LABEL;
  if (is_digit(token.text.data[!is_label]) &&
      (is_label || !source_find(builder->source, &builder->source->types, number)))
    replace_from(copier, token.text.data + !is_label,
                 str_format(builder->arena, "\"%.*s\"%s", STR_ARG(number), is_label ? ":" : ""));
}

// A definition that the unit only calls becomes a declaration: its header, less what only definitions have.
static void start_declaration(Copier *copier) {
  Lexer *lexer = &copier->lexer;
  lex(lexer);
  if (str_among(lex_peek(*lexer).text, "private internal available_externally linkonce linkonce_odr weak "
                                       "weak_odr external"))
    lex(lexer);
  replace_from(copier, copier->copied, STR("declare"));
  Lexer ahead = {lexer->at, copier->item->text.data + copier->item->header_length};
  lexer->end = ahead.end;
  for (Token token; (token = lex(&ahead)).kind != TOKEN_END;)
    if (token.kind == TOKEN_WORD && str_among(token.text, "prefix prologue personality")) {
      lexer->end = token.text.data;
      return;
    }
}

static void copy_token(Copier *copier, Token token) {
  if (copier->item->is_partial && (token.kind == TOKEN_LOCAL || token.kind == TOKEN_LABEL))
    quote_number(copier, token);
  switch (token.kind) {
  case TOKEN_WORD: copy_word(copier, token); break;
  case TOKEN_NUMBER: check_number(copier, token); break;
  case TOKEN_LOCAL: copy_local(copier, token); break;
  case TOKEN_GLOBAL: copy_global(copier, token); break;
  case TOKEN_METADATA: copy_metadata(copier, token); break;
  case TOKEN_ATTRIBUTE: copy_attribute(copier, token); break;
  case TOKEN_MARK:
    if (is_mark(token, '*') && !is_mark(copier->previous, ')'))
      copier->pointer_space = (Str){0};
    break;
  default: break;
  }
}

static Copier start_copy(Builder *builder, Piece piece) {
  const Item *item = piece.placed.item;
  const UnitRequest *request = builder->request;
  bool is_verbatim = request->fidelity == UNIT_VERBATIM || (request->is_for_syntax && piece.placed.is_owner);
  Copier copier = {.builder = builder,
                   .piece = piece,
                   .item = item,
                   .keeps_hints = is_verbatim,
                   .keeps_globals = is_verbatim || request->fidelity == UNIT_WHOLE,
                   .lexer = lexer_over(item->text),
                   .copied = item->text.data,
                   .previous.text.data = item->text.data};
  copier.piece.text.arena = builder->arena;
  VEC_RESERVE(builder->arena, &copier.piece.text,
              (piece.placed.kind == item->kind ? item->text.length : item->header_length) + 1);
  PUSH(builder->arena, &copier.piece.segments, (Segment){0, {item->index, 0}});
  if (piece.placed.kind != item->kind)
    start_declaration(&copier);
  return copier;
}

void copy_piece(Builder *builder, uint32_t index) {
  Copier copier = start_copy(builder, builder->pieces.data[index]);
  const Item *item = copier.item;
  int depth = 0;
  uint32_t statements = 0;
  const char *line_start = item->text.data;
  for (Token token; (token = lex(&copier.lexer)).kind != TOKEN_END; copier.previous = token) {
    const char *at = token.text.data;
    if ((depth += bracket_step(token)) > LIMIT_NESTING)
      refuse(builder, position_of(&copier, at), "levels of nested brackets", LIMIT_NESTING);
    bool opens_line =
        item->text.length > LIMIT_INSTRUCTIONS && token.kind == TOKEN_WORD &&
        memchr(str_end(copier.previous.text), '\n', (size_t)(at - str_end(copier.previous.text)));
    if ((statements += is_mark(token, '=') || token.kind == TOKEN_LABEL || opens_line) > LIMIT_INSTRUCTIONS)
      refuse(builder, (ItemPosition){item->index, 0}, "instructions in one function", LIMIT_INSTRUCTIONS);
    if (builder->unit.refusal.length)
      return;
    if (!builder->request->is_excerpt && at > copier.copied &&
        (at[-1] == '\r' || (at - line_start > LONGEST_LINE && is_blank(at[-1])))) {
      copy_until(&copier, at);
      LAST(&copier.piece.text) = '\n';
      line_start = at;
    }
    copy_token(&copier, token);
  }
  copy_until(&copier, copier.lexer.end);
  text_add_char(&copier.piece.text, '\n');
  builder->pieces.data[index] = copier.piece;
}
