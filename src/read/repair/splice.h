// A loop pass prints only its loop, with the preheader and the exits. This puts those into the whole
// function.
#pragma once

#include "support/str.h"

typedef struct {
  Str code;      // without its comment
  uint32_t line; // in the paste
} ListedLine;

typedef VEC(ListedLine) Listing;

// The lines that have code, of text that starts on `first_line`.
Listing list_code(Str text, uint32_t first_line, Arena *arena);
bool is_same_code(Listing a, Listing b);
// Both are as LLVM prints them. Empty unless the loop has the blocks and edges that it had, its numbers fit,
// and all that the rest uses is still there: otherwise the pass has also changed what it does not print.
Listing splice_loop(Listing whole, Listing loop, Arena *arena);
