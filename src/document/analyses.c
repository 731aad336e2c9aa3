// Runs the analyses in an order that lets facts cross calls: results upwards, and arguments downwards.
#include "document/document.h"

static Function *function_at(const Document *document, uint32_t index) {
  return document->functions.data[index];
}

void document_forget_analyses(Document *document) {
  EACH(index, &document->analysed)
    function_at(document, *index)->analysis = (Analysis){0};
  arena_reset(&document->analysis_arena);
  document->analysed = (IndexVec){0};
  document->callers = (Callers){0};
  document->shader = NULL;
  document->analysis_notes = (Diagnostics){0};
  document->searches = 0;
  document->was_hurried = false;
}

static uint32_t callee_of(const Document *document, const IrValue *value) {
  return (value->flags & FLAG_DEFINED) ? function_named(document, str_from(value->symbol)) : NONE;
}

// Within a cycle of calls no result is known, so that the answer does not depend on where the search began.
static const Facts *find_callee(const FlowWorld *world, const IrFunction *caller, Str name) {
  const Document *document = ((const DocumentWorld *)world)->document;
  uint32_t index = function_named(document, name), own = function_named(document, caller->name);
  const Function *callee = index == NONE ? NULL : function_at(document, index);
  if (!callee || !callee->ir || callee->ir->is_replaceable || callee->ir->is_partial ||
      (own != NONE && function_at(document, own)->analysis.component == callee->analysis.component))
    return NULL;
  return callee->analysis.general[world->is_deep];
}

DocumentWorld document_world(Document *document) {
  return (DocumentWorld){{&document->module, find_callee, !document->options.is_quick}, document};
}

static const Facts *analyse(Document *document, const IrFunction *function, const ValueFact *arguments) {
  DocumentWorld world = document_world(document);
  double start = milliseconds_now();
  arena_reset(&document->scratch);
  const Facts *facts =
      flow_analyse(function, &world.world, arguments, &document->analysis_arena, &document->scratch);
  document->analysis_time += milliseconds_now() - start;
  return facts;
}

static void discover(Document *document, uint32_t index) {
  Function *function = function_at(document, index);
  Analysis *analysis = &function->analysis;
  if (function->state == FUNCTION_UNREAD)
    document_read(document, index, index + 1);
  PUSH(&document->analysis_arena, &document->analysed, index);
  analysis->search_order = analysis->lowest_reached = ++document->searches;
  for (ValueId id = 0; function->ir && id < function->ir->instruction_end; id++) {
    uint32_t callee = callee_of(document, ir_value(function->ir, id));
    if (callee != NONE && !(analysis->callees.count && LAST(&analysis->callees) == callee))
      PUSH(&document->analysis_arena, &analysis->callees, callee);
    analysis->is_recursive |= callee == index;
  }
}

typedef struct {
  uint32_t function, next_callee;
} Frame;

// Tarjan's search, which gives every function that `root` reaches its component.
static void find_components(Document *document, uint32_t root, Arena *arena) {
  VEC(Frame) path = {0};
  IndexVec open = {0};
  for (uint32_t entering = root; entering != NONE || path.count;) {
    if (entering != NONE) {
      discover(document, entering);
      PUSH(arena, &path, (Frame){entering, 0});
      PUSH(arena, &open, entering);
      entering = NONE;
    }
    Frame *frame = &LAST(&path);
    Analysis *own = &function_at(document, frame->function)->analysis;
    if (frame->next_callee < own->callees.count) {
      uint32_t callee = own->callees.data[frame->next_callee];
      const Analysis *theirs = &function_at(document, callee)->analysis;
      if (!theirs->search_order) {
        entering = callee;
        continue;
      }
      if (!theirs->component)
        own->lowest_reached = MIN(own->lowest_reached, theirs->lowest_reached);
      frame->next_callee++;
      continue;
    }
    path.count--;
    bool is_cycle = LAST(&open) != frame->function;
    while (own->lowest_reached == own->search_order && !own->component) {
      Analysis *member = &function_at(document, POP(&open))->analysis;
      member->component = own->search_order;
      member->is_recursive |= is_cycle;
    }
  }
}

