// What `reassoc`, `contract` and `arcp` add to the results of an operation.
#pragma once

#include "domain/fp/transfer.h"

// The outcome under every formula that the flags allow. The operands have had nnan, ninf and nsz applied.
FpOutcome run_with_leeway(const FpStep *step);

// For a value that may come from any formula that these FLAGS_REWRITING allow.
void allow_any_leeway(FpSet *set, const FpFormat *format, uint32_t flags);
// The greatest size of a value, however it is computed.
double greatest_in_any_form(const FpSet *set);

// What one iteration adds to a sum, in all.
typedef struct {
  double size; // infinite if a term may be
  double error, sizes_of_parts, ceiling;
  uint32_t count;
} Terms;

// Adds the product of these factors.
void terms_add(Terms *terms, const FpFormat *format, const FpSet *const *factors, uint32_t factor_count);
void limit_leeway_of_sum(FpSet *sum, const FpFormat *format, const FpSet *start, const Terms *terms,
                         double iterations);
