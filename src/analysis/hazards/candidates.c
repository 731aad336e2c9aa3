// Finds the instructions that the facts do not rule out, and merges the copies that unrolling, vectorising
// and inlining have made of one place in the source.
#include "analysis/hazards/checker.h"
#include "ir/places.h"

enum {
  MAX_ROOTS = 16,
  MAX_HAZARDS = 300,
  MAX_COPIES = 1500,
  MAX_VALUES_FOLLOWED = 200,
  SHAPE_DEPTH = 3,
  FEWEST_UNROLLED = 8
};

Sources find_sources(const Checker *checker, const Root *root, ValueId start, unsigned classes,
                     bool takes_own) {
  const IrFunction *function = root->premises.function;
  Sources sources = {.unknown = NONE};
  IndexVec queue = {0};
  Map is_queued = {0};
  PUSH(checker->arena, &queue, start);
  for (uint32_t next = 0; next < MIN(queue.count, MAX_VALUES_FOLLOWED); next++) {
    ValueId id = queue.data[next];
    const IrValue *value = ir_value(function, id);
    uint32_t hazard = root->hazards[classes == FC_INF][id];
    bool counts = next || takes_own, is_read = value->op == OP_LOAD || value->op == OP_CALL;
    if (counts && hazard != NONE)
      PUSH(checker->arena, &sources.hazards, hazard);
    sources.has_literal |= value->op == OP_CONSTANT;
    sources.has_input |= value->op == OP_ARGUMENT || (counts && is_read && flow_is_assumed(root->flow, id));
    if (counts && sources.unknown == NONE &&
        (is_read ? !flow_is_assumed(root->flow, id) : value->op == OP_BITCAST || value->op == OP_OTHER))
      sources.unknown = id;
    uint32_t end = counts && is_read                                     ? 0
                   : counts && value->op == OP_FDIV && classes == FC_INF ? 1
                                                                         : value->operand_count;
    for (uint32_t i = 0; i < end; i++) {
      const IrType *type = ir_operand(function, value, i)->type;
      if (map_get(&is_queued, value->operands[i]) == NONE &&
          (type->kind == TYPE_AGGREGATE ||
           (type_is_fp(type) && fp_has(&flow_known(root->flow, value->operands[i])->fp, classes)))) {
        map_put(checker->arena, &is_queued, value->operands[i], 0);
        PUSH(checker->arena, &queue, value->operands[i]);
      }
    }
  }
  return sources;
}

static bool is_library_file(Str file, Str outermost) {
  return !str_equal(file, outermost) &&
         (str_starts(file, "/usr/") || str_find(file, "/include/c++/") || str_find(file, "/lib/") ||
          str_starts(file, "library/") || str_find(file, "/library/") || str_ends(file, ".jl"));
}

// Through the calls that were inlined here too. Sets `outermost` to the root's own instruction.
static SourceLines source_of(const Checker *checker, const Root *root, ValueId id, ValueId *outermost) {
  SourceLines lines = {0};
  for (const InlinedCall *call = NULL; id != NONE; id = call ? call->call : NONE) {
    Written written = written_as(checker, root, *outermost = id);
    SourceLines more = program_source_lines(checker->program, written.function, written.id, checker->arena);
    EACH(line, &more)
      PUSH(checker->arena, &lines, *line);
    call = ir_inlined_call(root->premises.function, id);
  }
  while (lines.count && is_library_file(lines.data->file, LAST(&lines).file))
    lines = (SourceLines){lines.data + 1, lines.count - 1, 0};
  return lines;
}

// What copies have in common: their operations, and the arrays and values from outside their loops that they
// take.
static uint64_t shape_of(const IrFunction *function, ValueId id, int depth) {
  const IrValue *value = ir_value(function, id);
  if (value->op == OP_LOAD)
    return place_at(&(Places){.function = function}, value->operands[0], 0).object;
  if (value->op == OP_SHUFFLE || value->op == OP_INSERT_ELEMENT)
    return shape_of(function, value->operands[value->op == OP_INSERT_ELEMENT],
                    depth && value->op == OP_SHUFFLE ? depth - 1 : 0);
  if (value->block == NONE)
    return value->op == OP_CONSTANT ? value->bits : id;
  uint64_t shape = value->op;
  // The terms of an unrolled sum follow one another, and only the first takes a phi.
  bool is_sum =
      value->op == OP_FADD || value->op == OP_FSUB || value->op == OP_FMULADD || value->op == OP_PHI;
  if (!op_computes_fp(value->op) || !depth || (is_sum && depth < SHAPE_DEPTH))
    return 0;
  for (uint32_t i = 0; i < value->operand_count; i++)
    shape += mixed_bits(shape_of(function, value->operands[i], depth - 1) + (value->op == OP_FDIV ? i : 0));
  return shape;
}

