// Runs LLVM's own passes over a whole module, with no target. In the page this is a program of its own, which
// is fetched when it is first needed, so only numbers and text go in and out.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum : uint32_t {
#define PASS(kind, name, title) PASS_##kind,
#include "read/llvm/passes/passes.def"
#undef PASS
  PASS_COUNT
} PassId;

typedef struct PassRunner PassRunner;

// nullptr if the passes have not been loaded.
PassRunner *runner_open(const char *text, size_t length);
void runner_close(PassRunner *runner);
// `width` is the vectoriser's, or 0 to leave that to it.
void runner_run(PassRunner *runner, PassId kind, uint32_t width);

typedef enum : uint32_t {
  RUNNER_PROBLEM, // why LLVM refuses the text, or what the last pass made of it. No pass runs after one.
  RUNNER_MODULE,
  RUNNER_REMARKS, // the vectoriser's: function, loop header and message, each ended by a zero byte
} RunnerText;

// Makes a text and returns its length. runner_take then copies it.
size_t runner_make(PassRunner *runner, RunnerText which);
void runner_take(PassRunner *runner, char *room, size_t length);

#ifdef __cplusplus
}
#endif
