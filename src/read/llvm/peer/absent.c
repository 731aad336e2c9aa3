#include "read/llvm/peer/peer.h"

#include <stddef.h>

bool peer_is_available(void) { return false; }

PeerTarget *peer_open(LLVMModuleRef) { return NULL; }

void peer_close(PeerTarget *) {}

void peer_analyse(PeerTarget *, LLVMValueRef, PeerAnswer *) {}

PeerTrial peer_try(const char *, uint32_t, const char *) { return (PeerTrial){0}; }

void peer_hide_constants(const char *text, uint32_t length, const char *sink,
                         void (*write)(void *user, const char *data, size_t length), void *user) {
  (void)sink;
  write(user, text, length);
}
