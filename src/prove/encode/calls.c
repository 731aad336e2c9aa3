// Calls, and instructions that have no terms of their own. A body that the text has is encoded in place. Any
// other is an unknown function of its operands, or, if it has effects, an event that both functions must
// have.
#include "prove/encode/encoder.h"

#include "read/text/lexer.h"

enum { MAX_CALL_DEPTH = 6 };

TermLane *passed_operand(Encoder *encoder, const IrValue *call, uint32_t index) {
  const OperandPromise *promise = ir_operand_promise(encoder->function, call, index);
  const IrType *type = ir_operand(encoder->function, call, index)->type;
  TermLane *lanes = kept_promise(encoder, operand_lanes(encoder, call, index), type, &(Limits){0}, false);
  if ((call->flags & FLAG_CALL) && lane_count(type))
    keep_vows(encoder, call, index + ((call->flags & FLAG_DX_OP) != 0), lanes, lanes->bits);
  return promise ? kept_promise(encoder, lanes, type, &promise->limits, promise->is_noundef) : lanes;
}

// What an instruction does, but for its operands and what it promises.
static uint64_t identity_of(Encoder *encoder, const IrValue *value) {
  const Source *source = encoder->encoding->world->source;
  bool is_call = value->flags & FLAG_CALL;
  uint64_t identity =
      str_hash(value->type->text) + (value->flags & (FLAGS_FAST | FLAG_NOBUILTIN)) +
      (is_call ? str_hash(str_from(value->symbol)) + (value->flags & FLAG_DX_OP ? value->index : 0) : 0);
  Lexer lexer = lexer_over(instruction_text(encoder, value));
  if (!is_call && (value->flags & FLAG_SYNTHETIC))
    give_up(encoder, "proofs do not cover what LLVM upgrades this instruction to");
  for (Token token; (token = lex(&lexer)).kind != TOKEN_END && !str_is(token.text, "!dbg");) {
    bool counts = is_call
                      ? token.kind == TOKEN_STRING || token.kind == TOKEN_METADATA ||
                            (token.kind == TOKEN_WORD && str_ends(token.text, "cc"))
                      : token.kind != TOKEN_LOCAL ||
                            source_find(source, &source->types, token_name(encoder->encoding->arena, token));
    identity = counts ? mixed_bits(identity) + str_hash(token.text) : identity;
  }
  for (uint32_t i = 0; i < value->operand_count; i++)
    identity = mixed_bits(identity) + str_hash(ir_operand(encoder->function, value, i)->type->text);
  return identity;
}

static bool has_effects(const Encoder *encoder, const IrValue *value) {
  const Source *source = encoder->encoding->world->source;
  const Item *callee =
      value->flags & FLAG_CALL ? source_find(source, &source->globals, str_from(value->symbol)) : NULL;
  return (value->flags & FLAG_EFFECTS) || op_family(value->op) == FAMILY_EXCHANGE ||
         (callee && str_find(callee->text, "convergent")) ||
         (callee && item_has_attribute(source, callee, "convergent"));
}

static void encode_event(Encoder *encoder, const IrValue *value, Event event, TermLane *result) {
  Encoding *encoding = encoder->encoding;
  Behaviour *behaviour = encoder->behaviour;
  event.shows_memory = true;
  event.shows_stack = behaviour->leaks_stack;
  event.identity += event.shows_stack;
  uint32_t stage = add_event(encoder, event);
  behaviour->calls_unknown = true;
  add_write(encoder, (Write){WRITE_ANYTHING, .stage = stage, .reaches_stack = event.shows_stack});
  for (uint32_t i = 0; i < lane_count(value->type); i++)
    result[i] = *shared_lane(encoding, mixed_bits(stage) + i, lane_type(value->type, i),
                             lane_type(value->type, i)->bits);
  if ((value->flags & FLAG_CALL) && !(value->flags & FLAG_WILL_RETURN)) {
    Term stays_away = shared_lane(encoding, ~mixed_bits(stage), NULL, 1)->poison;
    add_doubt(encoding, stays_away, "if a call does not return");
    encoder->reach = term_unless(encoder->terms, encoder->reach, stays_away);
  }
}

