// Calls to functions that the paste defines.
#include "flow/solver.h"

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
    flow->call_arguments = NEW(flow->arena, Fact *, function->instruction_end);
  Fact **arguments = &flow->call_arguments[call - function->values.data];
  if (!*arguments)
    *arguments = NEW_RAW(flow->arena, Fact, call->operand_count);
  for (uint32_t i = 0; i < call->operand_count; i++)
    (*arguments)[i] = *flow_operand(flow, call, i);
}

static Reply analyse_for_call(const Facts *summary, const ValueFact *const *arguments, uint32_t depth) {
  const IrFunction *callee = summary->function;
  Arena arena = {0};
  Flow inner;
  flow_start(&inner, summary, &summary->world, arguments, &arena);
  inner.call_depth = depth + 1;
  flow_run(&inner, 0, callee->order.count - 1);
  Reply reply = {.value = flow_result(&inner),
                 .steps = MIN(inner.steps + callee->values.count, MAX_REPLY_STEPS)};
  arena_free(&arena);
  return reply;
}

enum { REMEMBERED_ARGUMENTS = 4 };

typedef struct {
  const Facts *summary;
  uintptr_t depth;
  const ValueFact *arguments[REMEMBERED_ARGUMENTS];
} CallKey;

static Reply answer_call(FactPool *pool, CallKey key) {
  CHECK(pool == key.summary->world.pool);
  return analyse_for_call(key.summary, key.arguments, (uint32_t)key.depth);
}

REMEMBERED(ask_call, CallKey, answer_call)

static const ValueFact *result_for_call(Flow *flow, const IrValue *call, const Facts *summary) {
  CallKey key = {.summary = summary, .depth = flow->call_depth};
  bool fits = call->operand_count <= REMEMBERED_ARGUMENTS;
  const ValueFact **arguments =
      fits ? key.arguments : NEW_RAW(flow->arena, const ValueFact *, call->operand_count);
  for (uint32_t i = 0; i < call->operand_count; i++)
    arguments[i] = flow->facts[call->operands[i]];
  Reply reply = fits ? ask_call(flow->pool, key) : analyse_for_call(summary, arguments, flow->call_depth);
  flow->steps += reply.steps;
  return reply.value;
}

const ValueFact *flow_evaluate_call(Flow *flow, const IrValue *call) {
  const Facts *summary = call->flags & FLAG_DEFINED ? flow->callees[call->index] : NULL;
  if (!summary || (call->flags & FLAG_MISMATCHED) || !fits_call(flow->function, call, summary->function))
    return NULL;
  const IrFunction *callee = summary->function;
  if (callee->is_internal && !flow->is_active && !flow->call_depth && !flow->is_solved)
    record_arguments(flow, call);
  if (!type_is_number(call->type) && !part_count(call->type))
    return NULL;

  bool is_narrower = false, passes_undef = false;
  for (uint32_t i = 0; i < call->operand_count; i++) {
    const Fact *passed = flow_operand(flow, call, i);
    passes_undef |= passed->taint & MAY_BE_UNDEF;
    is_narrower |= !fact_has_same_values(passed, fact_of(summary, i), ir_value(callee, i)->type);
  }
  uint32_t most = flow->world->is_deep && !flow->call_depth ? DEEP_CALLEE_SIZE : QUICK_CALLEE_SIZE;
  bool is_affordable = callee->instruction_end <= most && flow->call_depth < MAX_CALL_DEPTH &&
                       (!flow->call_depth || flow->steps < MAX_STEPS_BEFORE_CALL);
  // The summary takes the arguments not to be undef.
  const ValueFact *general = passes_undef ? NULL : value_share(flow->pool, summary->result);
  if (!is_affordable || !(is_narrower || passes_undef))
    return general;
  const ValueFact *particular = result_for_call(flow, call, summary);
  return general ? value_meet(flow->pool, particular, general) : particular;
}
