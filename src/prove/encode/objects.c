// Pointers. Each is an address and the object that it is based on. Which addresses an object has is not
// known, so an access is valid only if the other function makes it too, or the object's size shows that it
// is.
#include "prove/encode/encoder.h"

Object *object_of(const Encoding *encoding, Term object) {
  if (object == NEVER || !is_constant(encoding->terms, object))
    return NULL;
  uint64_t index = node_of(encoding->terms, object).detail;
  return index >= STACK_OBJECTS
             ? (index - STACK_OBJECTS < encoding->stack.count ? &encoding->stack.data[index - STACK_OBJECTS]
                                                              : NULL)
         : index && index < encoding->objects.count ? &encoding->objects.data[index]
                                                    : NULL;
}

static Term aligned_address(Terms *terms, const IrType *type, const Vow *alignment) {
  uint32_t zeros = alignment && alignment->number ? (uint32_t)__builtin_ctz(alignment->number) : 0;
  Term address = term_variable(terms, type->bits, ROLE_ADDRESS, type);
  return zeros && zeros < type->bits
             ? term_concat(terms, term_extract(terms, address, zeros, type->bits - zeros),
                           term_constant(terms, zeros, 0))
             : address;
}

static TermLane pointer_to(Encoding *encoding, Term address, uint32_t index) {
  TermLane lane = plain_lane(address);
  lane.object = term_constant(encoding->terms, OBJECT_BITS, index);
  return lane;
}

static TermLane pointer_argument(Encoding *encoding, const IrFunction *source, ValueId id) {
  const IrValue *argument = ir_value(source, id);
  const Scope *scope = &encoding->scope;
  if (id == scope->aliased[1] && id != scope->aliased[0])
    return *encoding->arguments[scope->aliased[0]];
  Vows vows = header_vows(encoding, encoding->world, source);
  const Vow *size = find_vow(&vows, id, "dereferenceable");
  bool is_copy = find_vow(&vows, id, "byval");
  Object object = {.argument = id,
                   .address = aligned_address(encoding->terms, argument->type, find_vow(&vows, id, "align")),
                   .size = size ? size->number : 0,
                   .is_apart = argument->index || is_copy || encoding->world->assumes_no_alias ||
                               scope->pins_integers,
                   .is_private = is_copy || find_vow(&vows, id, "dead_on_return")};
  if (size || is_copy || find_vow(&vows, id, "nonnull"))
    encoding->premise =
        term_unless(encoding->terms, encoding->premise, term_equals(encoding->terms, object.address, 0));
  PUSH(encoding->arena, &encoding->objects, object);
  return pointer_to(encoding, object.address, encoding->objects.count - 1);
}

static bool implies_noundef(const Encoding *encoding, const IrFunction *source, ValueId id) {
  Vows vows = ir_value(source, id)->type->kind == TYPE_POINTER
                  ? header_vows(encoding, encoding->world, source)
                  : (Vows){0};
  return find_vow(&vows, id, "dereferenceable") || find_vow(&vows, id, "dereferenceable_or_null") ||
         find_vow(&vows, id, "byval");
}

TermLane *argument_lanes(Encoding *encoding, const IrFunction *source, ValueId id) {
  Terms *terms = encoding->terms;
  const IrValue *argument = ir_value(source, id);
  const IrType *type = argument->type;
  const Fact *facts = encoding->world->rules.arguments;
  uint32_t count = lane_count(type) == NONE ? 0 : lane_count(type);
  TermLane *lanes = NEW(encoding->arena, TermLane, count);
  for (uint32_t i = 0; i < count; i++) {
    const IrType *scalar = lane_type(type, i);
    bool is_pinned = encoding->scope.pins_integers && type_is_int(type) && !type->lanes && type->bits > 1;
    lanes[i] = type->kind == TYPE_POINTER ? pointer_argument(encoding, source, id)
               : is_pinned ? plain_lane(term_constant(terms, type->bits, encoding->scope.pinned))
                           : plain_lane(term_variable(terms, scalar->bits, ROLE_NUMBER, scalar));
    if (scalar->kind == TYPE_POINTER && scalar != type)
      lanes[i].object = term_variable(terms, OBJECT_BITS, ROLE_ODDITY, NULL);
    if (facts && type_is_number(type))
      encoding->premise =
          term_and(terms, encoding->premise, keeps_to_fact(terms, &facts[id], scalar, lanes[i].bits));
    if (!(argument->flags & FLAG_NOUNDEF) && !encoding->scope.pins_integers &&
        !implies_noundef(encoding, source, id))
      lanes[i].poison = term_variable(terms, 1, ROLE_ODDITY, NULL);
  }
  return lanes;
}

static bool hold_the_same(const ConstantTable *a, const ConstantTable *b) {
  return a == b || (a && b && a->size == b->size && a->stored == b->stored &&
                    (!a->stored || !memcmp(a->bytes, b->bytes, a->stored)));
}

