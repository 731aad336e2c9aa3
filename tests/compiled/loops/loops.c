// Loops as people write them. All take the same arguments, so that one driver can run them: n and k are small
// and may be negative, and the arrays have room on both sides.
#include <stddef.h>

#define SPARE __attribute__((unused))
#define LOOP(type, name)                                                                                     \
  type name(SPARE int n, SPARE int k, SPARE int *restrict a, SPARE int *restrict b, SPARE float *restrict x, \
            SPARE float *restrict y, SPARE unsigned char *restrict s)
#define SIZE(number) ((size_t)((number) & 127))

float fmaxf(float, float), fminf(float, float), fabsf(float), fmaf(float, float, float);

// Counting.
LOOP(void, up) {
  for (int i = 0; i < n; i++)
    a[i] = b[i] + k;
}
LOOP(void, up_inclusive) {
  for (int i = 1; i <= n; i++)
    a[i] = i;
}
LOOP(void, between) {
  for (int i = k; i < n; i++)
    a[i] += b[i];
}
LOOP(void, down) {
  for (int i = n - 1; i >= 0; i--)
    a[i] = b[i] * 3;
}
LOOP(void, down_to) {
  for (int i = n; i > k; i -= 2)
    a[i] = i;
}
LOOP(void, by_three) {
  for (int i = 0; i < n; i += 3)
    a[i] = b[i];
}
LOOP(void, by_seven_inclusive) {
  for (long i = k; i <= n; i += 7)
    x[i] *= 2;
}
LOOP(void, all_but_last) {
  for (int i = 0; i < n - 1; i++)
    a[i] = b[i + 1] - b[i];
}
LOOP(void, look_ahead) {
  for (int i = 0; i + 3 < n; i += 4)
    a[i] = b[i + 3];
}
LOOP(void, half) {
  for (int i = 0; i < n / 2; i++)
    a[i] = b[n - 1 - i];
}
LOOP(void, product_bound) {
  for (int i = 0; i < n * (k & 3); i++)
    x[i] += 1;
}
LOOP(void, doubled_counter) {
  for (int i = 0; 2 * i < n; i++)
    a[2 * i] = i;
}
LOOP(void, sized) {
  for (size_t i = 0; i < SIZE(n); i++)
    y[i] = 2 * x[i] + y[i];
}
LOOP(void, int_against_size) {
  for (int i = 0; (size_t)i < SIZE(n); i++)
    a[i] ^= k;
}
LOOP(void, int_against_long) {
  long end = (long)n + k;
  for (int i = 0; i < end; i++)
    a[i] = ~b[i];
}
LOOP(void, unsigned_inclusive) {
  if (n >= 0)
    for (unsigned i = 0; i <= (unsigned)n; i++)
      a[i] = (int)i;
}
LOOP(void, unsigned_by_four) {
  unsigned end = s[0] + (unsigned)b[200];
  for (unsigned i = 0; i < end; i += 4)
    a[i] = 1;
}
LOOP(void, unsigned_by_three) {
  unsigned end = (unsigned)b[200];
  for (unsigned i = 0; i < end; i += 3)
    a[i] = 1;
}
LOOP(void, unsigned_down) {
  for (unsigned i = SIZE(n); i > 0; i--)
    a[i] = b[i - 1];
}
LOOP(void, until_equal) {
  if (n >= k)
    for (int i = k; i != n; i++)
      a[i] = i * i;
}
LOOP(void, until_equal_by_two) {
  unsigned end = 2 * SIZE(n);
  for (unsigned i = 0; i != end; i += 2)
    a[i] = 5;
}
LOOP(void, until_equal_by_three) {
  int end = 3 * (n & 31);
  for (int i = 0; i != end; i += 3)
    a[i] = 5;
}
LOOP(void, post_decrement) {
  size_t left = SIZE(n);
  while (left--)
    *a++ = *b++ + 1;
}
LOOP(void, goes_to_zero) {
  while (n-- > 0)
    x[n] = y[n] * y[n];
}
LOOP(void, full_circle) {
  unsigned char left = n;
  do
    *a++ += left;
  while (--left);
}
LOOP(void, at_least_once) {
  int i = 0;
  do
    a[i] += i;
  while (++i < n);
}
LOOP(void, byte_counter) {
  for (unsigned char i = 0; i < s[1]; i++)
    a[i] = i;
}
LOOP(void, short_counter) {
  for (short i = 0; i < (short)n; i++)
    a[i] = i;
}
LOOP(void, byte_wraps) {
  for (unsigned char i = n; i != (unsigned char)k; i++)
    a[i] += 2;
}
LOOP(void, fixed_thousand) {
  for (int i = 0; i < 1003; i++)
    a[i] = b[i] + n;
}
LOOP(void, fixed_down) {
  for (int i = 700; i > 5; i -= 5)
    a[i] += a[i + 1];
}
LOOP(void, doubling) {
  for (int i = 1; i < 1000; i *= 2)
    a[i] = n;
}
LOOP(void, halving) {
  for (unsigned bit = 1U << 20; bit; bit >>= 1)
    *a++ = (n & bit) != 0;
}
LOOP(void, fp_steps) {
  float t = 0;
  while (t < 5) {
    *x++ = t;
    t += 0.125f;
  }
}
LOOP(void, any_stride) {
  if (k > 0)
    for (int i = 0; i < n; i += k)
      a[i] = 0;
}
LOOP(void, two_limits) {
  for (int i = 0; i < n && i < k; i++)
    a[i] = b[i] - 1;
}
LOOP(void, two_breaks) {
  for (int i = 0; i < n; i++) {
    a[i] = 7;
    if (i == k)
      break;
    b[i] = 8;
  }
}
LOOP(void, from_both_ends) {
  for (int i = 0, j = n - 1; i < j; i++, j--) {
    int t = a[i];
    a[i] = a[j];
    a[j] = t;
  }
}
LOOP(void, skipping) {
  int i = 0;
  while (i < n) {
    if (b[i] < 0) {
      i++;
      continue;
    }
    a[i] = b[i];
    i++;
  }
}
LOOP(void, pointer_below) {
  for (int *p = a; p < a + n; p++)
    *p += k;
}
LOOP(void, pointer_until) {
  float *end = x + SIZE(n);
  while (x != end)
    *x++ *= 3;
}
LOOP(void, pointer_down) {
  for (int *p = a + SIZE(n); p != a;)
    *--p = k;
}
LOOP(void, pointer_by_three) {
  for (unsigned char *p = s; p < s + n; p += 3)
    *p = p[1];
}
LOOP(void, pointer_inclusive) {
  for (float *p = x + k; p <= x + n; p++)
    *p = -*p;
}
LOOP(void, rows) {
  for (int i = 0; i < k; i++)
    for (int j = 0; j < n; j++)
      a[i * n + j] += j;
}
LOOP(void, triangle) {
  for (int i = 0; i < n; i++)
    for (int j = i + 1; j < n; j++)
      x[j] -= y[i];
}
LOOP(void, tiles) {
  for (int i = 0; i < n; i += 8)
    for (int j = i; j < i + 8; j++)
      a[j] += b[i];
}
LOOP(int, search) {
  for (int i = 0; i < n; i++)
    if (a[i] == k)
      return i;
  return -1;
}
LOOP(size_t, length) {
  size_t i = 0;
  while (s[i])
    i++;
  return i;
}

