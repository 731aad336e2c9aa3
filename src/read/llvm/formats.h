// Other forms of input that LLVM can turn into IR text: bitcode, UTF-16, and the literals of later versions.
#pragma once

#include "support/library.h"

#ifdef __cplusplus
extern "C" {
#endif

// Whether the word is a keyword, a type or a literal to LLVM's lexer.
bool llvm_knows_word(const char *word, size_t length);
// The attribute that the word may be a slip for, or NULL.
const char *llvm_attribute_near(const char *word, size_t length);

enum { FLOAT_LITERAL_SIZE = 40 };
// Spells a literal of LLVM 23 as LLVM 22 needs it. False if it is no literal, or if LLVM 22 takes it as it
// is.
bool respell_float_literal(const char *type, size_t type_length, const char *literal, size_t length,
                           char spelled[FLOAT_LITERAL_SIZE]);

// These pass their result, or else an error message, to `write`, and return whether they succeeded.
// `reflection` is the bitcode in a DXIL container's STAT part, which has the names; it may be empty.
bool print_bitcode(const char *data, size_t length, const char *reflection, size_t reflection_length,
                   Writer write, void *user);
bool convert_utf16(const char *data, size_t length, Writer write, void *user);

#ifdef __cplusplus
}
#endif
