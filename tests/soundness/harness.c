// Runs generated programs and prints what their values were. Each line of input is a job:
//   PROGRAM FLUSHES KEEPS_ALL RUNS COUNT, then COUNT pools, one for each argument: SIZE and that many bit
//   patterns.
// A size of 0 stands for every pattern in turn.
// Each job prints [[value, classes, least, greatest], ...], with the bounds as the bits of doubles.
#include <inttypes.h>
#include <math.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xmmintrin.h>

enum { MAX_VALUES = 4096, MAX_SIGHTINGS = 1 << 20, MAX_ARGUMENTS = 4, MAX_POOL = 4096, FLUSH_BOTH = 0x8040 };

extern void (*const programs[])(const uint64_t *inputs);

static struct {
  uint32_t value, width;
  uint64_t bits;
} sightings[MAX_SIGHTINGS];
static uint32_t sighting_count;
static struct {
  unsigned classes;
  double least, greatest;
} seen[MAX_VALUES];
static jmp_buf abandoned;
// The twins take more for poison and for undefined than LangRef does. A replay must look past that.
static bool keeps_all;

void abandon_if(bool is_undefined) {
  if (is_undefined && !keeps_all)
    longjmp(abandoned, 1);
}

void observe(uint32_t value, uint32_t width, uint64_t bits, bool is_poison) {
  if ((!is_poison || keeps_all) && sighting_count < MAX_SIGHTINGS)
    sightings[sighting_count++] = (__typeof__(*sightings)){value, width, bits};
}

void flip_sign(unsigned char *number, uint32_t width) { number[width / 8 - 1] ^= 0x80; }

static void record(uint32_t value, uint32_t width, uint64_t bits) {
  if (!width) { // the twin has worked the classes out itself
    seen[value].classes |= (unsigned)bits;
    return;
  }
  int fraction_bits = width == 16 ? 10 : width == 32 ? 23 : 52;
  int top = (1 << ((int)width - 1 - fraction_bits)) - 1, exponent = (int)(bits >> fraction_bits) & top;
  uint64_t unit = UINT64_C(1) << fraction_bits, fraction = bits & (unit - 1);
  if (exponent == top && fraction) {
    seen[value].classes |= fraction >= unit / 2 ? 2 : 1;
    return;
  }
  bool is_negative = bits >> (width - 1);
  int size = exponent == top ? 3 : exponent ? 2 : fraction ? 1 : 0;
  double number = size == 3 ? INFINITY
                            : ldexp((double)(exponent ? unit + fraction : fraction),
                                    (exponent ? exponent : 1) - top / 2 - fraction_bits);
  number = is_negative ? -number : number;
  bool is_first = seen[value].classes < 4;
  seen[value].least = is_first ? number : fmin(number, seen[value].least);
  seen[value].greatest = is_first ? number : fmax(number, seen[value].greatest);
  seen[value].classes |= 1U << (is_negative ? 5 - size : 6 + size);
}

// What a run saw counts only if it ends without undefined behaviour.
static void run(int64_t program, bool flushes, const uint64_t *inputs) {
  unsigned mode = _mm_getcsr();
  sighting_count = 0;
  _mm_setcsr(mode | (flushes ? FLUSH_BOTH : 0));
  if (setjmp(abandoned))
    sighting_count = 0;
  else
    programs[program](inputs);
  _mm_setcsr(mode);
  for (uint32_t i = 0; i < sighting_count; i++)
    record(sightings[i].value, sightings[i].width, sightings[i].bits);
}

static int64_t next_number(void) {
  char word[32];
  if (scanf("%31s", word) != 1)
    exit(0);
  return (int64_t)strtoull(word, NULL, 0);
}

static void print_seen(void) {
  const char *separator = "";
  putchar('[');
  for (int i = 0; i < MAX_VALUES; i++) {
    if (!seen[i].classes)
      continue;
    uint64_t least, greatest;
    memcpy(&least, &seen[i].least, sizeof least);
    memcpy(&greatest, &seen[i].greatest, sizeof greatest);
    printf("%s[%d,%u,\"%" PRIu64 "\",\"%" PRIu64 "\"]", separator, i, seen[i].classes, least, greatest);
    separator = ",";
    seen[i].classes = 0;
  }
  puts("]");
}

int main(void) {
  static uint64_t pools[MAX_ARGUMENTS][MAX_POOL];
  for (;;) {
    int64_t program = next_number(), flushes = next_number();
    keeps_all = next_number();
    int64_t runs = next_number(), count = next_number();
    int64_t sizes[MAX_ARGUMENTS] = {0};
    for (int i = 0; i < count && i < MAX_ARGUMENTS; i++) {
      sizes[i] = next_number();
      for (int j = 0; j < sizes[i]; j++)
        pools[i][j] = (uint64_t)next_number();
    }
    unsigned short state[3] = {1, 2, 3};
    for (int64_t round = 0; round < runs; round++) {
      uint64_t inputs[MAX_ARGUMENTS];
      for (int i = 0; i < MAX_ARGUMENTS; i++)
        inputs[i] = !sizes[i] ? (uint64_t)round
                              : pools[i][(round < sizes[i] && !i ? round : nrand48(state)) % sizes[i]];
      run(program, flushes, inputs);
    }
    print_seen();
  }
}
