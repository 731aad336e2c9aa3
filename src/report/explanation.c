// Writes an explanation, as JSON or as text.
#include "report/json.h"

#include "report/output.h"
#include "analysis/findings/wording.h"
#include "run/inputs.h"

static Str name_of(const Explanation *explanation) {
  const char *name = ir_value(explanation->findings.ir, explanation->id)->name;
  return str_from(name ? name : "ret");
}

static Str summary_of(const Explanation *explanation) {
  Arena *arena = explanation->findings.arena;
  if (type_is_fp(explanation->type) && !explanation->fact.fp.classes)
    return explanation->user == NONE ? describe_fact(arena, explanation->findings.facts, explanation->id)
           : explanation->fact.taint & MAY_BE_POISON ? STR("poison")
                                                     : STR("never reached");
  return phrase_claim(arena, explanation->type, &explanation->fact);
}

static void write_steps(const Report *report, const Findings *findings, const char *key,
                        const ReasonSteps *steps) {
  json_begin_array(report->json, key);
  EACH(step, steps) {
    json_begin_object(report->json, NULL);
    json_line(report->json, "line", findings->item.line + step->line);
    json_integer(report->json, "depth", step->depth);
    json_string(report->json, "text", step->text);
    json_end_object(report->json);
  }
  json_end_array(report->json);
}

static void write_llvm(Json *json, const Explanation *explanation) {
  json_begin_object(json, "llvm");
  write_classes(json, "classes", explanation->llvm_classes);
  write_classes(json, "missed", explanation->missed_by_llvm);
  write_classes(json, "contradicted", explanation->contradicts_llvm);
  json_if_any(json, "excuse", explanation->excuse);
  json_if_any(json, "reproducer", explanation->reproducer);
  json_end_object(json);
}

void write_source_line(Json *json, const char *key, const SourceLine *line) {
  json_begin_object(json, key);
  json_string(json, "file", line->file);
  json_if_any(json, "function", line->function);
  if (line->line)
    json_integer(json, "line", line->line);
  if (line->column)
    json_integer(json, "column", line->column);
  json_if_any(json, "text", line->text);
  json_end_object(json);
}

void write_source(Json *json, const char *key, const SourceLines *lines) {
  json_begin_array(json, key);
  EACH(line, lines)
    write_source_line(json, NULL, line);
  json_end_array(json);
}

static void write_json(const Report *report, const Explanation *explanation) {
  Json *json = report->json;
  const Findings *findings = &explanation->findings;
  json_string(json, "function", findings->item.name);
  json_string(json, "name", name_of(explanation));
  json_string(json, "type", explanation->type->text);
  json_line(json, "line", line_of(findings, explanation->id));
  if (explanation->user != NONE)
    json_line(json, "useLine", line_of(findings, explanation->user));
  json_if_any(json, "variable", explanation->variable);
  if (explanation->source.count)
    write_source(json, "source", &explanation->source);
  json_string(json, "summary", summary_of(explanation));
  if (type_is_fp(explanation->type))
    write_classes(json, "classes", explanation->fact.fp.classes);
  json_begin_array(json, "reasons");
  EACH(reason, &explanation->reasons) {
    json_begin_object(json, NULL);
    write_classes(json, "classes", reason->classes);
    json_string(json, "headline", str_from(reason->headline));
    write_steps(report, findings, "steps", &reason->steps);
    json_end_object(json);
  }
  json_end_array(json);
  write_steps(report, findings, "nanOrigins", &explanation->nan_origins);
  write_steps(report, findings, "infOrigins", &explanation->infinity_origins);
  json_begin_array(json, "witnesses");
  EACH(witness, &explanation->witnesses) {
    json_begin_object(json, NULL);
    json_string(json, "class", str_from(fp_class_names[witness->class]));
    write_trace(report, findings, &witness->trace);
    json_end_object(json);
  }
  json_end_array(json);
  if (explanation->disproved)
    write_classes(json, "disproved", explanation->disproved);
  if (explanation->has_llvm)
    write_llvm(json, explanation);
}

static void add_steps(Text *text, const Findings *findings, const ReasonSteps *steps) {
  EACH(step, steps)
    text_format(text, "  %*sline %u: %.*s\n", 2 * (int)step->depth, "", findings->item.line + step->line + 1,
                STR_ARG(step->text));
}

