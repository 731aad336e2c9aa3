// Holds LLVM's answer for a value against our facts and witnesses, and makes small modules for bug reports.
//
// A witness shows one behaviour that LangRef allows, and LLVM may choose another. So it accuses LLVM only of
// a class that LLVM would exclude without any such choice. What a reproducer says of `opt` is not inferred:
// LLVM's own pass is run on its text first.
#include "analysis/findings/explanation.h"

#include "analysis/calls/program.h"
#include "analysis/findings/excerpt.h"

// The function with a test of the value's class, whose result is stored where no pass can drop it.
typedef struct {
  Str stem; // of the names that were added
  Str text;
  PeerTrial trial;
} Probe;

static Str unused_stem(const Findings *findings) {
  Str stem = STR("probe");
  const Source *source = &findings->program->paste.source;
  for (uint32_t number = 2;; number++) {
    if (!str_find(findings->item.text, str_format(findings->arena, "%.*s.", STR_ARG(stem)).data) &&
        !source_find(source, &source->globals, str_format(findings->arena, "%.*s.result", STR_ARG(stem))))
      return stem;
    stem = str_format(findings->arena, "probe%u", number);
  }
}

static const char *sink_of(const Probe *probe, Arena *arena) {
  return str_format(arena, "%.*s.result", STR_ARG(probe->stem)).data;
}

// A fact may rest on a later llvm.assume in the block, which a volatile store would cut off. A witness may
// not get that far.
typedef enum { RIGHT_AFTER, AT_BLOCK_END } ProbePlace;

static Probe try_probe(const Explanation *explanation, unsigned classes, ProbePlace where) {
  const Findings *findings = &explanation->findings;
  Arena *arena = findings->arena;
  const IrValue *value = ir_value(findings->ir, explanation->id),
                *place = ir_place_after(findings->ir, explanation->id);
  if (!place || !value->name)
    return (Probe){0};
  if (where == AT_BLOCK_END)
    place = ir_terminator(findings->ir, place->block);
  Probe probe = {.stem = unused_stem(findings)};
  Str result =
      value->type->lanes
          ? str_format(arena, "<%s%u x i1>", value->type->is_scalable ? "vscale x " : "", value->type->lanes)
          : STR("i1");
  Str test = str_format(arena,
                        "  %%%.*s.class = call %.*s @llvm.is.fpclass(%.*s %s, i32 %u)%s\n  "
                        "store volatile %.*s %%%.*s.class, ptr @%s\n",
                        STR_ARG(probe.stem), STR_ARG(result), STR_ARG(value->type->text), value->name,
                        classes, findings->ir->is_strictfp ? " strictfp" : "", STR_ARG(result),
                        STR_ARG(probe.stem), sink_of(&probe, arena));
  uint32_t subject = findings->index;
  Needs needs = find_needs(findings->program, (IndexVec){&subject, 1, 1}, false, arena);
  probe.text = excerpt_as_read(findings->program, &needs, place, test, arena);
  probe.trial = peer_try(probe.text.data, probe.text.length, sink_of(&probe, arena));
  return probe;
}

// The pass computes an instruction of constants outright, and never asks the analysis that is at fault.
static Probe with_hidden_constants(Probe probe, Arena *arena) {
  Text text = {.arena = arena};
  peer_hide_constants(probe.text.data, probe.text.length, sink_of(&probe, arena), text_collect, &text);
  probe.text = text_str(&text);
  probe.trial = peer_try(probe.text.data, probe.text.length, sink_of(&probe, arena));
  return probe;
}

static Text start_reproducer(const Probe *probe, Arena *arena) {
  Text text = {.arena = arena};
  text_format(&text, "; RUN: opt -passes='%sinstcombine<no-verify-fixpoint>'%s -S %%s\n",
              probe->trial.is_optnone ? "forceattrs," : "",
              probe->trial.is_optnone ? " -force-remove-attribute=optnone" : "");
  return text;
}

