#include "read/repair/errors.h"

#include "read/repair/outline.h"
#include "read/repair/repair.h"
#include "read/text/syntax.h"

typedef struct {
  Arena *arena;
  const Item *item;
  Str message;
  const uint32_t *offsets;
  Diagnostic result;
} Explanation;

// The text in the n-th pair of single quotes of LLVM's message.
static Str quoted(const Explanation *explanation, int index) {
  Str rest = explanation->message, part = {0};
  for (int i = 0; i < 2 * index + 2; i++)
    part = str_split(&rest, '\'');
  return part;
}

static Token token_at(const Explanation *explanation, uint32_t offset) {
  Str text = explanation->item->text;
  return lex_peek(lexer_over(str_skip(text, MIN(offset, text.length))));
}

static void move_to(Explanation *explanation, const char *at) {
  Diagnostic place = item_diagnostic(explanation->item, (uint32_t)(at - explanation->item->text.data),
                                     SEVERITY_ERROR, (Str){0});
  explanation->result.line = place.line;
  explanation->result.column = place.column;
  explanation->result.token = place.token;
}

static void say(Explanation *explanation, Str message, Str suggestion) {
  explanation->result.llvm_message = explanation->message;
  explanation->result.message = message;
  explanation->result.suggestion = suggestion;
}

// The last block that starts before this byte.
static OutlineBlock block_before(const Explanation *explanation, uint32_t offset) {
  const Item *item = explanation->item;
  Outline outline = outline_function(explanation->arena, item->text, item->header_length);
  OutlineBlock found = outline.blocks.data[0];
  EACH(block, &outline.blocks) {
    if (block->start < item->text.data + MIN(offset, item->text.length))
      found = *block;
  }
  return found;
}

static Str block_name(Arena *arena, OutlineBlock block) {
  return block.label.kind == TOKEN_LABEL
             ? str_format(arena, "block `%.*s`", (int)block.label.text.length - 1, block.label.text.data)
             : STR("the first block");
}

static void explain_dominance(Explanation *explanation) {
  Arena *arena = explanation->arena;
  const uint32_t *offsets = explanation->offsets;
  if (offsets[1] == NONE)
    return;
  Str name = token_at(explanation, offsets[0]).text;
  OutlineBlock from = block_before(explanation, offsets[0] + 1),
               to = block_before(explanation, offsets[1] + 1);
  Str source = block_name(arena, from), target = block_name(arena, to);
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
}

static uint32_t width_of(Str type) {
  uint32_t bits = str_among(type, "half bfloat") ? 16
                  : str_is(type, "float")        ? 32
                  : str_is(type, "double")       ? 64
                  : str_is(type, "x86_fp80")     ? 80
                                                 : 128;
  if (str_consume(&type, "i"))
    str_consume_number(&type, &bits);
  return bits;
}

static const char *conversion_between(Str from, Str to) {
  bool from_fp = is_fp_type((Token){TOKEN_WORD, from}), to_fp = is_fp_type((Token){TOKEN_WORD, to});
  bool from_int = str_starts(from, "i"), to_int = str_starts(to, "i"), widens = width_of(from) < width_of(to);
  if (from_fp && to_fp)
    return widens ? "fpext" : "fptrunc";
  if (from_int && to_int)
    return widens ? "sext" : "trunc";
  return from_fp && to_int ? "fptosi" : from_int && to_fp ? "sitofp" : NULL;
}

static void explain_type_mismatch(Explanation *explanation) {
  Arena *arena = explanation->arena;
  Str name = quoted(explanation, 0), has = quoted(explanation, 1), needs = quoted(explanation, 2);
  const char *conversion = conversion_between(has, needs);
  Str suggestion =
      str_is(has, "ptr") ? str_format(arena, "If `%.*s` points to the value, `load` it first.", STR_ARG(name))
      : str_is(needs, "i1") ? STR("A condition comes from a compare, such as `icmp ne` or `fcmp olt`.")
      : conversion
          ? str_format(
                arena,
                "IR never converts by itself. Write `%s %.*s %.*s to %.*s` first, or change the type here.",
                conversion, STR_ARG(has), STR_ARG(name), STR_ARG(needs))
          : STR("IR never converts by itself, so make the two types the same.");
  say(explanation,
      str_format(arena, "`%.*s` is of type `%.*s`, but is used here as `%.*s`", STR_ARG(name), STR_ARG(has),
                 STR_ARG(needs)),
      suggestion);
}

