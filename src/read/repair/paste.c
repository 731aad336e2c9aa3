#include "read/repair/paste.h"

#include "read/repair/scopes.h"
#include "read/repair/steps.h"

static Step *const unwrapping_steps[] = {
    plain_characters,      strip_quoting,  keep_fenced_code,      strip_line_numbers, strip_inline_code,
    read_new_side_of_diff, separate_dumps, quote_demangled_names, drop_remarks,       NULL};

static bool has_item(const Source *source, bool is_stray) {
  EACH(item, &source->items) {
    if (is_stray ? item->kind == ITEM_STRAY : item->kind != ITEM_STRAY && item->name.data)
      return true;
  }
  return false;
}

static void say_there_is_no_ir(Paste *paste, Arena *arena, Str pasted) {
  const char *command = "LLVM IR looks like `define float @f(float %x) { ... }`.",
             *language = guess_language(pasted, &command);
  Diagnostics *diagnostics = &paste->diagnostics;
  diagnostics->count = 0;
  Diagnostic *error =
      language ? diagnose(arena, diagnostics, SEVERITY_ERROR, 0, "this looks like %s, not LLVM IR", language)
               : diagnose(arena, diagnostics, SEVERITY_ERROR, 0, "there is no LLVM IR in this text");
  error->suggestion = str_from(command);
  error->offset = (uint32_t)(str_trim(pasted).data - pasted.data);
  source_split(&paste->source, arena, STR(""), (IndexVec){0});
}

static void finish_items(Paste *paste, Arena *arena) {
  EACH(item, &paste->source.items) {
    item->is_wrapped = item->kind == ITEM_DEFINE && map_is_inserted(paste->map, item->start);
    item->is_guess = item->is_wrapped && str_starts(item->name, LOG_WRAPPER_NAME);
    paste->is_excerpt |= item->kind == ITEM_STRAY;
    if (item->kind == ITEM_STRAY)
      PUSH(arena, &paste->diagnostics,
           (Diagnostic){.severity = SEVERITY_ERROR,
                        .offset = pasted_offset(paste, item, 0),
                        .message = STR("this is not the start of a function, a global, a type or metadata"),
                        .llvm_message = STR("expected top-level entity")});
  }
}

void split_paste(Paste *paste, Arena *arena, Str pasted) {
  *paste = (Paste){.text = pasted};
  Source *source = &paste->source;
  source_split(source, arena, pasted, (IndexVec){0});
  paste->is_excerpt = source->has_elision;
  paste->is_clean = !source->looks_foreign && !has_item(source, true);
  if (paste->is_clean)
    return;
  Draft draft = {.arena = arena,
                 .text = pasted,
                 .notes = &paste->diagnostics,
                 .breaks = NEW(arena, uint8_t, str_count(pasted, '\n') + 1)};
  apply_steps(&draft, unwrapping_steps);
  bool is_blank_now = lex_peek(lexer_over(draft.text)).kind == TOKEN_END;
  paste->is_alive2 = looks_like_alive2(pasted);
  apply_steps(&draft, (Step *[]){wrap_loose_text, NULL});
  paste->text = draft.text;
  paste->map = draft.map;
  paste->banners = draft.banners;
  source_split(source, arena, draft.text, lines_with_breaks(&draft, arena));
  paste->is_excerpt = draft.is_excerpt || source->has_elision;
  if (!has_item(source, false) && !is_blank_now &&
      (!has_item(source, true) || guess_language(pasted, &(const char *){0})))
    say_there_is_no_ir(paste, arena, pasted);
  contest_names_across_breaks(source, draft.breaks);
  finish_items(paste, arena);
}
