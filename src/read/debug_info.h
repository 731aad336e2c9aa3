// Names from the source, read from the text of a module's debug info when they are asked for.
#pragma once

#include "ir/ir.h"
#include "read/text/items.h"

// A type's node; NULL if it is not known.
typedef const Item *SourceType;

typedef struct {
  Str file, function;    // the second may be empty
  uint32_t line, column; // from 1; 0 if not known
  Str text;              // of that line, if the source is embedded
} SourceLine;

// Where an instruction comes from, and then each call through which it was inlined.
typedef VEC(SourceLine) SourceLines;

enum { MAX_SOURCE_LINES = 32 };

// From the `!dbg` in an instruction's text.
SourceLines attached_lines(const Source *source, Str instruction, Arena *arena);
// julia_comments.c: from the line above a function, and the comments in its text up to an instruction.
SourceLines commented_lines(Str above, Str before, Arena *arena);
// The first variable that is said to hold the value. Empty if there is none.
Str variable_of(const Source *source, const Item *definition, const IrFunction *function, ValueId id);

// The parameter that an argument holds. Empty if there is none.
Str parameter_in(const Source *source, const Item *definition, const IrFunction *function, ValueId argument,
                 SourceType *type);
// The argument that holds the parameter of this name, or NONE.
ValueId find_parameter(const Source *source, const Item *definition, const IrFunction *function, Str name,
                       SourceType *type);
// What a pointer points to, or an array's element.
SourceType element_of(const Source *source, SourceType type);
bool is_array(const Source *source, SourceType type);
// Adds its offset in bytes to `offset`.
SourceType member_of(const Source *source, SourceType structure, Str name, int64_t *offset);
// Names the number or the pointer at an offset in a type, as in ".light.colour[1]", and makes `type` that
// one's. False if there is none.
bool add_path_to(Text *path, const Source *source, SourceType *type, int64_t offset);
// In bytes; 0 if it is not known.
uint32_t size_of_type(const Source *source, SourceType type);
bool is_unsigned_type(const Source *source, SourceType type);
