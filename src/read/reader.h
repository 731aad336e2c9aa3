// Has LLVM read a text that is split into items, and turns it into the engine's IR.
#pragma once

#include "ir/ir.h"
#include "ir/module.h"
#include "read/llvm/peer/peer.h"
#include "read/repair/paste.h"

typedef struct {
  uint8_t denormals; // replaces every function's mode, unless 0
  bool asks_llvm;
  bool is_shader; // the user says so
} ReadOptions;

typedef struct {
  Paste *paste;
  TypeTable *types;
  ReadOptions options;
  Arena *scratch, *unit_scratch; // both are reset at will
  double import_milliseconds;    // spent after LLVM's verifier
} Reader;

// What a reading depends on, beside the types, attributes, metadata and target.
typedef struct {
  StrVec globals;       // their headers or initialisers
  bool is_open;         // and perhaps those of others
  bool rests_on_bodies; // and the bodies of functions
} Dependencies;

typedef struct {
  Arena arena;
  Item item;                      // as it was read, which is after any repair
  Str prelude;                    // the types that a repair supplied
  const IrFunction *ir;           // NULL if LLVM refuses it
  const PeerAnswer *llvm_answers; // for each instruction, if they were asked for
  Diagnostics diagnostics;        // with offsets into the item as it was split, and lines from its first
  Dependencies dependencies;
  StrVec internal_mentions; // each time that it names an internal function or variable
  bool lacks_context;       // it is partial or past a limit, or names what the paste lacks
} FunctionReading;

typedef VEC(FunctionReading *) FunctionReadings;

typedef struct {
  IrModule module;
  Dependencies dependencies;
  StrVec internal_mentions;
  bool lacks_context; // it names what the paste lacks, or some of it had to be left out
} ModuleReading;

// Reads what lies outside the functions, and must come first. It repairs or refuses items of the paste, and
// adds to its diagnostics.
ModuleReading read_module(Reader *reader, Arena *arena);
// Each must be zeroed but for its item. They share units, so that what they all name is parsed once; the
// results are those of reading each alone.
void read_functions(Reader *reader, FunctionReadings functions);
