// Decides what may be taken for granted around a function.
#pragma once

#include "read/llvm/import.h"
#include "read/reader.h"

// The one decision on whether a paste is DXIL.
bool paste_is_dxil(const Paste *paste, ReadOptions options);
Env make_env(const Reader *reader, const Importer *importer, const Item *definition,
             const Attributes *attributes);
