// Who calls whom: the cycles of calls, and the internal functions whose callers are all known.
#include "document/document.h"

static void discover(Document *document, uint32_t index) {
  Function *function = function_at(document, index);
  Analysis *analysis = &function->analysis;
  if (!function->is_read)
    document_read(document, index, index + 1);
  PUSH(&document->analysis_arena, &document->analysed, index);
  analysis->search_order = analysis->lowest_reached = ++document->searches;
  uint32_t count = function->reading.ir ? function->reading.ir->callees.count : 0;
  analysis->callees = (IndexVec){NEW_RAW(&document->analysis_arena, uint32_t, count), count, count};
  for (uint32_t i = 0; i < count; i++) {
    analysis->callees.data[i] = function_named(document, function->reading.ir->callees.data[i]);
    analysis->is_recursive |= analysis->callees.data[i] == index;
  }
}

// Tarjan's search.
void document_find_components(Document *document, uint32_t root) {
  Arena *arena = &document->path_arena;
  arena_reset(arena);
  CallSteps path = {0};
  IndexVec open = {0};
  for (uint32_t entering = root; entering != NONE || path.count;) {
    if (entering != NONE) {
      discover(document, entering);
      PUSH(arena, &path, (CallStep){entering, 0});
      PUSH(arena, &open, entering);
      entering = NONE;
    }
    CallStep *step = &LAST(&path);
    Analysis *own = &function_at(document, step->function)->analysis;
    if (step->next_callee < own->callees.count) {
      uint32_t callee = own->callees.data[step->next_callee];
      const Analysis *theirs = callee == NONE ? own : &function_at(document, callee)->analysis;
      if (!theirs->search_order) {
        entering = callee;
        continue;
      }
      if (!theirs->component)
        own->lowest_reached = MIN(own->lowest_reached, theirs->lowest_reached);
      step->next_callee++;
      continue;
    }
    path.count--;
    bool is_cycle = LAST(&open) != step->function;
    while (own->lowest_reached == own->search_order && !own->component) {
      Analysis *member = &function_at(document, POP(&open))->analysis;
      member->component = own->search_order;
      member->is_recursive |= is_cycle;
    }
  }
}

static bool is_whole_module(Document *document) {
  if (document->paste.is_excerpt || document->paste.source.has_dangling_attributes ||
      document->outside.lacks_context)
    return false;
  if (document->is_hurried && document_has_much_unread(document)) {
    document->was_hurried = true;
    return false;
  }
  document_read(document, 0, document->functions.count);
  EACH(function, &document->functions) {
    const Item *item = &document->paste.source.items.data[(*function)->item];
    if ((*function)->reading.lacks_context || item->is_repeat || item->is_contested)
      return false;
  }
  return true;
}

static bool is_internal(const Document *document, uint32_t index) {
  return item_is_internal(&document->paste.source.items.data[function_at(document, index)->item]);
}

// An internal function's address is not taken if it is mentioned no more often than it is called. A
// function that has an error has mentions, but no calls.
static void find_call_sites(Document *document, uint32_t *mentions) {
  Callers *callers = &document->callers;
  for (uint32_t index = 0; index < document->functions.count; index++) {
    const Function *function = function_at(document, index);
    EACH(name, &function->reading.internal_mentions)
      mentions[function_named(document, *name)]++;
    for (ValueId id = 0; function->reading.ir && function->reading.internal_mentions.count &&
                         id < function->reading.ir->instruction_end;
         id++) {
      const IrValue *call = ir_value(function->reading.ir, id);
      uint32_t callee = call->flags & FLAG_DEFINED
                            ? function_named(document, function->reading.ir->callees.data[call->index])
                            : NONE;
      if (callee != NONE && is_internal(document, callee))
        PUSH(&document->analysis_arena, &callers->sites[callee], (CallSite){index, id});
    }
  }
  EACH(name, &document->outside.internal_mentions) {
    if (function_named(document, *name) != NONE)
      mentions[function_named(document, *name)]++;
  }
}

static void find_callers(Document *document) {
  Arena *arena = &document->analysis_arena;
  Callers *callers = &document->callers;
  uint32_t count = document->functions.count;
  *callers = (Callers){true, NEW(arena, __typeof__(*callers->sites), count), NEW(arena, bool, count)};
  if (!is_whole_module(document))
    return;
  uint32_t *mentions = NEW(arena, uint32_t, count);
  find_call_sites(document, mentions);
  bool *is_reached = NEW(arena, bool, count);
  IndexVec work = {0};
  for (uint32_t index = 0; index < count; index++)
    if (!is_internal(document, index) && function_at(document, index)->reading.internal_mentions.count)
      PUSH(arena, &work, index);
  while (work.count) {
    const Function *caller = function_at(document, POP(&work));
    EACH(name, &caller->reading.internal_mentions) {
      uint32_t callee = function_named(document, *name);
      if (is_reached[callee])
        continue;
      is_reached[callee] = true;
      callers->are_all_known[callee] = mentions[callee] == callers->sites[callee].count;
      PUSH(arena, &work, callee);
    }
  }
}

bool document_knows_callers(Document *document, uint32_t index) {
  const Function *function = function_at(document, index);
  if (!function->reading.ir->is_internal || !function->reading.ir->argument_count ||
      function->analysis.is_recursive)
    return false;
  if (!document->callers.is_built)
    find_callers(document);
  return document->callers.are_all_known[index];
}
