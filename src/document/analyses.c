// Runs the analyses in an order that lets facts cross calls: results upwards, and arguments downwards.
#include "document/document.h"

static void need_general_facts(Document *document, uint32_t root) {
  bool is_deep = !document->options.is_quick;
  if (!function_at(document, root)->analysis.search_order)
    document_find_components(document, root);
  Arena *arena = &document->path_arena;
  arena_reset(arena);
  CallSteps path = {0};
  for (uint32_t entering = root; entering != NONE || path.count;) {
    if (entering != NONE && function_at(document, entering)->reading.ir &&
        !function_at(document, entering)->analysis.general[is_deep])
      PUSH(arena, &path, (CallStep){entering, 0});
    entering = NONE;
    if (!path.count)
      break;
    CallStep *step = &LAST(&path);
    Function *function = function_at(document, step->function);
    if (step->next_callee == function->analysis.callees.count) {
      function->analysis.general[is_deep] = document_analyse(document, function, NULL);
      path.count--;
      continue;
    }
    uint32_t callee = function->analysis.callees.data[step->next_callee++];
    if (callee != NONE && function_at(document, callee)->analysis.component != function->analysis.component)
      entering = callee;
  }
}

// What the callers pass, or NULL if some call is never analysed or does not fit.
static Fact *join_arguments(Document *document, uint32_t index) {
  const IrFunction *callee = function_at(document, index)->reading.ir;
  Fact *arguments = NEW(&document->analysis_arena, Fact, callee->argument_count);
  bool is_called = false;
  for (uint32_t i = 0; i < callee->argument_count; i++)
    arguments[i] = fact_empty(ir_value(callee, i)->type);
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
      fact_join(&arguments[i], &passed[i], ir_value(callee, i)->type);
  }
  return is_called ? arguments : NULL;
}

// Narrows the arguments, which may be NULL for any, by what the user assumes of them.
static const Fact *assumed_arguments(Document *document, const IrFunction *function, Fact *arguments) {
  EACH(assumption, &document->options.assumptions) {
    ValueId id = assumed_argument(assumption, function);
    if (id == NONE)
      continue;
    if (!arguments) {
      arguments = NEW(&document->analysis_arena, Fact, function->argument_count);
      for (ValueId i = 0; i < function->argument_count; i++)
        arguments[i] = fact_any(ir_value(function, i)->type, MAY_BE_POISON);
    }
    apply_assumption_to(&arguments[id], ir_value(function, id)->type, assumption);
  }
  return arguments;
}

static void settle_reported_facts(Document *document, Function *function, Fact *passed) {
  bool is_deep = !document->options.is_quick;
  const Fact *arguments = assumed_arguments(document, function->reading.ir, passed);
  function->analysis.assumes_callers = passed;
  function->analysis.reported[is_deep] =
      arguments ? document_analyse(document, function, arguments) : function->analysis.general[is_deep];
}

const Facts *document_facts(Document *document, uint32_t index) {
  bool is_deep = !document->options.is_quick;
  Arena arena = {0};
  CallSteps path = {&(CallStep){index, 0}, 1, 1};
  while (path.count) {
    CallStep *step = &LAST(&path);
    Function *function = function_at(document, step->function);
    need_general_facts(document, step->function);
    if (!function->reading.ir || function->analysis.reported[is_deep]) {
      path.count--;
    } else if (!document_knows_callers(document, step->function)) {
      settle_reported_facts(document, function, NULL);
    } else if (step->next_callee < document->callers.sites[step->function].count) {
      CallStep caller = {document->callers.sites[step->function].data[step->next_callee++].function, 0};
      PUSH(&arena, &path, caller);
    } else {
      settle_reported_facts(document, function, join_arguments(document, step->function));
    }
  }
  arena_free(&arena);
  return function_at(document, index)->analysis.reported[is_deep];
}

bool document_assumes_callers(Document *document, uint32_t index) {
  return function_at(document, index)->analysis.assumes_callers;
}

const Shader *document_shader(Document *document) {
  if (document->shader || !(document->paste.source.mentions_dxil || document->options.shader_profile.length ||
                            shader_is_announced(&document->outside.module)))
    return document->shader && document->shader->is_shader ? document->shader : NULL;
  Arena *arena = &document->analysis_arena;
  document_read(document, 0, document->functions.count);
  ShaderInput input = {
      &document->paste.source,          &document->outside.module,
      document->options.shader_profile, NEW(arena, ShaderFunction, document->functions.count),
      document->functions.count,        document->function_of_item};
  for (uint32_t i = 0; i < document->functions.count; i++)
    input.functions[i] =
        (ShaderFunction){.ir = function_at(document, i)->reading.ir, .item = function_at(document, i)->item};
  double start = document_clock(document);
  document->shader = analyse_shader(&input, arena);
  document->analysis_time += document_clock(document) - start;
  return document->shader->is_shader ? document->shader : NULL;
}

const IrFunction *document_definition(Document *document, Str name) {
  uint32_t index = function_named(document, name);
  if (index == NONE)
    return NULL;
  document_read(document, index, index + 1);
  return function_at(document, index)->reading.ir;
}

static const IrFunction *find_definition(void *document, Str name) {
  return document_definition(document, name);
}

Libcalls document_libcalls(Document *document, const Facts *facts, uint32_t index, Arena *arena) {
  Item item = function_item(document, function_at(document, index));
  LibcallInput input = {facts,
                        &item,
                        &document->paste.source,
                        &document->outside.module,
                        document->options.libcalls,
                        find_definition,
                        document};
  return find_libcalls(&input, arena);
}
