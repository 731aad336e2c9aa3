// Finds what the places in assumptions name. Memory has no type, so its elements are taken to have that of
// the first load from there, an FP one if there is any.
#include "analysis/calls/assumed.h"

#include "read/debug_info.h"

enum { MAX_TYPE_DEPTH = 3, MAX_TYPE_VISITS = 64 };

static ValueId value_named(const IrFunction *function, Str name) {
  for (ValueId id = 0; id < function->instruction_end; id++)
    if (ir_value(function, id)->name && str_is(name, ir_value(function, id)->name))
      return id;
  return NONE;
}

// Empty unless the paste has such a global, or the function names it all the same.
static Str global_named(const Program *program, const IrFunction *function, Str name) {
  str_consume(&name, "@");
  const Item *item = source_find(&program->paste.source, &program->paste.source.globals, name);
  bool is_named = item && item->kind == ITEM_GLOBAL;
  for (ValueId id = function->instruction_end; id < function->values.count && !is_named; id++)
    is_named = ir_value(function, id)->op == OP_GLOBAL && str_is(name, ir_value(function, id)->symbol);
  return is_named ? name : (Str){0};
}

// Takes a name from the start of a place, up to where its memory is picked out.
static Str take_name(Str *place) {
  Str rest = *place;
  bool is_of_ir = str_starts(rest, "%") || str_starts(rest, "@");
  if (str_consume(&rest, "%\"") || str_consume(&rest, "@\""))
    str_split(&rest, '"');
  while (rest.length && *rest.data != '[' && (is_of_ir || (*rest.data != '.' && !str_starts(rest, "->"))))
    rest = str_skip(rest, 1);
  Str name = str_between(place->data, rest.data);
  *place = rest;
  return name;
}

// As in "->light.colour[*]". False if the source has no such thing, or it lies behind a second pointer.
static bool follow_members(const Source *source, Str path, SourceType *type, AssumedMemory *memory) {
  if (!str_consume(&path, "->"))
    str_consume(&path, "."); // of a reference
  for (*type = element_of(source, *type); *type;) {
    *type = member_of(source, *type, take_name(&path), &memory->first);
    memory->last = memory->first;
    if (str_is(path, "[*]") && is_array(source, *type)) {
      memory->last += size_of_type(source, *type) - 1;
      *type = element_of(source, *type);
      return memory->last >= memory->first;
    }
    if (!str_consume(&path, "."))
      return *type && !path.length;
  }
  return false;
}

static bool read_selector(const Source *source, Str selector, SourceType *type, AssumedMemory *memory) {
  uint32_t offset = 0;
  if (str_is(selector, "[*]")) {
    *type = element_of(source, *type);
    memory->first = INT64_MIN;
    memory->last = INT64_MAX;
    return true;
  }
  bool is_before = str_consume(&selector, "[-");
  if (!is_before && !str_consume(&selector, "[+"))
    return !selector.length || follow_members(source, selector, type, memory);
  bool has_number = str_consume_number(&selector, &offset);
  memory->first = memory->last = is_before ? -(int64_t)offset : offset;
  *type = NULL;
  return has_number && str_is(selector, "]");
}

static const IrType *preferred(const IrType *first, const IrType *second) {
  return !first || (second && type_is_fp(second) && !type_is_fp(first)) ? second : first;
}

static bool may_read(const AssumedMemory *memory, Element element, const IrType *loaded) {
  return memory->first == INT64_MIN || !element.has_offset ||
         (element.offset <= memory->last &&
          element.offset + (int64_t)type_store_size(loaded) > memory->first);
}

