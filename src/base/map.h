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

// Where the key is, or else where it goes.
static inline MapSlot *map_slot(const Map *map, uint64_t key) {
  // The product's top bits spread evenly spaced keys evenly.
  uint32_t index = (uint32_t)((key * UINT64_C(0x9e3779b97f4a7c15) >> 32) * map->capacity >> 32);
  for (;; index++) {
    MapSlot *slot = &map->slots[index & (map->capacity - 1)];
    if (slot->value == NONE || slot->key == key)
      return slot;
  }
}

static inline uint32_t map_get(const Map *map, uint64_t key) { return map->count ? map_slot(map, key)->value : NONE; }

static inline void map_put(Arena *arena, Map *map, uint64_t key, uint32_t value) {
  if (2 * map->count >= map->capacity)
    map_reserve(arena, map, map->count + 1);
  MapSlot *slot = map_slot(map, key);
  map->count += slot->value == NONE;
  *slot = (MapSlot){key, value};
}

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
