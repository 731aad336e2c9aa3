#include "run/inputs.h"

#include "ir/print.h"

#include <stdlib.h>

static uint64_t signalling_nan(const FpFormat *format) {
  return format_encode(format, INFINITY) | UINT64_C(1) << (format->precision - 3);
}

static Str describe_lane(Arena *arena, const IrType *type, uint64_t bits, bool is_loose_nan) {
  if (type->kind == TYPE_POINTER)
    return STR("a pointer");
  if (type_is_int(type) && type->bits == 1)
    return bits ? STR("true") : STR("false");
  if (type_is_fp(type) && (class_of_bits(type, bits) & FC_NAN) && !is_loose_nan &&
      bits != bits_of_number(type, NAN))
    return bits == signalling_nan(format_of(type)) ? STR("snan")
                                                   : str_format(arena, "0x%llX", (unsigned long long)bits);
  return ir_describe_value(arena, &(IrValue){.type = type, .bits = bits, .op = OP_CONSTANT});
}

Str describe_datum(Arena *arena, const IrType *type, const Datum *datum) {
  Text text = {.arena = arena};
  for (uint32_t i = 0; i < datum_lanes(type); i++) {
    const IrType *lane_type = part_type(type, i);
    text_join(&text, ", ",
              datum->open >> i & 1 || !datum_can_hold(lane_type)
                  ? STR("?")
                  : describe_lane(arena, lane_type, datum->bits[i], datum->loose_nan >> i & 1));
  }
  return str_format(arena,
                    type->lanes                    ? "<%.*s>"
                    : type->kind == TYPE_AGGREGATE ? "{%.*s}"
                                                   : "%.*s",
                    STR_ARG(text_str(&text)));
}

static int64_t offset_of(const InputSlot *slot) {
  return (int64_t)(slot->address & bit_mask(REGION_SHIFT)) - REGION_START;
}

Str slot_name(Arena *arena, const IrFunction *function, const Trace *trace, uint32_t index) {
  Str name = STR("");
  for (; trace->slots[index].address; index = (uint32_t)(trace->slots[index].address >> REGION_SHIFT) - 1)
    name = str_format(arena, "[%+lld]%.*s", (long long)offset_of(&trace->slots[index]), STR_ARG(name));
  const IrValue *argument = ir_value(function, trace->slots[index].source);
  uint32_t lane = 0;
  while (lane < index && trace->slots[index - lane - 1].source == trace->slots[index].source)
    lane++;
  return argument->type->lanes ? str_format(arena, "%s<%u>%.*s", argument->name, lane, STR_ARG(name))
                               : str_format(arena, "%s%.*s", argument->name, STR_ARG(name));
}

Str slot_value(Arena *arena, const Trace *trace, uint32_t index) {
  const IrType *type = trace->slots[index].type;
  return describe_lane(arena, type, trace->inputs.bits[index] & bit_mask(type->bits), false);
}

Str describe_inputs(Arena *arena, const IrFunction *function, const Trace *trace) {
  Text text = {.arena = arena};
  for (uint32_t i = 0; i < trace->slot_count; i++)
    if (trace->slots[i].type->kind != TYPE_POINTER)
      text_join(&text, ", ",
                str_format(arena, "%.*s = %.*s", STR_ARG(slot_name(arena, function, trace, i)),
                           STR_ARG(slot_value(arena, trace, i))));
  return text_str(&text);
}

// After "0x" come the bits themselves.
static bool parse_lane(const char *text, const IrType *type, uint64_t *bits) {
  char *end = NULL;
  Str word = str_from(text);
  if (str_starts(word, "0x") && !str_find(word, "p"))
    *bits = strtoull(text, &end, 16);
  else if (type_is_fp(type))
    *bits = str_is(word, "snan") ? signalling_nan(format_of(type)) : bits_of_number(type, strtod(text, &end));
  else
    *bits = str_among(word, "true false") ? str_is(word, "true")
            : *text == '-'                ? (uint64_t)strtoll(text, &end, 10)
                                          : strtoull(text, &end, 10);
  return !end || (!*end && end != text);
}

// The type of a later input is known only once the earlier ones have steered the run to it.
const char *run_with_typed_inputs(const WitnessQuestion *question, Str text, Arena *arena, Trace *trace) {
  Inputs inputs = {0};
  Arena scratch = {0};
  const char *problem = NULL;
  for (uint32_t slot = 0; !problem && str_trim(text).length; slot++) {
    arena_reset(&scratch);
    *trace = trace_run(question, &inputs, 0, &scratch);
    if (slot >= trace->slot_count)
      break;
    if (trace->slots[slot].type->kind == TYPE_POINTER)
      continue;
    Str item = str_split(&text, ',');
    if (str_find(item, "="))
      str_split(&item, '=');
    if (!parse_lane(str_copy(&scratch, str_trim(item)).data, trace->slots[slot].type, &inputs.bits[slot]))
      problem = "the inputs are numbers separated by commas; inf, nan, snan, true, false and 0x for raw bits "
                "work too";
  }
  arena_free(&scratch);
  *trace = trace_run(question, &inputs, 0, arena);
  return problem;
}
