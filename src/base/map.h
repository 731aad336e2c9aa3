// Hash maps to 32-bit indices, in an arena. A zeroed map is empty, and a missing key gives NONE.
#pragma once

#include "base/str.h"

typedef struct {
  uint64_t key;
  uint32_t value;
} MapSlot;

// Keyed by an integer or an address.
typedef struct {
  MapSlot *slots;
  uint32_t count, capacity;
} Map;

void map_reserve(Arena *arena, Map *map, uint32_t count);
uint32_t map_get(const Map *map, uint64_t key);
void map_put(Arena *arena, Map *map, uint64_t key, uint32_t value);

typedef struct {
  Str key;
  uint32_t value;
} NameEntry;

// Keyed by a string, which must outlive the map.
typedef struct {
  Map by_hash;
  VEC(NameEntry) entries;
} NameMap;

uint32_t names_get(const NameMap *map, Str key);
void names_put(Arena *arena, NameMap *map, Str key, uint32_t value);
