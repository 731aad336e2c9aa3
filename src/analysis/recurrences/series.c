// Values as polynomials in the iteration's number, and a phi's next value as a linear function of the phi.
// Both follow by algebra, which is exact for integers since they form a ring. Anything that rounds, or is
// widened after it may have wrapped, keeps its shape but is not exact, and gets no closed form.
#include "analysis/recurrences/cycle.h"

#include "ir/counter.h"

enum { MAX_SERIES_DEPTH = 6 };

static Algebra algebra_for(const Cycle *cycle, const IrType *type) {
  return (Algebra){cycle->arena, type_is_int(type) && type->bits <= 64 ? type->bits : 0, type_is_fp(type)};
}

static Formula formula_of(const Cycle *cycle, Algebra algebra, ValueId id) {
  return formula_of_value(algebra, cycle->function, cycle_value(cycle, id));
}

static Formula formula_of_word(Algebra algebra, Str word) {
  return formula_of_symbol(algebra, (Symbol){.text = word, .binding = BINDS_TIGHTLY});
}

static Formula formula_of_operator(Algebra algebra, Formula a, const char *sign, Formula b) {
  return formula_of_symbol(algebra, symbol_of_operator(algebra, a, sign, b));
}

static Series invariant_series(Formula value) { return (Series){1, true, {value}}; }

static Series add_series(Algebra algebra, Series a, const Series *b, bool subtracts) {
  if (!a.count || !b->count)
    return (Series){0};
  for (uint32_t i = 0; i < b->count; i++) {
    Formula own = i < a.count ? a.terms[i] : formula_constant(algebra, 0);
    a.terms[i] =
        subtracts ? formula_subtract(algebra, own, b->terms[i]) : formula_add(algebra, own, b->terms[i]);
  }
  a.count = MAX(a.count, b->count);
  a.is_exact &= b->is_exact;
  return a;
}

static Series multiply_series(Algebra algebra, const Series *a, const Series *b) {
  if (!a->count || !b->count || a->count + b->count - 1 > MAX_SERIES_TERMS)
    return (Series){0};
  // With C(n,i) as the basis, C(n,i)*C(n,j) is the sum over k of C(k,i)*C(i,k-j)*C(n,k).
  static const int64_t choose[MAX_SERIES_TERMS][MAX_SERIES_TERMS] = {
      {1}, {1, 1}, {1, 2, 1}, {1, 3, 3, 1}, {1, 4, 6, 4, 1}};
  Series product = {.count = a->count + b->count - 1, .is_exact = a->is_exact && b->is_exact};
  for (uint32_t k = 0; k < product.count; k++)
    product.terms[k] = formula_constant(algebra, 0);
  for (uint32_t i = 0; i < a->count; i++)
    for (uint32_t j = 0; j < b->count; j++)
      for (uint32_t k = MAX(i, j); k <= i + j; k++) {
        Formula term = formula_multiply(algebra, a->terms[i], b->terms[j]);
        term = formula_multiply(algebra, formula_constant(algebra, choose[k][i] * choose[i][k - j]), term);
        product.terms[k] = formula_add(algebra, product.terms[k], term);
      }
  return product;
}

// An `or` of values with no set bit in common is a sum, and so is flipping the sign bit.
static bool acts_as_sum(const Cycle *cycle, const IrValue *value) {
  if (value->op != OP_OR && value->op != OP_XOR)
    return value->op == OP_ADD || value->op == OP_FADD;
  const IntSet *a = &fact_of(cycle->facts, value->operands[0])->integer,
               *b = &fact_of(cycle->facts, value->operands[1])->integer;
  if (value->op == OP_XOR)
    return ir_is_int_constant(ir_operand(cycle->function, value, 1)) &&
           b->ones == sign_bit(value->type->bits);
  return (value->flags & FLAG_DISJOINT) ||
         (value->type->bits <= 64 && !int_is_empty(a) && !(~a->zeros & ~b->zeros));
}

static Formula shift_factor(const Cycle *cycle, Algebra algebra, ValueId id) {
  const IrValue *amount = cycle_value(cycle, id);
  if (ir_is_int_constant(amount) && amount->bits < 63)
    return formula_constant(algebra, INT64_C(1) << amount->bits);
  return formula_of_operator(algebra, formula_constant(algebra, 1), " << ", formula_of(cycle, algebra, id));
}