// Sums and products, which go wrong only by growing too large.
static bool is_plain_arithmetic(Op op) {
  return op_has(op_family(op) == FAMILY_REDUCTION ? operations[op].parts[0] : op, KEEPS_INFINITY) ||
         op == OP_DOT || op == OP_VECTOR_DOT;
}

// The plain arithmetic of one source line is one place. Without debug info, copies are looked for only in
// optimised code that has loops, or so many instructions of one shape that it must have had some.
static uint64_t place_key(const Checker *checker, const Root *root, ValueId id, const Hazard *hazard) {
  const IrFunction *function = root->premises.function;
  const IrValue *value = ir_value(function, id);
  uint64_t key = hazard->classes + ((uint64_t)hazard->kind << 16) + ((uint64_t)hazard->function << 32);
  const SourceLine *line = hazard->source.data;
  if (hazard->source.count && line->line)
    return mixed_bits(str_hash(line->file) + line->line) +
           mixed_bits(is_plain_arithmetic(value->op) ? 0
                      : line->column                 ? line->column
                                                     : UINT32_MAX - value->op) +
           (uint32_t)key;
  uint64_t shape = shape_of(function, id, SHAPE_DEPTH);
  bool may_be_copy = (function->loops.count || map_get(&root->shape_counts, shape) + 1 >= FEWEST_UNROLLED) &&
                     !function_at(checker->program, root->function)->reading.ir->written_operands;
  return mixed_bits(key) + (may_be_copy ? mixed_bits(shape) : hazard->id);
}

static uint64_t calls_to(const IrFunction *function, ValueId id) {
  const InlinedCall *call = ir_inlined_call(function, id);
  if (!call)
    return NO_CALLS;
  const InlinedCall *outer = ir_inlined_call(function, call->call);
  return call_path(calls_to(function, call->call), call->call - (outer ? outer->first : 0));
}

Hazard hazard_at(const Checker *checker, uint32_t index, ValueId id, HazardKind kind, unsigned classes) {
  const Root *root = &checker->roots.data[index];
  Written written = written_as(checker, root, id);
  ValueId outermost = id;
  Hazard hazard = {kind,
                   classes,
                   .function = written.function,
                   .id = written.id,
                   .line = program_item(checker->program, written.function)->line +
                           written_value(checker, written)->line,
                   .source = source_of(checker, root, id, &outermost),
                   .promise = promise_against(checker, written, classes),
                   .cause = NONE};
  hazard.own_line = program_item(checker->program, checker->check.function)->line +
                    (index ? 0 : ir_value(root->premises.function, outermost)->line);
  return hazard;
}

static void add_copy(Checker *checker, uint32_t index, ValueId id, Hazard hazard) {
  Root *root = &checker->roots.data[index];
  uint64_t key = place_key(checker, root, id, &hazard);
  uint32_t known = map_get(&checker->hazard_of_place, key);
  if (known == NONE && checker->check.hazards.count == MAX_HAZARDS) {
    checker->check.is_cut_short = true;
    return;
  }
  if (known == NONE) {
    hazard.what = describe_possible(checker, root, id, &hazard);
    map_put(checker->arena, &checker->hazard_of_place, key, known = checker->check.hazards.count);
    PUSH(checker->arena, &checker->check.hazards, hazard);
    PUSH(checker->arena, &checker->hunt.goals,
         (Goal){hazard.classes, hazard.kind != HAZARD_BIRTH,
                .needs_size = hazard.kind == HAZARD_BIRTH &&
                              is_plain_arithmetic(ir_value(root->premises.function, id)->op)});
  }
  checker->hunt.goals.data[known].is_unused |=
      !users_of(&root->uses, id).count || ir_is_partial(root->premises.function);
  if (hazard.kind == HAZARD_BIRTH)
    root->hazards[hazard.classes == FC_INF][id] = known;
  Site site = {without_promises(checker, hazard.function), hazard.id,
               index ? 0 : calls_to(root->premises.function, id)};
  PUSH(checker->arena, &checker->copies, (Copy){known, index, id});
  PUSH(checker->arena, &checker->hunt.targets, (Target){site, known});
}

