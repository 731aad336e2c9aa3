#include "read/llvm/peer/peer.h"

#include <stddef.h>

bool peer_is_available(void) { return false; }

PeerTarget *peer_open(LLVMModuleRef module) {
  (void)module;
  return NULL;
}

void peer_close(PeerTarget *target) { (void)target; }

void peer_analyse(PeerTarget *target, LLVMValueRef function, PeerAnswer *answers) {
  (void)target;
  (void)function;
  (void)answers;
}
