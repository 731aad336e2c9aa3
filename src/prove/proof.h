// What every proof starts from.
#pragma once

#include "read/text/items.h"
#include "run/rules.h"

// From the cheapest.
typedef enum { METHOD_SAME_TERMS, METHOD_EVERY_INPUT, METHOD_SOLVER } Method;

typedef struct {
  RunWorld run;
  const Source *source;
  Str (*text_of)(void *context, const IrFunction *function); // that it was read from
  void *context;
  Rules rules;
  const Facts *facts; // under those rules, for what holds in every iteration of a loop; may be NULL
  bool assumes_no_alias;
  uint32_t effort; // each unit is worth some milliseconds
} ProofWorld;
