#include "read/text/items.h"

#include "read/llvm/formats.h"
#include "read/text/banners.h"
#include "read/text/syntax.h"
#include "support/bytes.h"

typedef struct {
  Arena *arena;
  Lexer lexer;
  NameMap used_attributes;
  bool looks_foreign, mentions_dxil;
} Splitter;

static bool starts_dxil_name(Str text) {
  return str_starts(text, "@dx.op.") || str_starts(text, "@llvm.dx.");
}

static void note_token(Splitter *splitter, Token token) {
  splitter->mentions_dxil |= starts_dxil_name(token.text);
  if (token.kind == TOKEN_ATTRIBUTE && is_numbered(token))
    names_put(splitter->arena, &splitter->used_attributes, str_skip(token.text, 1), 0);
}

// How far a function's name is looked for.
enum { LONGEST_START = 500 };

static bool is_english(Token token) {
  return token.kind == TOKEN_LABEL || (token.kind == TOKEN_WORD && !starts_type(token) &&
                                       !llvm_knows_word(token.text.data, token.text.length));
}

// Prose can have the word "define" too. Then no global's name is on that line, and other words come first.
static bool has_name_soon(Lexer rest) {
  const char *end = rest.end;
  rest.end = rest.at + MIN(rest.end - rest.at, LONGEST_START);
  if (str_find(str_split(&(Str){rest.at, (uint32_t)(rest.end - rest.at)}, '\n'), "@"))
    return true;
  Token token;
  while ((token = lex(&rest)).kind != TOKEN_END && token.kind != TOKEN_GLOBAL)
    if (is_english(token) || str_among(token.text, "define declare") || is_mark(token, '='))
      return false;
  return token.kind == TOKEN_GLOBAL || (rest.end != end && token.kind == TOKEN_END);
}

// The name in a header such as "float f(float %x)", which lacks the sigil; empty if the line is not one.
static Str name_without_sigil(Lexer rest) {
  Str text = {rest.at, (uint32_t)MIN(rest.end - rest.at, LONGEST_START)};
  Lexer line = lexer_over(str_split(&text, '\n'));
  bool follows_type = false;
  for (Token token; (token = lex(&line)).kind != TOKEN_END && *token.text.data != '@';) {
    if (follows_type && token.kind != TOKEN_MARK && !is_word(token, "addrspace") &&
        is_mark(lex_peek(line), '('))
      return token.text;
    follows_type = token.kind == TOKEN_WORD ? starts_type(token) : is_mark(token, '>') || is_mark(token, '*');
  }
  return (Str){0};
}

// The kind of item that `first` starts, given what follows it; ITEM_STRAY if it starts none.
static ItemKind kind_started_by(Token first, Lexer rest) {
  if (first.kind == TOKEN_WORD) {
    if ((is_word(first, "define") || is_word(first, "declare")) &&
        (has_name_soon(rest) || name_without_sigil(rest).length))
      return is_word(first, "define") ? ITEM_DEFINE : ITEM_DECLARE;
    if (is_word(first, "attributes") && lex_peek(rest).kind == TOKEN_ATTRIBUTE)
      return ITEM_ATTRIBUTES;
    if (is_word(first, "target") && str_among(lex_peek(rest).text, "triple datalayout"))
      return ITEM_TARGET;
    if ((is_word(first, "source_filename") && is_mark(lex_peek(rest), '=')) ||
        (is_word(first, "module") && is_word(lex_peek(rest), "asm")) ||
        str_starts(first.text, "uselistorder"))
      return ITEM_IGNORED;
    return ITEM_STRAY;
  }
  if (!is_mark(lex(&rest), '='))
    return ITEM_STRAY;
  switch (first.kind) {
  case TOKEN_LOCAL: return is_word(lex(&rest), "type") ? ITEM_TYPE : ITEM_STRAY;
  case TOKEN_GLOBAL: return ITEM_GLOBAL;
  case TOKEN_METADATA: return ITEM_METADATA;
  case TOKEN_SIGIL: return ITEM_IGNORED;
  default: return ITEM_STRAY;
  }
}

static bool line_starts_item(const char *at, const char *end) {
  if (at == end || !*at || !strchr("da@!", *at))
    return false;
  Lexer lexer = {at, end};
  Token first = lex(&lexer);
  return kind_started_by(first, lexer) != ITEM_STRAY;
}

