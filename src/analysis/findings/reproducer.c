// Small modules for bug reports.
#include "analysis/findings/explanation.h"

#include "analysis/calls/program.h"
#include "read/text/unit.h"

// A unit has blanks where it leaves things out.
static Str without_blanks(Arena *arena, Str text) {
  Text tidy = {.arena = arena};
  while (text.length) {
    Str line = str_split(&text, '\n'), code = str_trim(line);
    if (!code.length || str_find(code, "@" OMITTED_CALLEE "("))
      continue;
    if (str_starts(code, "define") && tidy.count)
      text_add_char(&tidy, '\n');
    text_add(&tidy, str_between(line.data, str_end(code)));
    text_add_char(&tidy, '\n');
  }
  return text_str(&tidy);
}

Str function_as_module(Program *program, uint32_t index, const IrValue *place, Str probe, Arena *arena) {
  program_read(program, index, index + 1);
  Function *function = function_at(program, index);
  Item item = function_item(program, function);
  if (place)
    item.text = str_format(arena, "%.*s%.*s%.*s", (int)place->offset, item.text.data, STR_ARG(probe),
                           STR_ARG(str_skip(item.text, place->offset)));
  Unit unit = unit_build(arena, &(UnitRequest){.source = &program->paste.source,
                                               .owners = {&(const Item *){&item}, 1, 1},
                                               .prelude = function->reading.prelude});
  return unit.refusal.length ? item.text : without_blanks(arena, unit.text);
}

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
  text_add(&text, function_as_module(findings->program, findings->index, place, probe, arena));
  return text_str(&text);
}
