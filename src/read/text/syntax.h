// Just enough of IR's grammar for splitting and repairing text: where types and instructions start and end.
#pragma once

#include "read/text/lexer.h"

bool is_opcode(Token token);
bool is_terminator(Token token);
bool is_fast_math_flag(Token token);
bool is_fp_type(Token token);
// The width of an integer or FP type, or 0.
uint32_t bits_of_type(Str type);
// Whether a token is "0x" and as many digits as the type has bits for.
bool spells_bits_of(Token token, Token type);
// A built-in type, or the bracket that starts one.
bool starts_type(Token token);
// Moves past a type whose first token has been read, with its stars, address spaces and parameter lists.
Str finish_type(Lexer *lexer, Token first);
// "float addrspace(1)*" gives "float". Empty unless it is a typed pointer.
Str pointee_of(Str type);

// Whether a line starts with an instruction or a label.
bool is_code_line(Str line);
// Whether it is a later line of a switch, an invoke or a landingpad.
bool is_continuation(Str line);

// Whether a line stands for left-out ones, as "..." and "[snip]" do.
bool is_elision(Str line);
// The same of a comment that is alone on its line, in the text that starts at `text`.
bool is_elision_comment(const char *text, Str comment);

// The instruction that starts at an offset: to the first line that leaves no bracket open and no comma
// hanging.
Str instruction_at(Str function, uint32_t offset);
// Moves past an instruction's name and opcode, to where its flags go.
void skip_opcode(Lexer *lexer);
