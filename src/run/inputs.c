#include "run/inputs.h"

// One of the typed inputs, as in "1.5", "%v = <1, 2>" or "%p = {1, 2, 3}".
typedef struct {
  Str name;    // with its sigil unless it is one from the source; or "*"; empty if it goes by its position
  char opener; // of a list; NUL for a single value
  StrVec values;
  bool is_used;
} Given;

typedef struct {
  Arena *arena;
  const Naming *naming;
  const IrFunction *function;
  VEC(Given) all;
  Str problem; // the first
} Typed;

PRINTF_LIKE(2) static void refuse(Typed *typed, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (!typed->problem.length)
    typed->problem = str_vformat(typed->arena, format, arguments);
  va_end(arguments);
}

// The first of these characters outside quotes and brackets, or else the end.
static const char *find_outside(Str text, const char *wanted) {
  int depth = 0;
  bool is_quoted = false;
  const char *at = text.data;
  for (; at < str_end(text) && (is_quoted || depth || !strchr(wanted, *at)); at++) {
    is_quoted ^= *at == '"';
    depth += is_quoted ? 0
                       : (*at == '<' || *at == '{') -
                             ((*at == '>' && (at == text.data || at[-1] != '-')) || *at == '}');
  }
  return at;
}

static StrVec split_at_commas(Str text, Arena *arena) {
  StrVec parts = {0};
  for (const char *start = text.data, *end; start <= str_end(text); start = end + 1) {
    end = find_outside(str_between(start, str_end(text)), ",");
    Str part = str_copy(arena, str_trim(str_between(start, end)));
    PUSH(arena, &parts, part);
  }
  return parts;
}

static Given *given_as(const Typed *typed, Str name) {
  EACH(given, &typed->all) {
    if (name.length && str_equal(given->name, name))
      return given;
  }
  return NULL;
}

static bool has_slots(const IrValue *argument) {
  return argument->type->kind != TYPE_AGGREGATE && datum_can_hold(argument->type);
}

static void check_name(Typed *typed, Str name) {
  enum { MOST_LISTED = 200 };
  if (given_as(typed, name))
    refuse(typed, "`%.*s` is given twice", STR_ARG(name));
  if (!str_starts(name, "%"))
    return;
  Str base = str_between(name.data, find_outside(name, "[<"));
  Text names = {.arena = typed->arena};
  for (ValueId id = 0; id < typed->function->argument_count; id++) {
    const IrValue *argument = ir_value(typed->function, id);
    if (str_is(base, argument->name)) {
      if (!has_slots(argument))
        refuse(typed, "a run cannot follow `%s`, which is %.*s", argument->name,
               STR_ARG(argument->type->text));
      return;
    }
    if (names.count < MOST_LISTED)
      text_join(&names, ", ", str_from(argument->name));
  }
  refuse(typed, "there is no argument `%.*s`; the function has %.*s", STR_ARG(base),
         STR_ARG(names.count ? text_str(&names) : STR("none")));
}

// Otherwise a value that was meant for it would go to the next.
static void check_positions(Typed *typed) {
  for (ValueId id = 0; id < typed->function->argument_count; id++) {
    const IrValue *argument = ir_value(typed->function, id);
    if (!has_slots(argument))
      refuse(typed, "a run cannot follow `%s`, which is %.*s, so the other inputs need their names",
             argument->name, STR_ARG(argument->type->text));
  }
}

static Str with_sigil(const Typed *typed, Str name) {
  Str base = str_between(name.data, find_outside(name, "[<-"));
  bool has_sigil = str_starts(name, "%") || str_starts(name, "@") || str_is(name, "*");
  for (ValueId id = 0; id < typed->function->argument_count; id++)
    has_sigil |= base.length && str_equal(base, typed->naming->parameters[id].name);
  return has_sigil ? name : str_format(typed->arena, "%%%.*s", STR_ARG(name));
}

