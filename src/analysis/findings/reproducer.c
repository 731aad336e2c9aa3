// Small modules for bug reports.
#include "analysis/findings/explanation.h"

#include "analysis/findings/excerpt.h"

Str make_reproducer(const Explanation *explanation) {
  const Findings *findings = &explanation->findings;
  Arena *arena = findings->arena;
  const IrValue *value = ir_value(findings->ir, explanation->id),
                *place = ir_place_after(findings->ir, explanation->id);
  if (!place || !value->name)
    return (Str){0};
  bool is_bug = explanation->contradicts_llvm;
  Str result =
      value->type->lanes
          ? str_format(arena, "<%s%u x i1>", value->type->is_scalable ? "vscale x " : "", value->type->lanes)
          : STR("i1");
  Str name = str_from(value->name);
  Str probe = str_format(arena,
                         "%%probe.class = call %.*s @llvm.is.fpclass(%.*s %.*s, i32 %u)%s\n  store volatile "
                         "%.*s %%probe.class, ptr @probe.result\n  ",
                         STR_ARG(result), STR_ARG(value->type->text), STR_ARG(name),
                         is_bug ? explanation->contradicts_llvm : explanation->missed_by_llvm,
                         findings->ir->is_strictfp ? " strictfp" : "", STR_ARG(result));
  Text text = {.arena = arena};
  text_add(&text, STR("; RUN: opt -passes=instcombine -S %s\n"));
  text_add(&text, is_bug ? STR("; LLVM 22 folds %probe.class to false, but it is true when\n")
                         : STR("; %probe.class is always false, but LLVM 22 does not fold it.\n"));
  EACH(witness, &explanation->witnesses) {
    if (explanation->contradicts_llvm >> witness->class & 1)
      text_format(&text, ";   %.*s\n", STR_ARG(witness->inputs));
  }
  uint32_t subject = findings->index;
  Needs needs = find_needs(findings->program, (IndexVec){&subject, 1, 1}, false, arena);
  text_add(&text, excerpt_as_read(findings->program, &needs, place, probe, arena));
  return text_str(&text);
}
