// Finds the value that a question is about, and gathers its explanation.
#include "analysis/findings/explanation.h"

#include "analysis/calls/assumed.h"
#include "prove/reach.h"
#include "run/inputs.h"

static AssumedMemories memory_of(void *program, const IrFunction *function) {
  uint32_t index = 0;
  while (function_at(program, index)->reading.ir != function)
    index++;
  return program_assumptions(program, index)->memory;
}

WitnessQuestion question_about(const Findings *findings, ValueId value, ValueId user) {
  return (WitnessQuestion){.facts = findings->facts,
                           .value = value,
                           .user = user,
                           .world = program_run_world(findings->program),
                           .memory_of = memory_of};
}

Naming naming_for(const Findings *findings) {
  return naming_of(&findings->program->paste.source, &findings->item, findings->ir, findings->arena);
}

static ValueId value_named(const Findings *findings, const char *name, uint32_t line) {
  for (ValueId id = 0; id < findings->ir->instruction_end; id++) {
    const IrValue *value = ir_value(findings->ir, id);
    bool is_on_line = !line || line_of(findings, id) + 1 == line;
    if (value->op == OP_RET ? is_on_line && !strcmp(name, "ret") : value->name && !strcmp(name, value->name))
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

// For each class that the search has left open.
static void ask_about_the_rest(Explanation *explanation, const WitnessQuestion *question, Witnesses *found) {
  const Findings *findings = &explanation->findings;
  unsigned open = explanation->fact.fp.classes & ~found->found;
  if (!open || findings->program->options.is_hasty || explanation->used >= findings->ir->instruction_end)
    return;
  Arena arena = {0};
  ProofWorld world = program_proof_world(findings->program, findings->index, &arena);
  Reacher *reacher = reacher_open(&world, findings->ir, &arena);
  for (int i = 0; reacher && i < FC_CLASS_COUNT; i++) {
    Reach reach =
        open >> i & 1
            ? reach_for(reacher, (Wanted){findings->ir, question->value, question->user, .classes = 1U << i},
                        &found->inputs[i])
            : REACH_OPEN;
    explanation->disproved |= (reach == REACH_NEVER) << i;
    if (reach == REACH_CANDIDATE && !question->entry_count)
      found->found |= classes_witnessed_by(question, &found->inputs[i]) & 1U << i;
  }
  arena_free(&arena);
}

static void gather_witnesses(Arena *arena, Explanation *explanation) {
  const Findings *findings = &explanation->findings;
  WitnessQuestion question = question_about(findings, explanation->used, explanation->user);
  const Facts *entries[MAX_ENTRIES];
  question.entries = entries;
  question.entry_count = program_entries(findings->program, findings->index, entries);
  Witnesses found = find_witnesses(&question, explanation->fact.fp.classes);
  ask_about_the_rest(explanation, &question, &found);
  explanation->witnessed = found.found;
  Naming naming = naming_for(findings);
  for (unsigned i = 0; i < FC_CLASS_COUNT; i++) {
    if (!(found.found >> i & 1))
      continue;
    Trace trace = trace_run(&question, &found.inputs[i], 1U << i, arena);
    PUSH(arena, &explanation->witnesses, (Witness){i, describe_inputs(&naming, &trace), trace});
  }
}

Reasoner open_reasoner(const Findings *findings) {
  Arena *arena = findings->arena;
  FlowWorld world = program_world(findings->program);
  Reasoner reasoner = {.arena = arena,
                       .argument_origin =
                           !findings->facts->arguments ? NULL
                           : function_at(findings->program, findings->index)->analysis.assumes_callers
                               ? "is given nothing else by the function's callers"
                               : "is assumed to be so"};
  Facts premises = program_premises(
      findings->program, findings->index,
      (PremiseOptions){.assumptions = program_assumptions(findings->program, findings->index)}, arena);
  premises.arguments = findings->facts->arguments;
  reasoner.definition = &findings->item;
  reasoner.flow = flow_open(arena_copy(arena, &premises, sizeof premises),
                            arena_copy(arena, &world, sizeof world), arena);
  return reasoner;
}

const char *explain_value(const Findings *findings, const char *name, uint32_t line,
                          Explanation *explanation) {
  Arena *arena = findings->arena;
  *explanation = (Explanation){.findings = *findings, .user = NONE};
  if ((explanation->used = explanation->id = value_named(findings, name, line)) == NONE)
    return "that function has no value of that name";
  explanation->type = fact_type(findings->ir, ir_value(findings->ir, explanation->id));
  if (!type_is_number(explanation->type))
    return "only numbers and vectors of them have facts to explain";
  find_use(explanation, line);
  Naming naming = naming_for(findings);
  explanation->variable = name_in_source(&naming, &findings->item, explanation->id);
  explanation->source = program_source_lines(findings->program, findings->index, explanation->id, arena);

  Reasoner reasoner = open_reasoner(findings);
  reasoner.naming = &naming;
  explanation->fact = fact_at_use(&reasoner, explanation->used, explanation->user);
  if (op_is_test(ir_value(findings->ir, explanation->id)->op) && int_is_constant(&explanation->fact.integer))
    explanation->reasons = explain_outcome(&reasoner, explanation->used, explanation->user);
  if (!type_is_fp(explanation->type))
    return NULL;
  explanation->reasons = explain_exclusions(&reasoner, explanation->used, explanation->user);
  if (fp_has(&explanation->fact.fp, FC_NAN))
    explanation->nan_origins = find_origins(&reasoner, explanation->used, FC_NAN);
  if (fp_has(&explanation->fact.fp, FC_INF))
    explanation->infinity_origins = find_origins(&reasoner, explanation->used, FC_INF);
  gather_witnesses(arena, explanation);
  compare_with_llvm(explanation);
  return NULL;
}
