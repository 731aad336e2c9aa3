// Hash maps to 32-bit indices, in an arena. A zeroed map is empty, and a missing key gives NONE.
#pragma once

#include "support/str.h"

typedef struct {
  uint64_t key;
  uint32_t value;
} MapEntry;

// Keyed by an integer or an address. The slots are small, so that they can be sparse and seldom collide.
typedef struct {
  uint32_t *slots; // into the entries
  MapEntry *entries;
  uint32_t count, capacity;
} Map;

// The last step of SplitMix64.
static inline uint64_t mixed_bits(uint64_t bits) {
  bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
  bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
  return bits ^ bits >> 31;
}

static inline uint64_t advance_random(uint64_t *state) {
  return mixed_bits(*state += UINT64_C(0x9e3779b97f4a7c15));
}

enum { MAP_SLOTS_PER_ENTRY = 4 };

void map_reserve(Arena *arena, Map *map, uint32_t count);

// Where the key is, or else where it goes.
static inline uint32_t *map_slot(const Map *map, uint64_t key) {
  uint32_t size = MAP_SLOTS_PER_ENTRY * map->capacity;
  // The product's top bits spread evenly spaced keys evenly.
  for (uint32_t index = (uint32_t)((key * UINT64_C(0x9e3779b97f4a7c15) >> 32) * size >> 32);; index++) {
    uint32_t *slot = &map->slots[index & (size - 1)];
    if (*slot == NONE || map->entries[*slot].key == key)
      return slot;
  }
}

static inline uint32_t map_get(const Map *map, uint64_t key) {
  uint32_t entry = map->count ? *map_slot(map, key) : NONE;
  return entry == NONE ? NONE : map->entries[entry].value;
}

static inline void map_put(Arena *arena, Map *map, uint64_t key, uint32_t value) {
  if (map->count == map->capacity)
    map_reserve(arena, map, map->count + 1);
  uint32_t *slot = map_slot(map, key), entry = *slot == NONE ? map->count++ : *slot;
  *slot = entry;
  map->entries[entry] = (MapEntry){key, value};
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
