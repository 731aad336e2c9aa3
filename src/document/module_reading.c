// Has LLVM read what lies outside the functions: globals, declarations and the metadata that analyses need.
#include "document/document.h"

#include "read/llvm/import.h"
#include "read/repair/errors.h"
#include "read/repair/repair.h"
#include "read/text/lexer.h"

static bool belongs_to_module(const Item *item) {
  if (item->is_repeat || item->kind >= ITEM_DEFINE || (item->kind == ITEM_GLOBAL && item_is_alias(item)))
    return false;
  if (item->kind == ITEM_METADATA)
    return str_starts(item->name, "dx.") || str_is(item->name, "llvm.module.flags");
  return item->kind != ITEM_DECLARE ||
         !(str_starts(item->name, "llvm.dbg.") || is_hidden_intrinsic(item->name));
}

static void note_escapes_in_aliases(Document *document) {
  EACH(item, &document->source.items) {
    Lexer lexer = lexer_over(item->text);
    for (Token token; item->kind == ITEM_GLOBAL && (item->is_repeat || item_is_alias(item)) &&
                      (token = lex(&lexer)).kind != TOKEN_END;)
      if (token.kind == TOKEN_GLOBAL)
        PUSH(&document->source_arena, &document->escaped_internals,
             str_copy(&document->source_arena, token_name(&document->scratch, token)));
  }
}

static void keep_module(Document *document, const Unit *unit, ShimModule *module) {
  Arena *arena = &document->source_arena;
  Importer importer = importer_for(module, &document->source, &document->types, &document->unit_scratch);
  import_module(&importer, arena, &document->module);
  EACH(mention, &unit->internals)
    PUSH(arena, &document->escaped_internals, str_copy(arena, mention->token));
  EACH(mention, &unit->missing) {
    const Item *item = &document->source.items.data[mention->at.item];
    document->needed_help = true;
    if (*mention->token.data != '#')
      add_diagnostic(arena, &document->diagnostics,
                     item_diagnostic(item, mention->at.offset, SEVERITY_NOTE,
                                     stand_in_note(&document->scratch, mention->token)));
  }
}

// A verifier error outside any function names its global, or else is about the module flags.
static ItemPosition blamed_item(const Document *document, const char *message) {
  Lexer lexer = lexer_over(str_from(message));
  Arena scratch = {0};
  uint32_t item = NONE;
  for (Token token; item == NONE && (token = lex(&lexer)).kind != TOKEN_END;)
    if (token.kind == TOKEN_GLOBAL)
      item = names_get(&document->source.globals, token_name(&scratch, token));
  arena_free(&scratch);
  return (ItemPosition){item != NONE ? item : names_get(&document->source.metadata, STR("llvm.module.flags")),
                        0};
}

// Returns whether the module is done with; otherwise it has left an item out, or repaired some.
static bool attempt_module(Document *document, Map *excluded, bool *has_repaired) {
  Arena *scratch = &document->unit_scratch, *arena = &document->source_arena;
  Source *source = &document->source;
  UnitRequest request = {.source = source, .excluded = excluded};
  for (uint32_t i = 0; i < source->items.count; i++)
    if (belongs_to_module(&source->items.data[i]) && map_get(excluded, i) == NONE)
      PUSH(scratch, &request.owners, i);
  Unit unit = unit_build(scratch, &request);
  document->module_surroundings.is_open |= unit.has_indirect_globals;
  EACH(mention, &unit.globals)
    surroundings_add(&document->module_surroundings, arena, source, mention->token);
  ItemPosition at = unit.refused_at;
  ShimError error = {unit.refusal.data, {0}};
  ShimModule *module = NULL;
  if (!unit.refusal.length) {
    module = shim_parse(unit.text.data, unit.text.length, false, &error);
    at = unit_locate(&unit, error.offsets[0]);
    if (!error.message && (error = shim_verify_module(module)).message)
      at = blamed_item(document, error.message);
  }
  bool is_done = !error.message;
  if (is_done) {
    keep_module(document, &unit, module);
  } else if (!*has_repaired && module) {
    *has_repaired = true;
    document->needed_help |= repair_module_items(arena, source, &document->diagnostics);
  } else if (at.item == NONE || map_get(excluded, at.item) != NONE) {
    diagnose(arena, &document->diagnostics, SEVERITY_ERROR, 0, "%s", error.message);
    is_done = true;
  } else {
    const Item *item = &source->items.data[at.item];
    // A definition's header is reported with its function.
    source->items.data[at.item].is_refused = item->kind != ITEM_DEFINE;
    if (item->kind != ITEM_DEFINE)
      add_diagnostic(arena, &document->diagnostics,
                     explain_error(scratch, item, str_from(error.message), (uint32_t[]){at.offset, NONE}));
    map_put(&document->scratch, excluded, at.item, 0);
    document->needed_help = true;
  }
  shim_dispose(module);
  return is_done;
}

void document_read_module(Document *document) {
  document->module = (IrModule){0};
  document->escaped_internals = (StrVec){0};
  document->module_surroundings = (Surroundings){0};
  arena_reset(&document->scratch);
  note_escapes_in_aliases(document);
  Map excluded = {0};
  bool has_repaired = false, is_done = false;
  for (int attempt = 0; attempt < MAX_ATTEMPTS && !is_done; attempt++) {
    is_done = attempt_module(document, &excluded, &has_repaired);
    arena_reset(&document->unit_scratch);
  }
  document->needed_help |= !document->module.is_read;
}
