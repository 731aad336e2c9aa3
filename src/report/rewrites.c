// The verdicts of rewrites, as a compiler prints warnings.
#include "report/rewrites.h"

const char *refinement_name(const Rewrite *rewrite) {
  static const char *const names[] = {"correct", "wrong", "unknown"};
  return names[rewrite->refinement.verdict];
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
  text_format(&output->buffer, "%s:", refinement_name(rewrite));
  output_colour(output, "0");
  output_name(output, str_equal(rewrite->items[SOURCE].name, rewrite->items[TARGET].name)
                          ? str_format(arena, " @%.*s", STR_ARG(rewrite->items[TARGET].name))
                          : str_format(arena, " @%.*s to @%.*s", STR_ARG(rewrite->items[SOURCE].name),
                                       STR_ARG(rewrite->items[TARGET].name)));
  output_raw(output, STR("\n"));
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
  VersionPairs pairs = document_versions(document, &lasting);
  // Each may take a while, so each is written as it comes.
  EACH(pair, &pairs) {
    arena_reset(&arena);
    Rewrite rewrite = document_rewrite(document, *pair, &arena);
    counts[rewrite.refinement.verdict]++;
    output_start(&output, sink, use_colour);
    output_name(&output, str_from(file_name));
    text_format(&output.buffer, ":%u:1: ", rewrite.items[TARGET].line + 1);
    print_verdict(&output, &rewrite);
    output_finish(&output);
  }
  output_start(&output, sink, use_colour);
  output_name(&output, str_from(file_name));
  if (pairs.count)
    text_format(&output.buffer, ": %u correct, %u wrong, %u unknown\n", counts[REFINEMENT_CORRECT],
                counts[REFINEMENT_WRONG], counts[REFINEMENT_UNKNOWN]);
  else
    output_raw(&output,
               STR(": no function has an earlier version; name a pair @src and @tgt, or give two files\n"));
  output_finish(&output);
  arena_free(&arena);
  arena_free(&lasting);
}