TermLane global_pointer(Encoder *encoder, const IrValue *global) {
  Encoding *encoding = encoder->encoding;
  const ProofWorld *world = encoding->world;
  Str name = str_from(global->symbol);
  const Item *item = source_find(world->source, &world->source->globals, name);
  bool is_variable = item && item->kind == ITEM_GLOBAL;
  if ((is_variable && item->is_contested) || encoding->objects.count == STACK_OBJECTS)
    give_up(encoder, "the text has several versions of `@%.*s`", STR_ARG(name));
  const ConstantTable *table = module_initialiser(world->run.module, name);
  table =
      table && (!table->is_variable || world->run.is_never_written(world->run.context, name)) ? table : NULL;
  for (uint32_t i = 0; i < encoding->objects.count; i++) {
    const Object *known = &encoding->objects.data[i];
    if (!known->symbol || !str_is(name, known->symbol))
      continue;
    if (!hold_the_same(known->table, table))
      give_up(encoder, "the two versions of `@%.*s` differ", STR_ARG(name));
    return pointer_to(encoding, known->address, i);
  }
  uint32_t size = names_get(&world->run.module->input_sizes, name);
  Vows vows = is_variable ? vows_in(encoding, item->text) : (Vows){0};
  Object object = {global->symbol,
                   NONE,
                   aligned_address(encoder->terms, global->type, find_vow(&vows, NONE, "align")),
                   table          ? table->size
                   : size == NONE ? 0
                                  : size,
                   world->assumes_no_alias || encoding->scope.pins_integers || table,
                   .table = table};
  PUSH(encoding->arena, &encoding->objects, object);
  return pointer_to(encoding, object.address, encoding->objects.count - 1);
}

// The two functions share an object if it is the same in order, size and alignment.
TermLane encode_alloca(Encoder *encoder, const IrValue *alloca) {
  Encoding *encoding = encoder->encoding;
  if (!users_of(&encoder->uses, (ValueId)(alloca - encoder->function->values.data)).count)
    return *new_lanes(encoder, alloca->type);
  Vows vows = vows_in(encoding, instruction_text(encoder, alloca));
  const Vow *alignment = find_vow(&vows, NONE, "align");
  uint64_t key =
      mixed_bits(mixed_bits(str_hash(STR("alloca")) + encoder->behaviour->stack_count++) + alloca->index) +
      (alignment ? alignment->number : 0);
  uint32_t index = map_get(&encoding->shared_by_key, key);
  if (!alloca->index || encoding->stack.count == STACK_OBJECTS ||
      (!encoding->scope.iterations && ir_block(encoder->function, alloca->block)->loop != NONE))
    give_up(encoder, "proofs cover an `alloca` only if its size is known, and not in a loop");
  if (index == NONE) {
    map_put(encoding->arena, &encoding->shared_by_key, key, index = encoding->stack.count);
    Object object = {NULL,
                     NONE,
                     aligned_address(encoder->terms, alloca->type, alignment),
                     alloca->index,
                     .is_apart = true,
                     .is_private = true};
    PUSH(encoding->arena, &encoding->stack, object);
  }
  TermLane pointer = pointer_to(encoding, encoding->stack.data[index].address, STACK_OBJECTS + index);
  add_write(encoder, (Write){WRITE_UNDEF, .access = {pointer.object, pointer.bits, .size = 1}});
  return pointer;
}

static bool is_on_stack(const Encoding *encoding, Term object) {
  return term_sign(encoding->terms, object) == ALWAYS;
}

// Whether so many bytes from there may be outside the object.
static Term may_overrun(Encoding *encoding, Term object, Term address, uint32_t size, const char *word) {
  Terms *terms = encoding->terms;
  const Object *known = object_of(encoding, object);
  Term overruns = ALWAYS;
  if (known && known->size && known->size >= size) {
    Term last = term_like(terms, address, known->size - size);
    overruns = term_below(terms, last, term_subtract(terms, address, known->address));
  }
  return is_on_stack(encoding, object)
             ? overruns
             : term_and(terms, overruns, unknown_term(encoding, str_from(word), size, 1, object, address));
}

static Term is_out_of_bounds(Encoding *encoding, Term object, Term address) {
  return may_overrun(encoding, object, address, 0, "`inbounds`");
}

