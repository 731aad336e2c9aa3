#include "read/repair/explanation.h"

#include "read/llvm/formats.h"
#include "read/repair/outline.h"

// An apostrophe inside a word opens nothing.
Str quoted_part(const Explanation *explanation, int index) {
  Str rest = explanation->headline;
  while (rest.length) {
    Str before = str_split(&rest, '\'');
    if (before.length && is_letter(str_end(before)[-1]))
      continue;
    Str part = str_split(&rest, '\'');
    if (!index--)
      return part;
  }
  return (Str){0};
}

static Token token_at(const Explanation *explanation, uint32_t offset) {
  Str text = explanation->item->text;
  return lex_peek(lexer_over(str_skip(text, MIN(offset, text.length))));
}

typedef struct {
  const char *start, *end;
  Str name;
} NamedBlock;

// The last block that starts before this byte.
static NamedBlock block_before(const Explanation *explanation, const Outline *outline, uint32_t offset) {
  const Item *item = explanation->item;
  OutlineBlock found = outline->blocks.data[0];
  EACH(block, &outline->blocks) {
    if (block->start < item->text.data + MIN(offset, item->text.length))
      found = *block;
  }
  return (NamedBlock){found.start, found.end,
                      found.local == NONE ? STR("the first block")
                                          : str_format(explanation->arena, "block `%.*s`",
                                                       STR_ARG(outline->locals.data[found.local].spelling))};
}

static Outline outline_of(const Explanation *explanation) {
  return outline_function(explanation->arena, explanation->item->text, explanation->item->header_length);
}

static bool explain_dominance(Explanation *explanation) {
  Arena *arena = explanation->arena;
  const uint32_t *offsets = explanation->complaint->offsets;
  if (!str_starts(explanation->headline, "Instruction does not dominate") || offsets[1] == NONE)
    return false;
  Outline outline = outline_of(explanation);
  Str name = token_at(explanation, offsets[0]).text;
  NamedBlock from = block_before(explanation, &outline, offsets[0] + 1),
             to = block_before(explanation, &outline, offsets[1] + 1);
  Str source = from.name, target = to.name;
  Lexer use = lexer_over(str_skip(explanation->item->text, offsets[1]));
  Token first = lex(&use), token = first;
  while (token.kind != TOKEN_END && (token.text.data == first.text.data || !str_equal(token.text, name)))
    token = lex(&use);
  move_to(explanation, (token.kind == TOKEN_END ? first : token).text.data);
  if (from.start == to.start)
    say(explanation, str_format(arena, "`%.*s` is used before it is defined", STR_ARG(name)),
        str_format(arena,
                   "Move the definition of `%.*s` above this line, or carry its value from the last "
                   "iteration in a phi.",
                   STR_ARG(name)));
  else
    say(explanation,
        str_format(
            arena,
            "`%.*s` is defined in %.*s, but this use in %.*s can be reached without passing through there",
            STR_ARG(name), STR_ARG(source), STR_ARG(target)),
        str_format(arena,
                   "Add a phi at the top of %.*s that takes `%.*s` from %.*s and another value from each "
                   "other predecessor, and use that.",
                   STR_ARG(target), STR_ARG(name), STR_ARG(source)));
  return true;
}

static bool starts_line(const Explanation *explanation, Token token) {
  const char *margin = token.text.data;
  while (margin > explanation->item->text.data && is_blank(margin[-1]))
    margin--;
  return margin > explanation->item->text.data && margin[-1] == '\n';
}

static bool starts_statement(Token token, Lexer rest) {
  return token.kind == TOKEN_END || token.kind == TOKEN_LABEL || is_mark(token, '}') || is_opcode(token) ||
         str_among(token.text, "tail musttail notail") || str_starts(token.text, "#dbg_") ||
         (token.kind == TOKEN_LOCAL && is_mark(lex(&rest), '='));
}

static Str last_token_before(const Explanation *explanation, const char *at) {
  Lexer lexer = lexer_over(str_between(explanation->item->text.data, at));
  Str last = {lexer.at, 0};
  for (Token token; (token = lex(&lexer)).kind != TOKEN_END;)
    last = token.text;
  return last;
}