unsigned classes_born_at(const Root *root, ValueId id) {
  const IrValue *value = ir_value(root->premises.function, id);
  if (!type_is_fp(value->type) || !(flow_notes(root->flow, id) & (MAKES_NAN | MAKES_INFINITY)))
    return 0;
  uint8_t notes = flow_notes_when_used(root->flow, &root->uses, id);
  unsigned classes = (notes & MAKES_NAN ? FC_NAN : 0) | (notes & MAKES_INFINITY ? FC_INF : 0);
  const FpSet *set = &flow_known(root->flow, id)->fp;
  return classes & ((fp_has(set, FC_NAN) ? FC_NAN : 0) | (fp_has(set, FC_INF) ? FC_INF : 0));
}

static bool tests_for_nan(const IrFunction *function, const IrValue *value) {
  unsigned ordered = value->predicate & CMP_ORDERED;
  if (value->op == OP_IS_FPCLASS)
    return ir_is_int_constant(ir_operand(function, value, 1)) &&
           ir_operand(function, value, 1)->bits == FC_NAN;
  if (value->op != OP_FCMP)
    return value->op == OP_IS_NAN;
  bool is_one = value->operands[0] == value->operands[1];
  return value->predicate & CMP_UNORDERED ? !(ordered & (is_one ? CMP_EQUAL : CMP_ORDERED))
                                          : (is_one ? ordered & CMP_EQUAL : ordered == CMP_ORDERED);
}

// Only the first instruction that takes the value counts, and not those that it passes it on to.
static void add_broken_promises(Checker *checker, uint32_t index, ValueId id) {
  const Root *root = &checker->roots.data[index];
  const IrFunction *function = root->premises.function;
  const IrValue *value = ir_value(function, id);
  Written written = written_as(checker, root, id);
  if (tests_for_nan(function, value)) {
    const char *promise = promise_against(checker, written, FC_NAN);
    promise =
        promise ? promise : promise_against(checker, written_as(checker, root, value->operands[0]), FC_NAN);
    Hazard hazard = promise ? hazard_at(checker, index, id, HAZARD_DEAD_TEST, FC_NAN) : (Hazard){0};
    if ((hazard.promise = promise))
      add_copy(checker, index, id, hazard);
    return;
  }
  for (int kind = 0; kind < 2 && ir_is_lanewise(function, value) && value->op != OP_COPY; kind++) {
    unsigned classes = kind ? FC_INF : FC_NAN;
    bool is_first = false;
    for (uint32_t i = 0; promise_against(checker, written, classes) && i < value->operand_count; i++) {
      const IrValue *operand = ir_operand(function, value, i);
      is_first |= type_is_fp(operand->type) &&
                  fp_has(&flow_known(root->flow, value->operands[i])->fp, classes) &&
                  !(op_computes_fp(operand->op) &&
                    promise_against(checker, written_as(checker, root, value->operands[i]), classes));
    }
    Sources sources = is_first ? find_sources(checker, root, id, classes, false) : (Sources){0};
    if (!sources.has_literal && !sources.has_input)
      continue;
    Hazard hazard = hazard_at(checker, index, id, HAZARD_BROKEN_PROMISE, classes);
    const OperandPromise *promise = ir_operand_promise(
        function_at(checker->program, written.function)->reading.ir, written_value(checker, written), 0);
    hazard.is_undefined = promise && promise->is_noundef && (promise->limits.excluded_classes & classes);
    add_copy(checker, index, id, hazard);
  }
}

// The hazard whose infinity a NaN merely follows from, or NONE.
static uint32_t cause_of(const Checker *checker, const Root *root, ValueId id) {
  const IrValue *value = ir_value(root->premises.function, id);
  flow_move_before(root->flow, id);
  for (uint32_t i = 0; i < value->operand_count; i++) {
    const IrType *type = ir_operand(root->premises.function, value, i)->type;
    Fact finite = *flow_known(root->flow, value->operands[i]);
    if (type_is_fp(type) && fp_has(&finite.fp, FC_INF)) {
      fp_keep(&finite.fp, format_of(type), ~(unsigned)FC_INF);
      flow_suppose(root->flow, value->operands[i], finite);
    }
  }
  bool needs_infinity = is_plain_arithmetic(value->op) || !(flow_notes_of(root->flow, value) & MAKES_NAN);
  flow_move_before(root->flow, NONE);
  if (!needs_infinity)
    return NONE;
  Sources sources = find_sources(checker, root, id, FC_INF, false);
  if (!sources.hazards.count && root->hazards[1][id] != NONE)
    PUSH(checker->arena, &sources.hazards, root->hazards[1][id]);
  return sources.hazards.count && !sources.has_literal && !sources.has_input ? sources.hazards.data[0] : NONE;
}

