// What is noted of an instruction beside its fact.
#pragma once

enum {
  // What its FP operands may be.
  TAKES_NAN = 1 << 0,
  TAKES_INFINITY = 1 << 1,
  // What it may make from operands that are no such thing.
  MAKES_NAN = 1 << 2,
  OVERFLOWS = 1 << 3,
  HAS_POLE = 1 << 4,
  MAKES_INFINITY = OVERFLOWS | HAS_POLE,
  // Whenever it runs, it has undefined behaviour.
  IS_UNDEFINED = 1 << 5,
};
