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

static bool covers(const AssumedMemory *memory, Element element) {
  return memory->object == element.object && memory->type == element.type &&
         (memory->first == INT64_MIN ||
          (element.has_offset && element.offset >= memory->first && element.offset <= memory->last));
}

static bool is_variable(const Source *source, Str name) {
  const Item *global = source_find(source, &source->globals, name);
  return global && !str_find(global->text, " constant ");
}

// Whether it comes from the outside, through an argument, a variable, or pointers that those hold.
static bool is_input(const Program *program, const EntryMemory *entry, ValueId object) {
  for (int depth = 0; object != NONE && depth < MAX_POINTER_CHAIN; depth++) {
    const IrValue *value = ir_value(entry->places.function, object);
    if (value->op == OP_GLOBAL)
      return is_variable(&program->paste.source, str_from(value->symbol));
    if (value->op != OP_LOAD)
      return value->op == OP_ARGUMENT || (value->op == OP_CALL && !(value->flags & FLAG_DEFINED));
    object = element_behind(entry, value->operands[0], (Element){0}).object;
  }
  return false;
}

// The one about all inputs leaves out each element that may have an assumption of its own.
static bool narrow_by_own(Program *program, uint32_t index, Element element, Fact *fact) {
  bool is_narrowed = false, may_be_taken = false;
  EACH(memory, &program_assumptions(program, index)->memory) {
    bool applies = memory->object != NONE
                       ? covers(memory, element)
                       : !may_be_taken && type_is_fp(element.type) &&
                             is_input(program, program_entry_memory(program, index), element.object);
    may_be_taken |= applies || (memory->object == element.object && !element.has_offset);
    is_narrowed |= applies;
    if (applies)
      apply_assumption_to(fact, element.type, &memory->assumption);
  }
  return is_narrowed;
}

static bool narrow_by_callers(Query *query, uint32_t index, Element element, Fact *fact) {
  Program *program = query->program;
  const IrFunction *function = function_at(program, index)->reading.ir;
  if (element.object >= function->argument_count || !program_knows_callers(program, index) ||
      !program->callers.sites[index].count)
    return false;
  Fact joined = fact_empty(element.type);
  EACH(site, &program->callers.sites[index]) {
    const IrValue *call = ir_value(function_at(program, site->function)->reading.ir, site->call);
    if (--query->sites_left < 0 || (call->flags & FLAG_MISMATCHED) ||
        call->operand_count != function->argument_count)
      return false;
    const EntryMemory *entry = program_entry_memory(program, site->function);
    Element passed = element_behind(entry, call->operands[element.object], element);
    Fact held = fact_any(element.type, 0);
    bool is_own = passed.object != NONE && narrow_by_own(program, site->function, passed, &held);
    if (!(narrow_by_callers(query, site->function, passed, &held) || is_own) ||
        !is_as_on_entry(entry, site->call, passed))
      return false;
    fact_join(&joined, &held, element.type);
  }
  fact_meet(fact, &joined, element.type);
  return true;
}

// Whether the load takes whole numbers from memory that the function did not make. If so, gives the first of
// them.
static bool reads_elements(const EntryMemory *entry, const IrValue *load, Element *first) {
  if (load->op != OP_LOAD || !type_is_number(load->type) || load->type->is_scalable || load->type->bits % 8 ||
      load->type->bits > 64 || (load->flags & (FLAG_VOLATILE | FLAG_MAY_BE_UNWRITTEN | FLAG_PROMOTED)) ||
      !ir_is_reachable(entry->places.function, load))
    return false;
  *first =
      element_behind(entry, load->operands[0], (Element){.has_offset = true, .type = load->type->scalar});
  uint64_t size = type_store_size(first->type);
  return first->object != NONE &&
         (load->index >= size || (first->has_offset && (uint64_t)first->offset % size == 0));
}

static void bound_loads(Program *program, uint32_t index, bool takes_own, Bounds *bounds, Arena *arena) {
  const EntryMemory *entry = program_entry_memory(program, index);
  const IrFunction *function = entry->places.function;
  for (ValueId id = function->argument_count; id < function->instruction_end; id++) {
    const IrValue *load = ir_value(function, id);
    Element element;
    if (!reads_elements(entry, load, &element))
      continue;
    // With a variable offset, all lanes are alike.
    element.has_offset &= load->type->lanes <= MAX_PARTS;
    uint32_t lanes = element.has_offset ? load->type->lanes : 0;
    for (uint32_t lane = 0; lane < MAX(lanes, 1); lane++) {
      Bound bound = {id, lanes ? lane : NONE, fact_any(element.type, 0)};
      bool is_own = takes_own && narrow_by_own(program, index, element, &bound.fact);
      if ((narrow_by_callers(&(Query){program, MAX_SITES}, index, element, &bound.fact) || is_own) &&
          is_as_on_entry(entry, id, element))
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

Bounds inherited_bounds(Program *program, uint32_t index, Arena *arena) {
  Bounds bounds = {0};
  if (may_assume_memory(program) && program_knows_callers(program, index))
    bound_loads(program, index, false, &bounds, arena);
  return bounds;
}

bool comes_from_unknown_call(const IrFunction *function, const IrValue *value) {
  if (value->op == OP_EXTRACT_VALUE)
    value = ir_operand(function, value, 0);
  return value->op == OP_CALL && !(value->flags & FLAG_DEFINED);
}

static Bound bound_of(const IrFunction *function, ValueId id, const Assumption *assumption) {
  Bound bound = {id, NONE, fact_any(ir_value(function, id)->type, 0)};
  apply_assumption_to(&bound.fact, ir_value(function, id)->type, assumption);
  return bound;
}

Bounds assumed_bounds(Program *program, uint32_t index, Arena *arena) {
  const Assumptions *assumptions = program_assumptions(program, index);
  const IrFunction *function = function_at(program, index)->reading.ir;
  if (!assumptions->all.count)
    return inherited_bounds(program, index, arena);
  Bounds bounds = {0}, loads = {0};
  bool *is_named = NEW(arena, bool, function->values.count);
  EACH(assumed, &assumptions->all) {
    if (assumed->value != NONE)
      is_named[assumed->value] = true;
    if (assumed->value != NONE && !assumed->problem)
      PUSH(arena, &bounds, bound_of(function, assumed->value, &assumed->assumption));
  }
  if (may_assume_memory(program))
    bound_loads(program, index, true, &loads, arena);
  EACH(load, &loads) {
    if (!is_named[load->value])
      PUSH(arena, &bounds, *load);
  }
  for (ValueId id = 0; assumptions->on_rest && id < function->instruction_end; id++) {
    const IrValue *value = ir_value(function, id);
    if (type_is_fp(value->type) && !is_named[id] &&
        (id < function->argument_count ? !program_has_all_callers(program, index)
                                       : comes_from_unknown_call(function, value)))
      PUSH(arena, &bounds, bound_of(function, id, assumptions->on_rest));
  }
  return bounds;
}

ValueId load_left_unbounded(Program *program, uint32_t index, const AssumedMemory *memory) {
  const EntryMemory *entry = program_entry_memory(program, index);
  const IrFunction *function = entry->places.function;
  for (ValueId id = function->argument_count; id < function->instruction_end; id++) {
    const IrValue *load = ir_value(function, id);
    Element element;
    if (reads_elements(entry, load, &element) && !load->origin && covers(memory, element) &&
        !is_as_on_entry(entry, id, element))
      return id;
  }
  return NONE;
}
