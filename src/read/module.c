// Reads what lies outside the functions: globals, declarations and the metadata that analyses need. As with
// functions, an item is refused only for what LLVM says of a unit that is close to the text.
#include "read/reader.h"

#include "read/env.h"
#include "read/repair/errors.h"
#include "read/repair/repair.h"
#include "read/syntax_check.h"
#include "read/text/lexer.h"

// How often the module is read again without an item that only the whole unit showed to be wrong.
enum { MAX_ATTEMPTS = 24 };

typedef struct {
  Reader *reader;
  Paste *paste;
  Arena *arena;
  ModuleReading result;
  Map excluded; // the definitions that LLVM refuses, whose errors are reported with their functions
} ModuleReader;

static bool belongs_to_module(const Item *item) {
  if (item->is_repeat || item->is_refused || item->kind >= ITEM_DEFINE ||
      (item->kind == ITEM_GLOBAL && item_is_alias(item)))
    return false;
  if (item->kind == ITEM_METADATA)
    return str_starts(item->name, "dx.") || str_is(item->name, "llvm.module.flags");
  return item->kind != ITEM_DECLARE || !is_hidden_intrinsic(item->name);
}

static UnitRequest request_for(ModuleReader *module, Fidelity fidelity) {
  UnitRequest request = {
      .source = &module->paste->source, .fidelity = fidelity, .excluded = &module->excluded};
  arena_reset(module->reader->unit_scratch);
  EACH(item, &module->paste->source.items) {
    if (belongs_to_module(item))
      PUSH(module->reader->unit_scratch, &request.owners, item);
  }
  return request;
}

// Aliases and repeated globals are in no unit, but may take a function's address all the same.
static void note_unread_mentions(ModuleReader *module) {
  EACH(item, &module->paste->source.items) {
    Lexer lexer = lexer_over(item->text);
    for (Token token; item->kind == ITEM_GLOBAL && (item->is_repeat || item_is_alias(item)) &&
                      (token = lex(&lexer)).kind != TOKEN_END;)
      if (token.kind == TOKEN_GLOBAL)
        PUSH(module->arena, &module->result.internal_mentions,
             str_copy(module->arena, token_name(module->arena, token)));
  }
}

static void add_item_diagnostic(ModuleReader *module, const Item *item, Diagnostic diagnostic) {
  diagnostic.offset = pasted_offset(module->paste, item, diagnostic.offset);
  add_diagnostic(module->arena, &module->paste->diagnostics, diagnostic);
}

static void keep_module(ModuleReader *module, const Unit *unit, ShimModule *parsed) {
  Arena *arena = module->arena, *scratch = module->reader->unit_scratch;
  Importer importer = importer_for(parsed, &module->paste->source, module->reader->types, scratch);
  import_module(&importer, arena, &module->result.module);
  EACH(mention, &unit->internals)
    PUSH(arena, &module->result.internal_mentions, str_copy(arena, mention->token));
  EACH(mention, &unit->missing) {
    const Item *item = &module->paste->source.items.data[mention->at.item];
    module->result.lacks_context = true;
    if (*mention->token.data != '#')
      add_item_diagnostic(module, item, stand_in_note(scratch, item, mention));
  }
}

static void leave_out(ModuleReader *module, Item *item, const Complaint *complaint, Severity severity) {
  module->result.lacks_context = true;
  if (item->kind == ITEM_DEFINE) {
    map_put(module->reader->scratch, &module->excluded, item->index, 0);
    return;
  }
  item->is_refused = true;
  Diagnostic diagnostic = explain_error(module->reader->scratch, item, complaint);
  diagnostic.severity = severity;
  add_item_diagnostic(module, item, diagnostic);
}

// Each returns whether it changed anything.
static bool leave_out_users_of_missing_types(ModuleReader *module) {
  bool has_any = refuse_users_of_missing_types(module->arena, module->paste);
  module->result.lacks_context |= has_any;
  return has_any;
}

static bool weed_out_syntax_errors(ModuleReader *module, Fidelity fidelity) {
  SyntaxErrors errors = check_syntax(request_for(module, fidelity), NONE, module->reader->scratch);
  EACH(error, &errors) {
    Item *item = &module->paste->source.items.data[error->item->index];
    if (item->kind == ITEM_DEFINE || item->map || !repair_module_item(module->arena, module->paste, item))
      leave_out(module, item, &error->complaint, SEVERITY_ERROR);
  }
  return errors.count;
}

