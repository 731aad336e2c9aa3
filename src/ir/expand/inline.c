// Copies a function with the bodies of its callees. A callee's first block goes on from the call, and its
// only `ret` goes on with what follows the call, so a callee without branches adds no block.
#include "ir/expand/expander.h"

// In instructions, without those that promotion has made idle.
enum { TINY_CALLEE = 12, LARGEST_CALLEE = 400, MOST_INLINED = 2000, MAX_INLINING_DEPTH = 8 };

static const IrType nothing = {TYPE_VOID, .scalar = &nothing};

typedef struct {
  Expander *expander;
  NameMap globals;
  Map constants;
  IndexVec allocas; // of the callees, which go to the entry block
  uint32_t room, depth;
} Inliner;

// One function's body in the copy.
typedef struct {
  const IrFunction *source;
  ValueId first;
  BlockId *starts, *ends; // of each of its blocks
} Body;

static bool is_idle(const IrFunction *function, const IrValue *instruction) {
  return !ir_uses_operands(instruction) || !ir_is_reachable(function, instruction);
}

static bool has_same_env(const IrFunction *caller, const IrFunction *callee) {
  Env env = caller->env;
  env.is_final = true;
  return !memcmp(&env, &callee->env, sizeof env) &&
         !((caller->rewriting_flags ^ callee->rewriting_flags) & FLAG_REASSOC);
}

// 0 if the callee is to stay one.
static uint32_t size_to_inline(const Inliner *inliner, const IrFunction *callee) {
  uint32_t size = 0;
  bool returns = false, meets_memory = callee->return_type->kind == TYPE_POINTER;
  for (ValueId id = callee->argument_count; id < callee->instruction_end && size <= LARGEST_CALLEE; id++) {
    const IrValue *value = ir_value(callee, id);
    if (is_idle(callee, value) || value->op == OP_ALLOCA)
      continue;
    size++;
    returns |= value->op == OP_RET;
    for (uint32_t i = 0; (value->flags & FLAG_EFFECTS) && i < value->operand_count; i++)
      meets_memory |= ir_operand(callee, value, i)->type->kind == TYPE_POINTER;
  }
  bool is_worth_it = inliner->expander->options->inlines_all || meets_memory || size <= TINY_CALLEE;
  return returns && is_worth_it && size <= MIN(inliner->room, LARGEST_CALLEE) ? size : 0;
}

static const IrFunction *callee_to_inline(Inliner *inliner, const IrFunction *caller, const IrValue *call) {
  const ExpansionOptions *options = inliner->expander->options;
  if (call->op != OP_CALL || (call->flags & (FLAG_DEFINED | FLAG_MISMATCHED)) != FLAG_DEFINED ||
      is_idle(caller, call) || call == ir_terminator(caller, call->block) ||
      inliner->depth == MAX_INLINING_DEPTH)
    return NULL;
  const IrFunction *callee = options->find_callee(options->context, caller->callees.data[call->index]);
  if (!callee || !ir_call_fits(caller, call, callee) || callee->is_vararg || callee->may_be_resumed ||
      callee->irreducible_entry != NONE || !has_same_env(caller, callee))
    return NULL;
  uint32_t size = size_to_inline(inliner, callee);
  inliner->room -= size;
  return size ? callee : NULL;
}

// Objects are told apart by their values, so a global must be one value, and a constant is better as one.
static void share_constant(Inliner *inliner, ValueId id) {
  Expander *expander = inliner->expander;
  const IrValue *value = value_at(expander, id);
  ValueId earlier = NONE;
  if (value->op == OP_GLOBAL) {
    if ((earlier = names_get(&inliner->globals, str_from(value->symbol))) == NONE)
      names_put(expander->arena, &inliner->globals, str_from(value->symbol), id);
  } else if (value->op == OP_CONSTANT && value->type->bits <= 64) {
    uint64_t key = value->bits * 31 + value->type->kind + ((uint64_t)value->type->bits << 40);
    earlier = map_get(&inliner->constants, key);
    if (earlier == NONE || value_at(expander, earlier)->type != value->type) {
      map_put(expander->arena, &inliner->constants, key, id);
      earlier = NONE;
    }
  }
  if (earlier != NONE)
    map_put(expander->arena, &expander->replacements, id, earlier);
}

