#include "run/rules.h"

#include "domain/fp/bits.h"

bool is_allowed(const Fact *fact, const IrType *type, uint64_t bits) {
  if (!type_is_fp(type))
    return !type_is_int(type) || int_contains(&fact->integer, bits);
  IntSet pattern = int_constant(type->bits, bits);
  FpSet value = fp_from_bits(&pattern, format_of(type));
  fp_meet(&value, &fact->fp, format_of(type));
  return value.classes;
}

static bool keeps_to(const Fact *fact, uint32_t lane, const IrType *type, const Datum *datum) {
  for (uint32_t i = 0; type_is_number(type) && datum_can_hold(type) && i < datum_lanes(type); i++)
    if ((lane == NONE || lane == i) && !(datum->open >> i & 1) && !is_allowed(fact, type, datum->bits[i]))
      return false;
  return true;
}

bool keeps_to_bounds(const Rules *rules, const IrFunction *function, ValueId id, const Datum *datum) {
  const IrType *type = ir_value(function, id)->type;
  if (id < function->argument_count)
    return !rules->arguments || keeps_to(&rules->arguments[id], NONE, type, datum);
  EACH(bound, &rules->assumed) {
    if (bound->value == id && !keeps_to(&bound->fact, bound->lane, type, datum))
      return false;
  }
  return true;
}

static bool is_about(const AssumedMemory *memory, const InputSlot *pointer, const InputSlot *slot) {
  bool is_in_object = pointer->kind == INPUT_GLOBAL
                          ? str_is(memory->global, pointer->symbol)
                          : pointer->kind == INPUT_ARGUMENT && pointer->source == memory->argument;
  return is_in_object && slot->type == memory->type &&
         (slot->is_rest || (slot->offset >= memory->first && slot->offset <= memory->last));
}

Fact allowed_input(const Rules *rules, const InputSlot *slots, const InputSlot *slot) {
  Fact allowed = slot->kind == INPUT_ARGUMENT && rules->arguments ? rules->arguments[slot->source]
                                                                  : fact_any(slot->type, 0);
  bool is_covered = slot->kind == INPUT_ARGUMENT;
  if (slot->kind == INPUT_CALL)
    fact_apply_limits(&allowed, slot->type, slot->limits);
  EACH(bound, &rules->assumed) {
    if (slot->kind == INPUT_ARGUMENT || bound->value != slot->source || bound->type->scalar != slot->type ||
        bound->lane != NONE)
      continue;
    fact_meet(&allowed, &bound->fact, slot->type);
    is_covered = true;
  }
  EACH(memory, &rules->memory) {
    if (is_about_the_rest(memory)
            ? is_covered || !type_is_fp(slot->type)
            : slot->kind != INPUT_MEMORY || !is_about(memory, &slots[slot->pointer], slot))
      continue;
    is_covered |= !slot->is_rest || memory->first == INT64_MIN;
    apply_assumption_to(&allowed, slot->type, &memory->assumption);
  }
  return allowed;
}

bool inputs_keep_to(const Rules *rules, const Machine *machine) {
  for (uint32_t i = 0; rules->memory.count && i < machine->slot_count; i++) {
    const InputSlot *slot = &machine->slots[i];
    if (slot->kind == INPUT_ARGUMENT || !type_is_number(slot->type))
      continue;
    Fact allowed = allowed_input(rules, machine->slots, slot);
    if (!is_allowed(&allowed, slot->type, machine->inputs.bits[i] & bit_mask(slot->type->bits)))
      return false;
  }
  return true;
}
