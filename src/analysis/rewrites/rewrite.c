#include "analysis/rewrites/rewrite.h"

#include "analysis/calls/program.h"
#include "read/text/lexer.h"

// The two texts differ in nothing but the function's own name, spacing and comments. In one module, that
// makes them one function, whatever they use.
static bool are_written_alike(const Rewrite *rewrite) {
  const Item *items = rewrite->items;
  Lexer lexers[2] = {lexer_over(items[SOURCE].text), lexer_over(items[TARGET].text)};
  bool has_name = false;
  for (Token token; (token = lex(&lexers[SOURCE])).kind != TOKEN_END;) {
    Token other = lex(&lexers[TARGET]);
    bool is_own_name = !has_name && token.kind == TOKEN_GLOBAL && other.kind == TOKEN_GLOBAL;
    has_name |= is_own_name;
    const Source *source = rewrite->worlds[SOURCE].source;
    const NameMap *names = token.kind == TOKEN_GLOBAL      ? &source->globals
                           : token.kind == TOKEN_ATTRIBUTE ? &source->attributes
                           : token.kind == TOKEN_LOCAL     ? &source->types
                                                           : NULL;
    const Item *named =
        names && !is_own_name ? source_find(source, names, token_name(rewrite->arena, token)) : NULL;
    if ((!is_own_name && !str_equal(token.text, other.text)) ||
        (named && named->is_contested && named->kind != ITEM_DEFINE))
      return false;
  }
  return lex(&lexers[TARGET]).kind == TOKEN_END && !ir_is_partial(rewrite->functions[SOURCE]) &&
         rewrite->versions[SOURCE].program == rewrite->versions[TARGET].program;
}

static Str label_of(const Rewrite *rewrite, uint32_t side) {
  if (str_equal(rewrite->items[SOURCE].name, rewrite->items[TARGET].name))
    return side == SOURCE ? STR("the earlier version") : STR("the later version");
  return str_format(rewrite->arena, "`@%.*s`",
                    STR_ARG(spell_name(rewrite->arena, rewrite->items[side].name)));
}

// The inputs are the same, so what is assumed of the target's arguments holds for the source's.
static void add_assumptions_of_target(Rewrite *rewrite) {
  Version target = rewrite->versions[TARGET];
  const IrFunction *source = rewrite->functions[SOURCE];
  const Fact *more = program_proof_world(target.program, target.function, rewrite->arena).rules.arguments;
  Rules *rules = &rewrite->worlds[SOURCE].rules;
  if (!more || source->argument_count != rewrite->functions[TARGET]->argument_count)
    return;
  Fact *all = NEW(rewrite->arena, Fact, source->argument_count);
  for (ValueId id = 0; id < source->argument_count; id++) {
    const IrType *type = ir_value(source, id)->type, *other = ir_value(rewrite->functions[TARGET], id)->type;
    all[id] = rules->arguments ? rules->arguments[id] : fact_any(type, 0);
    if (type->kind == other->kind && type->bits == other->bits)
      fact_meet(&all[id], &more[id], type);
  }
  rules->arguments = all;
}

// The inliner also empties a function that nothing calls any more, if the linker may drop it.
static bool has_known_callers(const IrFunction *function) {
  return function->is_internal || ir_value(function, function->argument_count)->op == OP_UNREACHABLE;
}

Rewrite check_rewrite(VersionPair pair, Arena *arena) {
  Rewrite rewrite = {{pair.before, pair.after},
                     pair.pass,
                     .arena = arena,
                     .parting = {NONE, NONE},
                     .refinement = {REFINEMENT_UNKNOWN, .obstacle = STR("one of them has an error"),
                                    .obstacle_source = NONE}};
  for (uint32_t side = 0; side < 2; side++) {
    Version version = rewrite.versions[side];
    program_read(version.program, version.function, version.function + 1);
    const Function *function = function_at(version.program, version.function);
    rewrite.items[side] = function_item(version.program, function);
    rewrite.functions[side] = function->reading.ir;
    if (function->reading.ir)
      rewrite.worlds[side] = program_proof_world(version.program, version.function, arena);
  }
  for (uint32_t side = 0; side < 2; side++)
    rewrite.labels[side] = label_of(&rewrite, side);
  if (rewrite.functions[SOURCE] && rewrite.functions[TARGET]) {
    add_assumptions_of_target(&rewrite);
    rewrite.naming =
        naming_of(rewrite.worlds[SOURCE].source, &rewrite.items[SOURCE], rewrite.functions[SOURCE], arena);
    rewrite.refinement = are_written_alike(&rewrite)
                             ? (Refinement){REFINEMENT_CORRECT, .method = METHOD_SAME_TERMS}
                             : check_refinement(rewrite.worlds, rewrite.functions, &rewrite.naming, arena);
  }
  if (rewrite.refinement.verdict == REFINEMENT_WRONG && pair.may_rest_on_callers &&
      has_known_callers(rewrite.functions[TARGET])) {
    rewrite.refinement.verdict = REFINEMENT_UNKNOWN;
    rewrite.refinement.obstacle = STR("the pass may know that no caller gives such an input");
    rewrite.refinement.obstacle_source = NONE;
  }
  describe_rewrite(&rewrite);
  return rewrite;
}
