#include "analysis/findings/notes.h"

#include "analysis/findings/wording.h"
#include "ir/print.h"

enum { MAX_ARGUMENTS_IN_EDITOR = 4 };

static bool covers(const Notes *notes, uint32_t line) {
  return line >= notes->first_line && line <= notes->last_line;
}

// An empty comment is kept, since its line still counts for the column in which comments start.
static void add(Notes *notes, Note note) {
  if ((note.text.length || notes->style == STYLE_COMMENT) && covers(notes, note.line))
    PUSH(notes->arena, &notes->list, note);
}

static void say(Notes *notes, uint32_t line, NoteKind kind, Str text) {
  add(notes, (Note){.line = line, .kind = kind, .text = text});
}

static void say_quietly(Notes *notes, uint32_t line, NoteKind kind, Str text) {
  add(notes, (Note){.line = line, .kind = kind, .text = text, .is_quiet = true});
}

void add_note_to(Text *words, const Note *note) {
  text_join(words, "; ", note->text);
  text_join(words, " ", note->range);
}

Str describe_mask(Arena *arena, const char *subject, uint64_t mask) {
  return str_format(arena, "%s 0x%llx%s%.*s", subject, (unsigned long long)mask, mask ? ": " : "",
                    STR_ARG(shader_flag_names(arena, mask)));
}

Str describe_traced(Arena *arena, Str value, uint32_t times) {
  return times > 1 ? str_format(arena, "= %.*s (pass %u)", STR_ARG(value), times)
                   : str_format(arena, "= %.*s", STR_ARG(value));
}

static void note_classes(Notes *notes, uint32_t line, const Row *row) {
  Arena *arena = notes->arena;
  Note note = {.line = line,
               .kind = NOTE_CLASSES,
               .text = describe_fact(arena, row->facts, row->id),
               .classes = row->fact->fp.classes,
               .range = describe_range(arena, &row->fact->fp, row->type)};
  note.is_quiet = note.classes == FC_ALL && !note.range.length;
  if (row->value->op == OP_ARGUMENT)
    note.text = str_format(arena, "%s: %.*s", row->value->name, STR_ARG(note.text));
  add(notes, note);
  if (row->makes)
    say(notes, line, NOTE_MAKES,
        !(row->makes & MAKES_INFINITY) ? STR("may make NaN")
        : !(row->makes & MAKES_NAN)    ? STR("may make inf")
                                       : STR("may make NaN or inf"));
}

static void note_llvm(Notes *notes, const Findings *findings, const Row *row) {
  const PeerAnswer *answer = peer_answer(findings, row->id);
  uint32_t line = line_of(findings, row->id);
  if (!answer || !answer->has_classes || answer->classes == row->fact->fp.classes)
    return;
  if (notes->style == STYLE_COMMENT) {
    FpSet theirs = fp_of_classes(format_of(row->type), answer->classes);
    say(notes, line, NOTE_LLVM,
        str_format(notes->arena, "LLVM: %.*s", STR_ARG(describe_classes(notes->arena, &theirs, row->type))));
    return;
  }
  LlvmGap gap = gap_to_llvm(findings, row->id);
  if (gap.only_llvm_excludes)
    say(notes, line, NOTE_LLVM, STR("LLVM claims more"));
  else if (gap.only_we_exclude)
    say(notes, line, NOTE_SHARPER, STR("sharper than LLVM"));
}

static void note_flags_set(Notes *notes, uint32_t line, const Row *row, bool is_inherited) {
  uint64_t mask = 0;
  for (uint32_t i = 0; i < row->cause_count; i++)
    mask |= row->causes[i].is_inherited == is_inherited ? flag_bit(row->causes[i].flag) : 0;
  if (mask)
    add(notes, (Note){.line = line,
                      .kind = NOTE_FLAGS,
                      .text = str_format(notes->arena, "%s %.*s", is_inherited ? "inherits" : "sets",
                                         STR_ARG(shader_flag_names(notes->arena, mask))),
                      .is_quiet = is_inherited});
}

