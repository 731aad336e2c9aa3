// Walks back from a value through all that may be NaN, or infinite, to where that first arises.
#include "analysis/reasons/reasons.h"

enum { MAX_ORIGINS = 12 };

static unsigned classes_at(const Flow *flow, const IrValue *value, uint32_t index) {
  return index < value->operand_count && type_is_fp(ir_operand(flow_function(flow), value, index)->type)
             ? flow_known(flow, value->operands[index])->fp.classes
             : 0;
}

static bool is_logarithm(Op op) { return str_starts(str_from(operations[op].name), "LOG"); }

static bool takes_angle(Op op) {
  return str_among(str_from(operations[op].name),
                   "SIN COS TAN SINPI COSPI TANPI SIN_TURNS COS_TURNS SINCOS_PART");
}

const char *how_nan_arises(const Flow *flow, const IrValue *value) {
  unsigned a = classes_at(flow, value, 0), b = classes_at(flow, value, 1);
  bool zero_times_infinity = ((a & FC_ZERO) && (b & FC_INF)) || ((a & FC_INF) && (b & FC_ZERO));
  switch (value->op) {
  case OP_FADD:
  case OP_FSUB: return "inf - inf";
  case OP_FMUL: return "0 * inf";
  case OP_NORMALISED: return "a vector whose length is 0 or infinite";
  case OP_DOT:
  case OP_VECTOR_DOT: return "0 * inf, or inf - inf";
  case OP_REDUCE_FADD: return "inf - inf";
  case OP_FMA:
  case OP_MAD:
  case OP_FMULADD:
    return zero_times_infinity && value->operands[0] != value->operands[1] ? "0 * inf, or inf - inf"
                                                                           : "inf - inf";
  case OP_FDIV:
    return !(a & b & FC_INF)                                      ? "0 / 0"
           : (a & (FC_ZERO | FC_SUB)) && (b & (FC_ZERO | FC_SUB)) ? "0 / 0, or inf / inf"
                                                                  : "inf / inf";
  case OP_FREM:
  case OP_REMAINDER: return "a remainder by 0, or of an infinity";
  case OP_SQRT:
  case OP_RSQRT: return "the root of a negative number";
  case OP_POW:
  case OP_POWR: return "a negative base with an exponent that is not whole";
  default:
    return is_logarithm(value->op)  ? "the logarithm of a negative number"
           : takes_angle(value->op) ? "an infinite angle"
                                    : "an input outside the function's domain";
  }
}

const char *how_infinity_arises(const IrValue *value, uint8_t notes) {
  if (!(notes & HAS_POLE))
    return "overflow";
  if (is_logarithm(value->op))
    return "the logarithm of zero";
  if (value->op == OP_FDIV || value->op == OP_RECIPROCAL)
    return notes & OVERFLOWS ? "division by zero, or overflow" : "division by zero";
  return notes & OVERFLOWS ? "a pole, or overflow" : "a pole";
}

static const char *how_it_enters(const Flow *flow, const IrValue *value) {
  switch (value->op) {
  case OP_ARGUMENT: return "an argument";
  case OP_LOAD: return "a load from memory";
  case OP_CALL: return "the result of a call";
  case OP_UNDEF: return "undef, which may be anything";
  case OP_CONSTANT:
  case OP_COMPOSITE: return "a constant";
  case OP_BITCAST: return "a bit pattern";
  case OP_FREEZE: return flow_known(flow, value->operands[0])->taint ? "freezing what may be poison" : NULL;
  case OP_OTHER:
  case OP_ATOMIC: return "an instruction that irlens does not look into";
  case OP_EXTRACT_VALUE:
    return ir_operand(flow_function(flow), value, 0)->op == OP_INSERT_VALUE ? NULL
                                                                            : "a member of an aggregate";
  default: return NULL;
  }
}

// As with a minimum or a maximum, which passes over a quiet NaN.
static bool needs_signalling_nan(Flow *flow, const IrValue *value) {
  const IrFunction *function = flow_function(flow);
  if (!op_computes_fp(value->op) || !ir_is_lanewise(function, value))
    return false;
  uint32_t mark = flow_mark(flow);
  for (uint32_t i = 0; i < value->operand_count; i++) {
    const IrType *type = ir_operand(function, value, i)->type;
    Fact quiet = *flow_known(flow, value->operands[i]);
    if (type_is_fp(type) && fp_has(&quiet.fp, FC_QNAN)) {
      fp_keep(&quiet.fp, format_of(type), ~(unsigned)FC_SNAN);
      flow_suppose(flow, value->operands[i], quiet);
    }
  }
  Fact result = flow_result_of(flow, value);
  flow_take_back(flow, mark);
  Fact as_it_is = flow_result_of(flow, value);
  return !fp_has(&result.fp, FC_NAN) && fp_has(&as_it_is.fp, FC_NAN);
}

typedef struct {
  ValueId value;
  uint32_t line; // of the user, for a constant
} Visit;

ReasonSteps find_origins(Reasoner *reasoner, ValueId start, unsigned classes) {
  Flow *flow = reasoner->flow;
  const IrFunction *function = flow_function(flow);
  bool *is_queued = NEW(reasoner->arena, bool, function->values.count);
  ReasonSteps origins = {0};
  VEC(Visit) queue = {0};
  PUSH(reasoner->arena, &queue, (Visit){start, 0});
  is_queued[start] = true;
  for (uint32_t next = 0; next < queue.count && origins.count < MAX_ORIGINS; next++) {
    ValueId id = queue.data[next].value;
    const IrValue *value = ir_value(function, id);
    uint32_t line = value->block == NONE && value->op != OP_ARGUMENT ? queue.data[next].line : value->line;
    uint8_t notes = flow_notes(flow, id);
    flow_move_before(
        flow, value->block == NONE || value->op == OP_PHI || !ir_is_reachable(function, value) ? NONE : id);
    const char *how = how_it_enters(flow, value);
    bool passes_on = !how;
    if (notes & (classes == FC_NAN ? MAKES_NAN : MAKES_INFINITY))
      how = classes == FC_NAN ? how_nan_arises(flow, value) : how_infinity_arises(value, notes);
    else if (passes_on && classes == FC_NAN && needs_signalling_nan(flow, value))
      how = "only if an operand is a signalling NaN";
    if (how)
      PUSH(reasoner->arena, &origins,
           (ReasonStep){line, 0,
                        str_format(reasoner->arena, "%.*s: %s", STR_ARG(name_of_value(reasoner, id)), how)});
    uint32_t end =
        value->op == OP_COPYSIGN || (value->op == OP_FDIV && classes == FC_INF) ? 1 : value->operand_count;
    for (uint32_t i = 0; passes_on && i < end; i++) {
      bool is_aggregate = ir_operand(function, value, i)->type->kind == TYPE_AGGREGATE;
      unsigned brought = value->op == OP_PHI && !is_aggregate && flow_brought(flow, id, i)
                             ? flow_brought(flow, id, i)->fp.classes
                             : classes_at(flow, value, i);
      if (!is_queued[value->operands[i]] && (is_aggregate || (brought & classes))) {
        is_queued[value->operands[i]] = true;
        PUSH(reasoner->arena, &queue, (Visit){value->operands[i], line});
      }
    }
  }
  flow_move_before(flow, NONE);
  return origins;
}
