// A unit is text that LLVM can read alone: some items, all that they name, and stand-ins for what is missing.
#pragma once

#include "read/text/items.h"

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

typedef struct {
  Str text;
  VEC(Segment) segments;
  Mentions missing;          // each name that got a stand-in, once for each owner
  Mentions globals;          // each global that an owner names, once and as a plain name
  bool has_indirect_globals; // an item that is no owner names a global other than itself
  Mentions internals;        // every mention of an internal function
  Str refusal;               // set if the unit is past a limit, and then there is no text
  ItemPosition refused_at;
} Unit;

typedef struct {
  const Source *source;
  IndexVec owners;     // items to read in full
  const Map *excluded; // items that LLVM refused, to be treated as missing
  const Item *rewrite; // if set, replaces the only owner
  Str prelude;         // stand-ins that a repair supplies
} UnitRequest;

// LLVM's upgrade of these can abort or crash on odd operands. No analysis reads them, so units rename them.
bool is_hidden_intrinsic(Str name);

Unit unit_build(Arena *arena, const UnitRequest *request);
ItemPosition unit_locate(const Unit *unit, uint32_t offset);
// Faster if `guess` is kept between nearby offsets.
ItemPosition unit_locate_from(const Unit *unit, uint32_t *guess, uint32_t offset);
