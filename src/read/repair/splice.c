#include "read/repair/splice.h"

#include "read/repair/rewriter.h"
#include "support/map.h"

// The fate of a value that the pass may have removed.
#define GONE (NONE - 1)

typedef struct {
  Str label; // empty for an entry that has none
  Listing lines;
  uint32_t partner; // the same block in the other text, or NONE
} Block;

typedef VEC(Block) Blocks;

typedef struct {
  Arena *arena;
  Blocks old, printed;
  NameMap printed_labels, printed_values;
  NameMap fates; // of the old names: a new number, or GONE
  uint32_t next_number;
  bool has_failed;
} Splicer;

Listing list_code(Str text, uint32_t first_line, Arena *arena) {
  Listing listing = {0};
  for (Str line = {0}; next_line(text, &line); first_line++) {
    Lexer lexer = lexer_over(line);
    const char *start = lex_peek(lexer).text.data, *end = nullptr;
    while (lex(&lexer).kind != TOKEN_END)
      end = lexer.at;
    if (end)
      PUSH(arena, &listing, (ListedLine){str_between(start, end), first_line});
  }
  return listing;
}

bool is_same_code(Listing a, Listing b) {
  bool is_same = a.count == b.count;
  for (uint32_t i = 0; is_same && i < a.count; i++)
    is_same = str_equal(a.data[i].code, b.data[i].code);
  return is_same;
}

static bool is_number(Str name) { return name.length && is_digit(*name.data); }

// Of the label or the value that a line defines, as it is spelt after a "%"; empty if there is none.
static Str name_defined(const ListedLine *line, TokenKind kind) {
  Lexer lexer = lexer_over(line->code);
  Token first = lex(&lexer);
  if (first.kind != kind || (kind == TOKEN_LOCAL && !is_mark(lex(&lexer), '=')))
    return STR("");
  return (Str){first.text.data + (kind == TOKEN_LOCAL), first.text.length - 1};
}

static Blocks split_blocks(Listing listing, Arena *arena) {
  Blocks blocks = {0};
  EACH(line, &listing) {
    Str label = name_defined(line, TOKEN_LABEL);
    if (label.length || !blocks.count)
      PUSH(arena, &blocks, (Block){label, {line, 0, 0}, NONE});
    LAST(&blocks).lines.count++;
  }
  return blocks;
}

// For each numbered value of a block: what it computes, whatever the numbers, and how many before it look so.
static StrVec shapes_of(const Block *block, NameMap *counts, Arena *arena) {
  StrVec shapes = {0};
  EACH(line, &block->lines) {
    Text shape = {.arena = arena};
    Lexer lexer = lexer_over(is_number(name_defined(line, TOKEN_LOCAL)) ? line->code : STR(""));
    for (Token token; (token = lex(&lexer)).kind != TOKEN_END;)
      text_join(&shape, " ", is_numbered(token) && token.kind != TOKEN_NUMBER ? STR("%") : token.text);
    uint32_t count = names_get(counts, text_str(&shape)) + 1;
    names_put(arena, counts, text_str(&shape), count);
    PUSH(arena, &shapes, str_format(arena, "%u\n%.*s", count, STR_ARG(text_str(&shape))));
  }
  return shapes;
}

// A numbered value is known again by its shape, if the block has as many of that shape as before.
static void replace_block(Splicer *splicer, const Block *old, const Block *printed) {
  Arena *arena = splicer->arena;
  NameMap old_counts = {0}, new_counts = {0}, numbers = {0};
  StrVec old_shapes = shapes_of(old, &old_counts, arena), new_shapes = shapes_of(printed, &new_counts, arena);
  for (uint32_t i = 0; i < printed->lines.count; i++) {
    Str name = name_defined(&printed->lines.data[i], TOKEN_LOCAL);
    uint32_t number;
    if (!str_consume_number(&name, &number))
      continue;
    splicer->has_failed |= number != splicer->next_number++;
    names_put(arena, &numbers, new_shapes.data[i], number);
  }
  for (uint32_t i = 0; i < old->lines.count; i++) {
    Str name = name_defined(&old->lines.data[i], TOKEN_LOCAL), shape = old_shapes.data[i];
    str_split(&shape, '\n');
    if (is_number(name) && names_get(&old_counts, shape) == names_get(&new_counts, shape))
      names_put(arena, &splicer->fates, name, names_get(&numbers, old_shapes.data[i]));
    else if (is_number(name) || names_get(&splicer->printed_values, name) == NONE)
      names_put(arena, &splicer->fates, name, GONE);
  }
}

