// Formulas over words of bits. Equal terms are one term, and a term comes after its operands, so what two
// functions compute alike is shared and costs a proof nothing.
#pragma once

#include "ir/ir.h"

typedef uint32_t Term;
enum { NEVER, ALWAYS }; // the constants of one bit
typedef VEC(Term) TermVec;

// `detail` is the last field of a node. A size is an FP number without its sign.
typedef enum {
  T_CONSTANT, // of up to 64 bits, which are the detail
  T_VARIABLE, // the detail is its index
  T_NOT,
  T_AND,
  T_XOR,
  T_ITE,
  T_EQUAL,
  T_BELOW,   // unsigned
  T_EXTRACT, // from the bit that the detail names
  T_CONCAT,  // the high part first
  T_SIGN_EXTEND,
  T_ADD,
  T_SUBTRACT,
  T_SHIFT_LEFT, // the shifts take any amount
  T_SHIFT_RIGHT,
  T_PRODUCT_WRAPS, // the detail is 1 for signed operands
  // These give a size in the format that is the detail's low byte, rounded to nearest, or the quiet NaN.
  T_FROM_INTEGER,
  T_CONVERT, // from the format in the detail's second byte
  T_SCALE,   // by two to the power of a signed integer
  // From here on, the solver first sees only the lemmas of an operation.
  T_FP_SUM, // of two sizes, or their distance if the third operand is set
  T_FP_PRODUCT,
  T_FP_QUOTIENT,
  T_FP_REMAINDER,
  T_FP_ROOT,
  T_FP_FUSED, // a number times a size plus a number; it gives a number
  T_PRODUCT,
  T_QUOTIENT, // unsigned; all ones for a divisor of 0
  T_REMAINDER,
  // And of these it never sees more.
  T_MATH,    // a row's evaluator on numbers; math_detail makes the detail
  T_UNKNOWN, // some function of the operands, which the detail tells from others
} TermOp;

enum { FIRST_COSTLY = T_FP_SUM, FIRST_UNINTERPRETED = T_MATH };

typedef struct {
  uint8_t op;
  uint8_t arms;     // how many terms it chooses between, saturated
  bool is_wide : 1; // it rests on a term of more than 64 bits, so only the solver can evaluate it
  bool has_choice : 1;
  uint32_t width;
  Term operands[3]; // NEVER where there is none
  uint64_t detail;
  uint64_t hash; // of its structure
} Node;

typedef enum {
  ROLE_NUMBER,   // an input of the variable's type
  ROLE_ADDRESS,  // the same for a pointer
  ROLE_ODDITY,   // usually 0: that an input is poison, or that a mode is not the default
  ROLE_NORMALLY, // usually 1
  ROLE_CHOICE,   // what the IR leaves open
} VariableRole;

typedef struct {
  Term term;
  VariableRole role;
  const IrType *type; // of a number
} Variable;

// A zeroed one with an arena is not ready: use terms_open.
typedef struct {
  Arena *arena;
  VEC(Node) nodes;
  VEC(Variable) variables;
  Map by_hash;
} Terms;

Terms *terms_open(Arena *arena);
// Simplifies, so the result may be any term of that width and value.
Term term_make(Terms *terms, TermOp op, uint32_t width, Term a, Term b, Term c, uint64_t detail);
Term term_constant(Terms *terms, uint32_t width, uint64_t bits); // of any width
Term term_variable(Terms *terms, uint32_t width, VariableRole role, const IrType *type);

static inline Node node_of(const Terms *terms, Term term) { return terms->nodes.data[term]; }
static inline uint32_t width_of(const Terms *terms, Term term) { return terms->nodes.data[term].width; }
static inline bool is_constant(const Terms *terms, Term term) {
  return terms->nodes.data[term].op == T_CONSTANT;
}
static inline bool term_is(const Terms *terms, Term term, uint64_t bits) {
  return is_constant(terms, term) && terms->nodes.data[term].detail == bits;
}
// An order that does not rest on which term was made first, as compilers evaluate arguments in different
// orders.
static inline bool comes_first(const Terms *terms, Term a, Term b) {
  return terms->nodes.data[a].hash < terms->nodes.data[b].hash;
}
static inline void put_in_order(const Terms *terms, Term *a, Term *b) {
  Term first = comes_first(terms, *b, *a) ? *b : *a;
  *b = first == *a ? *b : *a;
  *a = first;
}
static inline Variable *as_variable(const Terms *terms, Term term) {
  return &terms->variables.data[terms->nodes.data[term].detail];
}

