// Text outside any item: instructions get a function around them, and prose is skipped.
#include "read/repair/steps.h"

#include "read/text/items.h"

// Lines of code that are taken to be part of one function.
typedef struct {
  const char *start, *end;
  bool has_instruction;
} Run;

typedef struct {
  Rewriter *rewriter;
  Arena *scratch;
  Run run;
  int depth; // of brackets, which a switch spreads over lines
  // The run so far, as the part before its last blank line or comment and the part after.
  Run earlier, paragraph;
  bool follows_gap;
  NameMap definitions; // the offset of each name's last
  uint32_t fragments, log_lines, prose_lines;
  const char *first_prose;
} Wrapper;

// Each dump has numbers of its own, and each of a loop is a fragment of its own.
void separate_dumps(Rewriter *rewriter) {
  uint32_t number = 0;
  for (Str line = {0}; next_line(rewriter->text, &line); number++) {
    if (!is_dump_banner(str_trim(line)))
      continue;
    PUSH(rewriter->arena, &rewriter->draft->banners, read_banner(line, number));
    add_break(rewriter, number, BREAK_BLOCK);
    rewrite_as_blank(rewriter, str_starts(line, ";") ? (Str){0} : line);
    rewriter->draft->is_excerpt = true;
    if (!str_starts(line, ";"))
      note_once(rewriter, line.data, "this is a dump of passes, and its banners are skipped");
  }
}

// Text that is meant to be IR stays, to get its error.
static bool is_mistyped_item(Str line) {
  Lexer lexer = lexer_over(line);
  Token first = lex(&lexer), second = lex(&lexer);
  if (first.kind == TOKEN_GLOBAL || first.kind == TOKEN_LOCAL || first.kind == TOKEN_METADATA)
    return is_mark(second, '=') || str_among(second.text, "global constant type") ||
           (first.kind == TOKEN_LOCAL && is_code_line(str_between(second.text.data, lexer.end)));
  return (str_ends(str_trim(line), "{") && str_find(line, "@")) ||
         (first.kind == TOKEN_WORD && str_find(line, " @") && str_starts(first.text, "de") &&
          starts_type(second));
}

Str instruction_in_log(Str line) {
  enum { LONGEST_PREFIX = 300 };
  for (uint32_t at = 1; at + 1 < MIN(line.length, LONGEST_PREFIX) && line.data[at] != ';'; at++) {
    Str rest = str_trim(str_skip(line, at + 1));
    if ((line.data[at] == ':' || line.data[at] == '=') && is_blank(line.data[at + 1]) && is_code_line(rest) &&
        lex_peek(lexer_over(rest)).kind != TOKEN_LABEL)
      return str_find((Str){line.data, at}, "<badref>") ? (Str){0} : rest;
  }
  return (Str){0};
}

// A label may stand on its first instruction's line, but people do not write those in capitals.
static bool has_log_prefix(Str line) {
  Lexer lexer = lexer_over(line);
  Token label = lex(&lexer);
  if (label.kind != TOKEN_LABEL || lex(&lexer).kind == TOKEN_END)
    return false;
  for (uint32_t i = 0; i + 1 < label.text.length; i++)
    if (label.text.data[i] < 'A' || label.text.data[i] > 'Z')
      return str_among(label.text, "Visiting: Old: New: From: To: Instruction: Inst: error: warning: note:");
  return label.text.length > STR("A:").length;
}

static void skip_prose(Wrapper *wrapper, Str text) {
  rewrite_as_blank(wrapper->rewriter, text);
  wrapper->first_prose = wrapper->prose_lines++ ? wrapper->first_prose : str_trim(text).data;
}

static void open_function(Wrapper *wrapper, const char *at, const char *name, uint32_t *count) {
  Arena *arena = wrapper->scratch;
  Str number = (*count)++ ? str_format(arena, ".%u", *count) : STR("");
  rewrite_insert(wrapper->rewriter, at,
                 str_format(arena, "define void @\"%s%.*s>\"() { ", name, STR_ARG(number)));
}

static void wrap_run(Wrapper *wrapper, Run run, bool is_closed) {
  if (run.start && !run.has_instruction) {
    skip_prose(wrapper, str_between(run.start, run.end));
  } else if (run.start) {
    open_function(wrapper, run.start, "<fragment", &wrapper->fragments);
    note_at(wrapper->rewriter, run.start,
            "these instructions are read as part of a function, of which the rest is unknown");
    if (!is_closed)
      rewrite_insert(wrapper->rewriter, run.end, STR(" }"));
  }
}

