// From places in the text that was read back to the text as it was pasted.
#pragma once

#include "report/findings.h"

// In the pasted text, from 0. Columns count UTF-16 code units, as editors do.
typedef struct {
  uint32_t line, column;
} Place;

Place place_of(Document *document, uint32_t offset);

// Adds a function's edits as edits to the pasted text.
void place_edits(const Findings *findings, const Edits *edits, Edits *placed);
// An edit that declares a function after this one.
void place_declaration(const Findings *findings, Str declaration, Edits *placed);

// Those found so far, in the order of their lines, with `extra`. Each has its line, and its offset in the
// paste.
Diagnostics collect_diagnostics(Document *document, const Diagnostics *extra, Arena *arena);
// Adds the notes that come from analysing a function and not from reading it.
void add_analysis_notes(const Findings *findings, Arena *arena, Diagnostics *notes);
bool has_errors(const Diagnostics *diagnostics);
