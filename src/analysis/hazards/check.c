// Checks a function: the facts name the candidates, a hunt confirms those that it can, and the rest stay
// open.
#include "analysis/hazards/checker.h"

// A copy of an inline function is there only for the sake of its callers.
bool is_entry(Program *program, uint32_t index) {
  const Item *item = program_item(program, index);
  Str header = {item->text.data, item->header_length};
  bool is_copy =
      str_starts(header, "define linkonce_odr ") || str_starts(header, "define available_externally ");
  return !program_has_all_callers(program, index) && !(is_copy && program_is_called(program, index));
}

static const IrFunction *find_callee(void *context, Str name) {
  Checker *checker = context;
  return program_definition(checker->program, name)
             ? without_promises(checker, function_named(checker->program, name))
             : NULL;
}

static bool is_never_written(void *context, Str name) {
  return program_never_writes(((Checker *)context)->program, name);
}

static void confirm(Checker *checker, uint32_t index, const Catch *caught, const Naming *naming) {
  Hazard *hazard = &checker->check.hazards.data[index];
  const Meeting *meeting = &caught->meetings[index];
  Copy copy = checker->copies.data[meeting->target];
  Hazard placed = hazard_at(checker, copy.root, copy.id, hazard->kind, hazard->classes);
  placed.promise = hazard->promise;
  placed.cause = hazard->cause;
  placed.is_undefined = hazard->is_undefined;
  *hazard = placed;
  hazard->is_confirmed = true;
  hazard->is_ordinary = caught->is_ordinary;
  hazard->what = describe_meeting(checker, hazard, meeting);
  hazard->witness = describe_briefly(naming, &caught->trace);
  hazard->caveat = describe_caveat(checker, caught);
  hazard->trace = caught->trace;
}

// One that merely follows is confirmed by the witness of any other, and is then listed under that one.
static void take_catches(Checker *checker) {
  Item item = function_item(checker->program, function_at(checker->program, checker->check.function));
  Naming naming = naming_of(&checker->program->paste.source, &item, checker->hunt.function, checker->arena);
  Hazard *hazards = checker->check.hazards.data;
  for (uint32_t i = 0; i < checker->check.hazards.count; i++)
    if (checker->catches[i].is_found)
      confirm(checker, i, &checker->catches[i], &naming);
  for (uint32_t i = 0; i < checker->check.hazards.count; i++)
    for (uint32_t other = 0;
         hazards[i].cause != NONE && !hazards[i].is_confirmed && other < checker->check.hazards.count;
         other++) {
      const Catch *caught = &checker->catches[other];
      if (!caught->is_found || !caught->meetings[i].is_met || hazards[other].classes != FC_INF)
        continue;
      hazards[i].cause = other;
      confirm(checker, i, caught, &naming);
    }
}

static void sort_by_rank(Check *check, Arena *arena) {
  const Hazard *unsorted = arena_copy(arena, check->hazards.data, check->hazards.count * sizeof(Hazard));
  uint32_t *places = arena_indices(arena, check->hazards.count), next = 0;
  for (int rank = 0; rank < 3; rank++)
    for (uint32_t i = 0; i < check->hazards.count; i++)
      if (hazard_rank(&unsorted[i]) == rank && !unsorted[i].is_disproved)
        check->hazards.data[places[i] = next++] = unsorted[i];
  check->hazards.count = next;
  EACH(hazard, &check->hazards)
    hazard->cause = hazard->cause == NONE ? NONE : places[hazard->cause];
}

Check check_function(Program *program, uint32_t index, Arena *arena) {
  Checker checker = {.program = program,
                     .arena = arena,
                     .check = {.function = index,
                               .name = program_item(program, index)->name,
                               .assumes_finite = !program_assumptions(program, index)->on_rest}};
  checker.assumptions = assumptions_with_rest(&checker, "finite", false);
  find_candidates(&checker);
  const Facts *premises = &checker.roots.data->premises;
  checker.hunt.function = without_promises(&checker, index);
  checker.hunt.world = (RunWorld){&program->outside.module, find_callee, is_never_written, &checker};
  checker.hunt.rules = (Rules){premises->arguments, {0}, checker.assumptions.memory};
  EACH(assumed, &checker.assumptions.all)
    EACH(bound, &premises->assumed) {
      if (bound->value == assumed->value)
        PUSH(arena, &checker.hunt.rules.assumed, *bound);
    }
  checker.catches = checker.hunt.goals.count ? hunt_for(&checker.hunt, arena) : NULL;
  settle_open_hazards(&checker);
  take_catches(&checker);
  EACH(hazard, &checker.check.hazards)
    hazard->cause = hazard->cause != NONE && checker.check.hazards.data[hazard->cause].is_disproved
                        ? NONE
                        : hazard->cause;
  explain_open_hazards(&checker);
  check_promises(&checker);
  sort_by_rank(&checker.check, arena);
  EACH(pool, &checker.pools)
    pool_free(*pool);
  return checker.check;
}

static bool has_fp(const IrFunction *function) {
  EACH(value, &function->values) {
    if (type_is_fp(value->type))
      return true;
  }
  return function->callees.count;
}

IndexVec entries_among(Program *program, IndexVec functions, Arena *arena) {
  IndexVec entries = {0};
  Map is_listed = {0};
  EACH(index, &functions) {
    const Facts *facts = program_facts(program, *index), *callers[MAX_ENTRIES] = {facts};
    uint32_t count = !facts ? 0 : is_entry(program, *index) ? 1 : program_entries(program, *index, callers);
    for (uint32_t i = 0; i < count; i++) {
      uint32_t entry = callers[i] == facts ? *index : function_named(program, callers[i]->function->name);
      if (entry == NONE || map_get(&is_listed, entry) != NONE || !has_fp(callers[i]->function) ||
          !is_entry(program, entry))
        continue;
      map_put(arena, &is_listed, entry, 0);
      PUSH(arena, &entries, entry);
    }
  }
  return entries;
}
