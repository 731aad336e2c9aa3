#include "irlens.h"

#include <string.h>

static void discard(void *user, const char *data, size_t length) { (void)user, (void)data, (void)length; }

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  // LLVM's bitcode reader is not safe on damaged input; the command and the page survive its crashes.
  if (size >= 4 &&
      (!memcmp(data, "BC\xC0\xDE", 4) || !memcmp(data, "\xDE\xC0\x17\x0B", 4) || !memcmp(data, "DXBC", 4)))
    return -1;
  IrlensSink sink = {discard, NULL};
  IrlensDocument *document = irlens_document_new();
  if (size % 4 == 1) {
    irlens_set_option(document, "use-native", "all");
    irlens_set_option(document, "prelink", NULL);
  } else if (size % 4 == 2) {
    irlens_set_option(document, "shader", "cs_6_8");
  } else if (size % 32 == 0) {
    irlens_set_option(document, "llvm", NULL);
  }
  irlens_set_text(document, data, size);
  irlens_write_view(document, sink, 1, 60);
  irlens_write_annotated(document, sink, true);
  irlens_write_rewritten(document, sink, false);
  irlens_write_comparison(document, sink);
  IrlensSubject subject = {.value = size % 3 ? "ret" : "%r"};
  irlens_write_outline(document, sink, &subject);
  char inputs[40] = {0};
  size_t typed = size < sizeof inputs ? size : sizeof inputs - 1;
  memcpy(inputs, data + size - typed, typed);
  irlens_write_run(document, sink, &subject, size % 2 ? "1, *=2" : inputs);
  irlens_write_excerpt(document, sink, &(IrlensSubject){.line = (uint32_t)(size % 13)},
                       (uint32_t)(size % 31));
  for (uint32_t line = 1; line < 20; line++)
    irlens_write_word(document, sink, line, (uint32_t)(size * line % 47) + 1);
  if (size % 16 == 0)
    irlens_write_explanation(document, sink, &subject, true);
  irlens_replace_lines(document, (uint32_t)(size % 7) + 1, 1, data + size / 2, size / 16);
  irlens_write_json(document, sink);
  irlens_open_link(document, data, size);
  irlens_document_delete(document);
  return 0;
}
