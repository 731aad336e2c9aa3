// Opens a link in a document.
#include "document/state.h"

const char *irlens_open_link(Document *document, const char *address, size_t length) {
  Arena arena = {0};
  Link link;
  const char *problem = link_decode(&arena, (Str){address, (uint32_t)MIN(length, INT32_MAX)}, &link);
  if (!problem) {
    // A later version may have options that this one lacks.
    EACH(setting, &link.settings)
      document_set_option(document, *setting);
    irlens_set_text(document, link.text.data, link.text.length);
    if (link.version.length && !str_is(link.version, irlens_version()))
      diagnose(&document->source_arena, &document->program.paste.diagnostics, SEVERITY_NOTE, 0,
               "this link was made by irlens %.*s, so its facts may differ from those of %s",
               STR_ARG(link.version), irlens_version());
  }
  arena_free(&arena);
  return problem;
}
