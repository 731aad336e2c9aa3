// What terms evaluate to. FP operations use the table's evaluators, and so share nothing with their circuits.
#include "prove/terms/numbers.h"

#include "ir/evaluate.h"

static uint64_t size_bits(const FpFormat *format, double value) { return format_bits(format, fabs(value)); }

static double evaluated(Op op, const FpFormat *format, double x, double y, double z) {
  double result;
  evaluate_operation(op, format, (double[3]){x, y, z}, CHOICE_FIRST, &result);
  return result;
}

static uint64_t math_value(const Terms *terms, const Node *node, const uint64_t operands[3]) {
  const FpFormat *format = &fp_formats[node->detail & UINT8_MAX];
  Op op = node->detail >> 8 & UINT8_MAX;
  const char *letters = operations[op].signature + 2;
  double x[3] = {0};
  for (int i = 0; i < 3 && letters[i]; i++)
    x[i] = letters[i] == 'i' ? (double)sign_extend(operands[i], width_of(terms, node->operands[i]))
                             : format_value(format, operands[i]);
  return format_bits(format, evaluated(op, format, x[0], x[1], x[2]));
}

static uint64_t fp_value(const Terms *terms, const Node *node, uint64_t a, uint64_t b, uint64_t c) {
  const FpFormat *format = &fp_formats[node->detail & UINT8_MAX];
  if (node->op == T_FROM_INTEGER)
    return size_bits(format, format->bits == 64 ? (double)a
                                                : sum_rounded_to_odd((double)(a & ~(uint64_t)UINT32_MAX),
                                                                     (double)(a & UINT32_MAX)));
  double x = format_value(node->op == T_CONVERT ? &fp_formats[node->detail >> 8] : format, a),
         y = node->op == T_SCALE ? (double)sign_extend(b, width_of(terms, node->operands[1]))
                                 : format_value(format, b);
  switch (node->op) {
  case T_SCALE: return size_bits(format, evaluated(OP_LDEXP, format, x, y, 0));
  case T_FP_SUM: return size_bits(format, c ? x - y : x + y);
  case T_FP_PRODUCT: return size_bits(format, x * y);
  case T_FP_QUOTIENT: return size_bits(format, x / y);
  case T_FP_REMAINDER: return size_bits(format, fmod(x, y));
  case T_FP_ROOT: return size_bits(format, sqrt(x));
  case T_FP_FUSED: return format_bits(format, evaluated(OP_FMA, format, x, y, format_value(format, c)));
  default: return size_bits(format, x);
  }
}

static bool product_wraps(uint64_t a, uint64_t b, uint32_t width, bool is_signed) {
  uint64_t product;
  int64_t signed_product;
  return is_signed ? __builtin_mul_overflow(sign_extend(a, width), sign_extend(b, width), &signed_product) ||
                         signed_product != sign_extend((uint64_t)signed_product, width)
                   : __builtin_mul_overflow(a, b, &product) || product > bit_mask(width);
}

static inline uint64_t unmasked(const Terms *terms, const Node *node, uint64_t a, uint64_t b, uint64_t c) {
  switch (node->op) {
  case T_CONSTANT: return node->detail;
  case T_NOT: return ~a;
  case T_AND: return a & b;
  case T_XOR: return a ^ b;
  case T_ITE: return a ? b : c;
  case T_EQUAL: return a == b;
  case T_BELOW: return a < b;
  case T_EXTRACT: return a >> node->detail;
  case T_CONCAT: return a << width_of(terms, node->operands[1]) | b;
  case T_SIGN_EXTEND: return (uint64_t)sign_extend(a, width_of(terms, node->operands[0]));
  case T_ADD: return a + b;
  case T_SUBTRACT: return a - b;
  case T_SHIFT_LEFT: return b < 64 ? a << b : 0;
  case T_SHIFT_RIGHT: return b < 64 ? a >> b : 0;
  case T_PRODUCT_WRAPS: return product_wraps(a, b, width_of(terms, node->operands[0]), node->detail);
  case T_PRODUCT: return a * b;
  case T_QUOTIENT: return b ? a / b : UINT64_MAX;
  case T_REMAINDER: return b ? a % b : a;
  case T_MATH: return math_value(terms, node, (uint64_t[3]){a, b, c});
  // One bit says that something has gone wrong, and nothing does in an evaluation.
  case T_UNKNOWN: return node->width == 1 ? 0 : mixed_bits(mixed_bits(mixed_bits(node->detail + a) + b) + c);
  default: return fp_value(terms, node, a, b, c);
  }
}

uint64_t node_value(const Terms *terms, const Node *node, uint64_t a, uint64_t b, uint64_t c) {
  return unmasked(terms, node, a, b, c) & bit_mask(node->width);
}

void evaluate_terms(const Terms *terms, TermVec cone, uint64_t *values) {
  EACH(term, &cone) {
    const Node *node = &terms->nodes.data[*term];
    if (node->op != T_VARIABLE && !node->is_wide)
      values[*term] = unmasked(terms, node, values[node->operands[0]], values[node->operands[1]],
                               values[node->operands[2]]) &
                      bit_mask(node->width);
  }
}

TermVec cone_of(const Terms *terms, Term root, Arena *arena) {
  bool *is_in = NEW(arena, bool, root + 1);
  uint32_t count = 0;
  is_in[root] = true;
  for (Term term = root + 1; term-- > 0;) {
    count += is_in[term];
    for (int i = 0; is_in[term] && i < 3; i++)
      is_in[terms->nodes.data[term].operands[i]] = true;
  }
  TermVec cone = {NEW_RAW(arena, Term, count), 0, count};
  for (Term term = 0; term <= root; term++)
    if (is_in[term])
      cone.data[cone.count++] = term;
  return cone;
}
