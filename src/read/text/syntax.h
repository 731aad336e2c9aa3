// Just enough of IR's grammar for repairs: where types and instructions start and end.
#pragma once

#include "read/text/lexer.h"

bool is_opcode(Token token);
bool is_terminator(Token token);
bool is_fast_math_flag(Token token);
bool is_fp_type(Token token);
// A built-in type, or the bracket that starts one.
bool starts_type(Token token);
// Moves past a type whose first token has been read, with its stars, address spaces and parameter lists.
Str finish_type(Lexer *lexer, Token first);
// "float addrspace(1)*" gives "float". Empty unless it is a typed pointer.
Str pointee_of(Str type);
