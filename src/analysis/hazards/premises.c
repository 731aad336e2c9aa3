// What a check starts from. A promise turns the very values that it looks for into poison, so both the
// dataflow and the runs get functions that make none.
#include "analysis/hazards/checker.h"

Assumptions assumptions_with_rest(const Checker *checker, const char *set, bool replaces) {
  Assumptions own = *program_assumptions(checker->program, checker->check.function);
  if (own.on_rest && !replaces)
    return own;
  Assumption *rest = NEW(checker->arena, Assumption, 1);
  parse_assumption(str_format(checker->arena, "*:*=%s", set), rest);
  AssumedMemories memory = {0};
  EACH(known, &own.memory) {
    if (!is_about_the_rest(known))
      PUSH(checker->arena, &memory, *known);
  }
  PUSH(checker->arena, &memory, (AssumedMemory){.argument = NONE, .assumption = *rest});
  own.memory = memory;
  own.on_rest = rest;
  return own;
}

static Promise bare_promise(Promise promise, Arena *arena) {
  OperandPromise *operands =
      promise.operands ? arena_copy(arena, promise.operands, promise.operand_count * sizeof *operands) : NULL;
  for (uint32_t i = 0; operands && i < promise.operand_count; i++)
    operands[i].limits.excluded_classes = 0;
  promise.operands = operands;
  promise.limits.excluded_classes = 0;
  return promise;
}

const IrFunction *without_promises(void *context, uint32_t index) {
  Checker *checker = context;
  Arena *arena = checker->arena;
  const IrFunction *function = function_at(checker->program, index)->reading.ir;
  if (!function || map_get(&checker->bare_indices, index) != NONE)
    return function ? checker->bare.data[map_get(&checker->bare_indices, index)] : NULL;
  IrFunction *bare = arena_copy(arena, function, sizeof *function);
  bare->values.data = arena_copy(arena, function->values.data, function->values.count * sizeof(IrValue));
  bare->promises.data = NEW_RAW(arena, Promise, function->promises.count);
  for (uint32_t i = 0; i < function->promises.count; i++)
    bare->promises.data[i] = bare_promise(function->promises.data[i], arena);
  EACH(value, &bare->values) {
    const Promise *promise = ir_promise(bare, value);
    checker->has_promises |= classes_poisoned_by(value->flags, function->env.fp) ||
                             ir_promise(function, value)->limits.excluded_classes;
    value->flags &= ~(uint32_t)(FLAG_NNAN | FLAG_NINF);
    value->promise =
        has_limits(&promise->limits) || promise->ulps > 0 || promise->operands ? value->promise : 0;
  }
  map_put(arena, &checker->bare_indices, index, checker->bare.count);
  PUSH(arena, &checker->bare, bare);
  return bare;
}

// Each flow has a pool of its own, so that several can stay open.
Root solve_root(Checker *checker, uint32_t index, const Assumptions *assumptions) {
  Program *program = checker->program;
  Arena *arena = checker->arena;
  const Facts *reported = program_facts(program, index);
  Root root = {.function = index,
               .premises = program_premises(
                   program, index, (PremiseOptions){assumptions, true, without_promises, checker}, arena)};
  root.premises.arguments = index == checker->check.function
                                ? assumed_arguments(program, index, assumptions, NULL, arena)
                                : reported->arguments;
  FlowWorld world = program_world(program);
  world.pool = NEW(arena, FactPool, 1);
  PUSH(arena, &checker->pools, world.pool);
  root.flow = flow_open(&root.premises, &world, arena);
  root.uses = ir_find_uses(root.premises.function, arena);
  for (int i = 0; i < 2; i++)
    root.hazards[i] = arena_indices(arena, root.premises.function->values.count);
  return root;
}

Written written_as(const Checker *checker, const Root *root, ValueId id) {
  const InlinedCall *call = ir_inlined_call(root->premises.function, id);
  return call ? (Written){function_named(checker->program, call->callee->name), id - call->first}
              : (Written){root->function, id};
}

const IrValue *written_value(const Checker *checker, Written written) {
  const IrFunction *function = function_at(checker->program, written.function)->reading.ir;
  return written.id < function->instruction_end ? ir_value(function, written.id) : NULL;
}

const char *promise_against(const Checker *checker, Written written, unsigned classes) {
  const IrFunction *function = function_at(checker->program, written.function)->reading.ir;
  const IrValue *value = written_value(checker, written);
  unsigned flagged = value ? classes & classes_poisoned_by(value->flags, function->env.fp) : 0;
  return flagged & FC_NAN                                                            ? "nnan"
         : flagged                                                                   ? "ninf"
         : value && (ir_promise(function, value)->limits.excluded_classes & classes) ? "nofpclass"
                                                                                     : NULL;
}
