// The order of the repairs.
#include "read/repair/repair.h"

#include "read/repair/gaps.h"
#include "read/repair/rewriter.h"

static Step *const wrapper_steps[] = {
    plain_characters,  strip_quoting,         strip_line_numbers,    keep_fenced_code,
    strip_inline_code, read_new_side_of_diff, quote_demangled_names, NULL};

static Step *const body_steps[] = {
    read_slash_comments,   plain_characters,           read_new_side_of_diff,
    quote_demangled_names, translate_alive2_names,     translate_alive2_operations,
    drop_binding_flag,     translate_conversion_flags, NULL};

static Step *const syntax_steps[] = {add_explicit_types,
                                     drop_metadata_keywords,
                                     replace_removed_expressions,
                                     drop_untyped_attributes,
                                     mend_data_layout,
                                     translate_float_literals,
                                     translate_denormal_attribute,
                                     translate_byte_types,
                                     drop_new_attributes,
                                     NULL};

static bool has_item(const Source *source, bool is_stray) {
  EACH(item, &source->items) {
    if (is_stray ? item->kind == ITEM_STRAY : item->kind != ITEM_STRAY && item->name.data)
      return true;
  }
  return false;
}

static void say_there_is_no_ir(Arena *arena, Str pasted, Diagnostics *diagnostics) {
  const char *command = "LLVM IR looks like `define float @f(float %x) { ... }`.",
             *language = guess_language(pasted, &command);
  diagnostics->count = 0;
  Diagnostic *error =
      language ? diagnose(arena, diagnostics, SEVERITY_ERROR, 0, "this looks like %s, not LLVM IR", language)
               : diagnose(arena, diagnostics, SEVERITY_ERROR, 0, "there is no LLVM IR in this text");
  error->suggestion = str_from(command);
  error->line = str_count(str_between(pasted.data, str_trim(pasted).data), '\n');
}

Str repair_and_split(Arena *arena, Str pasted, Source *source, Diagnostics *diagnostics) {
  source_split(source, arena, pasted);
  if (!source->looks_foreign && !has_item(source, true))
    return pasted;
  Str unwrapped = apply_steps(arena, pasted, 0, wrapper_steps, diagnostics);
  Str text = apply_steps(arena, unwrapped, 0, (Step *[]){wrap_loose_text, NULL}, diagnostics);
  source_split(source, arena, text);
  if (!has_item(source, false) && lex_peek(lexer_over(unwrapped)).kind != TOKEN_END &&
      (!has_item(source, true) || guess_language(pasted, &(const char *){0}))) {
    say_there_is_no_ir(arena, pasted, diagnostics);
    source_split(source, arena, STR(""));
  }
  EACH(item, &source->items) {
    item->is_wrapped = item->kind == ITEM_DEFINE && str_starts(item->name, "<") &&
                       str_starts(str_skip(item->name, 1), wrapper_name);
    if (item->kind != ITEM_STRAY)
      continue;
    Diagnostic error = item_diagnostic(
        item, 0, SEVERITY_ERROR, STR("this is not the start of a function, a global, a type or metadata"));
    error.token = str_copy(arena, error.token);
    error.llvm_message = STR("expected top-level entity");
    PUSH(arena, diagnostics, error);
  }
  return text;
}

bool repair_module_items(Arena *arena, Source *source, Diagnostics *notes) {
  bool has_repaired = false;
  EACH(item, &source->items) {
    Str text = item->kind < ITEM_DEFINE ? apply_steps(arena, item->text, item->line, syntax_steps, notes)
                                        : item->text;
    if (text.data == item->text.data)
      continue;
    item->text = text;
    item->header_length = text.length;
    item->header_hash = str_hash(text);
    has_repaired = item->is_repaired = true;
  }
  return has_repaired;
}

bool repair_function(Arena *arena, const Source *source, Item *item, Str *prelude, Diagnostics *notes) {
  Str text = apply_steps(arena, apply_steps(arena, item->text, item->line, body_steps, notes), item->line,
                         syntax_steps, notes);
  bool has_changed = text.data != item->text.data;
  if (has_changed) {
    item->text = text;
    item->header_length = definition_header_length(text);
  }
  has_changed |= fill_gaps(arena, item, notes);
  *prelude = stand_in_types(arena, source, item, notes);
  item->lacks_types = prelude->length > 0;
  return has_changed || item->lacks_types;
}