static void find_causes(Checker *checker, uint32_t index, uint32_t first_copy) {
  bool *stands_alone = NEW(checker->arena, bool, checker->check.hazards.count);
  for (uint32_t i = first_copy; i < checker->copies.count; i++) {
    Copy copy = checker->copies.data[i];
    Hazard *hazard = &checker->check.hazards.data[copy.hazard];
    if (hazard->kind != HAZARD_BIRTH || hazard->classes != FC_NAN || stands_alone[copy.hazard])
      continue;
    hazard->cause = cause_of(checker, &checker->roots.data[index], copy.id);
    stands_alone[copy.hazard] = hazard->cause == NONE;
    checker->hunt.goals.data[copy.hazard].is_passive = hazard->cause != NONE;
  }
}

static void note_callee(Checker *checker, const IrFunction *function, const IrValue *call,
                        IndexVec *callees) {
  uint32_t index = function_named(checker->program, function->callees.data[call->index]);
  EACH(known, callees)
    index = *known == index ? NONE : index;
  if (index != NONE && function_at(checker->program, index)->reading.ir &&
      !is_entry(checker->program, index)) {
    checker->check.is_cut_short |= callees->count == MAX_ROOTS;
    if (callees->count < MAX_ROOTS)
      PUSH(checker->arena, callees, index);
  }
}

static void count_shapes(Checker *checker, Root *root) {
  const IrFunction *function = root->premises.function;
  for (ValueId id = 0; !function->loops.count && id < function->values.count; id++) {
    uint64_t shape = op_computes_fp(ir_value(function, id)->op) ? shape_of(function, id, SHAPE_DEPTH) : 0;
    if (shape)
      map_put(checker->arena, &root->shape_counts, shape, map_get(&root->shape_counts, shape) + 1);
  }
}

static bool is_worth_a_look(Checker *checker, const Root *root, BlockId block, ValueId id) {
  checker->check.is_cut_short |= checker->copies.count >= MAX_COPIES;
  return checker->copies.count < MAX_COPIES && flow_reaches(root->flow, block) &&
         written_value(checker, written_as(checker, root, id));
}

static void add_births(Checker *checker, uint32_t index, ValueId id) {
  unsigned born = classes_born_at(&checker->roots.data[index], id);
  if (born & FC_INF)
    add_copy(checker, index, id, hazard_at(checker, index, id, HAZARD_BIRTH, FC_INF));
  if (born & FC_NAN)
    add_copy(checker, index, id, hazard_at(checker, index, id, HAZARD_BIRTH, FC_NAN));
}

void find_candidates(Checker *checker) {
  IndexVec functions = {0};
  PUSH(checker->arena, &functions, checker->check.function);
  for (uint32_t index = 0; index < functions.count; index++) {
    Root solved = solve_root(checker, functions.data[index], index ? NULL : &checker->assumptions);
    count_shapes(checker, &solved);
    PUSH(checker->arena, &checker->roots, solved);
    const Root *root = &LAST(&checker->roots);
    const IrFunction *function = root->premises.function;
    uint32_t first_copy = checker->copies.count;
    EACH(block, &function->order)
      EACH(id, &ir_block(function, *block)->instructions) {
        const IrValue *value = ir_value(function, *id);
        if (!is_worth_a_look(checker, root, *block, *id) || (value->flags & FLAG_SYNTHETIC))
          continue;
        if (value->op == OP_CALL && (value->flags & FLAG_DEFINED))
          note_callee(checker, function, value, &functions);
        add_births(checker, index, *id);
      }
    EACH(block, &function->order)
      EACH(id, &ir_block(function, *block)->instructions) {
        if (is_worth_a_look(checker, root, *block, *id))
          add_broken_promises(checker, index, *id);
      }
    find_causes(checker, index, first_copy);
  }
}
