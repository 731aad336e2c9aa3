#include "base/map.h"

static MapSlot *find_slot(const Map *map, uint64_t key) {
  uint32_t index = (uint32_t)((key * UINT64_C(0x9e3779b97f4a7c15)) >> 32);
  for (;; index++) {
    MapSlot *slot = &map->slots[index & (map->capacity - 1)];
    if (slot->value == NONE || slot->key == key)
      return slot;
  }
}

void map_reserve(Arena *arena, Map *map, uint32_t count) {
  if (2 * count <= map->capacity)
    return;
  Map old = *map;
  for (map->capacity = 16; map->capacity < 2 * count;)
    map->capacity *= 2;
  map->slots = memset(NEW_RAW(arena, MapSlot, map->capacity), 0xff, map->capacity * sizeof(MapSlot));
  for (uint32_t i = 0; i < old.capacity; i++)
    if (old.slots[i].value != NONE)
      *find_slot(map, old.slots[i].key) = old.slots[i];
}

uint32_t map_get(const Map *map, uint64_t key) { return map->count ? find_slot(map, key)->value : NONE; }

void map_put(Arena *arena, Map *map, uint64_t key, uint32_t value) {
  map_reserve(arena, map, map->count + 1);
  MapSlot *slot = find_slot(map, key);
  map->count += slot->value == NONE;
  *slot = (MapSlot){key, value};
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
