// Missed optimisations: what is still needless after LLVM's passes have run, each as the least rewrite that
// shows it.
#include "document/state.h"

#include "analysis/rewrites/matching.h"

#include <stdlib.h>

enum { MAX_SLICE_DEPTH = 8, MAX_TRIED = 200 };

static const char cleaning[] =
    "sroa,early-cse,instcombine,simplifycfg,indvars,gvn,sccp,instcombine,simplifycfg,adce";

typedef struct {
  Arena *arena;
  Pipeline pipeline;
  Document *trial; // that holds the pair in hand
  MissedList list;
  NameMap pairs;
} Seeker;

static uint32_t size_of(Document *document, uint32_t function) {
  document_read(document, function, function + 1);
  const IrFunction *ir = function_at(&document->program, function)->reading.ir;
  return ir ? ir->instruction_end : 0;
}

// Out of its context, LLVM may fold it after all.
static bool is_left_by_passes(Seeker *seeker, Str pair, Arena *arena) {
  PipelineRun run = run_pipeline(pair, seeker->pipeline, false, arena);
  if (run.problem.length)
    return false;
  irlens_set_text(seeker->trial, LAST(&run.results).module.data, LAST(&run.results).module.length);
  return document_function_count(seeker->trial) == 2 &&
         size_of(seeker->trial, SOURCE) > size_of(seeker->trial, TARGET);
}

static bool is_still_needless(Seeker *seeker, Str pair, const char *name, Arena *arena) {
  if (names_get(&seeker->pairs, pair) != NONE)
    return true;
  irlens_set_text(seeker->trial, pair.data, pair.length);
  Findings findings = document_function_count(seeker->trial) ? document_findings(seeker->trial, SOURCE, arena)
                                                             : (Findings){0};
  NeedlessList found = findings.ir ? find_needless(&findings) : (NeedlessList){0};
  EACH(needless, &found) {
    if (!strcmp(ir_value(findings.ir, needless->value)->name, name))
      return true;
  }
  return false;
}

static Str least_slice(Seeker *seeker, const Findings *findings, const Needless *needless) {
  for (uint32_t attempt = 0; attempt < 2 * MAX_SLICE_DEPTH; attempt++) {
    Str slice = slice_as_pair(findings, needless, 1 + attempt % MAX_SLICE_DEPTH, attempt >= MAX_SLICE_DEPTH);
    if (is_still_needless(seeker, slice, SLICE_RESULT, findings->arena))
      return slice;
  }
  return STR("");
}

// Empty if the fact rests on what the pair lacks, such as a callee's body.
static Str whole_function(Seeker *seeker, const Findings *findings, const Needless *needless) {
  Str pair = function_as_pair(findings, needless);
  return is_still_needless(seeker, pair, ir_value(findings->ir, needless->value)->name, findings->arena)
             ? pair
             : STR("");
}

static Str describe(const Findings *findings, const Needless *needless, const char *name, Arena *arena) {
  const char *outcome = needless->is_true ? "true" : "false";
  const IrValue *value = ir_value(findings->ir, needless->value);
  Str subject = name                            ? str_format(arena, "`%s`", name)
                : needless->replacement == NONE ? STR("a compare")
                                                : STR("a call");
  switch (needless->kind) {
  case NEEDLESS_BRANCH:
    return str_format(arena, "%.*s is always %s, so a branch is dead", STR_ARG(subject), outcome);
  case NEEDLESS_COMPARE: return str_format(arena, "%.*s is always %s", STR_ARG(subject), outcome);
  case NEEDLESS_CLAMP:
    return str_format(arena, "%.*s takes a %s that changes nothing", STR_ARG(subject),
                      op_has(value->op, IS_MAXIMUM) ? "maximum" : "minimum");
  default: return str_format(arena, "%.*s takes the `fabs` of what is never negative", STR_ARG(subject));
  }
}

