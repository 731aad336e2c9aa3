// Looks at sixteen bytes at once, for the few loops that see every byte of a paste.
#pragma once

#include <stdint.h>
#include <string.h>

#if defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#endif

enum { RUN_LENGTH = 16 };

typedef signed char ByteRun __attribute__((vector_size(RUN_LENGTH)));

// Past `end`, the bytes are zero.
static inline ByteRun byte_run(const char *at, const char *end) {
  ByteRun run = {};
  if (end - at >= RUN_LENGTH)
    memcpy(&run, at, RUN_LENGTH);
  else
    memcpy(&run, at, (size_t)(end - at));
  return run;
}

// A bit for each byte for which a comparison holds.
static inline uint32_t run_mask(ByteRun comparison) {
#if defined(__SSE2__)
  return (uint32_t)_mm_movemask_epi8((__m128i)comparison);
#elif defined(__wasm_simd128__)
  return wasm_i8x16_bitmask((v128_t)comparison);
#else
  uint32_t mask = 0;
  for (int i = 0; i < RUN_LENGTH; i++)
    mask |= (uint32_t)(comparison[i] != 0) << i;
  return mask;
#endif
}
