#include "domain/integer/set.h"

static Wide read_as(uint64_t value, uint32_t bits, bool is_signed) {
  return is_signed ? (Wide)sign_extend(value, bits) : (Wide)value;
}

Wide int_least(const IntSet *set, uint32_t bits, bool is_signed) {
  return read_as(set->half[range_is_empty(set->half[is_signed]) ? !is_signed : is_signed].first, bits,
                 is_signed);
}

Wide int_greatest(const IntSet *set, uint32_t bits, bool is_signed) {
  return read_as(set->half[range_is_empty(set->half[!is_signed]) ? is_signed : !is_signed].last, bits,
                 is_signed);
}

static void extend(BitRange *range, BitRange more) {
  if (!range_is_empty(more))
    *range = range_is_empty(*range) ? more
                                    : (BitRange){MIN(range->first, more.first), MAX(range->last, more.last)};
}

static void include_unwrapped(IntSet *set, uint64_t sign, uint64_t first, uint64_t last) {
  extend(&set->half[0], (BitRange){first, MIN(last, sign - 1)});
  extend(&set->half[1], (BitRange){MAX(first, sign), last});
}

void int_include(IntSet *set, uint32_t bits, Wide first, Wide last) {
  if (first > last)
    return;
  uint64_t mask = bit_mask(bits), low = (uint64_t)first & mask, high = (uint64_t)last & mask;
  if (last - (Wide)mask >= first) {
    include_unwrapped(set, sign_bit(bits), 0, mask);
  } else if (low <= high) {
    include_unwrapped(set, sign_bit(bits), low, high);
  } else {
    include_unwrapped(set, sign_bit(bits), low, mask);
    include_unwrapped(set, sign_bit(bits), 0, high);
  }
}

IntSet int_range(uint32_t bits, Wide first, Wide last) {
  IntSet set = {{{1, 0}, {1, 0}}, 0, 0};
  int_include(&set, bits, first, last);
  int_tidy(&set, bits);
  return set;
}

// Raises a value to the next one with these known bits; false if there is none.
static bool raise_to_match(uint64_t *value, uint64_t zeros, uint64_t ones) {
  uint64_t wrong = (*value & zeros) | (~*value & ones);
  if (!wrong)
    return true;
  uint64_t can_be_set = ~*value & ~zeros & ~(smear(wrong) >> 1);
  if (!can_be_set)
    return false;
  uint64_t bit = can_be_set & -can_be_set;
  *value = (*value & ~(bit - 1)) | bit | (ones & (bit - 1));
  return true;
}

BitRange int_matching(const IntSet *set, BitRange range) {
  uint64_t inverted_last = ~range.last;
  if (range_is_empty(range) || (set->zeros & set->ones) ||
      !raise_to_match(&range.first, set->zeros, set->ones) ||
      !raise_to_match(&inverted_last, set->ones, set->zeros) || range.first > ~inverted_last)
    return (BitRange){1, 0};
  return (BitRange){range.first, ~inverted_last};
}

void int_tidy(IntSet *set, uint32_t bits) {
  uint64_t zeros = UINT64_MAX, ones = UINT64_MAX;
  set->ones &= bit_mask(bits);
  for (int sign = 0; sign < 2; sign++) {
    BitRange range = set->half[sign] = int_matching(set, set->half[sign]);
    if (range_is_empty(range))
      continue;
    uint64_t fixed = ~smear(range.first ^ range.last);
    zeros &= ~range.first & fixed;
    ones &= range.first & fixed;
  }
  set->zeros |= zeros;
  set->ones |= ones;
}

bool int_contains(const IntSet *set, uint64_t value) {
  return !(value & set->zeros) && !(~value & set->ones) &&
         ((value >= set->half[0].first && value <= set->half[0].last) ||
          (value >= set->half[1].first && value <= set->half[1].last));
}

void int_join(IntSet *into, const IntSet *other) {
  extend(&into->half[0], other->half[0]);
  extend(&into->half[1], other->half[1]);
  into->zeros &= other->zeros;
  into->ones &= other->ones;
}

static BitRange overlap(BitRange a, BitRange b) {
  return (BitRange){MAX(a.first, b.first), MIN(a.last, b.last)};
}

void int_meet(IntSet *into, const IntSet *other, uint32_t bits) {
  into->half[0] = overlap(into->half[0], other->half[0]);
  into->half[1] = overlap(into->half[1], other->half[1]);
  into->zeros |= other->zeros;
  into->ones |= other->ones;
  int_tidy(into, bits);
}

void int_widen(IntSet *grown, const IntSet *previous, uint32_t bits) {
  if (int_is_empty(previous) || int_equal(grown, previous))
    return;
  IntSet any = int_any(bits);
  for (int sign = 0; sign < 2; sign++) {
    BitRange *range = &grown->half[sign], before = previous->half[sign];
    if (range_is_empty(*range))
      continue;
    if (range_is_empty(before) || range->first < before.first)
      range->first = any.half[sign].first;
    if (range_is_empty(before) || range->last > before.last)
      range->last = any.half[sign].last;
  }
  // Of the known bits only the low ones stay; the others would hold the ranges back.
  uint64_t unknown = ~(grown->zeros | grown->ones), low = (unknown & -unknown) - 1;
  grown->zeros &= low;
  grown->ones &= low;
  int_tidy(grown, bits);
}

unsigned int_compare(const IntSet *a, const IntSet *b, uint32_t bits, bool is_signed) {
  if (int_is_empty(a) || int_is_empty(b))
    return 0;
  IntSet common = *a;
  int_meet(&common, b, bits);
  return (int_least(a, bits, is_signed) < int_greatest(b, bits, is_signed) ? CMP_LESS : 0) |
         (int_greatest(a, bits, is_signed) > int_least(b, bits, is_signed) ? CMP_GREATER : 0) |
         (int_is_empty(&common) ? 0 : CMP_EQUAL);
}

static void keep_between(IntSet *into, const IntSet *set, uint32_t bits, Wide first, Wide last) {
  IntSet part = int_range(bits, first, last);
  int_meet(&part, set, bits);
  int_join(into, &part);
}

void int_restrict(IntSet *set, unsigned predicate, const IntSet *other, uint32_t bits) {
  IntSet kept = int_empty(), any = int_any(bits);
  bool is_signed = predicate & CMP_SIGNED;
  if (int_is_empty(other)) {
    *set = kept;
    return;
  }
  if (predicate & CMP_EQUAL) {
    kept = *set;
    int_meet(&kept, other, bits);
  }
  if (predicate & CMP_LESS)
    keep_between(&kept, set, bits, int_least(&any, bits, is_signed),
                 int_greatest(other, bits, is_signed) - 1);
  if (predicate & CMP_GREATER)
    keep_between(&kept, set, bits, int_least(other, bits, is_signed) + 1,
                 int_greatest(&any, bits, is_signed));
  *set = kept;
}
