// Buffered text on its way to a sink.
#pragma once

#include "irlens.h"
#include "support/str.h"

typedef struct {
  IrlensSink sink;
  Arena arena;
  Text buffer;
  bool use_colour;
} Output;

void output_start(Output *output, IrlensSink sink, bool use_colour);
void output_finish(Output *output);
void output_raw(Output *output, Str text);
// Writes control characters and invalid UTF-8 as \XX, which a terminal shows as text and IR's strings read
// back.
void output_safe(Output *output, Str text);
// The same, but on one line.
void output_name(Output *output, Str name);
// Takes the parameters of an SGR code, such as "1;31"; "0" ends the colour.
void output_colour(Output *output, const char *code);