// A counter keeps its series when it is widened only if it never passes the ends of its narrow type.
static Series converted_series(const Cycle *cycle, const IrValue *cast, Series series) {
  const IrValue *source = ir_operand(cycle->function, cast, 0);
  Algebra algebra = algebra_for(cycle, cast->type);
  const IntSet *range = &fact_of(cycle->facts, cast->operands[0])->integer;
  bool stays_small = cast->op != OP_TRUNC && series.count == 2 && type_is_int(cast->type) &&
                     source->type->bits <= 64 && range_is_empty(range->half[1]) &&
                     formula_is_constant(series.terms[1]);
  series.is_exact &= cast->op == OP_TRUNC || stays_small;
  for (uint32_t i = 0; i < series.count; i++)
    series.terms[i] =
        formula_is_constant(series.terms[i])
            ? formula_constant(algebra, series.terms[i].constant)
            : formula_of_symbol(algebra, symbol_of_call(algebra, cast->op == OP_TRUNC ? "trunc" : "sext",
                                                        series.terms[i], NULL));
  return series;
}

static Series series_to_depth(Cycle *cycle, ValueId id, int depth) {
  const IrValue *value = cycle_value(cycle, id);
  Algebra algebra = algebra_for(cycle, value->type);
  if (is_invariant(cycle, id))
    return invariant_series(formula_of(cycle, algebra, id));
  if (is_header_phi(cycle, id) && cycle->series[id])
    return *cycle->series[id];
  bool is_cast = op_resizes_integer(value->op) || op_has(value->op, FROM_INTEGER);
  bool is_product = value->op == OP_MUL || value->op == OP_FMUL,
       subtracts = value->op == OP_SUB || value->op == OP_FSUB;
  bool is_shift = value->op == OP_SHL && is_invariant(cycle, value->operands[1]);
  if (!depth || !(is_cast || is_product || subtracts || is_shift || acts_as_sum(cycle, value)))
    return (Series){0};
  cycle->steps++;
  Series a = series_to_depth(cycle, value->operands[0], depth - 1);
  if (is_cast || !a.count)
    return a.count ? converted_series(cycle, value, a) : a;
  Series b = is_shift ? invariant_series(shift_factor(cycle, algebra, value->operands[1]))
                      : series_to_depth(cycle, value->operands[1], depth - 1);
  a.is_exact &= !type_is_fp(value->type);
  return is_product || is_shift ? multiply_series(algebra, &a, &b) : add_series(algebra, a, &b, subtracts);
}

Series series_of(Cycle *cycle, ValueId id) { return series_to_depth(cycle, id, MAX_SERIES_DEPTH); }

typedef struct {
  Cycle *cycle;
  Algebra algebra;
} Tracer;

static Recursion unchanged(const Tracer *tracer) {
  Formula zero = formula_constant(tracer->algebra, 0);
  return (Recursion){true, .scale = formula_constant(tracer->algebra, 1), .offset = zero,
                     .update = formula_of(tracer->cycle, tracer->algebra, tracer->cycle->phi),
                     .offset_series = invariant_series(zero)};
}

static Recursion step_at(const Tracer *tracer, ValueId id) {
  const Cycle *cycle = tracer->cycle;
  return in_chain(cycle, id) && cycle->place[id] < cycle->recursions.count
             ? cycle->recursions.data[cycle->place[id]]
             : (Recursion){0};
}

static Recursion scaled(const Tracer *tracer, Recursion step, Formula factor) {
  Series by = invariant_series(factor);
  step.is_scaled = true;
  step.scale = formula_multiply(tracer->algebra, factor, step.scale);
  step.offset = formula_multiply(tracer->algebra, factor, step.offset);
  step.update = formula_multiply(tracer->algebra, factor, step.update);
  step.offset_series = multiply_series(tracer->algebra, &step.offset_series, &by);
  return step;
}

static Recursion offset_by(const Tracer *tracer, Recursion step, Formula amount, const Series *series,
                           bool subtracts) {
  Formula (*combine)(Algebra, Formula, Formula) = subtracts ? formula_subtract : formula_add;
  step.is_offset = true;
  step.offset = combine(tracer->algebra, step.offset, amount);
  step.update = combine(tracer->algebra, step.update, amount);
  step.offset_series = add_series(tracer->algebra, step.offset_series, series, subtracts);
  return step;
}

static Formula formula_at(const Tracer *tracer, ValueId id) {
  return formula_of(tracer->cycle, tracer->algebra, id);
}

static Recursion sum_of_steps(const Tracer *tracer, Recursion a, Recursion b, bool subtracts) {
  Formula (*combine)(Algebra, Formula, Formula) = subtracts ? formula_subtract : formula_add;
  return (Recursion){.is_linear = a.is_linear && b.is_linear && !a.is_divided && !b.is_divided,
                     .is_scaled = true,
                     .is_offset = a.is_offset || b.is_offset,
                     .scale = combine(tracer->algebra, a.scale, b.scale),
                     .offset = combine(tracer->algebra, a.offset, b.offset),
                     .update = combine(tracer->algebra, a.update, b.update),
                     .offset_series =
                         add_series(tracer->algebra, a.offset_series, &b.offset_series, subtracts)};
}