// IR has no ends of lines, so LLVM looks for the rest of an instruction on the next, and may even take that
// line's name for an operand.
static bool explain_unfinished_line(Explanation *explanation) {
  Token token = explanation->token, previous = explanation->previous;
  Str headline = explanation->headline;
  bool took_name = is_mark(token, '=') && previous.kind == TOKEN_LOCAL && starts_line(explanation, previous);
  bool is_at_start = (starts_line(explanation, token) || token.kind == TOKEN_END || is_mark(token, '}')) &&
                     starts_statement(token, explanation->rest) &&
                     (str_starts(headline, "expected") || str_starts(headline, "found end of file")) &&
                     (!str_starts(headline, "expected instruction opcode") || is_mark(previous, '='));
  if (!took_name && !is_at_start)
    return false;
  Str last = last_token_before(explanation, (took_name ? previous : token).text.data);
  move_to(explanation, last.data);
  Lexer before = lexer_over(last_token_before(explanation, last.data));
  bool lacks_type = *last.data == '%' && is_opcode(lex(&before));
  say(explanation,
      str_format(explanation->arena,
                 lacks_type ? "`%.*s` needs its type in front of it"
                            : "this line ends too soon, after `%.*s`",
                 STR_ARG(last)),
      lacks_type || str_find(headline, "expected type")
          ? STR("Operands carry their type, as in `fadd float %a, %b` and `ret float %r`.")
      : took_name || str_find(headline, "value token") ? STR("Add the operand that is missing.")
      : str_find(headline, "after comma") ? STR("Remove the comma, or add what should follow it.")
                                          : str_format(explanation->arena, "LLVM %.*s.", STR_ARG(headline)));
  return true;
}

// LLVM blames a missing terminator on whatever comes next.
static bool explain_opcode(Explanation *explanation) {
  Token found = explanation->token;
  if (!str_starts(explanation->headline, "expected instruction opcode") ||
      explanation->item->kind != ITEM_DEFINE)
    return false;
  if (found.kind != TOKEN_LABEL && found.kind != TOKEN_END && !is_mark(found, '}')) {
    say(explanation,
        str_format(explanation->arena, "an instruction should start here, but `%.*s` is not one",
                   STR_ARG(found.text)),
        STR("A line is `%name = opcode type operands`. There is no plain assignment, and a math function is "
            "a `call`."));
    return true;
  }
  Outline outline = outline_of(explanation);
  NamedBlock block = block_before(explanation, &outline, explanation->complaint->offsets[0]);
  if (block.end)
    move_to(explanation, block.end);
  say(explanation, str_format(explanation->arena, "%.*s does not end with a terminator", STR_ARG(block.name)),
      found.kind == TOKEN_LABEL
          ? str_format(explanation->arena,
                       "Blocks never fall through. Add `br label %%%.*s` after this line.",
                       (int)found.text.length - 1, found.text.data)
          : STR("End the block with `ret`, `br` or `unreachable`."));
  return true;
}

static bool explain_word(Explanation *explanation) {
  Arena *arena = explanation->arena;
  Token token = explanation->token;
  Str name = str_skip(token.text, token.kind == TOKEN_LOCAL);
  bool is_callee = token.kind == TOKEN_WORD && str_starts(explanation->headline, "expected value token") &&
                   is_mark(lex_peek(explanation->rest), '(');
  const char *attribute = token.kind == TOKEN_WORD && !llvm_knows_word(name.data, name.length)
                              ? llvm_attribute_near(name.data, name.length)
                              : NULL;
  enum { SHORTEST_SLIP = 6 };
  if (attribute && name.length >= SHORTEST_SLIP)
    say(explanation, str_format(arena, "LLVM does not know `%.*s`", STR_ARG(name)),
        str_format(arena, "Did you mean `%s`?", attribute));
  else if (is_callee ||
           (token.text.data && str_equal(token.text, explanation->item->name) && token.kind != TOKEN_GLOBAL))
    say(explanation, STR("a function's name starts with `@`"),
        str_format(arena, "Write `@%.*s`.", STR_ARG(name)));
  else
    return false;
  return true;
}

