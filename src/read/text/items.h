// Text split into top-level items, which can be found by name.
#pragma once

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
  Str text, name;
  uint32_t line, column;  // of its first byte, from 0
  uint32_t header_length; // of a definition: the bytes before its body
  uint64_t header_hash;
  bool is_unclosed; // a definition whose closing brace is missing
  bool is_partial;  // a definition of which the paste has only part
  bool has_gaps;    // and lines may be missing between those that it has
  bool lacks_types;
  bool is_contested; // another item has the same name and other text
  bool is_repeat;    // an earlier item has the same name
  bool has_repeat;   // a later one has
  bool is_wrapped;   // a definition made up around loose instructions
  bool is_repaired;  // its text is no longer part of the text that was split
  bool is_refused;   // LLVM cannot read it
} Item;

typedef struct {
  VEC(Item) items;
  NameMap targets, types, globals, attributes, metadata; // each name's first item; globals include functions
  bool has_dangling_attributes, mentions_dxil;
  bool has_numbered_types; // otherwise no numbered value need be looked up as a type
  bool looks_foreign;      // it has bytes or names outside functions' bodies that IR cannot have
} Source;

void source_split(Source *source, Arena *arena, Str text);
// Splits text that should be one definition. False if it is anything else, or names a missing attribute
// group.
bool source_split_definition(const Source *source, Arena *arena, Str text, Item *item);

uint32_t definition_header_length(Str definition);

const Item *source_find(const Source *source, const NameMap *names, Str name);
bool item_is_internal(const Item *definition);
// Whether a function's header has this attribute, itself or through a group.
bool item_has_attribute(const Source *source, const Item *function, const char *attribute);
bool item_is_alias(const Item *global); // or an ifunc
// A diagnostic at a byte of the item.
Diagnostic item_diagnostic(const Item *item, uint32_t offset, Severity severity, Str message);