static Recursion trace_sum(const Tracer *tracer, ValueId left, ValueId right, bool subtracts) {
  Cycle *cycle = tracer->cycle;
  Recursion a = step_at(tracer, left), b = step_at(tracer, right);
  if (in_chain(cycle, left) && in_chain(cycle, right))
    return sum_of_steps(tracer, a, b, subtracts);
  ValueId other = in_chain(cycle, left) ? right : left;
  Series series = series_of(cycle, other);
  if (other == right || !subtracts)
    return offset_by(tracer, other == left ? b : a, formula_at(tracer, other), &series, subtracts);
  Recursion step = offset_by(tracer, scaled(tracer, b, formula_constant(tracer->algebra, -1)),
                             formula_at(tracer, left), &series, false);
  step.update = formula_subtract(tracer->algebra, formula_at(tracer, left), b.update);
  return step;
}

static Recursion trace_product(const Tracer *tracer, ValueId left, ValueId right) {
  ValueId own = in_chain(tracer->cycle, left) ? left : right, other = own == left ? right : left;
  return is_invariant(tracer->cycle, other) ? scaled(tracer, step_at(tracer, own), formula_at(tracer, other))
                                            : (Recursion){0};
}

static Recursion trace_multiply_add(const Tracer *tracer, const IrValue *value) {
  Cycle *cycle = tracer->cycle;
  const ValueId *operands = value->operands;
  if (!in_chain(cycle, operands[0]) && !in_chain(cycle, operands[1])) {
    Series a = series_of(cycle, operands[0]), b = series_of(cycle, operands[1]),
           product = multiply_series(tracer->algebra, &a, &b);
    Formula amount =
        formula_multiply(tracer->algebra, formula_at(tracer, operands[0]), formula_at(tracer, operands[1]));
    return offset_by(tracer, step_at(tracer, operands[2]), amount, &product, false);
  }
  Recursion product = trace_product(tracer, operands[0], operands[1]);
  if (in_chain(cycle, operands[2]))
    return sum_of_steps(tracer, step_at(tracer, operands[2]), product, false);
  Series addend = series_of(cycle, operands[2]);
  return offset_by(tracer, product, formula_at(tracer, operands[2]), &addend, false);
}

static Recursion trace_division(const Tracer *tracer, const IrValue *value) {
  Recursion step = step_at(tracer, value->operands[0]);
  Formula divisor = formula_at(tracer, value->operands[1]);
  const char *sign = value->op == OP_LSHR || value->op == OP_ASHR ? " >> " : " / ";
  step.is_linear &= is_invariant(tracer->cycle, value->operands[1]);
  step.is_scaled = true;
  step.is_divided |= value->op != OP_FDIV;
  step.scale = formula_of_operator(tracer->algebra, step.scale, sign, divisor);
  step.update = formula_of_operator(tracer->algebra, step.update, sign, divisor);
  return step;
}

static Recursion trace_address(const Tracer *tracer, const IrValue *gep) {
  Recursion step = step_at(tracer, gep->operands[0]);
  for (uint32_t i = 1; i < gep->operand_count; i++) {
    step.is_linear &= !in_chain(tracer->cycle, gep->operands[i]);
    if (gep->address && !gep->address->strides[i])
      continue;
    Formula size = gep->address ? formula_constant(tracer->algebra, gep->address->strides[i])
                                : formula_of_word(tracer->algebra, STR("size"));
    Series index = series_of(tracer->cycle, gep->operands[i]), stride = invariant_series(size);
    stride.is_exact = gep->address && index.count < 2;
    Series bytes = multiply_series(tracer->algebra, &index, &stride);
    step =
        offset_by(tracer, step, formula_multiply(tracer->algebra, size, formula_at(tracer, gep->operands[i])),
                  &bytes, false);
  }
  Series fixed = invariant_series(formula_constant(tracer->algebra, gep->address ? gep->address->offset : 0));
  return offset_by(tracer, step, fixed.terms[0], &fixed, false);
}

// Where paths join, all must bring the same function of the phi.
static Recursion agreed(Recursion a, const Recursion *b) {
  a.is_linear &= b->is_linear && formula_equal(a.update, b->update);
  return a;
}

