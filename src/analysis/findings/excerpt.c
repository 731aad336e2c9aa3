// The needs are gathered from how the analyses work today. Nothing here proves them complete, so whoever
// shows an excerpt's facts analyses it afresh.
#include "analysis/findings/excerpt.h"

#include "analysis/calls/program.h"
#include "read/text/lexer.h"

// The function of a hull shader's patch constants lies deepest: in the properties of an entry point.
enum { DEPTH_OF_ENTRY_POINTS = 4 };

typedef struct {
  Program *program;
  Arena *arena;
  Needs needs;
  bool *is_needed; // of each function
} Gatherer;

static void need(Gatherer *gatherer, uint32_t function) {
  if (function == NONE || gatherer->is_needed[function])
    return;
  gatherer->is_needed[function] = true;
  PUSH(gatherer->arena, &gatherer->needs.functions, function);
}

// For each function, the items that name it. Only internal ones are sure to have them all.
static IndexVec *find_namers(const Program *program, Arena *arena) {
  IndexVec *namers = NEW(arena, IndexVec, program->functions.count);
  EACH(function, &program->functions) {
    EACH(name, &(*function)->reading.internal_mentions) {
      uint32_t named = function_named(program, *name);
      if (named != NONE)
        PUSH(arena, &namers[named], (*function)->item);
    }
  }
  EACH(item, &program->paste.source.items) {
    Lexer lexer = lexer_over(item->kind == ITEM_GLOBAL ? item->text : STR(""));
    for (Token token; (token = lex(&lexer)).kind != TOKEN_END;) {
      uint32_t named = token.kind == TOKEN_GLOBAL ? function_named(program, token_name(arena, token)) : NONE;
      if (named != NONE && item_is_internal(program_item(program, named)))
        PUSH(arena, &namers[named], item->index);
    }
  }
  return namers;
}

// Whatever names an internal function either passes it arguments or takes its address.
static void need_callers(Gatherer *gatherer) {
  const Program *program = gatherer->program;
  const IndexVec *namers = find_namers(program, gatherer->arena);
  for (uint32_t i = 0; i < gatherer->needs.functions.count; i++) {
    IndexVec items = namers[gatherer->needs.functions.data[i]];
    EACH(item, &items) {
      if (program->function_of_item[*item] == NONE)
        PUSH(gatherer->arena, &gatherer->needs.others, *item);
      else
        need(gatherer, program->function_of_item[*item]);
    }
  }
}

static void need_functions_in(Gatherer *gatherer, const Metadata *node, int depth) {
  if (node && node->kind == METADATA_GLOBAL)
    need(gatherer, function_named(gatherer->program, node->text));
  for (uint32_t i = 0; node && depth && i < node->operand_count; i++)
    need_functions_in(gatherer, node->operands[i], depth - 1);
}

// A shader's metadata may also hold all of its source text, which is nobody's business.
static void need_metadata(Gatherer *gatherer) {
  const Program *program = gatherer->program;
  EACH(entry, &program->paste.source.metadata.entries) {
    const Item *item = &program->paste.source.items.data[entry->value];
    if (!item->is_refused && (str_is(item->name, "llvm.module.flags") ||
                              (str_starts(item->name, "dx.") && !str_starts(item->name, "dx.source."))))
      PUSH(gatherer->arena, &gatherer->needs.others, item->index);
  }
  need_functions_in(gatherer, module_metadata(&program->outside.module, "dx.entryPoints"),
                    DEPTH_OF_ENTRY_POINTS);
}

static void need_callees(Gatherer *gatherer) {
  Program *program = gatherer->program;
  for (uint32_t i = 0; i < gatherer->needs.functions.count; i++) {
    uint32_t index = gatherer->needs.functions.data[i];
    program_read(program, index, index + 1);
    const IrFunction *ir = function_at(program, index)->reading.ir;
    for (uint32_t callee = 0; ir && callee < ir->callees.count; callee++)
      need(gatherer, function_named(program, ir->callees.data[callee]));
    // Without a function that writes it, a variable would be taken for a constant.
    EACH(name, &function_at(program, index)->reading.internal_mentions) {
      uint32_t writer = program_writer_of(program, *name);
      need(gatherer, writer < WRITTEN_FROM_OUTSIDE ? program->function_of_item[writer] : NONE);
    }
  }
}

