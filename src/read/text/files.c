#include "read/text/files.h"

#include "read/llvm/formats.h"

// Little-endian; 0 past the end.
static uint32_t word_at(Str bytes, uint64_t offset) {
  uint32_t word = 0;
  for (int i = 0; i < 4 && offset + 4 <= bytes.length; i++)
    word |= (uint32_t)(unsigned char)bytes.data[offset + (unsigned)i] << 8 * i;
  return word;
}

static Str slice(Str bytes, uint64_t offset, uint64_t length) {
  return offset + length <= bytes.length ? (Str){bytes.data + offset, (uint32_t)length} : (Str){0};
}

static Str bitcode_of_part(Str container, const char *name) {
  enum {
    PART_COUNT = 28,
    PART_OFFSETS = 32,
    PART_HEADER = 8,
    PROGRAM_HEADER = 8,
    BITCODE_OFFSET = 8,
    BITCODE_SIZE = 12
  };
  uint32_t count = MIN(word_at(container, PART_COUNT), container.length / 4);
  for (uint64_t i = 0; i < count; i++) {
    uint64_t part = word_at(container, PART_OFFSETS + 4 * i), header = part + PART_HEADER + PROGRAM_HEADER;
    if (str_is(slice(container, part, 4), name) && str_is(slice(container, header, 4), "DXIL"))
      return slice(container, header + word_at(container, header + BITCODE_OFFSET),
                   word_at(container, header + BITCODE_SIZE));
  }
  return (Str){0};
}

Str find_dxil_bitcode(Str container) { return bitcode_of_part(container, "DXIL"); }

Str decode_file(Arena *arena, Str bytes, Str *error) {
  Text text = {.arena = arena};
  bool is_container = str_starts(bytes, "DXBC") && memchr(bytes.data, 0, bytes.length);
  Str bitcode = is_container ? find_dxil_bitcode(bytes)
                : str_starts(bytes, "BC\xC0\xDE") || str_starts(bytes, "\xDE\xC0\x17\x0B") ? bytes
                                                                                           : (Str){0};
  *error = (Str){0};
  if (bitcode.length) {
    Str reflection = is_container ? bitcode_of_part(bytes, "STAT") : (Str){0};
    if (!print_bitcode(bitcode.data, bitcode.length, reflection.data, reflection.length, text_collect, &text))
      *error = str_format(arena, "this bitcode cannot be read: %.*s", STR_ARG(text_str(&text)));
  } else if (is_container) {
    *error = STR("this container has no whole DXIL part; shader model 5 and older hold no LLVM IR");
  } else if (str_starts(bytes, "\xFF\xFE") || str_starts(bytes, "\xFE\xFF")) {
    if (!convert_utf16(bytes.data, bytes.length, text_collect, &text))
      *error = str_format(arena, "this file cannot be read: %.*s", STR_ARG(text_str(&text)));
  } else if (bytes.length && memchr(bytes.data, 0, MIN(bytes.length, 64))) {
    *error = STR("this file is neither UTF-8 text, UTF-16 text with a byte-order mark, LLVM bitcode nor a "
                 "DXIL container");
  } else if (!str_find(bytes, "\n") && str_find(bytes, "\r")) {
    for (uint32_t i = 0; i < bytes.length; i++)
      text_add_char(&text, bytes.data[i] == '\r' ? '\n' : bytes.data[i]);
  } else {
    return bytes;
  }
  return error->length ? STR("") : text_str(&text);
}
