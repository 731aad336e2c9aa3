#include "base/diagnostics.h"

Diagnostic *diagnose(Arena *arena, Diagnostics *list, Severity severity, uint32_t line, const char *format,
                     ...) {
  va_list arguments;
  va_start(arguments, format);
  Str message = str_vformat(arena, format, arguments);
  va_end(arguments);
  PUSH(arena, list, (Diagnostic){.severity = severity, .line = line, .message = message});
  return &LAST(list);
}

const char *severity_name(Severity severity) {
  static const char *const names[] = {"error", "warning", "note"};
  return names[severity];
}