TermLane encode_gep(Encoder *encoder, const IrValue *gep) {
  Encoding *encoding = encoder->encoding;
  Terms *terms = encoder->terms;
  TermLane pointer = without_undef(encoder, *operand_lanes(encoder, gep, 0));
  Term base = pointer.bits, offset = term_like(terms, base, (uint64_t)gep->address->offset), indices = NEVER;
  bool only_rises = gep->address->offset >= 0;
  for (uint32_t i = 1; i < gep->operand_count; i++) {
    if (!gep->address->strides[i])
      continue;
    TermLane index = without_undef(encoder, *operand_lanes(encoder, gep, i));
    Term wide = term_resize(terms, index.bits, gep->type->bits, true),
         stride = term_like(terms, base, (uint64_t)gep->address->strides[i]);
    offset = term_add(terms, offset, term_binary(terms, T_PRODUCT, wide, stride));
    pointer.poison = term_or(terms, pointer.poison, index.poison);
    pointer.is_rough = term_or(terms, pointer.is_rough, index.is_rough);
    only_rises &= term_sign(terms, wide) == NEVER;
    if (!is_constant(terms, wide))
      indices =
          unknown_term(encoding, STR("an index"), (uint64_t)gep->address->strides[i], 64, indices, wide);
  }
  pointer.number = pointer.bits = term_add(terms, base, offset);
  Vows vows = gep->block == NONE || pointer.bits == base ? (Vows){0}
                                                         : vows_in(encoding, instruction_text(encoder, gep));
  bool is_in_bounds = find_vow(&vows, NONE, "inbounds");
  Term breaks = NEVER;
  if (is_in_bounds) {
    breaks = is_out_of_bounds(encoding, pointer.object, base);
    breaks = term_or(terms, breaks, is_out_of_bounds(encoding, pointer.object, pointer.bits));
  }
  // Inside an object, a constant offset cannot wrap, nor can one that is not negative wrap as unsigned.
  Term step = unknown_term(encoding, STR("an index"), 0, 64, base, offset);
  if (is_in_bounds ? indices != NEVER : find_vow(&vows, NONE, "nusw") != NULL)
    breaks = term_or(terms, breaks, unknown_term(encoding, STR("`inbounds`"), 1, 1, step, indices));
  if (find_vow(&vows, NONE, "nuw") && !(is_in_bounds && only_rises))
    breaks = term_or(terms, breaks, unknown_term(encoding, STR("`nuw`"), 0, 1, step, indices));
  pointer.poison = term_or(terms, pointer.poison, breaks);
  return pointer;
}

Term is_misaligned(Terms *terms, Term address, uint32_t alignment) {
  uint32_t zeros = MIN(alignment ? (uint32_t)__builtin_ctz(alignment) : 0, width_of(terms, address));
  if (!zeros)
    return NEVER;
  // The low bits of a sum rest only on those of its terms, which are often plainly zero.
  Term low = term_constant(terms, zeros, 0);
  for (Node node; (node = node_of(terms, address)).op == T_ADD; address = node.operands[0])
    low = term_add(terms, low, term_extract(terms, node.operands[1], 0, zeros));
  return term_not(terms, term_equals(terms, term_add(terms, low, term_extract(terms, address, 0, zeros)), 0));
}

static uint64_t footprint_bit(const Encoding *encoding, Term object) {
  const Object *known = object_of(encoding, object);
  return !known                                          ? UINT64_MAX
         : is_on_stack(encoding, object) || known->table ? 0
                                                         : UINT64_C(1) << MIN(known->argument, 63U);
}

Access checked_access(Encoder *encoder, TermLane pointer, const IrType *pointer_type, uint32_t size,
                      uint32_t alignment, bool is_write) {
  enum { GRANULE = 4 };
  Encoding *encoding = encoder->encoding;
  Terms *terms = encoder->terms;
  Footprint *footprint = &encoder->behaviour->footprint;
  *(is_write ? &footprint->written : &footprint->read) |= footprint_bit(encoding, pointer.object);
  Term fails = term_or(terms, pointer.poison, pointer.undef);
  fails = term_or(terms, fails, is_misaligned(terms, pointer.bits, alignment));
  fails = term_or(terms, fails, is_out_of_bounds(encoding, pointer.object, pointer.bits));
  for (uint32_t done = 0, step = size % GRANULE ? 1 : GRANULE; done < size; done += step) {
    Term address = term_add(terms, pointer.bits, term_like(terms, pointer.bits, done));
    fails = term_or(terms, fails, may_overrun(encoding, pointer.object, address, step, "access to memory"));
    if (is_write && !is_on_stack(encoding, pointer.object))
      fails = term_or(terms, fails,
                      unknown_term(encoding, STR("write to memory"), step, 1, pointer.object, address));
  }
  add_undefined(encoder, fails);
  steer_by(encoder, pointer.is_rough);
  return (Access){pointer.object, pointer.bits, size, MAX(alignment, 1U), pointer_type->address_space};
}

void note_leak(Encoder *encoder, TermLane lane) {
  if (lane.object == NEVER || term_is(encoder->terms, lane.object, 0))
    return;
  Behaviour *behaviour = encoder->behaviour;
  behaviour->footprint.leaked |= footprint_bit(encoder->encoding, lane.object);
  behaviour->leaks_stack |= behaviour->stack_count && term_sign(encoder->terms, lane.object) != NEVER;
}
