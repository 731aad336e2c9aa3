// Memory is a list of writes, each under a condition. What no write gives is an input, the same for both
// functions wherever the address is the same term.
#include "prove/encode/encoder.h"

enum { MAX_BULK_BYTES = 256, MAX_TABLE_CHOICES = 256 };

void add_write(Encoder *encoder, Write write) {
  write.when = encoder->reach;
  write.source = encoder->source;
  PUSH(encoder->encoding->arena, &encoder->behaviour->writes, write);
}

static Access part_of(Terms *terms, Access access, uint32_t offset, uint32_t size) {
  access.address = term_add(terms, access.address, term_like(terms, access.address, offset));
  access.alignment = offset ? MIN(access.alignment, offset & -offset) : access.alignment;
  access.size = size;
  return access;
}

static TermLane lane_of_bits(Encoding *encoding, TermLane lane, const IrType *type) {
  lane.number = number_behind(encoding, type, lane.bits);
  if (type && type->kind == TYPE_POINTER && lane.object == NEVER)
    lane.object = term_constant(encoding->terms, OBJECT_BITS, 0);
  return lane;
}

static TermLane joined(Terms *terms, TermLane high, TermLane low) {
  TermLane lane = {.bits = term_concat(terms, high.bits, low.bits),
                   .object = high.object == low.object ? low.object : NEVER};
  lane.poison = term_or(terms, high.poison, low.poison);
  lane.is_rough = term_or(terms, high.is_rough, low.is_rough);
  lane.undef = term_or(terms, high.undef, low.undef);
  return lane;
}

static void keep_to_assumptions(Encoding *encoding, Access access, const IrType *type, TermLane *lane) {
  Terms *terms = encoding->terms;
  const Object *object = object_of(encoding, access.object);
  Term offset = object ? term_subtract(terms, access.address, object->address) : NEVER;
  InputSlot slots[2] = {
      {object && object->symbol ? INPUT_GLOBAL : INPUT_ARGUMENT, .source = object ? object->argument : NONE,
       .symbol = object ? object->symbol : NULL},
      {INPUT_MEMORY, type, .source = NONE,
       .offset = is_constant(terms, offset) ? (int64_t)node_of(terms, offset).detail : INT64_MAX}};
  Fact allowed = allowed_input(&encoding->premises->rules, slots, &slots[1]);
  Term holds = keeps_to_fact(terms, &allowed, type, lane->bits);
  encoding->premise = term_and(terms, encoding->premise, holds);
  lane->poison = encoding->scope.pins_integers ? NEVER : lane->poison;
}

static uint64_t byte_key(uint32_t stage, Term address) {
  return mixed_bits(((uint64_t)stage << 32 | address) + 1);
}

static void add_byte(Encoding *encoding, uint32_t stage, Term address, TermLane byte) {
  map_put(encoding->arena, &encoding->shared_by_key, byte_key(stage, address), encoding->shared.count);
  PUSH(encoding->arena, &encoding->shared, byte);
  if (stage == NONE)
    PUSH(encoding->arena, &encoding->initial, (InitialByte){address, byte.bits, byte.poison});
}

// Two terms for an address may turn out to be one address.
static void tie_to_like_reads(Encoding *encoding, FirstRead read) {
  enum { MAX_TIED_READS = 24 };
  Terms *terms = encoding->terms;
  if (encoding->first_reads.count == MAX_TIED_READS)
    return;
  EACH(other, &encoding->first_reads) {
    if (other->stage != read.stage || other->access.object != read.access.object ||
        other->access.size != read.access.size || other->access.address_space != read.access.address_space)
      continue;
    Term is_same = term_and(terms, term_equal(terms, other->lane.bits, read.lane.bits),
                            term_equal(terms, other->lane.poison, read.lane.poison));
    encoding->premise =
        term_and(terms, encoding->premise,
                 term_implies(terms, term_equal(terms, other->access.address, read.access.address), is_same));
  }
  PUSH(encoding->arena, &encoding->first_reads, read);
}

