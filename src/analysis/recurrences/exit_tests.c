// How often a compare of a counter lets a loop go on. Branching on poison is undefined, so a counter whose
// flags forbid a wrap is taken not to wrap. Any other needs a reason: the bound leaves room for one more
// step, or a wrap would make a loop endless that must end.
#include "analysis/recurrences/counting.h"

// The compare as `counter predicate bound`. The counter wraps around within `span`, unless it is exact.
typedef struct {
  Progression counter;
  Formula bound;
  ValueId bound_id;
  unsigned predicate;
  Span span;
} Race;

static bool is_power_of_two(Whole number) { return number > 0 && !(number & (number - 1)); }

// C widens a narrow counter to compare it, but it still wraps as a narrow one.
static Progression counter_of(Counting *counting, ValueId id, Reading reading, Span *span) {
  const IrValue *value = cycle_value(counting->cycle, id);
  Progression counter = progression_of(counting, id, reading);
  bool is_widened =
      value->op == OP_ZEXT ? reading != AS_LOW_BITS : value->op == OP_SEXT && reading == AS_SIGNED;
  if (progression_is_known(&counter) || !is_widened) {
    *span = span_of_type(width_of(counting, id), reading == AS_SIGNED);
    return counter;
  }
  *span = span_of_type(width_of(counting, value->operands[0]), value->op == OP_SEXT);
  return progression_of(counting, value->operands[0], value->op == OP_SEXT ? AS_SIGNED : AS_UNSIGNED);
}

static bool read_race(Counting *counting, Relation relation, Reading reading, Race *race) {
  Algebra algebra = counting->algebra;
  if (is_invariant(counting->cycle, relation.left))
    relation = (Relation){relation.right, relation.left, predicate_swapped(relation.predicate), false};
  *race = (Race){.bound_id = relation.right, .predicate = relation.predicate};
  race->counter = counter_of(counting, relation.left, reading, &race->span);
  if (!progression_is_known(&race->counter))
    return false;
  Progression bound = progression_of(counting, relation.right, reading);
  race->bound = bound.first;
  if (!formula_is(bound.step, 0)) {
    // Both sides move, so it is their difference that counts.
    if (reading != AS_LOW_BITS && !race->counter.is_exact)
      return false;
    race->counter.step = formula_subtract(algebra, race->counter.step, bound.step);
    race->bound_id = NONE;
  }
  if (!race->counter.is_exact && formula_is_constant(race->counter.step)) {
    Whole half = (race->span.greatest - race->span.least + 1) / 2;
    race->counter.step = number_fitted(counting, race->counter.step, (Span){-half, half - 1});
  }
  return progression_is_known(&race->counter) && !formula_is(race->counter.step, 0) && bound.first.is_known &&
         (bound.is_exact || reading == AS_LOW_BITS);
}

static Str premise_of(const Counting *counting, Formula formula, const char *sign, Whole limit) {
  Algebra algebra = counting->algebra;
  Formula rest = formula_plus(algebra, formula, -formula.constant);
  return symbol_of_operator(algebra, rest, sign, formula_constant(algebra, limit - formula.constant)).text;
}

// For `counter < bound` and its kin: max(fewest, ceil(distance / stride) + fewest).
static TestCount count_to_limit(Counting *counting, const ExitTest *test, Reading reading) {
  Algebra algebra = counting->algebra;
  Race race;
  if (!read_race(counting, test->goes_on, reading, &race))
    return (TestCount){0};
  int direction = race.predicate & CMP_LESS ? 1 : -1, slack = race.predicate & CMP_EQUAL ? 1 : 0;
  Formula stride = formula_times(algebra, race.counter.step, direction), divisor = stride;
  TestCount result = {.stride = stride, .bound = race.bound_id};
  if (!stride.is_known || (stride.count ? !race.counter.is_exact : stride.constant < 0))
    return (TestCount){0};
  // A counter that stands still or runs away cannot pass the test even once, if the loop must end.
  if (test->must_leave)
    divisor = number_at_least(counting, 1, stride);
  else if (!is_at_least(counting, stride, 1))
    result.premise = premise_of(counting, stride, " >= ", 1);
  bool may_wrap = false;
  if (!race.counter.is_exact) {
    race.counter.first = number_wrapped(counting, race.counter.first, race.span);
    Whole last_bound =
        (direction > 0 ? race.span.greatest : race.span.least) - direction * (stride.constant + slack - 1);
    // With such a stride, a counter that wraps comes back to the same values for ever.
    may_wrap =
        !(test->must_leave && is_power_of_two(stride.constant)) &&
        !is_at_least(counting, formula_times(algebra, race.bound, -direction), -direction * last_bound);
    if (may_wrap && race.bound.count)
      result.premise = premise_of(counting, race.bound, direction > 0 ? " <= " : " >= ", last_bound);
  }
  if ((may_wrap || (stride.count && !test->must_leave && !is_at_least(counting, stride, 1))) &&
      !result.premise.length)
    return (TestCount){0};
  Formula distance =
      formula_times(algebra, formula_subtract(algebra, race.bound, race.counter.first), direction);
  distance = formula_add(algebra, formula_plus(algebra, distance, slack),
                         formula_times(algebra, stride, test->fewest));
  result.count = number_divided(counting, distance, divisor, true);
  if (!is_at_least(counting, distance, test->fewest))
    result.count = number_at_least(counting, test->fewest, result.count);
  return result;
}

