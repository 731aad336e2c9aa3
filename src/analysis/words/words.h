// What a word of the text is: where a name is defined and used, and what a hexadecimal constant stands for.
// It rests on tokens alone, so that it also works in a function that has an error.
#pragma once

#include "read/repair/paste.h"

// Bytes of the text as it was pasted. An empty one stands for none.
typedef struct {
  uint32_t start, end;
} Span;

typedef enum {
  WORD_NONE,
  WORD_LOCAL, // a value or a block
  WORD_TYPE,
  WORD_GLOBAL,
  WORD_INTRINSIC,
  WORD_ATTRIBUTES,
  WORD_METADATA,
  WORD_CONSTANT,
  WORD_CLASS, // inside nofpclass(...)
  WORD_KEYWORD,
} WordKind;

typedef struct {
  WordKind kind;
  Span span;
  Span definition;
  VEC(Span) mentions; // those nearby, with the definition if it is one of them
  bool has_value;     // of an FP constant in hexadecimal
  double value;
} Word;

// The word that touches this offset of the pasted text.
Word word_at(const Paste *paste, uint32_t offset, Arena *arena);