static Str words_for_libcall(const Notes *notes, const Libcall *libcall) {
  Str fold = describe_libcall(notes->arena, libcall), caveats = describe_fold_caveats(notes->arena, libcall);
  return notes->style == STYLE_COMMENT && caveats.length
             ? str_format(notes->arena, "%.*s (%.*s)", STR_ARG(fold), STR_ARG(caveats))
             : fold;
}

static void note_row(Notes *notes, const Findings *findings, const Row *row) {
  Arena *arena = notes->arena;
  uint32_t line = line_of(findings, row->id);
  if (row->value->flags & FLAG_DX_OP)
    say(notes, line, NOTE_OPERATION, dx_operation_name(row->value->index));
  if (row->hlsl.length)
    say(notes, line, NOTE_OPERATION, row->hlsl);
  if (type_is_fp(row->type) && !row->finding.length)
    note_classes(notes, line, row);
  say(notes, line, NOTE_FINDING, row->finding);
  if (row->free_flags)
    say_quietly(notes, line, NOTE_ADVICE,
                str_format(arena, "could be %.*s", STR_ARG(ir_describe_flags(arena, row->free_flags))));
  note_flags_set(notes, line, row, false);
  note_flags_set(notes, line, row, true);
  if (row->libcall)
    add(notes, (Note){.line = line,
                      .kind = NOTE_LIBCALL,
                      .text = words_for_libcall(notes, row->libcall),
                      .is_quiet = row->libcall->action == ACTION_NONE});
  note_llvm(notes, findings, row);
}

static bool is_free_argument(const Findings *findings, ValueId id) {
  return type_is_fp(ir_value(findings->ir, id)->type) && fact_of(findings->facts, id)->fp.classes == FC_ALL;
}

// Arguments share a line. A comment names all of which something is known. An editor has a few rows for
// them, and fills what rows those leave with the others.
static void note_values(Notes *notes, Findings findings) {
  const IrFunction *ir = findings.ir;
  uint32_t known_rows = NONE, free_rows = 0;
  if (notes->style == STYLE_EDITOR) {
    known_rows = free_rows = MAX_ARGUMENTS_IN_EDITOR;
    for (ValueId id = 0; id < ir->argument_count && free_rows; id++)
      free_rows -= type_is_fp(ir_value(ir, id)->type) && !is_free_argument(&findings, id);
  }
  findings.next_cause = findings.next_libcall = 0;
  for (ValueId id = 0; id < ir->instruction_end; id++) {
    Row row;
    if (!covers(notes, line_of(&findings, id)) || !row_for(&findings, id, &row))
      continue;
    if (id < ir->argument_count && type_is_fp(row.type)) {
      uint32_t *rows = is_free_argument(&findings, id) ? &free_rows : &known_rows;
      if (!*rows) {
        say(notes, line_of(&findings, id), NOTE_CLASSES, STR(""));
        continue;
      }
      --*rows;
    }
    note_row(notes, &findings, &row);
  }
}

static void add_recurrence_details(Text *text, const Findings *findings, const Recurrence *recurrence) {
  if (recurrence->category == CATEGORY_REDUCTION || recurrence->category == CATEGORY_INDUCTION ||
      recurrence->category == CATEGORY_FIXED_ORDER)
    text_format(text, "%s: ", category_name(recurrence->category));
  text_add(text, describe_recurrence(text->arena, recurrence, ", "));
  if (recurrence->cause.length && recurrence->category != CATEGORY_FIXED_ORDER)
    text_format(text, " (%.*s)", STR_ARG(recurrence->cause));
  if (recurrence->fix)
    text_format(text, " (fix: add %.*s)", STR_ARG(recurrence->fix->flags));
  bool is_vectorised = findings->recurrences.loops[recurrence->loop].part.lanes;
  if (is_vectorised && ir_value(findings->ir, recurrence->phi)->type->lanes)
    text_format(text, " (%.*s)", STR_ARG(recurrence->naming.reason));
  else if (!is_vectorised && recurrence->naming.remedy &&
           !llvm_agrees(recurrence, peer_answer(findings, recurrence->phi)))
    text_format(text, " (not for LLVM 22: %.*s)", STR_ARG(recurrence->naming.reason));
}

