// The last guard: a few inputs make LLVM exit or crash. That must still end in a diagnostic and status 1, and
// cost no other file its output. guard.c does this with signals, and wasm/guard.c with Node's traps.
#pragma once

#include "cli/arguments.h"

#define CRASH_MESSAGE "LLVM or irlens crashed on this input, or ran out of memory"
#define CRASH_REPORT                                                                                         \
  "{\"schema\":1,\"functions\":[],\"diagnostics\":[{\"severity\":\"error\",\"line\":1,\"column\":1,"         \
  "\"message\":\"" CRASH_MESSAGE "\"}]}\n"

// What to write in case of a crash.
typedef struct {
  const char *error, *output;
} LastWords;

typedef int FileWork(const IrlensDocument *options, const Arguments *arguments, int file);

// Returns the exit status of the work on one of the command's files.
int run_guarded(FileWork *work, const IrlensDocument *options, const Arguments *arguments, int file,
                LastWords words);
