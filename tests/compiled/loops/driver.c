// Runs the loops on fixed data. The instrumented IR calls `note` for each block and each value of interest.
#include <stdint.h>
#include <stdio.h>

enum { MIDDLE = 2048, SIZE = 2 * MIDDLE, TEXT_LENGTH = 23, BOUND_PLACE = 200 };

typedef void Loop(int n, int k, int *a, int *b, float *x, float *y, unsigned char *s);
extern Loop *const loops[];
extern const int loop_count;

void note(int32_t what, uint64_t bits) { printf("%d %llu\n", what, (unsigned long long)bits); }

int main(void) {
  static const int inputs[][2] = {{0, 0}, {-3, 2},  {1, -4}, {2, 1}, {7, 3},
                                  {8, 8}, {16, -1}, {37, 5}, {77, 2}};
  static int a[SIZE], b[SIZE];
  static float x[SIZE], y[SIZE];
  static unsigned char s[SIZE];
  for (int loop = 0; loop < loop_count; loop++)
    for (size_t input = 0; input < sizeof inputs / sizeof *inputs; input++) {
      int n = inputs[input][0];
      for (int i = 0; i < SIZE; i++) {
        a[i] = (i * 7 + n) % 41 - 1;
        b[i] = i * 5 % 23 - 6;
        x[i] = y[i] = (float)(i % 9) / 4 - 1;
        s[i] = (unsigned char)(1 + (i * 13 + n) % 90);
      }
      s[MIDDLE + TEXT_LENGTH] = 0;
      b[MIDDLE + BOUND_PLACE] = n + 3;
      loops[loop](n, inputs[input][1], a + MIDDLE, b + MIDDLE, x + MIDDLE, y + MIDDLE, s + MIDDLE);
    }
  return 0;
}
