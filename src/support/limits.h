// The limits on input. docs/input.md gives the reason for each.
#pragma once

enum {
  LIMIT_INPUT_BYTES = 64 << 20,
  LIMIT_OPTION_BYTES = 1 << 20,
  LIMIT_NESTING = 200,
  LIMIT_REFERENCE_CHAIN = 1000,
  LIMIT_VECTOR_LANES = 65536,
  LIMIT_DIGITS = 10000,
  LIMIT_INSTRUCTIONS = 1000000,
  LIMIT_INSTRUCTIONS_FOR_LLVM = 5000,
};
