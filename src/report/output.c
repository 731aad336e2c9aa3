#include "report/output.h"

#include "support/library.h"

enum { BUFFER_SIZE = 1 << 16 };

void output_start(Output *output, IrlensSink sink, bool use_colour) {
  *output = (Output){.sink = sink, .buffer.arena = &output->arena, .use_colour = use_colour};
}

static void flush(Output *output) {
  if (output->buffer.count)
    output->sink.write(output->sink.user, output->buffer.data, output->buffer.count);
  output->buffer.count = 0;
}

void output_finish(Output *output) {
  flush(output);
  arena_free(&output->arena);
}

void output_raw(Output *output, Str text) {
  text_add(&output->buffer, text);
  if (output->buffer.count >= BUFFER_SIZE)
    flush(output);
}

// The length of the character at the start, or 0 if it must not be written as it is.
static uint32_t safe_length(Str text) {
  unsigned char byte = (unsigned char)*text.data;
  if (byte < 0x80)
    return (byte >= ' ' && byte != 0x7f) || byte == '\t' || byte == '\n' || str_starts(text, "\r\n");
  uint32_t length = (uint32_t)utf8_sequence_length(text.data, text.length);
  bool is_control = byte == 0xc2 && length == 2 && (unsigned char)text.data[1] < 0xa0;
  return is_control ? 0 : length;
}

void output_safe(Output *output, Str text) {
  while (text.length) {
    uint32_t plain = 0;
    for (uint32_t length; plain < text.length && (length = safe_length(str_skip(text, plain)));)
      plain += length;
    output_raw(output, (Str){text.data, plain});
    // Outside a string a carriage return is only space, and an escape there would not be.
    if (plain < text.length && text.data[plain] == '\r')
      text_add_char(&output->buffer, ' ');
    else if (plain < text.length)
      text_format(&output->buffer, "\\%02X", (unsigned char)text.data[plain]);
    text = str_skip(text, MIN(plain + 1, text.length));
  }
}

void output_name(Output *output, Str name) {
  for (const char *end = str_end(name); name.length;) {
    Str line = str_split(&name, '\n');
    output_safe(output, line);
    if (str_end(line) < end)
      output_raw(output, STR("\\0A"));
  }
}

void output_colour(Output *output, const char *code) {
  if (output->use_colour)
    text_format(&output->buffer, "\x1b[%sm", code);
}
