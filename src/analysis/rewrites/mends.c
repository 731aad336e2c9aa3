// What would make a rewrite right. Each kind of change is first made in full. If that is proved correct, its
// parts are taken back one by one for as long as the proof holds, so none that is left can be spared.
#include "analysis/rewrites/rewrite.h"

#include "ir/print.h"
#include "read/text/syntax.h"

enum { MAX_PROOFS = 40, MENDING_EFFORT = 4 };

typedef enum { DROP_FLAGS, ADD_FLAGS, ADD_ASSUMPTIONS } MendKind;

static const struct {
  uint32_t flag;
  const char *word;
} flag_words[] = {{FLAG_NNAN, "nnan"},      {FLAG_NINF, "ninf"},         {FLAG_NSZ, "nsz"},
                  {FLAG_NSW, "nsw"},        {FLAG_NUW, "nuw"},           {FLAG_EXACT, "exact"},
                  {FLAG_NNEG, "nneg"},      {FLAG_DISJOINT, "disjoint"}, {FLAG_SAMESIGN, "samesign"},
                  {FLAG_NOUNDEF, "noundef"}};

// Those that rule out the most come first, as they are the first to be taken back.
static const char *const conditions[] = {"not negative", "[-1e4,1e4]", "not subnormal", "not +0",
                                         "not -0",       "not inf",    "not nan"};

typedef struct {
  ValueId value;
  uint32_t row; // of flag_words or of conditions
  bool is_made;
} Part;

typedef struct {
  Rewrite *rewrite;
  MendKind kind;
  uint32_t side;
  VEC(Part) parts; // in the order of their values
  uint32_t proofs;
} Mender;

static uint32_t flags_to_change(const Mender *mender, ValueId id) {
  const IrFunction *function = mender->rewrite->functions[mender->side];
  const IrValue *value = ir_value(function, id);
  bool takes_flags =
      value->op == OP_FCMP || (type_is_fp(value->type) && !op_has(value->op, FROM_INTEGER) &&
                               (op_computes_fp(value->op) || value->op == OP_SELECT || value->op == OP_PHI ||
                                op_family(value->op) == FAMILY_REDUCTION));
  if (value->flags & (FLAG_SYNTHETIC | FLAG_PROMOTED))
    return 0;
  if (mender->kind == DROP_FLAGS)
    return value->flags & ~(uint32_t)FLAG_NOUNDEF;
  return ~value->flags & (id < function->argument_count ? FLAG_NOUNDEF : takes_flags ? FLAGS_FAST : 0);
}

static void list_parts(Mender *mender) {
  const IrFunction *function = mender->rewrite->functions[mender->side];
  bool assumes = mender->kind == ADD_ASSUMPTIONS;
  for (ValueId id = 0; id < (assumes ? function->argument_count : function->instruction_end); id++)
    for (uint32_t row = 0; row < (assumes ? COUNT_OF(conditions) : COUNT_OF(flag_words)); row++)
      if (assumes ? type_is_fp(ir_value(function, id)->type)
                  : (flags_to_change(mender, id) & flag_words[row].flag) != 0)
        PUSH(mender->rewrite->arena, &mender->parts, (Part){id, row, true});
}

static uint32_t flags_changed(const Mender *mender, ValueId id) {
  uint32_t flags = 0;
  EACH(part, &mender->parts)
    flags |= part->is_made && part->value == id ? flag_words[part->row].flag : 0;
  return flags;
}

// Empty if nothing is assumed of the argument.
static Str assumption_on(const Mender *mender, ValueId id, Arena *arena) {
  const Rewrite *rewrite = mender->rewrite;
  Text set = {.arena = arena};
  EACH(part, &mender->parts) {
    if (part->is_made && part->value == id)
      text_join(&set, " and ", str_from(conditions[part->row]));
  }
  Str words = text_str(&set);
  const char *shorter = str_ends(words, "not inf and not nan") ? "finite" : "";
  words.length -= *shorter ? STR("not inf and not nan").length : 0;
  return set.count ? str_format(arena, "%.*s:%s=%.*s%s", STR_ARG(rewrite->items[SOURCE].name),
                                ir_value(rewrite->functions[SOURCE], id)->name, STR_ARG(words), shorter)
                   : STR("");
}

static const Fact *assumed_facts(const Mender *mender, Arena *arena) {
  const IrFunction *source = mender->rewrite->functions[SOURCE];
  const Fact *given = mender->rewrite->worlds[SOURCE].rules.arguments;
  Fact *facts = NEW(arena, Fact, source->argument_count);
  for (ValueId id = 0; id < source->argument_count; id++) {
    Assumption assumption;
    Str text = assumption_on(mender, id, arena);
    facts[id] = given ? given[id] : fact_any(ir_value(source, id)->type, 0);
    if (text.length && parse_assumption(text, &assumption))
      apply_assumption_to(&facts[id], ir_value(source, id)->type, &assumption);
  }
  return facts;
}

static bool is_proved(Mender *mender) {
  const Rewrite *rewrite = mender->rewrite;
  if (mender->proofs++ >= MAX_PROOFS)
    return false;
  Arena arena = {0};
  ProofWorld worlds[2] = {rewrite->worlds[SOURCE], rewrite->worlds[TARGET]};
  const IrFunction *functions[2] = {rewrite->functions[SOURCE], rewrite->functions[TARGET]};
  IrFunction changed = *functions[mender->side];
  worlds[SOURCE].effort = MIN(worlds[SOURCE].effort, (uint32_t)MENDING_EFFORT);
  if (mender->kind == ADD_ASSUMPTIONS) {
    worlds[SOURCE].rules.arguments = assumed_facts(mender, &arena);
  } else {
    changed.values.data = arena_copy(&arena, changed.values.data, changed.values.count * sizeof(IrValue));
    EACH(part, &mender->parts)
      changed.values.data[part->value].flags ^= part->is_made ? flag_words[part->row].flag : 0;
    functions[mender->side] = &changed;
    worlds[mender->side].facts = NULL;
  }
  Refinement refinement = prove_refinement(worlds, functions, &arena);
  bool is_correct = refinement.verdict == REFINEMENT_CORRECT &&
                    (mender->kind == DROP_FLAGS || is_ever_defined(&worlds[SOURCE], functions[SOURCE]));
  arena_free(&arena);
  return is_correct;
}

