// The versions of a document's functions, in itself or in an earlier document.
#include "document/state.h"

void irlens_set_earlier(Document *document, Document *earlier) { document->earlier = earlier; }

Document *document_of_version(Document *document, Version version) {
  return version.program == &document->program ? document : document->earlier;
}

VersionPairs document_versions(Document *document, Arena *arena) {
  VersionPairs all = pair_versions(document->earlier ? &document->earlier->program : NULL, &document->program,
                                   arena),
               wanted = {0};
  Str name = document->options.function;
  EACH(pair, &all) {
    if (document_wants(document, pair->after.function) ||
        str_equal(name, program_item(pair->before.program, pair->before.function)->name))
      PUSH(arena, &wanted, *pair);
  }
  document->has_wrong_rewrite = false;
  return wanted;
}

size_t irlens_count_rewrites(Document *document) {
  Arena arena = {0};
  size_t count = document_versions(document, &arena).count;
  arena_free(&arena);
  return count;
}

Rewrite document_rewrite(Document *document, VersionPair pair, Arena *arena) {
  Rewrite rewrite = check_rewrite(pair, arena);
  if (!document_is_hasty(document))
    find_mends(&rewrite);
  document->has_wrong_rewrite |= rewrite.refinement.verdict == REFINEMENT_WRONG;
  return rewrite;
}

bool irlens_has_wrong_rewrite(const Document *document) { return document->has_wrong_rewrite; }

Edits place_mend(Document *document, const Rewrite *rewrite, const Mend *mend) {
  Edits placed = {0};
  place_edits(document_of_version(document, rewrite->versions[mend->side]),
              &(Findings){.arena = rewrite->arena, .item = rewrite->items[mend->side]}, &mend->edits,
              &placed);
  return placed;
}
