// What a function's text defines and uses, for filling the gaps in a fragment.
#pragma once

#include "support/map.h"
#include "read/text/items.h"
#include "read/text/lexer.h"

typedef struct {
  Str spelling, type; // the type is that of a value's first use
  const char *first_use;
  bool is_defined, is_label, is_type;
  bool is_phi_source;
  StrVec targets; // of a label: the blocks whose phis name it
  StrVec fields;  // of a type: as far as its uses show them
} Local;

typedef struct {
  Token label; // TOKEN_END if it has none
  const char *start, *end;
  bool is_terminated, has_phi;
} OutlineBlock;

typedef struct {
  Arena *arena;
  NameMap index;
  VEC(Local) locals;
  VEC(OutlineBlock) blocks;
  const char *parameters_end; // the closing parenthesis
  bool has_parameters;
  Str return_type; // of its first ret
} Outline;

Outline outline_function(Arena *arena, Str text, uint32_t header_length);
