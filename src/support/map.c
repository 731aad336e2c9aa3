#include "support/map.h"

void map_reserve(Arena *arena, Map *map, uint32_t count) {
  if (count <= map->capacity)
    return;
  const MapEntry *old = map->entries;
  for (map->capacity = 8; map->capacity < count;)
    map->capacity *= 2;
  map->slots = arena_indices(arena, (size_t)MAP_SLOTS_PER_ENTRY * map->capacity);
  map->entries = NEW_RAW(arena, MapEntry, map->capacity);
  for (uint32_t i = 0; i < map->count; i++) {
    map->entries[i] = old[i];
    *map_slot(map, old[i].key) = i;
  }
}

// Two names with one hash take successive keys. Leaves `hash` at the name's key, or at a free one.
static uint32_t find_entry(const NameMap *map, Str key, uint64_t *hash) {
  for (*hash = str_hash(key);; ++*hash) {
    uint32_t entry = map_get(&map->by_hash, *hash);
    if (entry == NONE || str_equal(map->entries.data[entry].key, key))
      return entry;
  }
}

uint32_t names_get(const NameMap *map, Str key) {
  uint64_t hash;
  uint32_t entry = find_entry(map, key, &hash);
  return entry == NONE ? NONE : map->entries.data[entry].value;
}

void names_put(Arena *arena, NameMap *map, Str key, uint32_t value) {
  uint64_t hash;
  uint32_t entry = find_entry(map, key, &hash);
  if (entry != NONE) {
    map->entries.data[entry].value = value;
    return;
  }
  map_put(arena, &map->by_hash, hash, map->entries.count);
  PUSH(arena, &map->entries, (NameEntry){key, value});
}
