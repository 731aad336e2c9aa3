// Makes terms, each in its simplest known form.
#include "prove/terms/term.h"

#include "support/check.h"

// A slice or a compare of a choice between terms becomes a choice between slices or compares, up to so many.
enum { MAX_SLICED_ARMS = 100, MAX_COMPARED_ARMS = 250 };

static Term intern(Terms *terms, Node node) {
  node.hash = mixed_bits(mixed_bits(node.detail) + ((uint64_t)node.width << 8) + node.op);
  for (int i = 0; node.op > T_VARIABLE && i < 3; i++)
    node.hash = mixed_bits(node.hash + terms->nodes.data[node.operands[i]].hash);
  uint64_t hash = node.hash;
  for (Term known; (known = map_get(&terms->by_hash, hash)) != NONE; hash++) {
    Node other = node_of(terms, known);
    if (other.op == node.op && other.width == node.width && other.detail == node.detail &&
        !memcmp(other.operands, node.operands, sizeof node.operands))
      return known;
  }
  node.is_wide = node.width > 64;
  for (int i = 0; node.op > T_VARIABLE && i < 3; i++) {
    Node operand = node_of(terms, node.operands[i]);
    node.is_wide |= operand.is_wide;
    node.has_choice |= operand.has_choice;
  }
  node.arms = 1;
  if (node.op == T_ITE)
    node.arms = (uint8_t)MIN(node_of(terms, node.operands[1]).arms + node_of(terms, node.operands[2]).arms,
                             UINT8_MAX);
  else if (node.op == T_CONCAT || node.op == T_NOT)
    node.arms = MAX(node_of(terms, node.operands[0]).arms, node_of(terms, node.operands[1]).arms);
  map_put(terms->arena, &terms->by_hash, hash, terms->nodes.count);
  PUSH(terms->arena, &terms->nodes, node);
  return terms->nodes.count - 1;
}

Terms *terms_open(Arena *arena) {
  Terms *terms = NEW(arena, Terms, 1);
  terms->arena = arena;
  term_constant(terms, 1, NEVER);
  term_constant(terms, 1, ALWAYS);
  return terms;
}

Term term_constant(Terms *terms, uint32_t width, uint64_t bits) {
  if (width <= 64)
    return intern(terms, (Node){T_CONSTANT, .width = width, .detail = bits & bit_mask(width)});
  Term high = term_constant(terms, width - 64, 0);
  return term_concat(terms, high, term_constant(terms, 64, bits));
}

Term term_variable(Terms *terms, uint32_t width, VariableRole role, const IrType *type) {
  Term term = intern(terms, (Node){T_VARIABLE, .has_choice = role == ROLE_CHOICE, .width = width,
                                   .detail = terms->variables.count});
  PUSH(terms->arena, &terms->variables, (Variable){term, role, type});
  return term;
}

static bool is_all_ones(const Terms *terms, Term term) {
  return term_is(terms, term, bit_mask(width_of(terms, term)));
}

static bool are_opposite(const Terms *terms, Term a, Term b) {
  Node later = node_of(terms, MAX(a, b));
  return later.op == T_NOT && later.operands[0] == MIN(a, b);
}

// The functions below return NONE where they know no simpler form. A constant is the second operand.

static Term simpler_and(Terms *terms, Term a, Term b) {
  if (a == b || is_all_ones(terms, b))
    return a;
  if (term_is(terms, b, 0) || are_opposite(terms, a, b))
    return term_like(terms, a, 0);
  // Where the two ways of a branch meet again: not (r and c), and not (r and not c).
  Node x = node_of(terms, a), y = node_of(terms, b), p = node_of(terms, x.operands[0]),
       q = node_of(terms, y.operands[0]);
  for (int i = 0; x.op == T_NOT && y.op == T_NOT && p.op == T_AND && q.op == T_AND && i < 4; i++)
    if (p.operands[i / 2] == q.operands[i % 2] &&
        are_opposite(terms, p.operands[1 - i / 2], q.operands[1 - i % 2]))
      return term_not(terms, p.operands[i / 2]);
  for (int turn = 0; turn < 2; turn++) {
    Term whole = turn ? a : b, part = turn ? b : a;
    Node node = node_of(terms, whole);
    for (int i = 0; node.op == T_AND && i < 2; i++) {
      if (node.operands[i] == part)
        return whole;
      if (are_opposite(terms, node.operands[i], part))
        return term_like(terms, a, 0);
    }
  }
  return NONE;
}

