#include "analysis/findings/findings.h"

#include "analysis/calls/assumed.h"
#include "analysis/findings/wording.h"
#include "ir/print.h"
#include "read/text/syntax.h"

static const IrFunction *find_library_function(void *context, Str name) {
  Findings *findings = context;
  PUSH(findings->arena, &findings->library_functions, name);
  return program_definition(findings->program, name);
}

static Findings find_all(Program *program, uint32_t index, Arena *arena) {
  Findings findings = {
      .program = program, .arena = arena, .index = index, .facts = program_facts(program, index)};
  findings.item = function_item(program, function_at(program, index));
  if (!findings.facts)
    return findings;
  const Shader *shader = program_shader(program);
  findings.ir = findings.facts->function;
  findings.shader = shader ? &shader->functions[index] : NULL;
  findings.recurrences =
      find_recurrences(&(RecurrenceInput){findings.facts, &findings.item, &program->paste.source}, arena);
  LibcallInput input = {findings.facts,
                        &findings.item,
                        &program->paste.source,
                        &program->outside.module,
                        program->options.libcalls,
                        find_library_function,
                        &findings};
  findings.libcalls = find_libcalls(&input, arena);
  return findings;
}

Findings gather_findings(Program *program, uint32_t index, Arena *arena) {
  double start = clock_beside(&program->timings);
  // Reports go through the functions in order, and by then their IR has left the processor's caches.
  if (index + 1 < program->functions.count)
    arena_prefetch(&function_at(program, index + 1)->reading.arena);
  Findings findings = find_all(program, index, arena);
  program->timings.analysis += clock_beside(&program->timings) - start;
  return findings;
}

static Str untaken_edges(const Findings *findings, const IrValue *terminator, const IntSet *tested) {
  const BlockId *targets = ir_block(findings->ir, terminator->block)->successors.data;
  if (terminator->op == OP_BRANCH)
    return int_is_constant(tested) && targets[0] != targets[1]
               ? str_format(findings->arena, "never goes to %s",
                            ir_block(findings->ir, targets[tested->ones])->name)
               : (Str){0};
  Text cases = {.arena = findings->arena};
  for (uint32_t i = 1; i < terminator->operand_count && cases.count < 60; i++) {
    const IrValue *constant = ir_operand(findings->ir, terminator, i);
    if (ir_is_int_constant(constant) && !int_contains(tested, constant->bits))
      text_join(
          &cases, ", ",
          str_format(findings->arena, "%lld", (long long)sign_extend(constant->bits, constant->type->bits)));
  }
  return cases.count ? str_format(findings->arena, "never takes case %.*s", STR_ARG(text_str(&cases)))
                     : (Str){0};
}

static Str finding_for(const Findings *findings, const Row *row) {
  const IrValue *value = row->value;
  if (row->notes & IS_UNDEFINED)
    return describe_undefined(value, findings->ir, !fact_is_empty(row->fact, row->type));
  if (!type_is_number(row->type) || value->block == NONE)
    return (Str){0};
  if (fact_is_empty(row->fact, row->type))
    return (row->fact->taint & MAY_BE_POISON) && value->name ? STR("always poison") : (Str){0};
  if (value->op == OP_BRANCH || value->op == OP_SWITCH)
    return untaken_edges(findings, value, &row->fact->integer);
  if (op_is_test(value->op) && int_is_constant(&row->fact->integer))
    return row->fact->integer.ones ? STR("always true") : STR("always false");
  return (Str){0};
}

static uint32_t free_flags_of(const IrFunction *function, const Row *row) {
  Op op = row->value->op;
  bool takes_flags = (op_computes_fp(op) && !op_has(op, FROM_INTEGER)) ||
                     (op == OP_FCMP && !(row->value->flags & FLAG_CALL));
  if (!takes_flags || !env_trusts_flags(function->env.fp) || fact_is_empty(row->fact, row->type))
    return 0;
  unsigned classes = op == OP_FCMP ? 0 : row->fact->fp.classes;
  uint32_t flags = (classes & FC_NAN || row->notes & TAKES_NAN ? 0 : FLAG_NNAN) |
                   (classes & FC_INF || row->notes & TAKES_INFINITY ? 0 : FLAG_NINF);
  return flags & ~row->value->flags;
}

