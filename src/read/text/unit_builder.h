// A unit while it is built.
#pragma once

#include "read/text/unit.h"

typedef struct {
  uint32_t item;
  ItemKind kind;
  bool is_owner;
  Text text;
  VEC(Segment) segments;
  IndexVec names; // the pieces of types and metadata that this one names
} Piece;

typedef struct {
  Arena *arena;
  const UnitRequest *request;
  const Source *source;
  Unit unit;
  VEC(Piece) pieces;
  Map piece_of_item;
  NameMap missing;     // each name with a stand-in, and the last item that mentioned it
  NameMap last_namers; // the same, for each global
  Text stand_ins;
} Builder;

// unit.c
uint32_t add_piece(Builder *builder, uint32_t item, bool is_owner);
bool is_excluded(const Builder *builder, uint32_t item);
void refuse(Builder *builder, ItemPosition at, const char *what, int limit);

// unit_copy.c
void copy_piece(Builder *builder, uint32_t index);
