// Each function but the last has an operation that changes nothing, and that clang -O2 leaves.
void report(void);

void dead_branch(unsigned char level) {
  if (level / 255.0F > 1.5F)
    report();
}

float shade(unsigned char level) { return __builtin_fminf(level / 255.0F, 1.0F); }

float twice(unsigned short level) { return __builtin_fabsf(70000.0F - level); }

float gap(float a, float b) { return a > b ? (report(), __builtin_fabsf(a - b)) : 0; }

int in_loop(int count) {
  float weight = 1;
  for (int i = 0; i < count; i++)
    weight *= 0.5F;
  return weight > 2;
}

float needed(signed char level) { return __builtin_fabsf(level / 128.0F); }