static void read_given(Typed *typed, Str text) {
  Given given = {0};
  const char *equals = find_outside(text, "=");
  if (equals < str_end(text)) {
    Str name = str_trim(str_between(text.data, equals));
    given.name = with_sigil(typed, name);
    check_name(typed, given.name);
    text = str_trim(str_between(equals + 1, str_end(text)));
  } else {
    check_positions(typed);
  }
  if ((str_starts(text, "<") && str_ends(text, ">")) || (str_starts(text, "{") && str_ends(text, "}"))) {
    given.opener = *text.data;
    text = (Str){text.data + 1, text.length - 2};
  }
  given.values = split_at_commas(text, typed->arena);
  EACH(value, &given.values) {
    if (!value->length)
      refuse(typed, "input %u lacks a value", typed->all.count + 1);
  }
  PUSH(typed->arena, &typed->all, given);
}

// What a list would name to give this slot a value, and at which of its elements.
typedef struct {
  Str name, source_name;
  char opener;
  uint32_t index;
} Element;

static Element element_of_slot(const Typed *typed, const Trace *trace, uint32_t index) {
  const InputSlot *slot = &trace->slots[index];
  if (slot->kind == INPUT_MEMORY)
    return (Element){slot_name(typed->naming, trace->slots, slot->pointer),
                     source_name(typed->naming, trace->slots, slot->pointer), '{', element_index(slot)};
  return slot->kind == INPUT_ARGUMENT && slot->lane != NONE
             ? (Element){str_from(ir_value(typed->function, slot->source)->name),
                         typed->naming->parameters[slot->source].name, '<', slot->lane}
             : (Element){0};
}

static Given *given_as_either(const Typed *typed, Str name, Str source_name, const char *suffix) {
  Given *given =
      name.length ? given_as(typed, str_format(typed->arena, "%.*s%s", STR_ARG(name), suffix)) : NULL;
  return given || !source_name.length
             ? given
             : given_as(typed, str_format(typed->arena, "%.*s%s", STR_ARG(source_name), suffix));
}

static Given *next_by_position(const Typed *typed) {
  EACH(given, &typed->all) {
    if (!given->name.length && !given->is_used)
      return given;
  }
  return NULL;
}

// Empty if the list does not reach that far.
static Str take_element(Typed *typed, Given *list, Element element, const IrType *whole) {
  list->is_used = true;
  if (list->opener != element.opener)
    refuse(typed,
           element.opener == '<' ? "`%.*s` is a vector, which is written as in <1, 2>"
                                 : "`%.*s` is a pointer; what it points to is written as in {1, 2}",
           STR_ARG(element.name));
  else if (element.opener == '<' && list->values.count != whole->lanes)
    refuse(typed, "`%.*s` has %u lanes, not %u", STR_ARG(element.name), whole->lanes, list->values.count);
  return element.index < list->values.count ? list->values.data[element.index] : (Str){0};
}

// The closer a name is to the slot, the sooner it counts. Positions come last but for "*".
static Str value_for(Typed *typed, const Trace *trace, uint32_t index, Str name) {
  Element element = element_of_slot(typed, trace, index);
  Given *single = given_as_either(typed, name, source_name(typed->naming, trace->slots, index), ""),
        *list = given_as_either(typed, element.name, element.source_name, ""),
        *next = next_by_position(typed);
  // A global's first element goes by the global's own name.
  bool is_in_global = element.opener == '{' && trace->slots[trace->slots[index].pointer].kind == INPUT_GLOBAL;
  list = is_in_global && list && !list->opener ? NULL : list;
  single = single == list ? NULL : single;
  if (list && trace->slots[index].is_rest &&
      list->values.count > trace->slots[index].offset / (int64_t)type_store_size(trace->slots[index].type))
    refuse(typed, "a run follows at most %d inputs", MAX_SINGLE_INPUTS);
  if (!single && !list && next && next->opener == '<' && element.opener == '<' && !element.index)
    (list = next)->name = element.name;
  Str listed =
      list ? take_element(typed, list, element, ir_value(typed->function, trace->slots[index].source)->type)
           : (Str){0};
  if (listed.length && single)
    refuse(typed, "`%.*s` is given twice", STR_ARG(name));
  if (listed.length)
    return listed;
  if (!single && element.opener == '{')
    single = given_as_either(typed, element.name, element.source_name, "[*]");
  if (!single && next && trace->slots[index].is_rest)
    refuse(typed, "a run follows at most %d inputs", MAX_SINGLE_INPUTS);
  single = single ? single : next ? next : given_as(typed, STR("*"));
  if (!single) {
    refuse(typed, "%s`%.*s` has no value; *=0 gives one to all that lack it",
           trace->slots[index].kind == INPUT_MEMORY ? "the run reads memory where " : "", STR_ARG(name));
    return (Str){0};
  }
  single->is_used = true;
  if (single->opener)
    refuse(typed, "`%.*s` takes one value, not a list", STR_ARG(name));
  return single->values.data[0];
}

