// Makes the engine's IR of a function that LLVM has read.
#pragma once

#include "read/llvm/import.h"
#include "read/reader.h"

typedef struct {
  const Unit *unit;
  ShimModule *module;
  Importer importer;
  PeerTarget *peer; // opened when first needed; the caller closes it
} ParsedUnit;

ParsedUnit parsed_unit(Reader *reader, const Unit *unit, ShimModule *module);
// Unless `is_verified`, LLVM has complaints that may come from what the paste lacks.
void keep_function(Reader *reader, ParsedUnit *parsed, FunctionReading *reading, LLVMValueRef handle,
                   const Locations *locations, bool is_verified);
