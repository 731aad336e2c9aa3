// Adds to a unit what its pieces name, or stand-ins for it.
#include "read/text/unit_builder.h"

static const Item *find_usable(const Builder *builder, const NameMap *names, Token token) {
  const Item *item = source_find(builder->source, names, token_name(builder->arena, token));
  return item && !is_excluded(builder, item) ? item : NULL;
}

static void follow_chain(Copier *copier, const Item *item) {
  uint32_t piece = add_piece(copier->builder, item, PIECE_NAMED);
  PUSH(copier->builder->arena, &copier->piece.names, piece);
}

static void mention(const Copier *copier, Mentions *list, Token token, Str text) {
  PUSH(copier->builder->arena, list, (Mention){position_of(copier, token.text.data), text});
}

static bool is_first_stand_in(Copier *copier, Str spelling) {
  Builder *builder = copier->builder;
  bool is_first = names_get(&builder->stood_in, spelling) == NONE;
  names_put(builder->arena, &builder->stood_in, spelling, copier->item->index);
  return is_first;
}

bool claim_stand_in(Copier *copier, Token token, Str spelling, const Item *item) {
  Unit *unit = &copier->builder->unit;
  if (copier->piece.placed.is_owner && names_get(&copier->builder->stood_in, spelling) != copier->item->index)
    mention(copier, item ? &unit->unusable : &unit->missing, token, token.text);
  return is_first_stand_in(copier, spelling) && !copier->builder->request->keeps_gaps;
}

void copy_local(Copier *copier, Token token) {
  Builder *builder = copier->builder;
  bool may_be_type =
      builder->source->types.entries.count && (!is_numbered(token) || builder->source->has_numbered_types);
  const Item *type = may_be_type ? find_usable(builder, &builder->source->types, token) : NULL;
  if (type && type->index != copier->item->index) {
    follow_chain(copier, type);
    PUSH(builder->arena, &copier->piece.placed.types, type->name);
  }
}

static bool is_debug_intrinsic(Str name) {
  return str_starts(name, "llvm.dbg.") || str_is(name, "llvm.experimental.noalias.scope.decl");
}

bool is_hidden_intrinsic(Str name) {
  if (!str_consume(&name, "llvm."))
    return false;
  if (str_starts(name, "x86."))
    return !str_find(name, ".internal") && !str_find(name, "tile"); // only an intrinsic may take an x86_amx
  if (str_consume(&name, "masked."))
    return str_starts(name, "load") || str_starts(name, "store") || str_starts(name, "gather") ||
           str_starts(name, "scatter");
  str_consume(&name, "experimental.");
  return str_starts(name, "dbg.") ||
         (str_consume(&name, "vector.splice") && !str_starts(name, ".left") && !str_starts(name, ".right"));
}

// False unless the call starts its line, and only attributes and attachments follow it there.
static bool remove_line_of_call(Copier *copier, Token callee) {
  const char *start = callee.text.data;
  while (start > copier->copied && start[-1] != '\n')
    start--;
  Str lead = str_trim(str_between(start, callee.text.data)),
      rest = str_between(copier->lexer.at, copier->lexer.end);
  Lexer tail = lexer_over(str_split(&rest, '\n'));
  for (Token token; (token = lex(&tail)).kind != TOKEN_END;)
    if (token.kind != TOKEN_ATTRIBUTE && token.kind != TOKEN_METADATA && !is_mark(token, ','))
      return false;
  if (!str_is(lead, "call void") && !str_is(lead, "tail call void"))
    return false;
  copier->lexer.at = tail.end;
  blank_from(copier, lead.data);
  return true;
}

// As a rule the call itself stays, so that whatever stands before and after it still fits.
static void omit_debug_call(Copier *copier, Token callee) {
  skip_optional_group(&copier->lexer, '(');
  if (copier->builder->request->is_excerpt && remove_line_of_call(copier, callee))
    return;
  replace_from(copier, callee.text.data, STR("@" OMITTED_CALLEE "()"));
  if (is_first_stand_in(copier, STR(OMITTED_CALLEE)))
    text_add(&copier->builder->stand_ins, STR("declare void @" OMITTED_CALLEE "()\n"));
}

// With opaque pointers, these are all that a use can see of a global.
typedef struct {
  bool is_thread_local;
  Str space;
} Placement;

static Placement placement_of(const Item *global) {
  Lexer lexer = lexer_over(global->text);
  Placement placement = {0};
  bool is_alias = false;
  for (Token token; (token = lex(&lexer)).kind != TOKEN_END && !str_among(token.text, "global constant");) {
    if (token.kind == TOKEN_GLOBAL && is_alias)
      break;
    is_alias |= str_among(token.text, "alias ifunc");
    placement.is_thread_local |= is_word(token, "thread_local");
    if (is_word(token, "addrspace")) {
      skip_optional_group(&lexer, '(');
      placement.space = str_between(token.text.data, lexer.at);
    }
  }
  return placement;
}

static Placement placement_from_use(const Copier *copier, Token token) {
  if (is_mark(lex_peek(copier->lexer), '('))
    return (Placement){false, copier->call_space};
  enum { LONGEST_CALL_START = 100 };
  const char *start = token.text.data - MIN(token.text.data - copier->item->text.data, LONGEST_CALL_START);
  return (Placement){str_find(str_between(start, token.text.data), "@llvm.threadlocal.address") != NULL,
                     copier->pointer_space};
}