// The inverse of an odd number modulo 2^64, by Newton's method.
static uint64_t inverse_of(uint64_t odd) {
  uint64_t inverse = odd;
  while (inverse * odd != 1)
    inverse *= 2 - inverse * odd;
  return inverse;
}

// The least k for which stride*k has the low bits of the distance, given that there is one.
static Formula solve_wrapping(Counting *counting, Formula distance, Whole stride, Whole turn) {
  Algebra algebra = counting->algebra;
  Whole even = stride & -stride;
  Span steps = {0, turn / even - 1};
  uint64_t inverse = inverse_of((uint64_t)(stride / even)) & (uint64_t)steps.greatest;
  distance = number_wrapped(counting, distance, (Span){0, turn - 1});
  Formula part = number_divided(counting, distance, formula_constant(algebra, even), false);
  if (stride == even || !part.is_known)
    return part;
  if (!part.count)
    return formula_constant(algebra, ((uint64_t)part.constant * inverse) & (uint64_t)steps.greatest);
  Symbol factor = {.text = formula_text(algebra.arena, formula_constant(algebra, inverse)),
                   .binding = BINDS_TIGHTLY};
  Formula product = formula_multiply(algebra, formula_of_symbol(algebra, factor), part);
  Symbol unbounded = product.is_known ? *product.terms->symbol : (Symbol){0};
  unbounded.greatest = turn;
  return number_wrapped(counting, formula_of_symbol(algebra, unbounded), steps);
}

// For `counter != bound`. Unless it `may_wrap`, it gives only counts that need no `mod`.
static TestCount count_to_match(Counting *counting, const ExitTest *test, Reading reading, bool may_wrap) {
  Algebra algebra = counting->algebra;
  Race race;
  if (!read_race(counting, test->goes_on, reading, &race))
    return (TestCount){0};
  int direction = is_at_least(counting, race.counter.step, 1) ? 1 : -1;
  Formula stride = formula_times(algebra, race.counter.step, direction);
  Formula distance =
      formula_times(algebra, formula_subtract(algebra, race.bound, race.counter.first), direction);
  TestCount result = {.stride = stride, .bound = race.bound_id};
  Whole turn = race.span.greatest - race.span.least + 1;
  bool is_in_reach = turn == two_to_the(width_of(counting, test->goes_on.left)) ||
                     formula_equal(number_fitted(counting, race.bound, race.span), race.bound);
  if (!is_at_least(counting, stride, 1) || !distance.is_known)
    return (TestCount){0};
  // With no other way out, a counter that missed the bound would run on until it is poison.
  bool must_land = race.counter.is_exact && test->is_only && distance.count;
  if (!must_land && (stride.count || !is_in_reach))
    return (TestCount){0};
  Formula direct = must_land ? distance : number_fitted(counting, distance, (Span){0, turn - 1});
  if (direct.is_known && (must_land || is_multiple(direct, stride.constant) ||
                          (test->must_leave && direct.count && is_power_of_two(stride.constant)))) {
    direct = formula_add(algebra, direct, formula_times(algebra, stride, test->fewest));
    result.count = number_divided(counting, direct, stride, false);
  } else if (may_wrap && (is_multiple(distance, stride.constant & -stride.constant) ||
                          (test->must_leave && distance.count))) {
    result.count =
        formula_plus(algebra, solve_wrapping(counting, distance, stride.constant, turn), test->fewest);
  }
  return result;
}

// A constant is better than a formula, a short formula than a long one, and any count than one with a
// premise.
static uint32_t awkwardness(const TestCount *count) {
  enum { OF_PREMISE = 1 << 16 };
  if (!count->count.is_known)
    return UINT32_MAX;
  uint32_t total = count->premise.length ? OF_PREMISE : 0;
  for (uint32_t i = 0; i < count->count.count; i++)
    total += count->count.terms[i].symbol->value ? 1 : count->count.terms[i].symbol->text.length;
  return total;
}

static void keep_better(TestCount *best, TestCount other) {
  if (awkwardness(&other) < awkwardness(best))
    *best = other;
}

TestCount count_test(Counting *counting, const ExitTest *test) {
  unsigned outcomes = test->goes_on.predicate & CMP_ORDERED;
  bool is_signed = test->goes_on.predicate & CMP_SIGNED;
  TestCount best = {0};
  if (outcomes == CMP_EQUAL || width_of(counting, test->goes_on.left) > 64)
    return best;
  if (outcomes != (CMP_LESS | CMP_GREATER)) {
    best = count_to_limit(counting, test, is_signed ? AS_SIGNED : AS_UNSIGNED);
    if (test->goes_on.has_same_signs && awkwardness(&best) > 1)
      keep_better(&best, count_to_limit(counting, test, is_signed ? AS_UNSIGNED : AS_SIGNED));
    return best;
  }
  static const Reading readings[] = {AS_LOW_BITS, AS_UNSIGNED, AS_SIGNED};
  for (size_t i = 0; i < COUNT_OF(readings) && awkwardness(&best) > 1; i++)
    keep_better(&best, count_to_match(counting, test, readings[i], false));
  for (size_t i = 0; i < COUNT_OF(readings) && !best.count.is_known; i++)
    best = count_to_match(counting, test, readings[i], true);
  return best;
}
