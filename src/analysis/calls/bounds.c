// Turns assumptions into bounds on values. One on memory is about what it holds on entry, so it bounds only
// the loads that nothing can have written before. An internal function inherits the join of what all its
// callers pass. That is found from the IR and the assumptions alone, never from facts, so even a callee's
// general facts may rest on it.
#include "analysis/calls/assumed.h"

enum { MAX_SITES = 48, MAX_POINTER_CHAIN = 4 };

typedef struct {
  Program *program;
  int sites_left; // which also bounds the recursion
} Query;

static bool is_in_object(const AssumedMemory *memory, Element element) {
  return element.global ? str_is(memory->global, element.global)
                        : memory->argument != NONE && memory->argument == element.object;
}

static bool may_overlap(const AssumedMemory *memory, Element element) {
  return is_in_object(memory, element) &&
         (memory->first == INT64_MIN || !element.has_offset ||
          (element.offset + (int64_t)type_store_size(element.type) > memory->first &&
           element.offset < memory->last + (int64_t)type_store_size(memory->type)));
}

static bool covers(const AssumedMemory *memory, Element element) {
  return is_in_object(memory, element) && memory->type == element.type &&
         (memory->first == INT64_MIN ||
          (element.has_offset && element.offset >= memory->first && element.offset <= memory->last));
}

static bool is_variable(const Source *source, Str name) {
  const Item *global = source_find(source, &source->globals, name);
  return global && !str_find(global->text, " constant ");
}

// Whether it comes from the outside, through an argument, a variable, or pointers that those hold.
static bool is_input(const Program *program, const EntryMemory *entry, Element element) {
  for (int depth = 0; element.object != NONE && depth < MAX_POINTER_CHAIN; depth++) {
    if (element.global)
      return is_variable(&program->paste.source, str_from(element.global));
    const IrValue *value = ir_value(entry->places.function, element.object);
    if (value->op != OP_LOAD)
      return value->op == OP_ARGUMENT || (value->op == OP_CALL && !(value->flags & FLAG_DEFINED));
    element = element_behind(entry, value->operands[0], (Element){0});
  }
  return false;
}

// The one about all inputs leaves out each element that may have an assumption of its own.
static bool narrow_by_own(Program *program, const Assumptions *assumptions, const EntryMemory *entry,
                          Element element, Fact *fact) {
  bool is_narrowed = false, may_be_taken = false;
  EACH(memory, &assumptions->memory) {
    bool applies = is_about_the_rest(memory)
                       ? !may_be_taken && type_is_fp(element.type) && is_input(program, entry, element)
                       : covers(memory, element);
    may_be_taken |= may_overlap(memory, element);
    is_narrowed |= applies;
    if (applies)
      apply_assumption_to(fact, element.type, &memory->assumption);
  }
  return is_narrowed;
}

static bool narrow_by_callers(Query *query, uint32_t index, Element element, Fact *fact) {
  Program *program = query->program;
  const IrFunction *function = function_at(program, index)->reading.ir;
  if ((element.object >= function->argument_count && !element.global) ||
      !program_knows_callers(program, index) || !program->callers.sites[index].count)
    return false;
  Fact joined = fact_empty(element.type);
  EACH(site, &program->callers.sites[index]) {
    const IrFunction *caller = function_at(program, site->function)->reading.ir;
    const IrValue *call = ir_value(caller, site->call);
    if (--query->sites_left < 0 || !ir_call_fits(caller, call, function))
      return false;
    const EntryMemory *entry = program_entry_memory(program, site->function);
    Element passed = element.global ? element_in(entry, element)
                                    : element_behind(entry, call->operands[element.object], element);
    Fact held = fact_any(element.type, 0);
    bool is_own = passed.object != NONE &&
                  narrow_by_own(program, program_assumptions(program, site->function), entry, passed, &held);
    if (!(narrow_by_callers(query, site->function, passed, &held) || is_own) ||
        !is_as_on_entry(entry, NULL, site->call, passed))
      return false;
    fact_join(&joined, &held, element.type);
  }
  fact_meet(fact, &joined, element.type);
  return true;
}

// Whether the load takes whole numbers from memory that the function did not make. If so, gives the first of
// them.
static bool reads_elements(const EntryMemory *entry, const IrValue *load, Element *first) {
  if (load->op != OP_LOAD || load->block == NONE || !type_is_number(load->type) || load->type->is_scalable ||
      load->type->bits % 8 || load->type->bits > 64 ||
      (load->flags & (FLAG_VOLATILE | FLAG_MAY_BE_UNWRITTEN | FLAG_PROMOTED)) ||
      !ir_is_reachable(entry->places.function, load))
    return false;
  *first =
      element_behind(entry, load->operands[0], (Element){.has_offset = true, .type = load->type->scalar});
  uint64_t size = type_store_size(first->type);
  return first->object != NONE &&
         (load->index >= size ||
          steps_by_multiples(entry->places.function, load->operands[0], first->object, size));
}