static void note_recurrence(Notes *notes, const Findings *findings, uint32_t index) {
  const Recurrence *recurrence = &findings->recurrences.entries.data[index];
  const IrValue *phi = ir_value(findings->ir, recurrence->phi);
  Note note = {.line = line_of_recurrence(findings, recurrence),
               .kind = NOTE_RECURRENCE,
               .is_quiet = !recurrence->label,
               .group = index};
  bool is_covered = covers(notes, note.line);
  EACH(id, &recurrence->chain) {
    uint32_t line = line_of(findings, *id);
    if (note.is_quiet || (ir_value(findings->ir, *id)->flags & FLAG_SYNTHETIC) || !covers(notes, line))
      continue;
    PUSH(notes->arena, &note.chain, line);
    is_covered = true;
  }
  if (!is_covered)
    return;
  Text text = {.arena = notes->arena};
  if (phi->flags & FLAG_SYNTHETIC)
    text_format(&text, "%.*s: ", STR_ARG(ir_describe_value(notes->arena, phi)));
  if (notes->style == STYLE_COMMENT)
    add_recurrence_details(&text, findings, recurrence);
  else
    text_add(&text, describe_recurrence(notes->arena, recurrence, " · "));
  note.text = text_str(&text);
  PUSH(notes->arena, &notes->list, note);
}

static void note_loop(Notes *notes, const Findings *findings, uint32_t index) {
  const LoopSummary *loop = &findings->recurrences.loops[index];
  const LoopVerdict *verdict = &loop->verdict;
  uint32_t line = findings->item.line + ir_block(findings->ir, findings->ir->loops.data[index].header)->line;
  if (!covers(notes, line))
    return;
  Str details[] = {describe_trip_count(notes->arena, &loop->trips),
                   describe_unrolling(notes->arena, findings->ir, loop)};
  for (size_t i = 0; i < COUNT_OF(details); i++)
    if (details[i].length)
      say_quietly(notes, line, NOTE_LOOP, details[i]);
  Str text =
      notes->style == STYLE_COMMENT && verdict->kind != VERDICT_VECTORISED
          ? str_format(notes->arena, "%.*s (%.*s)", STR_ARG(verdict->summary), STR_ARG(verdict->reason))
          : verdict->summary;
  add(notes,
      (Note){.line = line, .kind = NOTE_LOOP, .text = text, .is_quiet = verdict->kind != VERDICT_BLOCKED});
}

static void note_fold_count(Notes *notes, const Findings *findings) {
  uint32_t count = 0;
  EACH(call, &findings->libcalls.calls)
    count += call->action != ACTION_NONE;
  if (count)
    say_quietly(notes, findings->item.line, NOTE_LIBCALL,
                count == 1 ? STR("1 call folds") : str_format(notes->arena, "%u calls fold", count));
}

void note_function(Notes *notes, const Findings *findings) {
  if (!findings->ir) {
    say(notes, findings->item.line, NOTE_SKIPPED, STR("not analysed: it has an error"));
    return;
  }
  if (findings->shader && (findings->shader->mask || notes->style == STYLE_COMMENT))
    say_quietly(notes, findings->item.line, NOTE_FLAGS,
                describe_mask(notes->arena, "shader flags", findings->shader->mask));
  note_values(notes, *findings);
  if (notes->style == STYLE_EDITOR)
    note_fold_count(notes, findings);
  for (uint32_t i = 0; i < findings->ir->loops.count; i++)
    note_loop(notes, findings, i);
  for (uint32_t i = 0; i < findings->recurrences.entries.count; i++)
    note_recurrence(notes, findings, i);
}

void note_records(Notes *notes, const Shader *shader) {
  for (uint32_t i = 0; shader && shader->is_lowered && i < shader->bindings.count; i++)
    say(notes, shader->bindings.data[i].line, NOTE_OPERATION, shader->bindings.data[i].declaration);
  for (uint32_t i = 0; shader && i < shader->causes.count; i++) {
    const Cause *cause = &shader->causes.data[i];
    if (covers(notes, cause->line))
      say(notes, cause->line, NOTE_FLAGS,
          str_format(notes->arena, "%s %s", shader->copied & flag_bit(cause->flag) ? "declares" : "sets",
                     shader_flags[cause->flag].name));
  }
}
