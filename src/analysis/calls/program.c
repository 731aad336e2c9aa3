#include "analysis/calls/program.h"

Item function_item(const Program *program, const Function *function) {
  Item item = program->paste.source.items.data[function->item];
  if (!function->reading.item.map)
    return item;
  Item repaired = function->reading.item;
  repaired.index = item.index;
  repaired.name = item.name;
  repaired.start = item.start;
  repaired.line = item.line;
  return repaired;
}

uint32_t function_named(const Program *program, Str name) {
  const Item *item = source_find(&program->paste.source, &program->paste.source.globals, name);
  return item && !item->is_contested ? program->function_of_item[item - program->paste.source.items.data]
                                     : NONE;
}

const Shader *program_shader(Program *program) {
  if (program->shader || !program->paste.source.items.count || !paste_is_dxil(&program->paste))
    return program->shader;
  Arena *arena = &program->analysis_arena;
  program_read(program, 0, program->functions.count);
  ShaderInput input = {&program->paste.source,
                       &program->outside.module,
                       program->options.shader_profile,
                       NEW(arena, ShaderFunction, program->functions.count),
                       program->functions.count,
                       program->function_of_item,
                       program->paste.text};
  for (uint32_t i = 0; i < program->functions.count; i++)
    input.functions[i] =
        (ShaderFunction){.ir = function_at(program, i)->reading.ir, .item = function_at(program, i)->item};
  double start = clock_beside(&program->timings);
  program->shader = analyse_shader(&input, arena);
  program->timings.analysis += clock_beside(&program->timings) - start;
  return program->shader;
}

const IrFunction *program_definition(void *context, Str name) {
  Program *program = context;
  uint32_t index = function_named(program, name);
  if (index == NONE)
    return NULL;
  program_read(program, index, index + 1);
  return function_at(program, index)->reading.ir;
}

RunWorld program_run_world(Program *program) {
  return (RunWorld){&program->outside.module, program_definition, program_never_writes, program};
}

// Julia names the outermost place in a comment above the definition.
static Str comments_before(const Program *program, const Item *item) {
  const char *first = program->paste.text.data,
             *start = program->paste.source.items.data[item->index].text.data;
  const char *end = start > first && start <= str_end(program->paste.text) ? start - 1 : first;
  const char *line = end > first ? memrchr(first, '\n', (size_t)(end - first)) : NULL;
  return str_between(line ? line + 1 : first, end);
}

SourceLines program_source_lines(const Program *program, uint32_t function, ValueId id, Arena *arena) {
  Item item = function_item(program, function_at(program, function));
  const IrValue *value = ir_value(function_at(program, function)->reading.ir, id);
  if (value->block == NONE || (value->flags & FLAG_SYNTHETIC))
    return (SourceLines){0};
  Str rest = str_skip(item.text, MIN(value->offset, item.text.length)),
      before = str_between(item.text.data, rest.data);
  SourceLines lines = attached_lines(&program->paste.source, str_split(&rest, '\n'), arena);
  return lines.count ? lines : commented_lines(comments_before(program, &item), before, arena);
}

void program_free(Program *program) {
  arena_free(&program->analysis_arena);
  arena_free(&program->fact_arena);
  arena_free(&program->scratch);
  arena_free(&program->flow_arena);
  arena_free(&program->path_arena);
  pool_free(&program->pool);
}