// Of the loads of the memory's global, or else through `start`, whose object is one of this function's; also
// in the functions that it calls.
static const IrType *type_of_elements(Program *program, uint32_t index, const AssumedMemory *memory,
                                      Element start, int depth, int *visits) {
  const EntryMemory *entry = program_entry_memory(program, index);
  const Function *function = function_at(program, index);
  const IrFunction *ir = function->reading.ir;
  const IrType *type = NULL;
  for (ValueId id = ir->argument_count; id < ir->instruction_end && !(type && type_is_fp(type)); id++) {
    const IrValue *value = ir_value(ir, id);
    uint32_t callee = value->flags & FLAG_DEFINED ? function->analysis.callees.data[value->index] : NONE;
    const IrFunction *called =
        callee == NONE || depth == MAX_TYPE_DEPTH ? NULL : function_at(program, callee)->reading.ir;
    bool is_read = (value->op == OP_LOAD || ir_is_masked_load(ir, value)) && type_is_number(value->type) &&
                   !value->type->is_scalable;
    uint32_t pointers = is_read ? 1 : called ? MIN(value->operand_count, called->argument_count) : 0;
    if (called && start.object == NONE && ++*visits <= MAX_TYPE_VISITS)
      type = preferred(type, type_of_elements(program, callee, memory, start, depth + 1, visits));
    for (uint32_t i = 0; i < pointers; i++) {
      Element element = element_behind(entry, value->operands[i], start);
      if (start.object == NONE ? !element.global || !str_is(memory->global, element.global)
                               : element.object != start.object)
        continue;
      element.object = i;
      if (is_read)
        type = preferred(type, may_read(memory, element, value->type) ? value->type->scalar : NULL);
      else if (++*visits <= MAX_TYPE_VISITS)
        type = preferred(type, type_of_elements(program, callee, memory, element, depth + 1, visits));
    }
  }
  return type;
}

const IrType *program_element_type(Program *program, uint32_t index, ValueId pointer) {
  AssumedMemory all = {.first = INT64_MIN, .last = INT64_MAX};
  return type_of_elements(program, index, &all, (Element){.object = pointer, .has_offset = true}, 0,
                          &(int){0});
}

static const char *resolve_place(Program *program, uint32_t index, Assumed *assumed,
                                 AssumedMemories *memories) {
  const Source *source = &program->paste.source;
  const IrFunction *function = function_at(program, index)->reading.ir;
  Item item = function_item(program, function_at(program, index));
  Str selector = assumed->assumption.place, name = take_name(&selector);
  SourceType type = NULL;
  bool is_of_ir = str_starts(name, "%") || str_starts(name, "@");
  ValueId id = is_of_ir ? NONE : find_parameter(source, &item, function, name, &type);
  id = id == NONE ? value_named(function, name) : id;
  AssumedMemory memory = {.argument = id,
                          .global = id == NONE ? global_named(program, function, name) : (Str){0}};
  if (is_about_the_rest(&memory))
    return is_of_ir ? "there is no such value"
                    : "no parameter in the debug info, and no global, has that name";
  const IrValue *value = id == NONE ? NULL : ir_value(function, id);
  if (value && !selector.length) {
    assumed->value = id;
    assumed->assumption.is_unsigned = is_unsigned_type(source, type);
    return assumption_problem(&assumed->assumption, value->type, &ir_promise(function, value)->limits);
  }
  if (value && (value->block != NONE || value->type->kind != TYPE_POINTER))
    return "only an argument that is a pointer, or a global, leads to memory";
  if (!read_selector(source, selector, &type, &memory))
    return "memory is picked out as in `%p[*]` or `%p[+8]`, or with debug info as in `p->field`";
  memory.type =
      type_of_elements(program, index, &memory, (Element){.object = id, .has_offset = true}, 0, &(int){0});
  if (!memory.type)
    return "the function loads no number from there";
  memory.assumption = assumed->assumption;
  memory.assumption.is_unsigned = is_unsigned_type(source, type);
  const char *problem = assumption_problem(&memory.assumption, memory.type, &(Limits){0});
  // One that allows anything still keeps "*" away.
  if (!problem || problem == assumption_says_nothing)
    PUSH(&program->analysis_arena, memories, memory);
  return problem;
}

const Assumptions *program_assumptions(Program *program, uint32_t index) {
  static const Assumptions none;
  Function *function = function_at(program, index);
  if (!program->options.assumptions.count)
    return &none;
  if (function->analysis.assumptions)
    return function->analysis.assumptions;
  program_find_components(program, index);
  Arena *arena = &program->analysis_arena;
  Assumptions *found = NEW(arena, Assumptions, 1);
  EACH(assumption, &program->options.assumptions) {
    if (!assumption_is_about(assumption, function->reading.ir->name))
      continue;
    Assumed assumed = {.assumption = *assumption, .value = NONE};
    if (!str_is(assumption->place, "*"))
      assumed.problem = resolve_place(program, index, &assumed, &found->memory);
    else if (!found->on_rest || !str_is(assumption->function, "*"))
      found->on_rest = assumption;
    PUSH(arena, &found->all, assumed);
  }
  if (found->on_rest && !program_has_all_callers(program, index))
    PUSH(arena, &found->memory, (AssumedMemory){.argument = NONE, .assumption = *found->on_rest});
  return function->analysis.assumptions = found;
}