static void need_library_functions(Gatherer *gatherer, uint32_t subject) {
  const Source *source = &gatherer->program->paste.source;
  Findings findings = gather_findings(gatherer->program, subject, gatherer->arena);
  EACH(name, &findings.library_functions) {
    const Item *item = source_find(source, &source->globals, *name);
    need(gatherer, function_named(gatherer->program, *name));
    if (item && item->kind == ITEM_DECLARE && !item->is_refused && !item->is_contested)
      PUSH(gatherer->arena, &gatherer->needs.others, item->index);
  }
}

Needs find_needs(Program *program, IndexVec subjects, bool has_callers, Arena *arena) {
  Gatherer gatherer = {program, arena, .is_needed = NEW(arena, bool, program->functions.count)};
  EACH(subject, &subjects)
    need(&gatherer, *subject);
  if (has_callers)
    need_callers(&gatherer);
  gatherer.needs.deciding = gatherer.needs.functions.count;
  EACH(subject, &subjects)
    need_library_functions(&gatherer, *subject);
  need_metadata(&gatherer);
  need_callees(&gatherer);
  return gatherer.needs;
}

static Unit build(const Program *program, const Needs *needs, UnitRequest request, Arena *arena) {
  request.source = &program->paste.source;
  request.fidelity = UNIT_WHOLE;
  request.is_excerpt = true;
  EACH(item, &needs->others)
    PUSH(arena, &request.owners, &request.source->items.data[*item]);
  return unit_build(arena, &request);
}

// Its start moves along, so that its offsets still lead to the paste.
static Item without_wrapper(const Paste *paste, Item item, Arena *arena) {
  const char *margin = item.text.data;
  while (margin > paste->text.data && is_blank(margin[-1]))
    margin--;
  Str indent = str_between(margin, item.text.data),
      body = str_trim(str_skip(item.text, item.header_length + 1));
  if (map_is_inserted(paste->map, item.start + item.text.length - 1))
    body = str_trim((Str){body.data, body.length - 1});
  item.start += (uint32_t)(body.data - item.text.data) - indent.length;
  item.text = str_format(arena, "%.*s%.*s", STR_ARG(indent), STR_ARG(body));
  item.header_length = 0;
  return item;
}

WrittenExcerpt excerpt_as_written(const Program *program, const Needs *needs, Arena *arena) {
  WrittenExcerpt excerpt = {0};
  EACH(function, &needs->functions) {
    Item item = *program_item(program, *function);
    item = item.is_wrapped ? without_wrapper(&program->paste, item, arena) : item;
    PUSH(arena, &excerpt.written, arena_copy(arena, &item, sizeof item));
  }
  excerpt.unit = build(program, needs, (UnitRequest){.owners = excerpt.written, .keeps_gaps = true}, arena);
  return excerpt;
}

static Str with_lines_before(Str text, uint32_t offset, Str lines, Arena *arena) {
  Str before = {text.data, offset};
  while (before.length && is_blank(before.data[before.length - 1]))
    before.length--;
  return str_format(arena, "%.*s%s%.*s  %.*s", STR_ARG(before), str_ends(before, "\n") ? "" : "\n",
                    STR_ARG(lines), STR_ARG(str_skip(text, offset)));
}

Str excerpt_as_read(const Program *program, const Needs *needs, const IrValue *place, Str addition,
                    Arena *arena) {
  UnitRequest request = {.prelude = function_at(program, needs->functions.data[0])->reading.prelude};
  EACH(function, &needs->functions) {
    Item item = function_item(program, function_at(program, *function));
    if (!request.owners.count)
      item.text = with_lines_before(item.text, place->offset, addition, arena);
    if (function_at(program, *function)->reading.ir)
      PUSH(arena, &request.owners, arena_copy(arena, &item, sizeof item));
  }
  return build(program, needs, request, arena).text;
}
