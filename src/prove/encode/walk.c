// Control flow. Blocks are encoded in order, each under the condition that it is reached. A loop is unrolled,
// or else cut: one iteration, from values that both functions share, stands for all.
#include "prove/encode/encoder.h"

enum { EVENT_RETURN = 1, EVENT_LOOP, EVENT_BACK_EDGE };

static bool has_stopped(const Encoder *encoder) { return encoder->encoding->obstacle.length; }

static bool is_outside_loop_of(const IrFunction *function, const IrValue *value, BlockId user) {
  uint32_t loop = value->block == NONE ? NONE : ir_block(function, value->block)->loop;
  return loop != NONE && !ir_loop_contains(function, &function->loops.data[loop], user);
}

const TermLane *operand_lanes(Encoder *encoder, const IrValue *user, uint32_t index) {
  ValueId id = user->operands[index];
  const IrValue *value = ir_value(encoder->function, id);
  TermLane **place = is_outside_loop_of(encoder->function, value, encoder->block) ? &encoder->latest[id]
                                                                                  : &encoder->values[id];
  if (!*place)
    *place = value->block == NONE ? encode_constant(encoder, value) : new_lanes(encoder, value->type);
  return *place;
}

// `old` is NULL before the first edge.
static TermLane *merged(Encoder *encoder, const IrType *type, Term when, const TermLane *new,
                        const TermLane *old) {
  TermLane *lanes = new_lanes(encoder, type);
  for (uint32_t i = 0; i < lane_count(type); i++)
    lanes[i] = old ? lane_ite(encoder->terms, when, new[i], old[i]) : new[i];
  return lanes;
}

static bool has_terms(Encoder *encoder, const IrValue *value) {
  for (uint32_t i = 0; i <= value->operand_count; i++) {
    const IrType *type = i ? ir_operand(encoder->function, value, i - 1)->type : value->type;
    if (lane_count(type) == NONE)
      give_up(encoder, "`%.*s` is not a type that proofs cover", STR_ARG(type->text));
  }
  return !has_stopped(encoder);
}

static void keep_to_assumptions(Encoder *encoder, ValueId id, const TermLane *lanes) {
  Encoding *encoding = encoder->encoding;
  const IrType *type = ir_value(encoder->function, id)->type;
  EACH(bound, &encoding->premises->rules.assumed)
    for (uint32_t i = 0; bound->value == id && type_is_number(type) && i < lane_count(type); i++)
      if (bound->lane == NONE || bound->lane == i) {
        Term holds = keeps_to_fact(encoder->terms, &bound->fact, type->scalar, lanes[i].bits);
        encoding->premise =
            term_and(encoder->terms, encoding->premise, term_implies(encoder->terms, encoder->reach, holds));
      }
}

static void define(Encoder *encoder, ValueId id, const TermLane *lanes) {
  const IrFunction *function = encoder->function;
  const IrValue *value = ir_value(function, id);
  Behaviour *behaviour = encoder->behaviour;
  const IrType *type = fact_type(function, value);
  TermStep step = {function, id, encoder->reach, lanes, NULL};
  Limits limits = ir_promise(function, value)->limits;
  limits.excluded_classes |= classes_poisoned_by(value->flags, function->env.fp);
  step.kept = encoder->values[id] =
      kept_promise(encoder, lanes, type, &limits,
                   value->op == OP_BRANCH || value->op == OP_SWITCH || (value->flags & FLAG_NOUNDEF));
  if (lane_count(type))
    PUSH(encoder->encoding->arena, &behaviour->steps, step);
  if (encoder->outlives_loop[id])
    encoder->latest[id] = merged(encoder, type, encoder->reach, step.kept, encoder->latest[id]);
  if (!encoder->depth && !behaviour->is_target)
    keep_to_assumptions(encoder, id, step.kept);
}

static IndexVec phis_of(const IrFunction *function, BlockId block) {
  IndexVec phis = {ir_block(function, block)->instructions.data, 0, 0};
  while (ir_value(function, phis.data[phis.count])->op == OP_PHI)
    phis.count++;
  return phis;
}

static void take_edge(Encoder *encoder, BlockId to, Term condition) {
  Term when = term_and(encoder->terms, encoder->reach, condition);
  IndexVec phis = phis_of(encoder->function, to);
  if (when == NEVER)
    return;
  EACH(id, &phis) {
    const IrValue *phi = ir_value(encoder->function, *id);
    uint32_t index = 0;
    while (index + 1 < phi->operand_count && phi->incoming[index] != encoder->block)
      index++;
    if (!has_terms(encoder, phi))
      return;
    encoder->incoming[*id] = merged(encoder, phi->type, when, operand_lanes(encoder, phi, index),
                                    encoder->entries[to] == NEVER ? NULL : encoder->incoming[*id]);
  }
  encoder->entries[to] = term_or(encoder->terms, encoder->entries[to], when);
}