static void add_classes(Text *text, const char *lead, unsigned classes) {
  if (!classes)
    return;
  text_add(text, str_from(lead));
  for (int i = 0; i < FC_CLASS_COUNT; i++)
    if (classes >> i & 1)
      text_format(text, " %s", fp_class_names[i]);
  text_add_char(text, '\n');
}

static void add_source(Text *text, const Explanation *explanation) {
  if (explanation->variable.length)
    text_format(text, "  `%.*s` in the source\n", STR_ARG(explanation->variable));
  EACH(line, &explanation->source) {
    text_format(text, "  %s %.*s", line == explanation->source.data ? "from" : "inlined at",
                STR_ARG(line->file));
    if (line->line)
      text_format(text, ":%u", line->line);
    text_format(text, "%s%.*s\n", line->function.length ? ", in " : "", STR_ARG(line->function));
    if (line->text.length)
      text_format(text, "    | %.*s\n", STR_ARG(line->text));
  }
}

static Str as_text(const Explanation *explanation) {
  const Findings *findings = &explanation->findings;
  Text text = {.arena = findings->arena};
  text_format(&text, "%.*s in @%.*s, %s line %u: %.*s\n", STR_ARG(name_of(explanation)),
              STR_ARG(findings->item.name), explanation->user == NONE ? "on" : "as used on",
              line_of(findings, explanation->user == NONE ? explanation->id : explanation->user) + 1,
              STR_ARG(summary_of(explanation)));
  add_source(&text, explanation);
  EACH(reason, &explanation->reasons) {
    text_format(&text, "\n%s:\n", reason->headline);
    add_steps(&text, findings, &reason->steps);
  }
  text_add(&text, explanation->nan_origins.count ? STR("\nNaN can come from:\n") : STR(""));
  add_steps(&text, findings, &explanation->nan_origins);
  text_add(&text, explanation->infinity_origins.count ? STR("\nan infinity can come from:\n") : STR(""));
  add_steps(&text, findings, &explanation->infinity_origins);
  text_add(&text, explanation->witnesses.count ? STR("\ncan happen:\n") : STR(""));
  EACH(witness, &explanation->witnesses) {
    Str value = describe_datum(findings->arena, explanation->type, &witness->trace.values[explanation->used]);
    text_format(&text, "  %-5s %.*s %s%.*s\n", fp_class_names[witness->class], STR_ARG(value),
                witness->inputs.length ? "when " : "always", STR_ARG(witness->inputs));
    EACH(name, &witness->trace.unknown_calls)
      text_format(&text, "        (this rests on what `@%.*s` does)\n", STR_ARG(*name));
  }
  add_classes(&text, "\nruled out by the solver:", explanation->disproved);
  if (type_is_fp(explanation->type))
    add_classes(&text, "\nnot proven impossible, but no witness found:",
                explanation->fact.fp.classes & ~(explanation->witnessed | explanation->disproved));
  if (!explanation->has_llvm)
    return text_str(&text);
  add_classes(&text, "\nLLVM 22 allows:", explanation->llvm_classes);
  add_classes(&text, "  irlens is sharper, since it also excludes:", explanation->missed_by_llvm);
  add_classes(&text,
              explanation->excuse.length ? "  it excludes, though there is a witness:"
                                         : "  a possible LLVM bug, since there is a witness for:",
              explanation->contradicts_llvm);
  if (explanation->excuse.length)
    text_format(&text, "  %.*s\n", STR_ARG(explanation->excuse));
  if (explanation->reproducer.length)
    text_format(&text, "\n%.*s", STR_ARG(explanation->reproducer));
  return text_str(&text);
}

const char *irlens_write_explanation(Document *document, IrlensSink sink, const IrlensSubject *subject,
                                     bool as_json) {
  Arena arena = {0};
  Explanation explanation;
  Findings findings;
  const char *problem = document_subject(document, subject, &arena, &findings);
  if (!problem)
    problem = explain_value(&findings, subject->value, subject->line, &explanation);
  if (!problem && as_json) {
    Report report = {.json = json_open(sink.write, sink.user), .document = document, .arena = &arena};
    json_begin_object(report.json, NULL);
    write_json(&report, &explanation);
    json_end_object(report.json);
    json_close(report.json);
  } else if (!problem) {
    Output output;
    output_start(&output, sink, false);
    output_safe(&output, as_text(&explanation));
    output_finish(&output);
  }
  arena_free(&arena);
  return problem;
}
