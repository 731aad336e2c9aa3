// The terms of each instruction against the interpreter, which MPFR checks in its turn.
#include "oracle.h"

#include "document/state.h"
#include "prove/encode/follow.h"
#include "prove/solve/decide.h"

enum { SAMPLES = 60 };

// In these, `$` is an FP type, `&` an integer type, and `^` some flags.
static const char *const unary[] = {
    "$ = fneg ^ $ %x",
    "$ = call ^ $ @llvm.fabs($ %x)",
    "$ = call ^ $ @llvm.sqrt($ %x)",
    "$ = call ^ $ @llvm.canonicalize($ %x)",
    "$ = call ^ $ @llvm.floor($ %x)",
    "$ = call ^ $ @llvm.ceil($ %x)",
    "$ = call ^ $ @llvm.trunc($ %x)",
    "$ = call ^ $ @llvm.round($ %x)",
    "$ = call ^ $ @llvm.roundeven($ %x)",
    "{ $, i32 } = call { $, i32 } @llvm.frexp($ %x)",
    "{ $, $ } = call { $, $ } @llvm.modf($ %x)",
    "& = fptosi $ %x to &",
    "& = fptoui $ %x to &",
    "& = call & @llvm.fptosi.sat($ %x)",
    "& = call & @llvm.fptoui.sat($ %x)",
    "i32 = call i32 @llvm.lrint($ %x)",
    "i32 = call i32 @llvm.lround($ %x)",
    "i1 = call i1 @llvm.is.fpclass($ %x, i32 341)",
    "i1 = call i1 @llvm.is.fpclass($ %x, i32 682)",
};

static const char *const others[] = {
    "$ = fadd ^ $ %x, %y",
    "$ = fsub ^ $ %x, %y",
    "$ = fsub ^ $ 0.0, %y",
    "$ = fadd ^ $ %x, -0.0",
    "$ = fmul ^ $ %x, %y",
    "$ = fmul ^ $ %x, 2.0",
    "$ = fdiv ^ $ %x, %y",
    "$ = fdiv ^ $ %x, 0.25",
    "$ = frem ^ $ %x, %y",
    "$ = call ^ $ @llvm.fma($ %x, $ %y, $ %z)",
    "$ = call ^ $ @llvm.fmuladd($ %x, $ %y, $ %z)",
    "$ = call ^ $ @llvm.copysign($ %x, $ %y)",
    "$ = call ^ $ @llvm.minnum($ %x, $ %y)",
    "$ = call ^ $ @llvm.maxnum($ %x, $ %y)",
    "$ = call ^ $ @llvm.minimum($ %x, $ %y)",
    "$ = call ^ $ @llvm.maximum($ %x, $ %y)",
    "$ = call ^ $ @llvm.minimumnum($ %x, $ %y)",
    "$ = call ^ $ @llvm.maximumnum($ %x, $ %y)",
    "$ = call ^ $ @llvm.ldexp($ %x, & %i)",
    "$ = call ^ $ @llvm.exp($ %x)",
    "$ = call ^ $ @llvm.atan2($ %x, $ %y)",
    "$ = select ^ i1 %c, $ %x, $ %y",
    "$ = freeze $ %x",
    "$ = sitofp & %i to $",
    "$ = uitofp nneg & %i to $",
    "half = fptrunc ^ double %d to half",
    "double = fpext ^ half %h to double",
    "i1 = fcmp ^ olt $ %x, %y",
    "i1 = fcmp ^ one $ %x, %y",
    "i1 = fcmp ^ uge $ %x, %y",
    "i1 = fcmp ^ ueq $ %x, 0.0",
    "i1 = fcmp ^ uno $ %x, %y",
    "$ = call ^ $ @llvm.vector.reduce.fadd($ %x, <3 x $> %v)",
    "$ = call ^ $ @llvm.vector.reduce.fmaximum(<3 x $> %v)",
    "$ = extractelement <3 x $> %v, & %i",
    "<3 x $> = insertelement <3 x $> %v, $ %x, & %i",
    "<2 x $> = shufflevector <3 x $> %v, <3 x $> poison, <2 x i32> <i32 2, i32 poison>",
    "<4 x half> = bitcast double %d to <4 x half>",
    "& = add nsw & %i, %j",
    "& = add nuw & %i, %j",
    "& = sub nsw & %i, %j",
    "& = sub nuw & %i, %j",
    "& = mul nsw & %i, %j",
    "& = mul nuw & %i, %j",
    "& = shl nsw & %i, %j",
    "& = shl nuw & %i, %j",
    "& = lshr exact & %i, %j",
    "& = ashr exact & %i, %j",
    "& = udiv exact & %i, %j",
    "& = sdiv & %i, %j",
    "& = urem & %i, %j",
    "& = srem & %i, %j",
    "& = or disjoint & %i, %j",
    "i1 = trunc nuw i64 %w to i1",
    "i9 = trunc nsw i64 %w to i9",
    "i1 = icmp samesign ule & %i, %j",
    "i1 = icmp sgt & %i, %j",
    "& = call & @llvm.smin(& %i, & %j)",
    "& = call & @llvm.umax(& %i, & %j)",
    "& = call & @llvm.abs(& %i, i1 true)",
    "& = call & @llvm.ctlz(& %i, i1 false)",
    "& = call & @llvm.cttz(& %i, i1 true)",
    "& = call & @llvm.ctpop(& %i)",
    "& = call & @llvm.fshl(& %i, & %j, & %k)",
    "& = call & @llvm.fshr(& %i, & %j, & %k)",
};

