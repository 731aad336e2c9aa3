// What is shown beside each line. The terminal and the page both take their words from here.
#pragma once

#include "analysis/findings/findings.h"

typedef enum {
  NOTE_SKIPPED,
  NOTE_CLASSES,
  NOTE_MAKES,
  NOTE_SHARPER, // than LLVM
  NOTE_LLVM,
  NOTE_FINDING,
  NOTE_ADVICE,
  NOTE_OPERATION,
  NOTE_FLAGS,
  NOTE_LIBCALL,
  NOTE_RECURRENCE,
  NOTE_LOOP,
} NoteKind;

typedef struct {
  uint32_t line;
  NoteKind kind;
  Str text;
  bool is_quiet; // it sums up other notes, or says that nothing was found

  // Of NOTE_CLASSES. The range follows the text.
  unsigned classes;
  Str range;
  // Of a recurrence that has a name: its place among the function's, and the lines that update it.
  uint32_t group;
  IndexVec chain;
} Note;

// An editor has a panel for the details and colours to tell notes apart, so its words are fewer.
typedef enum { STYLE_COMMENT, STYLE_EDITOR } NoteStyle;

typedef struct {
  Arena *arena; // of the notes; their texts may also lie in that of the findings
  NoteStyle style;
  uint32_t first_line, last_line; // notes that touch none of these lines are left out
  VEC(Note) list;
} Notes;

void note_function(Notes *notes, const Findings *findings);
// Of the metadata that sets a shader's flags. `shader` may be NULL.
void note_records(Notes *notes, const Shader *shader);
// As a comment has it, after what the line already says.
void add_note_to(Text *words, const Note *note);
// As in "shader flags 0x4: Doubles".
Str describe_mask(Arena *arena, const char *subject, uint64_t mask);

// A line's value in a run that passed it so many times, as in "= 1.5 (pass 3)".
Str describe_traced(Arena *arena, Str value, uint32_t times);