static void encode_terminator(Encoder *encoder, ValueId id) {
  Terms *terms = encoder->terms;
  const IrValue *value = ir_value(encoder->function, id);
  const BlockId *successors = ir_block(encoder->function, encoder->block)->successors.data;
  if (op_family(value->op) != FAMILY_TERMINATOR) {
    give_up(encoder, "proofs do not cover exceptions or computed jumps");
    return;
  }
  define(encoder, id, value->operand_count ? operand_lanes(encoder, value, 0) : NULL);
  const TermLane *lanes = encoder->values[id];
  if (value->op == OP_UNREACHABLE) {
    add_undefined(encoder, ALWAYS);
  } else if (value->op == OP_RET) {
    encoder->result = merged(encoder, encoder->function->return_type, encoder->reach, lanes, encoder->result);
    encoder->returns = term_or(terms, encoder->returns, encoder->reach);
  } else if (value->op == OP_BRANCH && !value->operand_count) {
    take_edge(encoder, successors[0], ALWAYS);
  } else {
    steer_by(encoder, lanes->is_rough);
    Term is_default = value->op == OP_BRANCH ? lanes->bits : ALWAYS;
    if (value->op == OP_BRANCH)
      take_edge(encoder, successors[1], term_not(terms, is_default));
    for (uint32_t i = 1; i < value->operand_count; i++) {
      Term matches = term_equal(terms, lanes->bits, operand_lanes(encoder, value, i)->bits);
      take_edge(encoder, successors[i], matches);
      is_default = term_unless(terms, is_default, matches);
    }
    take_edge(encoder, successors[0], is_default);
  }
}

// Debug info and the scopes of alias metadata do nothing.
static bool is_inert(const IrValue *value) {
  Str name = value->flags & FLAG_CALL ? ir_intrinsic_name(value) : STR("");
  return !ir_uses_operands(value) ? value->op != OP_COPY
                                  : str_starts(name, "llvm.dbg.") || str_is(name, "llvm.donothing") ||
                                        str_is(name, "llvm.experimental.noalias.scope.decl");
}

static void encode_block(Encoder *encoder, BlockId block) {
  encoder->block = block;
  encoder->reach = encoder->entries[block];
  encoder->entries[block] = NEVER;
  const IndexVec *ids = &ir_block(encoder->function, block)->instructions;
  for (uint32_t i = 0; i < ids->count && encoder->reach != NEVER; i++) {
    ValueId id = ids->data[i];
    const IrValue *value = ir_value(encoder->function, id);
    encoder->source = encoder->depth ? encoder->source : id;
    encoder->encoding->work += 4;
    if (is_past_limits(encoder->encoding))
      give_up(encoder, "the functions are too large for a proof");
    if (is_inert(value))
      continue;
    if (!has_terms(encoder, value))
      return;
    if (i + 1 == ids->count) {
      encode_terminator(encoder, id);
    } else if (value->op == OP_PHI) {
      TermLane *lanes = merged(encoder, value->type, ALWAYS, encoder->incoming[id], NULL);
      for (uint32_t lane = 0; lane < lane_count(value->type); lane++)
        lanes[lane] = with_any_zero(encoder, value, lane_type(value->type, lane), lanes[lane]);
      define(encoder, id, lanes);
    } else {
      define(encoder, id, encode_instruction(encoder, value));
    }
  }
}

static void encode_loop(Encoder *encoder, const IrLoop *loop);

// `own` is the loop whose blocks these are, or NULL.
static void encode_blocks(Encoder *encoder, uint32_t first, uint32_t last, const IrLoop *own) {
  for (uint32_t position = first; position <= last && !has_stopped(encoder); position++) {
    BlockId block = encoder->function->order.data[position];
    const IrLoop *loop = ir_loop_headed_by(encoder->function, block);
    encoder->encoding->work++;
    if (loop && loop != own) {
      encode_loop(encoder, loop);
      position = loop->last_position;
    } else {
      encode_block(encoder, block);
    }
  }
}

uint32_t add_event(Encoder *encoder, Event event) {
  Behaviour *behaviour = encoder->behaviour;
  event.write_count = behaviour->writes.count;
  event.source = encoder->source;
  PUSH(encoder->encoding->arena, &behaviour->events, event);
  return behaviour->events.count - 1;
}