static void stand_in_for_global(Copier *copier, Token token, Str spelling, const Item *item,
                                bool is_faithful) {
  Builder *builder = copier->builder;
  Str key = str_format(builder->arena, "@%.*s", STR_ARG(spelling));
  if (!(is_faithful ? is_first_stand_in(copier, key) : claim_stand_in(copier, token, key, item)))
    return;
  Placement placement =
      item && item->kind == ITEM_GLOBAL ? placement_of(item) : placement_from_use(copier, token);
  text_format(&builder->stand_ins, "%.*s = external %s%.*s%sglobal i8\n", STR_ARG(key),
              placement.is_thread_local ? "thread_local " : "", STR_ARG(placement.space),
              placement.space.length ? " " : "");
}

static bool is_own_name(const Copier *copier, Str name) {
  ItemKind kind = copier->item->kind;
  return (kind == ITEM_GLOBAL || kind == ITEM_DECLARE || kind == ITEM_DEFINE) &&
         str_equal(name, copier->item->name);
}

static void note_global(Copier *copier, Token token, Str name, const Item *item) {
  Builder *builder = copier->builder;
  if (!copier->piece.placed.is_owner) {
    builder->unit.has_indirect_globals |= !is_own_name(copier, name);
    return;
  }
  if (names_get(&builder->last_namers, name) != copier->item->index) {
    names_put(builder->arena, &builder->last_namers, name, copier->item->index);
    mention(copier, &builder->unit.globals, token, name);
  }
  bool is_in_own_header =
      is_own_name(copier, name) && token.text.data < copier->item->text.data + copier->item->header_length;
  if (item && !is_in_own_header && item_is_internal(item))
    mention(copier, &builder->unit.internals, token, name);
}

// A repeated name may belong to an owner that is not the first of its name.
static bool is_in_unit(const Copier *copier, Str name, const Item *item) {
  const Builder *builder = copier->builder;
  const Item *owner = builder->request->owners.data[0];
  return is_own_name(copier, name) || (owner->kind == ITEM_DEFINE && str_equal(name, owner->name)) ||
         (item && map_get(&builder->piece_of_item, item->index) != NONE);
}

void copy_global(Copier *copier, Token token) {
  Builder *builder = copier->builder;
  Str name = token_name(builder->arena, token);
  bool is_called = is_mark(lex_peek(copier->lexer), '(') && !is_own_name(copier, name);
  if (!copier->keeps_hints && is_called && is_word(copier->previous, "void") && is_debug_intrinsic(name)) {
    omit_debug_call(copier, token);
    return;
  }
  bool is_hidden = !copier->keeps_globals && is_called && is_hidden_intrinsic(name);
  if (is_hidden)
    name = str_format(builder->arena, "_%.*s", STR_ARG(name));
  // As names, numbers need not ascend, and LLVM keeps them.
  Str spelling = spell_name(builder->arena, name);
  if (is_numbered(token) || is_hidden)
    replace_from(copier, token.text.data + 1, spelling);

  const Item *item = source_find(builder->source, &builder->source->globals, name);
  note_global(copier, token, name, item);
  if (is_in_unit(copier, name, item))
    return;
  bool is_usable = item && !item->is_contested && !is_excluded(builder, item);
  if (is_usable && (item->kind != ITEM_GLOBAL || builder->request->fidelity != UNIT_CUT))
    add_piece(builder, item,
              copier->item->kind == ITEM_GLOBAL && builder->request->is_excerpt && item_is_alias(copier->item)
                  ? PIECE_ALIASED
                  : PIECE_NAMED);
  else if (!is_called || !str_starts(name, "llvm.")) // LLVM declares an intrinsic itself
    stand_in_for_global(copier, token, spelling, item, is_usable || is_hidden);
}

void copy_comdat(Copier *copier) {
  Lexer ahead = copier->lexer;
  Arena *arena = copier->builder->arena;
  Str name = is_mark(lex(&ahead), '(') ? token_name(arena, lex(&ahead)) : copier->item->name;
  Str key = str_format(arena, "$%.*s", STR_ARG(spell_name(arena, name)));
  if (is_first_stand_in(copier, key))
    text_format(&copier->builder->stand_ins, "%.*s = comdat any\n", STR_ARG(key));
}

static bool is_tuple(const Item *node) {
  Lexer lexer = lexer_over(node->text);
  lex(&lexer);
  Token first;
  while (is_mark(first = lex(&lexer), '=') || str_among(first.text, "distinct metadata"))
    ;
  return is_mark(first, '!');
}

const Item *find_node(const Copier *copier, Token token) {
  const Builder *builder = copier->builder;
  const Item *node = find_usable(builder, &builder->source->metadata, token);
  return node && !node->is_contested && (builder->request->fidelity == UNIT_VERBATIM || is_tuple(node))
             ? node
             : NULL;
}

void copy_node_reference(Copier *copier, Token token) {
  Builder *builder = copier->builder;
  const Item *node = find_node(copier, token);
  if (node) {
    follow_chain(copier, node);
    return;
  }
  Str number = str_skip(token.text, 1);
  const Item *present = source_find(builder->source, &builder->source->metadata, number);
  bool is_debug_info = present && !is_tuple(present);
  if (!(is_debug_info ? is_first_stand_in(copier, token.text)
                      : claim_stand_in(copier, token, token.text, present)))
    return;
  if (str_is(copier->item->name, "llvm.module.flags"))
    text_format(&builder->stand_ins, "!%.*s = !{i32 1, !\"missing %.*s\", i32 0}\n", STR_ARG(number),
                STR_ARG(number));
  else
    text_format(&builder->stand_ins, "!%.*s = !{}\n", STR_ARG(number));
}

void copy_group_reference(Copier *copier, Token token) {
  const Item *group = find_usable(copier->builder, &copier->builder->source->attributes, token);
  if (group && !group->is_contested)
    add_piece(copier->builder, group, PIECE_NAMED);
  else
    claim_stand_in(copier, token, token.text, NULL);
}
