// pow, powr, pown and rootn.
#include "analysis/libcalls/fold.h"

#include "domain/fp/transfer.h"
#include "ir/evaluate.h"

enum { MAX_MULTIPLIED_EXPONENT = 12 };

// The classes that an operand can have, given the call's flags.
static FpSet operand_set(const Fold *fold, uint32_t index) {
  FpSet set = fold_fact(fold, index)->fp;
  fp_apply_flags(&set, format_of(fold->type), fold->call->flags & (FLAG_NNAN | FLAG_NINF));
  return set;
}

static bool base_may_be(const Fold *fold, unsigned classes) { return operand_set(fold, 0).classes & classes; }

static void add_cost(Fold *fold, bool applies, const char *sentence) {
  Str earlier = fold->result->cost;
  if (applies)
    fold->result->cost =
        earlier.length ? str_format(fold->arena, "%.*s %s", STR_ARG(earlier), sentence) : str_from(sentence);
}

static bool splat_exponent(const Fold *fold, double *exponent) {
  double lanes[MAX_PARTS];
  if (!constant_lanes(fold, 1, true, lanes))
    return false;
  for (uint32_t i = 1; i < fold->type->lanes; i++)
    if (lanes[i] != lanes[0])
      return false;
  *exponent = lanes[0];
  return true;
}

static Operand one(const Fold *fold) { return constant_operand(fold, (double[]){1}, 1); }

static void multiply_out(Fold *fold, int exponent) {
  Operand power = fold->text.operands[0], product = one(fold);
  bool has_product = false;
  for (int rest = exponent < 0 ? -exponent : exponent; rest; rest >>= 1) {
    if (rest & 1)
      product = has_product ? emit_arithmetic(fold, "product", "fmul", product, power) : power;
    has_product |= rest & 1;
    if (rest > 1)
      power = emit_arithmetic(fold, "square", "fmul", power, power);
  }
  if (exponent < 0)
    product = emit_arithmetic(fold, "inverse", "fdiv", one(fold), product);
  static const char *const short_forms[] = {"1/x", "1", "x", "x*x"};
  bool is_short = exponent >= -1 && exponent <= 2;
  finish_with(fold, ACTION_REWRITE, product,
              is_short ? str_from(short_forms[exponent + 1])
                       : str_format(fold->arena, "x^%d by multiplying", exponent));
  add_cost(fold, !is_short,
           "Each multiplication rounds, and a step may overflow or underflow where the result would not.");
  if (fold->name.op != OP_POWR || (fold->call->flags & FLAG_NNAN))
    return;
  add_cost(fold, base_may_be(fold, FC_NEGATIVE & ~FC_NZERO),
           "For x = -1, `powr` gives NaN, but the replacement gives a number.");
  add_cost(fold, !exponent && base_may_be(fold, FC_ZERO | FC_INF | FC_NAN),
           "For x = 0, infinity or NaN, `powr` gives NaN, but the replacement gives 1.");
  add_cost(fold, exponent % 2 && base_may_be(fold, FC_NZERO), "For x = -0, the result changes its sign.");
}

static bool take_root(Fold *fold, double exponent) {
  const char *base = exponent > 0 ? "sqrt" : "rsqrt";
  Str callee = find_library_function(fold, fold->name.prefix, base, "");
  if (!callee.length)
    return false;
  finish_with(fold, ACTION_REWRITE, emit_call(fold, base, callee, fold->type->text, fold->text.operands, 1),
              str_format(fold->arena, "%s(x)", base));
  add_cost(fold, base_may_be(fold, FC_NZERO) && !(fold->call->flags & FLAG_NSZ),
           exponent > 0 ? "For x = -0, the call gives +0, but `sqrt` gives -0."
                        : "For x = -0, the call gives +inf, but `rsqrt` gives -inf.");
  add_cost(fold, fold->name.op == OP_POW && base_may_be(fold, FC_NINF),
           exponent > 0 ? "For x = -inf, `pow` gives +inf, but `sqrt` gives NaN."
                        : "For x = -inf, `pow` gives 0, but `rsqrt` gives NaN.");
  return true;
}

