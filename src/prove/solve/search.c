// Values for variables without the solver: samples near where arithmetic has its edges, all of them, and
// plainer ones.
#include "prove/solve/decide.h"
#include "prove/terms/numbers.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
  const Terms *terms;
  TermVec variables, constants;
  uint64_t *values;
  uint64_t state;
} Sampler;

static uint64_t fp_bits(const IrType *type, double value) { return format_bits(format_of(type), value); }

static bool is_fp(const Variable *variable) { return variable->type && type_is_fp(variable->type); }

// Objects lie far apart, and are as aligned as anything asks.
static uint64_t plain_value(const Terms *terms, const Variable *variable) {
  uint32_t width = MIN(width_of(terms, variable->term), 64U);
  uint64_t place = (uint64_t)(variable - terms->variables.data) + 1;
  return variable->role == ROLE_ADDRESS ? place << (width > 40 ? 28 : width / 2) & bit_mask(width)
                                        : variable->role == ROLE_NORMALLY;
}

uint64_t *plain_values(const Terms *terms) {
  uint64_t *values = NEW(terms->arena, uint64_t, terms->nodes.count);
  EACH(variable, &terms->variables)
    values[variable->term] = plain_value(terms, variable);
  return values;
}

static TermVec terms_among(const Terms *terms, TermVec cone, TermOp op) {
  TermVec found = {0};
  EACH(term, &cone) {
    if (node_of(terms, *term).op == op && (op == T_VARIABLE || width_of(terms, *term) > 1))
      PUSH(terms->arena, &found, *term);
  }
  for (uint32_t i = 1; op == T_CONSTANT && i < found.count; i++)
    for (uint32_t place = i; place && comes_first(terms, found.data[place], found.data[place - 1]); place--)
      put_in_order(terms, &found.data[place - 1], &found.data[place]);
  return found;
}

static uint32_t below(Sampler *sampler, uint32_t count) {
  return (uint32_t)(advance_random(&sampler->state) % count);
}

static uint64_t fp_edge(Sampler *sampler, const IrType *type) {
  const FpFormat *format = format_of(type);
  const double edges[] = {0,   0, 1, INFINITY, NAN, format->least, format->least_normal, format->greatest,
                          0.5, 2};
  uint32_t pick = below(sampler, COUNT_OF(edges) + 1);
  return pick < COUNT_OF(edges) ? fp_bits(type, edges[pick]) : infinite_size(format) + 1 + below(sampler, 3);
}

static uint64_t fp_sample(Sampler *sampler, const IrType *type, uint32_t style) {
  uint64_t random = advance_random(&sampler->state), sign = below(sampler, 2) ? sign_bit(type->bits) : 0;
  double fraction = (double)(random >> 11) * 0x1p-53;
  return sign ^
         (style == 0   ? fp_edge(sampler, type)
          : style == 1 ? fp_bits(type, (1 + below(sampler, 12)) * (below(sampler, 3) ? 1 : 0.25))
          : style == 2 ? fp_bits(type, fraction * power_of_two((int)below(sampler, 8)))
          : style == 3 ? fp_bits(type, power_of_two((int)below(sampler, 67) - 1)) + below(sampler, 3) - 1
                       : random);
}

static uint64_t integer_sample(Sampler *sampler, uint32_t width, uint32_t style) {
  uint64_t random = advance_random(&sampler->state), near = (uint64_t)below(sampler, 3) - 1;
  return style == 0   ? (random & 1 ? sign_bit(width) : 0) + near
         : style == 1 ? below(sampler, 9)
         : style == 2 ? (random >> below(sampler, 64)) ^ -(random & 1)
         : style == 3 ? ((UINT64_C(1) << below(sampler, width)) ^ -(random & 1)) + near
                      : random;
}

// Near a constant of the goal or another variable, of which FP terms have only the size.
static uint64_t near_one_of(Sampler *sampler, TermVec terms, const Variable *variable) {
  uint32_t width = width_of(sampler->terms, variable->term);
  Term model = terms.data[below(sampler, terms.count)];
  uint64_t value = sampler->values[model] + (below(sampler, 2) ? 0 : (uint64_t)below(sampler, 3) - 1);
  uint32_t model_bits = width_of(sampler->terms, model);
  if (is_fp(variable) && model_bits + 1 != width && model_bits != width)
    value = fp_bits(variable->type,
                    model_bits == 63 ? format_value(&fp_formats[FORMAT_DOUBLE], value & bit_mask(model_bits))
                    : model_bits == 31 ? format_value(&fp_formats[FORMAT_FLOAT], value & bit_mask(model_bits))
                                       : (double)sign_extend(value, model_bits));
  return below(sampler, 3) ? value : is_fp(variable) ? value ^ sign_bit(width) : -value;
}

enum { PLAIN_STYLES = 5, STYLES = PLAIN_STYLES + 2 };

// Many inputs would seldom all be ordinary if each were drawn for itself, so a sample has a style of its own.
static void draw(Sampler *sampler, uint32_t number) {
  sampler->state = mixed_bits(number);
  uint32_t shared_style = number % (2 * STYLES), oddness = number / (2 * STYLES) % 4;
  EACH(term, &sampler->variables) {
    const Variable *variable = as_variable(sampler->terms, *term);
    uint32_t width = width_of(sampler->terms, *term),
             style = shared_style < PLAIN_STYLES && width > 1 ? shared_style : below(sampler, STYLES);
    bool is_usual = variable->role != ROLE_NUMBER && (variable->role != ROLE_CHOICE || !oddness) &&
                    (oddness < 3 || below(sampler, 4));
    uint64_t bits = is_usual                         ? plain_value(sampler->terms, variable)
                    : variable->role == ROLE_ADDRESS ? 0
                    : width == 1                     ? below(sampler, 2)
                    : style == PLAIN_STYLES && sampler->constants.count
                        ? near_one_of(sampler, sampler->constants, variable)
                    : style >= PLAIN_STYLES ? near_one_of(sampler, sampler->variables, variable)
                    : is_fp(variable)       ? fp_sample(sampler, variable->type, style)
                                            : integer_sample(sampler, width, style);
    sampler->values[*term] = bits & bit_mask(width);
  }
}

