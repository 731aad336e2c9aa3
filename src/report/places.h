// From places in the text that was read back to the text as it was pasted.
#pragma once

#include "report/findings.h"

// Columns count bytes here, from 0.
typedef struct {
  uint32_t line, column;
} Place;

typedef struct {
  Place start, end;
  Str text;
} PastedEdit;

typedef VEC(PastedEdit) PastedEdits;

// Adds a function's edits. False if a repair has changed a line that one of them touches.
bool place_edits(const Findings *findings, const Edits *edits, PastedEdits *placed);
// An edit that declares a function after this one.
bool place_declaration(const Findings *findings, Str declaration, PastedEdits *placed);
// In UTF-16 code units, from 1, as editors count.
uint32_t editor_column(const Document *document, Place place);

// Those found so far, in the order of their lines, with `extra`; their columns are in the pasted text.
Diagnostics collect_diagnostics(Document *document, const Diagnostics *extra, Arena *arena);
// Adds the notes that come from analysing a function and not from reading it.
void add_analysis_notes(const Findings *findings, Arena *arena, Diagnostics *notes);
bool has_errors(const Diagnostics *diagnostics);
