// What a function's text defines and uses, for filling the gaps in a fragment.
#pragma once

#include "support/map.h"
#include "read/text/items.h"
#include "read/text/lexer.h"

typedef struct {
  Str spelling, type; // the type is that of a value's first use
  const char *first_use;
  bool is_defined, is_label, is_type;
  bool is_target, follows_first_block; // of a label: whether some block, and the first, branch to it
  IndexVec targets;                    // of a label: the labels of the blocks whose phis name it
  StrVec fields;                       // of a type: as far as its uses show them
} Local;

typedef struct {
  uint32_t local; // its label; NONE if it has none
  const char *start, *end;
  Token opcode; // of its last instruction
  bool is_terminated, has_phi;
  enum { LACKS_NOTHING, LACKS_BRACKET, LACKS_DESTINATIONS } lacks; // of a terminator that spans lines
} OutlineBlock;

typedef struct {
  Arena *arena;
  NameMap index;
  VEC(Local) locals;
  VEC(OutlineBlock) blocks;
  const char *parameters_end; // where another would go
  bool has_parameters, is_vararg;
  Str return_type; // of its first ret
} Outline;

Outline outline_function(Arena *arena, Str text, uint32_t header_length);
