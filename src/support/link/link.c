#include "support/link/link.h"

#include "support/limits.h"
#include "support/library.h"

#include <ctype.h>
#include <stdlib.h>
#include <zlib.h>

static const unsigned char link_dictionary[] = {
#embed "dictionary.txt"
};

enum { MAX_HEADER_BYTES = LIMIT_OPTION_BYTES + 100, CHUNK = 1 << 16, LONG_TEXT_BYTES = 1 << 18 };

// Chat clients and Markdown take a final "_" or "-" for punctuation, so every link ends in this letter.
#define END_MARK "z"

static const char *const DAMAGED = "this link is cut short or damaged; ask for it again, perhaps as a file";

static Str compressed(Arena *arena, Str plain) {
  z_stream stream = {.next_in = (const Bytef *)plain.data, .avail_in = plain.length};
  if (deflateInit2(&stream, plain.length < LONG_TEXT_BYTES ? Z_BEST_COMPRESSION : Z_DEFAULT_COMPRESSION,
                   Z_DEFLATED, MAX_WBITS, MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
    abort();
  deflateSetDictionary(&stream, link_dictionary, sizeof link_dictionary);
  stream.avail_out = (uInt)deflateBound(&stream, plain.length);
  char *bytes = arena_alloc_raw(arena, stream.avail_out);
  stream.next_out = (Bytef *)bytes;
  deflate(&stream, Z_FINISH);
  deflateEnd(&stream);
  return (Str){bytes, (uint32_t)stream.total_out};
}

Str link_encode(Arena *arena, const Link *link) {
  Text plain = {.arena = arena}, encoded = {.arena = arena};
  text_format(&plain, "%.*s\n", STR_ARG(link->version));
  EACH(setting, &link->settings)
    text_format(&plain, "%.*s%s%.*s\n", STR_ARG(setting->name), setting->has_value ? "=" : "",
                STR_ARG(setting->value));
  text_add_char(&plain, '\n');
  text_add(&plain, link->text);
  Str bytes = compressed(arena, text_str(&plain));
  text_add(&encoded, STR("#v1"));
  encode_base64(bytes.data, bytes.length, text_collect, &encoded);
  while (LAST(&encoded) == '=')
    encoded.count--;
  EACH(c, &encoded)
    *c = *c == '+' ? '-' : *c == '/' ? '_' : *c;
  text_add(&encoded, STR(END_MARK));
  return text_str(&encoded);
}

// Unpacks twice: first only to measure, so that a link that grows past the limit never fills memory.
static const char *unpack(Str bytes, char *into, uint32_t *length) {
  z_stream stream = {.next_in = (const Bytef *)bytes.data, .avail_in = bytes.length};
  if (inflateInit(&stream) != Z_OK)
    abort();
  Bytef *discarded = checked_realloc(NULL, CHUNK);
  int status = Z_OK;
  while (status == Z_OK && stream.total_out <= LIMIT_INPUT_BYTES + MAX_HEADER_BYTES) {
    stream.next_out = into ? (Bytef *)into + stream.total_out : discarded;
    stream.avail_out = into ? *length + 1 - (uInt)stream.total_out : CHUNK;
    status = inflate(&stream, Z_NO_FLUSH);
    if (status == Z_NEED_DICT)
      status = inflateSetDictionary(&stream, link_dictionary, sizeof link_dictionary);
  }
  *length = (uint32_t)stream.total_out;
  free(discarded);
  inflateEnd(&stream);
  return status == Z_STREAM_END && !stream.avail_in ? NULL
         : status == Z_OK ? "this link unpacks to more than the 64 MiB that irlens reads"
                          : DAMAGED;
}

static Str percent_decoded(Arena *arena, Str text) {
  Text plain = {.arena = arena};
  for (const char *at = text.data, *end = str_end(text); at < end; at++) {
    bool is_escape =
        *at == '%' && end - at > 2 && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]);
    text_add_char(&plain, is_escape ? (char)strtol((char[]){at[1], at[2], 0}, NULL, 16) : *at);
    at += is_escape ? 2 : 0;
  }
  return text_str(&plain);
}

// Mail wraps lines, Markdown escapes underscores, and a sentence may leave its punctuation behind.
static Str standard_base64(Arena *arena, Str body) {
  Text text = {.arena = arena};
  body = percent_decoded(arena, body);
  for (uint32_t i = 0; i < body.length; i++)
    if (is_letter(body.data[i]) || is_digit(body.data[i]) || body.data[i] == '-' || body.data[i] == '_')
      text_add_char(&text, body.data[i] == '-' ? '+' : body.data[i] == '_' ? '/' : body.data[i]);
  if (!str_ends(text_str(&text), END_MARK))
    return (Str){0};
  text.count--;
  text_repeat(&text, '=', -text.count % 4);
  return text_str(&text);
}

const char *link_decode(Arena *arena, Str address, Link *link) {
  *link = (Link){0};
  str_split(&address, '#');
  if (str_consume(&address, "src=")) {
    link->text = percent_decoded(arena, address);
    return NULL;
  }
  if (!str_consume(&address, "v1"))
    return address.length > 1 && *address.data == 'v' && is_digit(address.data[1])
               ? "this link is in a format that only a newer irlens reads"
               : "this is not a link of irlens";
  Str encoded = standard_base64(arena, address), rest = {0};
  Text bytes = {.arena = arena};
  const char *problem = decode_base64(encoded.data, encoded.length, text_collect, &bytes)
                            ? unpack(text_str(&bytes), NULL, &rest.length)
                            : DAMAGED;
  if (problem)
    return problem;
  char *plain = arena_alloc_raw(arena, (size_t)rest.length + 1);
  unpack(text_str(&bytes), plain, &rest.length);
  rest.data = plain;
  const char *header_end = str_find((Str){plain, MIN(rest.length, MAX_HEADER_BYTES)}, "\n\n");
  if (!header_end)
    return DAMAGED;
  link->version = str_split(&rest, '\n');
  for (Str line; (line = str_split(&rest, '\n')).length;) {
    bool has_value = str_find(line, "=");
    Str name = str_split(&line, '=');
    PUSH(arena, &link->settings, (Setting){name, line, has_value});
  }
  link->text = rest;
  return NULL;
}
