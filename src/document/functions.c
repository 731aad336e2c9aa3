// Leads from a writer's question to a function, and to the analyses.
#include "document/state.h"

uint32_t document_function_count(const Document *document) { return document->program.functions.count; }

const Item *document_item(const Document *document, uint32_t function) {
  return program_item(&document->program, function);
}

uint32_t document_function_after(const Document *document, uint32_t line) {
  uint32_t low = 0, high = document->program.functions.count;
  while (low < high) {
    uint32_t middle = (low + high) / 2;
    if (document_item(document, middle)->line <= line)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

Findings document_findings(Document *document, uint32_t function, Arena *arena) {
  return gather_findings(&document->program, function, arena);
}

const char *document_find_function(const Document *document, const IrlensSubject *subject,
                                   uint32_t *function) {
  Str name = str_from(subject->function ? subject->function : "");
  str_consume(&name, "@");
  if (subject->line > document_line_count(document))
    return "that line is past the end of the text";
  for (uint32_t index = 0; index < document->program.functions.count; index++) {
    const Item *item = document_item(document, index);
    const Item *next =
        index + 1 < document->program.functions.count ? document_item(document, index + 1) : NULL;
    bool holds_line = subject->line > item->line && (!next || subject->line <= next->line);
    if ((name.length && !str_equal(name, item->name)) || (subject->line && !holds_line))
      continue;
    *function = index;
    return NULL;
  }
  return "there is no such function";
}

const char *document_subject(Document *document, const IrlensSubject *subject, Arena *arena,
                             Findings *findings) {
  uint32_t function;
  const char *problem = document_find_function(document, subject, &function);
  if (problem)
    return problem;
  *findings = document_findings(document, function, arena);
  return findings->ir ? NULL : "that function has an error, so it is not analysed";
}

bool document_assumes_callers(const Document *document, uint32_t function) {
  return function_at(&document->program, function)->analysis.assumes_callers;
}

bool document_may_fold(const Document *document, uint32_t function) {
  const Program *program = &document->program;
  const IrFunction *ir = function_at(program, function)->reading.ir;
  return !ir || program->options.assumptions.count ||
         count_library_calls(ir, &program->outside.module, &program->options.libcalls);
}

const Shader *document_shader(Document *document) { return program_shader(&document->program); }