static Str reproduce_bug(const Explanation *explanation) {
  Arena *arena = explanation->findings.arena;
  Probe probe = try_probe(explanation, explanation->contradicts_llvm, RIGHT_AFTER);
  if (probe.trial.fate == PROBE_CHANGED)
    probe = with_hidden_constants(probe, arena);
  if (probe.trial.fate != PROBE_FALSE)
    return (Str){0};
  Text text = start_reproducer(&probe, arena);
  text_format(&text, "; LLVM 22 folds %%%.*s.class to false, but %s true\n", STR_ARG(probe.stem),
              explanation->type->lanes ? "a lane of it is" : "it is");
  EACH(witness, &explanation->witnesses) {
    if (explanation->contradicts_llvm >> witness->class & 1)
      text_format(&text, ";   %s%.*s\n", witness->inputs.length ? "when " : "always",
                  STR_ARG(witness->inputs));
  }
  text_add(&text, probe.text);
  return text_str(&text);
}

// What the pass finds by other means than its analysis is not missed.
static void check_missed(Explanation *explanation) {
  Probe probe = try_probe(explanation, explanation->missed_by_llvm, AT_BLOCK_END);
  if (probe.trial.fate == PROBE_FALSE || probe.trial.fate == PROBE_CHANGED)
    explanation->missed_by_llvm = 0;
  if (probe.trial.fate != PROBE_KEPT || (explanation->contradicts_llvm && !explanation->excuse.length))
    return;
  Text text = start_reproducer(&probe, explanation->findings.arena);
  text_format(&text, "; %%%.*s.class is always false, but LLVM 22 does not fold it.\n%.*s",
              STR_ARG(probe.stem), STR_ARG(probe.text));
  explanation->reproducer = text_str(&text);
}

// An excuse counts only if it leaves nothing to accuse LLVM of.
static void excuse(Explanation *explanation, unsigned classes, Str why) {
  if (explanation->excuse.length || !(explanation->contradicts_llvm & classes))
    return;
  if (explanation->contradicts_llvm & ~classes)
    explanation->contradicts_llvm &= ~classes;
  else
    explanation->excuse = why;
}

static void weigh_contradiction(Explanation *explanation) {
  const Findings *findings = &explanation->findings;
  if (findings->program->options.reading.denormals)
    excuse(explanation, FC_ALL,
           STR("The witness assumes another denormal mode than the one that LLVM was given."));
  if (!env_trusts_flags(findings->ir->env.fp))
    excuse(explanation, FC_ALL, STR("The witness follows DXIL's arithmetic, and LLVM follows LangRef's."));
  EACH(witness, &explanation->witnesses) {
    if (witness->trace.unknown_calls.count)
      excuse(explanation, 1U << witness->class,
             STR("The witness makes up what a function does, of which LLVM may know more."));
  }
  if (explanation->llvm_classes & FC_NAN)
    excuse(explanation, FC_NAN,
           STR("LangRef lets a NaN be quieted or passed on as it is, so LLVM may choose either."));
  if (explanation->excuse.length)
    return;
  PeerTrial trial = try_probe(explanation, explanation->contradicts_llvm, RIGHT_AFTER).trial;
  if (!trial.is_read)
    excuse(explanation, FC_ALL,
           STR("The value could not be tested alone, so this may rest on a choice that LangRef leaves to "
               "LLVM."));
  excuse(explanation, trial.classes_without_choices,
         STR("Under `nsz`, LLVM may choose the sign of a zero. Without the flags that leave it a choice, it "
             "does not exclude this."));
  if (!explanation->excuse.length)
    explanation->reproducer = reproduce_bug(explanation);
}

void compare_with_llvm(Explanation *explanation) {
  const PeerAnswer *answer = peer_answer(&explanation->findings, explanation->id);
  if (!answer || !answer->has_classes || explanation->user != NONE)
    return;
  explanation->has_llvm = true;
  explanation->llvm_classes = answer->classes;
  explanation->contradicts_llvm = explanation->witnessed & ~(unsigned)answer->classes;
  explanation->missed_by_llvm = gap_to_llvm(&explanation->findings, explanation->id).only_we_exclude;
  if (explanation->contradicts_llvm)
    weigh_contradiction(explanation);
  if (explanation->missed_by_llvm)
    check_missed(explanation);
}
