// Has LLVM read the functions, in units, so that one error spoils no more than it must.
#include "document/document.h"

#include "read/llvm/import.h"
#include "read/repair/errors.h"
#include "read/repair/repair.h"
#include "read/text/lexer.h"

enum { BATCH_BYTES = 1 << 17 };

typedef struct {
  Document *document;
  IndexVec owners; // items
  Map excluded;
  Item rewrite;
  Str prelude;
  bool has_tried_repair;
  Unit unit;
  ShimModule *module;
  PeerTarget *peer;
} Reading;

static Function *function_of(const Document *document, uint32_t item) {
  return function_at(document, document->function_of_item[item]);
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
    reading->peer = reading->peer ? reading->peer : peer_open(shim_module(reading->module));
    peer_analyse(reading->peer, handle, answers);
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
  EACH(mention, &reading->unit.globals) {
    Function *function = function_of(reading->document, mention->at.item);
    surroundings_add(&function->surroundings, &function->arena, &reading->document->source, mention->token);
  }
  EACH(item, &reading->owners)
    function_of(reading->document, *item)->surroundings.is_open |= reading->unit.has_indirect_globals;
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
    peer_close(reading.peer);
    reading.module = NULL;
    reading.peer = NULL;
  }
  arena_reset(&document->unit_scratch);
}

// Functions share a unit, so that what they all name is parsed once. Any that fails there is read again
// alone.
static void read_batch(Document *document, IndexVec batch) {
  EACH(item, &batch)
    function_of(document, *item)->text_hash = hash_function(&document->source.items.data[*item]);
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
    uint32_t item_index = function_at(document, index)->item;
    const Item *item = &document->source.items.data[item_index];
    if (function_at(document, index)->state != FUNCTION_UNREAD)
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

// The end of the first batch of unread functions, or NONE if they do not fill one.
static uint32_t next_batch_end(const Document *document) {
  uint32_t bytes = 0;
  for (uint32_t index = document->unread_from; index < document->functions.count; index++) {
    const Function *function = function_at(document, index);
    if (function->state == FUNCTION_UNREAD &&
        (bytes += document->source.items.data[function->item].text.length) >= BATCH_BYTES)
      return index + 1;
  }
  return NONE;
}

bool document_has_much_unread(const Document *document) { return next_batch_end(document) != NONE; }

double irlens_read_more(Document *document) {
  uint32_t count = document->functions.count, end = MIN(next_batch_end(document), count);
  document_read(document, 0, end);
  return end == count ? 1 : (double)end / count;
}