// The parts of a row, or else only the one.
static void try_taking_back(Mender *mender, uint32_t row, Part *only) {
  IndexVec taken = {0};
  uint32_t left = 0;
  EACH(part, &mender->parts) {
    if (part->is_made && (only ? part == only : part->row == row))
      PUSH(mender->rewrite->arena, &taken, (uint32_t)(part - mender->parts.data));
    left += part->is_made;
  }
  if (!taken.count || taken.count == left)
    return;
  EACH(index, &taken)
    mender->parts.data[*index].is_made = false;
  bool is_needed = !is_proved(mender);
  EACH(index, &taken)
    mender->parts.data[*index].is_made = is_needed;
}

static void add_flag_edits(const Mender *mender, ValueId id, uint32_t changed, Mend *mend) {
  Arena *arena = mender->rewrite->arena;
  const IrValue *value = ir_value(mender->rewrite->functions[mender->side], id);
  Str text = mender->rewrite->items[mender->side].text;
  if (value->op == OP_ARGUMENT) {
    bool has_name = value->offset < text.length && text.data[value->offset] == '%';
    Lexer lexer = lexer_over(str_skip(text, value->offset));
    lex(&lexer);
    PUSH(arena, &mend->edits,
         has_name ? (Edit){value->offset, 0, STR("noundef ")}
                  : (Edit){(uint32_t)(lexer.at - text.data), 0, STR(" noundef")});
    return;
  }
  Lexer lexer = lexer_over(str_skip(text, value->offset));
  skip_opcode(&lexer);
  const char *start = lexer.at;
  while (is_fast_math_flag(lex_peek(lexer)) ||
         str_among(lex_peek(lexer).text, "nsw nuw exact nneg disjoint samesign"))
    lex(&lexer);
  Text flags = {.arena = arena};
  text_add(&flags, ir_describe_flags(arena, value->flags ^ changed));
  for (size_t row = 0; row < COUNT_OF(flag_words); row++)
    if ((value->flags ^ changed) & flag_words[row].flag & ~(uint32_t)(FLAGS_FAST | FLAG_NOUNDEF))
      text_join(&flags, " ", str_from(flag_words[row].word));
  PUSH(arena, &mend->edits,
       (Edit){(uint32_t)(start - text.data), (uint32_t)(lexer.at - start),
              str_format(arena, "%s%.*s", flags.count ? " " : "", STR_ARG(text_str(&flags)))});
}

static Mend mend_of(const Mender *mender) {
  const Rewrite *rewrite = mender->rewrite;
  Arena *arena = rewrite->arena;
  const IrFunction *function = rewrite->functions[mender->side];
  Mend mend = {.side = mender->side};
  Text text = {.arena = arena};
  for (ValueId id = 0; id < function->instruction_end; id++) {
    Str assumption = mender->kind == ADD_ASSUMPTIONS ? assumption_on(mender, id, arena) : STR("");
    uint32_t changed = mender->kind == ADD_ASSUMPTIONS ? 0 : flags_changed(mender, id);
    if (assumption.length) {
      PUSH(arena, &mend.assumptions, assumption);
      text_join(&text, " and ",
                str_format(arena, "`%s`", assumption.data + rewrite->items[SOURCE].name.length + 1));
    }
    if (!changed)
      continue;
    Text words = {.arena = arena};
    for (size_t row = 0; row < COUNT_OF(flag_words); row++)
      if (changed & flag_words[row].flag)
        text_join(&words, " ", str_from(flag_words[row].word));
    Str place = id < function->argument_count
                    ? str_format(arena, "`%s`", ir_value(function, id)->name)
                    : str_format(arena, "line %u", line_in_version(rewrite, mender->side, id) + 1);
    text_join(&text, " and ",
              str_format(arena, "`%.*s` %s %.*s", STR_ARG(text_str(&words)),
                         mender->kind == DROP_FLAGS ? "from" : "to", STR_ARG(place)));
    add_flag_edits(mender, id, changed, &mend);
  }
  static const char *const verbs[] = {"drop", "add", "assume"};
  mend.text = str_format(arena, "%s %.*s", verbs[mender->kind], STR_ARG(text_str(&text)));
  return mend;
}

void find_mends(Rewrite *rewrite) {
  for (MendKind kind = DROP_FLAGS; rewrite->refinement.verdict == REFINEMENT_WRONG && kind <= ADD_ASSUMPTIONS;
       kind++) {
    Mender mender = {rewrite, kind, .side = kind == DROP_FLAGS ? TARGET : SOURCE};
    list_parts(&mender);
    if (!mender.parts.count || !is_proved(&mender))
      continue;
    for (uint32_t row = 0; row < MAX(COUNT_OF(flag_words), COUNT_OF(conditions)); row++)
      try_taking_back(&mender, row, NULL);
    EACH(part, &mender.parts)
      try_taking_back(&mender, NONE, part);
    // Past its budget, a mend may be far larger than it need be.
    if (mender.proofs > MAX_PROOFS)
      continue;
    Mend mend = mend_of(&mender);
    PUSH(rewrite->arena, &rewrite->mends, mend);
  }
}