static bool may_write(const IrFunction *function, const IrLoop *loop) {
  for (uint32_t position = loop->first_position; position <= loop->last_position; position++)
    EACH(id, &ir_block(function, function->order.data[position])->instructions) {
      const IrValue *value = ir_value(function, *id);
      if (value->op == OP_ALLOCA || (value->flags & (FLAG_VOLATILE | FLAG_DEFINED)) ||
          ((value->flags & FLAG_EFFECTS) && value->op != OP_LOAD && !is_inert(value)))
        return true;
    }
  return false;
}

// What the edges so far bring to a loop's header.
static uint32_t show_header(Encoder *encoder, const IrLoop *loop, uint64_t identity, bool shows_memory) {
  VEC(TermLane) lanes = {0};
  IndexVec phis = phis_of(encoder->function, loop->header);
  Term when = encoder->entries[loop->header];
  EACH(id, &phis) {
    const IrType *type = ir_value(encoder->function, *id)->type;
    for (uint32_t i = 0; i < lane_count(type); i++) {
      identity =
          mixed_bits(identity) + 2 * lane_type(type, i)->bits + (lane_type(type, i)->kind == TYPE_POINTER);
      note_leak(encoder, encoder->incoming[*id][i]);
      PUSH(encoder->encoding->arena, &lanes, encoder->incoming[*id][i]);
    }
  }
  encoder->source =
      encoder->depth ? encoder->source : *ir_block(encoder->function, loop->header)->instructions.data;
  return add_event(encoder, (Event){identity + shows_memory, when, lanes.data, lanes.count,
                                    .shows_memory = shows_memory, .shows_stack = true});
}

// Then a `sext` of it and a `zext` are one term, and so are the addresses that they lead to.
static Term without_known_sign(Terms *terms, const Fact *fact, Term bits) {
  uint32_t width = width_of(terms, bits);
  return width > 1 && width <= 64 && range_is_empty(fact->integer.half[1])
             ? term_concat(terms, NEVER, term_extract(terms, bits, 0, width - 1))
             : bits;
}

static void keep_to_invariant(Encoder *encoder, const Fact *fact, const IrType *type, TermLane lane) {
  Terms *terms = encoder->terms;
  Term is_open = term_or(terms, lane.poison, lane.undef),
       holds = term_or(terms, is_open, keeps_to_fact(terms, fact, type, lane.bits));
  holds = term_unless(terms, holds, fact->taint ? NEVER : lane.poison);
  encoder->encoding->premise =
      term_and(terms, encoder->encoding->premise, term_implies(terms, encoder->reach, holds));
}

static void cut_loop(Encoder *encoder, const IrLoop *loop) {
  const Facts *facts =
      encoder->depth || encoder->behaviour->is_target ? NULL : encoder->encoding->world->facts;
  bool writes = may_write(encoder->function, loop);
  uint32_t stage = show_header(encoder, loop, EVENT_LOOP, writes), count = 0;
  IndexVec phis = phis_of(encoder->function, loop->header);
  encoder->behaviour->has_cuts = true;
  encoder->reach = encoder->entries[loop->header];
  if (writes)
    add_write(encoder, (Write){WRITE_ANYTHING, .stage = stage, .reaches_stack = true});
  EACH(id, &phis) {
    const IrType *type = ir_value(encoder->function, *id)->type;
    TermLane *lanes = encoder->incoming[*id];
    for (uint32_t i = 0; i < lane_count(type); i++) {
      uint64_t key = mixed_bits(stage) + count++;
      const IrType *scalar = lane_type(type, i);
      bool may_be_undef = lanes[i].undef != NEVER;
      TermLane *shared =
          shared_lane(encoder->encoding, key, scalar->kind == TYPE_POINTER ? scalar : NULL, scalar->bits);
      if (facts && type_is_int(type))
        shared->number = shared->bits = without_known_sign(encoder->terms, fact_of(facts, *id), shared->bits);
      lanes[i] = *shared;
      lanes[i].undef = may_be_undef ? shared_lane(encoder->encoding, ~key, NULL, 1)->poison : NEVER;
      if (facts && type_is_number(type))
        keep_to_invariant(encoder, fact_of(facts, *id), scalar, lanes[i]);
    }
  }
  encode_blocks(encoder, loop->first_position, loop->last_position, loop);
  if (has_stopped(encoder))
    return;
  uint32_t back_edge = show_header(encoder, loop, EVENT_BACK_EDGE, writes);
  const Event *events = encoder->behaviour->events.data;
  for (uint32_t i = 0; i < count && encoder->behaviour->is_target; i++)
    if (events[back_edge].lanes[i].undef != NEVER && events[stage].lanes[i].undef == NEVER)
      give_up(encoder, "proofs do not cover a value that becomes undef in a loop");
}