static void finish_run(Wrapper *wrapper, bool is_closed) {
  wrap_run(wrapper, wrapper->run, is_closed);
  wrapper->run = wrapper->earlier = wrapper->paragraph = (Run){0};
  wrapper->depth = 0;
}

// The lines of a log come from any function at any time, so each stands alone.
static void wrap_log_line(Wrapper *wrapper, Str line, Str instruction) {
  Lexer lexer = lexer_over(instruction);
  const char *end = instruction.data;
  while (lex(&lexer).kind != TOKEN_END)
    end = lexer.at;
  note_once(wrapper->rewriter, line.data, "this looks like a log, so each of its instructions is read alone");
  rewrite_as_blank(wrapper->rewriter, str_between(line.data, instruction.data));
  open_function(wrapper, instruction.data, LOG_WRAPPER_NAME, &wrapper->log_lines);
  rewrite_insert(wrapper->rewriter, end, STR(" }"));
}

// A name that an earlier paragraph defines too shows that this one belongs to another function.
static void note_definition(Wrapper *wrapper, Token token) {
  const char *text = wrapper->rewriter->text.data;
  Str name = token_name(wrapper->scratch, token);
  uint32_t last = names_get(&wrapper->definitions, name);
  names_put(wrapper->scratch, &wrapper->definitions, name, (uint32_t)(token.text.data - text));
  if (last == NONE || !wrapper->earlier.start || text + last < wrapper->earlier.start ||
      text + last >= wrapper->earlier.end)
    return;
  wrap_run(wrapper, wrapper->earlier, false);
  wrapper->run = wrapper->paragraph;
  wrapper->earlier = (Run){0};
}

static void extend(Run *run, Token token) {
  run->start = run->start ? run->start : token.text.data;
  run->end = str_end(token.text);
  run->has_instruction |= token.kind != TOKEN_LABEL;
}

static void add_code(Wrapper *wrapper, Str line) {
  if (wrapper->follows_gap) {
    wrapper->earlier = wrapper->run;
    wrapper->paragraph = (Run){0};
  }
  wrapper->follows_gap = false;
  Lexer lexer = lexer_over(line);
  Token first = lex_peek(lexer);
  for (Token token; (token = lex(&lexer)).kind != TOKEN_END;) {
    extend(&wrapper->run, token);
    extend(&wrapper->paragraph, token);
    wrapper->depth += is_mark(token, '[') + is_mark(token, '(') - is_mark(token, ']') - is_mark(token, ')');
  }
  if (first.kind == TOKEN_LABEL || first.kind == TOKEN_LOCAL)
    note_definition(wrapper, first);
  if (is_mark(first, '}'))
    finish_run(wrapper, true);
}

static void take_line(Wrapper *wrapper, Str line) {
  Token first = lex_peek(lexer_over(line));
  if (first.kind == TOKEN_END) {
    wrapper->follows_gap = true;
    return;
  }
  bool goes_on = wrapper->run.start &&
                 (wrapper->depth > 0 || is_elision(line) || is_mark(first, '}') || is_continuation(line));
  if (goes_on || (is_code_line(line) && !has_log_prefix(line))) {
    add_code(wrapper, line);
    return;
  }
  finish_run(wrapper, false);
  if (is_mistyped_item(line))
    return;
  Str instruction = instruction_in_log(line);
  if (instruction.length)
    wrap_log_line(wrapper, line, instruction);
  else
    skip_prose(wrapper, line);
}

void wrap_loose_text(Rewriter *rewriter) {
  Arena scratch = {0};
  Source source;
  source_split(&source, &scratch, rewriter->text, lines_with_breaks(rewriter->draft, &scratch));
  Wrapper wrapper = {.rewriter = rewriter, .scratch = &scratch};
  EACH(item, &source.items) {
    for (Str line = {0}; item->kind == ITEM_STRAY && next_line(item->text, &line);)
      take_line(&wrapper, line);
    finish_run(&wrapper, false);
  }
  arena_free(&scratch);
  // Prose may well stand in place of some functions.
  rewriter->draft->is_excerpt |= wrapper.prose_lines > 0;
  rewriter->first_note = rewriter->draft->notes->count;
  if (wrapper.prose_lines == 1)
    note_at(rewriter, wrapper.first_prose, "this line is not IR, and is skipped");
  else if (wrapper.prose_lines)
    note_at(rewriter, wrapper.first_prose, "this line and %u more are not IR, and are skipped",
            wrapper.prose_lines - 1);
}