// Adds it unless its pair is empty, listed already or wrong.
static void try_pair(Seeker *seeker, Missed missed, Arena *scratch) {
  uint32_t known = names_get(&seeker->pairs, missed.pair);
  if (known != NONE) {
    seeker->list.data[known].count++;
    return;
  }
  if (!missed.pair.length || !is_left_by_passes(seeker, missed.pair, scratch))
    return;
  irlens_set_text(seeker->trial, missed.pair.data, missed.pair.length);
  VersionPairs pairs = document_versions(seeker->trial, scratch);
  Rewrite rewrite =
      pairs.count ? check_rewrite(pairs.data[0], scratch) : (Rewrite){.refinement.verdict = REFINEMENT_WRONG};
  if (rewrite.refinement.verdict == REFINEMENT_WRONG)
    return;
  missed.verdict = rewrite.refinement.verdict;
  missed.verdict_message = str_copy(seeker->arena, rewrite.message);
  missed.pair = str_copy(seeker->arena, missed.pair);
  names_put(seeker->arena, &seeker->pairs, missed.pair, seeker->list.count);
  PUSH(seeker->arena, &seeker->list, missed);
}

// Returns how many it has tried.
static uint32_t seek_in_function(Seeker *seeker, const Findings *cleaned, Document *document,
                                 uint32_t original, uint32_t allowance) {
  NeedlessList found = find_needless(cleaned);
  found.count = MIN(found.count, allowance);
  const IrFunction *written = function_at(&document->program, original)->reading.ir;
  const Item *item = document_item(document, original);
  const ValueId *matches =
      found.count && written ? match_instructions(written, cleaned->ir, cleaned->arena) : nullptr;
  EACH(needless, &found) {
    const IrValue *value =
        matches && matches[needless->value] != NONE ? ir_value(written, matches[needless->value]) : nullptr;
    uint32_t loop = ir_block(cleaned->ir, ir_value(cleaned->ir, needless->value)->block)->loop;
    Str slice = least_slice(seeker, cleaned, needless);
    try_pair(seeker,
             (Missed){needless->kind, item->name, item->line + (value ? value->line : 0),
                      describe(cleaned, needless, value ? value->name : nullptr, seeker->arena),
                      .pair = slice.length ? slice : whole_function(seeker, cleaned, needless), .count = 1,
                      .is_reduced = slice.length, .is_in_loop = loop != NONE},
             cleaned->arena);
  }
  return found.count;
}

// What is proved and small is the easiest to file. Then comes what gains the most.
static uint64_t worth_of(const Missed *missed) {
  uint64_t worth = (missed->verdict == REFINEMENT_CORRECT) * 2 + missed->is_reduced;
  worth = (worth * 4 + missed->kind) * 2 + missed->is_in_loop;
  return (worth << 16 | missed->count) << 32 | (NONE - missed->line);
}

static int compare_worth(const void *left, const void *right) {
  const Missed *a = left, *b = right;
  return worth_of(a) != worth_of(b) ? (worth_of(a) > worth_of(b) ? -1 : 1)
                                    : strcmp(a->pair.data, b->pair.data);
}

const char *document_missed(Document *document, MissedList *list, Arena *arena) {
  Seeker seeker = {.arena = arena};
  parse_pipeline(str_from(cleaning), &seeker.pipeline, arena);
  PipelineRun run = document_run_pipeline(document, seeker.pipeline, false, arena);
  if (run.problem.length)
    return document_keep_message(document, run.problem);
  // Neither has the user's assumptions, of which LLVM knows nothing.
  Document *cleaned = irlens_document_new();
  seeker.trial = irlens_document_new();
  seeker.trial->program.options.effort = document->program.options.effort;
  irlens_set_text(cleaned, LAST(&run.results).module.data, LAST(&run.results).module.length);
  Arena scratch = {0};
  VersionPairs pairs = pair_versions(&document->program, &cleaned->program, arena);
  uint32_t allowance = MAX_TRIED;
  for (const VersionPair *pair = pairs.data; allowance && pair < pairs.data + pairs.count; pair++) {
    arena_reset(&scratch);
    Findings findings = document_wants(document, pair->before.function)
                            ? document_findings(cleaned, pair->after.function, &scratch)
                            : (Findings){0};
    if (findings.ir)
      allowance -= seek_in_function(&seeker, &findings, document, pair->before.function, allowance);
  }
  if (seeker.list.count)
    qsort(seeker.list.data, seeker.list.count, sizeof(Missed), compare_worth);
  *list = seeker.list;
  arena_free(&scratch);
  irlens_document_delete(seeker.trial);
  irlens_document_delete(cleaned);
  return nullptr;
}