// Bodies are most of the input, and few of their bytes matter. An indented line starts no item.
static const char *next_notable_byte(const char *at, const char *end) {
  for (;; at += RUN_LENGTH) {
    if (at == end)
      return end;
    ByteRun run = byte_run(at, end);
    uint32_t notable =
        run_mask((run == '{') | (run == '}') | (run == '"') | (run == ';') | (run == '/') | (run == '#') |
                 (run == '@') | ((run == '\n') & (byte_run(at + 1, end) > ' ')));
    if (notable)
      return at + __builtin_ctz(notable);
    if (end - at < RUN_LENGTH)
      return end;
  }
}

static bool starts_diff_line(Str text) {
  return str_consume(&text, "\n") && (str_starts(text, "+") || str_starts(text, "@@") ||
                                      (str_consume(&text, "-") && text.length && !is_name_char(*text.data)));
}

static void skip_body(Splitter *splitter, Item *item) {
  const char *at = splitter->lexer.at, *end = splitter->lexer.end, *margin_brace = NULL;
  int depth = 1;
  while (depth > 0) {
    at = next_notable_byte(at, end);
    if (at == end || (*at == '\n' && line_starts_item(at + 1, end)))
      break;
    if (*at == '"') {
      at = lex_string_end(at, end);
    } else if (*at == ';' || str_starts(str_between(at, end), "/*")) {
      const char *start = at;
      at = lex_comment_end(at, end);
      item->has_elision |= is_elision_comment(item->text.data, str_between(start, at));
    } else if (*at == '#' && at + 1 < end && is_digit(at[1])) {
      Lexer lexer = {at, end};
      note_token(splitter, lex(&lexer));
      at = lexer.at;
    } else {
      splitter->mentions_dxil |= starts_dxil_name(str_between(at, end));
      splitter->looks_foreign |= starts_diff_line(str_between(at, end));
      if (*at == '}' && at[-1] == '\n' && !margin_brace)
        margin_brace = at;
      depth += (*at == '{') - (*at == '}');
      at++;
    }
  }
  // While a brace inside is unmatched, the one at the margin is the best guess at the end.
  item->is_unclosed = depth > 0 && !margin_brace;
  splitter->lexer.at = depth > 0 && margin_brace ? margin_brace + 1 : at;
}

// Whether the brace just read opens a function's body, and not a struct in its header.
static bool opens_body(Token previous, Lexer rest, bool after_prefix) {
  if (is_mark(previous, '!') || str_among(previous.text, "prefix prologue"))
    return false;
  if (!after_prefix || !is_mark(previous, '}'))
    return true;
  Token first = lex(&rest);
  return first.kind == TOKEN_LABEL || is_mark(lex(&rest), '=') || str_among(first.text, "ret br call store");
}

static bool on_new_line(Token previous, Token token) {
  return str_find(str_between(str_end(previous.text), token.text.data), "\n") != NULL;
}

// Whether a line has only what can go on from an item: no instruction, no prose, and no rule of dashes.
static bool has_only_ir_tokens(Token first, Lexer rest) {
  Str text = str_between(first.text.data, rest.end), line = str_split(&text, '\n');
  Lexer lexer = lexer_over(line);
  if (is_code_line(line) || is_elision(line) || str_among(str_trim(line), "and or") ||
      str_starts(line, "--") || (first.kind == TOKEN_MARK && !strchr("=!*", *first.text.data)))
    return false;
  Token token;
  while ((token = lex(&lexer)).kind != TOKEN_END && bracket_step(token) <= 0)
    if (is_english(token) || (token.kind == TOKEN_MARK && !strchr("=!*,", *token.text.data)))
      return false;
  return !str_starts(line, "=>") && !str_starts(line, "**");
}

// Whether a token at the start of a line can carry on the item before it.
static bool continues_item(const Item *item, Token previous, Token token, Lexer rest) {
  if (item->kind == ITEM_TARGET && previous.kind == TOKEN_STRING)
    return false;
  if (is_mark(previous, '=') || is_mark(previous, ',') || is_mark(token, ',') ||
      (bracket_step(token) > 0 && !is_elision(str_between(token.text.data, rest.end))))
    return true;
  if (item->kind == ITEM_DEFINE || (item->kind == ITEM_DECLARE && !item->name.data))
    return true;
  return has_only_ir_tokens(token, rest);
}

// Bytes that no token has, or the signs of a demangled name.
static bool is_foreign(Token previous, Token token, int depth) {
  if (token.kind == TOKEN_MARK &&
      (*token.text.data < ' ' || strchr("@&", *token.text.data) || (unsigned char)*token.text.data >= 0x80))
    return true;
  if (previous.kind == TOKEN_GLOBAL)
    return is_mark(token, ':') || is_mark(token, '<') || token.kind == TOKEN_LABEL ||
           (token.kind == TOKEN_WORD && !depth);
  return !depth && is_mark(previous, ')') && (is_mark(token, '(') || is_word(token, "const"));
}

