// Facts outlive edits. A function is analysed again only if its text, its callees' facts or its arguments
// have changed, which is found out when its facts are next asked for.
#include "document/document.h"

// The facts of many functions share memory, so those that are outdated can only be freed with all others.
enum { TOLERATED_STALE_VALUES = 30000 };

void document_forget_facts(Document *document) {
  document_note_edit(document);
  EACH(function, &document->functions)
    (*function)->kept = (KeptFacts){0};
  pool_free(&document->pool);
  arena_free(&document->fact_arena);
  document->live_values = document->stale_values = 0;
}

static void drop(Document *document, Kept *kept) {
  document->live_values -= kept->value_count;
  document->stale_values += kept->value_count;
  *kept = (Kept){0};
}

void document_drop_facts_of(Document *document, Function *function) {
  for (int is_deep = 0; is_deep < 2; is_deep++) {
    drop(document, &function->kept.general[is_deep]);
    drop(document, &function->kept.particular[is_deep]);
  }
}

void document_note_edit(Document *document) {
  EACH(index, &document->analysed)
    function_at(document, *index)->analysis = (Analysis){0};
  arena_reset(&document->analysis_arena);
  document->analysed = (IndexVec){0};
  document->callers = (Callers){0};
  document->shader = NULL;
  document->column_marks = (__typeof__(document->column_marks)){0};
  document->analysis_notes = (Diagnostics){0};
  document->searches = 0;
  document->was_hurried = false;
}

void document_trim_facts(Document *document) {
  if (document->stale_values > MAX(document->live_values / 2, TOLERATED_STALE_VALUES))
    document_forget_facts(document);
}

FlowWorld document_world(Document *document) {
  return (FlowWorld){&document->outside.module, &document->pool, !document->options.is_quick};
}

// Within a cycle of calls no result is known, so that the answer does not depend on where the search began.
static const Facts *usable_facts(const Document *document, const Function *caller, uint32_t index) {
  const Function *callee = index == NONE ? NULL : function_at(document, index);
  if (!callee || !callee->reading.ir || callee->reading.ir->is_replaceable ||
      callee->reading.ir->is_partial || callee->analysis.component == caller->analysis.component)
    return NULL;
  return callee->analysis.general[!document->options.is_quick];
}

static bool still_hold(const Document *document, const Function *function, const Facts *facts,
                       const Fact *arguments) {
  for (uint32_t i = 0; i < function->analysis.callees.count; i++)
    if (facts->callees[i] != usable_facts(document, function, function->analysis.callees.data[i]))
      return false;
  for (uint32_t i = 0; arguments && i < function->reading.ir->argument_count; i++)
    if (!fact_equal(&arguments[i], &facts->arguments[i], ir_value(function->reading.ir, i)->type))
      return false;
  return true;
}

const Facts *document_analyse(Document *document, Function *function, const Fact *arguments) {
  FlowWorld world = document_world(document);
  Kept *kept = &(arguments ? function->kept.particular : function->kept.general)[world.is_deep];
  if (kept->facts && still_hold(document, function, kept->facts, arguments))
    return kept->facts;
  drop(document, kept);
  Arena *arena = &document->fact_arena;
  const IrFunction *ir = function->reading.ir;
  const Facts **callees = NEW_RAW(arena, const Facts *, ir->callees.count);
  for (uint32_t i = 0; i < ir->callees.count; i++)
    callees[i] = usable_facts(document, function, function->analysis.callees.data[i]);
  Facts *facts = NEW_RAW(arena, Facts, 1);
  *facts = (Facts){.function = ir,
                   .callees = callees,
                   .arguments =
                       arguments ? arena_copy(arena, arguments, ir->argument_count * sizeof(Fact)) : NULL};
  arena_reset(&document->scratch);
  flow_analyse(facts, &world, arena, &document->scratch);
  *kept = (Kept){facts, ir->values.count};
  document->live_values += ir->values.count;
  return facts;
}
