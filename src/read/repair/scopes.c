#include "read/repair/scopes.h"

#include "read/repair/rewriter.h"

// How many breaks of each strength or more lie before an item.
typedef struct {
  uint32_t block, file;
} Scope;

typedef struct {
  Arena arena;
  Source *source;
  Scope *of_item;
  bool *has_function; // for each block
  Map defined;        // each block's names, by their first items
} Scopes;

static uint64_t name_in_block(uint32_t first_item, Scope scope) {
  return (uint64_t)first_item << 32 | scope.block;
}

// The first item that the token names, or NONE.
static uint32_t item_named(Scopes *scopes, Token token) {
  const Source *source = scopes->source;
  const NameMap *names = token.kind == TOKEN_GLOBAL      ? &source->globals
                         : token.kind == TOKEN_ATTRIBUTE ? &source->attributes
                         : token.kind == TOKEN_METADATA  ? &source->metadata
                                                         : NULL;
  return names ? names_get(names, token_name(&scopes->arena, token)) : NONE;
}

static void find_scopes(Scopes *scopes, const uint8_t *breaks) {
  Source *source = scopes->source;
  Scope scope = {0};
  uint32_t line = 0;
  scopes->of_item = NEW(&scopes->arena, Scope, source->items.count);
  EACH(item, &source->items) {
    for (; line <= item->line; line++) {
      scope.block += breaks[line] >= BREAK_BLOCK;
      scope.file += breaks[line] >= BREAK_FILE;
    }
    scopes->of_item[item->index] = scope;
    if (source_first_of_name(source, item))
      map_put(&scopes->arena, &scopes->defined,
              name_in_block(source_first_of_name(source, item)->index, scope), 0);
  }
  scopes->has_function = NEW(&scopes->arena, bool, scope.block + 1);
  EACH(item, &source->items)
    scopes->has_function[scopes->of_item[item->index].block] |= item->kind == ITEM_DEFINE;
}

// A block without a function is there to supply the others.
static void check_use(Scopes *scopes, Scope here, Token token) {
  uint32_t used = item_named(scopes, token);
  if (used == NONE || map_get(&scopes->defined, name_in_block(used, here)) != NONE)
    return;
  Scope there = scopes->of_item[used];
  scopes->source->items.data[used].is_contested |=
      here.file != there.file || (is_numbered(token) && scopes->has_function[there.block]);
}

void contest_names_across_breaks(Source *source, const uint8_t *breaks) {
  Scopes scopes = {.source = source};
  find_scopes(&scopes, breaks);
  EACH(item, &source->items) {
    if (scopes.of_item[0].block == scopes.of_item[source->items.count - 1].block)
      break;
    Lexer lexer = lexer_over(item->text);
    for (Token token; (token = lex(&lexer)).kind != TOKEN_END;)
      check_use(&scopes, scopes.of_item[item->index], token);
  }
  arena_free(&scopes.arena);
}