static Item read_item(Splitter *splitter, Token first) {
  Lexer *lexer = &splitter->lexer;
  splitter->mentions_dxil = false;
  Item item = {.kind = kind_started_by(first, *lexer), .text = first.text};
  bool is_function = item.kind == ITEM_DEFINE || item.kind == ITEM_DECLARE, after_prefix = false;
  if (item.kind == ITEM_TARGET || item.kind == ITEM_ATTRIBUTES)
    item.name =
        item.kind == ITEM_TARGET ? lex_peek(*lexer).text : token_name(splitter->arena, lex_peek(*lexer));
  else if (first.kind != TOKEN_WORD && item.kind != ITEM_STRAY)
    item.name = token_name(splitter->arena, first);
  else if (is_function)
    item.name = name_without_sigil(*lexer);

  int depth = 0;
  for (Token previous = first;;) {
    Lexer ahead = *lexer;
    Token token = lex(&ahead);
    bool new_line = on_new_line(previous, token);
    if (token.kind == TOKEN_END || ((depth <= 0 || new_line) && kind_started_by(token, ahead) != ITEM_STRAY))
      break;
    if (item.kind != ITEM_STRAY && depth <= 0 && new_line && !continues_item(&item, previous, token, ahead))
      break;
    *lexer = ahead;
    note_token(splitter, token);
    splitter->looks_foreign |= is_foreign(previous, token, depth);
    if (is_function && !item.name.data && token.kind == TOKEN_GLOBAL)
      item.name = token_name(splitter->arena, token);
    if (item.kind == ITEM_DEFINE && item.name.data && depth <= 0 && is_mark(token, '{') &&
        opens_body(previous, ahead, after_prefix)) {
      item.header_length = (uint32_t)(token.text.data - first.text.data);
      skip_body(splitter, &item);
      break;
    }
    after_prefix |= is_word(token, "prefix") || is_word(token, "prologue");
    depth += bracket_step(token);
    previous = token;
  }
  item.text = str_between(first.text.data, lexer->at);
  if (!item.header_length)
    item.header_length = item.text.length;
  item.header_hash = str_hash((Str){item.text.data, item.header_length});
  item.mentions_dxil = splitter->mentions_dxil;
  return item;
}

static NameMap *names_for(Source *source, ItemKind kind) {
  switch (kind) {
  case ITEM_TARGET: return &source->targets;
  case ITEM_TYPE: return &source->types;
  case ITEM_ATTRIBUTES: return &source->attributes;
  case ITEM_METADATA: return &source->metadata;
  case ITEM_GLOBAL:
  case ITEM_DECLARE:
  case ITEM_DEFINE: return &source->globals;
  default: return NULL;
  }
}

static void add_item(Source *source, Arena *arena, Item item) {
  // Edits move the text, and names are keys.
  if (item.name.data)
    item.name = str_copy(arena, item.name);
  item.index = source->items.count;
  NameMap *names = item.name.data ? names_for(source, item.kind) : NULL;
  uint32_t earlier = names ? names_get(names, item.name) : NONE;
  if (earlier != NONE) {
    Item *first = &source->items.data[earlier];
    item.is_repeat = true;
    item.is_contested = !str_equal(first->text, item.text);
    first->is_contested |= item.is_contested;
    first->has_other_meaning |= item.kind != ITEM_DECLARE;
    first->has_repeat = true;
  } else if (names) {
    names_put(arena, names, item.name, source->items.count);
  }
  PUSH(arena, &source->items, item);
}

static bool all_attributes_resolve(const Source *source, const Splitter *splitter) {
  EACH(used, &splitter->used_attributes.entries) {
    const Item *group = source_find(source, &source->attributes, used->key);
    if (!group || group->is_contested)
      return false;
  }
  return true;
}

// Which group a contested declaration names is not known, so any may be its own.
static void doubt_builtins(Source *source) {
  bool forbids_builtins = false;
  EACH(item, &source->items)
    forbids_builtins |=
        (item->kind == ITEM_ATTRIBUTES || (item->kind == ITEM_DECLARE && item->is_contested)) &&
        str_find(item->text, "nobuiltin");
  for (uint32_t i = 0; forbids_builtins && i < source->items.count; i++)
    source->items.data[i].has_other_meaning |= source->items.data[i].is_contested;
}

