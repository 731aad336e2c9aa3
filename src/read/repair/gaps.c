#include "read/repair/gaps.h"

#include "read/repair/outline.h"

// The part of a line that stands for left-out ones, or nothing.
static Str elision_in(Str text, Str line) {
  Str gap = str_trim(line);
  if (str_end(gap) == str_end(text) && str_ends(gap, "}"))
    gap = str_trim((Str){gap.data, gap.length - 1});
  if (line.data == text.data && str_ends(gap, "{ ..."))
    return str_skip(gap, gap.length - STR("...").length);
  return is_elision(gap) || (str_starts(gap, ";") && is_elision_comment(text.data, gap)) ? gap : (Str){0};
}

static bool is_phi_line(Str line) {
  Lexer lexer = lexer_over(line);
  return lex(&lexer).kind == TOKEN_LOCAL && is_mark(lex(&lexer), '=') && is_word(lex(&lexer), "phi");
}

static void drop_elisions(Rewriter *rewriter) {
  bool follows_gap = false, allows_phi = false;
  uint32_t labels = 0;
  for (Str line = {0}; next_line(rewriter->text, &line);) {
    Str gap = elision_in(rewriter->text, line);
    Token first = lex_peek(lexer_over(line));
    if (gap.length) {
      rewrite_as_blank(rewriter, gap);
      note_at(
          rewriter, gap.data,
          "lines are left out here, so nothing is assumed about memory, branches or loops in this function");
      follows_gap = true;
    } else if (follows_gap && is_continuation(line)) { // its instruction may be among those left out
      rewrite_as_blank(rewriter, line);
    } else if (first.kind != TOKEN_END) {
      if (follows_gap && !allows_phi && is_phi_line(line))
        rewrite_insert(
            rewriter, first.text.data,
            str_format(rewriter->arena, "%.*s%u: ", STR_ARG(rewriter->draft->made_up_stem), labels++));
      allows_phi = first.kind == TOKEN_LABEL || is_phi_line(line);
      follows_gap = false;
    }
  }
}

static Outline outline_of(const Draft *draft) {
  return outline_function(draft->arena, draft->text, definition_header_length(draft->text));
}

static bool is_missing_value(const Local *local) {
  return !local->is_defined && !local->is_label && !local->is_type && local->type.length;
}
static bool is_missing_block(const Local *local) { return !local->is_defined && local->is_label; }

// The missing block that a phi names, where the first block branches to that phi's.
static const Local *missing_name_of_first_block(const Outline *outline) {
  EACH(local, &outline->locals) {
    EACH(target, &local->targets) {
      if (is_missing_block(local) && outline->locals.data[*target].follows_first_block)
        return local;
    }
  }
  return NULL;
}

// Phis name blocks, so an unlabelled first one may need its label back.
static void name_first_block(Rewriter *rewriter) {
  Outline outline = outline_of(rewriter->draft);
  const OutlineBlock *first = outline.blocks.data;
  const Local *name = missing_name_of_first_block(&outline);
  if (first->local == NONE && name)
    rewrite_insert(rewriter, first->start, str_format(rewriter->arena, " %.*s: ", STR_ARG(name->spelling)));
  else if (first->local == NONE && first->has_phi)
    rewrite_insert(rewriter, first->start,
                   str_format(rewriter->arena, " %.*sfirst: ", STR_ARG(rewriter->draft->made_up_stem)));
}

static void add_missing_values(Rewriter *rewriter, const Outline *outline) {
  Text parameters = {.arena = rewriter->arena};
  EACH(local, &outline->locals) {
    if (!is_missing_value(local))
      continue;
    text_join(&parameters, ", ",
              str_format(rewriter->arena, "%.*s %%%.*s", STR_ARG(local->type), STR_ARG(local->spelling)));
    note_at(rewriter, local->first_use, "`%%%.*s` is not defined in the paste, so it can be anything",
            STR_ARG(local->spelling));
  }
  if (parameters.count)
    rewrite_insert(rewriter, outline->parameters_end,
                   str_format(rewriter->arena, "%s%.*s%s", outline->has_parameters ? ", " : "",
                              STR_ARG(text_str(&parameters)),
                              !outline->has_parameters && outline->is_vararg ? ", " : ""));
}

// All that is known of a missing terminator is that it leads to the phis that name its block.
static Str terminator_for(Arena *arena, const Outline *outline, const Local *block) {
  if (!block || !block->targets.count)
    return STR(" unreachable");
  Text text = {.arena = arena};
  EACH(target, &block->targets)
    text_format(&text, "%slabel %%%.*s", text.count ? ", " : " indirectbr ptr poison, [",
                STR_ARG(outline->locals.data[*target].spelling));
  text_add_char(&text, ']');
  return text_str(&text);
}

