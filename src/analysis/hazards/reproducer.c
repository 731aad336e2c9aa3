// A module that shows a hazard when it is run: `main` lays the witness out in memory and calls the function,
// and a few lines after the hazard print its value if that is not finite.
#include "analysis/calls/program.h"
#include "analysis/findings/excerpt.h"
#include "analysis/hazards/hazards.h"
#include "read/text/lexer.h"

// Each pointer leads to the middle of this many bytes, as it does in a run.
enum { BYTES_OF_A_REGION = 2 * REGION_START };

static const char show_function[] =
    "\n@irlens.format = private constant [13 x i8] c\"line %u: %f\\0A\\00\"\n"
    "\ndefine internal void @irlens.show(i32 %line, double %value) noinline optnone {\n"
    "  %is_wrong = call i1 @llvm.is.fpclass.f64(double %value, i32 519)\n"
    "  br i1 %is_wrong, label %print, label %end\n"
    "print:\n"
    "  call i32 (ptr, ...) @printf(ptr @irlens.format, i32 %line, double %value)\n"
    "  br label %end\n"
    "end:\n"
    "  ret void\n"
    "}\n";

static bool can_run_on_host(const Program *program, const IrFunction *entry, const Trace *trace) {
  Str triple = program->outside.module.triple;
  bool can = (!triple.length || str_among(str_split(&triple, '-'), "x86_64 aarch64 arm64")) &&
             !trace->unknown_calls.count && trace->end == RUN_RETURNED && !ir_is_partial(entry) &&
             !entry->is_vararg && !str_is(entry->name, "main");
  for (ValueId id = 0; id < entry->argument_count; id++)
    can &= ir_value(entry, id)->type->kind != TYPE_AGGREGATE && datum_can_hold(ir_value(entry, id)->type);
  for (uint32_t i = 0; i < trace->slot_count; i++)
    can &= trace->slots[i].kind != INPUT_CALL && !trace->slots[i].is_rest;
  return can;
}

static Str operand_for(Arena *arena, const Trace *trace, uint32_t index) {
  const InputSlot *slot = &trace->slots[index];
  unsigned long long bits = trace->inputs.bits[index] & bit_mask(slot->type->bits);
  if (slot->kind == INPUT_GLOBAL)
    return str_format(arena, "ptr @\"%s\"", slot->symbol);
  if (slot->type->kind == TYPE_POINTER)
    return str_format(arena, "ptr %%input.%u", index);
  return type_is_int(slot->type)
             ? str_format(arena, "i%u %llu", slot->type->bits, bits)
             : str_format(arena, "%.*s bitcast (i%u %llu to %.*s)", STR_ARG(slot->type->text),
                          slot->type->bits, bits, STR_ARG(slot->type->text));
}

// The attributes that say how an argument is passed, such as `byval`, come from the definition.
static Str passing_of(Arena *arena, const Item *item, const IrValue *argument) {
  Str header = {item->text.data, item->header_length}, kept = STR("");
  Lexer lexer = lexer_over(header);
  for (Token token; (token = lex(&lexer)).kind != TOKEN_END && !str_is(token.text, argument->name);) {
    const char *close = memchr(token.text.data, ')', (size_t)(str_end(header) - token.text.data));
    if (str_among(token.text, "byval sret") && close)
      kept = str_format(arena, "%.*s ", STR_ARG(str_between(token.text.data, close + 1)));
    else if (token.kind == TOKEN_LOCAL && (*lex_peek(lexer).text.data == ','))
      kept = STR("");
  }
  return kept;
}

