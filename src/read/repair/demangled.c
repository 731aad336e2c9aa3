// Compiler Explorer shows C++ names demangled, without the quotes that they need.
#include "read/repair/steps.h"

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

// Takes and returns whether the next global is a function's name.
static bool quote_names_in_line(Rewriter *rewriter, Str line, bool expects_function) {
  Lexer lexer = lexer_over(line);
  for (Token token, previous = {0}; (token = lex(&lexer)).kind != TOKEN_END; previous = token) {
    expects_function |= token.kind == TOKEN_WORD && str_among(token.text, "define declare call invoke");
    // After inline assembly or an indirect callee, a global is an argument.
    expects_function &= token.kind != TOKEN_STRING;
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
  return expects_function;
}

void quote_demangled_names(Rewriter *rewriter) {
  bool expects_function = false;
  for (Str line = {0}; next_line(rewriter->text, &line);) {
    if (str_starts(line, "$") && str_find(line, " = comdat ") && !str_starts(line, "$\"") &&
        (str_find(line, "(") || str_find(line, "::")))
      rewrite_as_blank(rewriter, line);
    else
      expects_function = quote_names_in_line(rewriter, line, expects_function);
  }
}
