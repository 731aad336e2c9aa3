// The promises that the dense IR leaves out, read from the text. A target that makes more of them than its
// source may be wrong in ways that no term shows, so it is not called correct.
#include "prove/encode/encoder.h"

#include "read/text/syntax.h"

#define VOWS_OF_POISON "nonnull align range !nonnull !align !range !nofpclass"
#define VOWS_OF_CONTROL "nounwind nosync norecurse nofree nocallback"
#define VOWS_OF_PROGRESS "willreturn mustprogress"
#define VOWS_OF_ALIASING "!tbaa !tbaa.struct !alias.scope !noalias"
#define VOWS                                                                                                 \
  VOWS_OF_POISON " " VOWS_OF_CONTROL " " VOWS_OF_PROGRESS " " VOWS_OF_ALIASING                               \
                 " dereferenceable dereferenceable_or_null noalias captures nocapture readonly readnone "    \
                 "writeonly returned writable initializes dead_on_unwind dead_on_return byval byref sret "   \
                 "inalloca preallocated noreturn memory speculatable nocreateundeforpoison inbounds nusw "   \
                 "nuw !dereferenceable !dereferenceable_or_null !invariant.load !invariant.group !callees "  \
                 "!noalias.addrspace !nofree \"no-nans-fp-math\" \"no-infs-fp-math\" "                       \
                 "\"no-signed-zeros-fp-math\" \"unsafe-fp-math\" \"approx-func-fp-math\""

enum { MAX_NODE_DEPTH = 5 };

Str instruction_text(const Encoder *encoder, const IrValue *value) {
  return value->flags & FLAG_SYNTHETIC ? STR("") : instruction_at(encoder->text, value->offset);
}

static Vow read_vow(Lexer *lexer, Token word, uint32_t argument) {
  Lexer ahead = *lexer;
  Token next = lex(&ahead), first = is_mark(next, '(') ? lex_peek(ahead) : next;
  if (is_mark(next, '('))
    lex_skip_group(&ahead);
  else if (is_mark(next, '='))
    lex(&ahead);
  if (is_mark(next, '(') || is_mark(next, '=') || is_word(word, "align") || word.kind == TOKEN_METADATA)
    *lexer = ahead;
  Vow vow = {word.text, str_between(word.text.data, lexer->at), 0, argument};
  str_consume_number(&first.text, &vow.number);
  return vow;
}

static void add_vows(const Encoding *encoding, const Source *source, Str text, bool is_group, Vows *vows) {
  Lexer lexer = lexer_over(text);
  uint32_t argument = NONE;
  int depth = 0;
  for (Token token, previous = {0}; (token = lex(&lexer)).kind != TOKEN_END; previous = token) {
    depth += bracket_step(token);
    if (!depth)
      argument = NONE;
    else if (depth == 1 && is_mark(token, '(') && previous.kind == TOKEN_GLOBAL)
      argument = 0;
    else if (depth == 1 && is_mark(token, ',') && argument != NONE)
      argument++;
    const Item *group = token.kind == TOKEN_ATTRIBUTE && !is_group
                            ? source_find(source, &source->attributes, str_skip(token.text, 1))
                            : NULL;
    // A group that the text lacks, or has in several versions, is taken to be the same on both sides.
    if (group && !group->is_contested) {
      add_vows(encoding, source, group->text, true, vows);
    } else if (token.kind != TOKEN_LOCAL && token.text.length > 2 && str_among(token.text, VOWS)) {
      Vow vow = read_vow(&lexer, token, argument);
      if (!str_ends(vow.text, "\"false\""))
        PUSH(encoding->arena, vows, vow);
    }
  }
}

Vows vows_in(const Encoding *encoding, Str text) {
  Vows vows = {0};
  add_vows(encoding, encoding->world->source, text, false, &vows);
  return vows;
}

Vows header_vows(const Encoding *encoding, const ProofWorld *world, const IrFunction *function) {
  Str text = world->text_of(world->context, function);
  Vows vows = {0};
  add_vows(encoding, world->source, (Str){text.data, definition_header_length(text)}, false, &vows);
  return vows;
}