// One variable stands for all the bytes if none has been read, so that a search can give it values of its
// type.
static TermLane unwritten(Encoding *encoding, uint32_t stage, Access access, const IrType *type) {
  Terms *terms = encoding->terms;
  // Either function may make its choices otherwise, so no variable can stand for what is at such an address.
  if (node_of(terms, access.address).has_choice) {
    TermLane lane =
        plain_lane(unknown_term(encoding, STR("memory"), stage, 8 * access.size, access.address, NEVER));
    lane.poison =
        unknown_term(encoding, STR("memory"), (uint64_t)access.size << 32 | stage, 1, access.address, NEVER);
    if (type && type->kind == TYPE_POINTER)
      lane.object =
          unknown_term(encoding, STR("a pointer in memory"), stage, OBJECT_BITS, access.address, NEVER);
    return lane;
  }
  bool is_new = true;
  for (uint32_t i = 0; i < access.size; i++)
    is_new &=
        map_get(&encoding->shared_by_key, byte_key(stage, part_of(terms, access, i, 1).address)) == NONE;
  TermLane whole = {0}, lane = {0};
  if (is_new)
    whole = *shared_lane(encoding, byte_key(stage, access.address), type, 8 * access.size);
  if (is_new && stage == NONE && type && type_is_number(type))
    keep_to_assumptions(encoding, access, type, &whole);
  if (is_new)
    tie_to_like_reads(encoding, (FirstRead){stage, access, whole});
  if (whole.object != NEVER && stage == NONE)
    whole.object =
        term_resize(terms, term_extract(terms, whole.object, 0, OBJECT_BITS - 1), OBJECT_BITS, false);
  for (uint32_t i = 0; i < access.size; i++) {
    Term address = part_of(terms, access, i, 1).address;
    if (map_get(&encoding->shared_by_key, byte_key(stage, address)) == NONE) {
      TermLane byte = is_new ? whole : *shared_lane(encoding, byte_key(stage, address), NULL, 8);
      byte.bits = term_extract(terms, byte.bits, is_new ? 8 * i : 0, 8);
      add_byte(encoding, stage, address, byte);
    }
    TermLane byte = encoding->shared.data[map_get(&encoding->shared_by_key, byte_key(stage, address))];
    lane = i ? joined(terms, byte, lane) : byte;
  }
  return lane;
}

// NONE if the table is too long to choose from.
static Term table_entry(Terms *terms, const Object *object, Access access) {
  Term offset = term_subtract(terms, access.address, object->address),
       entry = term_constant(terms, 8 * access.size, 0);
  uint32_t step = MIN(access.alignment, access.size);
  if (access.size > 8)
    return NONE;
  if (is_constant(terms, offset))
    return term_like(terms, entry, table_read(object->table, node_of(terms, offset).detail, access.size));
  if (object->table->stored / step > MAX_TABLE_CHOICES ||
      is_misaligned(terms, object->address, step) != NEVER)
    return NONE;
  for (uint32_t at = 0; at < object->table->stored; at += step) {
    Term is_there = term_equals(terms, offset, at);
    entry =
        term_ite(terms, is_there, term_like(terms, entry, table_read(object->table, at, access.size)), entry);
  }
  return entry;
}

static bool are_apart(const Encoding *encoding, Term a, Term b) {
  const Object *x = object_of(encoding, a), *y = object_of(encoding, b);
  return term_xor(encoding->terms, term_sign(encoding->terms, a), term_sign(encoding->terms, b)) == ALWAYS ||
         (x && y && x != y && (x->is_apart || y->is_apart || (x->symbol && y->symbol)));
}

typedef struct {
  Term applies;
  TermLane lane;
} Hit;

