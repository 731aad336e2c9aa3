// Finds the value that a question is about, and gathers its explanation.
#include "report/explanation.h"

const char *gather_subject(Document *document, const IrlensSubject *subject, Arena *arena,
                           Findings *findings) {
  Str name = str_from(subject->function ? subject->function : "");
  str_consume(&name, "@");
  if (subject->line > document_line_count(document))
    return "that line is past the end of the text";
  const Item *items = document->paste.source.items.data;
  for (uint32_t index = 0; index < document->functions.count; index++) {
    const Item *item = &items[function_at(document, index)->item];
    const Item *next =
        index + 1 < document->functions.count ? &items[function_at(document, index + 1)->item] : NULL;
    bool holds_line = subject->line > item->line && (!next || subject->line <= next->line);
    if ((name.length && !str_equal(name, item->name)) || (subject->line && !holds_line))
      continue;
    *findings = gather_findings(document, index, arena);
    return findings->ir ? NULL : "that function has an error, so it is not analysed";
  }
  return "there is no such function";
}

static const IrFunction *find_callee(void *document, Str name) { return document_definition(document, name); }

WitnessQuestion question_about(Document *document, const Facts *facts, ValueId value, ValueId user) {
  return (WitnessQuestion){facts, value, user, &document->outside.module, find_callee, document};
}

static ValueId value_named(const Findings *findings, const IrlensSubject *subject) {
  for (ValueId id = 0; id < findings->ir->instruction_end; id++) {
    const IrValue *value = ir_value(findings->ir, id);
    bool is_on_line = !subject->line || line_of(findings, id) + 1 == subject->line;
    if (value->op == OP_RET ? is_on_line && !strcmp(subject->value, "ret")
                            : value->name && !strcmp(subject->value, value->name))
      return id;
  }
  return NONE;
}

// A phi uses its operand on an edge, of which the end of the block that it comes from is the nearest place.
static void find_use(Explanation *explanation, uint32_t line) {
  const Findings *findings = &explanation->findings;
  for (ValueId id = findings->ir->argument_count;
       id < findings->ir->instruction_end && line != line_of(findings, explanation->id) + 1; id++) {
    const IrValue *user = ir_value(findings->ir, id);
    for (uint32_t i = 0; line_of(findings, id) + 1 == line && i < user->operand_count; i++) {
      if (ir_written_operands(findings->ir, id)[i] != explanation->id ||
          (user->flags & FLAG_PROMOTED && user->op != OP_STORE))
        continue;
      explanation->user =
          user->op == OP_PHI ? LAST(&ir_block(findings->ir, user->incoming[i])->instructions) : id;
      explanation->used = user->operands[i];
      return;
    }
  }
}

static void gather_witnesses(Document *document, Arena *arena, Explanation *explanation) {
  const Findings *findings = &explanation->findings;
  WitnessQuestion question = question_about(document, findings->facts, explanation->used, explanation->user);
  Witnesses found = find_witnesses(&question, explanation->fact.fp.classes);
  explanation->witnessed = found.found;
  for (unsigned i = 0; i < FC_CLASS_COUNT; i++) {
    if (!(found.found >> i & 1))
      continue;
    Trace trace = trace_run(&question, &found.inputs[i], 1U << i, arena);
    PUSH(arena, &explanation->witnesses, (Witness){i, describe_inputs(arena, findings->ir, &trace), trace});
  }
}

static bool has_flag_anywhere(const IrFunction *function, uint32_t flag) {
  EACH(value, &function->values) {
    if (value->flags & flag)
      return true;
  }
  return false;
}

static void compare_with_llvm(Explanation *explanation) {
  const Findings *findings = &explanation->findings;
  const PeerAnswer *answer = peer_answer(findings, explanation->id);
  if (!answer || !answer->has_classes || explanation->user != NONE)
    return;
  explanation->has_llvm = true;
  explanation->llvm_classes = answer->classes;
  explanation->contradicts_llvm = explanation->witnessed & ~(unsigned)answer->classes;
  // What rests on the user's assumptions or on other functions is not for LLVM's analysis to find.
  if (!findings->facts->arguments && !findings->document->options.denormals)
    explanation->missed_by_llvm = answer->classes & ~(unsigned)explanation->fact.fp.classes;
  unsigned wrong = explanation->contradicts_llvm;
  if (wrong && findings->document->options.denormals)
    explanation->excuse = STR("The witness assumes another denormal mode than the one that LLVM was given.");
  else if (wrong && !(wrong & ~(unsigned)FC_NAN) && (answer->classes & FC_NAN))
    explanation->excuse =
        STR("LangRef lets a NaN be quieted or passed on as it is, so LLVM may choose either.");
  else if (wrong && !(wrong & FC_SIZED) && has_flag_anywhere(findings->ir, FLAG_NSZ))
    explanation->excuse = STR("Under `nsz`, LLVM may choose the sign of a zero.");
  if (wrong || explanation->missed_by_llvm)
    explanation->reproducer = make_reproducer(explanation);
}

const char *explain_subject(Document *document, const IrlensSubject *subject, Arena *arena,
                            Explanation *explanation) {
  *explanation = (Explanation){.user = NONE};
  const char *problem = gather_subject(document, subject, arena, &explanation->findings);
  if (problem)
    return problem;
  const Findings *findings = &explanation->findings;
  if ((explanation->used = explanation->id = value_named(findings, subject)) == NONE)
    return "that function has no value of that name";
  explanation->type = fact_type(findings->ir, ir_value(findings->ir, explanation->id));
  if (!type_is_number(explanation->type))
    return "only numbers and vectors of them have facts to explain";
  find_use(explanation, subject->line);

  FlowWorld world = document_world(document);
  Reasoner reasoner = {.arena = arena,
                       .argument_origin = !findings->facts->arguments ? NULL
                                          : document_assumes_callers(document, findings->index)
                                              ? "is given nothing else by the function's callers"
                                              : "is assumed to be so"};
  flow_solve(&reasoner.flow, findings->facts, &world, arena);
  explanation->fact = fact_at_use(&reasoner, explanation->used, explanation->user);
  if (!type_is_fp(explanation->type))
    return NULL;
  explanation->reasons = explain_exclusions(&reasoner, explanation->used, explanation->user);
  if (fp_has(&explanation->fact.fp, FC_NAN))
    explanation->nan_origins = find_origins(&reasoner, explanation->used, FC_NAN);
  if (fp_has(&explanation->fact.fp, FC_INF))
    explanation->infinity_origins = find_origins(&reasoner, explanation->used, FC_INF);
  gather_witnesses(document, arena, explanation);
  compare_with_llvm(explanation);
  return NULL;
}
