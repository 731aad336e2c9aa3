// The verdicts of rewrites, as a compiler prints warnings.
#include "report/rewrites.h"

const char *refinement_name(RefinementVerdict verdict) {
  static const char *const names[] = {"correct", "wrong", "unknown"};
  return names[verdict];
}

static void print_line(Output *output, Str text) {
  output_raw(output, STR("  "));
  output_name(output, text);
  output_raw(output, STR("\n"));
}

void print_verdict(Output *output, const Rewrite *rewrite) {
  static const char *const colours[] = {"1;32", "1;31", "1;34"};
  Arena *arena = rewrite->arena;
  const Difference *difference = rewrite->refinement.difference;
  output_colour(output, colours[rewrite->refinement.verdict]);
  text_format(&output->buffer, "%s:", refinement_name(rewrite->refinement.verdict));
  output_colour(output, "0");
  output_name(output, str_equal(rewrite->items[SOURCE].name, rewrite->items[TARGET].name)
                          ? str_format(arena, " @%.*s", STR_ARG(rewrite->items[TARGET].name))
                          : str_format(arena, " @%.*s to @%.*s", STR_ARG(rewrite->items[SOURCE].name),
                                       STR_ARG(rewrite->items[TARGET].name)));
  if (rewrite->pass.length)
    output_name(output, str_format(arena, " after %.*s", STR_ARG(rewrite->pass)));
  output_raw(output, STR("\n"));
  if (rewrite->blame.length)
    print_line(output, rewrite->blame);
  print_line(output, rewrite->message);
  if (difference && difference->kind != DIFFERS_IN_DEFINEDNESS && !difference->lanes[TARGET].is_poison)
    print_line(output, str_format(arena, "the runs part on line %u",
                                  line_in_version(rewrite, TARGET, rewrite->parting[TARGET]) + 1));
  EACH(mend, &rewrite->mends)
    print_line(output, str_format(arena, "it is correct if you %.*s", STR_ARG(mend->text)));
}

void irlens_write_verdicts(Document *document, IrlensSink sink, const char *file_name, bool use_colour) {
  Output output;
  Arena lasting = {0}, arena = {0};
  uint32_t counts[3] = {0};
  Str first_blame = {0};
  const PassStep *steps = document_timeline(document, &lasting).steps.data;
  VersionPairs pairs = document_versions(document, &lasting);
  // Each may take a while, so each is written as it comes.
  EACH(pair, &pairs) {
    arena_reset(&arena);
    Rewrite rewrite = document_rewrite(document, *pair, &arena);
    counts[rewrite.refinement.verdict]++;
    first_blame = first_blame.length ? first_blame : str_copy(&lasting, rewrite.blame);
    output_start(&output, sink, use_colour);
    output_name(&output, str_from(file_name));
    if (steps && steps->line == NONE)
      text_format(&output.buffer, " (step %u)", pair->step + 1);
    text_format(&output.buffer, ":%u:1: ", line_in_version(&rewrite, TARGET, NONE) + 1);
    print_verdict(&output, &rewrite);
    output_finish(&output);
  }
  output_start(&output, sink, use_colour);
  output_name(&output, str_from(file_name));
  if (pairs.count)
    text_format(&output.buffer, ": %u correct, %u wrong, %u unknown\n", counts[REFINEMENT_CORRECT],
                counts[REFINEMENT_WRONG], counts[REFINEMENT_UNKNOWN]);
  else if (steps)
    output_raw(&output, STR(": no pass has changed a function\n"));
  else
    output_raw(&output,
               STR(": no function has an earlier version; name a pair @src and @tgt, or give two files\n"));
  if (first_blame.length)
    print_line(&output, str_format(&lasting, "the first wrong step: %.*s", STR_ARG(first_blame)));
  output_finish(&output);
  arena_free(&arena);
  arena_free(&lasting);
}
