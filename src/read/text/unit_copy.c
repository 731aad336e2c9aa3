// Copies an item into a unit, and adds what it names.
#include "read/text/unit_builder.h"

#include "support/limits.h"
#include "read/text/lexer.h"

// LLVM's parser is quadratic in the length of a line, so longer ones are broken.
enum { LONGEST_LINE = 2000 };

// Copies one item into its piece, changing what LLVM should not see.
typedef struct {
  Builder *builder;
  Piece piece;
  const Item *item;
  Lexer lexer;
  const char *copied;
  Token previous;
  const char *call_start;
  uint32_t address_space; // of the pointer type just before the current token
  uint32_t call_space;    // named by the current call, for its callee
} Copier;

static const Item *find_usable(const Builder *builder, const NameMap *names, Token token) {
  bool may_exist = names->entries.count &&
                   (token.kind != TOKEN_LOCAL || !is_numbered(token) || builder->source->has_numbered_types);
  uint32_t index = may_exist ? names_get(names, token_name(builder->arena, token)) : NONE;
  if (index == NONE || is_excluded(builder, index))
    return NULL;
  return &builder->source->items.data[index];
}

static uint32_t include(Builder *builder, const Item *item) {
  return add_piece(builder, (uint32_t)(item - builder->source->items.data), false);
}

static ItemPosition position_of(const Copier *copier, const char *at) {
  return (ItemPosition){copier->piece.item, (uint32_t)(at - copier->item->text.data)};
}

static void copy_until(Copier *copier, const char *end) {
  if (end <= copier->copied)
    return;
  text_add(&copier->piece.text, str_between(copier->copied, end));
  copier->copied = end;
}

// Turns the text from `start` to the lexer into spaces, so that all else keeps its offset.
static void blank_from(Copier *copier, const char *start) {
  copy_until(copier, start);
  text_repeat(&copier->piece.text, ' ', (uint32_t)(copier->lexer.at - copier->copied));
  copier->copied = copier->lexer.at;
}

static void replace_from(Copier *copier, const char *start, Str replacement) {
  copy_until(copier, start);
  text_add(&copier->piece.text, replacement);
  copier->copied = copier->lexer.at;
  PUSH(copier->builder->arena, &copier->piece.segments,
       (Segment){copier->piece.text.count, position_of(copier, copier->copied)});
}

static void blank_with_comma(Copier *copier, Token token) {
  blank_from(copier, (is_mark(copier->previous, ',') ? copier->previous : token).text.data);
}

static void skip_optional_group(Lexer *lexer, char opener) {
  if (!is_mark(lex_peek(*lexer), opener))
    return;
  lex(lexer);
  lex_skip_group(lexer);
}

// Returns whether the unit has no stand-in of this name yet.
static bool claim_stand_in(Copier *copier, Token token, Str spelling, bool is_missing) {
  Builder *builder = copier->builder;
  uint32_t last_item = names_get(&builder->missing, spelling);
  names_put(builder->arena, &builder->missing, spelling, copier->piece.item);
  if (is_missing && copier->piece.is_owner && last_item != copier->piece.item)
    PUSH(builder->arena, &builder->unit.missing, (Mention){position_of(copier, token.text.data), token.text});
  return last_item == NONE;
}

// The address space of a variable, an alias or an ifunc.
static uint32_t address_space_of(const Item *global) {
  Lexer lexer = lexer_over(global->text);
  bool is_alias = false;
  uint32_t space = 0;
  for (Token token; (token = lex(&lexer)).kind != TOKEN_END && !str_among(token.text, "global constant");) {
    if (token.kind == TOKEN_GLOBAL && is_alias)
      break;
    is_alias |= str_among(token.text, "alias ifunc");
    if (is_word(token, "addrspace") && is_mark(lex(&lexer), '(')) {
      Str number = lex(&lexer).text;
      str_consume_number(&number, &space);
    }
  }
  return space;
}

static bool is_debug_intrinsic(Str name) {
  return str_starts(name, "@llvm.dbg.") || str_is(name, "@llvm.experimental.noalias.scope.decl");
}

bool is_hidden_intrinsic(Str name) {
  if (!str_consume(&name, "llvm."))
    return false;
  if (str_starts(name, "x86."))
    return !str_find(name, ".internal") && !str_find(name, "tile"); // only an intrinsic may take an x86_amx
  if (str_consume(&name, "masked."))
    return str_starts(name, "load") || str_starts(name, "store") || str_starts(name, "gather") ||
           str_starts(name, "scatter");
  str_consume(&name, "experimental.");
  return str_consume(&name, "vector.splice") && !str_starts(name, ".left") && !str_starts(name, ".right");
}