// An odd power keeps the base's sign: move the exponent's lowest bit onto the sign bit.
static Operand restore_sign(Fold *fold, Operand size) {
  uint32_t bits = fold->type->bits;
  Str type = integer_type(fold, bits);
  Operand exponent = fold->text.operands[1];
  if (fold->name.op != OP_POWN)
    exponent = emit_cast(fold, "whole", "fptosi", exponent, integer_type(fold, MAX(bits, 32)));
  if (!str_equal(exponent.type, type) && !(bits == 32 && fold->name.op == OP_POWN))
    exponent = emit_cast(fold, "resized", bits > 32 ? "zext" : "trunc", exponent, type);
  exponent.type = type;
  Operand amount = {type, fold->type->lanes ? str_format(fold->arena, "splat (i%u %u)", bits, bits - 1)
                                            : str_format(fold->arena, "%u", bits - 1)};
  Operand odd = emit_arithmetic(fold, "odd", "shl", exponent, amount);
  Operand sign = emit_arithmetic(fold, "sign", "and",
                                 emit_cast(fold, "bits", "bitcast", fold->text.operands[0], type), odd);
  Operand joined =
      emit_arithmetic(fold, "signed", "or", emit_cast(fold, "size", "bitcast", size, type), sign);
  return emit_cast(fold, "result", "bitcast", joined, fold->type->text);
}

static bool has_integral_exponent(const Fold *fold) {
  if (fold->name.op == OP_POWN)
    return true;
  FpSet exponent = operand_set(fold, 1);
  return fp_is_integral(&exponent) && !(fold_fact(fold, 1)->taint & MAY_BE_UNDEF);
}

static bool may_exceed_i32(const Fold *fold) {
  if (fold->name.op == OP_POWN)
    return false;
  FpSet exponent = operand_set(fold, 1);
  return exponent.side[0].high >= 0x1p31 || exponent.side[1].high > 0x1p31;
}

static bool expand_through_logarithm(Fold *fold, bool is_powr) {
  double lanes[MAX_PARTS];
  bool is_constant = constant_lanes(fold, 0, false, lanes), is_double = fold->type->kind == TYPE_DOUBLE;
  bool needs_sign = !is_powr && base_may_be(fold, FC_NEGATIVE);
  if (needs_sign && !has_integral_exponent(fold)) {
    give_hint(
        fold,
        "It would become `exp2(y * log2(x))` if x were known not to be negative, or y to be a whole number.");
    return false;
  }
  Str exp2 = is_double ? find_library_function(fold, fold->name.prefix, "exp2", "")
                       : intrinsic_name(fold, STR("exp2"));
  Str log2 = is_double && !is_constant ? find_library_function(fold, fold->name.prefix, "log2", "")
                                       : intrinsic_name(fold, STR("log2"));
  if (!exp2.length || !log2.length)
    return false;

  Str type = fold->type->text;
  Operand logarithm = fold->text.operands[0], exponent = fold->text.operands[1];
  for (uint32_t i = 0; is_constant && i < MAX(fold->type->lanes, 1); i++) {
    double exact = math_evaluate(OP_LOG2, fabs(lanes[i]), 0);
    lanes[i] = isnan(exact) ? exact : copysign(format_round(format_of(fold->type), fabs(exact)), exact);
  }
  if (needs_sign && !is_constant)
    logarithm = emit_call(fold, "abs", intrinsic_name(fold, STR("fabs")), type, &logarithm, 1);
  logarithm = is_constant ? constant_operand(fold, lanes, MAX(fold->type->lanes, 1))
                          : emit_call(fold, "log", log2, type, &logarithm, 1);
  if (fold->name.op == OP_POWN)
    exponent = emit_cast(fold, "exponent", "sitofp", exponent, type);
  Operand product = emit_arithmetic(fold, "scaled", "fmul", exponent, logarithm);
  Operand size = emit_call(fold, "exp", exp2, type, &product, 1);
  finish_with(fold, ACTION_REWRITE, needs_sign ? restore_sign(fold, size) : size,
              needs_sign ? STR("±exp2(y*log2|x|)") : STR("exp2(y*log2(x))"));
  if (fold->name.op == OP_POW && is_powr)
    note_need_of_sign(fold);
  else if (fold->name.op == OP_POW && (needs_sign || !is_constant))
    note_need_of_wholeness(fold);
  add_cost(fold, true, "The logarithm's rounding error is multiplied by y, so large results lose many ulps.");
  add_cost(fold, base_may_be(fold, FC_ZERO),
           "For x = 0, the logarithm is infinite, which `ninf` makes poison.");
  add_cost(fold, needs_sign && may_exceed_i32(fold),
           "For y = 2^31 or more in size, the conversion that finds its parity may be poison.");
  return true;
}