typedef struct {
  const char *fp, *integer, *flags, *mode;
} Filling;

static Str filled(Arena *arena, Str pattern, Filling filling) {
  Text text = {.arena = arena};
  for (const char *at = pattern.data; at < str_end(pattern); at++)
    text_add(&text, *at == '$'   ? str_from(filling.fp)
                    : *at == '&' ? str_from(filling.integer)
                    : *at == '^' ? str_from(filling.flags)
                                 : (Str){at, 1});
  return str_copy(arena, text_str(&text));
}

typedef struct {
  Arena arena, runs;
  Document *document;
  Str text;
  ProofWorld world;
  Encoding *encoding;
  Behaviour *behaviour;
} Subject;

static void open_subject(Subject *subject, const char *row, const char *parameters, Filling filling) {
  Arena *arena = &subject->arena;
  Str instruction = str_from(row), type = str_split(&instruction, '=');
  subject->text = filled(
      arena,
      str_format(arena, "define %.*s @f(%s) \"denormal-fp-math\"=\"%s\" {\n  %%r =%.*s\n  ret %.*s %%r\n}\n",
                 STR_ARG(type), parameters, filling.mode, STR_ARG(instruction), STR_ARG(type)),
      filling);
  subject->document = irlens_document_new();
  irlens_set_text(subject->document, subject->text.data, subject->text.length);
  Program *program = &subject->document->program;
  const IrFunction *function = program_definition(program, STR("f"));
  if (!function)
    fail_msg("LLVM refuses %s", subject->text.data);
  subject->world = program_proof_world(program, 0, arena);
  subject->encoding = encoding_open(&subject->world, function, (Scope){0}, arena);
  subject->behaviour = encode_function(subject->encoding, &subject->world, function, true);
  assert_int_equal(subject->encoding->obstacle.length, 0);
}

static void close_subject(Subject *subject) {
  irlens_document_delete(subject->document);
  arena_free(&subject->arena);
  arena_free(&subject->runs);
}

static void compare_with_run(Subject *subject, uint64_t *values) {
  const Terms *terms = subject->encoding->terms;
  for (Term term = 0; term < terms->nodes.count; term++)
    evaluate_terms(terms, (TermVec){&term, 1, 1}, values);
  Replay replay;
  arena_reset(&subject->runs);
  bool agrees = close_follower(
      follow_model(subject->encoding, subject->behaviour, values, &replay, &subject->runs), &subject->runs);
  bool is_undefined = replay.trace.end == RUN_UNDEFINED;
  // For a dividend of poison, the interpreter claims less.
  bool is_unsure =
      !is_undefined && values[subject->behaviour->undefined] && replay.trace.values[replay.trace.last].poison;
  if (!is_unsure && (!agrees || is_undefined != values[subject->behaviour->undefined] ||
                     !values[subject->encoding->axioms]))
    fail_msg("the terms differ from a run on %#llx, %#llx, %#llx of\n%s",
             (unsigned long long)replay.inputs[0].bits, (unsigned long long)replay.inputs[1].bits,
             (unsigned long long)replay.inputs[2].bits, subject->text.data);
}

