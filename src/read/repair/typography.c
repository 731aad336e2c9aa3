// Takes off what word processors, terminals and people add to lines of IR.
#include "read/repair/steps.h"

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

static bool starts_remark(Token previous, Token token, Lexer rest) {
  static const char *const pointers[] = {"<-", "<=", "<<", "->",     "--",     "//",     "**",
                                         "!!", "??", "^",  "\u2190", "\u27F5", "\u2B05", "\U0001F448"};
  Str text = str_trim(str_between(token.text.data, rest.end));
  for (size_t i = 0; i < COUNT_OF(pointers); i++)
    if (str_starts(text, pointers[i]))
      return true;
  if (str_starts(text, "#"))
    return !is_numbered(token) && !str_starts(text, "#dbg_");
  // No list of arguments starts with a plain word.
  Token first = lex_peek(rest);
  return is_mark(token, '(') && previous.kind != TOKEN_WORD && first.kind == TOKEN_WORD &&
         !starts_type(first) && !str_starts(first.text, "...") && str_ends(text, ")") &&
         previous.kind != TOKEN_GLOBAL;
}

static Str remark_in(Str line) {
  Lexer lexer = lexer_over(line);
  Token previous = lex(&lexer);
  if (str_starts(previous.text, "^") && !is_numbered(previous)) // as it underlines the line above
    return line;
  if (!is_code_line(line))
    return (Str){0};
  int depth = 0;
  for (Token token; (token = lex(&lexer)).kind != TOKEN_END; previous = token) {
    if (!depth && is_blank(token.text.data[-1]) && starts_remark(previous, token, lexer))
      return str_between(token.text.data, lexer.end);
    depth += is_mark(token, '(') - is_mark(token, ')');
  }
  return (Str){0};
}

void drop_remarks(Rewriter *rewriter) {
  for (Str line = {0}; next_line(rewriter->text, &line);) {
    Str remark = remark_in(line);
    rewrite_as_blank(rewriter, remark);
    if (remark.length)
      note_at(rewriter, str_trim(remark).data, "this remark is skipped; a comment in IR starts with `;`");
  }
}