static inline Term term_like(Terms *terms, Term model, uint64_t bits) {
  return term_constant(terms, width_of(terms, model), bits);
}
// Of the width of its first operand.
static inline Term term_binary(Terms *terms, TermOp op, Term a, Term b) {
  return term_make(terms, op, width_of(terms, a), a, b, NEVER, 0);
}
static inline Term term_not(Terms *terms, Term a) { return term_binary(terms, T_NOT, a, NEVER); }
static inline Term term_and(Terms *terms, Term a, Term b) { return term_binary(terms, T_AND, a, b); }
static inline Term term_xor(Terms *terms, Term a, Term b) { return term_binary(terms, T_XOR, a, b); }
static inline Term term_add(Terms *terms, Term a, Term b) { return term_binary(terms, T_ADD, a, b); }
static inline Term term_subtract(Terms *terms, Term a, Term b) {
  return term_binary(terms, T_SUBTRACT, a, b);
}
static inline Term term_unless(Terms *terms, Term a, Term b) {
  return term_and(terms, a, term_not(terms, b));
}
static inline Term term_implies(Terms *terms, Term a, Term b) {
  return term_not(terms, term_unless(terms, a, b));
}
static inline Term term_or(Terms *terms, Term a, Term b) {
  return term_implies(terms, term_not(terms, a), b);
}
static inline Term term_ite(Terms *terms, Term condition, Term then, Term otherwise) {
  return term_make(terms, T_ITE, width_of(terms, then), condition, then, otherwise, 0);
}
static inline Term term_equal(Terms *terms, Term a, Term b) {
  return term_make(terms, T_EQUAL, 1, a, b, NEVER, 0);
}
static inline Term term_equals(Terms *terms, Term a, uint64_t bits) {
  return term_equal(terms, a, term_like(terms, a, bits));
}
static inline Term term_differ(Terms *terms, Term a, Term b) {
  return term_not(terms, term_equal(terms, a, b));
}
static inline Term term_below(Terms *terms, Term a, Term b) {
  return term_make(terms, T_BELOW, 1, a, b, NEVER, 0);
}
static inline Term term_at_most(Terms *terms, Term a, Term b) {
  return term_not(terms, term_below(terms, b, a));
}
static inline Term term_extract(Terms *terms, Term a, uint32_t first, uint32_t width) {
  return term_make(terms, T_EXTRACT, width, a, NEVER, NEVER, first);
}
static inline Term term_concat(Terms *terms, Term high, Term low) {
  return term_make(terms, T_CONCAT, width_of(terms, high) + width_of(terms, low), high, low, NEVER, 0);
}
static inline Term term_sign(Terms *terms, Term a) {
  return term_extract(terms, a, width_of(terms, a) - 1, 1);
}
static inline Term term_negate_if(Terms *terms, Term condition, Term a) {
  return term_ite(terms, condition, term_subtract(terms, term_like(terms, a, 0), a), a);
}

bool op_commutes(TermOp op); // in its first two operands
// A term that is the same wherever the condition has this truth, and simpler if it chooses by that.
Term term_arm(Terms *terms, Term term, Term condition, bool truth);
Term term_resize(Terms *terms, Term a, uint32_t width, bool is_signed);
Term term_signed_below(Terms *terms, Term a, Term b);
Term term_count_ones(Terms *terms, Term a);
Term term_leading_zeros(Terms *terms, Term a);

// Functions of different libraries need not agree.
static inline uint64_t math_detail(Op op, FormatKind format, Dialect library) {
  return format | (uint64_t)op << 8 | (uint64_t)library << 16;
}

// value.c: the value of a node that is neither a variable nor wide, from those of its operands.
uint64_t node_value(const Terms *terms, const Node *node, uint64_t a, uint64_t b, uint64_t c);
// Fills in all but the variables among these terms, which ascend and include their operands.
void evaluate_terms(const Terms *terms, TermVec cone, uint64_t *values);
// The terms that a root rests on, itself included, in ascending order.
TermVec cone_of(const Terms *terms, Term root, Arena *arena);

// substitute.c
typedef struct Substitution Substitution;
struct Substitution {
  Terms *terms;
  bool is_of_choices; // other variables stay, so terms without a choice need no visit
  bool evaluates;     // an uninterpreted term of constants becomes its value
  // For a variable that has no image yet. It may apply the substitution to earlier terms.
  Term (*image_of)(Substitution *substitution, Term variable);
  void *context;
  Map images;
};

Term substitute(Substitution *substitution, Term term);
