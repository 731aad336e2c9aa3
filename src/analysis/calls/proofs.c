// What a proof about one of a paste's functions starts from.
#include "analysis/calls/assumed.h"

enum { USUAL_EFFORT = 40, HASTY_EFFORT = 2 };

// A copy with other flags or promises shares its blocks with the function that was read.
static Str text_of(void *context, const IrFunction *ir) {
  const Program *program = context;
  uint32_t index = function_named(program, ir->name);
  for (uint32_t other = 0; index == NONE; other++) {
    const IrFunction *read = function_at(program, other)->reading.ir;
    index = read && read->blocks.data == ir->blocks.data ? other : NONE;
  }
  return function_item(program, function_at(program, index)).text;
}

ProofWorld program_proof_world(Program *program, uint32_t index, Arena *arena) {
  const Assumptions *assumptions = program_assumptions(program, index);
  const IrFunction *ir = function_at(program, index)->reading.ir;
  const Facts *facts = ir->loops.count ? program_facts(program, index) : NULL;
  facts = function_at(program, index)->analysis.assumes_callers ? NULL : facts;
  ProofWorld world = {program_run_world(program),
                      &program->paste.source,
                      text_of,
                      program,
                      {assumed_arguments(program, index, assumptions, NULL, arena), {0}, assumptions->memory},
                      facts,
                      program->options.assumes_no_alias,
                      program->options.is_hasty ? HASTY_EFFORT
                                                : USUAL_EFFORT * MAX(program->options.effort, 1U)};
  Bounds bounds =
      assumptions->all.count ? program_bounds(program, index, ir, assumptions, arena) : (Bounds){0};
  EACH(assumed, &assumptions->all)
    EACH(bound, &bounds) {
      if (bound->value == assumed->value)
        PUSH(arena, &world.rules.assumed, *bound);
    }
  return world;
}
