// Reads the new side of a diff. Two hunks are one function only if the second one's header says so.
#include "read/repair/steps.h"

typedef struct {
  Rewriter *rewriter;
  bool is_in_function; // on the new side
  Str old_header;      // the last line of the old side that starts a function, as far as it is known
} Diff;

static bool starts_file(Str line) { return str_starts(line, "diff -") || str_starts(line, "+++ "); }

static bool is_diff_header(Str line) {
  return starts_file(line) || str_starts(line, "--- ") || str_starts(line, "index ") ||
         str_starts(line, "\\ No newline");
}

static Str without_marker(Str line) {
  return line.length && strchr("+- ", *line.data) ? str_skip(line, 1) : line;
}

static bool is_changed_code(Str line) {
  Str rest = line.length && strchr("+-", *line.data) ? str_skip(line, 1) : (Str){0};
  return rest.length &&
         (is_code_line(rest) ? lex_peek(lexer_over(rest)).kind != TOKEN_LABEL : str_starts(rest, "define "));
}

static bool is_diff(Str text) {
  for (Str line = {0}; next_line(text, &line);)
    if (str_starts(line, "@@ -") || is_changed_code(line))
      return true;
  return false;
}

// A hunk's header quotes the start of the last line above it that starts with a letter.
static Str context_of(Str hunk_header) {
  const char *close = str_find(str_skip(hunk_header, 2), "@@");
  return close ? str_trim(str_between(close + 2, str_end(hunk_header))) : (Str){0};
}

static bool names_function(Str context) {
  const char *name = str_find(context, "@");
  return str_starts(context, "define ") && name && str_find(str_between(name, str_end(context)), "(");
}

static bool starts_inside_function(Str hunk) {
  for (Str line = {0}; next_line(hunk, &line) && !str_starts(line, "@@");)
    if (!str_starts(line, "-") && lex_peek(lexer_over(without_marker(line))).kind != TOKEN_END)
      return is_code_line(without_marker(line));
  return false;
}

static void start_hunk(Diff *diff, Str line, uint32_t number, Str hunk) {
  Rewriter *rewriter = diff->rewriter;
  Str context = context_of(line);
  bool is_same = names_function(context) && context.length <= diff->old_header.length &&
                 str_equal(context, (Str){diff->old_header.data, context.length});
  rewriter->draft->is_excerpt = true;
  if (is_same && diff->is_in_function) {
    rewrite(rewriter, line, STR("..."));
    return;
  }
  add_break(rewriter, number, BREAK_PIECE);
  diff->old_header = context;
  diff->is_in_function = false;
  if (!is_same && names_function(context) && str_ends(context, "{") && starts_inside_function(hunk)) {
    rewrite(rewriter, str_between(line.data, context.data), STR(""));
    rewrite_insert(rewriter, str_end(context), STR(" ..."));
  } else {
    rewrite_as_blank(rewriter, line);
  }
}

static void read_line(Diff *diff, Str line) {
  Str code = without_marker(line);
  if (!str_starts(line, "+") && str_starts(code, "define "))
    diff->old_header = code;
  if (str_starts(line, "-")) {
    rewrite_as_blank(diff->rewriter, line);
    return;
  }
  // The space or plus goes, so that what starts a line in the file starts it here.
  rewrite(diff->rewriter, str_between(line.data, code.data), STR(""));
  diff->is_in_function =
      !str_starts(code, "}") && (diff->is_in_function || str_starts(code, "define ") || is_code_line(code));
}

static void read_diff(Rewriter *rewriter, PastePiece piece) {
  Diff diff = {.rewriter = rewriter};
  uint32_t number = piece.first_line;
  for (Str line = {0}; next_line(piece.text, &line); number++) {
    if (starts_file(line)) {
      diff = (Diff){.rewriter = rewriter};
      add_break(rewriter, number, BREAK_FILE);
    }
    if (str_starts(line, "@@"))
      start_hunk(&diff, line, number, str_between(str_end(line), str_end(piece.text)));
    else if (is_diff_header(line))
      rewrite_as_blank(rewriter, line);
    else
      read_line(&diff, line);
    if (line.length && strchr("+-@", *line.data))
      note_once(rewriter, line.data, "this is a diff, and its new side is read");
  }
}

void read_new_side_of_diff(Rewriter *rewriter) {
  for (PastePiece piece = {0}; next_piece(rewriter, &piece);)
    if (is_diff(piece.text))
      read_diff(rewriter, piece);
}