static bool holds(const Terms *terms, TermVec cone, uint64_t *values) {
  evaluate_terms(terms, cone, values);
  return values[LAST(&cone)];
}

uint32_t search_values(const Terms *terms, TermVec cone, uint32_t first, uint32_t end, uint64_t *values) {
  Sampler sampler = {terms, terms_among(terms, cone, T_VARIABLE), terms_among(terms, cone, T_CONSTANT),
                     values, 0};
  uint32_t number = first;
  for (; number < end; number++) {
    draw(&sampler, number);
    if (holds(terms, cone, values))
      break;
  }
  return number;
}

uint32_t free_bits(const Terms *terms, TermVec cone) {
  uint32_t bits = 0;
  EACH(term, &cone)
    bits += node_of(terms, *term).op == T_VARIABLE ? width_of(terms, *term) : 0;
  return bits;
}

bool try_all_values(const Terms *terms, TermVec cone, uint64_t *values) {
  TermVec variables = terms_among(terms, cone, T_VARIABLE);
  for (uint64_t all = 0, end = UINT64_C(1) << free_bits(terms, cone); all < end; all++) {
    uint64_t rest = all;
    EACH(term, &variables) {
      values[*term] = rest & bit_mask(width_of(terms, *term));
      rest >>= width_of(terms, *term);
    }
    if (holds(terms, cone, values))
      return true;
  }
  return false;
}

typedef struct {
  uint64_t bits[48];
  uint32_t count;
} Candidates;

static void offer(Candidates *candidates, uint64_t bits) { candidates->bits[candidates->count++] = bits; }

// From the plainest. The later ones keep more and more of the value that it has.
static Candidates plainer_values(const Terms *terms, const Variable *variable, uint64_t bits) {
  static const double numbers[] = {0, 1,  -1,  2,   -0.0, 3,        0.5,       -2,
                                   5, 10, 1.5, 0.1, 7,    INFINITY, -INFINITY, NAN};
  Candidates candidates = {.count = 0};
  uint32_t width = width_of(terms, variable->term);
  if (!is_fp(variable)) {
    offer(&candidates, plain_value(terms, variable));
    const uint64_t integers[] = {1, 2, UINT64_MAX, 3, 4, sign_bit(width), sign_bit(width) - 1};
    for (size_t i = 0; variable->role != ROLE_ADDRESS && i < COUNT_OF(integers); i++)
      offer(&candidates, integers[i] & bit_mask(width));
    for (uint32_t kept = 4; variable->role != ROLE_ADDRESS && kept < width; kept += 4)
      offer(&candidates, bits & bit_mask(kept));
    return candidates;
  }
  const FpFormat *format = format_of(variable->type);
  double value = format_value(format, bits);
  for (size_t i = 0; i < COUNT_OF(numbers); i++)
    offer(&candidates, fp_bits(variable->type, numbers[i]));
  offer(&candidates, infinite_size(format) | UINT64_C(1) << (format->precision - 3));
  for (int digits = 0; isfinite(value) && value != 0 && digits < 9; digits++) {
    char text[32];
    snprintf(text, sizeof text, "%.*e", digits, value);
    offer(&candidates, fp_bits(variable->type, strtod(text, NULL)));
  }
  return candidates;
}

// Gives the value to one variable, or to all of its width that have the same bits but for the sign.
static bool try_value(const Terms *terms, TermVec cone, TermVec variables, Term one, uint64_t bits,
                      bool moves_all, uint64_t *values) {
  uint32_t width = width_of(terms, one);
  uint64_t change = values[one] ^ bits, size = values[one] & ~sign_bit(width), moved = 0;
  for (uint32_t i = 0; moves_all && i < MIN(variables.count, 64U); i++) {
    Term other = variables.data[i];
    moved |= (uint64_t)(other != one && width > 1 && width_of(terms, other) == width &&
                        (values[other] & ~sign_bit(width)) == size)
             << i;
  }
  if (moves_all && !moved)
    return false;
  for (int is_undoing = 0; is_undoing < 2; is_undoing++) {
    values[one] ^= change;
    for (uint32_t i = 0; i < MIN(variables.count, 64U); i++)
      values[variables.data[i]] ^= moved >> i & 1 ? change : 0;
    if (!is_undoing && holds(terms, cone, values))
      return true;
  }
  return false;
}

void shrink_values(const Terms *terms, TermVec cone, uint64_t *values) {
  enum { MAX_STEPS = 6000000, PASSES = 3 };
  TermVec variables = terms_among(terms, cone, T_VARIABLE);
  uint64_t steps = 0;
  for (int pass = 0; pass < PASSES; pass++)
    EACH(term, &variables) {
      Candidates candidates = plainer_values(terms, as_variable(terms, *term), values[*term]);
      for (uint32_t i = 0; i < candidates.count && candidates.bits[i] != values[*term] && steps < MAX_STEPS;
           i++) {
        steps += cone.count;
        if (try_value(terms, cone, variables, *term, candidates.bits[i], pass == 1, values))
          break;
      }
    }
  evaluate_terms(terms, cone, values);
}
