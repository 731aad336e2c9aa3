// Calls to functions that the paste defines.
#include "flow/solver.h"

// A callee up to this size is analysed again for the arguments of each call. The depth bounds the recursion.
enum { QUICK_CALLEE_SIZE = 24, DEEP_CALLEE_SIZE = 200, MAX_CALL_DEPTH = 3, MAX_STEPS_BEFORE_CALL = 20000 };

static bool may_inline(const IrValue *call) { return !(call->flags & FLAG_NOINLINE); }

// Once a call is inlined, `reassoc` on one side reaches into formulas of the other, which kept no leeway for
// it.
static const ValueFact *carried_across(Flow *flow, const IrValue *call, const ValueFact *value,
                                       const IrFunction *from, const IrFunction *to) {
  uint32_t flags = to->rewriting_flags & ~from->rewriting_flags & FLAG_REASSOC;
  return flags && may_inline(call) ? value_with_any_leeway(flow->pool, value, flags) : value;
}

static const ValueFact *passed_argument(Flow *flow, const IrValue *call, uint32_t index) {
  const ValueFact *fact = flow->facts[call->operands[index]];
  if (op_computes_fp(ir_operand(flow->function, call, index)->op))
    fact = carried_across(flow, call, fact, flow->function, flow->callees[call->index]->function);
  return value_tainted(flow->pool, fact, call->flags & FLAG_LIMITS_OPERANDS ? MAY_BE_POISON : 0);
}

static void record_arguments(Flow *flow, const IrValue *call) {
  const IrFunction *function = flow->function;
  if (!flow->call_arguments)
    flow->call_arguments = NEW(flow->arena, Fact *, function->instruction_end);
  Fact **arguments = &flow->call_arguments[call - function->values.data];
  if (!*arguments)
    *arguments = NEW_RAW(flow->arena, Fact, call->operand_count);
  for (uint32_t i = 0; i < call->operand_count; i++)
    (*arguments)[i] = passed_argument(flow, call, i)->whole;
}

static Reply analyse_for_call(FactPool *pool, const Facts *summary, const ValueFact *const *arguments,
                              uint32_t depth) {
  const IrFunction *callee = summary->function;
  Arena arena = {0};
  Flow inner;
  FlowWorld world = summary->world;
  world.pool = pool;
  flow_start(&inner, summary, &world, arguments, &arena);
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
  return analyse_for_call(pool, key.summary, key.arguments, (uint32_t)key.depth);
}

REMEMBERED(ask_call, CallKey, answer_call)

static const ValueFact *result_for_call(Flow *flow, const IrValue *call, const Facts *summary) {
  CallKey key = {.summary = summary, .depth = flow->call_depth};
  bool fits = call->operand_count <= REMEMBERED_ARGUMENTS;
  const ValueFact **arguments =
      fits ? key.arguments : NEW_RAW(flow->arena, const ValueFact *, call->operand_count);
  for (uint32_t i = 0; i < call->operand_count; i++)
    arguments[i] = passed_argument(flow, call, i);
  Reply reply =
      fits ? ask_call(flow->pool, key) : analyse_for_call(flow->pool, summary, arguments, flow->call_depth);
  flow->steps += reply.steps;
  return reply.value;
}

static bool is_affordable(const Flow *flow, const IrFunction *callee) {
  uint32_t most = flow->world->is_deep && !flow->call_depth ? DEEP_CALLEE_SIZE : QUICK_CALLEE_SIZE;
  return callee->instruction_end <= most && flow->call_depth < MAX_CALL_DEPTH &&
         (!flow->call_depth || flow->steps < MAX_STEPS_BEFORE_CALL);
}

const ValueFact *flow_evaluate_call(Flow *flow, const IrValue *call) {
  const Facts *summary = call->flags & FLAG_DEFINED ? flow->callees[call->index] : NULL;
  if (!summary || !ir_call_fits(flow->function, call, summary->function))
    return NULL;
  const IrFunction *callee = summary->function;
  if (callee->is_internal && !flow->is_active && !flow->call_depth && !flow->is_solved &&
      call < flow->function->values.data + flow->function->instruction_end)
    record_arguments(flow, call);
  if (!type_is_number(call->type) && !part_count(call->type))
    return NULL;

  // The summary takes the arguments not to be undef, and to be used as they are.
  bool is_narrower = false, fits_summary = true, passes_leeway = false;
  for (uint32_t i = 0; i < call->operand_count; i++) {
    const ValueFact *passed = passed_argument(flow, call, i);
    passes_leeway |= may_inline(call) && value_has_leeway(passed);
    fits_summary &= !(passed->whole.taint & MAY_BE_UNDEF) && !(callee->rewriting_flags && passes_leeway);
    is_narrower |= !fact_has_same_values(&passed->whole, fact_of(summary, i), ir_value(callee, i)->type);
  }
  const ValueFact *result = fits_summary ? value_share(flow->pool, summary->result) : NULL;
  if (is_affordable(flow, callee) && (is_narrower || !fits_summary)) {
    const ValueFact *particular = result_for_call(flow, call, summary);
    result = result ? value_meet(flow->pool, particular, result) : particular;
  } else if (result && passes_leeway) {
    result =
        value_with_any_leeway(flow->pool, result, flow->function->rewriting_flags); // it may be an argument
  }
  return result ? carried_across(flow, call, result, callee, flow->function) : NULL;
}
