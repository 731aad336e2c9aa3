// Memory that is freed all at once, and growable arrays that live in it.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

// The index that names nothing.
#define NONE UINT32_MAX

#define COUNT_OF(array) (sizeof(array) / sizeof(*(array)))
// Each operand is evaluated once.
#define EXTREME(a, order, b)                                                                                 \
  __extension__({                                                                                            \
    typeof(1 ? (a) : (b)) left_ = (a), right_ = (b);                                                         \
    left_ order right_ ? left_ : right_;                                                                     \
  })
#define MIN(a, b) EXTREME(a, <, b)
#define MAX(a, b) EXTREME(a, >, b)

typedef struct ArenaChunk ArenaChunk;

// A zeroed Arena is ready for use.
typedef struct {
  ArenaChunk *chunk;
  char *next, *end;
} Arena;

// The one place where running out of memory aborts.
void *checked_realloc(void *memory, size_t size);

enum { ARENA_ALIGNMENT = 8 };

void *arena_alloc_in_new_chunk(Arena *arena, size_t size);

static inline void *arena_alloc_raw(Arena *arena, size_t size) {
  size = (size + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
  if (size >= (size_t)((uintptr_t)arena->end - (uintptr_t)arena->next))
    return arena_alloc_in_new_chunk(arena, size);
  arena->next += size;
  return arena->next - size;
}

static inline void *arena_alloc(Arena *arena, size_t size) {
  return memset(arena_alloc_raw(arena, size), 0, size);
}

void *arena_copy(Arena *arena, const void *source, size_t size);
uint32_t *arena_indices(Arena *arena, size_t count); // filled with NONE
// Makes room for this much in one chunk.
void arena_reserve(Arena *arena, size_t size);
// For an arena that has not been touched for long, and is about to be read in no particular order.
void arena_prefetch(const Arena *arena);
// Frees every allocation, but keeps room for about as many again.
void arena_reset(Arena *arena);
void arena_free(Arena *arena);

#define NEW(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (size_t)(count)))
#define NEW_RAW(arena, Type, count) ((Type *)arena_alloc_raw(arena, sizeof(Type) * (size_t)(count)))

#define VEC(Type)                                                                                            \
  struct {                                                                                                   \
    Type *data;                                                                                              \
    uint32_t count, capacity;                                                                                \
  }

typedef VEC(uint32_t) IndexVec;

void *vec_grow(Arena *arena, const void *data, uint32_t *capacity, uint32_t needed, size_t element_size);

#define VEC_RESERVE(arena, vec, needed)                                                                      \
  ((needed) > (vec)->capacity ? (void)((vec)->data = (typeof((vec)->data))vec_grow(                          \
                                           arena, (const void *)(vec)->data, &(vec)->capacity, needed,       \
                                           sizeof(typeof(*(vec)->data))))                                    \
                              : (void)0)

// The pushed expression must not itself change the array.
#define PUSH(arena, vec, ...)                                                                                \
  (VEC_RESERVE(arena, vec, (vec)->count + 1), (vec)->data[(vec)->count] = (__VA_ARGS__), (void)(vec)->count++)
#define POP(vec) ((vec)->data[--(vec)->count])
#define LAST(vec) ((vec)->data[(vec)->count - 1])

// Runs the body with `element` pointing at each element in turn; the body must not grow the array.
// NOLINTBEGIN(bugprone-macro-parentheses): `element` is a name to declare
#define EACH(element, vec)                                                                                   \
  for (typeof(*(vec)->data) *element = (vec)->data; element && element < (vec)->data + (vec)->count;         \
       element++)
// NOLINTEND(bugprone-macro-parentheses)
