#include "read/pipeline.h"

#include "support/limits.h"

static const struct {
  const char *name, *title;
} passes[] = {
#define PASS(id, name, title) {name, title},
#include "read/llvm/passes/passes.def"
#undef PASS
};

static const char no_such_pass[] = "there is no such pass; there are"
#define PASS(id, name, title) " " name
#include "read/llvm/passes/passes.def"
#undef PASS
    ;

Str pass_title(Pass pass) { return str_from(passes[pass.id].title); }

static const char *read_pass(Str word, Pass *pass) {
  Str name = str_split(&word, '<');
  for (*pass = (Pass){0}; pass->id < PASS_COUNT && !str_is(name, passes[pass->id].name);)
    pass->id++;
  if (pass->id == PASS_COUNT)
    return no_such_pass;
  if (!word.length || (pass->id == PASS_INSTCOMBINE && str_is(word, "no-verify-fixpoint>")))
    return nullptr;
  if (pass->id != PASS_LOOP_VECTORIZE)
    return "only loop-vectorize takes a parameter";
  return str_consume_number(&word, &pass->width) && str_is(word, ">") && pass->width >= 2 &&
                 pass->width <= LIMIT_VECTORISER_WIDTH && !(pass->width & (pass->width - 1))
             ? nullptr
             : "the width is 2, 4, 8, 16, 32 or 64, as in loop-vectorize<4>";
}

const char *parse_pipeline(Str text, Pipeline *pipeline, Arena *arena) {
  *pipeline = (Pipeline){0};
  while (text.length) {
    Str word = {text.data, 0};
    while (word.length < text.length && !strchr(",()'\"= \t", word.data[word.length]))
      word.length++;
    text = str_skip(text, MIN(word.length + 1, text.length));
    // What stands around the names on opt's command line.
    if (!word.length || str_among(word, "opt -S -passes --passes module function loop loop-mssa"))
      continue;
    Pass pass;
    const char *problem = read_pass(word, &pass);
    if (problem || pipeline->count == LIMIT_PASSES)
      return problem ? problem : "a pipeline has at most 64 passes";
    PUSH(arena, pipeline, pass);
  }
  return nullptr;
}

static Str fetch_text(PassRunner *runner, RunnerText which, Arena *arena) {
  size_t length = runner_make(runner, which);
  char *room = arena_alloc_raw(arena, length + 1);
  runner_take(runner, room, length);
  return (Str){room, (uint32_t)length};
}

static Remarks fetch_remarks(PassRunner *runner, Arena *arena) {
  Remarks remarks = {0};
  for (Str rest = fetch_text(runner, RUNNER_REMARKS, arena); rest.length;) {
    Remark remark = {.function = str_split(&rest, 0)};
    remark.loop = str_split(&rest, 0);
    remark.message = str_split(&rest, 0);
    PUSH(arena, &remarks, remark);
  }
  return remarks;
}

PipelineRun run_pipeline(Str module, Pipeline pipeline, bool keeps_all, Arena *arena) {
  PassRunner *runner = runner_open(module.data, module.length);
  if (!runner)
    return (PipelineRun){.problem = STR("LLVM's passes have not been loaded")};
  PipelineRun run = {0};
  for (uint32_t step = 0; step <= pipeline.count; step++) {
    if (step)
      runner_run(runner, pipeline.data[step - 1].id, pipeline.data[step - 1].width);
    Str problem = fetch_text(runner, RUNNER_PROBLEM, arena);
    if (problem.length) {
      Str reason = str_split(&problem, '\n');
      run.is_refused = !step;
      run.problem = step ? str_format(arena, "%.*s made IR that LLVM itself refuses: %.*s",
                                      STR_ARG(pass_title(pipeline.data[step - 1])), STR_ARG(reason))
                         : str_format(arena, "LLVM refuses the module as a whole: %.*s", STR_ARG(reason));
      break;
    }
    PassResult result = {.remarks = fetch_remarks(runner, arena)};
    if (keeps_all || step == pipeline.count)
      result.module = fetch_text(runner, RUNNER_MODULE, arena);
    str_consume(&result.module, "\n");
    PUSH(arena, &run.results, result);
  }
  runner_close(runner);
  return run;
}
