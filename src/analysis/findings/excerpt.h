// Cuts functions out of a paste, with what their facts rest on.
#pragma once

#include "analysis/findings/findings.h"
#include "read/text/unit.h"

typedef struct {
  IndexVec functions; // the subjects first
  IndexVec others;    // items that are wanted though none of the functions names them
  uint32_t deciding;  // the facts rest on the arguments of so many of the first functions
} Needs;

// Callees, the library functions that folds would use, the module flags and what makes it a shader. With
// `has_callers`, also all that decides which arguments an internal function is given.
Needs find_needs(Program *program, IndexVec subjects, bool has_callers, Arena *arena);

// As it was written: no repair shows, and what the paste lacks is still missing. A fragment has no wrapper.
typedef struct {
  Unit unit;
  ItemVec written; // what each of the functions was copied from
} WrittenExcerpt;

WrittenExcerpt excerpt_as_written(const Program *program, const Needs *needs, Arena *arena);
// As LLVM can read it, with the whole lines of `addition` before an instruction of the first subject. Empty
// past a limit.
Str excerpt_as_read(const Program *program, const Needs *needs, const IrValue *place, Str addition,
                    Arena *arena);
