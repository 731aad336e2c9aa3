// A proof refutes the opposite by Fourier and Motzkin's elimination, rounding each row as whole numbers
// allow. Leaving a row out only ever makes a refutation fail.
#include "ir/sweeps/linear.h"

// The limits keep every product within a Wide.
enum { FACTOR_BITS = 36, CONSTANT_BITS = 88, MAX_ROWS = 96 };

static bool fits(Wide number, int bits) { return number < (Wide)1 << bits && number > -((Wide)1 << bits); }

static Linear combined(Wide left, const Linear *a, Wide right, const Linear *b) {
  if (a->is_lost || b->is_lost || !fits(right, FACTOR_BITS))
    return (Linear){.is_lost = true};
  Linear sum;
  sum.constant = left * a->constant + right * b->constant;
  sum.count = 0;
  sum.is_lost = !fits(sum.constant, CONSTANT_BITS);
  for (uint32_t i = 0, j = 0; (i < a->count || j < b->count) && !sum.is_lost;) {
    uint32_t unknown =
        MIN(i < a->count ? a->summands[i].unknown : NONE, j < b->count ? b->summands[j].unknown : NONE);
    Wide factor = 0;
    if (i < a->count && a->summands[i].unknown == unknown)
      factor += left * a->summands[i++].factor;
    if (j < b->count && b->summands[j].unknown == unknown)
      factor += right * b->summands[j++].factor;
    sum.is_lost = factor && (sum.count == MAX_SUMMANDS || !fits(factor, FACTOR_BITS));
    if (factor && !sum.is_lost)
      sum.summands[sum.count++] = (Summand){(int64_t)factor, unknown};
  }
  return sum;
}

Linear linear_add(const Linear *a, Wide factor, const Linear *b) { return combined(1, a, factor, b); }

int64_t linear_factor(const Linear *form, uint32_t unknown) {
  for (uint32_t i = 0; i < form->count; i++)
    if (form->summands[i].unknown == unknown)
      return form->summands[i].factor;
  return 0;
}

bool linear_is_multiple(const Linear *form, int64_t divisor) {
  for (uint32_t i = 0; i < form->count; i++)
    if (form->summands[i].factor % divisor)
      return false;
  return !form->is_lost && form->constant % divisor == 0;
}

static void tighten(Linear *row) {
  int64_t divisor = 0;
  for (uint32_t i = 0; i < row->count && divisor != 1; i++)
    divisor = common_divisor(divisor, MAX(row->summands[i].factor, -row->summands[i].factor));
  if (divisor < 2)
    return;
  for (uint32_t i = 0; i < row->count; i++)
    row->summands[i].factor /= divisor;
  row->constant = row->constant / divisor - (row->constant % divisor < 0);
}

void assume_not_negative(Inequalities *known, Linear form) {
  if (form.is_lost)
    return;
  tighten(&form);
  PUSH(known->arena, &known->rows, form);
}

// 1 if the rows have the same summands, -1 if opposite ones, and else 0.
static int likeness(const Linear *a, const Linear *b) {
  if (a->count != b->count)
    return 0;
  int sign = a->summands[0].factor == b->summands[0].factor ? 1 : -1;
  for (uint32_t i = 0; i < a->count; i++)
    if (a->summands[i].unknown != b->summands[i].unknown ||
        a->summands[i].factor != sign * b->summands[i].factor)
      return 0;
  return sign;
}

typedef struct {
  Linear *rows;
  uint32_t count;
  bool is_refuted;
} System;

static void add_row(System *system, const Linear *row) {
  if (row->is_lost || !row->count) {
    system->is_refuted |= !row->is_lost && row->constant < 0;
    return;
  }
  Linear *place = &system->rows[system->count];
  for (Linear *other = system->rows; other < system->rows + system->count; other++) {
    int sign = likeness(row, other);
    system->is_refuted |= sign < 0 && row->constant + other->constant < 0;
    place = sign > 0 ? other : place;
  }
  if (place < system->rows + system->count)
    place->constant = MIN(place->constant, row->constant);
  else if (system->count < MAX_ROWS)
    system->rows[system->count++] = *row;
}

