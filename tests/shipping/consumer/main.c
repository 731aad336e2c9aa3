#include <irlens.h>
#include <stdio.h>
#include <string.h>

static void print(void *file, const char *data, size_t length) { fwrite(data, 1, length, file); }

int main(void) {
  const char *ir = "define float @f(float %x) {\n  %r = fmul float %x, %x\n  ret float %r\n}\n";
  IrlensDocument *document = irlens_document_new();
  irlens_set_text(document, ir, strlen(ir));
  bool is_valid = irlens_write_json(document, (IrlensSink){print, stdout});
  irlens_document_delete(document);
  return !is_valid;
}