// False if the write may give only a part of what is read.
static bool hit_by_lane(Encoding *encoding, const Write *write, Access access, const IrType *type, Hit *hit) {
  Terms *terms = encoding->terms;
  Access written = write->access;
  if (written.address_space != access.address_space) {
    Term aliases = unknown_term(encoding, STR("aliasing between address spaces"), access.size, 1,
                                written.address, access.address);
    TermLane any = plain_lane(
        unknown_term(encoding, STR("memory"), 0, 8 * access.size, write->lane.bits, access.address));
    any.poison = write->lane.poison;
    *hit = (Hit){aliases, any};
    return true;
  }
  Term distance = term_subtract(terms, access.address, written.address);
  bool is_known = is_constant(terms, distance);
  int64_t offset = sign_extend(node_of(terms, distance).detail, width_of(terms, distance));
  if (is_known && (offset >= written.size || offset <= -(int64_t)access.size))
    return true;
  hit->lane = write->lane;
  if (access.size == written.size &&
      (is_known ? !offset : MIN(access.alignment, written.alignment) >= access.size)) {
    hit->applies = term_equal(terms, access.address, written.address);
  } else if (is_known ? offset >= 0 && offset + access.size <= written.size : access.size == 1) {
    uint32_t width = 8 * written.size;
    Term amount = term_binary(terms, T_SHIFT_LEFT, term_resize(terms, distance, width, false),
                              term_constant(terms, width, 3));
    hit->lane.bits =
        term_extract(terms, term_binary(terms, T_SHIFT_RIGHT, write->lane.bits, amount), 0, 8 * access.size);
    hit->applies = term_below(terms, distance, term_like(terms, distance, written.size));
  } else {
    return false;
  }
  if (!type || !write->type || type->kind != write->type->kind || access.size != written.size)
    hit->lane = lane_of_bits(encoding, hit->lane, type);
  if (!is_known && (written.object != access.object || !object_of(encoding, access.object)))
    add_doubt(encoding, term_and(terms, write->when, hit->applies),
              "where two pointers lead to the same memory");
  return true;
}

static bool hit_by(Encoding *encoding, const Write *write, Access access, const IrType *type, Hit *hit) {
  Terms *terms = encoding->terms;
  if (write->kind == WRITE_ANYTHING) {
    hit->applies = write->reaches_stack ? ALWAYS : term_not(terms, term_sign(terms, access.object));
    if (hit->applies != NEVER)
      hit->lane = lane_of_bits(encoding, unwritten(encoding, write->stage, access, type), type);
    return true;
  }
  if (are_apart(encoding, access.object, write->access.object))
    return true;
  if (write->kind == WRITE_LANE)
    return hit_by_lane(encoding, write, access, type, hit);
  hit->applies = term_equal(terms, access.object, write->access.object);
  hit->lane =
      lane_of_bits(encoding, (TermLane){term_constant(terms, 8 * access.size, 0), .undef = ALWAYS}, type);
  return true;
}

// Where only some bytes are undef, so is a target's lane, while a source's takes them to be what they are.
static TermLane read_bytewise(Encoding *encoding, Behaviour *behaviour, uint32_t write_count, Access access,
                              const IrType *type) {
  Terms *terms = encoding->terms;
  TermLane lane = {0};
  Term all_undef = ALWAYS;
  for (uint32_t i = 0; i < access.size; i++) {
    TermLane byte = read_memory(encoding, behaviour, write_count, part_of(terms, access, i, 1), NULL);
    all_undef = term_and(terms, all_undef, byte.undef);
    lane = i ? joined(terms, byte, lane) : byte;
  }
  add_doubt(encoding, term_unless(terms, lane.undef, all_undef), "where a part of what is loaded is undef");
  lane.undef = behaviour->is_target ? lane.undef : all_undef;
  return lane_of_bits(encoding, lane, type);
}

TermLane read_memory(Encoding *encoding, Behaviour *behaviour, uint32_t write_count, Access access,
                     const IrType *type) {
  Terms *terms = encoding->terms;
  const Object *object = object_of(encoding, access.object);
  Term entry = object && object->table ? table_entry(terms, object, access) : NONE;
  if (entry != NONE)
    return lane_of_bits(encoding, plain_lane(entry), type);
  VEC(Hit) hits = {0};
  for (uint32_t i = write_count;
       i-- > 0 && !(hits.count && LAST(&hits).applies == ALWAYS) && !is_past_limits(encoding);) {
    const Write *write = &behaviour->writes.data[i];
    Hit hit = {.applies = NEVER};
    encoding->work++;
    if (!hit_by(encoding, write, access, type, &hit))
      return read_bytewise(encoding, behaviour, write_count, access, type);
    hit.applies = term_and(terms, hit.applies, write->when);
    if (hit.applies != NEVER)
      PUSH(encoding->arena, &hits, hit);
  }
  TermLane lane = hits.count && LAST(&hits).applies == ALWAYS
                      ? POP(&hits).lane
                      : lane_of_bits(encoding, unwritten(encoding, NONE, access, type), type);
  for (; hits.count; hits.count--)
    lane = lane_ite(terms, LAST(&hits).applies, LAST(&hits).lane, lane);
  return lane;
}