unsigned classes_of_part(const ValueFact *value, uint32_t index) {
  return type_is_fp(value->parts[index]->type) ? value->parts[index]->whole.fp.classes : 0;
}

static bool has_telling_parts(const ValueFact *value) {
  for (uint32_t i = 0; i < value->part_count; i++)
    if (classes_of_part(value, i) != (value->type->kind == TYPE_AGGREGATE ? 0 : classes_of_part(value, 0)))
      return true;
  return false;
}

bool row_for(Findings *findings, ValueId id, Row *row) {
  const IrValue *value = ir_value(findings->ir, id);
  const Facts *facts = findings->facts;
  *row = (Row){id,
               value,
               fact_type(findings->ir, value),
               fact_of(facts, id),
               has_telling_parts(facts->values[id]) ? facts->values[id] : NULL,
               .notes = facts->notes[id],
               .facts = facts};
  const Causes *causes = findings->shader ? &findings->shader->causes : &(Causes){0};
  for (; findings->next_cause < causes->count && causes->data[findings->next_cause].value <= id;
       findings->next_cause++)
    if (causes->data[findings->next_cause].value == id && !row->cause_count++)
      row->causes = &causes->data[findings->next_cause];
  for (; findings->next_libcall < findings->libcalls.calls.count &&
         findings->libcalls.calls.data[findings->next_libcall].call <= id;
       findings->next_libcall++)
    if (findings->libcalls.calls.data[findings->next_libcall].call == id)
      row->libcall = &findings->libcalls.calls.data[findings->next_libcall];
  if (value->flags & FLAG_SYNTHETIC)
    return false;
  if (findings->shader && findings->shader->hlsl_names)
    row->hlsl = findings->shader->hlsl_names[id];
  row->finding = finding_for(findings, row);
  row->free_flags = free_flags_of(findings->ir, row);
  if (type_is_fp(row->type))
    row->makes = row->notes & ((fp_has(&row->fact->fp, FC_NAN) ? MAKES_NAN : 0) |
                               (fp_has(&row->fact->fp, FC_INF) ? MAKES_INFINITY : 0));
  return type_is_fp(row->type) || row->split || row->finding.length || row->free_flags || row->cause_count ||
         row->libcall || row->hlsl.length || (value->flags & FLAG_DX_OP);
}

const PeerAnswer *peer_answer(const Findings *findings, ValueId id) {
  const PeerAnswer *answers = function_at(findings->program, findings->index)->reading.llvm_answers;
  return answers && id >= findings->ir->argument_count && id < findings->ir->instruction_end
             ? &answers[id - findings->ir->argument_count]
             : NULL;
}

LlvmGap gap_to_llvm(const Findings *findings, ValueId id) {
  const Program *program = findings->program;
  const PeerAnswer *answer = peer_answer(findings, id);
  if (!answer || !answer->has_classes || program->options.reading.denormals ||
      program->options.shader_profile.length)
    return (LlvmGap){0};
  const Facts *general = function_at(program, findings->index)->analysis.general[!program->options.is_quick];
  unsigned theirs = answer->classes, shown = fact_of(findings->facts, id)->fp.classes;
  // Narrower arguments may still leave a loop with wider facts.
  unsigned ours = shown | fact_of(general, id)->fp.classes;
  // Even the general facts may rest on what is assumed of memory.
  return (LlvmGap){.only_we_exclude = may_assume_memory(program) ? 0 : theirs & ~ours,
                   .only_llvm_excludes = shown & ~theirs};
}

const IrType *elements_behind(const Findings *findings, ValueId argument) {
  return ir_value(findings->ir, argument)->type->kind == TYPE_POINTER
             ? program_element_type(findings->program, findings->index, argument)
             : NULL;
}

bool is_read_from_outside(const Findings *findings, ValueId id) {
  const IrValue *value = ir_value(findings->ir, id);
  return value->name && type_is_number(value->type) && !(value->flags & (FLAG_PROMOTED | FLAG_SYNTHETIC)) &&
         (value->op == OP_LOAD || comes_from_unknown_call(findings->ir, value));
}

bool llvm_agrees(const Recurrence *recurrence, const PeerAnswer *answer) {
  if (!answer || recurrence->category == CATEGORY_UNKNOWN)
    return recurrence->llvm_agrees;
  return answer->category && !strcmp(answer->category, category_name(recurrence->category)) &&
         (!answer->kind || !strcmp(answer->kind, recurrence->kind));
}

