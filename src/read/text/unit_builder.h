// A unit while it is built.
#pragma once

#include "read/text/lexer.h"
#include "read/text/unit.h"

typedef struct {
  UnitPiece placed;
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
  NameMap stood_in;    // each name with a stand-in, and the last item that mentioned it
  NameMap last_namers; // the same, for each global
  Text stand_ins;
} Builder;

// Copies one item into its piece.
typedef struct {
  Builder *builder;
  Piece piece;
  const Item *item;
  bool keeps_hints, keeps_globals;
  Lexer lexer;
  const char *copied;
  Token previous;
  Str pointer_space; // the "addrspace(1)" of the pointer type just before the current token
  Str call_space;    // the same, of the current call's callee
} Copier;

// unit.c
typedef enum { PIECE_NAMED, PIECE_ALIASED, PIECE_OWNER } PieceRole;

uint32_t add_piece(Builder *builder, const Item *item, PieceRole role);
bool is_excluded(const Builder *builder, const Item *item);
void refuse(Builder *builder, ItemPosition at, const char *what, int limit);

// unit_copy.c
void copy_piece(Builder *builder, uint32_t index);
ItemPosition position_of(const Copier *copier, const char *at);
// Each takes the text from `start` to the lexer. Spaces keep the offsets of all else, but for in an excerpt.
void blank_from(Copier *copier, const char *start);
void replace_from(Copier *copier, const char *start, Str replacement);

// unit_names.c: each adds what the token names, or a stand-in.
void copy_local(Copier *copier, Token token);
void copy_global(Copier *copier, Token token);
void copy_node_reference(Copier *copier, Token token);
void copy_group_reference(Copier *copier, Token token);
void copy_comdat(Copier *copier);
// NULL unless the paste has this numbered node, and the unit may use it.
const Item *find_node(const Copier *copier, Token token);
// Returns whether the unit has no stand-in of this name yet. `item` is what it stands in for, or NULL.
bool claim_stand_in(Copier *copier, Token token, Str spelling, const Item *item);
