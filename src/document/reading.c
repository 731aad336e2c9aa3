// Has LLVM read the module's items and the functions, in units, so that one error spoils no more than it
// must.
#include "document/document.h"

#include "llvm/import.h"
#include "repair/errors.h"
#include "repair/repair.h"
#include "source/lexer.h"

#include <time.h>

enum { BATCH_BYTES = 1 << 17, MAX_ATTEMPTS = 24 };

double milliseconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

double document_clock(const Document *document) {
  return milliseconds_now() - document->parse_time - document->analysis_time;
}

static Diagnostic *add_diagnostic(Arena *arena, Diagnostics *list, Diagnostic diagnostic) {
  diagnostic.message = str_copy(arena, diagnostic.message);
  diagnostic.token = str_copy(arena, diagnostic.token);
  diagnostic.suggestion = str_copy(arena, diagnostic.suggestion);
  diagnostic.llvm_message = str_copy(arena, diagnostic.llvm_message);
  PUSH(arena, list, diagnostic);
  return &LAST(list);
}

static Str stand_in_note(Arena *arena, Str name) {
  const char *consequence = *name.data == '#' ? "is missing or ambiguous, so a function without another "
                                                "attribute group may have any denormal mode"
                                              : "is not in the paste, so nothing is assumed about it";
  return str_format(arena, "`%.*s` %s", STR_ARG(name), consequence);
}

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
  EACH(mention, &unit.globals) {
    if (names_get(&document->named_by_module, mention->token) == NONE)
      names_put(arena, &document->named_by_module, str_copy(arena, mention->token), 0);
  }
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
  document->named_by_module = (NameMap){0};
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

typedef struct {
  Document *document;
  IndexVec owners; // items
  Map excluded;
  Item rewrite;
  Str prelude;
  bool has_tried_repair;
  Unit unit;
  ShimModule *module;
} Reading;

static Function *function_of(const Document *document, uint32_t item) {
  return document->functions.data[document->function_of_item[item]];
}

// The function's item, with lines counted from its first.
static Item own_item(const Document *document, const Function *function) {
  Item item = function_item(document, function);
  item.line = 0;
  return item;
}

static bool has_resolved_attributes(const Source *source, const Item *item, Arena *scratch) {
  Lexer lexer = lexer_over((Str){item->text.data, item->header_length});
  bool has_any = false;
  for (Token token; (token = lex(&lexer)).kind != TOKEN_END;) {
    const Item *group = token.kind == TOKEN_ATTRIBUTE
                            ? source_find(source, &source->attributes, token_name(scratch, token))
                            : NULL;
    if (token.kind == TOKEN_ATTRIBUTE && (!group || group->is_contested || group->is_refused))
      return false;
    has_any |= group || str_starts(token.text, "\"denormal-fp-math\"");
  }
  return has_any || !(source->has_dangling_attributes || item->is_wrapped);
}

static void keep_function(Reading *reading, Importer *importer, Function *function, LLVMValueRef handle,
                          const Locations *locations) {
  Document *document = reading->document;
  Item item = own_item(document, function);
  uint8_t handling = document->options.denormals;
  if (!handling && !has_resolved_attributes(&document->source, &item, &document->scratch))
    handling = DENORMAL_ANY;
  double start = document_clock(document);
  IrFunction *ir = import_function(importer, &function->arena, &document->scratch, handle, &item, locations);
  if (handling)
    ir->denormals = ir->float_denormals = (DenormalMode){handling, handling};
  ir_analyse_control_flow(ir, &function->arena, &document->scratch);
  ir_promote_slots(ir, &function->arena, &document->scratch);
  warn_of_accepted_mistakes(&function->arena, ir, &function->diagnostics);
  if (document->options.asks_llvm) {
    PeerAnswer *answers = NEW(&function->arena, PeerAnswer, ir->instruction_end - ir->argument_count);
    peer_analyse(handle, answers);
    function->llvm_answers = answers;
  }
  function->ir = ir;
  function->state = FUNCTION_READ;
  document->analysis_time += document_clock(document) - start;
}