// A stack slot has no phi to stand on, so its entry is on the loop's header.
uint32_t line_of_recurrence(const Findings *findings, const Recurrence *recurrence) {
  const IrValue *phi = ir_value(findings->ir, recurrence->phi);
  return findings->item.line +
         (phi->flags & FLAG_SYNTHETIC ? ir_block(findings->ir, phi->block)->line : phi->line);
}

uint32_t last_line_of(const Item *item) { return item->line + str_count(item->text, '\n'); }

Edits edits_of_fix(const Findings *findings, const FlagFix *fix) {
  Edits edits = {0};
  EACH(need, &fix->needs) {
    const IrValue *value = ir_value(findings->ir, need->instruction);
    Lexer lexer = lexer_over(str_skip(findings->item.text, value->offset));
    skip_opcode(&lexer);
    Str missing = ir_describe_flags(findings->arena,
                                    need->flags == FLAGS_FAST ? FLAGS_FAST : need->flags & ~value->flags);
    uint32_t offset = (uint32_t)(lexer.at - findings->item.text.data);
    PUSH(findings->arena, &edits, (Edit){offset, 0, str_format(findings->arena, " %.*s", STR_ARG(missing))});
  }
  return edits;
}

static void add_assumption_notes(const Findings *findings, Arena *arena, Diagnostics *notes) {
  Program *program = findings->program;
  const Assumptions *assumptions = program_assumptions(program, findings->index);
  EACH(assumed, &assumptions->all) {
    const Assumption *assumption = &assumed->assumption;
    // One about all functions is bound to miss some.
    if (str_is(assumption->function, "*"))
      continue;
    // It says outright that a check must not take this input to be finite.
    if (assumed->problem && !(assumed->problem == assumption_says_nothing && str_is(assumption->text, "any")))
      diagnose(arena, notes, SEVERITY_WARNING, findings->item.line,
               "assuming that `%.*s` is %.*s has no effect: %s", STR_ARG(assumption->place),
               STR_ARG(assumption->text), assumed->problem);
    else if (str_is(assumption->place, "*"))
      diagnose(arena, notes, SEVERITY_NOTE, findings->item.line,
               "floating-point inputs are assumed to be %.*s", STR_ARG(assumption->text));
    else
      diagnose(arena, notes, SEVERITY_NOTE, findings->item.line, "`%.*s` is assumed to be %.*s",
               STR_ARG(assumption->place), STR_ARG(assumption->text));
  }
  EACH(memory, &assumptions->memory) {
    ValueId load = load_left_unbounded(program, findings->index, memory);
    if (load != NONE)
      diagnose(arena, notes, SEVERITY_NOTE, findings->item.line + ir_value(findings->ir, load)->line,
               "what is assumed of `%.*s` is not used for this load, since its memory may have been written "
               "by then%s",
               STR_ARG(memory->assumption.place),
               program->options.assumes_no_alias ? "" : "; the no-alias option may help");
  }
}

static void add_variable_notes(const Findings *findings, Arena *arena, Diagnostics *notes) {
  EACH(value, &findings->ir->values) {
    if (value->op != OP_GLOBAL || !findings->facts->world.is_deep ||
        !program_never_writes(findings->program, str_from(value->symbol)))
      continue;
    diagnose(arena, notes, SEVERITY_NOTE, findings->item.line,
             "nothing here writes `@%s`, so it keeps its first value; that assumes that the paste is a whole "
             "module",
             value->symbol);
  }
}

void add_analysis_notes(const Findings *findings, Arena *arena, Diagnostics *notes) {
  EACH(note, &findings->libcalls.diagnostics)
    diagnose(arena, notes, note->severity, note->line, "%.*s", STR_ARG(note->message));
  if (findings->ir) {
    add_assumption_notes(findings, arena, notes);
    add_variable_notes(findings, arena, notes);
  }
  if (!findings->ir)
    diagnose(arena, notes, SEVERITY_NOTE, findings->item.line,
             "this function has an error, so it is not analysed");
  else if (function_at(findings->program, findings->index)->analysis.assumes_callers)
    diagnose(arena, notes, SEVERITY_NOTE, findings->item.line,
             "what is known of this function's arguments comes from its callers, and assumes that the paste "
             "is a whole module");
}
