#include "base/map.h"

void map_reserve(Arena *arena, Map *map, uint32_t count) {
  if (2 * count <= map->capacity)
    return;
  Map old = *map;
  for (map->capacity = 16; map->capacity < 2 * count;)
    map->capacity *= 2;
  map->slots = memset(NEW_RAW(arena, MapSlot, map->capacity), 0xff, map->capacity * sizeof(MapSlot));
  for (uint32_t i = 0; i < old.capacity; i++)
    if (old.slots[i].value != NONE)
      *map_slot(map, old.slots[i].key) = old.slots[i];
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
