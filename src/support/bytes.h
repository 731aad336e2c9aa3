// Looks at sixteen bytes at once, for the few loops that see every byte of a paste.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { RUN_LENGTH = 16 };

typedef char ByteRun __attribute__((ext_vector_type(RUN_LENGTH)));

// Past `end`, the bytes are zero.
static inline ByteRun byte_run(const char *at, const char *end) {
  ByteRun run = 0;
  if (end - at >= RUN_LENGTH)
    memcpy(&run, at, RUN_LENGTH);
  else
    memcpy(&run, at, (size_t)(end - at));
  return run;
}

// A bit for each byte for which a comparison holds.
static inline uint32_t run_mask(ByteRun comparison) {
  typedef bool Bits __attribute__((ext_vector_type(RUN_LENGTH)));
  return __builtin_bit_cast(uint16_t, __builtin_convertvector(comparison, Bits));
}
