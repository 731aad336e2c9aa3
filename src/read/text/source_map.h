// Leads from a text that repairs have rewritten back to the text that they started from.
#pragma once

#include "support/str.h"

// `length` bytes at `start` stand where `old_length` stood at `old_start`.
typedef struct {
  uint32_t start, length;
  uint32_t old_start, old_length;
} Replacement;

// One repair, and those before it. NULL stands for none.
typedef struct SourceMap SourceMap;
struct SourceMap {
  Str text; // what the repair made
  VEC(Replacement) replacements;
  const SourceMap *earlier;
};

// A change to some text.
typedef struct {
  uint32_t offset, length;
  Str text;
} Edit;

typedef VEC(Edit) Edits;

// Where the byte was, or else where what it replaces starts.
uint32_t map_offset(const SourceMap *map, uint32_t offset);
// Whether the byte was added, in place of nothing.
bool map_is_inserted(const SourceMap *map, uint32_t offset);
// The same change to the first text. One that cuts into a replacement takes the rest of that along.
Edit map_edit(const SourceMap *map, Edit edit, Arena *arena);