static Term simpler_xor(Terms *terms, Term a, Term b) {
  Node x = node_of(terms, a), y = node_of(terms, b);
  return a == b                  ? term_like(terms, a, 0)
         : term_is(terms, b, 0)  ? a
         : is_all_ones(terms, b) ? term_not(terms, a)
         : x.op == T_NOT         ? term_not(terms, term_xor(terms, x.operands[0], b))
         : y.op == T_NOT         ? term_not(terms, term_xor(terms, a, y.operands[0]))
                                 : NONE;
}

static Term simpler_ite(Terms *terms, Term condition, Term then, Term otherwise) {
  Node test = node_of(terms, condition), x = node_of(terms, then), y = node_of(terms, otherwise);
  if (test.op == T_CONSTANT || then == otherwise)
    return condition == ALWAYS ? then : otherwise;
  if (test.op == T_NOT)
    return term_ite(terms, test.operands[0], otherwise, then); // NOLINT(readability-suspicious-call-argument)
  if (x.op == T_ITE && x.operands[0] == condition)
    return term_ite(terms, condition, x.operands[1], otherwise);
  if (y.op == T_ITE && y.operands[0] == condition)
    return term_ite(terms, condition, then, y.operands[2]);
  return then == ALWAYS || then == condition            ? term_or(terms, condition, otherwise)
         : then == NEVER                                ? term_unless(terms, otherwise, condition)
         : otherwise == ALWAYS                          ? term_implies(terms, condition, then)
         : otherwise == NEVER || otherwise == condition ? term_and(terms, condition, then)
                                                        : NONE;
}

// Splits off an added constant.
static Term base_of(const Terms *terms, Term term, uint64_t *offset) {
  Node node = node_of(terms, term);
  bool adds = node.op == T_ADD && is_constant(terms, node.operands[1]);
  *offset = adds ? node_of(terms, node.operands[1]).detail : 0;
  return adds ? node.operands[0] : term;
}

Term term_arm(Terms *terms, Term term, Term condition, bool truth) {
  Node node = node_of(terms, term);
  if (term == condition)
    return truth;
  if (node.op == T_ITE)
    return node.operands[0] == condition ? node.operands[truth ? 1 : 2] : term;
  if (node.op != T_NOT && (node.op != T_CONCAT || node.arms == 1))
    return term;
  Term first = term_arm(terms, node.operands[0], condition, truth);
  return term_make(terms, node.op, node.width, first, term_arm(terms, node.operands[1], condition, truth),
                   NEVER, 0);
}

static Term simpler_equal(Terms *terms, Term a, Term b) {
  Node x = node_of(terms, a), y = node_of(terms, b);
  uint64_t offsets[2];
  if (base_of(terms, a, &offsets[0]) == base_of(terms, b, &offsets[1]))
    return offsets[0] == offsets[1];
  if (x.width == 1)
    return term_not(terms, term_xor(terms, a, b));
  if ((x.op == T_ITE || y.op == T_ITE) && x.arms * y.arms <= MAX_COMPARED_ARMS) {
    Term condition = (x.op == T_ITE ? x : y).operands[0],
         then = term_equal(terms, term_arm(terms, a, condition, true), term_arm(terms, b, condition, true));
    return term_ite(
        terms, condition, then,
        term_equal(terms, term_arm(terms, a, condition, false), term_arm(terms, b, condition, false)));
  }
  if (x.op != T_CONCAT && y.op != T_CONCAT)
    return NONE;
  uint32_t low = width_of(terms, (x.op == T_CONCAT ? x : y).operands[1]), high = x.width - low;
  Term highs = term_equal(terms, term_extract(terms, a, low, high), term_extract(terms, b, low, high));
  return term_and(terms, highs,
                  term_equal(terms, term_extract(terms, a, 0, low), term_extract(terms, b, 0, low)));
}