// `line` is that of the call, or NONE for the function's own values.
static Body copy_values(Inliner *inliner, const IrFunction *source, uint32_t line) {
  Expander *expander = inliner->expander;
  IrFunction *function = expander->function;
  Body body = {source, function->values.count, NEW_RAW(expander->arena, BlockId, source->blocks.count),
               NEW_RAW(expander->arena, BlockId, source->blocks.count)};
  uint32_t first_promise = function->promises.count, first_callee = function->callees.count;
  EACH(promise, &source->promises)
    PUSH(expander->arena, &function->promises, *promise);
  EACH(name, &source->callees)
    PUSH(expander->arena, &function->callees, *name);
  function->has_assumptions |= source->has_assumptions;
  VEC_RESERVE(expander->arena, &function->values, body.first + source->values.count);
  EACH(original, &source->values) {
    bool is_left_out = line != NONE && original->block != NONE && is_idle(source, original);
    ValueId id =
        add_value(expander, is_left_out ? (IrValue){.type = original->type, .block = NONE} : *original);
    IrValue *value = value_at(expander, id);
    for (uint32_t i = 0; i < value->operand_count; i++)
      value->operands[i] += body.first;
    value->promise += value->promise ? first_promise : 0;
    value->index += value->flags & FLAG_DEFINED ? first_callee : 0;
    value->line = line == NONE ? value->line : line;
    share_constant(inliner, id);
  }
  return body;
}

static BlockId add_block(Inliner *inliner, const char *name, uint32_t line) {
  IrFunction *function = inliner->expander->function;
  PUSH(inliner->expander->arena, &function->blocks, (IrBlock){.name = name, .line = line});
  return function->blocks.count - 1;
}

static void append(Inliner *inliner, BlockId block, ValueId id) {
  value_at(inliner->expander, id)->block = block;
  PUSH(inliner->expander->arena, &inliner->expander->function->blocks.data[block].instructions, id);
}

// It stands where `like` does, and has its type.
static ValueId add_beside(Inliner *inliner, ValueId like, IrValue value) {
  const IrValue *model = value_at(inliner->expander, like);
  value.type = value.type ? value.type : model->type;
  value.name = model->name;
  value.line = model->line;
  value.flags |= FLAG_SYNTHETIC;
  return add_value(inliner->expander, value);
}

// One alloca serves every call, so a marker says that it is fresh each time.
static void hoist_alloca(Inliner *inliner, BlockId block, ValueId id) {
  value_at(inliner->expander, id)->block = 0;
  PUSH(inliner->expander->arena, &inliner->allocas, id);
  append(inliner, block,
         add_beside(inliner, id,
                    (IrValue){.op = OP_LIFETIME, .type = &nothing, .operands = &id, .operand_count = 1}));
}

static ValueId copy_by_value(Inliner *inliner, BlockId block, ValueId pointer, ValueId argument,
                             uint32_t size) {
  uint32_t known_size = size <= INT32_MAX ? size : 0;
  ValueId copy = add_beside(inliner, argument, (IrValue){.op = OP_ALLOCA, .index = known_size});
  hoist_alloca(inliner, block, copy);
  append(inliner, block,
         add_beside(inliner, argument,
                    (IrValue){.op = OP_COPY_BYTES,
                              .operands = (ValueId[]){copy, pointer},
                              .operand_count = 2,
                              .flags = FLAG_EFFECTS,
                              .index = known_size}));
  return copy;
}

static void pass_arguments(Inliner *inliner, const Body *body, ValueId call, BlockId block) {
  Expander *expander = inliner->expander;
  for (uint32_t i = 0; i < body->source->argument_count; i++) {
    const OperandPromise *promise = ir_operand_promise(expander->function, value_at(expander, call), i);
    ValueId passed = value_at(expander, call)->operands[i], argument = body->first + i;
    if (promise && promise->is_byval)
      passed = copy_by_value(inliner, block, passed, argument, promise->byval_size);
    value_at(expander, argument)->flags |= value_at(expander, call)->flags & FLAG_LIMITS_OPERANDS;
    turn_into_copy(expander, argument, passed);
    append(inliner, block, argument);
  }
}

static BlockId inline_call(Inliner *inliner, const IrFunction *callee, ValueId call, BlockId block);

static void fill_block(Inliner *inliner, const Body *body, BlockId id) {
  BlockId block = body->starts[id];
  EACH(original, &ir_block(body->source, id)->instructions) {
    const IrValue *value = ir_value(body->source, *original);
    const IrFunction *callee = callee_to_inline(inliner, body->source, value);
    if (callee)
      block = inline_call(inliner, callee, body->first + *original, block);
    else if (inliner->depth && !id && value->op == OP_ALLOCA && value->index)
      hoist_alloca(inliner, block, body->first + *original);
    else if (!inliner->depth || !is_idle(body->source, value))
      append(inliner, block, body->first + *original);
  }
  body->ends[id] = block;
}