static uint64_t random_input(const Terms *terms, const Variable *variable) {
  uint32_t width = width_of(terms, variable->term);
  if (variable->type && type_is_fp(variable->type))
    return random_below(12) ? format_bits(format_of(variable->type), random_value(format_of(variable->type)))
                            : infinite_size(format_of(variable->type)) + 1 +
                                  random_below(UINT64_C(1) << (format_of(variable->type)->precision - 2));
  uint64_t bits = variable->role == ROLE_ODDITY ? !random_below(16)
                  : random_below(3) ? (random_bits() >> random_below(64)) ^ -random_below(2)
                                    : (random_below(2) ? sign_bit(width) : 0) + random_below(9) - 2;
  return bits & bit_mask(width);
}

static void instructions_agree_on_edges_and_samples(void **) {
  static const Filling fillings[] = {
      {"half", "i8", "", "ieee"},          {"bfloat", "i13", "nsz", "ieee"},
      {"float", "i32", "nnan", "ieee"},    {"double", "i64", "ninf nsz", "ieee"},
      {"double", "i1", "", "ieee"},        {"float", "i16", "", "preserve-sign"},
      {"half", "i64", "", "positive-zero"}};
  for (size_t row = 0; row < COUNT_OF(unary) + COUNT_OF(others); row++)
    for (size_t i = 0; i < COUNT_OF(fillings); i++) {
      Subject subject = {0};
      open_subject(&subject, row < COUNT_OF(unary) ? unary[row] : others[row - COUNT_OF(unary)],
                   "$ %x, $ %y, $ %z, & %i, & %j, & %k, i1 %c, <3 x $> %v, half %h, double %d, i64 %w",
                   fillings[i]);
      const Terms *terms = subject.encoding->terms;
      uint64_t *values = plain_values(terms);
      for (int sample = 0; sample < SAMPLES; sample++) {
        EACH(variable, &terms->variables)
          values[variable->term] = random_input(terms, variable);
        compare_with_run(&subject, values);
      }
      close_subject(&subject);
    }
}

// A whole run for each would take too long, so these compute their one lane.
static void unary_instructions_agree_on_every_half(void **) {
  for (size_t row = 0; row < COUNT_OF(unary); row++) {
    Subject subject = {0};
    open_subject(&subject, unary[row], "half noundef %x", (Filling){"half", "i12", "", "ieee"});
    const Terms *terms = subject.encoding->terms;
    const IrFunction *function = subject.behaviour->function;
    const IrValue *value = ir_value(function, 1);
    const TermLane *lanes = LAST(&subject.behaviour->events).lanes;
    for (uint32_t part = 0; part < lane_count(value->type); part++) {
      TermVec cone = cone_of(
          terms, term_concat(subject.encoding->terms, lanes[part].poison, lanes[part].bits), &subject.arena);
      uint64_t *values = plain_values(terms);
      LaneWork work = {value->type->member_count ? operations[value->op].parts[part] : value->op, value,
                       function->env.fp, .type = lane_type(value->type, part),
                       .operand_count = value->operand_count};
      for (uint32_t i = 0; i < value->operand_count; i++) {
        work.operand_types[i] = ir_operand(function, value, i)->type;
        work.operands[i].bits = ir_operand(function, value, i)->bits;
      }
      for (uint64_t bits = 0; bits <= UINT16_MAX; bits++) {
        values[subject.encoding->arguments[0]->bits] = work.operands[0].bits = bits;
        evaluate_terms(terms, cone, values);
        Lane lane = execute_lane(&work, &(bool){false});
        uint64_t own = values[LAST(&cone)] & bit_mask(work.type->bits);
        if (lane.is_poison != values[LAST(&cone)] >> work.type->bits ||
            (lane.is_loose_nan ? !(class_of_bits(work.type, own) & FC_NAN)
                               : !lane.is_open && lane.bits != own))
          fail_msg("the terms give %#llx for %#llx of\n%s", (unsigned long long)own, (unsigned long long)bits,
                   subject.text.data);
      }
    }
    close_subject(&subject);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(instructions_agree_on_edges_and_samples),
                                     cmocka_unit_test(unary_instructions_agree_on_every_half)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
