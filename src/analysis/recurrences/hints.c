// What the text says of a loop beside its instructions: its `!llvm.loop` metadata, and the target's
// addresses.
#include "analysis/recurrences/cycle.h"

#include "read/text/lexer.h"

enum { MAX_PROPERTIES = 16 };

static const Item *node_named(const RecurrenceInput *input, Token token) {
  return token.kind == TOKEN_METADATA && is_numbered(token)
             ? source_find(input->source, &input->source->metadata, str_skip(token.text, 1))
             : NULL;
}

static const Item *node_of_branch(const RecurrenceInput *input, const IrValue *branch) {
  if (branch->op != OP_BRANCH || (branch->flags & FLAG_SYNTHETIC))
    return NULL;
  Str rest = str_skip(input->item->text, branch->offset);
  Lexer lexer = lexer_over(rest);
  lex(&lexer);
  for (Token token; (token = lex(&lexer)).kind != TOKEN_END && token.kind != TOKEN_LABEL &&
                    !is_word(token, "br") && !is_mark(token, '=');)
    if (str_is(token.text, "!llvm.loop"))
      return node_named(input, lex(&lexer));
  return NULL;
}

// As in `!7 = !{!"llvm.loop.vectorize.width", i32 4}`.
static void read_property(const Item *node, LoopHints *hints) {
  const char *start = str_find(node->text, "!\"llvm.loop.");
  if (!start)
    return;
  Str rest = str_between(start + strlen("!\"llvm.loop."), str_end(node->text)), name = str_split(&rest, '"');
  Lexer lexer = lexer_over(rest);
  lex(&lexer);
  lex(&lexer);
  Str value = lex(&lexer).text;
  uint32_t number = str_is(value, "true");
  str_consume_number(&value, &number);
  hints->must_progress |= str_is(name, "mustprogress");
  hints->is_vectorised |= str_is(name, "isvectorized") && number;
  hints->allows_reordering |=
      (str_is(name, "vectorize.enable") && number) || (str_is(name, "vectorize.width") && number > 1);
}

static LoopHints read_node(const RecurrenceInput *input, const Item *node) {
  LoopHints hints = {.is_written = node && !node->is_contested};
  Lexer lexer = lexer_over(hints.is_written ? node->text : STR(""));
  Token token;
  for (int count = 0; count < MAX_PROPERTIES && (token = lex(&lexer)).kind != TOKEN_END;) {
    const Item *property = node_named(input, token);
    count += property != NULL;
    if (property && property != node && !property->is_contested)
      read_property(property, &hints);
  }
  return hints;
}

// LLVM heeds the metadata only if all latches agree on it.
LoopHints read_hints(const RecurrenceInput *input, const IrLoop *loop) {
  const IrFunction *function = input->facts->function;
  const Item *shared = NULL;
  bool is_first = true;
  EACH(latch, &ir_block(function, loop->header)->predecessors) {
    if (!ir_loop_contains(function, loop, *latch))
      continue;
    const Item *node = node_of_branch(input, ir_terminator(function, *latch));
    shared = is_first || node == shared ? node : NULL;
    is_first = false;
  }
  if (shared)
    return read_node(input, shared);
  // Unrolling can leave it on the header's exit, where it still tells how the loop was made.
  return (LoopHints){
      .is_vectorised =
          read_node(input, node_of_branch(input, ir_terminator(function, loop->header))).is_vectorised};
}

// A layout's entry is "p<space>:<size>:<alignment>:<preferred>:<index size>", and offsets wrap at the last.
uint32_t address_bits(const RecurrenceInput *input, uint32_t space) {
  const Item *layout = source_find(input->source, &input->source->targets, STR("datalayout"));
  Str rest = layout ? layout->text : STR("");
  str_split(&rest, '"');
  uint32_t usual = 64;
  while (rest.length) {
    Str entry = str_split(&rest, '-');
    uint32_t own_space = 0, fields[4] = {0};
    if (!str_consume(&entry, "p"))
      continue;
    str_consume_number(&entry, &own_space);
    for (size_t i = 0; i < COUNT_OF(fields) && str_consume(&entry, ":"); i++)
      str_consume_number(&entry, &fields[i]);
    uint32_t bits = fields[3] ? fields[3] : fields[0];
    if (bits && own_space == space)
      return bits;
    usual = bits && !own_space ? bits : usual;
  }
  return usual;
}
