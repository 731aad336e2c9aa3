// General-purpose code that LLVM and the C++ library already have, for use from C.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef void (*Writer)(void *user, const char *data, size_t length);

uint64_t llvm_hash(const char *data, size_t length);
const char *llvm_version(void);

enum { SHORTEST_DOUBLE_SIZE = 32 };
// Writes the shortest decimal that reads back as `value`, and returns its length.
size_t format_shortest(double value, char text[SHORTEST_DOUBLE_SIZE]);

// The length of the valid UTF-8 sequence at the start of `data`, or 0.
size_t utf8_sequence_length(const char *data, size_t length);
// The caller frees the result. NULL if the name does not demangle.
char *demangle(const char *name, size_t length);

void encode_base64(const char *data, size_t length, Writer write, void *user);
bool decode_base64(const char *data, size_t length, Writer write, void *user);

// A streaming JSON writer. Inside an object each value takes a key; elsewhere the key is NULL.
typedef struct Json Json;
Json *json_open(Writer write, void *user);
void json_close(Json *json);
void json_begin_object(Json *json, const char *key);
void json_end_object(Json *json);
void json_begin_array(Json *json, const char *key);
void json_end_array(Json *json);
// Invalid UTF-8 becomes U+FFFD.
void json_bytes(Json *json, const char *key, const char *data, size_t length);
void json_integer(Json *json, const char *key, int64_t value);
void json_number(Json *json, const char *key, double value);
void json_bool(Json *json, const char *key, bool value);

#ifdef __cplusplus
}
#endif
