// The versions of a document's functions: in itself, in an earlier document, or after each pass.
#include "document/state.h"

// Full budgets would take minutes over a dump of more steps, and find few more wrong ones.
enum { LONG_DUMP = 100 };

void irlens_set_earlier(Document *document, Document *earlier) { document->earlier = earlier; }

Document *document_of_version(Version version) { return version.program->supplier.owner; }

Timeline document_timeline(Document *document, Arena *arena) {
  Timeline timeline = {0};
  if (document_is_made_by_passes(document))
    timeline = document_history(document, arena);
  else if (document->program.paste.banners.count && !document->earlier)
    timeline = document_dump(document);
  else
    timeline.pairs =
        pair_versions(document->earlier ? &document->earlier->program : nullptr, &document->program, arena);
  VersionPairs wanted = {0};
  EACH(pair, &timeline.pairs) {
    if (document_wants(document_of_version(pair->after), pair->after.function) ||
        str_equal(document->options.function,
                  program_item(pair->before.program, pair->before.function)->name))
      PUSH(arena, &wanted, *pair);
  }
  timeline.pairs = wanted;
  return timeline;
}

VersionPairs document_versions(Document *document, Arena *arena) {
  VersionPairs all = document_timeline(document, arena).pairs, changed = {0};
  EACH(pair, &all) {
    if (!pair->is_unchanged)
      PUSH(arena, &changed, *pair);
  }
  return changed;
}

size_t irlens_count_rewrites(Document *document) {
  Arena arena = {0};
  size_t count = document_versions(document, &arena).count;
  arena_free(&arena);
  return count;
}

static void set_hasty(VersionPair pair, bool is_hasty) {
  pair.before.program->options.is_hasty = pair.after.program->options.is_hasty = is_hasty;
}

Rewrite document_rewrite(Document *document, VersionPair pair, Arena *arena) {
  bool is_hasty = document_is_hasty(document),
       is_one_of_many =
           document->program.paste.banners.count > LONG_DUMP && !document->program.options.effort;
  set_hasty(pair, is_hasty || is_one_of_many);
  Rewrite rewrite = check_rewrite(pair, arena);
  set_hasty(pair, is_hasty);
  if (!is_hasty)
    find_mends(&rewrite);
  document->has_wrong_rewrite |= rewrite.refinement.verdict == REFINEMENT_WRONG;
  return rewrite;
}

bool irlens_has_wrong_rewrite(const Document *document) { return document->has_wrong_rewrite; }

Edits place_mend(const Rewrite *rewrite, const Mend *mend) {
  Edits placed = {0};
  Version version = rewrite->versions[mend->side];
  if (!version.lines)
    place_edits(document_of_version(version),
                &(Findings){.arena = rewrite->arena, .item = rewrite->items[mend->side]}, &mend->edits,
                &placed);
  return placed;
}