static void note_global(Copier *copier, Token token, Str name) {
  Builder *builder = copier->builder;
  if (names_get(&builder->last_namers, name) == copier->piece.item)
    return;
  names_put(builder->arena, &builder->last_namers, name, copier->piece.item);
  PUSH(builder->arena, &builder->unit.globals, (Mention){position_of(copier, token.text.data), name});
}

static void copy_global(Copier *copier, Token token) {
  Builder *builder = copier->builder;
  if (copier->call_start && is_word(copier->previous, "void") && is_debug_intrinsic(token.text)) {
    skip_optional_group(&copier->lexer, '(');
    while (is_numbered(lex_peek(copier->lexer)) && lex_peek(copier->lexer).kind == TOKEN_ATTRIBUTE)
      lex(&copier->lexer);
    blank_from(copier, copier->call_start);
    return;
  }
  // As names, numbers need not ascend, and LLVM keeps them.
  Str name = token_name(builder->arena, token), spelling = spell_name(builder->arena, name);
  bool is_hidden = is_hidden_intrinsic(name);
  if (is_hidden)
    spelling = spell_name(builder->arena, name = str_format(builder->arena, "_%.*s", STR_ARG(name)));
  if (is_numbered(token) || is_hidden)
    replace_from(copier, token.text.data + 1, spelling);

  const Item *any = source_find(builder->source, &builder->source->globals, name);
  bool is_own_name = str_equal(name, copier->item->name);
  if (copier->piece.is_owner)
    note_global(copier, token, name);
  else
    builder->unit.has_indirect_globals |= !is_own_name;
  if (any && item_is_internal(any) && copier->piece.is_owner &&
      !(is_own_name && token.text.data < copier->item->text.data + copier->item->header_length))
    PUSH(builder->arena, &builder->unit.internals, (Mention){position_of(copier, token.text.data), name});
  if (is_own_name || (builder->request->rewrite && str_equal(name, builder->request->rewrite->name)))
    return;
  uint32_t index = any ? (uint32_t)(any - builder->source->items.data) : NONE;
  if (any && map_get(&builder->piece_of_item, index) != NONE)
    return;
  if (any && any->kind != ITEM_GLOBAL && !any->is_contested && !is_excluded(builder, index)) {
    include(builder, any);
  } else if (!str_starts(name, "llvm.") &&
             claim_stand_in(copier, token, str_format(builder->arena, "@%.*s", STR_ARG(spelling)),
                            !any && !is_hidden)) {
    // With opaque pointers one byte stands in for any variable or function.
    uint32_t space = any && any->kind == ITEM_GLOBAL         ? address_space_of(any)
                     : is_mark(lex_peek(copier->lexer), '(') ? copier->call_space
                                                             : copier->address_space;
    text_format(&builder->stand_ins, "@%.*s = external addrspace(%u) global i8\n", STR_ARG(spelling), space);
  }
}

static const Item *find_plain_metadata(const Builder *builder, Token token) {
  const Item *item = find_usable(builder, &builder->source->metadata, token);
  if (!item || item->is_contested)
    return NULL;
  Lexer lexer = lexer_over(item->text);
  Token first;
  do
    first = lex(&lexer);
  while (first.text.data == item->text.data || is_mark(first, '=') || is_word(first, "distinct"));
  return is_mark(first, '!') ? item : NULL;
}

static void copy_attachment(Copier *copier, Token kind) {
  Lexer ahead = copier->lexer;
  Token node = lex(&ahead);
  bool is_read = str_among(kind.text, "!fpmath !range !noundef !dx.precise");
  bool is_reference = node.kind == TOKEN_METADATA && is_numbered(node);
  if ((node.kind != TOKEN_METADATA && !is_mark(node, '!')) ||
      (is_read && (!is_reference || find_plain_metadata(copier->builder, node))))
    return;
  if (str_is(kind.text, "!fpmath")) {
    // An unknown tolerance must not be read as none.
    copier->lexer = ahead;
    claim_stand_in(copier, node, node.text, true);
    replace_from(copier, node.text.data, STR("!{float 0x47EFFFFFE0000000}"));
    return;
  }
  if (!is_reference)
    skip_optional_group(&ahead, is_mark(node, '!') ? '{' : '(');
  copier->lexer = ahead;
  blank_with_comma(copier, kind);
}

static void copy_metadata(Copier *copier, Token token) {
  Builder *builder = copier->builder;
  if (token.text.data == copier->item->text.data)
    return;
  if (!is_numbered(token)) {
    if (!is_mark(lex_peek(copier->lexer), '('))
      copy_attachment(copier, token);
    return;
  }
  const Item *item = find_plain_metadata(builder, token);
  bool is_missing = !source_find(builder->source, &builder->source->metadata, str_skip(token.text, 1));
  if (item) {
    uint32_t piece = include(builder, item);
    PUSH(builder->arena, &copier->piece.names, piece);
  } else if (claim_stand_in(copier, token, token.text, is_missing)) {
    text_format(&builder->stand_ins, "%.*s = !{}\n", STR_ARG(token.text));
  }
}