static Str stub_for(Arena *arena, const Outline *outline, const Local *block) {
  Str terminator = terminator_for(arena, outline, block);
  return str_format(arena, " %.*s:%.*s ", STR_ARG(block->spelling), STR_ARG(terminator));
}

// A function's first block can have no predecessor, so another goes in front of one that has. Returns the
// missing block that was used for that, if any.
static const Local *add_entry(Rewriter *rewriter, const Outline *outline) {
  const OutlineBlock *first = outline->blocks.data;
  const Local *own = first->local == NONE ? NULL : &outline->locals.data[first->local];
  if (!own || !(own->is_target || first->has_phi))
    return NULL;
  EACH(local, &outline->locals) {
    EACH(target, &local->targets) {
      if (*target == first->local && is_missing_block(local) && !local->is_target) {
        rewrite_insert(rewriter, first->start, stub_for(rewriter->arena, outline, local));
        return local;
      }
    }
  }
  rewrite_insert(rewriter, first->start,
                 first->has_phi ? STR("unreachable ")
                                : str_format(rewriter->arena, "br label %%%.*s ", STR_ARG(own->spelling)));
  return NULL;
}

static void end_block(Rewriter *rewriter, const Outline *outline, const OutlineBlock *block) {
  const char *end = block->end ? block->end : block->start;
  if (!block->is_terminated) {
    rewrite_insert(rewriter, end,
                   terminator_for(rewriter->arena, outline,
                                  block->local == NONE ? NULL : &outline->locals.data[block->local]));
  } else if (block->lacks == LACKS_BRACKET) {
    rewrite_insert(rewriter, end, STR(" ]"));
  } else if (block->lacks == LACKS_DESTINATIONS) {
    Str label = str_format(rewriter->arena, "%.*safter.%u", STR_ARG(rewriter->draft->made_up_stem),
                           (uint32_t)(block - outline->blocks.data));
    Str others = is_word(block->opcode, "invoke")
                     ? str_format(rewriter->arena, "unwind label %%%.*s", STR_ARG(label))
                     : STR("[]");
    rewrite_insert(rewriter, end,
                   str_format(rewriter->arena, " to label %%%.*s %.*s %.*s: unreachable", STR_ARG(label),
                              STR_ARG(others), STR_ARG(label)));
  }
}

static void add_missing_blocks(Rewriter *rewriter, const Outline *outline, Item *item) {
  const Local *entry = add_entry(rewriter, outline);
  EACH(block, &outline->blocks) {
    end_block(rewriter, outline, block);
    bool is_cut = !block->is_terminated || block->lacks != LACKS_NOTHING;
    item->has_gaps |= is_cut && block != &LAST(&outline->blocks);
    item->has_open_flow |= (is_cut && block->local != NONE) ||
                           (block != outline->blocks.data &&
                            (block->local == NONE || !outline->locals.data[block->local].is_target));
  }
  const char *end = LAST(&outline->blocks).end ? LAST(&outline->blocks).end : outline->blocks.data->start;
  EACH(local, &outline->locals) {
    item->has_open_flow |= is_missing_block(local);
    if (is_missing_block(local) && local != entry)
      rewrite_insert(rewriter, end, stub_for(rewriter->arena, outline, local));
  }
  if (item->is_unclosed)
    rewrite_insert(rewriter, end, STR(" }"));
  item->has_open_flow |= item->has_gaps || outline->blocks.data->has_phi;
}

void fill_gaps(Draft *draft, Item *item) {
  if (item->header_length == item->text.length)
    return;
  bool has_elisions = apply_steps(draft, (Step *[]){drop_elisions, NULL});
  if (!has_elisions && !item->is_unclosed && !item->is_wrapped)
    return;
  apply_steps(draft, (Step *[]){name_first_block, NULL});
  Outline outline = outline_of(draft);
  if (!outline.parameters_end)
    return;
  Rewriter rewriter = rewriter_start(draft);
  if (item->is_wrapped && outline.return_type.length)
    rewrite(&rewriter, (Str){str_find(draft->text, "void"), STR("void").length}, outline.return_type);
  item->is_partial = true;
  item->has_gaps = has_elisions || item->is_unclosed;
  add_missing_values(&rewriter, &outline);
  add_missing_blocks(&rewriter, &outline, item);
  if (item->is_unclosed)
    note_at(&rewriter, draft->text.data,
            "this function has no closing brace, so its end is taken to be missing");
  rewriter_finish(&rewriter);
}
