// Calls to functions that the paste defines.
#include "flow/flow.h"

// A callee up to this size is analysed again for the arguments of each call. The depth bounds the recursion.
enum { QUICK_CALLEE_SIZE = 24, DEEP_CALLEE_SIZE = 200, MAX_CALL_DEPTH = 3, MAX_STEPS_BEFORE_CALL = 20000 };

static bool fits_call(const IrFunction *caller, const IrValue *call, const IrFunction *callee) {
  if (callee->return_type != call->type || callee->argument_count != call->operand_count)
    return false;
  for (uint32_t i = 0; i < call->operand_count; i++)
    if (ir_operand(caller, call, i)->type != ir_value(callee, i)->type)
      return false;
  return true;
}

static void record_arguments(Flow *flow, const IrValue *call) {
  const IrFunction *function = flow->function;
  if (!flow->call_arguments)
    flow->call_arguments = NEW(flow->arena, const Fact *, function->instruction_end);
  Fact *arguments = NEW_RAW(flow->arena, Fact, call->operand_count);
  for (uint32_t i = 0; i < call->operand_count; i++)
    arguments[i] = *flow_operand(flow, call, i);
  flow->call_arguments[call - function->values.data] = arguments;
}

static void analyse_for_call(Flow *flow, const IrValue *call, const IrFunction *callee, ValueFact *result) {
  Arena arena = {0};
  ValueFact *arguments = NEW(&arena, ValueFact, call->operand_count), returned = {0};
  for (uint32_t i = 0; i < call->operand_count; i++)
    arguments[i] = flow->facts[call->operands[i]];
  Flow inner = flow_start(callee, flow->world, arguments, &arena);
  inner.call_depth = flow->call_depth + 1;
  flow_run(&inner, 0, callee->order.count - 1);
  flow_result(&inner, &arena, &returned);
  value_copy(flow->arena, result, &returned, call->type);
  flow->steps += inner.steps + callee->values.count;
  arena_free(&arena);
}

void flow_evaluate_call(Flow *flow, const IrValue *call, ValueFact *result) {
  const IrFunction *function = flow->function;
  const Facts *summary = flow->world->find_callee(flow->world, function, str_from(call->symbol));
  if (!summary || (call->flags & FLAG_MISMATCHED) || !fits_call(function, call, summary->function))
    return;
  const IrFunction *callee = summary->function;
  if (callee->is_internal && !flow->is_active && !flow->call_depth && !flow->is_solved)
    record_arguments(flow, call);
  if (!type_is_number(call->type) && !part_count(call->type))
    return;

  bool is_narrower = false, passes_undef = false;
  for (uint32_t i = 0; i < call->operand_count; i++) {
    Fact passed = *flow_operand(flow, call, i);
    passes_undef |= passed.taint & MAY_BE_UNDEF;
    passed.taint = summary->values[i].taint;
    is_narrower |= !fact_equal(&passed, &summary->values[i], ir_value(callee, i)->type);
  }
  uint32_t most = flow->world->is_deep && !flow->call_depth ? DEEP_CALLEE_SIZE : QUICK_CALLEE_SIZE;
  bool is_affordable = callee->instruction_end <= most && flow->call_depth < MAX_CALL_DEPTH &&
                       (!flow->call_depth || flow->steps < MAX_STEPS_BEFORE_CALL);
  // The summary takes the arguments not to be undef.
  if (is_affordable && (is_narrower || passes_undef)) {
    analyse_for_call(flow, call, callee, result);
    if (!passes_undef)
      value_meet(flow->arena, result, &summary->result, call->type);
  } else if (!passes_undef) {
    value_copy(flow->arena, result, &summary->result, call->type);
  }
  result->whole.notes = 0;
}