// A verifier error outside any function names its global, or else is about the module flags.
static uint32_t item_named_in(const Source *source, Str message, Arena *scratch) {
  Lexer lexer = lexer_over(message);
  uint32_t item = NONE;
  for (Token token; item == NONE && (token = lex(&lexer)).kind != TOKEN_END;)
    if (token.kind == TOKEN_GLOBAL)
      item = names_get(&source->globals, token_name(scratch, token));
  return item != NONE ? item : names_get(&source->metadata, STR("llvm.module.flags"));
}

typedef struct {
  Complaint complaint;
  uint32_t item; // NONE if there is no telling
  bool is_built, is_parsed;
  bool may_be_for_stand_ins;
} Failure;

static Failure attempt(ModuleReader *module, Fidelity fidelity) {
  Arena *scratch = module->reader->scratch;
  UnitRequest request = request_for(module, fidelity);
  Unit unit = unit_build(module->reader->unit_scratch, &request);
  Dependencies *dependencies = &module->result.dependencies;
  dependencies->is_open |= unit.has_indirect_globals;
  dependencies->rests_on_bodies |= fidelity != UNIT_CUT;
  EACH(mention, &unit.globals)
    PUSH(module->arena, &dependencies->globals, str_copy(module->arena, mention->token));
  if (unit.refusal.length)
    return (Failure){{str_copy(scratch, unit.refusal), {unit.refused_at.offset, NONE}, RESTS_ON_NOTHING},
                     .item = unit.refused_at.item};
  if (fidelity == UNIT_VERBATIM && unit.missing.count)
    return (Failure){0};
  ShimError error;
  ShimModule *parsed = shim_parse(unit.text.data, unit.text.length,
                                  (ShimParseOptions){false, fidelity == UNIT_VERBATIM}, &error);
  const char *report = error.message ? NULL : shim_verify_globals(parsed);
  Failure failure = {.is_built = true, .is_parsed = !error.message};
  if (error.message) {
    ItemPosition at = unit_locate(&unit, error.offset);
    failure.complaint = parser_complaint(scratch, error.message, at.offset);
    failure.item = at.item;
  } else if (report) {
    failure.complaint = verifier_complaint(scratch, report, RESTS_ON_ANYTHING, &unit, NULL);
    failure.may_be_for_stand_ins = unit.missing.count && failure.complaint.footing == RESTS_ON_ANYTHING;
    failure.item = item_named_in(request.source, failure.complaint.message, scratch);
  } else {
    keep_module(module, &unit, parsed);
  }
  shim_dispose(parsed);
  return failure;
}

// Returns whether there is anything new to try.
static bool blame(ModuleReader *module, const Failure *failure) {
  Item *item = failure->item == NONE ? NULL : &module->paste->source.items.data[failure->item];
  if (!item || item->is_refused || map_get(&module->excluded, item->index) != NONE) {
    diagnose(module->arena, &module->paste->diagnostics, SEVERITY_ERROR, 0, "%.*s",
             STR_ARG(failure->complaint.message));
    return false;
  }
  leave_out(module, item, &failure->complaint,
            failure->may_be_for_stand_ins ? SEVERITY_WARNING : SEVERITY_ERROR);
  return true;
}

ModuleReading read_module(Reader *reader, Arena *arena) {
  ModuleReader module = {.reader = reader, .paste = reader->paste, .arena = arena};
  arena_reset(reader->scratch);
  note_unread_mentions(&module);
  Fidelity fidelity = UNIT_CUT;
  Failure last = {0};
  for (int attempts = 0; attempts < MAX_ATTEMPTS; attempts++) {
    Failure failure = attempt(&module, fidelity);
    if (module.result.module.is_read)
      break;
    if (failure.is_built && !failure.is_parsed &&
        (leave_out_users_of_missing_types(&module) || weed_out_syntax_errors(&module, fidelity)))
      continue;
    if (failure.complaint.footing == RESTS_ON_ANYTHING && fidelity != UNIT_VERBATIM) {
      fidelity++;
      last = failure;
      continue;
    }
    // Past a limit, or where hints are missing, what LLVM said of the last unit stands.
    if (!blame(&module, failure.is_built || fidelity == UNIT_CUT ? &failure : &last))
      break;
    fidelity = UNIT_CUT;
  }
  arena_reset(reader->unit_scratch);
  settle_module_env(module.paste, &module.result.module, reader->options, arena);
  module.result.lacks_context |= !module.result.module.is_read;
  return module.result;
}
