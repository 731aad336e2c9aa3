#include "llvm/peer/peer.h"

bool peer_is_available(void) { return false; }

void peer_analyse(LLVMValueRef function, PeerAnswer *answers) {
  (void)function;
  (void)answers;
}