// Gathering.
LOOP(int, sum) {
  int t = 0;
  for (int i = 0; i < n; i++)
    t += a[i];
  return t;
}
LOOP(unsigned, product) {
  unsigned t = 1;
  for (int i = 0; i < n; i++)
    t *= (unsigned)a[i];
  return t;
}
LOOP(int, parity) {
  int t = 0;
  for (int i = 0; i < n; i++)
    t ^= a[i];
  return t;
}
LOOP(int, difference) {
  int t = k;
  for (int i = 0; i < n; i++)
    t -= a[i];
  return t;
}
LOOP(int, matches) {
  int t = 0;
  for (int i = 0; i < n; i++)
    if (a[i] > k)
      t++;
  return t;
}
LOOP(unsigned char, checksum) {
  unsigned char t = 0;
  for (int i = 0; i < n; i++)
    t += s[i];
  return t;
}
LOOP(int, largest) {
  int m = k;
  for (int i = 0; i < n; i++)
    if (a[i] > m)
      m = a[i];
  return m;
}
LOOP(unsigned char, largest_byte) {
  unsigned char m = 0;
  for (int i = 0; i < n; i++)
    if (s[i] > m)
      m = s[i];
  return m;
}
LOOP(unsigned char, least_byte) {
  unsigned char m = 255;
  for (int i = 0; i < n; i++)
    m = s[i] < m ? s[i] : m;
  return m;
}
LOOP(int, all_positive) {
  int ok = 1;
  for (int i = 0; i < n; i++)
    ok = ok && a[i] > 0;
  return ok;
}
LOOP(_Bool, any_zero) {
  _Bool found = 0;
  for (int i = 0; i < n; i++)
    found = found || !a[i];
  return found;
}
LOOP(int, any_match) {
  int r = 3;
  for (int i = 0; i < n; i++)
    if (a[i] == k)
      r = 7;
  return r;
}
LOOP(int, last_match) {
  int at = -1;
  for (int i = 0; i < n; i++)
    if (a[i] == k)
      at = i;
  return at;
}
LOOP(int, first_match) {
  int at = -1;
  for (int i = n - 1; i >= 0; i--)
    if (a[i] == k)
      at = i;
  return at;
}
LOOP(float, max_of_both) {
  float m = 0;
  for (int i = 0; i < n; i++)
    m = fmaxf(fmaxf(m, x[i]), y[i]);
  return m;
}
LOOP(float, fp_sum) {
  float t = 0;
  for (int i = 0; i < n; i++)
    t += x[i];
  return t;
}
LOOP(float, dot) {
  float t = 0;
  for (int i = 0; i < n; i++)
    t += x[i] * y[i];
  return t;
}
LOOP(float, fused_dot) {
  float t = 0;
  for (int i = 0; i < n; i++)
    t = fmaf(x[i], y[i], t);
  return t;
}
LOOP(double, wide_sum) {
  double t = 0;
  for (int i = 0; i < n; i++)
    t += fabsf(x[i]);
  return t;
}
LOOP(float, fp_product) {
  float t = 1;
  for (int i = 0; i < n; i++)
    t *= x[i];
  return t;
}
LOOP(float, positive_sum) {
  float t = 0;
  for (int i = 0; i < n; i++)
    if (x[i] > 0)
      t += x[i];
  return t;
}
LOOP(float, chosen_product) {
  float t = 1;
  for (int i = 0; i < n; i++)
    t = x[i] > 1 ? t * x[i] : t;
  return t;
}
LOOP(float, moments) {
  float t = 0, q = 0;
  for (int i = 0; i < n; i++) {
    t += x[i];
    q += x[i] * x[i];
  }
  return q - t * t;
}
LOOP(float, fp_largest) {
  float m = x[0];
  for (int i = 1; i < n; i++)
    m = x[i] > m ? x[i] : m;
  return m;
}
LOOP(float, fp_range) {
  float low = 9, high = -9;
  for (int i = 0; i < n; i++) {
    if (x[i] < low)
      low = x[i];
    if (x[i] > high)
      high = x[i];
  }
  return high - low;
}
LOOP(float, norm_max) {
  float m = 0;
  for (int i = 0; i < n; i++)
    m = fmaxf(m, fabsf(x[i]));
  return m;
}
LOOP(float, least_and_copy) {
  float m = 9;
  for (int i = 0; i < n; i++) {
    m = fminf(m, x[i]);
    y[i] = -x[i];
  }
  return m;
}
LOOP(float, max_and_sum) {
  float m = 0, t = 0;
  for (int i = 0; i < n; i++) {
    m = fmaxf(m, x[i]);
    t += x[i];
  }
  return t / m;
}
LOOP(void, ramp) {
  float t = 0;
  for (int i = 0; i < n; i++) {
    x[i] = t;
    t += 0.25f;
  }
}
LOOP(float, integral) {
  float t = 0, area = 0, dt = y[0];
  for (int i = 0; i < n; i++) {
    area += t * x[i];
    t += dt;
  }
  return area;
}
LOOP(float, row_sums) {
  float t = 0;
  for (int i = 0; i < k; i++)
    for (int j = 0; j < n; j++)
      t += x[i * n + j];
  return t;
}
LOOP(int, sum_until_negative) {
  int t = 0;
  for (int i = 0; i < n; i++) {
    if (a[i] < 0)
      break;
    t += a[i];
  }
  return t;
}
LOOP(float, sum_of_text) {
  float t = 0;
  while (*s)
    t += *s++;
  return t;
}