bool encode_access(Encoder *encoder, const IrValue *instruction, TermLane *loaded) {
  Encoding *encoding = encoder->encoding;
  bool is_store = instruction->op == OP_STORE;
  uint32_t which = instruction->op == OP_LOAD ? 0 : instruction->operand_count - 1;
  const IrType *type = is_store ? ir_operand(encoder->function, instruction, 0)->type : instruction->type;
  TermLane pointer = *operand_lanes(encoder, instruction, which);
  if (instruction->op == OP_LIFETIME) {
    add_write(encoder, (Write){WRITE_UNDEF, .access = {pointer.object, pointer.bits, .size = 1}});
    return true;
  }
  if ((instruction->flags & FLAG_VOLATILE) || type->kind == TYPE_AGGREGATE || type->bits % 8 ||
      !encoder->function->env.is_little_endian)
    return false;
  uint32_t size = type->bits / 8;
  Access whole = checked_access(encoder, pointer, ir_operand(encoder->function, instruction, which)->type,
                                size * lane_count(type), instruction->index, is_store);
  for (uint32_t i = 0; i < lane_count(type); i++) {
    Access access = part_of(encoder->terms, whole, i * size, size);
    if (is_store) {
      TermLane lane = operand_lanes(encoder, instruction, 0)[i];
      note_leak(encoder, lane);
      note_number(encoding, type->scalar, lane);
      add_write(encoder, (Write){WRITE_LANE, .access = access, .lane = lane, .type = type->scalar});
    } else {
      loaded[i] =
          read_memory(encoding, encoder->behaviour, encoder->behaviour->writes.count, access, type->scalar);
      loaded[i].object = type->kind == TYPE_POINTER ? loaded[i].object : NEVER;
    }
    keep_vows(encoder, instruction, NONE, is_store ? NULL : &loaded[i], access.address);
  }
  return true;
}

// The two sides of a `memcpy` are the same or apart.
static void forbid_overlap(Encoder *encoder, Access to, Access from) {
  Terms *terms = encoder->terms;
  if (are_apart(encoder->encoding, to.object, from.object) || to.address_space != from.address_space)
    return;
  Term size = term_like(terms, to.address, to.size),
       after = term_below(terms, term_subtract(terms, to.address, from.address), size),
       overlaps =
           term_or(terms, after, term_below(terms, term_subtract(terms, from.address, to.address), size));
  add_undefined(encoder, term_and(terms, overlaps, term_differ(terms, to.address, from.address)));
}

bool encode_bulk(Encoder *encoder, const IrValue *call) {
  Terms *terms = encoder->terms;
  Str name = ir_intrinsic_name(call);
  bool is_set = str_starts(name, "llvm.memset.p"), is_copy = str_starts(name, "llvm.memcpy.p");
  if (!(is_set || is_copy || str_starts(name, "llvm.memmove.p")) || call->operand_count != 4 ||
      (call->flags & FLAG_MISMATCHED) || !encoder->function->env.is_little_endian)
    return false;
  Node count = node_of(terms, operand_lanes(encoder, call, 2)->bits);
  if (ir_operand(encoder->function, call, 2)->op != OP_CONSTANT || count.op != T_CONSTANT || !count.detail ||
      count.detail > MAX_BULK_BYTES || operand_lanes(encoder, call, 3)->bits != NEVER)
    return false;
  uint32_t size = (uint32_t)count.detail, first = encoder->behaviour->writes.count;
  TermLane target = *passed_operand(encoder, call, 0), source = *passed_operand(encoder, call, 1);
  Access to = checked_access(encoder, target, ir_operand(encoder->function, call, 0)->type, size, 1, true),
         from = is_set ? to
                       : checked_access(encoder, source, ir_operand(encoder->function, call, 1)->type, size,
                                        1, false);
  if (is_copy)
    forbid_overlap(encoder, to, from);
  for (uint32_t done = 0; done < size; done++) {
    TermLane lane = is_set ? source
                           : read_memory(encoder->encoding, encoder->behaviour, first,
                                         part_of(terms, from, done, 1), NULL);
    add_write(encoder, (Write){WRITE_LANE, .access = part_of(terms, to, done, 1), .lane = lane});
  }
  keep_vows(encoder, call, NONE, NULL, to.address);
  return true;
}