static void add_main(Text *text, const Item *item, const IrFunction *entry, const Trace *trace) {
  Arena *arena = text->arena;
  Text arguments = {.arena = arena};
  text_add(text, STR("\ndefine i32 @main() {\n"));
  for (uint32_t i = 0; i < trace->slot_count; i++) {
    const InputSlot *slot = &trace->slots[i];
    if (slot->type->kind == TYPE_POINTER && slot->kind != INPUT_GLOBAL)
      text_format(text,
                  "  %%region.%u = alloca [%d x i8], align 64\n  %%input.%u = getelementptr i8, ptr "
                  "%%region.%u, i32 %d\n",
                  i, BYTES_OF_A_REGION, i, i, REGION_START);
    if (slot->kind == INPUT_MEMORY)
      text_format(text, "  %%at.%u = getelementptr i8, %.*s, i32 %lld\n  store %.*s, ptr %%at.%u, align 1\n",
                  i, STR_ARG(operand_for(arena, trace, slot->pointer)), (long long)slot->offset,
                  STR_ARG(operand_for(arena, trace, i)), i);
  }
  for (uint32_t id = 0, next = 0; id < entry->argument_count; id++) {
    const IrValue *argument = ir_value(entry, id);
    Text lanes = {.arena = arena};
    for (uint32_t lane = 0; lane < datum_lanes(argument->type); lane++)
      text_join(&lanes, ", ", operand_for(arena, trace, next++));
    text_join(
        &arguments, ", ",
        argument->type->lanes
            ? str_format(arena, "%.*s <%.*s>", STR_ARG(argument->type->text), STR_ARG(text_str(&lanes)))
        : argument->type->kind == TYPE_POINTER
            ? str_format(arena, "ptr %.*s%%input.%u", STR_ARG(passing_of(arena, item, argument)), next - 1)
            : text_str(&lanes));
  }
  text_format(text, "  call %.*s @\"%.*s\"(%.*s)\n  ret i32 0\n}\n", STR_ARG(entry->return_type->text),
              STR_ARG(entry->name), STR_ARG(text_str(&arguments)));
}

static Str lines_that_show(Arena *arena, const IrValue *value, uint32_t line) {
  Text text = {.arena = arena};
  const IrType *scalar = value->type->scalar;
  for (uint32_t lane = 0; lane < datum_lanes(value->type); lane++) {
    Str shown = str_from(value->name);
    if (value->type->lanes) {
      text_format(&text, "  %%irlens.lane.%u = extractelement %.*s %s, i32 %u\n", lane,
                  STR_ARG(value->type->text), value->name, lane);
      shown = str_format(arena, "%%irlens.lane.%u", lane);
    }
    text_format(&text,
                "  %%irlens.shown.%u = %s %.*s %.*s to double\n  call void @irlens.show(i32 %u, double "
                "%%irlens.shown.%u)\n",
                lane, scalar->kind == TYPE_DOUBLE ? "bitcast" : "fpext", STR_ARG(scalar->text),
                STR_ARG(shown), line, lane);
  }
  return text_str(&text);
}

// LLVM may fold away what a promise rules out, and so the very value that is to be shown.
static void add_without_promises(Text *text, Str module) {
  Lexer lexer = lexer_over(module);
  const char *copied = module.data;
  for (Token token; (token = lex(&lexer)).kind != TOKEN_END;) {
    bool is_attribute = is_word(token, "nofpclass");
    if (!is_attribute &&
        !(token.kind == TOKEN_WORD && str_among(token.text, "nnan ninf nsz arcp contract afn reassoc fast")))
      continue;
    text_add(text, str_between(copied, token.text.data));
    while (is_attribute && token.kind != TOKEN_END && !is_mark(token, ')'))
      token = lex(&lexer);
    copied = lexer.at + (lexer.at < lexer.end && *lexer.at == ' ');
  }
  text_add(text, str_between(copied, str_end(module)));
}

Str reproduce_hazard(Program *program, const Check *check, const Hazard *hazard, Arena *arena) {
  const IrFunction *entry = function_at(program, check->function)->reading.ir,
                   *holder = function_at(program, hazard->function)->reading.ir;
  const IrValue *value = ir_value(holder, hazard->id), *place = ir_place_after(holder, hazard->id);
  if (!hazard->is_confirmed || hazard->kind != HAZARD_BIRTH || !place || !value->name ||
      !can_run_on_host(program, entry, &hazard->trace))
    return (Str){0};
  Needs needs =
      find_needs(program, (IndexVec){(uint32_t[]){hazard->function, check->function}, 2, 2}, false, arena);
  Str module =
      excerpt_as_read(program, &needs, place, lines_that_show(arena, value, hazard->line + 1), arena);
  if (!module.length || str_find(module, "@main("))
    return (Str){0};
  Text text = {.arena = arena};
  text_add(&text, STR("; Run this with lli, or build it with clang -lm. It has no fast-math flags.\n"));
  // The excerpt has made up a stand-in for the function that shows the value.
  for (Str rest = module; rest.length;) {
    Str line = str_split(&rest, '\n');
    if (str_starts(line, "@irlens.show ="))
      continue;
    add_without_promises(&text, line);
    text_add_char(&text, '\n');
  }
  text_add(&text, str_from(show_function));
  text_add(&text, str_find(module, "@printf(") ? STR("") : STR("\ndeclare i32 @printf(ptr, ...)\n"));
  Item item = function_item(program, function_at(program, check->function));
  add_main(&text, &item, entry, &hazard->trace);
  return text_str(&text);
}
