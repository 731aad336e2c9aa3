// Text outside any item: instructions get a function around them, and prose is skipped.
#include "read/repair/rewriter.h"
#include "read/text/syntax.h"

#include "read/text/items.h"

const char wrapper_name[] = "fragment";

bool is_elision(Str line) {
  line = str_trim(line);
  if (str_starts(line, "[") || str_starts(line, "<") || str_starts(line, "("))
    line = str_skip(line, 1);
  return str_starts(line, "...") || str_starts(line, ". . .") || str_starts(line, "snip");
}

bool is_code_line(Str line) {
  Lexer lexer = lexer_over(line);
  Token first = lex(&lexer), token = lex(&lexer);
  if (first.kind == TOKEN_LABEL)
    return token.kind == TOKEN_END || token.kind == TOKEN_LOCAL || is_opcode(token);
  if (first.kind == TOKEN_LOCAL)
    return is_mark(token, '=') && (token = lex(&lexer)).kind == TOKEN_WORD && !is_word(token, "type");
  if (str_starts(first.text, "#dbg_") || (is_word(first, "unreachable") && token.kind == TOKEN_END))
    return true;
  if (!is_opcode(first) && !(str_among(first.text, "tail musttail notail") && is_word(token, "call")))
    return false;
  // Assembly and English start with such words too, but no type follows there.
  for (int words = 0; words < 8 && token.kind == TOKEN_WORD && !starts_type(token); words++)
    token = lex(&lexer);
  return (starts_type(token) && !is_mark(token, '[')) ||
         (token.kind == TOKEN_LOCAL && str_find(line, ", ptr"));
}

static bool mentions_any(Str text, const char *marks) {
  for (Str rest = str_from(marks); rest.length;) {
    Str mark = str_split(&rest, '|');
    if (memmem(text.data, text.length, mark.data, mark.length))
      return true;
  }
  return false;
}

const char *guess_language(Str text, const char **command) {
  static const struct {
    const char *name, *marks, *command;
  } languages[] = {
      {"HLSL", "numthreads|SV_|RWBuffer|RWStructuredBuffer|cbuffer |Texture2D|: register(",
       "Make IR from it with `dxc -T cs_6_6 -E main -Fc out.ll in.hlsl`."},
      {"Rust", "pub fn |\nfn |let mut |-> f32|-> f64|#[no_mangle]|fn main(|: f32|: f64",
       "Make IR from it with `rustc -O --crate-type=lib --emit=llvm-ir in.rs`."},
      {"assembly",
       "\t.text|.globl|.section|%rax|%xmm|xmm0|%rsp|rbp|eax,|x29,|s_waitcnt|\tret\n|.intel_syntax| s0, ",
       "Assembly cannot be turned back into IR. Compile its source with `clang -S -emit-llvm -O1`."},
      {"C++", "std::|template <|template<|namespace |<iostream>|<vector>|<cmath>|class |constexpr ",
       "Make IR from it with `clang++ -S -emit-llvm -O1 in.cpp`."},
      {"C", "#include|return |int main(|for (|;\n}|; }",
       "Make IR from it with `clang -S -emit-llvm -O1 in.c`."},
  };
  for (size_t i = 0; i < COUNT_OF(languages); i++)
    if (mentions_any(text, languages[i].marks)) {
      *command = languages[i].command;
      return languages[i].name;
    }
  return NULL;
}

// Text that is meant to be IR stays, to get its error.
static bool is_mistyped_item(Str line) {
  Lexer lexer = lexer_over(line);
  Token first = lex(&lexer);
  bool has_sigil = first.kind == TOKEN_GLOBAL || first.kind == TOKEN_LOCAL || first.kind == TOKEN_METADATA;
  return (str_ends(str_trim(line), "{") && str_find(line, "@")) ||
         (has_sigil && !is_mark(lex(&lexer), ':')) ||
         (first.kind == TOKEN_WORD && str_find(line, " @") &&
          (str_starts(first.text, "de") || is_word(first, "target")));
}

typedef struct {
  Rewriter *rewriter;
  const char *start, *end; // of the run of code being gathered
  bool has_instruction, is_closed;
  int depth; // of brackets, which a switch spreads over lines
  uint32_t count;
} Wrapper;

static void skip_prose(Rewriter *rewriter, Str text) {
  rewrite_as_blank(rewriter, text);
  note_at(rewriter, str_trim(text).data, "this line is not IR, and is skipped");
}

static void finish_run(Wrapper *wrapper) {
  Rewriter *rewriter = wrapper->rewriter;
  if (wrapper->start && !wrapper->has_instruction) {
    skip_prose(rewriter, str_between(wrapper->start, wrapper->end));
  } else if (wrapper->start) {
    Str number = wrapper->count++ ? str_format(rewriter->arena, ".%u", wrapper->count) : STR("");
    rewrite_insert(
        rewriter, wrapper->start,
        str_format(rewriter->arena, "define void @\"<%s%.*s>\"() { ", wrapper_name, STR_ARG(number)));
    note_at(rewriter, wrapper->start,
            "these instructions are read as part of a function, of which the rest is unknown");
    if (!wrapper->is_closed)
      rewrite_insert(rewriter, wrapper->end, STR(" }"));
  }
  *wrapper = (Wrapper){.rewriter = rewriter, .count = wrapper->count};
}

static void take_line(Wrapper *wrapper, Str line) {
  Lexer lexer = lexer_over(line);
  Token first = lex_peek(lexer);
  if (first.kind == TOKEN_END) {
    // Each dump of a loop is a fragment of its own.
    if (str_find(line, "*** IR Dump"))
      finish_run(wrapper);
    return;
  }
  bool goes_on = wrapper->has_instruction && (wrapper->depth > 0 || is_elision(line) || is_mark(first, '}') ||
                                              str_among(first.text, "to cleanup catch filter"));
  if (!goes_on && !is_code_line(line)) {
    finish_run(wrapper);
    if (!is_mistyped_item(line))
      skip_prose(wrapper->rewriter, line);
    return;
  }
  wrapper->start = wrapper->start ? wrapper->start : line.data;
  for (Token token; (token = lex(&lexer)).kind != TOKEN_END;) {
    wrapper->has_instruction |= token.kind != TOKEN_LABEL;
    wrapper->depth += is_mark(token, '[') + is_mark(token, '(') - is_mark(token, ']') - is_mark(token, ')');
    wrapper->end = lexer.at;
  }
  wrapper->is_closed = is_mark(first, '}') && wrapper->depth <= 0;
  if (wrapper->is_closed)
    finish_run(wrapper);
}

void wrap_loose_text(Rewriter *rewriter) {
  Arena scratch = {0};
  Source source;
  source_split(&source, &scratch, rewriter->text);
  Wrapper wrapper = {.rewriter = rewriter};
  EACH(item, &source.items) {
    for (Str line = {0}; item->kind == ITEM_STRAY && next_line(item->text, &line);)
      take_line(&wrapper, line);
    finish_run(&wrapper);
  }
  arena_free(&scratch);
}