// Carrying.
LOOP(void, prefix_sums) {
  int t = 0;
  for (int i = 0; i < n; i++)
    a[i] = t += b[i];
}
LOOP(void, running_max) {
  int m = 0;
  for (int i = 0; i < n; i++) {
    a[i] = m;
    m = b[i] > m ? b[i] : m;
  }
}
LOOP(void, deltas) {
  float before = 0;
  for (int i = 0; i < n; i++) {
    float now = x[i];
    y[i] = now - before;
    before = now;
  }
}
LOOP(void, delayed) {
  int before = k;
  for (int i = 0; i < n; i++) {
    a[i] = before;
    before = b[i];
  }
}
LOOP(unsigned, hash) {
  unsigned h = 7;
  for (int i = 0; i < n; i++)
    h = h * 31 + s[i];
  return h;
}
LOOP(float, smooth) {
  float m = 0;
  for (int i = 0; i < n; i++)
    m += (x[i] - m) * 0.125f;
  return m;
}
LOOP(float, horner) {
  float t = 0, at = y[0];
  for (int i = n; i > 0; i--)
    t = t * at + x[i];
  return t;
}
LOOP(unsigned, fibonacci) {
  unsigned p = 0, q = 1;
  for (int i = 0; i < n; i++) {
    unsigned r = p + q;
    p = q;
    q = r;
  }
  return p;
}
LOOP(float, kahan) {
  float t = 0, c = 0;
  for (int i = 0; i < n; i++) {
    float term = x[i] - c, next = t + term;
    c = (next - t) - term;
    t = next;
  }
  return t;
}
LOOP(float, kahan_dot) {
  float t = 0, c = 0;
  for (int i = 0; i < n; i++) {
    float term = x[i] * y[i] - c, next = t + term;
    c = (next - t) - term;
    t = next;
  }
  return t;
}
LOOP(int, argmax) {
  int m = a[0], at = 0;
  for (int i = 1; i < n; i++)
    if (a[i] > m) {
      m = a[i];
      at = i;
    }
  return at;
}
LOOP(long, last_argmin) {
  int m = 999;
  long at = 0;
  for (long i = 0; i < n; i++)
    if (a[i] <= m) {
      m = a[i];
      at = i;
    }
  return at;
}
LOOP(int, fp_argmin) {
  float m = 99;
  int at = -1;
  for (int i = 0; i < n; i++)
    if (x[i] < m) {
      m = x[i];
      at = i;
    }
  return at;
}
LOOP(int, machine) {
  int state = 0;
  for (int i = 0; i < n; i++)
    switch (state) {
    case 0: state = s[i] > 40 ? 1 : 0; break;
    case 1: state = s[i] & 1 ? 2 : 0; break;
    default: state = s[i] & 3;
    }
  return state;
}
LOOP(int, compact) {
  int kept = 0;
  for (int i = 0; i < n; i++)
    if (b[i] > k)
      a[kept++] = b[i];
  return kept;
}
LOOP(void, strided_pointer) {
  for (int i = 0; i < n; i++, x += k)
    *x += 1;
}
