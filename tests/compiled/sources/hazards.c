// Each function whose name starts with `bad` makes a NaN or an infinity on its marked line, from ordinary
// inputs. One that starts with `good` makes none from inputs within 1000.
typedef struct {
  float x, y, z;
} Point;
typedef struct {
  double stiffness, rest_length;
} Spring;

float gain;

float bad_share(const float *votes, int count, int party) {
  float total = 0;
  for (int i = 0; i < count; i++)
    total += votes[i];
  return votes[party & 3] / total; // BORN
}

float good_share(float own, float others) {
  return __builtin_fabsf(own) / (__builtin_fabsf(own) + __builtin_fabsf(others) + 1);
}

static float length_of(const Point *point) {
  return __builtin_sqrtf(point->x * point->x + point->y * point->y + point->z * point->z);
}

float bad_elevation(const Point *point) {
  return point->z / length_of(point); // BORN
}

float good_elevation(const Point *point) { return point->z / __builtin_fmaxf(length_of(point), 0.001F); }

double bad_period(const Spring *spring, double mass) {
  return 6.283185307179586 * __builtin_sqrt(mass - spring->stiffness); // BORN
}

void bad_decibels(float *out, const float *power, int count) {
  for (int i = 0; i < count; i++)
    out[i] = 10 * __builtin_log10f(power[i] * power[i]); // BORN
}

void good_decibels(float *restrict out, const float *restrict power, int count) {
  for (int i = 0; i < count; i++)
    out[i] = 10 * __builtin_log10f(__builtin_fmaxf(__builtin_fabsf(power[i]), 1e-12F));
}

float bad_jitter(const float *delays, int count) {
  if (count < 2)
    return 0;
  float sum = 0, squares = 0;
  for (int i = 0; i < count; i++) {
    sum += delays[i];
    squares += delays[i] * delays[i];
  }
  float mean = sum / (float)count;
  return __builtin_sqrtf(squares / (float)count - mean * mean); // BORN
}

float bad_growth(float years) {
  return __builtin_expf(gain * years); // BORN
}

float good_decay(float years) { return __builtin_expf(-__builtin_fabsf(gain * years)); }

double bad_odds(double chance) {
  return chance / (1 - chance); // BORN
}

static Point between(Point from, Point to) { return (Point){to.x - from.x, to.y - from.y, to.z - from.z}; }

float bad_slope(Point from, Point to) {
  Point step = between(from, to);
  return step.y / step.x; // BORN
}
