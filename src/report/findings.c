// Findings in words, and as a compiler prints warnings.
#include "report/findings.h"

FindingList list_findings(const Checks *checks, Arena *arena) {
  FindingList list = {0};
  for (int rank = 0; rank < 3; rank++)
    EACH(check, checks)
      EACH(hazard, &check->hazards) {
        if (hazard->cause == NONE && hazard_rank(hazard) == rank)
          PUSH(arena, &list, (Finding){check, hazard});
      }
  return list;
}

static bool share_line(const Hazard *a, const Hazard *b) {
  const SourceLine *first = source_line_of(a), *second = source_line_of(b);
  return first && second ? first->line == second->line && str_equal(first->file, second->file)
                         : a->line == b->line;
}

// One for each line is enough, and a confirmed one comes first.
FindingList followers_of(Finding finding, Arena *arena) {
  FindingList list = {0};
  EACH(other, &finding.check->hazards) {
    bool is_wanted = other->cause == (uint32_t)(finding.hazard - finding.check->hazards.data);
    EACH(listed, &list)
      is_wanted = is_wanted && !share_line(listed->hazard, other);
    if (is_wanted)
      PUSH(arena, &list, (Finding){finding.check, other});
  }
  return list;
}

const char *kind_of_finding(const Hazard *hazard) {
  return hazard->is_undefined ? "undefined" : hazard->classes == FC_NAN ? "nan" : "inf";
}

Str headline_of(const Hazard *hazard, Arena *arena) {
  return hazard->promise && hazard->kind != HAZARD_DEAD_TEST
             ? str_format(arena, "%.*s, which %s `%s`", STR_ARG(hazard->what),
                          hazard->is_confirmed ? "breaks" : "would break", hazard->promise)
             : hazard->what;
}

StrVec details_of(Finding finding, Arena *arena) {
  const Hazard *hazard = finding.hazard;
  StrVec details = {0};
  if (hazard->is_confirmed)
    PUSH(arena, &details,
         hazard->witness.length ? str_format(arena, "when `%.*s` gets %.*s", STR_ARG(finding.check->name),
                                             STR_ARG(hazard->witness))
                                : str_format(arena, "whenever `%.*s` runs", STR_ARG(finding.check->name)));
  else
    PUSH(arena, &details,
         str_format(arena, "open in `%.*s`: %.*s", STR_ARG(finding.check->name), STR_ARG(hazard->obstacle)));
  if (hazard->caveat.length)
    PUSH(arena, &details, hazard->caveat);
  if (hazard->assumption.length)
    PUSH(arena, &details,
         str_format(arena, "the assumption `%.*s` would rule it out", STR_ARG(hazard->assumption)));
  return details;
}

Str premise_of(const Checks *checks) {
  EACH(check, checks) {
    if (check->assumes_finite)
      return STR("inputs are taken to be finite unless assumed otherwise");
  }
  return (Str){0};
}

static void print_headline(Output *output, Document *document, Str file_name, const Hazard *hazard) {
  const SourceLine *source = source_line_of(hazard);
  Str line = document_line(document, hazard->line);
  output_name(output, source ? source->file : file_name);
  text_format(&output->buffer, ":%u:%u: ", source ? source->line : hazard->line + 1,
              source ? MAX(source->column, 1) : (uint32_t)(str_trim(line).data - line.data) + 1);
  output_colour(output, hazard->is_confirmed ? "1;35" : "1;34");
  output_raw(output, hazard->is_confirmed ? STR("warning:") : STR("note:"));
  output_colour(output, "0");
  output_raw(output, STR(" "));
  output_name(output, headline_of(hazard, &output->arena));
  output_raw(output, STR("\n"));
}

static void print_detail(Output *output, const char *lead, Str text) {
  output_raw(output, str_from(lead));
  output_name(output, text);
  output_raw(output, STR("\n"));
}

void print_finding(Output *output, Document *document, Str file_name, Finding finding) {
  Arena *arena = &output->arena;
  const Hazard *hazard = finding.hazard;
  const SourceLine *source = source_line_of(hazard);
  print_headline(output, document, file_name, hazard);
  if (source && source->text.length)
    print_detail(output, "  | ", source->text);
  StrVec details = details_of(finding, arena);
  EACH(detail, &details)
    print_detail(output, "  ", *detail);
  for (uint32_t i = 1; source && i < hazard->source.count; i++)
    if (source[i].line)
      print_detail(output, "  ",
                   str_format(arena, "called from %.*s:%u", STR_ARG(source[i].file), source[i].line));
  FindingList followers = followers_of(finding, arena);
  EACH(follower, &followers) {
    const SourceLine *line = source_line_of(follower->hazard);
    print_detail(output, "  ",
                 str_format(arena, "then, on line %u, %.*s", line ? line->line : follower->hazard->line + 1,
                            STR_ARG(follower->hazard->what)));
  }
}

void irlens_write_findings(Document *document, IrlensSink sink, const char *file_name, bool use_colour) {
  Output *output = &(Output){0};
  output_start(output, sink, use_colour);
  Checks checks = document_checks(document, 0, NONE, &output->arena);
  FindingList findings = list_findings(&checks, &output->arena);
  uint32_t confirmed = 0;
  EACH(finding, &findings) {
    print_finding(output, document, str_from(file_name), *finding);
    confirmed += finding->hazard->is_confirmed;
  }
  document_clear_notes(document);
  EACH(check, &checks) {
    Findings facts = document_findings(document, check->function, &output->arena);
    document_keep_warnings(document, &facts);
    if (check->is_cut_short)
      print_detail(output, "too large to check in full: ", check->name);
  }
  Str premise = premise_of(&checks);
  output_name(output, str_from(file_name));
  text_format(&output->buffer, ": %u confirmed, %u open%s%.*s\n", confirmed, findings.count - confirmed,
              premise.length ? "; " : "", STR_ARG(premise));
  output_finish(output);
}
