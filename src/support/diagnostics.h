// Messages about the input, each on its line.
#pragma once

#include "support/str.h"

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE } Severity;

typedef struct {
  Severity severity;
  uint32_t line, column; // from 0; the column counts bytes
  Str message;
  Str token;        // the text at the column, by which it is found again in a line that a repair has changed
  Str suggestion;   // how to put it right; may be empty
  Str llvm_message; // LLVM's own words, where `message` rephrases them
} Diagnostic;

typedef VEC(Diagnostic) Diagnostics;

// The result is valid until the list grows again.
Diagnostic *diagnose(Arena *arena, Diagnostics *list, Severity severity, uint32_t line, const char *format,
                     ...) PRINTF_LIKE(5);
const char *severity_name(Severity severity);
// Copies its texts into the arena.
void add_diagnostic(Arena *arena, Diagnostics *list, Diagnostic diagnostic);
