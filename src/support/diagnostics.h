// Messages about the input, each on its line.
#pragma once

#include "support/str.h"

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE } Severity;

typedef struct {
  Severity severity;
  uint32_t line;   // from 0; needed only without an offset
  uint32_t offset; // in the text that its list is about; NONE if it is about a whole line
  Str message;
  Str suggestion;   // how to put it right; may be empty
  Str llvm_message; // LLVM's own words, where `message` rephrases them
} Diagnostic;

typedef VEC(Diagnostic) Diagnostics;

// Adds one about a whole line. The result is valid until the list grows again.
Diagnostic *diagnose(Arena *arena, Diagnostics *list, Severity severity, uint32_t line, const char *format,
                     ...) PRINTF_LIKE(5);
const char *severity_name(Severity severity);
// Copies its texts into the arena.
void add_diagnostic(Arena *arena, Diagnostics *list, Diagnostic diagnostic);