static Term simpler_extract(Terms *terms, Term a, uint32_t first, uint32_t width) {
  Node x = node_of(terms, a);
  if (width == x.width)
    return a;
  if (x.op == T_EXTRACT)
    return term_extract(terms, x.operands[0], first + (uint32_t)x.detail, width);
  if (x.op == T_NOT)
    return term_not(terms, term_extract(terms, x.operands[0], first, width));
  if (x.op == T_SIGN_EXTEND && first + width <= width_of(terms, x.operands[0]))
    return term_extract(terms, x.operands[0], first, width);
  if (x.op == T_ITE && x.arms <= MAX_SLICED_ARMS) {
    Term then = term_extract(terms, x.operands[1], first, width);
    return term_ite(terms, x.operands[0], then, term_extract(terms, x.operands[2], first, width));
  }
  if ((x.op == T_AND || x.op == T_XOR) && is_constant(terms, x.operands[1]) &&
      node_of(terms, x.operands[0]).op != x.op) {
    Term part = term_extract(terms, x.operands[0], first, width);
    return term_binary(terms, x.op, part, term_extract(terms, x.operands[1], first, width));
  }
  if (x.op != T_CONCAT)
    return NONE;
  uint32_t low = width_of(terms, x.operands[1]);
  if (first >= low || first + width <= low)
    return term_extract(terms, x.operands[first < low], first < low ? first : first - low, width);
  Term high = term_extract(terms, x.operands[0], 0, first + width - low);
  return term_concat(terms, high, term_extract(terms, x.operands[1], first, low - first));
}

static Term simpler_concat(Terms *terms, Term high, Term low) {
  Node x = node_of(terms, high), y = node_of(terms, low);
  return x.op == T_EXTRACT && y.op == T_EXTRACT && x.operands[0] == y.operands[0] &&
                 x.detail == y.detail + y.width
             ? term_extract(terms, y.operands[0], (uint32_t)y.detail, x.width + y.width)
             : NONE;
}

// Constants gather on the outside, so that an address is a base and an offset.
static Term simpler_sum(Terms *terms, Term a, Term b) {
  uint64_t offsets[2];
  Term x = base_of(terms, a, &offsets[0]), y = base_of(terms, b, &offsets[1]);
  if (term_is(terms, b, 0))
    return a;
  if (!offsets[0] && !offsets[1])
    return NONE;
  bool adds_constant = is_constant(terms, b);
  Term base = adds_constant ? x : term_add(terms, x, y);
  return term_add(terms, base,
                  term_like(terms, a, offsets[0] + (adds_constant ? node_of(terms, b).detail : offsets[1])));
}

static Term simpler_difference(Terms *terms, Term a, Term b) {
  uint64_t offsets[2];
  if (base_of(terms, a, &offsets[0]) == base_of(terms, b, &offsets[1]))
    return term_like(terms, a, offsets[0] - offsets[1]);
  return is_constant(terms, b) ? term_add(terms, a, term_like(terms, a, -node_of(terms, b).detail)) : NONE;
}

static Term shifted(Terms *terms, Term a, uint64_t amount, bool is_left) {
  uint32_t width = width_of(terms, a);
  if (!amount || amount >= width)
    return amount ? term_like(terms, a, 0) : a;
  Term kept = term_extract(terms, a, is_left ? 0 : (uint32_t)amount, width - (uint32_t)amount),
       zeros = term_constant(terms, (uint32_t)amount, 0);
  return is_left ? term_concat(terms, kept, zeros) : term_concat(terms, zeros, kept);
}