static void copy_attribute(Copier *copier, Token token) {
  if (str_starts(token.text, "#dbg_")) {
    skip_optional_group(&copier->lexer, '(');
    blank_from(copier, token.text.data);
  } else if (is_numbered(token) && copier->item->kind != ITEM_ATTRIBUTES) {
    const Item *group = find_usable(copier->builder, &copier->builder->source->attributes, token);
    if (group && !group->is_contested)
      include(copier->builder, group);
    else
      claim_stand_in(copier, token, token.text, true);
  }
}

static void copy_word(Copier *copier, Token token) {
  Lexer *lexer = &copier->lexer;
  if (is_word(token, "call")) {
    copier->call_space = 0;
    copier->call_start =
        (str_among(copier->previous.text, "tail notail") ? copier->previous : token).text.data;
  } else if (is_word(token, "comdat")) {
    skip_optional_group(lexer, '(');
    blank_with_comma(copier, token);
  } else if (is_word(token, "blockaddress")) { // the block's function may be in another unit
    skip_optional_group(lexer, '(');
    replace_from(copier, token.text.data, STR("undef"));
  } else if (is_word(token, "dso_local_equivalent") || is_word(token, "no_cfi")) {
    blank_from(copier, token.text.data);
  } else if (is_word(token, "uselistorder")) {
    for (Token next = token; next.kind != TOKEN_END && !is_mark(next, '}');)
      next = lex(lexer);
    blank_from(copier, token.text.data);
  } else if (is_word(token, "addrspace")) {
    Lexer ahead = *lexer;
    lex(&ahead);
    Str number = lex(&ahead).text;
    lex(&ahead);
    bool is_in_type = is_word(copier->previous, "ptr") || is_mark(lex(&ahead), '*');
    str_consume_number(&number, is_in_type ? &copier->address_space : &copier->call_space);
  } else if (is_word(token, "ptr")) {
    copier->address_space = 0;
  }
}

static void check_lanes(Copier *copier, Token token) {
  uint32_t lanes;
  Str digits = token.text;
  if ((is_mark(copier->previous, '<') || is_word(copier->previous, "x")) &&
      str_consume_number(&digits, &lanes) && lanes > LIMIT_VECTOR_LANES &&
      is_word(lex_peek(copier->lexer), "x"))
    refuse(copier->builder, position_of(copier, token.text.data), "lanes in a vector", LIMIT_VECTOR_LANES);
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
  Builder *builder = copier->builder;
  switch (token.kind) {
  case TOKEN_WORD: copy_word(copier, token); break;
  case TOKEN_NUMBER: check_lanes(copier, token); break;
  case TOKEN_GLOBAL: copy_global(copier, token); break;
  case TOKEN_METADATA: copy_metadata(copier, token); break;
  case TOKEN_ATTRIBUTE: copy_attribute(copier, token); break;
  case TOKEN_MARK:
    if (is_mark(token, '*') && !is_mark(copier->previous, ')'))
      copier->address_space = 0;
    break;
  case TOKEN_LOCAL: {
    const Item *type = find_usable(builder, &builder->source->types, token);
    if (type && type != copier->item) {
      uint32_t piece = include(builder, type);
      PUSH(builder->arena, &copier->piece.names, piece);
    }
    break;
  }
  default: break;
  }
}

void copy_piece(Builder *builder, uint32_t index) {
  Piece piece = builder->pieces.data[index];
  const Item *item = piece.is_owner && builder->request->rewrite ? builder->request->rewrite
                                                                 : &builder->source->items.data[piece.item];
  Copier copier = {
      builder, piece, item, lexer_over(item->text), item->text.data, .previous.text.data = item->text.data};
  copier.piece.text.arena = builder->arena;
  VEC_RESERVE(builder->arena, &copier.piece.text,
              (piece.is_owner ? item->text.length : item->header_length) + 1);
  PUSH(builder->arena, &copier.piece.segments, (Segment){0, {piece.item, 0}});
  if (item->kind == ITEM_DEFINE && !piece.is_owner)
    start_declaration(&copier);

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
      refuse(builder, (ItemPosition){piece.item, 0}, "instructions in one function", LIMIT_INSTRUCTIONS);
    if (builder->unit.refusal.length)
      return;
    if (at > copier.copied && (at[-1] == '\r' || (at - line_start > LONGEST_LINE && at[-1] == ' ')) &&
        !is_mark(copier.previous, ',') && !is_word(copier.previous, "call") && token.kind != TOKEN_GLOBAL) {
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
