// What becomes of items that name a type which the paste lacks.
#include "read/repair/gaps.h"
#include "read/repair/outline.h"
#include "read/repair/repair.h"

// With no field to go by, arrays in arrays accept any index that a GEP may use.
Str stand_in_types(Draft *draft, const Source *source) {
  Arena *arena = draft->arena;
  Outline outline = outline_function(arena, draft->text, definition_header_length(draft->text));
  Rewriter rewriter = rewriter_start(draft);
  Text definitions = {.arena = arena};
  EACH(entry, &outline.index.entries) {
    const Local *local = &outline.locals.data[entry->value];
    const Item *known = source_find(source, &source->types, entry->key);
    if (!local->is_type || local->is_defined || (known && !known->is_refused))
      continue;
    text_format(&definitions, "%%%.*s = type ", STR_ARG(local->spelling));
    EACH(field, &local->fields)
      text_format(&definitions, "%s%.*s", field == local->fields.data ? "{" : ", ",
                  STR_ARG(field->length ? *field : STR("i8")));
    text_add(&definitions,
             local->fields.count ? STR("}\n") : STR("[1 x [1 x [1 x [1 x [1 x [1 x [1 x [1 x i8]]]]]]]]\n"));
    note_at(&rewriter, local->first_use,
            "the type `%%%.*s` is not in the paste, so nothing is assumed about its layout",
            STR_ARG(local->spelling));
  }
  return text_str(&definitions);
}

// Outside a function's body, the only other locals are parameters' names and the block of a blockaddress.
static Token next_type_name(Lexer *lexer, const Item *item, Token *previous) {
  for (Token token; (token = lex(lexer)).kind != TOKEN_END; *previous = token) {
    if (is_word(token, "blockaddress") && is_mark(lex(lexer), '('))
      lex_skip_group(lexer);
    if (token.kind != TOKEN_LOCAL || token.text.data == item->text.data)
      continue;
    Token next = lex_peek(*lexer), before = *previous;
    if (item->kind == ITEM_DECLARE && (is_mark(next, ',') || is_mark(next, ')')) && !is_mark(before, ',') &&
        !is_mark(before, '(') && !is_mark(before, '{'))
      continue;
    return *previous = token;
  }
  return (Token){0};
}

static void refuse_user(Arena *arena, Paste *paste, Item *item, Token type, IndexVec *refused) {
  if (item->is_refused)
    return;
  item->is_refused = true;
  PUSH(arena, refused, item->index);
  if (refused->count <= MAX_NOTES_IN_FUNCTION)
    diagnose(arena, &paste->diagnostics, SEVERITY_NOTE, 0,
             "the type `%.*s` is not in the paste, so this is skipped", STR_ARG(type.text))
        ->offset =
        pasted_offset(paste, item, map_offset(item->map, (uint32_t)(type.text.data - item->text.data)));
}

bool refuse_users_of_missing_types(Arena *arena, Paste *paste) {
  typedef struct {
    Item *item;
    Token token;
  } Use;
  Source *source = &paste->source;
  Arena scratch = {0};
  VEC(Use) *uses = NEW(&scratch, typeof(*uses), source->items.count);
  IndexVec refused = {0};
  EACH(item, &source->items) {
    Lexer lexer = lexer_over(item->text);
    for (Token token, previous = {0};
         item->kind < ITEM_DEFINE && (token = next_type_name(&lexer, item, &previous)).kind != TOKEN_END;) {
      const Item *type = source_find(source, &source->types, token_name(&scratch, token));
      if (type && !type->is_refused)
        PUSH(&scratch, &uses[type->index], (Use){item, token});
      else
        refuse_user(arena, paste, item, token, &refused);
    }
  }
  for (uint32_t i = 0; i < refused.count; i++)
    EACH(use, &uses[refused.data[i]])
      refuse_user(arena, paste, use->item, use->token, &refused);
  arena_free(&scratch);
  return refused.count;
}
