// An error while it is put into plain words.
#pragma once

#include "read/repair/errors.h"
#include "read/text/syntax.h"

typedef struct {
  Arena *arena;
  const Item *item;
  const Complaint *complaint;
  Str headline;
  // The token in which LLVM stopped, the one before, and what follows.
  Token token, previous;
  Lexer rest;
  Str type;          // the last one that is written before the token, in its instruction
  Diagnostic result; // with an offset into the item's text
} Explanation;

static inline void say(Explanation *explanation, Str message, Str suggestion) {
  explanation->result.llvm_message = explanation->complaint->message;
  explanation->result.message = message;
  explanation->result.suggestion = suggestion;
}

static inline void move_to(Explanation *explanation, const char *at) {
  explanation->result.offset = (uint32_t)(at - explanation->item->text.data);
}

// The text in the n-th pair of single quotes of LLVM's message.
Str quoted_part(const Explanation *explanation, int index);

// Each returns whether it has explained the error.
bool explain_type_mismatch(Explanation *explanation); // type_errors.c
bool explain_constant(Explanation *explanation);      // type_errors.c
bool explain_foreign_type(Explanation *explanation);  // type_errors.c
