// The inputs that a hunt tries. Hazards lie where numbers are zero, equal, nearly equal or at a bound, and
// where rounding errs, which takes numbers that are short in decimal and so not in binary.
#include "run/hunt/hunter.h"

#include <stdio.h>
#include <stdlib.h>

static const double ordinary_size = 1e6;

bool is_ordinary(double number) {
  return number == 0 || (fabs(number) >= 1 / ordinary_size && fabs(number) <= ordinary_size);
}

double with_digits(double number, int digits) {
  char text[32];
  snprintf(text, sizeof text, "%.*e", digits - 1, number);
  return strtod(text, NULL);
}

bool set_number(const Hunter *hunter, Setting *setting, double number) {
  const Knob *knob = knob_of(hunter, *setting);
  const IrType *type = knob->type;
  if (!type_is_fp(type) && !(fabs(number) <= power_of_two((int)MIN(type->bits, 62))))
    return false;
  uint64_t bits =
      type_is_fp(type) ? bits_of_number(type, number) : (uint64_t)(int64_t)number & bit_mask(type->bits);
  if (!is_allowed(&knob->allowed, type, bits) ||
      (hunter->shuns_negatives && number < 0 && knob->group == INPUT_ARGUMENT && knob->greatest >= 0))
    return false;
  setting->bits = bits;
  return true;
}

static double fraction(uint64_t *random) { return (double)(advance_random(random) >> 11) * 0x1p-53; }
static double either_sign(uint64_t *random, double size) { return below(random, 2) ? size : -size; }

static double power_of_ten(int exponent) {
  double power = 1;
  for (int i = 0; i < abs(exponent); i++)
    power *= 10;
  return exponent < 0 ? 1 / power : power;
}

static double some_bound(const Hunter *hunter, const Knob *knob, uint64_t *random) {
  double bound = below(random, 2) ? knob->least : knob->greatest;
  return hunter->is_extreme || is_ordinary(bound) ? bound : fabs(bound) < 1 ? 0 : copysign(1000, bound);
}

static double some_decimal(const Knob *knob, uint64_t *random) {
  double size = power_of_ten((int)below(random, 6) - (below(random, 2) != 0)), low = MAX(knob->least, -size),
         high = MIN(knob->greatest, size);
  if (low >= high) {
    low = MAX(knob->least, -ordinary_size);
    high = MIN(knob->greatest, ordinary_size);
  }
  double number = low + (high - low) * fraction(random),
         unit = power_of_ten(1 + (int)below(random, 2) + (high - low < 1));
  return rint(number * unit) / unit;
}

static double some_extreme(const Knob *knob, uint64_t *random) {
  const FpFormat *format = format_of(knob->type);
  int least = format_grain(format), span = exponent_of(format->greatest) - least;
  switch (below(random, 8)) {
  case 0: return either_sign(random, INFINITY);
  case 1: return below(random, 4) ? either_sign(random, format->least) : NAN;
  case 2: return either_sign(random, format->greatest * fraction(random));
  default:
    return either_sign(random,
                       power_of_two(least + (int)below(random, (uint64_t)span)) * (1 + fraction(random)));
  }
}

static double some_fp(const Hunter *hunter, const Knob *knob, uint64_t *random) {
  if (hunter->is_extreme && below(random, 2))
    return some_extreme(knob, random);
  switch (below(random, 12)) {
  case 0: return 0;
  case 1: return below(random, 3) ? 1 : -1;
  case 2: return (double)below(random, 9) - 3;
  case 3:
  case 4: return some_bound(hunter, knob, random);
  case 5: return hunter->hint_count ? hunter->hints[below(random, hunter->hint_count)] : 1;
  default: return some_decimal(knob, random);
  }
}

// Most integers are lengths, and a short loop is a quick one.
static double some_integer(const Hunter *hunter, const Knob *knob, uint64_t *random) {
  static const double usual[] = {0, 1, 1, 2, 2, 3, 3, 3, 4, 5};
  switch (below(random, 32)) {
  case 0: return (double)below(random, 40) - 4;
  case 1: return hunter->hint_count ? hunter->hints[below(random, hunter->hint_count)] : 1;
  case 2:
    return knob->type->bits <= 16 || (hunter->is_extreme && !below(random, 8))
               ? some_bound(hunter, knob, random)
               : 8;
  default:
    return MAX(knob->least, 0) + usual[below(random, COUNT_OF(usual))] -
           (knob->least > 0 && below(random, 2));
  }
}

static void draw(const Hunter *hunter, Setting *setting, uint64_t *random) {
  enum { TRIES = 8 };
  const Knob *knob = knob_of(hunter, *setting);
  for (int i = 0; i < TRIES; i++) {
    double number =
        type_is_fp(knob->type) ? some_fp(hunter, knob, random) : some_integer(hunter, knob, random);
    if ((hunter->is_extreme || is_ordinary(number)) && set_number(hunter, setting, number))
      return;
  }
  double lasts[] = {knob->least, knob->greatest, INFINITY, -INFINITY, NAN};
  for (size_t i = 0; i < COUNT_OF(lasts) && !set_number(hunter, setting, lasts[i]);)
    i++;
}

