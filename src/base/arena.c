#include "base/arena.h"

#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 8, FIRST_CHUNK_SIZE = 512, LARGEST_SHARED_CHUNK_SIZE = 1 << 20 };

struct ArenaChunk {
  ArenaChunk *previous;
  size_t size;
  _Alignas(ALIGNMENT) char bytes[];
};

void *checked_realloc(void *memory, size_t size) {
  void *result = realloc(memory, size);
  if (!result)
    abort();
  return result;
}

static ArenaChunk *new_chunk(ArenaChunk *previous, size_t size) {
  ArenaChunk *chunk = checked_realloc(NULL, sizeof(ArenaChunk) + size);
  *chunk = (ArenaChunk){previous, size};
  return chunk;
}

static void *alloc_in_new_chunk(Arena *arena, size_t size) {
  size_t usual = arena->chunk ? MIN(2 * arena->chunk->size, LARGEST_SHARED_CHUNK_SIZE) : FIRST_CHUNK_SIZE;
  if (arena->chunk && size > usual / 2) {
    // A chunk of its own, behind the current one, so that the room left there is not wasted.
    arena->chunk->previous = new_chunk(arena->chunk->previous, size);
    return arena->chunk->previous->bytes;
  }
  arena->chunk = new_chunk(arena->chunk, MAX(usual, size));
  arena->next = arena->chunk->bytes + size;
  arena->end = arena->chunk->bytes + arena->chunk->size;
  return arena->chunk->bytes;
}

void *arena_alloc_raw(Arena *arena, size_t size) {
  size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
  if (!arena->chunk || size > (size_t)(arena->end - arena->next))
    return alloc_in_new_chunk(arena, size);
  arena->next += size;
  return arena->next - size;
}

void *arena_alloc(Arena *arena, size_t size) { return memset(arena_alloc_raw(arena, size), 0, size); }

void *arena_copy(Arena *arena, const void *source, size_t size) {
  void *copy = arena_alloc_raw(arena, size);
  return size ? memcpy(copy, source, size) : copy;
}

uint32_t *arena_indices(Arena *arena, size_t count) {
  return memset(NEW_RAW(arena, uint32_t, count), 0xff, count * sizeof(uint32_t));
}

static void free_chunks(ArenaChunk *chunk) {
  while (chunk) {
    ArenaChunk *previous = chunk->previous;
    free(chunk);
    chunk = previous;
  }
}

void arena_reset(Arena *arena) {
  if (!arena->chunk)
    return;
  free_chunks(arena->chunk->previous);
  arena->chunk->previous = NULL;
  arena->next = arena->chunk->bytes;
}

void arena_free(Arena *arena) {
  free_chunks(arena->chunk);
  *arena = (Arena){0};
}

void *vec_grow(Arena *arena, const void *data, uint32_t *capacity, uint32_t needed, size_t element_size) {
  uint32_t grown = MAX(MAX(needed, 2 * *capacity), 4);
  void *result = arena_alloc_raw(arena, grown * element_size);
  if (data)
    memcpy(result, data, *capacity * element_size);
  *capacity = grown;
  return result;
}