// The one that makes the fewest rows. Where one side's factors are all 1, nothing is lost to fractions.
static uint32_t unknown_to_eliminate(const System *system) {
  enum { SLOTS = 64, COST_OF_FRACTIONS = 1000 };
  struct {
    uint32_t unknown, sides[2];
    bool has_larger[2];
  } slots[SLOTS];
  uint32_t count = 0, best = NONE, least_cost = NONE;
  for (const Linear *row = system->rows; row < system->rows + system->count; row++)
    for (const Summand *summand = row->summands; summand < row->summands + row->count; summand++) {
      uint32_t slot = 0;
      while (slot < count && slots[slot].unknown != summand->unknown)
        slot++;
      if (slot == SLOTS)
        continue;
      if (slot == count)
        slots[count++] = (typeof(*slots)){.unknown = summand->unknown};
      slots[slot].sides[summand->factor < 0]++;
      slots[slot].has_larger[summand->factor < 0] |= summand->factor != 1 && summand->factor != -1;
    }
  for (uint32_t slot = 0; slot < count; slot++) {
    uint32_t cost = slots[slot].sides[0] * slots[slot].sides[1] +
                    (slots[slot].has_larger[0] && slots[slot].has_larger[1] ? COST_OF_FRACTIONS : 0);
    best = cost < least_cost ? slots[slot].unknown : best;
    least_cost = MIN(cost, least_cost);
  }
  return best;
}

// `spare` takes the rows that have the unknown.
static uint32_t eliminate(System *system, uint32_t unknown, Linear *spare) {
  uint32_t kept = 0, taken = 0, work = system->count;
  for (uint32_t i = 0; i < system->count; i++)
    *(linear_factor(&system->rows[i], unknown) ? &spare[taken++] : &system->rows[kept++]) = system->rows[i];
  system->count = kept;
  for (uint32_t i = 0; i < taken; i++)
    for (uint32_t j = 0; j < i && !system->is_refuted; j++) {
      int64_t a = linear_factor(&spare[i], unknown), b = linear_factor(&spare[j], unknown);
      if ((a < 0) == (b < 0))
        continue;
      Linear row = combined(MAX(b, -b), &spare[i], MAX(a, -a), &spare[j]);
      tighten(&row);
      add_row(system, &row);
      work++;
    }
  return work;
}

// From the rows that bound a single unknown.
static bool holds_by_bounds(const Inequalities *known, const Linear *form) {
  Wide least = form->constant;
  for (const Summand *summand = form->summands; summand < form->summands + form->count; summand++) {
    const Linear *best = NULL;
    EACH(row, &known->rows) {
      if (row->count == 1 && row->summands[0].unknown == summand->unknown &&
          (row->summands[0].factor < 0) == (summand->factor < 0) && (!best || row->constant < best->constant))
        best = row;
    }
    if (!best)
      return false;
    least -= MAX(summand->factor, -summand->factor) * best->constant;
  }
  return least >= 0;
}

bool proves_not_negative(Inequalities *known, Linear form) {
  if (form.is_lost || holds_by_bounds(known, &form))
    return !form.is_lost;
  known->scratch = known->scratch ? known->scratch : NEW_RAW(known->arena, Linear, 2 * MAX_ROWS);
  System system = {.rows = known->scratch};
  Linear opposite = linear_plus(linear_times(form, -1), -1);
  tighten(&opposite);
  add_row(&system, &opposite);
  for (uint32_t i = known->rows.count; i-- > 0 && !system.is_refuted;)
    add_row(&system, &known->rows.data[i]);
  known->steps += system.count;
  while (system.count && !system.is_refuted)
    known->steps += eliminate(&system, unknown_to_eliminate(&system), known->scratch + MAX_ROWS);
  return system.is_refuted;
}
