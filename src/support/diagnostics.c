#include "support/diagnostics.h"

Diagnostic *diagnose(Arena *arena, Diagnostics *list, Severity severity, uint32_t line, const char *format,
                     ...) {
  va_list arguments;
  va_start(arguments, format);
  Str message = str_vformat(arena, format, arguments);
  va_end(arguments);
  PUSH(arena, list, (Diagnostic){.severity = severity, .line = line, .offset = NONE, .message = message});
  return &LAST(list);
}

const char *severity_name(Severity severity) {
  static const char *const names[] = {"error", "warning", "note"};
  return names[severity];
}

void add_diagnostic(Arena *arena, Diagnostics *list, Diagnostic diagnostic) {
  diagnostic.message = str_copy(arena, diagnostic.message);
  diagnostic.suggestion = str_copy(arena, diagnostic.suggestion);
  diagnostic.llvm_message = str_copy(arena, diagnostic.llvm_message);
  PUSH(arena, list, diagnostic);
}