static void need_general_facts(Document *document, uint32_t root) {
  bool is_deep = !document->options.is_quick;
  Arena arena = {0};
  VEC(Frame) path = {0};
  if (!function_at(document, root)->analysis.search_order)
    find_components(document, root, &arena);
  for (uint32_t entering = root; entering != NONE || path.count;) {
    if (entering != NONE && function_at(document, entering)->ir &&
        !function_at(document, entering)->analysis.general[is_deep])
      PUSH(&arena, &path, (Frame){entering, 0});
    entering = NONE;
    if (!path.count)
      break;
    Frame *frame = &LAST(&path);
    Function *function = function_at(document, frame->function);
    if (frame->next_callee == function->analysis.callees.count) {
      function->analysis.general[is_deep] = analyse(document, function->ir, NULL);
      path.count--;
      continue;
    }
    uint32_t callee = function->analysis.callees.data[frame->next_callee++];
    if (function_at(document, callee)->analysis.component != function->analysis.component)
      entering = callee;
  }
  arena_free(&arena);
}

static bool is_whole_module(Document *document) {
  if (document->needed_help)
    return false;
  if (document->is_hurried && document_has_much_unread(document)) {
    document->was_hurried = true;
    return false;
  }
  document_read(document, 0, document->functions.count);
  EACH(function, &document->functions) {
    const Item *item = &document->source.items.data[(*function)->item];
    if (!(*function)->ir || (*function)->needed_help || item->is_repeat)
      return false;
  }
  return true;
}

