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

PeerTrial peer_try(const char *text, uint32_t length, const char *sink) {
  (void)text;
  (void)length;
  (void)sink;
  return (PeerTrial){0};
}

void peer_hide_constants(const char *text, uint32_t length, const char *sink,
                         void (*write)(void *user, const char *data, size_t length), void *user) {
  (void)sink;
  write(user, text, length);
}
