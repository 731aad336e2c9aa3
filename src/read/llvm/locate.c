#include "read/llvm/locate.h"

#include "ir/ir.h"
#include "read/text/lexer.h"

typedef struct {
  Arena *arena;
  const Unit *unit;
  const Item *item;
  uint32_t segment;      // of the unit, at `offset`
  uint32_t offset, line; // the last position whose line was counted
  uint32_t line_end;
  uint32_t next_number; // for a value that the text leaves unnamed
} Locator;

static void find_line_end(Locator *locator, uint32_t from) {
  Str text = locator->item->text;
  const char *newline = memchr(text.data + from, '\n', text.length - from);
  locator->line_end = newline ? (uint32_t)(newline - text.data) : NONE;
}

static Written move_to(Locator *locator, uint32_t offset) {
  locator->offset = MAX(locator->offset, MIN(offset, locator->item->text.length));
  for (; locator->line_end < locator->offset; locator->line++)
    find_line_end(locator, locator->line_end + 1);
  return (Written){.line = locator->line, .offset = locator->offset};
}

static Written move_in_unit(Locator *locator, uint32_t unit_offset) {
  return move_to(locator, unit_locate_from(locator->unit, &locator->segment, unit_offset).offset);
}

static Str text_ahead(const Locator *locator) { return str_skip(locator->item->text, locator->offset); }

// LLVM renumbers values and its upgrades drop names, so names come from the text. `written` has no sigil.
static const char *name_from(Locator *locator, Str written) {
  if (!written.length)
    return str_format(locator->arena, "%%%u", locator->next_number++).data;
  if (str_consume_number(&(Str){written.data, written.length}, &locator->next_number))
    locator->next_number++;
  char *name = arena_alloc_raw(locator->arena, (size_t)written.length + 2);
  name[0] = '%';
  memcpy(name + 1, written.data, written.length);
  name[written.length + 1] = 0;
  return name;
}

static void locate_arguments(Locator *locator, Written *arguments, uint32_t count) {
  Lexer lexer = lexer_over(locator->item->text);
  Token token, previous = {0};
  while (count && (token = lex(&lexer)).kind != TOKEN_GLOBAL && token.kind != TOKEN_END)
    ;
  lex(&lexer);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t tokens = 0;
    for (int depth = 0; (token = lex(&lexer)).kind != TOKEN_END; previous = token, tokens++)
      if ((depth += bracket_step(token)) < 0 || (!depth && is_mark(token, ',')))
        break;
    arguments[i] = move_to(locator, tokens ? (uint32_t)(previous.text.data - locator->item->text.data) : 0);
    arguments[i].name = name_from(
        locator, tokens > 1 && previous.kind == TOKEN_LOCAL ? str_skip(previous.text, 1) : (Str){0});
  }
}

// LLVM prints a block's predecessors in a comment after its label.
static uint32_t count_listed_predecessors(Str rest) {
  while (rest.length && is_blank(*rest.data))
    rest = str_skip(rest, 1);
  return str_consume(&rest, "; preds = ") ? str_count(str_split(&rest, '\n'), '%') : 0;
}

static Written locate_block(Locator *locator, ShimSpot spot) {
  Written block = move_in_unit(locator, spot.offset);
  Token label = lex_peek(lexer_over(text_ahead(locator)));
  block.is_made_up = label.kind != TOKEN_LABEL;
  block.name =
      name_from(locator, block.is_made_up ? (Str){0} : (Str){label.text.data, label.text.length - 1});
  if (locator->item->is_partial && !block.is_made_up)
    block.listed_predecessors =
        count_listed_predecessors(str_between(str_end(label.text), str_end(locator->item->text)));
  return block;
}

static Written locate_instruction(Locator *locator, ShimSpot spot, Written *previous) {
  Written instruction = move_in_unit(locator, spot.offset);
  // An upgrade can turn one call into several instructions, of which the last is the written value.
  if (previous && previous->offset == instruction.offset) {
    instruction.name = spot.kind == SPOT_VALUE ? previous->name : NULL;
    previous->name = NULL;
    previous->is_made_up = true;
    if (instruction.name)
      return instruction;
  }
  if (spot.kind != SPOT_VALUE)
    return instruction;
  Token first = lex_peek(lexer_over(text_ahead(locator)));
  instruction.name = name_from(locator, first.kind == TOKEN_LOCAL ? str_skip(first.text, 1) : (Str){0});
  Str stem = locator->item->made_up_stem;
  instruction.is_made_up = stem.length && str_starts(str_from(instruction.name + 1), stem.data);
  return instruction;
}

Locations locate_function(ShimModule *module, LLVMValueRef function, const Unit *unit, const Item *item,
                          Arena *arena, Arena *scratch) {
  Locator locator = {arena, unit, item, .segment = NONE};
  uint32_t spot_count, argument_count = LLVMCountParams(function);
  const ShimSpot *spots = shim_locate(module, function, &spot_count);
  uint32_t block_count = LLVMCountBasicBlocks(function);
  arena_reserve(arena, ir_usual_size(spot_count, block_count));
  Locations found = {NEW_RAW(scratch, Written, argument_count + spot_count - block_count),
                     NEW_RAW(scratch, Written, block_count), argument_count, argument_count, 0};
  find_line_end(&locator, 0);
  locate_arguments(&locator, found.values, argument_count);
  for (Written *previous = NULL; spot_count--; spots++) {
    if (spots->kind == SPOT_BLOCK) {
      found.blocks[found.block_count++] = locate_block(&locator, *spots);
    } else {
      found.values[found.value_count] = locate_instruction(&locator, *spots, previous);
      previous = &found.values[found.value_count++];
    }
  }
  return found;
}