static void bound_loads(Program *program, uint32_t index, const EntryMemory *entry,
                        const Assumptions *assumptions, Bounds *bounds, Arena *arena) {
  const IrFunction *function = entry->places.function;
  Sweeps sweeps = sweeps_of(&entry->places);
  for (ValueId id = function->argument_count; id < function->values.count; id++) {
    const IrValue *load = ir_value(function, id);
    Element element;
    if (!reads_elements(entry, load, &element))
      continue;
    // With a variable offset, all lanes are alike.
    element.has_offset &= load->type->lanes <= MAX_PARTS;
    uint32_t lanes = element.has_offset ? load->type->lanes : 0;
    for (uint32_t lane = 0; lane < MAX(lanes, 1); lane++) {
      Bound bound = {id, lanes ? lane : NONE, element.type, fact_any(element.type, 0)};
      bool is_own = narrow_by_own(program, assumptions, entry, element, &bound.fact);
      if ((narrow_by_callers(&(Query){program, MAX_SITES}, index, element, &bound.fact) || is_own) &&
          is_as_on_entry(entry, &sweeps, id, element))
        PUSH(arena, bounds, bound);
      element.offset += (int64_t)type_store_size(element.type);
    }
  }
}

// A bare "%x" is the one place that cannot lead to memory.
bool may_assume_memory(const Program *program) {
  EACH(assumption, &program->options.assumptions) {
    if (!str_starts(assumption->place, "%") || str_ends(assumption->place, "]"))
      return true;
  }
  return false;
}

bool comes_from_unknown_call(const IrFunction *function, const IrValue *value) {
  if (value->op == OP_EXTRACT_VALUE)
    value = ir_operand(function, value, 0);
  return value->op == OP_CALL && !(value->flags & FLAG_DEFINED);
}

static Bound bound_of(const IrFunction *function, ValueId id, const Assumption *assumption) {
  const IrType *type = ir_value(function, id)->type;
  Bound bound = {id, NONE, type, fact_any(type, 0)};
  apply_assumption_to(&bound.fact, type, assumption);
  return bound;
}

static bool is_named(const Assumptions *assumptions, ValueId id) {
  EACH(assumed, &assumptions->all) {
    if (assumed->value == id)
      return true;
  }
  return false;
}

Bounds program_bounds(Program *program, uint32_t index, const IrFunction *ir, const Assumptions *assumptions,
                      Arena *arena) {
  Bounds bounds = {0}, loads = {0};
  EACH(assumed, &assumptions->all) {
    if (assumed->value != NONE && assumed->value >= ir->argument_count && !assumed->problem)
      PUSH(arena, &bounds, bound_of(ir, assumed->value, &assumed->assumption));
  }
  if (assumptions->memory.count || (may_assume_memory(program) && program_knows_callers(program, index)))
    bound_loads(program, index, entry_memory_of_expanded(program, ir, arena), assumptions, &loads, arena);
  EACH(load, &loads) {
    if (!is_named(assumptions, load->value))
      PUSH(arena, &bounds, *load);
  }
  for (ValueId id = ir->argument_count; assumptions->on_rest && id < ir->values.count; id++)
    if (type_is_fp(ir_value(ir, id)->type) && comes_from_unknown_call(ir, ir_value(ir, id)) &&
        !is_named(assumptions, id))
      PUSH(arena, &bounds, bound_of(ir, id, assumptions->on_rest));
  return bounds;
}

static Fact *narrowed_argument(const IrFunction *function, Fact *arguments, ValueId id,
                               const Assumption *assumption, Arena *arena) {
  if (!arguments) {
    arguments = NEW(arena, Fact, function->argument_count);
    for (ValueId other = 0; other < function->argument_count; other++)
      arguments[other] = fact_any(ir_value(function, other)->type, MAY_BE_POISON);
  }
  apply_assumption_to(&arguments[id], ir_value(function, id)->type, assumption);
  return arguments;
}

Fact *assumed_arguments(Program *program, uint32_t index, const Assumptions *assumptions, Fact *arguments,
                        Arena *arena) {
  const IrFunction *function = function_at(program, index)->reading.ir;
  EACH(assumed, &assumptions->all) {
    if (assumed->value < function->argument_count && !assumed->problem)
      arguments = narrowed_argument(function, arguments, assumed->value, &assumed->assumption, arena);
  }
  for (ValueId id = 0; assumptions->on_rest && id < function->argument_count; id++)
    if (type_is_fp(ir_value(function, id)->type) && !is_named(assumptions, id) &&
        !program_has_all_callers(program, index))
      arguments = narrowed_argument(function, arguments, id, assumptions->on_rest, arena);
  return arguments;
}

ValueId load_left_unbounded(Program *program, uint32_t index, const AssumedMemory *memory) {
  const EntryMemory *entry = program_entry_memory(program, index);
  const Facts *facts = program_facts(program, index);
  Sweeps sweeps = sweeps_of(&entry->places);
  for (ValueId id = facts->function->argument_count; id < facts->function->instruction_end; id++) {
    const IrValue *load = ir_value(facts->function, id);
    Element element;
    if (!reads_elements(entry, load, &element) || !covers(memory, element))
      continue;
    Fact any = fact_any(element.type, 0);
    if ((type_is_fp(element.type) ? fact_of(facts, id)->fp.classes == FC_ALL
                                  : fact_has_same_values(fact_of(facts, id), &any, element.type)) &&
        !is_as_on_entry(entry, &sweeps, id, element))
      return id;
  }
  return NONE;
}