typedef enum {
  APART,
  EQUAL_IN_GROUP,
  NEARLY_EQUAL,
  EQUAL_GROUPS,
  ALL_EQUAL,
  ZEROS,
  AT_BOUNDS,
  PATTERN_COUNT
} Pattern;

// The seed 0 gives the plainest. Otherwise the groups may share a pattern, or each have its own.
uint64_t bits_by_seed(const Hunter *hunter, uint64_t seed, uint32_t index) {
  Setting setting = {index, 0};
  const Knob *knob = knob_of(hunter, setting);
  uint64_t own = mixed_bits(seed + knob->key), of_group = mixed_bits(seed + knob->group);
  Pattern pattern = (seed & 1 ? of_group : seed >> 1) % PATTERN_COUNT;
  if ((!seed && set_number(hunter, &setting, 1)) ||
      (pattern == ZEROS && (of_group & 256 || own & 256) && set_number(hunter, &setting, 0)))
    return setting.bits;
  if (type_is_fp(knob->type) && pattern == AT_BOUNDS && own & 768 &&
      set_number(hunter, &setting, some_bound(hunter, knob, &own)))
    return setting.bits;
  uint64_t random = !type_is_fp(knob->type)                                ? own
                    : pattern == EQUAL_IN_GROUP || pattern == NEARLY_EQUAL ? of_group
                    : pattern == EQUAL_GROUPS ? mixed_bits(seed + (uint64_t)knob->offset)
                    : pattern == ALL_EQUAL    ? seed
                                              : own;
  draw(hunter, &setting, &random);
  if (type_is_fp(knob->type) && pattern == NEARLY_EQUAL)
    set_number(hunter, &setting,
               number_of(hunter, setting) + (double)below(&own, 3) * (of_group & 256 ? 0.1 : 0.001));
  return setting.bits;
}

static void try_number(const Hunter *hunter, Setting *setting, double number) {
  if (hunter->is_extreme || is_ordinary(number))
    set_number(hunter, setting, number);
}

static double some_number(Hunter *hunter, const Choice *choice) {
  return number_of(hunter, choice->settings[below(&hunter->random, choice->count)]);
}

static void mutate_group(Hunter *hunter, Choice *choice, Setting model) {
  uint64_t *random = &hunter->random, way = below(random, 4);
  uint64_t group = knob_of(hunter, model)->group,
           other = knob_of(hunter, choice->settings[below(random, choice->count)])->group;
  bool takes_all = way == 2 && !below(random, 3);
  double factor =
      power_of_two((int)below(random, hunter->is_extreme ? 129 : 9) - (hunter->is_extreme ? 64 : 4));
  for (Setting *setting = choice->settings; setting < choice->settings + choice->count; setting++) {
    const Knob *knob = knob_of(hunter, *setting);
    if ((knob->group != group && !takes_all) || !type_is_fp(knob->type))
      continue;
    double number = way == 0 ? 0 : way == 1 ? number_of(hunter, model) : number_of(hunter, *setting) * factor;
    for (const Setting *twin = choice->settings; way == 3 && twin < choice->settings + choice->count; twin++)
      if (knob_of(hunter, *twin)->group == other && knob_of(hunter, *twin)->offset == knob->offset)
        number = number_of(hunter, *twin);
    try_number(hunter, setting, number);
  }
}

// Two inputs move by one step, so that their sum or their difference stays what it was but for rounding.
static void move_pair(Hunter *hunter, Choice *choice, Setting *first) {
  uint64_t *random = &hunter->random;
  Setting *second = &choice->settings[below(random, choice->count)];
  double number = number_of(hunter, *first), step = some_decimal(knob_of(hunter, *first), random);
  step -= below(random, 2) ? number : 0;
  try_number(hunter, first, with_digits(number + step, 6));
  if (type_is_fp(knob_of(hunter, *second)->type))
    try_number(hunter, second,
               with_digits(number_of(hunter, *second) + (below(random, 3) ? step : -step), 6));
}

void mutate(Hunter *hunter, Choice *choice) {
  uint64_t *random = &hunter->random;
  Setting *setting = &choice->settings[below(random, choice->count)];
  double number = number_of(hunter, *setting), other = some_number(hunter, choice),
         third = some_number(hunter, choice);
  if (!type_is_fp(knob_of(hunter, *setting)->type)) {
    if (below(random, 2) || !set_number(hunter, setting, number + either_sign(random, 1)))
      draw(hunter, setting, random);
    return;
  }
  int reach = hunter->is_extreme ? 64 : 4;
  switch (below(random, 13)) {
  case 0:
  case 1: draw(hunter, setting, random); break;
  case 2: try_number(hunter, setting, either_sign(random, other)); break;
  case 3: try_number(hunter, setting, with_digits(other + either_sign(random, third), 6)); break;
  case 4:
    try_number(hunter, setting, number * power_of_two((int)below(random, 2 * (uint64_t)reach + 1) - reach));
    break;
  case 5:
  case 6:
    try_number(hunter, setting,
               number * (1 + either_sign(random, fraction(random)) * power_of_two(-(int)below(random, 24))));
    break;
  case 7:
    try_number(hunter, setting,
               other + either_sign(random, some_bound(hunter, knob_of(hunter, *setting), random)));
    break;
  case 8:
  case 9:
  case 10: move_pair(hunter, choice, setting); break;
  default: mutate_group(hunter, choice, *setting);
  }
}
