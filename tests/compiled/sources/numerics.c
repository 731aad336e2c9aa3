// Small kernels of the kinds that people paste. They use no header, so that any target compiles them.
typedef __SIZE_TYPE__ Size;
typedef float Lanes __attribute__((vector_size(16)));

double size_of_sum(const double *terms) {
  double sum = 0;
  for (int i = 0; i < 1000; i++)
    sum += terms[i];
  return __builtin_fabs(sum);
}

float euclidean_length(const float *x, Size count) {
  float squares = 0;
  for (Size i = 0; i < count; i++)
    squares += x[i] * x[i];
  return __builtin_sqrtf(squares);
}

void to_probabilities(float *restrict out, const float *restrict scores, int count) {
  float top = -__builtin_inff(), total = 0;
  for (int i = 0; i < count; i++)
    top = __builtin_fmaxf(top, scores[i]);
  for (int i = 0; i < count; i++)
    total += out[i] = __builtin_expf(scores[i] - top);
  for (int i = 0; i < count; i++)
    out[i] /= total;
}

int index_of_peak(const short *samples, int count) {
  int best = 0;
  for (int i = 1; i < count; i++)
    if (samples[i] > samples[best])
      best = i;
  return best;
}

float polynomial(const float *coefficients, unsigned degree, float x) {
  float value = coefficients[degree];
  while (degree--)
    value = value * x + coefficients[degree];
  return __builtin_copysignf(value, x);
}

double compensated_sum(const double *first, const double *end) {
  double sum = 0, lost = 0;
  for (; first != end; first++) {
    double term = *first - lost, next = sum + term;
    lost = (next - sum) - term;
    sum = next;
  }
  return sum;
}

void multiply_matrices(float out[4][4], const float a[4][4], const float b[4][4]) {
  for (int row = 0; row < 4; row++)
    for (int column = 0; column < 4; column++) {
      out[row][column] = 0;
      for (int k = 0; k < 4; k++)
        out[row][column] += a[row][k] * b[k][column];
    }
}

static const float weights[] = {0.0625F, 0.25F, 0.375F, 0.25F, 0.0625F};

static float brightness(unsigned char level) { return (float)level / 255; }

float blurred(const unsigned char *pixels) {
  float total = 0;
  for (int i = 0; i < 5; i++)
    total += weights[i] * brightness(pixels[i]);
  return total > 1 ? 1 : total;
}

double newton_root(double square) {
  double guess = 1, previous;
  do {
    previous = guess;
    guess = (guess + square / guess) / 2;
  } while (__builtin_fabs(guess - previous) > 1e-9);
  return guess;
}

Lanes mixed(Lanes from, Lanes to, float share) {
  Lanes step = to - from;
  return from + __builtin_shufflevector(step, step, 3, 2, 1, 0) * share;
}

typedef struct {
  float position[3], mass;
  int is_fixed;
} Particle;

Particle centre_of(const Particle *particles, int count) {
  Particle centre = {{0, 0, 0}, 0, 1};
  for (int i = 0; i < count; i++) {
    if (particles[i].is_fixed)
      continue;
    if (particles[i].mass < 0)
      break;
    centre.mass += particles[i].mass;
    for (int axis = 0; axis < 3; axis++)
      centre.position[axis] += particles[i].mass * particles[i].position[axis];
  }
  return centre;
}

float easing(int curve, float t) {
  switch (curve) {
  case 0: return t;
  case 1:
  case 5: return t * t;
  case 2: return 1 - __builtin_cosf(t);
  case 7: return __builtin_powf(2, 10 * (t - 1));
  default: return t < 0.5F ? 0 : 1;
  }
}

float three_steps_down(void) {
  float left = 5;
  for (int i = 0; i < 3; i++)
    left -= (float)i;
  return __builtin_floorf(left);
}

unsigned exponent_bits(float x) {
  union {
    float number;
    unsigned bits;
  } view = {__builtin_fabsf(x)};
  return view.bits >> 23;
}