// LLVM numbers in order, so a block's new number tells whether it is one of those printed.
static void renumber_block(Splicer *splicer, Block *block) {
  Arena *arena = splicer->arena;
  Str label = block->label;
  if (is_number(label)) {
    names_put(arena, &splicer->fates, label, splicer->next_number);
    label = str_format(arena, "%u", splicer->next_number);
  }
  splicer->next_number += is_number(label) || !label.length;
  block->partner = names_get(&splicer->printed_labels, label);
  if (block->partner != NONE) {
    splicer->printed.data[block->partner].partner = (uint32_t)(block - splicer->old.data);
    replace_block(splicer, block, &splicer->printed.data[block->partner]);
    return;
  }
  EACH(line, &block->lines) {
    if (is_number(name_defined(line, TOKEN_LOCAL)))
      names_put(arena, &splicer->fates, name_defined(line, TOKEN_LOCAL), splicer->next_number++);
  }
}

static Str renumbered(Splicer *splicer, Str code) {
  Text text = {.arena = splicer->arena};
  Lexer lexer = lexer_over(code);
  const char *copied = code.data;
  for (Token token; (token = lex(&lexer)).kind != TOKEN_END;) {
    Str name = {token.text.data + (token.kind == TOKEN_LOCAL), token.text.length - 1};
    uint32_t fate =
        token.kind == TOKEN_LOCAL || token.kind == TOKEN_LABEL ? names_get(&splicer->fates, name) : NONE;
    if (fate == NONE)
      continue;
    splicer->has_failed |= fate == GONE;
    text_format(&text, "%.*s%u", STR_ARG(str_between(copied, name.data)), fate);
    copied = str_end(name);
  }
  text_add(&text, str_between(copied, str_end(code)));
  return text_str(&text);
}

static Str successors_of(const Block *block, Arena *arena) {
  Text text = {.arena = arena};
  EACH(line, &block->lines) {
    Lexer lexer = lexer_over(line->code);
    for (Token token; (token = lex(&lexer)).kind != TOKEN_END;)
      if (is_word(token, "label"))
        text_join(&text, " ", lex(&lexer).text);
  }
  return text_str(&text);
}

static void add_block(Splicer *splicer, const Block *old, Listing *result) {
  Arena *arena = splicer->arena;
  const Block *block = old->partner == NONE ? old : &splicer->printed.data[old->partner];
  if (block != old)
    splicer->has_failed |=
        !str_equal(renumbered(splicer, successors_of(old, arena)), successors_of(block, arena));
  EACH(line, &block->lines)
    PUSH(arena, result,
         (ListedLine){block == old ? renumbered(splicer, line->code) : line->code, line->line});
}

Listing splice_loop(Listing whole, Listing loop, Arena *arena) {
  Listing result = {0};
  if (whole.count < 3 || !loop.count || !str_is(LAST(&whole).code, "}"))
    return result;
  Splicer splicer = {arena, .old = split_blocks((Listing){whole.data + 1, whole.count - 2, 0}, arena),
                     .printed = split_blocks(loop, arena)};
  // An exit is printed once for each edge to it.
  for (uint32_t i = 0; i < splicer.printed.count; i++)
    names_put(arena, &splicer.printed_labels, splicer.printed.data[i].label, i);
  EACH(line, &loop)
    names_put(arena, &splicer.printed_values, name_defined(line, TOKEN_LOCAL), 0);
  Lexer header = lexer_over(whole.data[0].code);
  for (Token token; (token = lex(&header)).kind != TOKEN_END;)
    splicer.next_number += token.kind == TOKEN_LOCAL && is_numbered(token);
  EACH(block, &splicer.old)
    renumber_block(&splicer, block);
  EACH(entry, &splicer.printed_labels.entries)
    splicer.has_failed |= splicer.printed.data[entry->value].partner == NONE;
  PUSH(arena, &result, whole.data[0]);
  EACH(block, &splicer.old)
    add_block(&splicer, block, &result);
  PUSH(arena, &result, LAST(&whole));
  return splicer.has_failed ? (Listing){0} : result;
}