static Recursion trace_join(const Tracer *tracer, const IrValue *value, bool only_latches) {
  Recursion common = {0};
  bool is_first = true;
  for (uint32_t i = value->op == OP_SELECT; i < value->operand_count; i++) {
    if (only_latches && !comes_from_latch(tracer->cycle, value, i))
      continue;
    Recursion step = step_at(tracer, value->operands[i]);
    common = is_first ? step : agreed(common, &step);
    is_first = false;
  }
  return common;
}

static Recursion trace_step(const Tracer *tracer, const IrValue *value) {
  const ValueId *operands = value->operands;
  if (acts_as_sum(tracer->cycle, value) || value->op == OP_SUB || value->op == OP_FSUB)
    return trace_sum(tracer, operands[0], operands[1], value->op == OP_SUB || value->op == OP_FSUB);
  switch (value->op) {
  case OP_MUL:
  case OP_FMUL: return trace_product(tracer, operands[0], operands[1]);
  case OP_FNEG: return scaled(tracer, step_at(tracer, operands[0]), formula_constant(tracer->algebra, -1));
  case OP_SHL:
    return is_invariant(tracer->cycle, operands[1])
               ? scaled(tracer, step_at(tracer, operands[0]),
                        shift_factor(tracer->cycle, tracer->algebra, operands[1]))
               : (Recursion){0};
  case OP_FMA:
  case OP_FMULADD: return trace_multiply_add(tracer, value);
  case OP_FDIV:
  case OP_UDIV:
  case OP_SDIV:
  case OP_LSHR:
  case OP_ASHR: return trace_division(tracer, value);
  case OP_GEP: return trace_address(tracer, value);
  case OP_BITCAST: return value->type->kind == TYPE_POINTER ? step_at(tracer, operands[0]) : (Recursion){0};
  // C computes with floats in double where a constant is one; that only changes how a step rounds.
  case OP_FPEXT:
  case OP_FPTRUNC:
  // Unoptimised code widens a small integer, computes and truncates; the low bits are the same.
  case OP_ZEXT:
  case OP_SEXT:
  case OP_TRUNC:
    return value->type->bits >= cycle_value(tracer->cycle, tracer->cycle->phi)->type->bits
               ? step_at(tracer, operands[0])
               : (Recursion){0};
  case OP_SELECT:
  case OP_PHI: return trace_join(tracer, value, false);
  default: return (Recursion){0};
  }
}

Recursion recursion_of(Cycle *cycle) {
  const IrValue *phi = cycle_value(cycle, cycle->phi);
  Tracer tracer = {cycle, algebra_for(cycle, phi->type)};
  cycle->recursions.count = 0;
  EACH(id, &cycle->chain) {
    Recursion step = *id == cycle->phi ? unchanged(&tracer) : trace_step(&tracer, cycle_value(cycle, *id));
    PUSH(cycle->scratch, &cycle->recursions, step);
  }
  Recursion result = trace_join(&tracer, phi, true);
  result.is_scaled &= !formula_is(result.scale, 1) || type_is_fp(phi->type);
  result.is_linear &= !(result.is_divided && result.is_offset);
  result.offset_series.is_exact &= !type_is_fp(phi->type) && phi->type->bits <= 64;
  return result;
}

Series series_of_phi(Cycle *cycle, const Recursion *recursion) {
  const IrValue *phi = cycle_value(cycle, cycle->phi);
  Algebra algebra = algebra_for(cycle, phi->type);
  ValueId start_id = phi_start(cycle->function, cycle->loop, phi);
  Formula start =
      start_id == NONE ? formula_of_word(algebra, STR("start")) : formula_of(cycle, algebra, start_id);
  Series series = recursion->offset_series;
  if (!cycle->chain.count && cycle->next != NONE) {
    // It lags a counter by one iteration, and starts just where that counter would have been.
    series = series_of(cycle, cycle->next);
    if (series.count != 2 || !series.is_exact ||
        !(formula_equal(series.terms[0], formula_add(algebra, start, series.terms[1])) ||
          formula_equal(start, formula_subtract(algebra, series.terms[0], series.terms[1]))))
      return (Series){0};
    series.terms[0] = start;
    return series;
  }
  if (!recursion->is_linear || recursion->is_scaled || !series.count || series.count == MAX_SERIES_TERMS)
    return (Series){0};
  memmove(series.terms + 1, series.terms, series.count++ * sizeof *series.terms);
  series.terms[0] = start;
  return series;
}

Str series_text(Arena *arena, const Series *series) {
  Text text = {.arena = arena};
  for (uint32_t i = 0; i < series->count; i++) {
    Str term = formula_text(arena, series->terms[i]);
    if (!series->is_exact || !term.length)
      return (Str){0};
    text_format(&text, "%s%.*s", i ? ",+," : "{", STR_ARG(term));
  }
  text_add_char(&text, '}');
  return text_str(&text);
}
