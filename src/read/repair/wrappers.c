// Takes off what editors, chat, version control and viewers put around IR.
#include "read/repair/rewriter.h"

// Returns the length of what is replaced at the start of the text, or 0.
static uint32_t plain_form(Str text, const char **plain) {
  static const char *const forms[][2] = {
      {"\uFEFF", ""},    {"\u200B", ""},   {"\u200C", ""},    {"\u200D", ""},    {"\u2060", ""},
      {"\u00AD", ""},    {"\u200E", ""},   {"\u200F", ""},    {"\u00A0", " "},   {"\u202F", " "},
      {"\u3000", " "},   {"\u2002", " "},  {"\u2003", " "},   {"\u2007", " "},   {"\u2009", " "},
      {"\u200A", " "},   {"\u2028", " "},  {"\f", " "},       {"\v", " "},       {"\x1a", " "},
      {"\u201C", "\""},  {"\u201D", "\""}, {"\u201E", "\""},  {"\u2033", "\""},  {"\u2212", "-"},
      {"\u2013", "-"},   {"\u2014", "-"},  {"\u2010", "-"},   {"\u2011", "-"},   {"\uFB00", "ff"},
      {"\uFB01", "fi"},  {"\uFB02", "fl"}, {"\uFB03", "ffi"}, {"\uFB04", "ffl"}, {"\u2026", "..."},
      {"\u22EE", "..."}, {"\u2217", "*"},  {"\u00D7", "x"},   {"\u27E8", "<"},   {"\u27E9", ">"},
      {"&lt;", "<"},     {"&gt;", ">"},    {"&quot;", "\""},  {"&nbsp;", " "}};
  for (size_t i = 0; i < COUNT_OF(forms); i++)
    if (str_starts(text, forms[i][0])) {
      *plain = forms[i][1];
      return (uint32_t)strlen(forms[i][0]);
    }
  // A terminal's colour code.
  Str rest = text;
  if (!str_consume(&rest, "\x1b["))
    return 0;
  while (rest.length && (is_digit(*rest.data) || *rest.data == ';'))
    rest = str_skip(rest, 1);
  *plain = "";
  return str_consume(&rest, "m") || str_consume(&rest, "K") ? text.length - rest.length : 0;
}

void plain_characters(Rewriter *rewriter) {
  for (Str line = {0}; next_line(rewriter->text, &line);) {
    bool is_quoted = false;
    for (const char *at = line.data, *end = str_end(line), *plain; at < end && (is_quoted || *at != ';');
         at++) {
      is_quoted ^= *at == '"';
      bool is_odd = (unsigned char)*at >= 0x80 || (*at < ' ' && !is_blank(*at)) || *at == '&';
      uint32_t length = is_odd && !is_quoted ? plain_form(str_between(at, end), &plain) : 0;
      if (!length)
        continue;
      rewrite(rewriter, (Str){at, length}, str_from(plain));
      note_at(rewriter, at,
              at == rewriter->text.data && !*plain
                  ? "a byte-order mark or other invisible character is skipped"
                  : "typographic or invisible characters are read as plain ones");
      at += length - 1;
    }
  }
}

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

