#include "read/repair/gaps.h"

#include "read/repair/outline.h"
#include "read/repair/rewriter.h"

static void drop_elisions(Rewriter *rewriter) {
  for (Str line = {0}; next_line(rewriter->text, &line);) {
    Str gap = line.data == rewriter->text.data && str_ends(str_trim(line), "{ ...")
                  ? str_between(str_end(str_trim(line)) - 3, str_end(line))
                  : line;
    if (!is_elision(gap))
      continue;
    gap = str_trim(gap);
    gap.length -= str_end(gap) == str_end(rewriter->text) && str_ends(gap, "}");
    rewrite_as_blank(rewriter, gap);
    note_at(
        rewriter, gap.data,
        "lines are left out here, so nothing is assumed about memory, branches or loops in this function");
  }
}

// As names, numbers may come in any order and have gaps.
static void quote_numbers(Rewriter *rewriter) {
  Lexer lexer = lexer_over(rewriter->text);
  for (Token token; (token = lex(&lexer)).kind != TOKEN_END;) {
    bool is_label = token.kind == TOKEN_LABEL && is_digit(*token.text.data);
    Str number = is_label ? (Str){token.text.data, token.text.length - 1} : str_skip(token.text, 1);
    if (is_label || (token.kind == TOKEN_LOCAL && is_numbered(token)))
      rewrite(rewriter, number, str_format(rewriter->arena, "\"%.*s\"", STR_ARG(number)));
  }
}

static bool is_missing_value(const Local *local) {
  return !local->is_defined && !local->is_label && !local->is_type && local->type.length;
}
static bool is_missing_block(const Local *local) { return !local->is_defined && local->is_label; }

static void add_missing_values(Rewriter *rewriter, const Outline *outline) {
  Text parameters = {.arena = rewriter->arena};
  EACH(local, &outline->locals) {
    if (!is_missing_value(local))
      continue;
    text_format(&parameters, "%s%.*s %%%.*s", parameters.count || outline->has_parameters ? ", " : "",
                STR_ARG(local->type), STR_ARG(local->spelling));
    note_at(
        rewriter, local->first_use, "`%%%.*s` is not defined in the paste, so it can be anything",
        STR_ARG(token_name(rewriter->arena,
                           (Token){TOKEN_LOCAL, {local->spelling.data - 1, local->spelling.length + 1}})));
  }
  rewrite_insert(rewriter, outline->parameters_end, text_str(&parameters));
}

static Str stub_for(Arena *arena, const Local *block) {
  Text text = {.arena = arena};
  text_format(&text, " %.*s: indirectbr ptr poison, [", STR_ARG(block->spelling));
  EACH(target, &block->targets)
    text_format(&text, "%slabel %%%.*s", target == block->targets.data ? "" : ", ", STR_ARG(*target));
  text_add_char(&text, ']');
  return text_str(&text);
}

// Returns whether control can go through blocks that are not there.
static bool add_missing_blocks(Rewriter *rewriter, const Outline *outline, bool is_wrapped,
                               bool needs_brace) {
  const OutlineBlock *first = &outline->blocks.data[0];
  const Local *entry = NULL;
  bool has_gaps = false;
  // A function's first block can have no predecessor, so a missing one goes in front of it.
  EACH(local, &outline->locals) {
    bool enters = first->label.kind == TOKEN_END
                      ? !is_wrapped && is_digit(local->spelling.data[local->spelling.length > 1])
                      : first->has_phi;
    if (!entry && is_missing_block(local) && local->is_phi_source && enters)
      entry = local;
  }
  if (entry)
    rewrite_insert(rewriter, first->start,
                   first->label.kind == TOKEN_END
                       ? str_format(rewriter->arena, " %.*s: ", STR_ARG(entry->spelling))
                       : str_format(rewriter->arena, "%.*s ", STR_ARG(stub_for(rewriter->arena, entry))));
  else if (is_wrapped && first->label.kind == TOKEN_LABEL && !first->has_phi)
    rewrite_insert(rewriter, first->start,
                   str_format(rewriter->arena, "br label %%%.*s ", (int)first->label.text.length - 1,
                              first->label.text.data));
  EACH(block, &outline->blocks) {
    if (!block->is_terminated)
      rewrite_insert(rewriter, block->end ? block->end : block->start, STR(" unreachable"));
    has_gaps |= !block->is_terminated && block != &LAST(&outline->blocks);
  }
  const char *end = LAST(&outline->blocks).end ? LAST(&outline->blocks).end : first->start;
  EACH(local, &outline->locals) {
    if (!is_missing_block(local) || local == entry)
      continue;
    rewrite_insert(rewriter, end, stub_for(rewriter->arena, local));
    has_gaps |= local->is_phi_source;
  }
  if (needs_brace)
    rewrite_insert(rewriter, end, STR(" }"));
  return has_gaps;
}

// A phi needs its block to have a name that others can branch to.
static void name_first_block(Rewriter *rewriter) {
  Outline outline =
      outline_function(rewriter->arena, rewriter->text, definition_header_length(rewriter->text));
  if (outline.blocks.data[0].has_phi && outline.blocks.data[0].label.kind == TOKEN_END)
    rewrite_insert(rewriter, outline.blocks.data[0].start, STR(" irlens.first: "));
}

bool fill_gaps(Arena *arena, Item *item, Diagnostics *notes) {
  Str text = apply_steps(arena, item->text, item->line, (Step *[]){drop_elisions, NULL}, notes);
  bool has_elisions = text.data != item->text.data;
  if (item->is_partial || !(has_elisions || item->is_unclosed || item->is_wrapped) ||
      item->header_length == item->text.length)
    return false;
  text = apply_steps(arena, text, item->line, (Step *[]){quote_numbers, name_first_block, NULL}, notes);
  Outline outline = outline_function(arena, text, definition_header_length(text));
  if (!outline.parameters_end)
    return false;
  Rewriter rewriter = rewriter_start(arena, text, item->line, notes);
  if (item->is_wrapped && outline.return_type.length)
    rewrite(&rewriter, (Str){str_find(text, "void"), 4}, outline.return_type);
  add_missing_values(&rewriter, &outline);
  item->has_gaps = add_missing_blocks(&rewriter, &outline, item->is_wrapped, item->is_unclosed) ||
                   has_elisions || item->is_unclosed;
  if (item->is_unclosed)
    note_at(&rewriter, text.data, "this function has no closing brace, so its end is taken to be missing");
  item->text = rewriter_finish(&rewriter);
  item->header_length = definition_header_length(item->text);
  return item->is_partial = true;
}

// With no field to go by, arrays in arrays accept any index that a GEP may use.
Str stand_in_types(Arena *arena, const Source *source, const Item *item, Diagnostics *notes) {
  Outline outline = outline_function(arena, item->text, item->header_length);
  Rewriter rewriter = rewriter_start(arena, item->text, item->line, notes);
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