static void keep_mentions(const Reading *reading) {
  Document *document = reading->document;
  EACH(mention, &reading->unit.internals) {
    Function *function = function_of(document, mention->at.item);
    PUSH(&function->arena, &function->internal_mentions, str_copy(&function->arena, mention->token));
  }
  EACH(mention, &reading->unit.missing) {
    Function *function = function_of(document, mention->at.item);
    Item item = own_item(document, function);
    function->needed_help = true;
    if (function->diagnostics.count < MAX_NOTES_IN_FUNCTION)
      add_diagnostic(&function->arena, &function->diagnostics,
                     item_diagnostic(&item, mention->at.offset, SEVERITY_NOTE,
                                     stand_in_note(&document->scratch, mention->token)));
  }
}

static void fail_function(Reading *reading, Function *function, const char *message,
                          const uint32_t offsets[2]) {
  Item item = own_item(reading->document, function);
  add_diagnostic(&function->arena, &function->diagnostics,
                 explain_error(&reading->document->unit_scratch, &item, str_from(message), offsets));
  function->state = FUNCTION_BROKEN;
}

static uint32_t offset_in(const Reading *reading, uint32_t unit_offset, uint32_t item) {
  ItemPosition at = unit_offset == NONE ? (ItemPosition){NONE, 0} : unit_locate(&reading->unit, unit_offset);
  return at.item == item ? at.offset : NONE;
}

// The only owner gets one chance. Returns whether there is new text to read.
static bool try_repair(Reading *reading) {
  if (reading->has_tried_repair)
    return false;
  reading->has_tried_repair = true;
  Document *document = reading->document;
  Function *function = function_of(document, reading->owners.data[0]);
  Item item = own_item(document, function);
  if (!repair_function(&function->arena, &document->source, &item, &reading->prelude, &function->diagnostics))
    return false;
  // The repair may have kept part of the pasted text, which edits elsewhere move.
  item.text = str_copy(&function->arena, item.text);
  function->read_as = reading->rewrite = item;
  function->prelude = reading->prelude;
  function->needed_help = true;
  return true;
}

// Returns false if the only owner failed to verify, and has been repaired.
static bool verify_and_import(Reading *reading, bool may_repair) {
  Document *document = reading->document;
  Importer importer =
      importer_for(reading->module, &document->source, &document->types, &document->unit_scratch);
  EACH(item, &reading->owners) {
    Function *function = function_of(document, *item);
    Item own = own_item(document, function);
    LLVMValueRef handle =
        LLVMGetNamedFunction(shim_module(reading->module), str_copy(&document->unit_scratch, own.name).data);
    ShimError error = {"a function needs a name that is not reserved", {NONE, NONE}};
    Locations locations;
    if (handle && !LLVMIsDeclaration(handle)) {
      arena_reset(&document->scratch);
      locations = locate_function(reading->module, handle, &reading->unit, &own, &function->arena,
                                  &document->scratch);
      error = shim_verify_function(reading->module, handle);
    }
    uint32_t offsets[] = {offset_in(reading, error.offsets[0], *item),
                          offset_in(reading, error.offsets[1], *item)};
    if (error.message && reading->owners.count > 1)
      continue; // it stays unread, and is read again alone
    if (error.message && may_repair && try_repair(reading))
      return false;
    if (error.message)
      fail_function(reading, function, error.message, offsets);
    else
      keep_function(reading, &importer, function, handle, &locations);
  }
  keep_mentions(reading);
  return true;
}

static void note_surroundings(const Reading *reading) {
  const Source *source = &reading->document->source;
  EACH(mention, &reading->unit.globals) {
    IndexVec namers = mention->at.item == NONE ? reading->owners : (IndexVec){&mention->at.item, 1, 1};
    EACH(item, &namers) {
      Function *function = function_of(reading->document, *item);
      surroundings_add(&function->surroundings, &function->arena, source, mention->token);
    }
  }
}

