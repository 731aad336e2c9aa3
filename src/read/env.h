// Decides what may be taken for granted around a function.
#pragma once

#include "read/llvm/import.h"
#include "read/reader.h"

// Sets the part that all of a paste's functions share.
void settle_module_env(Paste *paste, const IrModule *module, ReadOptions options, Arena *arena);
Env make_env(const Reader *reader, const Importer *importer, const Item *definition,
             const Attributes *attributes);
