// Runs LLVM's passes over a document. The result is another, which keeps the module as each pass found it.
#include "document/state.h"

#include "read/text/lexer.h"
#include "read/text/unit.h"

// What the user pasted, if that is a module. Otherwise it is what the repairs made of it, with the last of
// each name and with stand-ins for what is missing.
static PipelineRun run_on_module(Document *document, Pipeline pipeline, bool keeps_all, Arena *arena) {
  Program *program = &document->program;
  if (program->paste.is_clean) {
    PipelineRun run = run_pipeline(document_text(document), pipeline, keeps_all, arena);
    if (!run.is_refused)
      return run;
  }
  UnitRequest request = {.source = &program->paste.source, .fidelity = UNIT_WHOLE, .is_excerpt = true};
  NameMap seen = {0};
  for (uint32_t index = program->functions.count; index-- > 0;) {
    const Function *function = function_at(program, index);
    Item item = function_item(program, function);
    if (names_get(&seen, item.name) != NONE || item.is_partial || item.is_wrapped)
      continue;
    names_put(arena, &seen, item.name, index);
    request.prelude = function->reading.prelude.length ? function->reading.prelude : request.prelude;
    PUSH(arena, &request.owners, arena_copy(arena, &item, sizeof item));
  }
  if (!request.owners.count)
    return (PipelineRun){.problem = STR("passes need a whole function, and this text has none")};
  Unit unit = unit_build(arena, &request);
  return unit.refusal.length ? (PipelineRun){.problem = unit.refusal}
                             : run_pipeline(unit.text, pipeline, keeps_all, arena);
}

PipelineRun document_run_pipeline(Document *document, Pipeline pipeline, bool keeps_all, Arena *arena) {
  document_read(document, 0, document_function_count(document));
  Diagnostics diagnostics = collect_diagnostics(document, &(Diagnostics){0}, arena);
  return has_errors(&diagnostics) ? (PipelineRun){.problem = STR("passes run only on a text without errors")}
                                  : run_on_module(document, pipeline, keeps_all, arena);
}

// A pass may give an instruction's name or number to another.
static bool outlasts_passes(const Document *document, const Assumption *assumption) {
  Str place = assumption->place;
  place = str_split(&place, '[');
  EACH(function, &document->program.functions) {
    const IrFunction *ir = (*function)->reading.ir;
    if (!str_starts(place, "%") || !ir || !assumption_is_about(assumption, ir->name))
      continue;
    for (ValueId id = ir->argument_count; id < ir->instruction_end; id++)
      if (ir_value(ir, id)->name && str_is(place, ir_value(ir, id)->name))
        return false;
  }
  return true;
}

static Document *document_of_module(Document *input, Str module, Arena *arena) {
  Document *document = irlens_document_new();
  Settings settings = document_settings(input, "Passes", arena);
  EACH(setting, &settings) {
    if (!str_among(setting->name, "assume no-alias"))
      document_set_option(document, *setting);
  }
  // These include the text's own comments, which LLVM does not print.
  EACH(assumption, &input->program.options.assumptions) {
    if (outlasts_passes(input, assumption))
      document_set_option(document, (Setting){STR("assume"), str_from(assumption->function.data), true});
  }
  if (input->program.options.assumes_no_alias)
    document_set_option(document, (Setting){.name = STR("no-alias")});
  irlens_set_text(document, module.data, module.length);
  return document;
}

static Remarks copy_remarks(Remarks remarks, Arena *arena) {
  Remarks copies = {0};
  EACH(remark, &remarks)
    PUSH(arena, &copies,
         (Remark){str_copy(arena, remark->function), str_copy(arena, remark->loop),
                  str_copy(arena, remark->message)});
  return copies;
}

static Document *keep_run(Document *input, Pipeline pipeline, const PipelineRun *run, Arena *arena) {
  Document *result = document_of_module(input, LAST(&run->results).module, arena);
  History *history = &result->history;
  for (uint32_t step = 0; step < pipeline.count; step++) {
    Str module = run->results.data[step].module;
    bool is_changed = !str_equal(module, run->results.data[step + 1].module);
    PUSH(&history->arena, &history->inputs, is_changed ? document_of_module(input, module, arena) : nullptr);
    PUSH(&history->arena, &history->steps,
         (PassStep){pass_title(pipeline.data[step]), NONE,
                    .remarks = copy_remarks(run->results.data[step + 1].remarks, &history->arena)});
  }
  return result;
}

Document *irlens_run_passes(Document *document, const char **problem) {
  Arena arena = {0};
  PipelineRun run = document_run_pipeline(document, document->options.pipeline, true, &arena);
  *problem = run.problem.length ? document_keep_message(document, run.problem) : nullptr;
  Document *result = *problem ? nullptr : keep_run(document, document->options.pipeline, &run, &arena);
  arena_free(&arena);
  return result;
}

bool document_is_made_by_passes(const Document *document) { return document->history.steps.count; }

void add_remarks(const Document *document, Arena *arena, Diagnostics *notes) {
  const Source *source = &document->program.paste.source;
  EACH(step, &document->history.steps) {
    EACH(remark, &step->remarks) {
      const Item *item =
          source_find(source, &source->globals, token_name(arena, lex_peek(lexer_over(remark->function))));
      diagnose(arena, notes, SEVERITY_NOTE, item ? item->line : 0, "%.*s, of the loop at `%.*s`: %.*s",
               STR_ARG(step->pass), STR_ARG(remark->loop), STR_ARG(remark->message));
    }
  }
}

Timeline document_history(Document *document, Arena *arena) {
  const History *history = &document->history;
  Timeline timeline = {.steps = history->steps};
  for (uint32_t step = 0; step < history->steps.count; step++) {
    Document *before = history->inputs.data[step], *after = nullptr;
    for (uint32_t later = step + 1; !after; later++)
      after = later < history->steps.count ? history->inputs.data[later] : document;
    VersionPairs pairs = before ? pair_versions(&before->program, &after->program, arena) : (VersionPairs){0};
    EACH(pair, &pairs) {
      pair->pass = history->steps.data[step].pass;
      pair->step = step;
      pair->is_unchanged = str_equal(document_item(before, pair->before.function)->text,
                                     document_item(after, pair->after.function)->text);
      PUSH(arena, &timeline.pairs, *pair);
    }
  }
  return timeline;
}

void document_forget_history(Document *document) {
  EACH(input, &document->history.inputs)
    irlens_document_delete(*input);
  arena_free(&document->history.arena);
  document->history = (History){0};
}