// LLVM blames a missing terminator on whatever comes next.
static void explain_opcode(Explanation *explanation) {
  Token found = token_at(explanation, explanation->offsets[0]);
  if (found.kind != TOKEN_LABEL && found.kind != TOKEN_END && !is_mark(found, '}')) {
    say(explanation,
        str_format(explanation->arena, "an instruction should start here, but `%.*s` is not one",
                   STR_ARG(found.text)),
        STR("A line is `%name = opcode type operands`. There is no plain assignment, and a math function is "
            "a `call`."));
    return;
  }
  OutlineBlock block = block_before(explanation, explanation->offsets[0]);
  if (block.end)
    move_to(explanation, block.end);
  say(explanation,
      str_format(explanation->arena, "%.*s does not end with a terminator",
                 STR_ARG(block_name(explanation->arena, block))),
      found.kind == TOKEN_LABEL
          ? str_format(explanation->arena,
                       "Blocks never fall through. Add `br label %%%.*s` after this line.",
                       (int)found.text.length - 1, found.text.data)
          : STR("End the block with `ret`, `br` or `unreachable`."));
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
    {"integer constant must have integer type", "this constant is an integer, but its type is not",
     "Write an FP constant with a point, as `1.0`, and a null pointer as `null`."},
    {"floating point constant invalid for type", "this constant does not fit its type",
     "An integer type takes a whole number with no point."},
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
    if (!str_find(explanation->message, rewordings[i].llvm_says))
      continue;
    Str text = str_from(rewordings[i].message);
    const char *hole = str_find(text, "%s");
    if (hole)
      text = str_format(explanation->arena, "%.*s%.*s%s", (int)(hole - text.data), text.data,
                        STR_ARG(quoted(explanation, 0)), hole + 2);
    say(explanation, text, str_from(rewordings[i].suggestion));
    return;
  }
}

// Some of the verifier's errors name only a block.
static void move_to_named_block(Explanation *explanation) {
  const char *mention = str_find(explanation->message, "\nlabel %");
  Lexer lexer = lexer_over(explanation->item->text);
  Str name = mention
                 ? token_name(explanation->arena,
                              lex_peek(lexer_over(str_between(mention + 6, str_end(explanation->message)))))
                 : (Str){0};
  for (Token token; mention && (token = lex(&lexer)).kind != TOKEN_END;)
    if (token.kind == TOKEN_LABEL && str_equal(token_name(explanation->arena, token), name))
      move_to(explanation, token.text.data);
}

Diagnostic explain_error(Arena *arena, const Item *item, Str llvm_message, const uint32_t offsets[2]) {
  // Which blocks the verifier names here depends on their addresses in memory.
  const char *blocks =
      str_starts(llvm_message, "PHI node entries do not") ? str_find(llvm_message, "\nlabel ") : NULL;
  if (blocks)
    llvm_message = str_between(llvm_message.data, blocks);
  Str rest = llvm_message, headline = str_split(&rest, '\n');
  Explanation explanation = {
      arena, item, llvm_message, offsets,
      item_diagnostic(item, offsets[0] == NONE ? 0 : offsets[0], SEVERITY_ERROR, headline)};
  explanation.result.llvm_message = rest.length ? llvm_message : (Str){0};
  if (offsets[0] == NONE)
    move_to_named_block(&explanation);
  if (str_starts(headline, "Instruction does not dominate"))
    explain_dominance(&explanation);
  else if (str_find(headline, "defined with type"))
    explain_type_mismatch(&explanation);
  else if (str_starts(headline, "expected instruction opcode") && item->kind == ITEM_DEFINE)
    explain_opcode(&explanation);
  else
    reword(&explanation);
  return explanation.result;
}

static void warn(Arena *arena, Diagnostics *diagnostics, Severity severity, uint32_t line, Str message,
                 const char *suggestion) {
  if (diagnostics->count < MAX_NOTES_IN_FUNCTION)
    diagnose(arena, diagnostics, severity, line, "%.*s", STR_ARG(message))->suggestion = str_from(suggestion);
}

void warn_of_accepted_mistakes(Arena *arena, const IrFunction *function, Diagnostics *diagnostics) {
  for (ValueId id = function->argument_count; id < function->instruction_end; id++) {
    const IrValue *call = ir_value(function, id);
    if (call->flags & FLAG_MISMATCHED)
      warn(arena, diagnostics, SEVERITY_WARNING, call->line,
           str_format(arena,
                      "the types of this call differ from those of `@%s`, so its behaviour is undefined",
                      call->symbol),
           "Make the result and the arguments match the declaration. For a function with `...`, write its "
           "whole type after `call`.");
  }
  for (BlockId id = 1; id < function->blocks.count && !function->is_partial; id++) {
    const IrBlock *block = ir_block(function, id);
    const IrValue *first = ir_value(function, block->instructions.data[0]);
    if (block->position == NONE && !block->has_label)
      warn(arena, diagnostics, SEVERITY_WARNING, first->line,
           STR("this follows a terminator, so it starts a block that nothing reaches"),
           "Move it above the terminator, or give it a label and branch there.");
  }
  if (function->irreducible_entry != NONE)
    warn(arena, diagnostics, SEVERITY_NOTE, ir_block(function, function->irreducible_entry)->line,
         STR("this cycle can be entered at more than one block, so it is no natural loop and its phis are "
             "not classified"),
         "The `fix-irreducible` pass gives it one header.");
}

Str stand_in_note(Arena *arena, Str name) {
  const char *consequence = *name.data == '#' ? "is missing or ambiguous, so a function without another "
                                                "attribute group may have any denormal mode"
                                              : "is not in the paste, so nothing is assumed about it";
  return str_format(arena, "`%.*s` %s", STR_ARG(name), consequence);
}
