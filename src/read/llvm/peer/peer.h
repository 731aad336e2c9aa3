// LLVM's own analyses, to be shown beside ours. The smaller wasm build leaves them out.
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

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

#ifdef __cplusplus
}
#endif
