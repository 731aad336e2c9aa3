// Prints how many milliseconds LLVM's own FP-class and recurrence analyses take on the module at standard
// input.
#include "read/llvm/peer/peer.h"
#include "read/llvm/shim.h"
#include "support/arena.h"
#include "support/clock.h"

#include <stdio.h>

int main(void) {
  LLVMMemoryBufferRef input;
  char *problem;
  if (LLVMCreateMemoryBufferWithSTDIN(&input, &problem))
    return 1;
  ShimError error;
  ShimModule *module = shim_parse(LLVMGetBufferStart(input), (uint32_t)LLVMGetBufferSize(input),
                                  (ShimParseOptions){0}, &error);
  if (error.message)
    return 1;
  Arena arena = {0};
  PeerAnswer *answers = NEW(&arena, PeerAnswer, LLVMGetBufferSize(input) / 8);
  PeerTarget *target = peer_open(shim_module(module));
  double start = milliseconds_now();
  for (LLVMValueRef function = LLVMGetFirstFunction(shim_module(module)); function;
       function = LLVMGetNextFunction(function))
    if (!LLVMIsDeclaration(function))
      peer_analyse(target, function, answers);
  printf("%f\n", milliseconds_now() - start);
  return 0;
}
