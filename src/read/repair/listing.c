// Takes the numbers off a listing. Where they jump, anything may lie between, even the end of a function.
#include "read/repair/steps.h"

Str line_number_prefix(Str line, uint32_t *number) {
  Str rest = str_trim(line);
  const char *extension = str_find(rest, ".ll");
  if (extension && extension + 3 < str_end(rest) && strchr(":-", extension[3]) &&
      !str_find(str_between(rest.data, extension), " "))
    rest = str_between(extension + 4, str_end(rest));
  if (!str_consume_number(&rest, number))
    return (Str){0};
  bool is_set_off = str_consume(&rest, ":") || str_consume(&rest, " |") || str_consume(&rest, "|") ||
                    str_consume(&rest, " │") || str_consume(&rest, ".") || str_consume(&rest, ")") ||
                    str_consume(&rest, "→") || (extension && str_consume(&rest, "-"));
  return is_set_off || !rest.length || is_blank(*rest.data) || strchr("d}%@!;", *rest.data)
             ? str_between(line.data, rest.data)
             : (Str){0};
}

typedef enum { NOT_NUMBERED, NUMBERS_IN_FRONT, NUMBERS_ON_OWN_LINES } Numbering;

// Numbered labels ascend too, but they never stand on most of the lines. Prose may come before and after.
static Numbering numbering_of(Str text) {
  uint32_t lines = 0, spanned = 0, ascending = 0, alone = 0, previous = 0, number;
  for (Str line = {0}; next_line(text, &line);) {
    Str prefix = line_number_prefix(line, &number);
    bool is_label =
        str_ends(prefix, ":") && lex_peek(lexer_over(str_skip(line, prefix.length))).kind == TOKEN_END;
    lines += str_trim(line).length && (ascending || prefix.length || is_code_line(line));
    spanned = prefix.length || is_code_line(line) ? lines : spanned;
    if (prefix.length && !is_label && (number >= previous || !ascending)) {
      ascending++;
      alone += str_equal(str_trim(prefix), str_trim(line));
    }
    lines -= is_label;
    previous = prefix.length && !is_label ? number : previous;
  }
  return ascending < 2                  ? NOT_NUMBERED
         : ascending * 4 >= spanned * 3 ? NUMBERS_IN_FRONT
         : alone * 3 >= spanned         ? NUMBERS_ON_OWN_LINES
                                        : NOT_NUMBERED;
}

static void strip_piece(Rewriter *rewriter, PastePiece piece, Numbering numbering) {
  uint32_t previous = NONE, number, index = piece.first_line;
  for (Str line = {0}; next_line(piece.text, &line); index++) {
    Str prefix = line_number_prefix(line, &number);
    if (!prefix.length || (numbering == NUMBERS_ON_OWN_LINES && str_ends(prefix, ":")))
      continue;
    rewrite_as_blank(rewriter, prefix);
    note_once(rewriter, line.data, "the numbers in front of these lines are skipped");
    // The lines that a fold adds repeat the number of the one that they replace.
    bool jumps = previous != NONE && number != previous && number != previous + 1;
    if (jumps) {
      add_break(rewriter, index, BREAK_PIECE);
      note_at(rewriter, line.data,
              "the line numbers jump here, so what follows is read apart from what comes before");
    }
    rewriter->draft->is_excerpt |= jumps || (previous == NONE && number > 1);
    previous = number;
  }
}

void strip_line_numbers(Rewriter *rewriter) {
  for (PastePiece piece = {0}; next_piece(rewriter, &piece);) {
    Numbering numbering = numbering_of(piece.text);
    if (numbering != NOT_NUMBERED)
      strip_piece(rewriter, piece, numbering);
  }
}
