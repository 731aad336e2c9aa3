// Operations whose order of steps is the target's. They have a value only in a run that makes such choices.
#include "run/frame.h"

static Lane step(Frame *frame, const IrValue *call, Op op, Lane a, Lane b, Lane c) {
  const IrType *type = call->type->scalar;
  LaneWork work = {.op = op,
                   .instruction = call,
                   .type = type,
                   .operand_types = {type, type, type},
                   .operands = {a, b, c},
                   .operand_count = op == OP_FMULADD ? 3
                                    : op == OP_RSQRT ? 1
                                                     : 2};
  return run_lane(frame, &work);
}

// Of two vectors, or else of the first and the second half of the operands.
static Lane dot_product(Frame *frame, const IrValue *call, uint32_t second) {
  uint32_t lanes = operand_type(frame, call, 0)->lanes;
  Lane sum = {0};
  for (uint32_t i = 0; i < (lanes ? lanes : MAX(second, 1)); i++)
    sum = step(frame, call, OP_FMULADD, lane_of(operand(frame, call, lanes ? 0 : i), lanes ? i : 0),
               lane_of(operand(frame, call, lanes ? second : second + i), lanes ? i : 0), sum);
  return sum;
}

static Lane lane_or_scalar(const Frame *frame, const IrValue *call, uint32_t index, uint32_t lane) {
  return lane_of(operand(frame, call, index), operand_type(frame, call, index)->lanes ? lane : 0);
}

// By repeated squaring, as both LLVM's expansion and its runtime library do it.
static Lane integer_power(Frame *frame, const IrValue *call, Lane base) {
  Lane exponent = lane_of(operand(frame, call, 1), 0), none = {0},
       one = {.bits = bits_of_number(call->type->scalar, 1)}, power = one;
  if (exponent.is_open)
    return OPEN_LANE;
  int64_t count = sign_extend(exponent.bits, MIN(operand_type(frame, call, 1)->bits, 32));
  for (int64_t left = MAX(count, -count); left; left /= 2) {
    power = left % 2 ? step(frame, call, OP_FMUL, power, base, none) : power;
    base = left > 1 ? step(frame, call, OP_FMUL, base, base, none) : base;
  }
  return count < 0 ? step(frame, call, OP_FDIV, one, power, none) : power;
}

bool execute_formula(Frame *frame, const IrValue *call, Datum *result) {
  Lane none = {0};
  bool is_dot = (call->op == OP_DOT || call->op == OP_VECTOR_DOT) && call->dialect != DIALECT_PROCESSOR &&
                call->operand_count % 2 == 0 && operand_type(frame, call, 0) == operand_type(frame, call, 1);
  bool normalises = call->op == OP_NORMALISED && call->dialect == DIALECT_DXIL &&
                    operand_type(frame, call, 0) == call->type;
  bool is_power =
      call->op == OP_POWI && ir_intrinsic_name(call).length && !operand_type(frame, call, 1)->lanes;
  if (!frame->machine->choice || !(is_dot || is_power || normalises || call->op == OP_MIX))
    return false;
  Lane scale = normalises ? step(frame, call, OP_RSQRT, dot_product(frame, call, 0), none, none) : none;
  for (uint32_t i = 0; i < datum_lanes(call->type); i++) {
    Lane first = lane_or_scalar(frame, call, 0, i);
    if (is_dot)
      set_lane(result, i, dot_product(frame, call, call->operand_count / 2));
    else if (is_power)
      set_lane(result, i, integer_power(frame, call, first));
    else if (normalises)
      set_lane(result, i, step(frame, call, OP_FMUL, first, scale, none));
    else
      set_lane(result, i,
               step(frame, call, OP_FMULADD,
                    step(frame, call, OP_FSUB, lane_or_scalar(frame, call, 1, i), first, none),
                    lane_or_scalar(frame, call, 2, i), first));
  }
  return true;
}