// Blocks that a callee never reaches are left out, and so are their edges into phis.
static void link_block(Inliner *inliner, const Body *body, BlockId id) {
  Expander *expander = inliner->expander;
  const IrBlock *source = ir_block(body->source, id);
  EACH(successor, &source->successors)
    PUSH(expander->arena, &expander->function->blocks.data[body->ends[id]].successors,
         body->starts[*successor]);
  for (const ValueId *at = source->instructions.data; ir_value(body->source, *at)->op == OP_PHI; at++) {
    const IrValue *original = ir_value(body->source, *at);
    IrValue *phi = value_at(expander, body->first + *at);
    phi->incoming = NEW_RAW(expander->arena, BlockId, original->operand_count);
    phi->operand_count = 0;
    for (uint32_t i = 0; i < original->operand_count; i++) {
      if (inliner->depth && ir_block(body->source, original->incoming[i])->position == NONE)
        continue;
      phi->operands[phi->operand_count] = phi->operands[i];
      phi->incoming[phi->operand_count++] = body->ends[original->incoming[i]];
    }
  }
}

// Turns a `ret` into the value that it gives, or into nothing.
static void end_call(Inliner *inliner, ValueId id, ValueId result) {
  IrValue *value = value_at(inliner->expander, id);
  value->flags &= ~(uint32_t)FLAG_EFFECTS;
  if (result == NONE) {
    value->op = OP_OTHER;
    value->operand_count = 0;
    return;
  }
  value->type = value_at(inliner->expander, result)->type;
  turn_into_copy(inliner->expander, id, result);
}

// Returns the block in which the caller goes on.
static BlockId join_returns(Inliner *inliner, const Body *body, ValueId call, ValueId *result) {
  Expander *expander = inliner->expander;
  IndexVec results = {0}, ends = {0};
  bool has_result = body->source->return_type->kind != TYPE_VOID;
  EACH(block, &body->source->order) {
    if (ir_terminator(body->source, *block)->op != OP_RET)
      continue;
    ValueId ret = body->first + LAST(&ir_block(body->source, *block)->instructions);
    end_call(inliner, ret, has_result ? value_at(expander, ret)->operands[0] : NONE);
    PUSH(expander->arena, &results, ret);
    PUSH(expander->arena, &ends, body->ends[*block]);
  }
  *result = NONE;
  if (ends.count == 1) {
    *result = has_result ? results.data[0] : NONE;
    return ends.data[0];
  }
  BlockId join = add_block(inliner, ir_block(body->source, 0)->name, value_at(expander, call)->line);
  EACH(end, &ends) {
    append(inliner, *end, add_beside(inliner, call, (IrValue){.op = OP_BRANCH, .type = &nothing}));
    PUSH(expander->arena, &expander->function->blocks.data[*end].successors, join);
  }
  if (has_result) {
    *result = add_beside(
        inliner, call,
        (IrValue){
            .op = OP_PHI, .operands = results.data, .operand_count = results.count, .incoming = ends.data});
    append(inliner, join, *result);
  }
  return join;
}

static BlockId inline_call(Inliner *inliner, const IrFunction *callee, ValueId call, BlockId block) {
  Expander *expander = inliner->expander;
  IrFunction *function = expander->function;
  uint32_t line = value_at(expander, call)->line;
  Body body = copy_values(inliner, callee, line);
  PUSH(expander->arena, &function->inlined, (InlinedCall){callee, call, body.first});
  expander->has_changed = true;
  pass_arguments(inliner, &body, call, block);
  inliner->depth++;
  EACH(id, &callee->order)
    body.starts[*id] = *id ? add_block(inliner, ir_block(callee, *id)->name, line) : block;
  EACH(id, &callee->order)
    fill_block(inliner, &body, *id);
  EACH(id, &callee->order)
    link_block(inliner, &body, *id);
  inliner->depth--;
  ValueId result;
  block = join_returns(inliner, &body, call, &result);

  // What the call promises of its arguments has no operands left to be about.
  Promise promise = {.limits = ir_promise(function, value_at(expander, call))->limits};
  PUSH(expander->arena, &function->promises, promise);
  value_at(expander, call)->promise = function->promises.count - 1;
  value_at(expander, call)->flags |= FLAG_WILL_RETURN;
  end_call(inliner, call, result);
  append(inliner, block, call);
  return block;
}

void copy_with_callees(Expander *expander, const IrFunction *function) {
  IrFunction *copy = expander->function;
  *copy = (IrFunction){.name = function->name,
                       .return_type = function->return_type,
                       .argument_count = function->argument_count,
                       .instruction_end = function->instruction_end,
                       .env = function->env,
                       .is_internal = function->is_internal};
  Inliner inliner = {.expander = expander, .room = MOST_INLINED};
  Body body = copy_values(&inliner, function, NONE);
  for (BlockId id = 0; id < function->blocks.count; id++)
    body.starts[id] = add_block(&inliner, ir_block(function, id)->name, ir_block(function, id)->line);
  for (BlockId id = 0; id < function->blocks.count; id++)
    fill_block(&inliner, &body, id);
  for (BlockId id = 0; id < function->blocks.count; id++)
    link_block(&inliner, &body, id);
  EACH(id, &copy->blocks.data[0].instructions)
    PUSH(expander->arena, &inliner.allocas, *id);
  copy->blocks.data[0].instructions = inliner.allocas;
}
