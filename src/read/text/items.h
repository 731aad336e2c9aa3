// Text split into top-level items, which can be found by name.
#pragma once

#include "read/text/source_map.h"
#include "support/diagnostics.h"
#include "support/map.h"

// In the order in which a unit lists them.
typedef enum {
  ITEM_TARGET,
  ITEM_TYPE,
  ITEM_GLOBAL,
  ITEM_DECLARE,
  ITEM_ATTRIBUTES,
  ITEM_METADATA,
  ITEM_DEFINE,
  ITEM_IGNORED, // valid, but of no use to an analysis: comdats, module asm, summaries
  ITEM_STRAY,   // text that starts no item
} ItemKind;

typedef struct {
  ItemKind kind;
  uint32_t index; // among the source's items
  Str text, name;
  uint32_t start, line;   // of its first byte in the text that was split, from 0
  uint32_t header_length; // of a definition: the bytes before its body
  uint64_t header_hash;
  bool is_contested;      // another item has the same name and other text
  bool has_other_meaning; // and that one may be more than another declaration of a library's function
  bool is_repeat;         // an earlier item has the same name
  bool has_repeat;        // a later one has
  bool is_refused;        // LLVM cannot read it
  bool mentions_dxil;

  // Signs that the paste has only part of a definition.
  bool is_unclosed;
  bool has_elision; // a comment that stands for left-out lines
  bool is_wrapped;  // it was made up around loose instructions
  bool is_guess;    // and those were picked out of a line of other text

  // What repairs have done to it.
  const SourceMap *map; // from `text` to the text as it was split; NULL if they are the same
  Str made_up_stem;     // of the names that they gave to values of their own; may be empty
  bool is_partial;      // they completed a part of a definition
  bool has_gaps;        // lines may be missing between those that it has
  bool has_open_flow;   // blocks or edges are missing
  bool lacks_types;
} Item;

typedef struct {
  VEC(Item) items;
  NameMap targets, types, globals, attributes, metadata; // each name's first item; globals include functions
  bool has_dangling_attributes, mentions_dxil;
  bool has_elision;        // a comment between items stands for others
  bool has_numbered_types; // otherwise no numbered value need be looked up as a type
  bool looks_foreign; // it has signs of a diff or a dump, or bytes or names outside functions' bodies that IR
                      // cannot have
} Source;

// No item reaches across the start of a line in `breaks`, which must ascend.
void source_split(Source *source, Arena *arena, Str text, IndexVec breaks);
// Splits text that should be one definition. False if it is anything else, or names a missing attribute
// group.
bool source_split_definition(const Source *source, Arena *arena, Str text, Item *item);

uint32_t definition_header_length(Str definition);

const Item *source_find(const Source *source, const NameMap *names, Str name);
// NULL if it has no name.
const Item *source_first_of_name(Source *source, const Item *item);
// Of a definition or a variable, and never of a constant.
bool item_is_internal(const Item *item);
// Whether a function's header has this attribute, itself or through a group.
bool item_has_attribute(const Source *source, const Item *function, const char *attribute);
bool item_is_alias(const Item *global); // or an ifunc
