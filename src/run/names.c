#include "run/names.h"

#include "ir/places.h"

Naming naming_of(const Source *source, const Item *definition, const IrFunction *function, Arena *arena) {
  Naming naming = {arena, source, function, NEW(arena, Parameter, function->argument_count)};
  for (ValueId id = 0; id < MIN(function->argument_count, MAX_SINGLE_INPUTS); id++)
    naming.parameters[id].name = parameter_in(source, definition, function, id, &naming.parameters[id].type);
  return naming;
}

static Str with_lane(const Naming *naming, Str name, const InputSlot *slot) {
  return slot->lane == NONE || !name.length
             ? name
             : str_format(naming->arena, "%.*s<%u>", STR_ARG(name), slot->lane);
}

static Str name_in_memory(const Naming *naming, const InputSlot *slots, const InputSlot *slot, Str pointer) {
  return slot->is_rest ? str_format(naming->arena, "%.*s[*]", STR_ARG(pointer))
         : slots[slot->pointer].kind == INPUT_GLOBAL && !slot->offset
             ? pointer
             : str_format(naming->arena, "%.*s[%+lld]", STR_ARG(pointer), (long long)slot->offset);
}

static bool is_mangled_type(Str part) {
  return str_starts(part, "tdx") || str_starts(part, "sl_") ||
         (part.length > 1 && strchr("fipv", *part.data) && is_digit(part.data[1]));
}

Str brief_callee(const char *symbol) {
  Str name = str_from(symbol);
  if (!str_consume(&name, "llvm."))
    return name;
  str_split(&name, '.');
  str_consume(&name, "read.ptx.sreg.");
  const char *end = name.data;
  for (Str rest = name, part; rest.length && !is_mangled_type(part = str_split(&rest, '.'));)
    end = str_end(part);
  return str_between(name.data, end);
}

Str slot_name(const Naming *naming, const InputSlot *slots, uint32_t index) {
  const InputSlot *slot = &slots[index];
  switch (slot->kind) {
  case INPUT_ARGUMENT:
    return with_lane(naming, str_from(ir_value(naming->function, slot->source)->name), slot);
  case INPUT_GLOBAL: return str_format(naming->arena, "@%s", slot->symbol);
  case INPUT_CALL:
    return with_lane(
        naming,
        slot->ordinal
            ? str_format(naming->arena, "@%.*s()#%u", STR_ARG(brief_callee(slot->symbol)), slot->ordinal + 1)
            : str_format(naming->arena, "@%.*s()", STR_ARG(brief_callee(slot->symbol))),
        slot);
  default: return name_in_memory(naming, slots, slot, slot_name(naming, slots, slot->pointer));
  }
}

static Parameter in_source(const Naming *naming, const InputSlot *slots, uint32_t index) {
  const InputSlot *slot = &slots[index];
  if (slot->kind == INPUT_ARGUMENT)
    return (Parameter){with_lane(naming, naming->parameters[slot->source].name, slot),
                       naming->parameters[slot->source].type};
  Parameter pointer = slot->kind == INPUT_MEMORY ? in_source(naming, slots, slot->pointer) : (Parameter){0};
  if (!pointer.name.length)
    return pointer;
  SourceType type = is_array(naming->source, pointer.type) ? NULL : element_of(naming->source, pointer.type);
  uint32_t size = size_of_type(naming->source, type);
  Text path = {.arena = naming->arena};
  if (slot->is_rest || !size || slot->offset < 0 ||
      !add_path_to(&path, naming->source, &type, slot->offset % size) ||
      (slot->type->kind != TYPE_POINTER && size_of_type(naming->source, type) != type_store_size(slot->type)))
    return (Parameter){name_in_memory(naming, slots, slot, pointer.name), NULL};
  Str members = text_str(&path);
  bool is_member = slot->offset < size && str_consume(&members, ".");
  return (Parameter){is_member
                         ? str_format(naming->arena, "%.*s->%.*s", STR_ARG(pointer.name), STR_ARG(members))
                         : str_format(naming->arena, "%.*s[%lld]%.*s", STR_ARG(pointer.name),
                                      (long long)slot->offset / size, STR_ARG(members)),
                     type};
}

Str source_name(const Naming *naming, const InputSlot *slots, uint32_t index) {
  return in_source(naming, slots, index).name;
}

Str plain_name(const Naming *naming, const InputSlot *slots, uint32_t index) {
  Str name = source_name(naming, slots, index);
  if (name.length)
    return name;
  name = slot_name(naming, slots, index);
  return *name.data == '%' && is_letter(name.data[1]) ? str_skip(name, 1) : name;
}

Str name_in_source(const Naming *naming, const Item *definition, ValueId id) {
  const IrFunction *function = naming->function;
  const IrValue *value = ir_value(function, id);
  Place place = value->op == OP_LOAD && !value->type->lanes
                    ? place_at(&(Places){.function = function}, value->operands[0], 0)
                    : (Place){.base = NONE};
  InputSlot slots[] = {{.kind = INPUT_ARGUMENT, .source = place.base, .lane = NONE},
                       {INPUT_MEMORY, value->type, .offset = place.offset}};
  Str field = place.base < function->argument_count ? source_name(naming, slots, 1) : (Str){0};
  return field.length ? field : variable_of(naming->source, definition, function, id);
}