// Each module numbers its metadata for itself, so a node counts by what it holds, if the text has that.
static uint64_t content_hash(const Source *source, Str text, int depth) {
  uint64_t hash = 0;
  Lexer lexer = lexer_over(text);
  for (Token token; (token = lex(&lexer)).kind != TOKEN_END;) {
    const Item *node = token.kind == TOKEN_METADATA && is_numbered(token) && depth
                           ? source_find(source, &source->metadata, str_skip(token.text, 1))
                           : NULL;
    bool has_content = node && !node->is_contested && !str_find(node->text, "distinct");
    Str content = has_content ? node->text : STR("");
    str_split(&content, '=');
    hash = mixed_bits(hash) + (has_content ? content_hash(source, content, depth - 1) : str_hash(token.text));
  }
  return hash;
}

const Vow *find_vow(const Vows *vows, uint32_t argument, const char *word) {
  EACH(vow, vows) {
    if (vow->argument == argument && str_is(vow->word, word))
      return vow;
  }
  return NULL;
}

// The dense IR has a range of up to 64 bits, if it is in one piece.
static bool is_imported(const Encoder *encoder, const IrValue *instruction, const Vow *vow) {
  const OperandPromise *operand =
      vow->argument == NONE ? NULL : ir_operand_promise(encoder->function, instruction, vow->argument);
  if (str_among(vow->word, "range !range"))
    return vow->argument == NONE ? ir_promise(encoder->function, instruction)->limits.has_range
                                 : operand && operand->limits.has_range;
  // Copying or filling so many bytes promises as much of its pointers.
  const IrValue *size = (instruction->flags & FLAG_CALL) &&
                                str_starts(ir_intrinsic_name(instruction), "llvm.mem") &&
                                instruction->operand_count == 4
                            ? ir_operand(encoder->function, instruction, 2)
                            : NULL;
  if (size && size->op == OP_CONSTANT && str_among(vow->word, "nonnull dereferenceable"))
    return size->bits >= MAX(vow->number, 1U);
  // An access has its own alignment, and an operation with a row keeps what LLVM says of it.
  return instruction->flags & FLAG_CALL ? instruction->op != OP_CALL && vow->argument == NONE
                                        : str_is(vow->word, "align");
}

void keep_vows(Encoder *encoder, const IrValue *instruction, uint32_t argument, TermLane *lane,
               Term subject) {
  Encoding *encoding = encoder->encoding;
  Terms *terms = encoder->terms;
  Vows vows = vows_in(encoding, instruction_text(encoder, instruction));
  // A call's result and the call itself are told of apart.
  bool is_about_result = (instruction->flags & FLAG_CALL) && argument == NONE && lane;
  EACH(vow, &vows) {
    bool gives_poison = str_among(vow->word, VOWS_OF_POISON);
    if (vow->argument != argument || is_imported(encoder, instruction, vow) ||
        (gives_poison ? !lane : is_about_result))
      continue;
    encoding->has_alias_promises |= !encoder->behaviour->is_target && str_among(vow->word, VOWS_OF_ALIASING);
    Str word = str_format(encoding->arena, "`%.*s`", STR_ARG(vow->word));
    Term breaks =
        str_is(vow->word, "align") ? is_misaligned(terms, lane->bits, vow->number)
        : str_ends(vow->word, "nonnull")
            ? term_equals(terms, lane->bits, 0)
            : unknown_term(encoding, word, content_hash(encoding->world->source, vow->text, MAX_NODE_DEPTH),
                           1, gives_poison ? lane->bits : subject, NEVER);
    if (gives_poison)
      lane->poison = term_or(terms, lane->poison, breaks);
    else
      add_undefined(encoder, breaks);
  }
}

static bool permits(Str access, bool reads, bool writes) {
  return (!reads || str_among(access, "read readwrite")) && (!writes || str_among(access, "write readwrite"));
}