static void fill_slot(Typed *typed, const Trace *trace, uint32_t index, uint64_t *bits) {
  const IrType *type = trace->slots[index].type;
  Str name = slot_name(typed->naming, trace->slots, index), value = value_for(typed, trace, index, name);
  const char *problem = typed->problem.length ? NULL : parse_lane(value, type, bits);
  if (problem)
    refuse(typed, "`%.*s` is %.*s, and `%.*s` %s", STR_ARG(name), STR_ARG(type->text), STR_ARG(value),
           problem);
}

// What describes memory or inputs at large need not be read, as long as it is of the right kind.
static bool may_go_unused(const Typed *typed, const Trace *trace, const Given *given) {
  Str pointer = given->name;
  if (given->opener ? given->opener != '{' : !str_ends(pointer, "[*]"))
    return str_is(given->name, "*");
  pointer.length -= given->opener ? 0 : STR("[*]").length;
  for (uint32_t i = 0; i < trace->slot_count; i++)
    if (trace->slots[i].type->kind == TYPE_POINTER &&
        (str_equal(pointer, slot_name(typed->naming, trace->slots, i)) ||
         str_equal(pointer, source_name(typed->naming, trace->slots, i))))
      return true;
  return false;
}

static void check_all_used(Typed *typed, const Trace *trace) {
  EACH(given, &typed->all) {
    if (given->is_used || may_go_unused(typed, trace, given))
      continue;
    if (trace->slot_count >= MAX_SINGLE_INPUTS)
      refuse(typed, "a run follows at most %d inputs", MAX_SINGLE_INPUTS);
    else if (given->name.length)
      refuse(typed, "the run reads no number at `%.*s`", STR_ARG(given->name));
    else
      refuse(typed, "the run has no use for input %u, `%.*s`", (uint32_t)(given - typed->all.data) + 1,
             STR_ARG(given->values.data[0]));
  }
}

// Which memory a run reads next depends on the inputs before, so it is run again after each that is filled
// in.
Str run_with_typed_inputs(const WitnessQuestion *question, const Naming *naming, Str text, Trace *trace) {
  Arena *arena = naming->arena;
  Typed typed = {.arena = arena, .naming = naming, .function = question->facts->function};
  StrVec parts = str_trim(text).length ? split_at_commas(text, arena) : (StrVec){0};
  if (parts.count > MAX_INPUTS)
    refuse(&typed, "a run follows at most %d inputs", MAX_SINGLE_INPUTS);
  for (uint32_t i = 0; i < parts.count && !typed.problem.length; i++)
    read_given(&typed, parts.data[i]);
  Inputs inputs = {0};
  Arena scratch = {0};
  for (uint32_t slot = 0; !typed.problem.length; slot++) {
    arena_reset(&scratch);
    *trace = trace_run(question, &inputs, 0, &scratch);
    if (slot >= trace->slot_count)
      break;
    if (trace->slots[slot].type->kind != TYPE_POINTER)
      fill_slot(&typed, trace, slot, &inputs.bits[slot]);
  }
  arena_free(&scratch);
  *trace = trace_run(question, &inputs, 0, arena);
  check_all_used(&typed, trace);
  return typed.problem;
}
