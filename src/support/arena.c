#include "support/arena.h"

#include <stdlib.h>
#include <string.h>

#ifdef IRLENS_TESTS
#include <valgrind/memcheck.h>
#else
#define VALGRIND_MAKE_MEM_UNDEFINED(start, size) (void)0
#endif

enum { FIRST_CHUNK_SIZE = 512, LARGEST_SHARED_CHUNK_SIZE = 1 << 20 };

struct ArenaChunk {
  ArenaChunk *previous;
  size_t size;
  _Alignas(ARENA_ALIGNMENT) char bytes[];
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

void *arena_alloc_in_new_chunk(Arena *arena, size_t size) {
  size_t usual = arena->chunk ? MIN(2 * arena->chunk->size, LARGEST_SHARED_CHUNK_SIZE) : FIRST_CHUNK_SIZE;
  if (arena->chunk && size > usual / 4) {
    // A chunk of its own, behind the current one, so that the room left there is not wasted.
    arena->chunk->previous = new_chunk(arena->chunk->previous, size);
    return arena->chunk->previous->bytes;
  }
  arena->chunk = new_chunk(arena->chunk, MAX(usual, size));
  arena->next = arena->chunk->bytes + size;
  arena->end = arena->chunk->bytes + arena->chunk->size;
  return arena->chunk->bytes;
}

void arena_reserve(Arena *arena, size_t size) {
  if (size < (size_t)((uintptr_t)arena->end - (uintptr_t)arena->next))
    return;
  arena->chunk = new_chunk(arena->chunk, size);
  arena->next = arena->chunk->bytes;
  arena->end = arena->next + size;
}

void arena_prefetch(const Arena *arena) {
  enum { CACHE_LINE = 64, MOST_OF_A_CHUNK = 1 << 16 };
  for (const ArenaChunk *chunk = arena->chunk; chunk; chunk = chunk->previous)
    for (size_t at = 0; at < MIN(chunk->size, MOST_OF_A_CHUNK); at += CACHE_LINE)
      __builtin_prefetch(chunk->bytes + at);
}

void *arena_copy(Arena *arena, const void *source, size_t size) {
  void *copy = arena_alloc_raw(arena, size);
  return size ? memcpy(copy, source, size) : copy;
}

uint32_t *arena_indices(Arena *arena, size_t count) {
  return memset(NEW_RAW(arena, uint32_t, count), 0xff, count * sizeof(uint32_t));
}

void arena_reset(Arena *arena) {
  if (!arena->chunk)
    return;
  arena->next = arena->chunk->bytes;
  VALGRIND_MAKE_MEM_UNDEFINED(arena->next, arena->chunk->size);
  if (!arena->chunk->previous)
    return;
  size_t size = 0;
  for (const ArenaChunk *chunk = arena->chunk; chunk; chunk = chunk->previous)
    size += chunk->size;
  arena_free(arena);
  arena_reserve(arena, MIN(size, LARGEST_SHARED_CHUNK_SIZE));
}

void arena_free(Arena *arena) {
  for (ArenaChunk *chunk = arena->chunk, *previous; chunk; chunk = previous) {
    previous = chunk->previous;
    free(chunk);
  }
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