// As in "memory(read, argmem: readwrite)".
static bool keeps_to_memory(Str text, Footprint footprint) {
  const uint64_t other = UINT64_C(1) << 63;
  Str usual = STR("none"), of_arguments = {0};
  str_split(&text, '(');
  for (text = str_split(&text, ')'); text.length;) {
    Str part = str_trim(str_split(&text, ','));
    if (str_consume(&part, "argmem:"))
      of_arguments = str_trim(part);
    else if (!str_find(part, ":"))
      usual = part;
  }
  return permits(usual, footprint.read & other, footprint.written & other) &&
         permits(of_arguments.length ? of_arguments : usual, footprint.read & ~other,
                 footprint.written & ~other);
}

// As in "initializes((0, 4), (8, 12))": each byte is written on every path, and the object is never read.
static bool initialises(const Encoding *encoding, const Behaviour *target, const Vow *vow) {
  enum { MAX_BYTES = 4096 };
  Terms *terms = encoding->terms;
  const TermLane *pointer = encoding->arguments[vow->argument];
  Lexer lexer = lexer_over(vow->text);
  uint32_t bounds[2], count = 0;
  for (Token token; (token = lex(&lexer)).kind != TOKEN_END;) {
    if (token.kind != TOKEN_NUMBER)
      continue;
    uint32_t *bound = &bounds[count++ % 2];
    if (!str_consume_number(&token.text, bound) || *bound > MAX_BYTES)
      return false;
    for (uint32_t at = bounds[0], before = NONE; count % 2 == 0 && at < bounds[1];) {
      if (at == before)
        return false;
      before = at;
      EACH(write, &target->writes) {
        if (write->kind == WRITE_LANE && write->when == ALWAYS && write->access.object == pointer->object &&
            term_is(terms, term_subtract(terms, write->access.address, pointer->bits), at))
          at += write->access.size;
      }
    }
  }
  return true;
}

static bool is_seen_to_hold(const Encoding *encoding, const Behaviour *target, const Vow *vow) {
  Footprint footprint = target->footprint;
  uint64_t own = vow->argument == NONE ? 0 : UINT64_C(1) << MIN(vow->argument, 63U);
  const IrFunction *function = target->function;
  if (str_is(vow->word, "align"))
    return vow->argument != NONE || function->return_type->kind != TYPE_POINTER;
  if (str_is(vow->word, "range"))
    return (vow->argument == NONE ? function->return_type : ir_value(function, vow->argument)->type)->bits <=
           64;
  if (target->calls_unknown)
    return false;
  if (str_among(vow->word, VOWS_OF_PROGRESS))
    return !target->has_cuts;
  if (str_is(vow->word, "memory"))
    return keeps_to_memory(vow->text, footprint);
  if (str_is(vow->word, "returned")) {
    const TermLane *result = LAST(&target->events).lanes;
    return own && lane_count(function->return_type) == 1 &&
           result->bits == encoding->arguments[vow->argument]->bits;
  }
  if (str_is(vow->word, "initializes"))
    return own && !(footprint.read & own) && initialises(encoding, target, vow);
  return str_among(vow->word, VOWS_OF_CONTROL) ||
         (own && str_among(vow->word, "captures nocapture") && !(footprint.leaked & own)) ||
         (own && str_among(vow->word, "readonly readnone writeonly") &&
          permits(str_is(vow->word, "readonly")    ? STR("read")
                  : str_is(vow->word, "writeonly") ? STR("write")
                                                   : STR("none"),
                  footprint.read & own, footprint.written & own));
}

Str unchecked_vow(const Encoding *encoding, const Behaviour *source, const Behaviour *target) {
  Vows before = header_vows(encoding, source->world, source->function),
       after = header_vows(encoding, target->world, target->function);
  EACH(vow, &after) {
    bool is_kept = is_seen_to_hold(encoding, target, vow);
    EACH(old, &before)
      is_kept |= old->argument == vow->argument && str_equal(old->text, vow->text);
    if (!is_kept)
      return vow->text;
  }
  return (Str){0};
}