// `is_powr` tells whether the base may be taken not to be negative.
static bool simplify_power(Fold *fold, bool is_powr) {
  double exponent = NAN;
  bool is_splat = splat_exponent(fold, &exponent);
  uint32_t needed = FLAG_AFN | FLAG_NNAN | FLAG_NINF;
  bool is_relaxed = (fold->call->flags & needed) == needed;
  bool is_small = is_splat && exponent == floor(exponent) && fabs(exponent) <= MAX_MULTIPLIED_EXPONENT;
  if (is_small && ((exponent >= -1 && exponent <= 2) || is_relaxed)) {
    multiply_out(fold, (int)exponent);
    return true;
  }
  if (fabs(exponent) == 0.5 && take_root(fold, exponent))
    return true;
  if (!is_relaxed)
    give_hint(fold, "With `afn nnan ninf` on the call, it could become %s.",
              is_small ? "multiplications" : "`exp2(y * log2(x))`");
  return is_relaxed && expand_through_logarithm(fold, is_powr);
}

static void call_powr(Fold *fold, Str callee) {
  FpSet exponent = operand_set(fold, 1);
  finish_as_call_to(fold, ACTION_REWRITE, callee, STR("powr(x, y)"));
  note_need_of_sign(fold);
  add_cost(fold, fp_has(&exponent, FC_ZERO) && base_may_be(fold, FC_ZERO | FC_INF | FC_NAN),
           "For y = 0 and x = 0, infinity or NaN, `pow` gives 1, but `powr` gives NaN.");
  add_cost(fold, fp_has(&exponent, FC_INF | FC_NAN),
           "For x = 1 and an infinite or NaN y, `pow` gives 1, but `powr` gives NaN.");
  add_cost(fold, base_may_be(fold, FC_NZERO), "For x = -0 and an odd y, the result changes its sign.");
}

bool fold_power(Fold *fold) {
  if (fold->name.op != OP_POW)
    return simplify_power(fold, fold->name.op == OP_POWR);
  bool is_never_negative = !fp_has(&fold_fact(fold, 0)->fp, FC_NEGATIVE & ~FC_NZERO);
  Str powr = is_never_negative ? find_library_function(fold, fold->name.prefix, "powr", "f") : (Str){0};
  if (simplify_power(fold, powr.length > 0))
    return true;
  if (powr.length) {
    call_powr(fold, powr);
    return true;
  }
  Str pown =
      has_integral_exponent(fold) ? find_library_function(fold, fold->name.prefix, "pown", "i") : (Str){0};
  if (!pown.length)
    return false;
  Operand operands[] = {fold->text.operands[0],
                        emit_cast(fold, "whole", "fptosi", fold->text.operands[1], integer_type(fold, 32))};
  finish_with(fold, ACTION_REWRITE, emit_call(fold, "pown", pown, fold->type->text, operands, 2),
              STR("pown(x, y)"));
  note_need_of_wholeness(fold);
  add_cost(fold, may_exceed_i32(fold), "For y = 2^31 or more in size, the conversion to i32 is poison.");
  return true;
}

static void take_square_root(Fold *fold, bool is_inverted) {
  // rootn may be 2 ulps off, which is more than sqrt may be, and the back end can use the difference.
  float tolerance = MAX(ir_promise(fold->folder->function, fold->call)->ulps, 2);
  fold->flags |= is_inverted ? FLAG_CONTRACT : 0;
  Operand root =
      emit_call(fold, "sqrt", intrinsic_name(fold, STR("sqrt")), fold->type->text, fold->text.operands, 1);
  if (is_inverted)
    root = emit_arithmetic(fold, "inverse", "fdiv", one(fold), root);
  emit_tolerance(fold, tolerance);
  finish_with(fold, ACTION_REWRITE, root, is_inverted ? STR("1/sqrt(x)") : STR("sqrt(x)"));
  add_cost(fold, base_may_be(fold, FC_NZERO) && !(fold->call->flags & FLAG_NSZ),
           is_inverted ? "For x = -0, `rootn` gives +inf, but the replacement gives -inf."
                       : "For x = -0, `rootn` gives +0, but `sqrt` gives -0.");
}

bool fold_root(Fold *fold) {
  double degree = 0;
  Str cbrt;
  if (!splat_exponent(fold, &degree) || degree == 0 || degree < -2 || degree > 3)
    give_hint(fold, "It folds when n is a constant 1, 2, 3, -1 or -2, the same in every lane.");
  else if (degree == 1 && fold->folder->function->is_strictfp)
    give_hint(fold, "Outside a `strictfp` function, it would become x.");
  else if (fabs(degree) == 1)
    multiply_out(fold, (int)degree);
  else if (fabs(degree) == 2 && may_use_intrinsic(fold))
    take_square_root(fold, degree < 0);
  else if (degree == 3 && (cbrt = find_library_function(fold, fold->name.prefix, "cbrt", "")).length)
    finish_with(fold, ACTION_REWRITE, emit_call(fold, "cbrt", cbrt, fold->type->text, fold->text.operands, 1),
                STR("cbrt(x)"));
  return fold->result->action != ACTION_NONE;
}