uint32_t element_index(const InputSlot *slot) {
  int64_t size = (int64_t)type_store_size(slot->type);
  return slot->kind != INPUT_MEMORY || slot->is_rest || slot->offset < 0 || slot->offset % size
             ? NONE
             : (uint32_t)(slot->offset / size);
}

Str slot_value(Arena *arena, const Trace *trace, uint32_t index) {
  const IrType *type = trace->slots[index].type;
  return describe_lane(arena, type, trace->inputs.bits[index] & bit_mask(type->bits), false);
}

Str describe_inputs(const Naming *naming, const Trace *trace) {
  Text text = {.arena = naming->arena};
  for (uint32_t i = 0; i < trace->slot_count; i++) {
    if (trace->slots[i].type->kind == TYPE_POINTER)
      continue;
    Str name = source_name(naming, trace->slots, i);
    name = name.length ? name : slot_name(naming, trace->slots, i);
    text_join(&text, ", ",
              str_format(naming->arena, "%.*s = %.*s", STR_ARG(name),
                         STR_ARG(slot_value(naming->arena, trace, i))));
  }
  return text_str(&text);
}

static Str brief_value(Arena *arena, const Trace *trace, uint32_t index) {
  Str value = slot_value(arena, trace, index);
  value.length -= str_ends(value, ".0") && !str_is(value, "-0.0") ? 2 : 0;
  return value;
}

// Fills in the slots of an array's first elements, if it has no others, and returns how many there are.
static uint32_t find_list(const Naming *naming, const Trace *trace, uint32_t pointer,
                          uint32_t elements[MAX_INPUTS]) {
  uint32_t count = 0, last = 0;
  const IrType *type = NULL;
  for (uint32_t i = 0; i < trace->slot_count; i++) {
    const InputSlot *slot = &trace->slots[i];
    if (slot->kind != INPUT_MEMORY || slot->pointer != pointer || slot->is_rest)
      continue;
    Str name = source_name(naming, trace->slots, i);
    uint32_t element = element_index(slot);
    if (element >= MAX_INPUTS || (type && type != slot->type) || slot->type->kind == TYPE_POINTER ||
        (name.length && (!str_ends(name, "]") ||
                         str_find(str_skip(name, source_name(naming, trace->slots, pointer).length), "->"))))
      return 0;
    type = slot->type;
    elements[element] = i;
    last = MAX(last, element);
    count++;
  }
  return count == last + 1 && (count > 1 || trace->slots[pointer].kind != INPUT_GLOBAL) ? count : 0;
}

// A long list that ends in one value many times over gives that for all the rest.
static void add_list(Text *text, Str name, const Trace *trace, const uint32_t *elements, uint32_t count,
                     uint32_t rest) {
  enum { MOST_REPEATS = 8 };
  uint32_t model = rest == NONE ? elements[count - 1] : rest, shown = count;
  while (shown && trace->inputs.bits[elements[shown - 1]] == trace->inputs.bits[model])
    shown--;
  bool has_rest = rest != NONE || count - shown > MOST_REPEATS;
  Text list = {.arena = text->arena};
  for (uint32_t i = 0; i < (has_rest ? shown : count); i++)
    text_join(&list, ", ", brief_value(text->arena, trace, elements[i]));
  if (list.count)
    text_join(text, ", ", str_format(text->arena, "%.*s={%.*s}", STR_ARG(name), STR_ARG(text_str(&list))));
  if (has_rest)
    text_join(text, ", ",
              str_format(text->arena, "%.*s[*]=%.*s", STR_ARG(name),
                         STR_ARG(brief_value(text->arena, trace, model))));
}

static uint32_t rest_behind(const Trace *trace, uint32_t pointer) {
  for (uint32_t i = MAX_SINGLE_INPUTS; i < trace->slot_count; i++)
    if (trace->slots[i].pointer == pointer)
      return i;
  return NONE;
}

Str describe_briefly(const Naming *naming, const Trace *trace) {
  Text text = {.arena = naming->arena};
  bool is_listed[MAX_INPUTS] = {false};
  for (uint32_t i = 0; i < trace->slot_count; i++) {
    const InputSlot *slot = &trace->slots[i];
    uint32_t elements[MAX_INPUTS], count = 0;
    if (slot->type->kind == TYPE_POINTER || (slot->kind == INPUT_MEMORY && is_listed[slot->pointer]))
      continue;
    if (slot->kind == INPUT_MEMORY && (count = find_list(naming, trace, slot->pointer, elements))) {
      is_listed[slot->pointer] = true;
      add_list(&text, plain_name(naming, trace->slots, slot->pointer), trace, elements, count,
               rest_behind(trace, slot->pointer));
    } else {
      text_join(&text, ", ",
                str_format(naming->arena, "%.*s=%.*s", STR_ARG(plain_name(naming, trace->slots, i)),
                           STR_ARG(brief_value(naming->arena, trace, i))));
    }
  }
  return text_str(&text);
}
