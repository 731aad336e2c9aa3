// A unit is text that LLVM can read alone: some items, what they name, and stand-ins for what is missing.
#pragma once

#include "read/text/items.h"

// How much a unit changes. It starts from the cheapest, and comes closer to the text if LLVM refuses it.
typedef enum {
  // Callees are declarations, and variables are stand-ins. Debug info and other hints are blanked.
  UNIT_CUT,
  // All that the owners name is there in full, but for the hints.
  UNIT_WHOLE,
  // The same, with nothing left out.
  UNIT_VERBATIM,
} Fidelity;

typedef struct {
  uint32_t item; // NONE in a stand-in
  uint32_t offset;
} ItemPosition;

typedef struct {
  uint32_t start; // in the unit's text
  ItemPosition origin;
} Segment;

// Something that an owner names.
typedef struct {
  ItemPosition at;
  Str token;
} Mention;

typedef VEC(Mention) Mentions;

// An item's place in a unit.
typedef struct {
  const Item *item;
  ItemKind kind; // a definition may have become a declaration
  bool is_owner;
  Str text;
  StrVec types; // the names of those that it uses
} UnitPiece;

typedef struct {
  Str text;
  Str types; // the start of the text: the target and the types
  VEC(UnitPiece) pieces;
  VEC(Segment) segments;
  Mentions missing;          // each name that the paste lacks, once for each owner
  Mentions unusable;         // the same, for those that it has but that had to get a stand-in
  Mentions globals;          // each global that an owner names, once and as a plain name
  bool has_indirect_globals; // an item that is no owner names a global other than itself
  Mentions internals;        // every mention of an internal function
  Str refusal;               // set if the unit is past a limit, and then there is no text
  ItemPosition refused_at;
} Unit;

typedef VEC(const Item *) ItemVec;

typedef struct {
  const Source *source;
  ItemVec owners; // the items to read, which repairs may have changed
  Fidelity fidelity;
  bool is_for_syntax;  // the owners are copied as they are, and each piece is to be parsed alone
  const Map *excluded; // items that LLVM refused, to be treated as missing; may be NULL
  Str prelude;         // types that a repair supplies
  // A whole unit for people to read. Items keep their order, hints leave no blanks, and only the owners and
  // what aliases name keep their bodies.
  bool is_excerpt;
  bool keeps_gaps; // what the paste lacks gets no stand-in
} UnitRequest;

// A call to a debug intrinsic becomes one to this, without arguments, and is erased after parsing.
#define OMITTED_CALLEE "llvm.dbg.omitted"

// LLVM's upgrade of these can abort or crash on odd operands, so a cut unit renames them.
bool is_hidden_intrinsic(Str name);

Unit unit_build(Arena *arena, const UnitRequest *request);
ItemPosition unit_locate(const Unit *unit, uint32_t offset);
// Faster if `guess` is kept between nearby offsets.
ItemPosition unit_locate_from(const Unit *unit, uint32_t *guess, uint32_t offset);