static void read_comments(Source *source, Str text, Str between_items) {
  for (Str rest = between_items; str_find(rest, ";");) {
    Str line = str_trim(str_split(&rest, '\n'));
    source->has_elision |= str_starts(line, ";") && is_elision_comment(text.data, line);
    source->looks_foreign |= is_dump_banner(line);
  }
}

static void split_piece(Source *source, Splitter *splitter, Str text, Str piece, uint32_t line) {
  splitter->lexer = lexer_over(piece);
  for (const char *counted = piece.data;;) {
    const char *previous_end = splitter->lexer.at;
    Token first = lex(&splitter->lexer);
    read_comments(source, text, str_between(previous_end, first.text.data));
    if (first.kind == TOKEN_END)
      return;
    line += str_count(str_between(counted, first.text.data), '\n');
    counted = first.text.data;
    Item item = read_item(splitter, first);
    source->mentions_dxil |= item.mentions_dxil;
    item.line = line;
    item.start = (uint32_t)(first.text.data - text.data);
    source->has_numbered_types |= item.kind == ITEM_TYPE && item.name.length && is_digit(*item.name.data);
    add_item(source, splitter->arena, item);
  }
}

void source_split(Source *source, Arena *arena, Str text, IndexVec breaks) {
  *source = (Source){0};
  Splitter splitter = {.arena = arena};
  Str rest = text;
  uint32_t line = 0;
  EACH(next, &breaks) {
    const char *start = rest.data;
    uint32_t first_line = line;
    for (; line < *next; line++)
      str_split(&rest, '\n');
    split_piece(source, &splitter, text, str_between(start, rest.data), first_line);
  }
  split_piece(source, &splitter, text, rest, line);
  source->looks_foreign |= splitter.looks_foreign;
  doubt_builtins(source);
  source->has_dangling_attributes = !all_attributes_resolve(source, &splitter);
}

bool source_split_definition(const Source *source, Arena *arena, Str text, Item *item) {
  Splitter splitter = {.arena = arena, .lexer = lexer_over(text)};
  Token first = lex(&splitter.lexer);
  if (!is_word(first, "define") || first.text.data != text.data)
    return false;
  *item = read_item(&splitter, first);
  return item->kind == ITEM_DEFINE && splitter.looks_foreign <= source->looks_foreign &&
         item->text.length == text.length && item->header_length < text.length && !item->is_unclosed &&
         all_attributes_resolve(source, &splitter);
}

uint32_t definition_header_length(Str definition) {
  Arena scratch = {0};
  Splitter splitter = {.arena = &scratch, .lexer = lexer_over(definition)};
  Item item = read_item(&splitter, lex(&splitter.lexer));
  arena_free(&scratch);
  return item.header_length;
}

const Item *source_find(const Source *source, const NameMap *names, Str name) {
  uint32_t index = names_get(names, name);
  return index == NONE ? NULL : &source->items.data[index];
}

const Item *source_first_of_name(Source *source, const Item *item) {
  const NameMap *names = item->name.data ? names_for(source, item->kind) : NULL;
  return names ? source_find(source, names, item->name) : NULL;
}

static Str keyword_of_global(Lexer lexer) {
  Token token;
  while ((token = lex(&lexer)).kind != TOKEN_END && !str_among(token.text, "global constant alias ifunc"))
    ;
  return token.text;
}

bool item_is_internal(const Item *item) {
  Lexer lexer = lexer_over(item->text);
  lex(&lexer);
  if (item->kind == ITEM_GLOBAL)
    lex(&lexer);
  if ((item->kind != ITEM_DEFINE && item->kind != ITEM_GLOBAL) ||
      !str_among(lex(&lexer).text, "internal private"))
    return false;
  return item->kind == ITEM_DEFINE || str_is(keyword_of_global(lexer), "global");
}

static bool has_word(Str text, const char *word) {
  Lexer lexer = lexer_over(text);
  Token token;
  while ((token = lex(&lexer)).kind != TOKEN_END && !is_word(token, word))
    ;
  return token.kind != TOKEN_END;
}

bool item_has_attribute(const Source *source, const Item *function, const char *attribute) {
  Lexer lexer = lexer_over((Str){function->text.data, function->header_length});
  for (Token token; (token = lex(&lexer)).kind != TOKEN_END;) {
    const Item *group = token.kind == TOKEN_ATTRIBUTE
                            ? source_find(source, &source->attributes, str_skip(token.text, 1))
                            : NULL;
    if (is_word(token, attribute) || (group && has_word(group->text, attribute)))
      return true;
  }
  return false;
}

bool item_is_alias(const Item *global) {
  return str_among(keyword_of_global(lexer_over(global->text)), "alias ifunc");
}
