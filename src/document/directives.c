// Comments that stand for options: "; irlens: assume f:%x=>0" and "; irlens: no-alias".
#include "document/state.h"

#include "read/text/lexer.h"

static const char marker[] = "irlens:";

// What follows the marker, if the line's comment starts with it.
static bool find_directive(Str line, Str *directive) {
  const char *at = line.data;
  while (at < str_end(line) && *at != ';')
    at = *at == '"' ? lex_string_end(at, str_end(line)) : at + 1;
  while (at < str_end(line) && *at == ';')
    at++;
  *directive = str_trim(str_between(at, str_end(line)));
  bool is_directive = at > line.data && at[-1] == ';' && str_consume(directive, marker);
  *directive = str_trim(*directive);
  return is_directive;
}

// Without a function's name, it is about the one that holds the comment, or else the next.
static bool read_assumption(const Document *document, uint32_t line, Str text, Arena *arena,
                            Assumption *assumption) {
  if (parse_assumption(str_copy(arena, text), assumption))
    return true;
  uint32_t function = document_function_after(document, line);
  function -= function && last_line_of(document_item(document, function - 1)) >= line;
  return function < document_function_count(document) &&
         parse_assumption(
             str_format(arena, "%.*s:%.*s", STR_ARG(document_item(document, function)->name), STR_ARG(text)),
             assumption);
}

static void take_directive(const Document *document, uint32_t line, Str text, Directives *directives) {
  Assumption assumption;
  Arena *arena = &directives->arena;
  directives->has_any = true;
  if (str_is(text, "no-alias"))
    directives->assumes_no_alias = true;
  else if (str_consume(&text, "assume ") &&
           read_assumption(document, line, str_trim(text), arena, &assumption))
    PUSH(arena, &directives->assumptions, assumption);
  else
    diagnose(arena, &directives->diagnostics, SEVERITY_WARNING, line,
             "this comment has no effect; irlens reads those like `; irlens: assume %%x=(0,1]` and `; "
             "irlens: no-alias`");
}

void document_apply_directives(Document *document) {
  AnalysisOptions *options = &document->program.options;
  Directives *directives = &document->directives;
  options->assumptions.count = 0;
  EACH(assumption, &directives->assumptions)
    PUSH(&document->option_arena, &options->assumptions, *assumption);
  EACH(assumption, &document->options.assumptions)
    PUSH(&document->option_arena, &options->assumptions, *assumption);
  options->assumes_no_alias = directives->assumes_no_alias || document->options.assumes_no_alias;
}

void document_read_directives(Document *document) {
  Directives *directives = &document->directives;
  arena_free(&directives->arena);
  *directives = (Directives){0};
  Str text = document_text(document), rest = document->refusal.length ? STR("") : text;
  for (const char *found; (found = str_find(rest, marker));) {
    uint32_t line = document_line_at(document, (uint32_t)(found - text.data));
    Str whole = document_line(document, line), directive;
    if (find_directive(whole, &directive))
      take_directive(document, line, directive, directives);
    rest = str_between(str_end(whole), str_end(text));
  }
  document_apply_directives(document);
}

void document_update_directives(Document *document, Str new_lines) {
  if (document->directives.has_any || str_find(new_lines, marker))
    document_read_directives(document);
}