// As in "  12  ", "12:", "12 | " or "file.ll:12:". Returns the prefix, or an empty string.
static Str line_number_prefix(Str line, uint32_t *number) {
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

// Numbered labels ascend too, but they never stand on most of the lines.
void strip_line_numbers(Rewriter *rewriter) {
  uint32_t lines = 0, ascending = 0, alone = 0, previous = 0, number;
  for (Str line = {0}; next_line(rewriter->text, &line);) {
    Str prefix = line_number_prefix(line, &number);
    lines += str_trim(line).length > 0;
    if (prefix.length && (number > previous || !ascending)) {
      ascending++;
      alone += str_equal(str_trim(prefix), str_trim(line)) && !str_ends(prefix, ":");
    }
    previous = prefix.length ? number : previous;
  }
  if (ascending < 2 || (ascending * 4 < lines * 3 && alone * 3 < lines))
    return;
  for (Str line = {0}; next_line(rewriter->text, &line);) {
    Str prefix = line_number_prefix(line, &number);
    if (prefix.length && (ascending * 4 >= lines * 3 || !str_ends(prefix, ":"))) {
      rewrite_as_blank(rewriter, prefix);
      note_once(rewriter, line.data, "the numbers in front of these lines are skipped");
    }
  }
}

static bool is_fence(Str line) {
  return str_starts(str_trim(line), "```") || str_starts(str_trim(line), "~~~");
}

static bool holds_ir(Str block) {
  for (Str line = {0}; next_line(block, &line);) {
    Str code = line.length && strchr("+-", *line.data) ? str_skip(line, 1) : line;
    Token first = lex_peek(lexer_over(code));
    if (is_code_line(code)
            ? first.kind != TOKEN_LABEL
            : (str_among(first.text, "define declare attributes") || first.kind == TOKEN_GLOBAL) &&
                  str_find(code, " "))
      return true;
  }
  return false;
}

void keep_fenced_code(Rewriter *rewriter) {
  VEC(Str) blocks = {0};
  const char *start = NULL, *end = str_end(rewriter->text);
  for (Str line = {0}; next_line(rewriter->text, &line);) {
    bool closes = start && is_fence(line);
    if (closes && holds_ir(str_between(start, line.data)))
      PUSH(rewriter->arena, &blocks, str_between(start, line.data));
    if (is_fence(line))
      start = closes ? NULL : str_end(line);
  }
  if (start && holds_ir(str_between(start, end)))
    PUSH(rewriter->arena, &blocks, str_between(start, end));
  const char *outside = rewriter->text.data;
  EACH(block, &blocks) {
    rewrite_as_blank(rewriter, str_between(outside, block->data));
    note_at(rewriter, block->data, "only the code blocks of this Markdown that hold IR are read");
    outside = str_end(*block);
  }
  if (blocks.count)
    rewrite_as_blank(rewriter, str_between(outside, end));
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

void read_slash_comments(Rewriter *rewriter) {
  Lexer lexer = lexer_over(rewriter->text);
  for (Token token; (token = lex(&lexer)).kind != TOKEN_END;) {
    Str rest = str_between(token.text.data, lexer.end);
    if (!str_starts(rest, "//"))
      continue;
    rewrite(rewriter, token.text, STR(";"));
    note_once(rewriter, token.text.data, "`//` is read as a comment; IR writes those with `;`");
    lexer.at = str_end(str_split(&rest, '\n'));
  }
}

static bool is_diff_header(Str line) {
  return str_starts(line, "--- ") || str_starts(line, "+++ ") || str_starts(line, "diff -") ||
         str_starts(line, "index ") || str_starts(line, "\\ No newline");
}

static bool is_changed_code(Str line) {
  Str rest = line.length && strchr("+-", *line.data) ? str_skip(line, 1) : (Str){0};
  return rest.length &&
         (is_code_line(rest) ? lex_peek(lexer_over(rest)).kind != TOKEN_LABEL : str_starts(rest, "define "));
}

// Lines between hunks are missing. A hunk's header may quote the line that starts its function.
static void replace_hunk_header(Rewriter *rewriter, Str line, bool is_in_function) {
  const char *close = str_find(str_skip(line, 2), "@@");
  Str context = close ? str_trim(str_between(close + 2, str_end(line))) : (Str){0};
  if (str_starts(context, "define ") && str_ends(context, "{"))
    rewrite(rewriter, line, str_format(rewriter->arena, "%.*s ...", STR_ARG(context)));
  else
    rewrite(rewriter, line, is_in_function ? STR("...") : STR(""));
}

void read_new_side_of_diff(Rewriter *rewriter) {
  bool is_diff = false, is_in_function = false;
  for (Str line = {0}; !is_diff && next_line(rewriter->text, &line);)
    is_diff = str_starts(line, "@@ -") || is_changed_code(line);
  for (Str line = {0}; is_diff && next_line(rewriter->text, &line);) {
    if (str_starts(line, "@@")) {
      replace_hunk_header(rewriter, line, is_in_function);
    } else if (is_diff_header(line) || str_starts(line, "-")) {
      rewrite_as_blank(rewriter, line);
    } else {
      // The space or plus goes, so that what starts a line in the file starts it here.
      Str code = str_starts(line, "+") || str_starts(line, " ") ? str_skip(line, 1) : line;
      rewrite(rewriter, str_between(line.data, code.data), STR(""));
      is_in_function =
          !str_starts(code, "}") && (is_in_function || str_starts(code, "define ") || is_code_line(code));
    }
    if (line.length && strchr("+-@", *line.data))
      note_once(rewriter, line.data, "this is a diff, and its new side is read");
  }
}

static const char *after_group(const char *at, const char *end) {
  for (int depth = 0; at < end; at++)
    if ((depth += (*at == '(') - (*at == ')')) == 0)
      return at + 1;
  return end;
}

// A demangled function's name ends in a parameter list, and then comes the list that IR needs.
static const char *end_of_function_name(const char *at, const char *end) {
  const char *name_end = NULL;
  bool is_qualified = false;
  for (; at < end; at++) {
    is_qualified |= *at == ':' || *at == '<' || *at == ' ';
    if (*at != '(')
      continue;
    Str rest = str_between(after_group(at, end), end);
    while (str_consume(&rest, " const") || str_consume(&rest, " volatile") || str_consume(&rest, " &&") ||
           str_consume(&rest, " &"))
      ;
    if (str_starts(rest, " (.")) // a clone's suffix
      rest = str_between(after_group(rest.data + 1, end), end);
    if (str_starts(rest, "("))
      name_end = rest.data;
    else if (name_end || !(str_starts(rest, "::") || str_starts(rest, ">") || str_starts(rest, "#") ||
                           (is_qualified && str_starts(rest, ","))))
      return name_end || !is_qualified ? name_end : at;
    at = rest.data - 1;
  }
  return name_end;
}

static const char *end_of_variable_name(const char *at, const char *end, bool is_operand) {
  const char *plain_end = at;
  while (plain_end < end && is_name_char(*plain_end))
    plain_end++;
  Str rest = str_between(plain_end, end);
  if (!str_starts(rest, "::") && !str_starts(rest, "<") && !(is_operand && str_starts(rest, "(")) &&
      !str_starts(rest, " for ") && !str_starts(rest, " name for ") && !str_starts(rest, " variable for "))
    return NULL;
  for (int depth = 0;
       at < end && !str_starts(str_between(at, end), " = ") && !str_starts(str_between(at, end), " to ");
       at++)
    if ((depth += (*at == '(' || *at == '<') - (*at == ')' || *at == '>')) < 0 ||
        (!depth && strchr(",]}\r", *at)))
      break;
  return at;
}

static void quote_names_in_line(Rewriter *rewriter, Str line) {
  Lexer lexer = lexer_over(line);
  bool expects_function = false;
  for (Token token, previous = {0}; (token = lex(&lexer)).kind != TOKEN_END; previous = token) {
    expects_function |= token.kind == TOKEN_WORD && str_among(token.text, "define declare call invoke");
    // After an indirect callee, a global is an argument.
    expects_function &= token.kind != TOKEN_LOCAL || !str_starts(str_between(lexer.at, lexer.end), "(");
    if (*token.text.data != '@')
      continue;
    if (str_starts(token.text, "@\"")) {
      expects_function = false;
      continue;
    }
    const char *start = token.text.data + 1;
    const char *end =
        expects_function
            ? end_of_function_name(start, lexer.end)
            : end_of_variable_name(start, lexer.end, str_among(previous.text, "ptr noundef nonnull"));
    expects_function = false;
    if (!end || end <= str_end(token.text))
      continue;
    Str name = str_trim(str_between(start, end));
    rewrite(rewriter, name, spell_name(rewriter->arena, name));
    note_at(rewriter, start, "a demangled name is read as if it were in quotes");
    lexer.at = end;
  }
}

void quote_demangled_names(Rewriter *rewriter) {
  for (Str line = {0}; next_line(rewriter->text, &line);) {
    if (str_starts(line, "$") && str_find(line, " = comdat ") && !str_starts(line, "$\"") &&
        (str_find(line, "(") || str_find(line, "::")))
      rewrite_as_blank(rewriter, line);
    else if (str_find(line, "@"))
      quote_names_in_line(rewriter, line);
  }
}