static Term simpler(Terms *terms, const Node *node) {
  Term a = node->operands[0], b = node->operands[1];
  uint64_t second = node_of(terms, b).detail;
  bool is_power = is_constant(terms, b) && __builtin_popcountll(second) == 1;
  switch (node->op) {
  case T_NOT: return node_of(terms, a).op == T_NOT ? node_of(terms, a).operands[0] : NONE;
  case T_AND: return simpler_and(terms, a, b);
  case T_XOR: return simpler_xor(terms, a, b);
  case T_ITE: return simpler_ite(terms, a, b, node->operands[2]);
  case T_EQUAL: return simpler_equal(terms, a, b);
  case T_BELOW: return a == b || term_is(terms, b, 0) || is_all_ones(terms, a) ? NEVER : NONE;
  case T_EXTRACT: return simpler_extract(terms, a, (uint32_t)node->detail, node->width);
  case T_CONCAT: return simpler_concat(terms, a, b);
  case T_ADD: return simpler_sum(terms, a, b);
  case T_SUBTRACT: return simpler_difference(terms, a, b);
  case T_SHIFT_LEFT:
  case T_SHIFT_RIGHT:
    return is_constant(terms, b) ? shifted(terms, a, second, node->op == T_SHIFT_LEFT) : NONE;
  case T_PRODUCT:
  case T_QUOTIENT:
    return is_power ? shifted(terms, a, (uint64_t)__builtin_ctzll(second), node->op == T_PRODUCT) : NONE;
  case T_REMAINDER: return is_power ? term_and(terms, a, term_like(terms, a, second - 1)) : NONE;
  default: return NONE;
  }
}

bool op_commutes(TermOp op) {
  return op == T_AND || op == T_XOR || op == T_EQUAL || op == T_ADD || op == T_PRODUCT ||
         op == T_PRODUCT_WRAPS || op == T_FP_SUM || op == T_FP_PRODUCT;
}

Term term_make(Terms *terms, TermOp op, uint32_t width, Term a, Term b, Term c, uint64_t detail) {
  bool a_is_constant = is_constant(terms, a), b_is_constant = is_constant(terms, b),
       swaps = op_commutes(op) && (a_is_constant == b_is_constant ? comes_first(terms, b, a) : a_is_constant);
  CHECK(width && (!op_commutes(op) || width_of(terms, a) == width_of(terms, b)));
  Node node = {(uint8_t)op, .width = width, .operands = {swaps ? b : a, swaps ? a : b, c}, .detail = detail};
  // A library's value at a constant is no more certain than elsewhere.
  if (a_is_constant && b_is_constant && is_constant(terms, c) && width <= 64 &&
      op < (TermOp)FIRST_UNINTERPRETED)
    return term_constant(terms, width,
                         node_value(terms, &node, node_of(terms, node.operands[0]).detail,
                                    node_of(terms, node.operands[1]).detail, node_of(terms, c).detail));
  Term known = simpler(terms, &node);
  return known != NONE ? known : intern(terms, node);
}

Term term_resize(Terms *terms, Term a, uint32_t width, bool is_signed) {
  uint32_t own = width_of(terms, a);
  return width <= own ? term_extract(terms, a, 0, width)
         : is_signed && term_sign(terms, a) != NEVER
             ? term_make(terms, T_SIGN_EXTEND, width, a, NEVER, NEVER, 0)
             : term_concat(terms, term_constant(terms, width - own, 0), a);
}

Term term_signed_below(Terms *terms, Term a, Term b) {
  Term sign = term_sign(terms, a), is_mixed = term_xor(terms, sign, term_sign(terms, b));
  return term_ite(terms, is_mixed, sign, term_below(terms, a, b));
}

Term term_count_ones(Terms *terms, Term a) {
  uint32_t width = width_of(terms, a), half = width / 2;
  if (!half)
    return a;
  uint32_t enough = 32 - (uint32_t)__builtin_clz(width);
  Term low = term_resize(terms, term_count_ones(terms, term_extract(terms, a, 0, half)), enough, false),
       high = term_resize(terms, term_count_ones(terms, term_extract(terms, a, half, width - half)), enough,
                          false);
  return term_resize(terms, term_add(terms, low, high), width, false);
}

Term term_leading_zeros(Terms *terms, Term a) {
  for (uint32_t step = 1; step < width_of(terms, a); step *= 2)
    a = term_or(terms, a, shifted(terms, a, step, false));
  return term_count_ones(terms, term_not(terms, a));
}