// Returns whether to try again.
static bool attempt_functions(Reading *reading, bool is_last) {
  Document *document = reading->document;
  uint32_t owner = reading->owners.data[0];
  UnitRequest request = {&document->source, reading->owners, &reading->excluded,
                         reading->rewrite.text.data ? &reading->rewrite : NULL, reading->prelude};
  reading->unit = unit_build(&document->unit_scratch, &request);
  note_surroundings(reading);
  if (reading->unit.refusal.length) {
    ItemPosition at = reading->unit.refused_at;
    if (reading->owners.count == 1)
      fail_function(reading, function_of(document, owner), reading->unit.refusal.data,
                    (uint32_t[]){at.item == owner ? at.offset : 0, NONE});
    return false;
  }
  ShimError error;
  reading->module = shim_parse(reading->unit.text.data, reading->unit.text.length, true, &error);
  if (!error.message)
    return !verify_and_import(reading, !is_last);
  if (reading->owners.count > 1)
    return false;
  ItemPosition at = unit_locate(&reading->unit, error.offsets[0]);
  if (!is_last && at.item != owner && at.item != NONE && map_get(&reading->excluded, at.item) == NONE) {
    map_put(&document->unit_scratch, &reading->excluded, at.item, 0);
    function_of(document, owner)->needed_help = true;
    return true;
  }
  uint32_t offset = at.item == owner ? at.offset : NONE;
  if (!is_last && try_repair(reading))
    return true;
  fail_function(reading, function_of(document, owner), error.message, (uint32_t[]){offset, NONE});
  return false;
}

static void read_unit(Document *document, IndexVec owners) {
  Reading reading = {.document = document, .owners = owners};
  // Loose instructions may happen to be a valid function, but are still only part of one.
  if (document->source.items.data[owners.data[0]].is_wrapped)
    try_repair(&reading);
  for (int attempt = 1, goes_on = true; goes_on; attempt++) {
    goes_on = attempt_functions(&reading, attempt == MAX_ATTEMPTS);
    shim_dispose(reading.module);
    reading.module = NULL;
  }
  arena_reset(&document->unit_scratch);
}

// Functions share a unit, so that what they all name is parsed once. Any that fails there is read again
// alone.
static void read_batch(Document *document, IndexVec batch) {
  if (batch.count > 1)
    read_unit(document, batch);
  EACH(item, &batch) {
    Function *function = function_of(document, *item);
    if (function->state != FUNCTION_UNREAD)
      continue;
    function->diagnostics.count = function->internal_mentions.count = 0;
    function->surroundings = (Surroundings){0};
    read_unit(document, (IndexVec){item, 1, 1});
  }
}

void document_read(Document *document, uint32_t first, uint32_t end) {
  double start = document_clock(document);
  Arena arena = {0};
  IndexVec batch = {0};
  uint32_t bytes = 0;
  for (uint32_t index = MAX(first, document->unread_from); index < end; index++) {
    uint32_t item_index = document->functions.data[index]->item;
    const Item *item = &document->source.items.data[item_index];
    if (document->functions.data[index]->state != FUNCTION_UNREAD)
      continue;
    if (item->is_repeat || item->is_contested || item->is_unclosed || item->is_wrapped) {
      read_batch(document, (IndexVec){&item_index, 1, 1});
      continue;
    }
    PUSH(&arena, &batch, item_index);
    if ((bytes += item->text.length) >= BATCH_BYTES) {
      read_batch(document, batch);
      batch.count = bytes = 0;
    }
  }
  read_batch(document, batch);
  arena_free(&arena);
  if (first <= document->unread_from)
    document->unread_from = MAX(document->unread_from, end);
  document->parse_time += document_clock(document) - start;
}

bool document_has_much_unread(const Document *document) {
  uint32_t bytes = 0;
  for (uint32_t index = document->unread_from; index < document->functions.count && bytes < BATCH_BYTES;
       index++)
    if (document->functions.data[index]->state == FUNCTION_UNREAD)
      bytes += document->source.items.data[document->functions.data[index]->item].text.length;
  return bytes >= BATCH_BYTES;
}

double irlens_read_more(Document *document) {
  uint32_t end = document->unread_from, count = document->functions.count;
  for (uint32_t bytes = 0; end < count && bytes < BATCH_BYTES; end++)
    if (document->functions.data[end]->state == FUNCTION_UNREAD)
      bytes += document->source.items.data[document->functions.data[end]->item].text.length;
  document_read(document, 0, end);
  return end == count ? 1 : (double)end / count;
}
