// Takes off what mail, chat and issue trackers put around IR.
#include "read/repair/steps.h"

void strip_quoting(Rewriter *rewriter) {
  for (Str line = {0}; next_line(rewriter->text, &line);) {
    uint32_t length = 0;
    while (length < line.length &&
           (line.data[length] == '>' ||
            (length && line.data[length] == ' ' && length + 1 < line.length && line.data[length + 1] == '>')))
      length++;
    if (length) {
      rewrite(rewriter, (Str){line.data, length + (length < line.length && line.data[length] == ' ')},
              STR(""));
      note_once(rewriter, line.data, "the `>` that quotes these lines is skipped");
    }
  }
}

static bool is_ir_line(Str line) {
  Lexer lexer = lexer_over(line);
  Token first = lex(&lexer), second = lex(&lexer);
  if (is_code_line(line))
    return first.kind != TOKEN_LABEL || second.kind != TOKEN_END;
  if (first.kind == TOKEN_WORD)
    return (str_among(first.text, "define declare attributes") && second.kind != TOKEN_END) ||
           (is_word(first, "target") && str_among(second.text, "triple datalayout"));
  return (first.kind == TOKEN_GLOBAL || first.kind == TOKEN_LOCAL || first.kind == TOKEN_METADATA) &&
         is_mark(second, '=');
}

static bool holds_ir(Str block) {
  for (Str line = {0}; next_line(block, &line);) {
    Str code = str_skip(line, line_number_prefix(line, &(uint32_t){0}).length);
    if (is_ir_line(code.length && strchr("+-", *code.data) ? str_skip(code, 1) : code) ||
        instruction_in_log(line).length)
      return true;
  }
  return false;
}

// The first run of three or more backticks in the text, or of tildes at its start; empty if there is none.
static Str find_fence(Str text) {
  const char *start = str_starts(str_trim(text), "~~~") ? str_trim(text).data : str_find(text, "```"),
             *end = start;
  while (start && end < str_end(text) && *end == *start)
    end++;
  return str_between(start, end);
}

// In a line of IR, backticks can only be part of a string or a comment.
static bool is_in_string_or_comment(Str line, Str fence) {
  Str before = str_between(line.data, fence.data);
  return str_count(before, '"') % 2 || str_find(before, ";");
}

// What follows a fence may name the language, or be the code's first line.
static const char *start_of_code(Str rest) {
  Str words = str_trim(rest), first = str_split(&words, ' ');
  bool names_language = words.length ? str_among(first, "llvm ll ir llvm-ir LLVM") : !str_ends(first, ":");
  return names_language ? str_end(first) : rest.data;
}

typedef struct {
  Str code;
  uint32_t line;
} CodeBlock;

typedef VEC(CodeBlock) CodeBlocks;

static void add_block(Rewriter *rewriter, CodeBlocks *blocks, CodeBlock block, const char *end) {
  block.code = str_between(block.code.data, MAX(end, block.code.data));
  if (holds_ir(block.code))
    PUSH(rewriter->arena, blocks, block);
}

// A line holds at most one block's start, since pieces can only be told apart by their lines.
static CodeBlocks find_blocks(Rewriter *rewriter) {
  CodeBlocks blocks = {0};
  CodeBlock open = {0};
  uint32_t number = 0;
  for (Str line = {0}; next_line(rewriter->text, &line); number++) {
    Str fence = find_fence(line);
    if (fence.length && !open.code.data && !is_in_string_or_comment(line, fence)) {
      Str rest = str_between(str_end(fence), str_end(line));
      open = (CodeBlock){{start_of_code(rest), 0}, number};
      fence = find_fence(rest);
    }
    bool ends_line = fence.length && str_end(fence) == str_end(str_trim(line));
    if (fence.length && open.code.data && (ends_line || !is_in_string_or_comment(line, fence))) {
      add_block(rewriter, &blocks, open, fence.data);
      open = (CodeBlock){0};
    }
  }
  if (open.code.data)
    add_block(rewriter, &blocks, open, str_end(rewriter->text));
  return blocks;
}

void keep_fenced_code(Rewriter *rewriter) {
  CodeBlocks blocks = find_blocks(rewriter);
  const char *outside = rewriter->text.data;
  EACH(block, &blocks) {
    rewrite_as_blank(rewriter, str_between(outside, block->code.data));
    add_break(rewriter, block->line, BREAK_BLOCK);
    note_once(rewriter, block->code.data, "only the code blocks of this Markdown that hold IR are read");
    outside = str_end(block->code);
  }
  if (blocks.count)
    rewrite_as_blank(rewriter, str_between(outside, str_end(rewriter->text)));
  rewriter->draft->is_excerpt |= blocks.count > 1;
}

void strip_inline_code(Rewriter *rewriter) {
  for (Str line = {0}; next_line(rewriter->text, &line);) {
    Str code = str_trim(line);
    if (code.length < 3 || str_count(code, '`') != 2 || !str_starts(code, "`") || !str_ends(code, "`"))
      continue;
    rewrite_as_blank(rewriter, (Str){code.data, 1});
    rewrite_as_blank(rewriter, str_skip(code, code.length - 1));
    note_once(rewriter, code.data, "the backticks around this code are skipped");
  }
}
