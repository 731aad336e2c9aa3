// A change to the text of one item.
#pragma once

#include "read/text/items.h"

typedef struct {
  uint32_t line, offset; // of its start, from the start of the item
  uint32_t length;
  Str text;
} Edit;

typedef VEC(Edit) Edits;
