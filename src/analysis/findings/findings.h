// All that the analyses found in one function, gathered for the JSON report and the annotated text alike.
#pragma once

#include "analysis/libcalls/libcalls.h"
#include "analysis/recurrences/recurrence.h"
#include "analysis/shaders/shader.h"
#include "read/llvm/peer/peer.h"

typedef struct Program Program;

// One value or instruction about which there is something to say.
typedef struct {
  ValueId id;
  const IrValue *value;
  const IrType *type; // that `fact` describes
  const Fact *fact;
  const ValueFact *split; // of an aggregate with FP members, and of a vector whose lanes differ in class
  Str finding;            // a compare or a branch that is decided, or a result that is always poison
  uint32_t free_flags;    // nnan and ninf, where they would change nothing
  uint8_t notes;
  uint8_t makes; // MAKES_NAN and MAKES_INFINITY
  const Cause *causes;
  uint32_t cause_count;
  const Libcall *libcall;
  Str hlsl;           // what a shader's source calls the thing that it reads or writes
  const Facts *facts; // of its function
} Row;

typedef struct {
  Program *program;
  Arena *arena;
  uint32_t index;
  Item item;
  const IrFunction *ir; // NULL if the function is broken, and then all below is empty
  const Facts *facts;
  const ShaderFunction *shader;
  Recurrences recurrences;
  Libcalls libcalls;
  StrVec library_functions; // those whose definitions the folds looked for
  uint32_t next_cause, next_libcall;
} Findings;

Findings gather_findings(Program *program, uint32_t function, Arena *arena);
// Values must be asked for in ascending order. False if there is nothing to say of this one.
bool row_for(Findings *findings, ValueId id, Row *row);

unsigned classes_of_part(const ValueFact *value, uint32_t index);

// NULL unless LLVM was asked, and the value is a written instruction.
const PeerAnswer *peer_answer(const Findings *findings, ValueId id);

typedef struct {
  unsigned only_we_exclude, only_llvm_excludes;
} LlvmGap;

// The classes of a value on which irlens and LLVM differ, when both start from the same text: without the
// user's assumptions, the callers' arguments, another denormal mode or a shader profile.
LlvmGap gap_to_llvm(const Findings *findings, ValueId id);

// By its own answer if there is one, and otherwise by its rules.
bool llvm_agrees(const Recurrence *recurrence, const PeerAnswer *answer);

// Lines of the document, from 0.
static inline uint32_t line_of(const Findings *findings, ValueId id) {
  return findings->item.line + ir_value(findings->ir, id)->line;
}
uint32_t line_of_recurrence(const Findings *findings, const Recurrence *recurrence);
// Adds the notes that come from analysing a function and not from reading it.
void add_analysis_notes(const Findings *findings, Arena *arena, Diagnostics *notes);
uint32_t last_line_of(const Item *item);
// The edits that add a fix's flags.
Edits edits_of_fix(const Findings *findings, const FlagFix *fix);

// What is worth offering an assumption on. The type is NULL unless the argument leads to numbers that are
// loaded.
const IrType *elements_behind(const Findings *findings, ValueId argument);
bool is_read_from_outside(const Findings *findings, ValueId instruction);