static void encode_loop(Encoder *encoder, const IrLoop *loop) {
  enum { MAX_SURE_ITERATIONS = 300 };
  Term *entry = &encoder->entries[loop->header], before = NEVER;
  uint32_t limit = encoder->encoding->scope.iterations;
  if (!limit && *entry != NEVER) {
    cut_loop(encoder, loop);
  } else {
    // An iteration that is sure to follow the one before does not count.
    for (uint32_t counted = 0, all = 0; *entry != NEVER && all < MAX_SURE_ITERATIONS && !has_stopped(encoder);
         all++) {
      if (*entry != before && counted++ == limit)
        break;
      before = *entry;
      encode_blocks(encoder, loop->first_position, loop->last_position, loop);
    }
    encoder->behaviour->beyond = term_or(encoder->terms, encoder->behaviour->beyond, *entry);
  }
  *entry = NEVER;
}

static bool *find_outliving(const IrFunction *function, Arena *arena) {
  bool *outlives = NEW(arena, bool, function->values.count);
  for (uint32_t position = 0; function->loops.count && position < function->order.count; position++)
    EACH(id, &ir_block(function, function->order.data[position])->instructions) {
      const IrValue *user = ir_value(function, *id);
      for (uint32_t i = 0; i < user->operand_count; i++)
        outlives[user->operands[i]] |= is_outside_loop_of(
            function, ir_operand(function, user, i), user->op == OP_PHI ? user->incoming[i] : user->block);
    }
  return outlives;
}

static void take_arguments(Encoder *encoder, TermLane **arguments) {
  Vows vows = header_vows(encoder->encoding, encoder->encoding->world, encoder->function);
  for (ValueId id = 0; id < encoder->function->argument_count; id++) {
    const IrValue *argument = ir_value(encoder->function, id);
    const Vow *alignment = find_vow(&vows, id, "align");
    if (!has_terms(encoder, argument))
      return;
    TermLane *lanes = merged(encoder, argument->type, ALWAYS, arguments[id], NULL);
    if (alignment)
      lanes->poison = term_or(encoder->terms, lanes->poison,
                              is_misaligned(encoder->terms, lanes->bits, alignment->number));
    encoder->source = encoder->depth ? encoder->source : id;
    define(encoder, id, lanes);
  }
}

TermLane *encode_body(Encoder *caller, const IrFunction *function, TermLane **arguments) {
  Arena *arena = caller->encoding->arena;
  const ProofWorld *world = caller->encoding->world;
  uint32_t count = function->values.count;
  Encoder encoder = {caller->encoding,
                     caller->terms,
                     caller->behaviour,
                     function,
                     world->text_of(world->context, function),
                     caller->function ? caller->depth + 1 : 0,
                     caller->source,
                     .reach = caller->reach,
                     .values = NEW(arena, TermLane *, count),
                     .latest = NEW(arena, TermLane *, count),
                     .incoming = NEW(arena, TermLane *, count),
                     .entries = NEW(arena, Term, function->blocks.count),
                     .outlives_loop = find_outliving(function, arena),
                     .uses = ir_find_uses(function, arena)};
  caller->encoding->work += count;
  if (ir_is_partial(function))
    give_up(&encoder, "a part of the function is missing");
  if (function->irreducible_entry != NONE || function->may_be_resumed)
    give_up(&encoder, "proofs do not cover a cycle that has several entries");
  if (lane_count(function->return_type) == NONE)
    give_up(&encoder, "`%.*s` is not a type that proofs cover", STR_ARG(function->return_type->text));
  if (!function->env.keeps_signed_zeros || function->assumes_no_nans)
    add_doubt(encoder.encoding, !encoder.behaviour->is_target,
              "where the function's fast-math attributes may allow it");
  take_arguments(&encoder, arguments);
  encoder.entries[0] = encoder.reach;
  encode_blocks(&encoder, 0, function->order.count - 1, NULL);
  caller->reach = encoder.returns;
  caller->source = encoder.source;
  return encoder.result && !has_stopped(&encoder) ? encoder.result
                                                  : new_lanes(&encoder, function->return_type);
}

Behaviour *encode_function(Encoding *encoding, const ProofWorld *world, const IrFunction *function,
                           bool is_target) {
  Behaviour *behaviour = NEW(encoding->arena, Behaviour, 1);
  *behaviour = (Behaviour){encoding->world = world, function, .is_target = is_target};
  Encoder outside = {encoding, encoding->terms, behaviour, .reach = ALWAYS};
  const TermLane *result = encode_body(&outside, function, encoding->arguments);
  uint32_t count = has_stopped(&outside) ? 0 : lane_count(function->return_type);
  for (uint32_t i = 0; i < count; i++)
    note_leak(&outside, result[i]);
  add_event(&outside, (Event){EVENT_RETURN, outside.reach, result, count, .shows_memory = true});
  return behaviour;
}
