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
    return str_format(arena, "ptr @%.*s", STR_ARG(spell_name(arena, str_from(slot->symbol))));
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

static void add_main(Text *text, const Item *item, const IrFunction *entry, const Trace *trace,
                     Str features) {
  Arena *arena = text->arena;
  Text arguments = {.arena = arena};
  text_format(text, "\ndefine i32 @main() %.*s{\n", STR_ARG(features));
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
  text_format(text, "  call %.*s @%.*s(%.*s)\n  ret i32 0\n}\n", STR_ARG(entry->return_type->text),
              STR_ARG(spell_name(arena, entry->name)), STR_ARG(text_str(&arguments)));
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
    if (is_attribute)
      skip_optional_group(&lexer, '(');
    copied = lexer.at + (lexer.at < lexer.end && *lexer.at == ' ');
  }
  text_add(text, str_between(copied, str_end(module)));
}

static bool is_an_input(const Trace *trace, Str global) {
  for (uint32_t i = 0; i < trace->slot_count; i++)
    if (trace->slots[i].kind == INPUT_GLOBAL && str_is(global, trace->slots[i].symbol))
      return true;
  return false;
}

// What is only declared, and off the witness's path, becomes weak so that it need not be there. False for
// what a host cannot be expected to have.
static bool add_line(Text *text, Str line, const Trace *trace, bool has_features) {
  Lexer lexer = lexer_over(line);
  Token token = lex(&lexer);
  bool is_function = is_word(token, "declare");
  while (is_function && token.kind != TOKEN_GLOBAL && token.kind != TOKEN_END)
    token = lex(&lexer);
  Str name = token.kind == TOKEN_GLOBAL ? token_name(text->arena, token) : (Str){0};
  const char *linkage = !name.length  ? NULL
                        : is_function ? line.data + STR("declare").length
                                      : str_find(line, " external ");
  bool is_math = is_function && operation_named(name).op != OP_CALL, is_intrinsic = str_starts(name, "llvm.");
  if (str_starts(name, "j_") || (is_math && str_starts(name, "_")) ||
      (str_starts(name, "llvm.x86.") && !has_features) ||
      (linkage && !is_function && is_an_input(trace, name)))
    return false;
  // The excerpt has made up a stand-in for the function that shows the value.
  if (str_is(name, "irlens.show"))
    return true;
  if (linkage && !is_math && !is_intrinsic && !str_is(name, "printf") && !str_find(line, " extern_weak ")) {
    text_format(text, "%.*s extern_weak", STR_ARG(str_between(line.data, linkage)));
    line = str_between(linkage, str_end(line));
    str_consume(&line, " external");
    str_consume(&line, " dso_local");
  }
  add_without_promises(text, line);
  text_add_char(text, '\n');
  return true;
}

// They decide how vectors are passed, so `main` needs them too.
static Str features_in(Str module, Arena *arena) {
  Str key = STR("\"target-features\"=");
  const char *start = str_find(module, key.data);
  return start ? str_format(arena, "%.*s ",
                            STR_ARG(str_between(start, lex_string_end(start + key.length, str_end(module)))))
               : STR("");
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
  Str features = features_in(module, arena);
  text_add(&text, STR("; Run this with lli, or build it with clang -lm. It has no fast-math flags.\n"));
  for (Str rest = module; rest.length;)
    if (!add_line(&text, str_split(&rest, '\n'), &hazard->trace, features.length))
      return (Str){0};
  text_add(&text, str_from(show_function));
  text_add(&text, str_find(module, "@printf(") ? STR("") : STR("\ndeclare i32 @printf(ptr, ...)\n"));
  Item item = function_item(program, function_at(program, check->function));
  add_main(&text, &item, entry, &hazard->trace, features);
  return text_str(&text);
}
