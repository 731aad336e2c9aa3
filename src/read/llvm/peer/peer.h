// LLVM's own analyses, to be shown beside ours. The smaller wasm build leaves them out.
#pragma once

#include <llvm-c/Core.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  bool has_classes;
  uint16_t classes;
  const char *category, *kind; // of a header phi; NULL for anything else
  bool is_ordered;
} PeerAnswer;

bool peer_is_available(void);
// What LLVM knows of a module's target. It is slow to set up, so the module's functions share it.
typedef struct PeerTarget PeerTarget;
PeerTarget *peer_open(LLVMModuleRef module);
void peer_close(PeerTarget *target);
// Fills in one answer for each instruction, in order. It puts the function's loops into canonical form.
void peer_analyse(PeerTarget *target, LLVMValueRef function, PeerAnswer *answers);

// A probe is a call to llvm.is.fpclass whose result is stored to the global `sink`, which nothing else names.
typedef enum {
  PROBE_UNKNOWN, // `opt` may do otherwise, since it knows the target's own intrinsics
  PROBE_KEPT,
  PROBE_FALSE,
  PROBE_CHANGED, // to another constant, or it is gone
} ProbeFate;

typedef struct {
  bool is_read; // the text is valid, and has a probe
  bool is_optnone;
  ProbeFate fate; // under instcombine, which is run despite optnone
  // LLVM's answer for the probed value, once no flag or attribute lets it choose among results.
  uint16_t classes_without_choices;
} PeerTrial;

PeerTrial peer_try(const char *text, uint32_t length, const char *sink);
// Writes the same module, in which no instruction of the probed function has only constants as operands. They
// pass through a function that returns its argument, by a call that still states their class.
void peer_hide_constants(const char *text, uint32_t length, const char *sink,
                         void (*write)(void *user, const char *data, size_t length), void *user);

#ifdef __cplusplus
}
#endif
