// What `reassoc`, `contract` and `arcp` add to the results of an operation.
#pragma once

#include "domain/fp/transfer.h"

// The outcome under every formula that the flags allow. The operands have had nnan, ninf and nsz applied.
FpOutcome run_with_leeway(const FpStep *step);

// For a value that may come from any formula that these FLAGS_REWRITING allow.
void allow_any_leeway(FpSet *set, const FpFormat *format, uint32_t flags);
// The greatest size of a value, however it is computed.
double greatest_in_any_form(const FpSet *set);
// Limits the leeway of `start` plus so many products of these factors.
void limit_leeway_of_sum(FpSet *sum, const FpFormat *format, const FpSet *start, const FpSet *const *factors,
                         uint32_t factor_count, double terms);