// An internal function's address is not taken if it is mentioned no more often than it is called.
static void find_call_sites(Document *document, uint32_t *mentions) {
  Callers *callers = &document->callers;
  for (uint32_t index = 0; index < document->functions.count; index++) {
    const Function *function = function_at(document, index);
    EACH(name, &function->internal_mentions)
      mentions[function_named(document, *name)]++;
    for (ValueId id = 0; function->internal_mentions.count && id < function->ir->instruction_end; id++) {
      uint32_t callee = callee_of(document, ir_value(function->ir, id));
      if (callee != NONE && function_at(document, callee)->ir->is_internal)
        PUSH(&document->analysis_arena, &callers->sites[callee], (CallSite){index, id});
    }
  }
  EACH(name, &document->escaped_internals) {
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
    if (!function_at(document, index)->ir->is_internal &&
        function_at(document, index)->internal_mentions.count)
      PUSH(arena, &work, index);
  while (work.count) {
    const Function *caller = function_at(document, POP(&work));
    EACH(name, &caller->internal_mentions) {
      uint32_t callee = function_named(document, *name);
      if (is_reached[callee])
        continue;
      is_reached[callee] = true;
      callers->are_all_known[callee] = mentions[callee] == callers->sites[callee].count;
      PUSH(arena, &work, callee);
    }
  }
}

static bool has_known_callers(Document *document, uint32_t index) {
  const Function *function = function_at(document, index);
  if (!function->ir->is_internal || !function->ir->argument_count || function->analysis.is_recursive)
    return false;
  if (!document->callers.is_built)
    find_callers(document);
  return document->callers.are_all_known[index];
}

// What the callers pass, or NULL if some call is never analysed or does not fit.
static ValueFact *join_arguments(Document *document, uint32_t index) {
  const IrFunction *callee = function_at(document, index)->ir;
  ValueFact *arguments = NEW(&document->analysis_arena, ValueFact, callee->argument_count);
  bool is_called = false;
  for (uint32_t i = 0; i < callee->argument_count; i++)
    value_set(&arguments[i], fact_empty(ir_value(callee, i)->type));
  EACH(site, &document->callers.sites[index]) {
    const Facts *facts =
        function_at(document, site->function)->analysis.reported[!document->options.is_quick];
    const IrValue *call = ir_value(facts->function, site->call);
    if (!facts->is_reached[call->block])
      continue;
    const Fact *passed = facts->call_arguments ? facts->call_arguments[site->call] : NULL;
    if (!passed)
      return NULL;
    is_called = true;
    for (uint32_t i = 0; i < callee->argument_count; i++)
      fact_join(&arguments[i].whole, &passed[i], ir_value(callee, i)->type);
  }
  return is_called ? arguments : NULL;
}

// Narrows the arguments, which may be NULL for any, by what the user assumes of them.
static const ValueFact *assumed_arguments(Document *document, const IrFunction *function,
                                          ValueFact *arguments) {
  EACH(assumption, &document->options.assumptions) {
    ValueId id = assumed_argument(assumption, function);
    if (id == NONE)
      continue;
    if (!arguments) {
      arguments = NEW(&document->analysis_arena, ValueFact, function->argument_count);
      for (ValueId i = 0; i < function->argument_count; i++)
        value_set(&arguments[i], fact_any(ir_value(function, i)->type, MAY_BE_POISON));
    }
    apply_assumption_to(&arguments[id].whole, ir_value(function, id)->type, assumption);
  }
  return arguments;
}

static void settle_reported_facts(Document *document, Function *function, ValueFact *passed) {
  bool is_deep = !document->options.is_quick;
  const ValueFact *arguments = assumed_arguments(document, function->ir, passed);
  function->analysis.assumes_callers = passed;
  function->analysis.reported[is_deep] =
      arguments ? analyse(document, function->ir, arguments) : function->analysis.general[is_deep];
}

const Facts *document_facts(Document *document, uint32_t index) {
  bool is_deep = !document->options.is_quick;
  Arena arena = {0};
  VEC(Frame) path = {0};
  for (PUSH(&arena, &path, (Frame){index, 0}); path.count;) {
    Frame *frame = &LAST(&path);
    Function *function = function_at(document, frame->function);
    need_general_facts(document, frame->function);
    if (!function->ir || function->analysis.reported[is_deep]) {
      path.count--;
    } else if (!has_known_callers(document, frame->function)) {
      settle_reported_facts(document, function, NULL);
    } else if (frame->next_callee < document->callers.sites[frame->function].count) {
      Frame caller = {document->callers.sites[frame->function].data[frame->next_callee++].function, 0};
      PUSH(&arena, &path, caller);
    } else {
      settle_reported_facts(document, function, join_arguments(document, frame->function));
    }
  }
  arena_free(&arena);
  return function_at(document, index)->analysis.reported[is_deep];
}

bool document_assumes_callers(Document *document, uint32_t index) {
  return function_at(document, index)->analysis.assumes_callers;
}

const Shader *document_shader(Document *document) {
  if (document->shader || !(document->mentions_dxil || document->options.shader_profile.length ||
                            shader_is_announced(&document->module)))
    return document->shader && document->shader->is_shader ? document->shader : NULL;
  Arena *arena = &document->analysis_arena;
  document_read(document, 0, document->functions.count);
  ShaderInput input = {&document->source,
                       &document->module,
                       document->options.shader_profile,
                       NEW(arena, ShaderFunction, document->functions.count),
                       document->functions.count,
                       document->function_of_item};
  for (uint32_t i = 0; i < document->functions.count; i++)
    input.functions[i] =
        (ShaderFunction){.ir = function_at(document, i)->ir, .item = function_at(document, i)->item};
  double start = milliseconds_now();
  document->shader = analyse_shader(&input, arena);
  document->analysis_time += milliseconds_now() - start;
  return document->shader->is_shader ? document->shader : NULL;
}

const IrFunction *document_definition(Document *document, Str name) {
  uint32_t index = function_named(document, name);
  if (index == NONE)
    return NULL;
  document_read(document, index, index + 1);
  return function_at(document, index)->ir;
}

static const IrFunction *find_definition(void *document, Str name) {
  return document_definition(document, name);
}

Libcalls document_libcalls(Document *document, const Facts *facts, uint32_t index, Arena *arena) {
  Item item = function_item(document, function_at(document, index));
  LibcallInput input = {
      facts,           &item,   &document->source, &document->module, document->options.libcalls,
      find_definition, document};
  return find_libcalls(&input, arena);
}