// In each text, %s stands for the first quoted part of LLVM's message.
static const struct {
  const char *llvm_says, *message, *suggestion;
} rewordings[] = {
    {"use of undefined value", "`%s` is used but never defined",
     "Check its spelling, or define it as a parameter, an instruction or a label."},
    {"multiple definition of local value", "the name `%s` is defined twice",
     "In SSA form each name is assigned once. Give this value a new name, and join the two with a phi if "
     "need be."},
    {"expected to be numbered", "numbered values must ascend, so this one must be `%s` or higher",
     "Unnamed parameters and blocks take numbers too. A name such as `%sum` avoids the counting."},
    {"should have one entry for each predecessor",
     "this phi does not have exactly one value for each edge into its block",
     "List every block that branches here, each as `[ value, %block ]`."},
    {"entries do not match predecessors", "this phi names a block that does not branch to its own",
     "List exactly the blocks that branch here, each as `[ value, %block ]`."},
    {"not grouped at top", "this phi comes after another instruction",
     "Move it above everything in its block that is not a phi."},
    {"Entry block to function must not have predecessors",
     "a branch leads back to the function's first block",
     "Add a new first block that only branches to this one."},
    {"Only PHI nodes may reference their own value", "this instruction uses its own result",
     "A value never changes. For a loop, carry the old value in a phi and give the new one another name."},
    {"invalid operand type for instruction", "this operation does not work on this type",
     "Integers take `add`, `sub`, `mul` and `sdiv`; FP values take `fadd`, `fsub`, `fmul` and `fdiv`."},
    {"requires integer operands", "this operation works on integers only",
     "Use `fcmp` for FP values, or convert with `bitcast`."},
    {"requires floating point operands", "this operation works on FP values only",
     "Use `icmp` for integers and pointers."},
    {"value doesn't match function result type", "this returns another type than the function's, `%s`",
     "Convert the value, or change the type after `define`."},
    {"instructions returning void cannot have a name", "this instruction has no result to name",
     "Remove the name and the `=`."},
    {"invalid cast opcode", "this cast cannot start from `%s` and give that type",
     "`trunc`, `zext` and `sext` resize integers, `fptrunc` and `fpext` FP values; `sitofp` and `fptosi` "
     "cross over."},
    {"expected type", "a type should stand here",
     "Operands carry their type, as in `fadd float %a, %b` and `ret float %r`."},
    {"expected value token", "a value should stand here",
     "A local name starts with `%`, a global one with `@`. The second operand of `add` and its kin has no "
     "type of its own."},
};

static void reword(Explanation *explanation) {
  for (size_t i = 0; i < COUNT_OF(rewordings); i++) {
    if (!str_find(explanation->headline, rewordings[i].llvm_says))
      continue;
    Str text = str_from(rewordings[i].message);
    const char *hole = str_find(text, "%s");
    if (hole)
      text = str_format(explanation->arena, "%.*s%.*s%s", (int)(hole - text.data), text.data,
                        STR_ARG(quoted_part(explanation, 0)), hole + 2);
    say(explanation, text, str_from(rewordings[i].suggestion));
    return;
  }
}

// Some of the verifier's errors name only a block.
static void move_to_named_block(Explanation *explanation) {
  const char *mention = str_find(explanation->complaint->message, "\nlabel %");
  Lexer lexer = lexer_over(explanation->item->text);
  Str name =
      mention ? token_name(
                    explanation->arena,
                    lex_peek(lexer_over(str_between(mention + 6, str_end(explanation->complaint->message)))))
              : (Str){0};
  for (Token token; mention && (token = lex(&lexer)).kind != TOKEN_END;)
    if (token.kind == TOKEN_LABEL && str_equal(token_name(explanation->arena, token), name))
      move_to(explanation, token.text.data);
}

static void find_token(Explanation *explanation, uint32_t offset) {
  Lexer lexer = lexer_over(explanation->item->text);
  const char *at = lexer.at + MIN(offset, explanation->item->text.length), *type_end = lexer.at;
  for (Token token;; explanation->previous = token) {
    token = lex(&lexer);
    if (token.kind == TOKEN_END || str_end(token.text) > at) {
      explanation->token = token;
      explanation->rest = lexer;
      return;
    }
    bool is_vector =
        is_mark(token, '<') && (lex_peek(lexer).kind == TOKEN_NUMBER || is_word(lex_peek(lexer), "vscale"));
    if (token.text.data >= type_end && (is_vector || (token.kind == TOKEN_WORD && starts_type(token)))) {
      Lexer ahead = lexer;
      if (is_vector)
        lex_skip_group(&ahead);
      explanation->type = str_between(token.text.data, type_end = ahead.at);
    }
  }
}

Diagnostic explain_error(Arena *arena, const Item *item, const Complaint *complaint) {
  Str details = complaint->message, headline = str_split(&details, '\n');
  uint32_t offset = complaint->offsets[0];
  Explanation explanation = {.arena = arena, .item = item, .complaint = complaint, .headline = headline};
  explanation.result = (Diagnostic){.severity = SEVERITY_ERROR,
                                    .offset = offset == NONE ? 0 : MIN(offset, item->text.length),
                                    .message = headline,
                                    .llvm_message = details.length ? complaint->message : (Str){0}};
  if (offset == NONE)
    move_to_named_block(&explanation);
  else
    find_token(&explanation, offset);
  bool is_explained =
      offset != NONE &&
      (explain_dominance(&explanation) || explain_type_mismatch(&explanation) ||
       explain_constant(&explanation) || explain_foreign_type(&explanation) ||
       explain_unfinished_line(&explanation) || explain_word(&explanation) || explain_opcode(&explanation));
  if (!is_explained)
    reword(&explanation);
  explanation.result.offset = map_offset(item->map, explanation.result.offset);
  return explanation.result;
}
