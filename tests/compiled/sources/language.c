// The corners of C that give unusual IR. Only targets with an operating system have them all.
#include <stdarg.h>

float outside(float);
void fill(float *, int);

_Thread_local double running_total;
static _Thread_local float last_seen = 1;
_Atomic float shared_level;
const char *const curve_names[] = {"linear", "square; \"steep\"", "define @f() {"};

double accumulate(float term) {
  running_total += term * last_seen;
  last_seen = term;
  return running_total;
}

float interpret(const unsigned char *code, float value) {
  static void *const steps[] = {&&halve, &&negate, &&stop};
  goto *steps[*code++];
halve:
  value /= 2;
  goto *steps[*code++];
negate:
  value = -value;
  goto *steps[*code++];
stop:
  return value;
}

float into_the_middle(float x, int count) {
  if (count & 1)
    goto second;
  while (count > 0) {
    x *= 2;
  second:
    x += 1;
    count -= 2;
  }
  return x;
}

double mean_of(int count, ...) {
  va_list terms;
  va_start(terms, count);
  double sum = 0;
  for (int i = 0; i < count; i++)
    sum += va_arg(terms, double);
  va_end(terms);
  return sum / count;
}

float last_of(int count) {
  float values[count];
  fill(values, count);
  return values[count - 1];
}

float raise_level(float step) { return shared_level += step; }

double _Complex rotated(double _Complex point, double _Complex turn) { return point * turn / (turn + 1); }

long double extended(long double x, int count) {
  while (count--)
    x = x * x + 0.25L;
  return x;
}

float strictly(float x, float y) {
#pragma STDC FENV_ACCESS ON
  return x / y + outside(x);
}

float unless_told(float x) {
  __asm__ goto("" : : "m"(x) : : told);
  return x * x;
told:
  return 0;
}

static float chosen_by_pointer(float x) { return x + 1; }
float (*const handlers[])(float) = {chosen_by_pointer, outside};
__attribute__((weak)) float replaceable(float x) { return x * x; }
__attribute__((constructor)) static void start(void) { shared_level = 1; }

#ifndef __powerpc__
float forwarded(float x) { __attribute__((musttail)) return replaceable(x); }
#endif

#ifdef __ELF__
float other_name(float) __attribute__((alias("chosen_by_pointer")));
#endif

#ifdef _WIN64
float guarded(float x) {
  float result = 0;
  __try {
    result = outside(x);
  } __finally {
    result *= x;
  }
  return result;
}
#endif
