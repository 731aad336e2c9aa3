#include "analysis/recurrences/cycle.h"

#include "ir/counter.h"

static bool has_other_exit(const IrFunction *function, const IrLoop *loop, BlockId exiting) {
  for (uint32_t position = loop->first_position; position <= loop->last_position; position++) {
    BlockId block = function->order.data[position];
    EACH(target, &ir_block(function, block)->successors) {
      if (block != exiting && !ir_loop_contains(function, loop, *target))
        return true;
    }
  }
  return false;
}

static bool is_latch(const IrFunction *function, const IrLoop *loop, BlockId block) {
  EACH(target, &ir_block(function, block)->successors) {
    if (*target == loop->header)
      return true;
  }
  return false;
}

// A value as a whole number, or an empty formula if a constant is too large to compute with.
static Formula as_number(Algebra algebra, const IrValue *value, bool is_signed) {
  if (!ir_is_int_constant(value))
    return formula_of_value(algebra, value);
  Wide number = is_signed ? (Wide)sign_extend(value->bits, value->type->bits) : (Wide)value->bits;
  return number > INT64_MAX / 4 || number < INT64_MIN / 4 ? (Formula){0}
                                                          : formula_constant(algebra, (int64_t)number);
}

// Whether the first step could already pass the end of the type.
static bool first_step_may_wrap(const Cycle *cycle, const Counter *counter, ValueId start) {
  uint32_t bits = cycle_value(cycle, start)->type->bits;
  bool is_signed = counter->predicate & CMP_SIGNED;
  const IntSet *values = &fact_of(cycle->facts, start)->integer;
  IntSet any = int_any(bits);
  return counter->tests_next && !counter->cannot_wrap &&
         (int_greatest(values, bits, is_signed) + counter->step > int_greatest(&any, bits, is_signed) ||
          int_least(values, bits, is_signed) + counter->step < int_least(&any, bits, is_signed));
}

// For `tested < bound` and its kin: max(fewest, ceil(distance / stride) + extra).
static Str count_to_limit(const Cycle *cycle, const Counter *counter, ValueId start, int64_t fewest) {
  Algebra algebra = {cycle->arena, 0};
  bool is_signed = counter->predicate & CMP_SIGNED, rises = counter->step > 0;
  int64_t stride = rises ? counter->step : -counter->step;
  Formula from = as_number(algebra, cycle_value(cycle, start), is_signed),
          to = as_number(algebra, cycle_value(cycle, counter->bound), is_signed);
  Formula distance = rises ? formula_subtract(algebra, to, from) : formula_subtract(algebra, from, to);
  int64_t slack = (counter->predicate & CMP_EQUAL ? 1 : 0) + (fewest - counter->tests_next) * stride;
  distance = formula_add(algebra, distance, formula_constant(algebra, slack));
  if (!distance.text.length)
    return distance.text;
  if (distance.is_constant)
    return formula_constant(algebra, MAX(fewest, (distance.constant + stride - 1) / stride)).text;
  Formula divisor = formula_constant(algebra, stride);
  if (stride > 1)
    distance = formula_apply(algebra, "ceil", formula_apply(algebra, " / ", distance, &divisor), NULL);
  return str_format(cycle->arena, "max(%d, %.*s)", (int)fewest, STR_ARG(distance.text));
}

// For `tested != bound` with a step of one, which reaches every value by wrapping around.
static Str count_to_match(const Cycle *cycle, const Counter *counter, ValueId start, int64_t fewest) {
  uint32_t bits = cycle_value(cycle, start)->type->bits;
  Algebra algebra = {cycle->arena, bits};
  Formula from = formula_of_value(algebra, cycle_value(cycle, start)),
          to = formula_of_value(algebra, cycle_value(cycle, counter->bound));
  Formula distance =
      counter->step > 0 ? formula_subtract(algebra, to, from) : formula_subtract(algebra, from, to);
  distance = formula_add(algebra, distance, formula_constant(algebra, fewest - counter->tests_next));
  return distance.text.length ? str_format(cycle->arena, "%.*s, modulo 2^%u", STR_ARG(distance.text), bits)
                              : distance.text;
}

TripCount find_trip_count(const Cycle *cycle, uint32_t index) {
  const IrFunction *function = cycle->function;
  const IrLoop *loop = &function->loops.data[index];
  uint64_t bound = cycle->facts->trip_bounds[index];
  Counter counter;
  if (!bound || !loop_counter(function, loop, &counter))
    return (TripCount){0};
  // A test at the bottom ends an iteration that has already run.
  int64_t fewest = is_latch(function, loop, counter.exiting);
  TripCount result = {str_format(cycle->arena, "%llu", (unsigned long long)(bound - 1) + (unsigned)fewest),
                      !has_other_exit(function, loop, counter.exiting), counter.predicate & CMP_SIGNED};
  ValueId start = phi_start(function, loop, cycle_value(cycle, counter.phi));
  if (start != NONE && int_is_constant(&fact_of(cycle->facts, start)->integer) &&
      int_is_constant(&fact_of(cycle->facts, counter.bound)->integer))
    return result;
  Str formula = {0};
  bool is_match = (counter.predicate & CMP_ORDERED) == (CMP_LESS | CMP_GREATER);
  if (start != NONE && is_match && (counter.step == 1 || counter.step == -1))
    formula = count_to_match(cycle, &counter, start, fewest);
  else if (start != NONE && !is_match && counter.step == (int32_t)counter.step &&
           !first_step_may_wrap(cycle, &counter, start))
    formula = count_to_limit(cycle, &counter, start, fewest);
  result.is_exact &= formula.length > 0;
  result.count = formula.length ? formula : result.count;
  return result;
}