static void encode_unknown(Encoder *encoder, const IrValue *value, Event call, TermLane *result) {
  Encoding *encoding = encoder->encoding;
  Terms *terms = encoder->terms;
  Lexer lexer = lexer_over(instruction_text(encoder, value));
  Token opcode = lex(&lexer);
  while (opcode.kind != TOKEN_WORD && opcode.kind != TOKEN_END)
    opcode = lex(&lexer);
  Str word = value->flags & FLAG_CALL ? str_format(encoding->arena, "`@%s`", value->symbol)
                                      : str_format(encoding->arena, "`%.*s`", STR_ARG(opcode.text));
  Term digest = NEVER, is_rough = NEVER;
  for (uint32_t i = 0; i < call.lane_count; i++) {
    TermLane lane = call.lanes[i];
    Term taint = term_concat(terms, lane.poison, lane.undef);
    digest = unknown_term(encoding, word, call.identity, 64, digest, lane.bits);
    digest =
        unknown_term(encoding, word, call.identity + 1, 64, digest, term_concat(terms, taint, lane.object));
    is_rough = term_or(terms, is_rough, lane.is_rough);
  }
  for (uint32_t i = 0; i < lane_count(value->type); i++) {
    const IrType *type = lane_type(value->type, i);
    uint64_t identity = mixed_bits(call.identity + i);
    // An unknown bit is taken for a fault, so a result has at least two.
    result[i] = plain_lane(term_extract(
        terms, unknown_term(encoding, word, identity, MAX(type->bits, 2U), digest, NEVER), 0, type->bits));
    result[i].poison = unknown_term(encoding, word, identity + 1, 1, digest, NEVER);
    result[i].object = type->kind == TYPE_POINTER
                           ? unknown_term(encoding, word, identity + 2, OBJECT_BITS, digest, NEVER)
                           : NEVER;
    result[i].is_rough = is_rough;
  }
  if ((value->flags & FLAG_CALL) && !ir_intrinsic_name(value).length) {
    add_undefined(encoder, unknown_term(encoding, word, call.identity + 2, 1, digest, NEVER));
    encoder->behaviour->calls_unknown = true;
  }
}

static const IrFunction *body_of(const Encoder *encoder, const IrValue *call) {
  const RunWorld *world = &encoder->encoding->world->run;
  const IrFunction *callee =
      call->op == OP_CALL && (call->flags & FLAG_DEFINED) && encoder->depth < MAX_CALL_DEPTH
          ? world->find_callee(world->context, str_from(call->symbol))
          : NULL;
  for (uint32_t i = 0; callee && i < call->operand_count; i++) {
    const OperandPromise *promise = ir_operand_promise(encoder->function, call, i);
    callee = promise && promise->is_byval ? NULL : callee;
  }
  return callee && callee != encoder->function && ir_stands_for_calls(callee) &&
                 ir_call_fits(encoder->function, call, callee)
             ? callee
             : NULL;
}

TermLane *encode_other(Encoder *encoder, const IrValue *value) {
  Arena *arena = encoder->encoding->arena;
  TermLane **operands = NEW(arena, TermLane *, value->operand_count);
  for (uint32_t i = 0; i < value->operand_count; i++)
    operands[i] = passed_operand(encoder, value, i);
  const IrFunction *callee = body_of(encoder, value);
  if (callee)
    return encode_body(encoder, callee, operands);
  VEC(TermLane) lanes = {0};
  for (uint32_t i = 0; i < value->operand_count; i++)
    for (uint32_t lane = 0; lane < lane_count(ir_operand(encoder->function, value, i)->type); lane++) {
      note_leak(encoder, operands[i][lane]);
      PUSH(arena, &lanes, operands[i][lane]);
    }
  TermLane *result = new_lanes(encoder, value->type);
  Event event = {identity_of(encoder, value), encoder->reach, lanes.data, .lane_count = lanes.count};
  if (value->flags & FLAG_CALL)
    keep_vows(encoder, value, NONE, NULL, term_constant(encoder->terms, 64, event.identity));
  (has_effects(encoder, value) ? encode_event : encode_unknown)(encoder, value, event, result);
  return result;
}
